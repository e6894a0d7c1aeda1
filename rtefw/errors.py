"""The one exception that users are meant to see, and help with wording it."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES_LISTED = 12


class RtefwError(Exception):
    """A fault that the user can mend. The message gives the place, the cause and the remedy."""


def suggest(given: object, choices: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the nearest valid name or, where none is near, `otherwise` or the choices."""
    valid = sorted(set(choices))
    folded = {choice.lower(): choice for choice in valid}
    if nearest := get_close_matches(str(given).lower(), folded, n=1):
        return f"Did you mean '{folded[nearest[0]]}'?"
    if otherwise or not valid:
        return otherwise or "Remove it."
    more = ", ..." if len(valid) > _MOST_CHOICES_LISTED else "."
    return f"Choose from: {', '.join(valid[:_MOST_CHOICES_LISTED])}{more}"
