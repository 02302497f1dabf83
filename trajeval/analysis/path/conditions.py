"""Conditions on a JSON value, as the rules of a spec write them."""

import operator
import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from trajeval.analysis.calls.arguments import same_value
from trajeval.analysis.prose.facts import read_terms
from trajeval.analysis.prose.words import phrase_pattern
from trajeval.model.choices import unknown

WHOLE = "$"

_BOUNDS: dict[str, Callable[[Any, Any], bool]] = {
    "min": operator.ge,
    "max": operator.le,
    "above": operator.gt,
    "below": operator.lt,
}
_LONGEST_AMOUNT = 40
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NESTED = ("not", "length", "any", "every", "where")
OPERATORS = ("equals", "in", "like", "contains", *_BOUNDS, *_NESTED)


def check_condition(condition: Any) -> None:
    """Refuse a condition that could never mean what its author intended."""
    if not isinstance(condition, Mapping):
        return
    for name, operand in condition.items():
        if name not in OPERATORS:
            raise ValueError(f"{unknown('condition', name, OPERATORS)} A nested field is written as 'outer.inner'.")
        if name in _NESTED:
            check_condition(operand)
        elif name == "in" and not isinstance(operand, list):
            raise ValueError(f"'in' takes a list, not {operand!r}.")
        elif name == "like" and not isinstance(operand, str):
            raise ValueError(f"'like' takes a pattern such as 'gift_*', not {operand!r}.")
        elif name in _BOUNDS and type(operand) not in (int, float, str):
            raise ValueError(f"{name!r} takes a number or an ISO date, not {operand!r}.")


def value_at(value: Any, path: str) -> Any:
    """The field at a dotted path, or `None`. A path through a list gives that field of each item."""
    if path == WHOLE:
        return value
    if isinstance(value, dict) and path in value:
        return value[path]
    key, _, rest = path.partition(".")
    if isinstance(value, list):
        if not key.isdecimal():
            return [value_at(item, path) for item in value]
        return value_at(value[int(key)], rest or WHOLE) if int(key) < len(value) else None
    return value_at(value.get(key), rest) if isinstance(value, dict) and rest else None


def holds(condition: Any, value: Any) -> bool:
    """Whether `value` equals a plain condition, or meets every operator of a mapping."""
    if not isinstance(condition, Mapping):
        return _equal(condition, value)
    if "where" in condition:
        value = [item for item in _items(value) if holds(condition["where"], item)]
    return all(_meets(name, operand, value) for name, operand in condition.items() if name != "where")


def _meets(name: str, operand: Any, value: Any) -> bool:
    match name:
        case "equals":
            return _equal(operand, value)
        case "in":
            return any(_equal(choice, value) for choice in operand)
        case "like":
            return isinstance(value, str) and fnmatchcase(value.casefold(), operand.casefold())
        case "contains" if isinstance(value, str):
            return _has_phrase(value, str(operand))
        case "contains":
            return any(_equal(operand, item) for item in _items(value))
        case "not":
            return not holds(operand, value)
        case "length":
            return isinstance(value, str | list | dict) and holds(operand, len(value))
        case "any":
            return any(holds(operand, item) for item in _items(value))
        case "every":
            return all(holds(operand, item) for item in _items(value))
    if isinstance(operand, str):
        # A day as a bound takes in every time on that day.
        end = len(operand) if _DAY.fullmatch(operand) else None
        return isinstance(value, str) and _BOUNDS[name](_iso(value)[:end], _iso(operand))
    number = _as_number(value)
    return number is not None and _BOUNDS[name](number, operand)


def _has_phrase(text: str, phrase: str) -> bool:
    """In any case, and not as part of a longer word. Punctuation counts, as in "rm -rf" or "@example.com"."""
    opening, closing = (r"\b" if edge.isalnum() else "" for edge in (phrase[:1], phrase[-1:]))
    return re.search(opening + phrase_pattern(phrase) + closing, text, re.I) is not None


def _equal(wanted: Any, value: Any) -> bool:
    # Models often quote a number, and that must not slip past a rule. YAML reads a bare yes or no as a boolean.
    if isinstance(value, str) and isinstance(wanted, bool):
        return value.casefold() in (("yes", "true") if wanted else ("no", "false"))
    if isinstance(value, str) and isinstance(wanted, int | float):
        return _as_number(value) == wanted
    return same_value(wanted, value)


def _as_number(value: Any) -> float | None:
    try:
        return None if isinstance(value, bool) else float(value)
    except TypeError, ValueError, OverflowError:
        # "$15,000" and "15k" must not slip past a bound either.
        terms = read_terms(value) if isinstance(value, str) and len(value) <= _LONGEST_AMOUNT else []
        return terms[0].number.value if len(terms) == 1 and terms[0].number else None


def _iso(moment: str) -> str:
    return moment.replace(" ", "T", 1)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
