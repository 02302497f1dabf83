"""Results as flat rows, by case, step or finding, and those rows as CSV."""

import codecs
import csv
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal

from trajeval.display.words import reference_steps, step_text
from trajeval.model.choices import unknown
from trajeval.model.files import replacing
from trajeval.readers.case import IDENTITY_KEYS
from trajeval.readers.values import as_text
from trajeval.reports.columns import RESULT_KEYS, flattened
from trajeval.reports.storage import PathLike, check_replaceable

type Level = Literal["case", "step", "finding"]
type Row = dict[str, Any]

_CASE = ("question", "answer", "status", "score", "outcome", "passed", "lucky", "first_error", "error", "reasoning")
_STEP = ("prediction", "reference", "verdict", "similarity", "caused_by", "predicted", "expected", "differences")
_FINDING = ("kind", "step", "severity", "blocking", "message")
_FORMULA_STARTS = ("=", "+", "-", "@")


def _case_rows(result: Mapping[str, Any]) -> Iterator[tuple[Row, Row]]:
    lucky = result["outcome"] is True and result["passed"] is False
    yield {name: result.get(name) for name in _CASE} | {"lucky": lucky}, result["metrics"]


def _step_rows(result: Mapping[str, Any]) -> Iterator[tuple[Row, Row]]:
    expected = reference_steps(result)
    for row in result["steps"]:
        own = None if row["prediction"] is None else step_text(result["agent_trajectory"][row["prediction"]])
        counterparts = "\n".join(step_text(expected[index]) for index in row["reference"] if index < len(expected))
        texts = {"predicted": own, "expected": counterparts or None}
        yield {name: row.get(name) for name in _STEP} | texts, row["details"]


def _finding_rows(result: Mapping[str, Any]) -> Iterator[tuple[Row, Row]]:
    for finding in result["findings"]:
        yield {name: finding[name] for name in _FINDING}, finding["evidence"]


_LEVELS: dict[str, tuple[Callable[[Mapping[str, Any]], Iterator[tuple[Row, Row]]], tuple[str, ...], str]] = {
    "case": (_case_rows, _CASE, "metrics"),
    "step": (_step_rows, _STEP, "details"),
    "finding": (_finding_rows, _FINDING, "evidence"),
}


def tabulate(results: Sequence[Mapping[str, Any]], by: Level) -> tuple[list[str], list[Row]]:
    """The columns and the rows. Each row has its case's identifiers and own columns, and `result`, its index."""
    if by not in _LEVELS:
        raise unknown("value of by", by, _LEVELS)
    rows_of, fixed, origin = _LEVELS[by]
    taken = {"result", *fixed}
    contexts = [_context(result, taken) for result in results]
    carried = dict.fromkeys(name for context in contexts for name in context)
    identity = ["evaluator", *(name for name in IDENTITY_KEYS if name in carried)]
    taken |= {"evaluator", *carried}
    rows, extras = [], {}
    for index, (result, context) in enumerate(zip(results, contexts, strict=True)):
        for row, more in rows_of(result):
            named = {f"{origin}.{name}" if name in taken else name: value for name, value in flattened(more)}
            extras.update(named)
            rows.append({"evaluator": result["evaluator"], "result": index} | context | row | named)
    return list(dict.fromkeys([*identity, *carried, *fixed, *extras, "result"])), rows


def _context(result: Mapping[str, Any], taken: set[str]) -> Row:
    own = {key: value for key, value in result.items() if key not in RESULT_KEYS or key in IDENTITY_KEYS}
    return {f"case.{name}" if name in taken else name: value for name, value in flattened(own)}


def write_csv(path: PathLike, columns: list[str], rows: list[Row]) -> None:
    check_replaceable(path)
    with replacing(path) as file:
        # Excel reads UTF-8 only after a byte-order mark.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "replace"))
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    if isinstance(value, list | dict):
        return as_text(value, "a cell")
    if not isinstance(value, str):
        return value
    first = next((character for character in value if character.isprintable() and not character.isspace()), "")
    runs = unicodedata.normalize("NFKC", first).startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
    return f"'{value}" if runs else value
