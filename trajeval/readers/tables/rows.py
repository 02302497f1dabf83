"""A table's rows as records, whether a row is a case or one step of a case."""

import re
from collections.abc import Iterator
from typing import Any

from trajeval.readers.case import CASE_KEYS, REFERENCE_KEYS
from trajeval.readers.documents import naming, parse_typed
from trajeval.readers.records import Record
from trajeval.readers.steps import split_text
from trajeval.readers.tables.grids import Table
from trajeval.readers.tables.headers import NAMES, REFERENCE_COLUMNS, RUN_COLUMNS, STEP_ALIASES
from trajeval.readers.tables.steps import check_arguments_are_marked, gather_steps, has_step_rows
from trajeval.readers.values import NO, is_absent, parsed_if_json, read_scalar

_TASK_COLUMNS = frozenset({"reference", *REFERENCE_KEYS, *REFERENCE_COLUMNS})
_TEXT_COLUMNS = frozenset({"id", "task_id", "task_class", "question", "answer", "reference_answer", "text", "name"})
_SAYS_NOTHING = frozenset({"n/a", "#n/a", "na", "nan", "<na>", "null", "none", "\\n", "-", "–", "—"})
_SPREADSHEET_ERROR = re.compile(r"#(?:REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!)")
_DECIMAL_COMMA = re.compile(r"-?(?:0,\d+|\d+,\d0)")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


def table_records(table: Table, of_references: bool) -> Iterator[Record]:
    names = set(table.names)
    if not (rows := _filled(table)):
        return
    if has_step_rows(table.names, [cells for _, cells in rows]):
        if of_references and names.isdisjoint(("reference", "reference_trajectory")):
            check_arguments_are_marked([cells for _, cells in rows], table.names)
        cases = gather_steps(rows, table.names)
    elif names.isdisjoint(RUN_COLUMNS) and (
        names.isdisjoint(_TASK_COLUMNS | {"question"}) or not names.isdisjoint(("steps", "trajectory"))
    ):
        raise _no_steps(table.names)
    else:
        cases = _whole_cases(rows, table.is_text)
    for where, cells in cases:
        try:
            yield Record(where, cells if isinstance(cells, ValueError) else _case(cells, of_references))
        except ValueError as error:
            yield Record(where, error)


def _no_steps(names: list[str]) -> ValueError:
    return ValueError(
        f"no column holds the steps; the columns are {list(filter(None, names))}. "
        "Name one 'agent_trajectory', or pass columns={'agent_trajectory': 'your header'}."
    )


def _filled(table: Table) -> list[tuple[str, Any]]:
    """The cells that say something. In a file, a column of the user's own is numbers only if all of it is."""
    rows = []
    for where, cells in table.rows:
        if not isinstance(cells, ValueError):
            cells = {name: cell for name, cell in cells.items() if not _is_blank(name, cell)}
        if cells:
            rows.append((where, cells))
    whole = [cells for _, cells in rows if isinstance(cells, dict)]
    for name in table.names if table.is_text else ():
        if name not in NAMES and name not in STEP_ALIASES:
            holders = [cells for cells in whole if name in cells]
            values = _numbers([cells[name] for cells in holders])
            if str not in map(type, values):
                for cells, value in zip(holders, values, strict=True):
                    cells[name] = value
    return rows


def _numbers(cells: list[str]) -> list[Any]:
    """Where one cell can only have a decimal comma, as 0,5 does and 1,250 or 1,2 does not, all commas are decimal."""
    has_commas = any(_DECIMAL_COMMA.fullmatch(cell) for cell in cells) and not any("." in cell for cell in cells)
    return [read_scalar(cell.replace(",", ".") if has_commas else cell) for cell in cells]


def _is_blank(name: str, cell: Any) -> bool:
    if not isinstance(cell, str):
        return is_absent(cell)
    if name in _TEXT_COLUMNS or name in ("reference", "must_mention", "output"):
        return not cell.strip()
    word = cell.strip().casefold() if len(cell) < 10 else cell
    return not word or word in _SAYS_NOTHING or (name == "error" and word in NO)


def _whole_cases(rows: list[tuple[str, Any]], is_text: bool) -> Iterator[tuple[str, Any]]:
    is_named = False
    for where, cells in rows:
        if is_text and isinstance(cells, dict):
            if is_named and cells.keys() == {"agent_trajectory"}:
                hint = "If each row is one step, name that column 'step'; else give the row an id"
                cells = ValueError(f"the row has steps and nothing else. {hint}.")
            else:
                is_named = not cells.keys().isdisjoint(("id", "task_id", "question"))
        yield where, cells


def _case(cells: dict[str, Any], of_references: bool) -> dict[str, Any]:
    case = {}
    for name, cell in cells.items():
        if isinstance(cell, str) and name in NAMES:
            with naming(name):
                cell = _value(name, cell)
        case[name] = cell
    if of_references and case.keys().isdisjoint(("answer", "reference", "reference_trajectory")):
        # The steps are then the reference's own.
        case = {REFERENCE_COLUMNS.get(name, name): cell for name, cell in case.items()}
    stated = {key: case.pop(name) for name, key in REFERENCE_COLUMNS.items() if name in case}
    if stated or "reference" in case or not of_references:
        stated |= {key: case.pop(key) for key in REFERENCE_KEYS if key in case and key not in CASE_KEYS}
    if stated:
        case["reference"] = stated | {"any_of": [case["reference"]]} if "reference" in case else stated
    return case


def _value(name: str, cell: str) -> Any:
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise ValueError(f"{cell} is a spreadsheet's error. Format the cell as text and type it again.")
    if name in ("id", "task_id") and _ROUNDED.fullmatch(cell):
        raise ValueError(f"a spreadsheet has rounded this to {cell}. Format the column as text and type it again.")
    if name == "trial":
        return read_scalar(cell)
    if name in ("trace_info", "any_of"):
        return parse_typed(cell)
    if name not in ("reference", "must_mention"):
        return cell
    if not isinstance(value := parse_typed(cell), str):
        return value
    if name == "must_mention":
        return listed if isinstance(listed := parsed_if_json(cell), list) else split_text(cell)
    # One line is the answer, as a string is anywhere else. Several, or a numbered one, are steps.
    return steps if (steps := split_text(cell)) != [cell.strip()] else cell
