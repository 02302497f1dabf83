"""The error for a name that is not among the valid ones."""

from collections.abc import Iterable
from difflib import get_close_matches


def nearest(name: object, valid: Iterable[str], cutoff: float = 0.0) -> str | None:
    """The valid name that is spelt most like `name`."""
    by_folded = {choice.casefold(): choice for choice in valid}
    matches = get_close_matches(str(name)[:100].casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def unknown(what: str, name: object, valid: Iterable[str]) -> ValueError:
    """An error that names the nearest valid choice and lists the rest."""
    choices = list(valid)
    if not choices:
        return ValueError(f"Unknown {what} {name!r}: there are none to choose from.")
    return ValueError(f"Unknown {what} {name!r}. Did you mean {nearest(name, choices)!r}? Valid: {', '.join(choices)}.")
