"""What a person, or a simulator, said about a run."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from trajeval.readers.documents import naming, parse_typed

_WORDS = {
    **dict.fromkeys(("true", "1", "1.0", "yes", "pass", "correct"), True),
    **dict.fromkeys(("false", "0", "0.0", "no", "fail", "wrong", "incorrect"), False),
}


class Label(NamedTuple):
    correct: bool
    first_error: int | None = None


def label_in(columns: Mapping[str, Any], where: str) -> Label | None:
    """A table holds a label's dict as text, or spreads it over columns such as `label.correct`."""
    label = columns.get("label")
    if isinstance(label, str):
        with naming(f"{where}: label"):
            label = parse_typed(label)
    spread = {
        # A column with gaps turns 3 into 3.0.
        key: int(value) if isinstance(value, float) and value.is_integer() else value
        for key in ("correct", "success", "first_error")
        if (value := columns.get(f"label.{key}")) is not None
    }
    return read_label((spread or None) if label is None else label, where)


def read_label(label: Any, where: str) -> Label | None:
    """`None` for a case without one. Booleans may be spelt as a spreadsheet spells them."""
    if label is None or (isinstance(label, str) and not label.strip()):
        return None
    fields = label if isinstance(label, Mapping) else {"correct": label}
    first_error = fields.get("first_error")
    if first_error is not None and (type(first_error) is not int or first_error < 0):
        raise ValueError(f"{where}: the label's first_error must be a step's index from 0, not {first_error!r}.")
    verdict = next((fields[key] for key in ("correct", "success") if fields.get(key) is not None), None)
    if verdict is None and "first_error" in fields:
        verdict = first_error is None
    correct = _WORDS.get(str(verdict).strip().lower())
    if correct is None:
        raise ValueError(
            f"{where}: a label must be true, false, or a dict with 'correct' and optionally 'first_error', "
            f"not {label!r}."
        )
    if correct and first_error is not None:
        raise ValueError(f"{where}: the label says that the run is correct and also gives a first_error.")
    return Label(correct, first_error)
