"""Tables in which a row is one step of a case."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from trajeval.readers.documents import naming, parse_typed
from trajeval.readers.steps import IDENTIFIER
from trajeval.readers.tables.headers import NAMES, RUN_COLUMNS, STEP_ALIASES, STEP_COLUMNS, folded
from trajeval.readers.traces.containers import holds_spans
from trajeval.readers.values import read_flag, read_scalar

_CASE_COLUMNS = ("id", "task_id", "trial", "question")
_NOTE = re.compile(
    r"(?:^|_)(?:note|comment|remark|description|explanation|why|author|owner|reviewer|by|model|difficulty|tag)s?(?:_|$)"
)


def has_step_rows(stated: Collection[str], rows: list[Any]) -> bool:
    """Whether a table's rows are steps. `name` alone may as well be the title of a task."""
    aliases = _aliases(stated)
    names = {aliases.get(name, name) for name in stated}
    if not RUN_COLUMNS.isdisjoint(names) or names.isdisjoint(("step", "name", "text", "role")):
        return False
    if "step" in names or "tool" in stated or "tool_name" in stated or {"name", "args"} <= names:
        return True
    if not names.isdisjoint(("steps", "trajectory", "reference_trajectory")):
        return False
    return "name" not in names or names.isdisjoint(("answer", "reference")) or _share_cases(rows, aliases)


def may_be_step_row(item: Any, columns: Mapping[str, str] | None) -> bool:
    """Whether a dict says both what a step is and which case it belongs to, and hides nothing in other keys."""
    if type(item) is not dict or not RUN_COLUMNS.isdisjoint(item) or "type" in item or holds_spans(item):
        return False
    names = _renaming(item, columns)
    known = {names.get(key, key) for key in item}
    if not RUN_COLUMNS.isdisjoint(known) or known.isdisjoint(("step", "name", "text", "role")):
        return False
    others = [value for key, value in item.items() if names.get(key, key) not in (*NAMES, "metadata")]
    return not known.isdisjoint(("id", "task_id")) and not any(isinstance(value, dict | list) for value in others)


def are_step_rows(items: list[Any], columns: Mapping[str, str] | None) -> bool:
    """Whether the items of a document are such rows. An `id` that never repeats is that of a call or a message."""
    if not items or not may_be_step_row(first := items[0], columns):
        return False
    if not all(isinstance(item, ValueError) or (type(item) is dict and RUN_COLUMNS.isdisjoint(item)) for item in items):
        return False
    names = _renaming(first, columns)
    names_case = "task_id" in first or any(names[key] in ("id", "task_id") for key in names)
    is_step = not {names.get(key, key) for key in first}.isdisjoint(("step", "args", "role"))
    return (names_case and is_step) or _share_cases(items, names)


def check_arguments_are_marked(rows: list[Any], stated: list[str]) -> None:
    """Where no column holds a reference's arguments, a column beside its calls may be one, and would go unchecked."""
    aliases = _aliases(stated)
    if any(aliases.get(name, name) == "args" or name.startswith("args.") for name in stated):
        return
    calls = [row for row in rows if type(row) is dict and any(aliases.get(name, name) == "name" for name in row)]
    for name in stated:
        is_known = not name or name in NAMES or name in STEP_ALIASES or _NOTE.search(folded(name))
        if not is_known and any(name in row for row in calls):
            raise ValueError(
                f"the column {name!r} would not be checked. If it is an argument, name it 'args.{name}'; "
                f"if it is a note, 'note_{name}'."
            )


def _renaming(item: Mapping[str, Any], columns: Mapping[str, str] | None) -> dict[str, str]:
    given = {theirs: ours for ours, theirs in (columns or {}).items() if theirs in item}
    return _aliases([given.get(key, key) for key in item]) | given


def _aliases(stated: Collection[str]) -> dict[str, str]:
    """Our name for each alias that is in use. Of two for one name, the first has it."""
    chosen: dict[str, str] = {}
    for alias, name in STEP_ALIASES.items():
        if alias in stated and name not in stated:
            chosen.setdefault(name, alias)
    return {alias: name for name, alias in chosen.items()}


def _share_cases(rows: list[Any], names: Mapping[str, str]) -> bool:
    marks = [
        tuple(str(cell) for key, cell in row.items() if names.get(key, key) in _CASE_COLUMNS)
        for row in rows
        if type(row) is dict
    ]
    return () in marks or len(set(marks)) < len(marks)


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
        number = _step_number(step) if step.keys() & {"name", "text", "role"} else None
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


def gather_steps(rows: Iterable[tuple[str, Any]], stated: list[str]) -> Iterator[tuple[str, Any]]:
    """Rows with the same id, task and trial are one case. An empty cell there repeats the one above."""
    aliases = _aliases(stated)
    names = [aliases.get(name, name) for name in stated]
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
        if isinstance(step, str) and _step_number({"step": step}) is None:
            if not cells:
                return step
            step = {"name": step} if IDENTIFIER.fullmatch(step) and "role" not in cells else {"text": step}
        if not isinstance(step, Mapping):
            raise ValueError("the row has a step number but no 'name' or 'text'.")
        cells = {**step, **cells}
    if "optional" in cells:
        cells["optional"] = read_flag(cells["optional"], "optional")
    if "role" in cells and not isinstance(cells.get("text", ""), str):
        cells["content"] = cells.pop("text")
    if "group" in cells:
        cells["group"] = str(cells["group"])
    for name in cells.keys() & {"args", "ignore", "tool_calls"}:
        try:
            cells[name] = _typed(cells[name])
        except ValueError as error:
            # Broken arguments may be the agent's own, but curly quotes are the spreadsheet's.
            if name != "args" or "“" in cells[name]:
                raise ValueError(f"{name}: {error}") from None
    return cells


def _typed(cell: Any) -> Any:
    return parse_typed(cell) if isinstance(cell, str) else cell
