"""The error for users' mistakes, and the phrases that its messages share."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """A fault in the config or an input. Its message names the place, the cause and the fix."""


class RunError(Exception):
    """A run that was stopped, or that failed for a reason other than the user's mistake."""


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known word that this one may be a slip for."""
    by_folded = {name.casefold(): name for name in known}
    found = difflib.get_close_matches(word.casefold(), by_folded, 1, likeness)
    found = found or [name for name in by_folded if name.endswith(f".{word.casefold()}")]
    return by_folded[found[0]] if found else None


def suggest(word: str, known: Iterable[str]) -> str:
    """Offer the known word nearest to a wrong one, or else all of them."""
    names = list({name.casefold(): name for name in known}.values())
    if meant := nearest(word, names):
        return f'Did you mean "{meant}"?'
    return f"Use one of: {listed(names, limit=30)}."


def listed(items: Iterable[object], limit: int = 3) -> str:
    """Join the first few items, and count the rest."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
