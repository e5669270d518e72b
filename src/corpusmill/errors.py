"""The error for users' mistakes, and the phrases that its messages share."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """A fault in the config or an input. Its message names the place, the cause and the fix."""


class RunError(Exception):
    """A run that was stopped, or that failed for a reason other than the user's mistake."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Offer the known word nearest to a wrong one, or else all of them."""
    by_folded = {name.casefold(): name for name in known}
    if nearest := difflib.get_close_matches(word.casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[nearest[0]]}"?'
    return f"Use one of: {listed(by_folded.values(), limit=30)}."


def listed(items: Iterable[object], limit: int = 3) -> str:
    """Join the first few items, and count the rest."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
