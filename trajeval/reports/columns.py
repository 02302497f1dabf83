"""A case's own columns inside a result, and reading any value of a result by name."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from trajeval.model.choices import unknown
from trajeval.readers.case import CASE_KEYS
from trajeval.readers.values import as_text, plain

VERDICT_KEYS = frozenset(
    "evaluator settings status score outcome passed first_error suspects steps findings metrics reasoning "
    "details".split()
)
RESULT_KEYS = CASE_KEYS | VERDICT_KEYS

_WORDS = dict.fromkeys(("true", "yes", "pass", "passed", "success"), 1.0) | dict.fromkeys(
    ("false", "no", "fail", "failed", "failure"), 0.0
)
_ABSENT = object()


def is_result(data: Mapping[str, Any]) -> bool:
    """Whether a case is an earlier result, which is valid input too."""
    return "evaluator" in data and "settings" in data and "suspects" in data


def own_columns(data: Mapping[str, Any]) -> dict[str, Any]:
    """The user's other keys. One that is named like a result's key, such as `score`, becomes `case.score`."""
    skipped = RESULT_KEYS if is_result(data) else CASE_KEYS
    return {
        f"case.{key}" if key in VERDICT_KEYS else str(key): _as_json(value)
        for key, value in data.items()
        if key not in skipped
    }


def _as_json(value: Any) -> Any:
    try:
        return plain(value, "a column")
    except ValueError:
        # A column never affects a score, so an awkward one must not cost the case.
        return f"<{type(value).__name__}>"


def flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value under its dotted name."""
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _find(values: Any, name: str) -> Any:
    if not isinstance(values, dict):
        return _ABSENT
    if name in values:
        return values[name]
    for cut, character in enumerate(name):
        if character == "." and (found := _find(values.get(name[:cut]), name[cut + 1 :])) is not _ABSENT:
            return found
    return _ABSENT


def column(results: Sequence[Mapping[str, Any]], name: str) -> list[Any]:
    """One value of each result: a key, a dotted path such as `label.success`, or else a metric."""
    if not isinstance(name, str):
        raise ValueError(f"A column's name must be text, not {name!r}.")
    for path in (name, f"metrics.{name}"):
        found = [_find(result, path) for result in results]
        if name in CASE_KEYS or not found or any(value is not _ABSENT for value in found):
            return [None if value is _ABSENT else value for value in found]
    names = {key for result in results[:1000] for key, _ in flattened(result)}
    raise unknown("column", name, sorted(key for key in names if not key.startswith(("settings.", "details."))))


def group_key(value: Any) -> Hashable:
    """A column's value as something to group by."""
    return as_text(value, "a column") if isinstance(value, list | dict) else value


def as_number(value: Any, name: str) -> float | None:
    """A cell as a number. Tables hold text, so `"TRUE"` and `"0.5"` count too."""
    if isinstance(value, str):
        value = _WORDS.get(word := value.strip().casefold(), word or None)
    try:
        number = None if value is None else float(value)
    except TypeError, ValueError:
        raise ValueError(f"{name} holds {str(value)[:60]!r}, which is neither a number nor true or false.") from None
    return number if number == number else None


def shares(results: Sequence[Mapping[str, Any]], name: str) -> list[float | None]:
    """A column of verdicts or of numbers from 0 to 1. An evaluator's own word counts only where it scored the run."""
    numbers = [as_number(value, name) for value in column(results, name)]
    if name in VERDICT_KEYS:
        numbers = [n if result["status"] == "scored" else None for n, result in zip(numbers, results, strict=True)]
    if (outside := next((n for n in numbers if n is not None and not 0 <= n <= 1), None)) is not None:
        raise ValueError(f"{name} holds {outside:g}; its values must be from 0 to 1.")
    return numbers
