"""A table's rows as records, whether a row is a case or one step of a case."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from trajeval.readers.case import CASE_KEYS, REFERENCE_KEYS
from trajeval.readers.documents import naming, parse_typed
from trajeval.readers.records import Record
from trajeval.readers.steps import IDENTIFIER, split_text
from trajeval.readers.tables.grids import Table
from trajeval.readers.tables.headers import NAMES, REFERENCE_COLUMNS, STEP_ALIASES, STEP_COLUMNS
from trajeval.readers.values import is_absent, parsed_if_json, read_scalar

_RUN_COLUMNS = frozenset({"agent_trajectory", "messages", "contents", "traj", "intermediate_steps"})
_TASK_COLUMNS = frozenset({"reference", *REFERENCE_KEYS, *REFERENCE_COLUMNS})
_TEXT_COLUMNS = frozenset({"id", "task_id", "task_class", "question", "answer", "reference_answer", "text", "name"})
_SAYS_NOTHING = frozenset({"n/a", "#n/a", "na", "nan", "<na>", "null", "none", "\\n", "-", "–", "—"})
_YES, _NO = frozenset({"true", "yes", "y", "x", "1", "1.0"}), frozenset({"false", "no", "n", "0", "0.0"})
_SPREADSHEET_ERROR = re.compile(r"#(?:REF!|NAME\?|VALUE!|DIV/0!|NUM!|NULL!)")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


def table_records(table: Table, of_references: bool) -> Iterator[Record]:
    names = set(table.names)
    aliases = {alias: name for alias, name in STEP_ALIASES.items() if alias in names and name not in names}
    if not (rows := _filled(table)):
        return
    if _RUN_COLUMNS.isdisjoint(names) and _has_step_rows(names, {*names, *aliases.values()}):
        # Of two aliases for one name, the first has it.
        aliases = {alias: name for name, alias in {name: alias for alias, name in reversed(aliases.items())}.items()}
        cases = _gathered(rows, aliases, [aliases.get(name, name) for name in table.names])
    elif names.isdisjoint(_RUN_COLUMNS) and (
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


def _has_step_rows(stated: set[str], names: set[str]) -> bool:
    """`name` or `text` alone may as well be the title of a task, where other columns say what is expected of it."""
    if "step" in names or not stated.isdisjoint(("tool", "tool_name")):
        return True
    if names.isdisjoint(("name", "text")):
        return False
    return names.isdisjoint(("steps", "trajectory", "reference_trajectory")) and (
        names.isdisjoint(("answer", "reference")) or not stated.isdisjoint(("text", "args", "arguments", "role"))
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
            values = [read_scalar(cells[name]) for cells in holders]
            if str not in map(type, values):
                for cells, value in zip(holders, values, strict=True):
                    cells[name] = value
    return rows


def _is_blank(name: str, cell: Any) -> bool:
    if not isinstance(cell, str):
        return is_absent(cell)
    if name in _TEXT_COLUMNS or name in ("reference", "must_mention", "output"):
        return not cell.strip()
    word = cell.strip().casefold() if len(cell) < 10 else cell
    return not word or word in _SAYS_NOTHING or (name == "error" and word in _NO)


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


@dataclass
class _Gathering:
    """The rows of one case so far."""

    where: str
    cells: dict[str, Any] = field(default_factory=dict)
    others: dict[str, list[Any]] = field(default_factory=dict)
    steps: list[tuple[Any, Any]] = field(default_factory=list)
    problem: tuple[str, ValueError] | None = None

    def add(self, row: dict[str, Any]) -> None:
        step = {name: row.pop(name) for name in STEP_COLUMNS if name in row}
        if arguments := {name[5:]: row.pop(name) for name in list(row) if name.startswith("args.")}:
            step["args"] = arguments
        for name, cell in row.items():
            if name not in NAMES:
                self.others.setdefault(name, []).append(cell)
            elif str(self.cells.setdefault(name, cell)) != str(cell):
                raise ValueError(
                    f"{name} is {cell!r} here and {self.cells[name]!r} in an earlier row of the same case. "
                    "If these are two runs, give each its own id or trial."
                )
        number = _step_number(step) if step.keys() & {"name", "text"} else None
        if step:
            self.steps.append((number, _step(step)))

    def finished(self) -> tuple[str, Any]:
        if self.problem:
            return self.problem
        numbers = [number for number, _ in self.steps]
        steps = [step for _, step in self.steps]
        if None not in numbers:
            if len(set(numbers)) < len(numbers):
                hint = "If these are two runs, give each its own id; steps that may swap share a 'group'"
                return self.where, ValueError(f"two rows of this case have the same step number. {hint}.")
            steps = [step for _, step in sorted(self.steps, key=lambda pair: pair[0])]
        others = {name: cells[0] if len(set(map(str, cells))) == 1 else cells for name, cells in self.others.items()}
        return self.where, self.cells | others | ({"agent_trajectory": steps} if steps else {})


def _gathered(
    rows: Iterable[tuple[str, Any]], aliases: Mapping[str, str], names: list[str]
) -> Iterator[tuple[str, Any]]:
    """Rows with the same id, task and trial are one case. An empty cell there repeats the one above."""
    keys: list[str] = [name for name in ("id", "task_id", "trial") if name in names]
    keys = keys if keys and keys != ["trial"] else [name for name in ("question", "trial") if name in names]
    if not keys and (others := [name for name in names if name and name not in NAMES and name[:5] != "args."]):
        raise ValueError(
            f"no column says which case a step belongs to. Name one 'id', or pass columns={{'id': {others[0]!r}}}."
        )
    cases: dict[tuple[str, ...], _Gathering] = {}
    key: tuple[str, ...] = ("",) * len(keys)
    for where, cells in rows:
        if isinstance(cells, ValueError):
            # Its case cannot be told, so the one above stands for it.
            case = cases.setdefault(key, _Gathering(where))
            case.problem = case.problem or (where, cells)
            continue
        row = {aliases.get(name, name): cell for name, cell in cells.items()}
        above = key if not keys or keys[0] not in row or str(row[keys[0]]) == key[0] else ("",) * len(keys)
        key = tuple(str(row[name]) if name in row else last for name, last in zip(keys, above, strict=True))
        case = cases.get(key) or cases.setdefault(key, _Gathering(where))
        try:
            case.add(
                {name: last for name, last in zip(keys, key, strict=True) if last and name not in case.cells} | row
            )
        except ValueError as error:
            case.problem = case.problem or (where, error)
    return (case.finished() for case in cases.values())


def _step_number(step: dict[str, Any]) -> float | None:
    stated = step.pop("step", None)
    number = stated if not isinstance(stated, str) else read_scalar(stated.removesuffix(".").lstrip("0") or "0")
    return number if isinstance(number, int | float) else None


def _step(cells: dict[str, Any]) -> Any:
    if "step" in cells:
        with naming("step"):
            step = _typed(cells.pop("step"))
        if isinstance(step, str):
            if not cells:
                return step
            step = {"name": step} if IDENTIFIER.fullmatch(step) and "role" not in cells else {"text": step}
        if not isinstance(step, Mapping):
            raise ValueError("the row has a step number but no 'name' or 'text'.")
        cells = {**step, **cells}
    if isinstance(optional := cells.get("optional", False), str | int | float) and type(optional) is not bool:
        if (word := str(optional).casefold()) not in _YES | _NO:
            raise ValueError(f"optional is {optional!r}; write yes or no.")
        cells["optional"] = word in _YES
    if "group" in cells:
        cells["group"] = str(cells["group"])
    for name in cells.keys() & {"args", "ignore"}:
        try:
            cells[name] = _typed(cells[name])
        except ValueError as error:
            # Broken arguments may be the agent's own, but curly quotes are the spreadsheet's.
            if name != "args" or "“" in cells[name]:
                raise ValueError(f"{name}: {error}") from None
    return cells


def _typed(cell: Any) -> Any:
    return parse_typed(cell) if isinstance(cell, str) else cell


def _case(cells: dict[str, Any], of_references: bool) -> dict[str, Any]:
    case = {}
    for name, cell in cells.items():
        if isinstance(cell, str) and name in NAMES:
            with naming(name):
                cell = _value(name, cell)
        case[name] = cell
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
    if name in ("trial", "min_steps"):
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
