"""The valid names for something, and the error for one that is not among them."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, Literal, TypeAliasType, get_args, get_origin


def choices_of(annotation: object) -> tuple[Any, ...]:
    """The values of a `Literal`, which may stand behind a `type` alias. Any other type has none."""
    while isinstance(annotation, TypeAliasType):
        annotation = annotation.__value__
    return get_args(annotation) if get_origin(annotation) is Literal else ()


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
