"""Something about a study that its author should know."""

from dataclasses import dataclass
from typing import Literal

# Serious: a headline figure cannot be trusted.
Severity = Literal["serious", "warning", "note"]
SEVERITIES = ("serious", "warning", "note")


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    target: str | None
    # What was seen, in the first sentence; then why it matters, and what to change.
    message: str
    ids: list[str]
