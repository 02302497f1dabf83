"""The names of a table's columns, however they were typed."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from trajeval.model.choices import unknown
from trajeval.readers.case import CASE_KEYS, REFERENCE_KEYS
from trajeval.readers.steps import CALL_ALIASES

STEP_COLUMNS = "step name args output error text role optional ignore group tool_calls tool_call_id".split()
RUN_COLUMNS = frozenset({"agent_trajectory", "messages", "contents", "traj", "intermediate_steps"})
REFERENCE_COLUMNS = {"reference_trajectory": "agent_trajectory", "reference_answer": "answer"}
NAMES = frozenset({*CASE_KEYS, *REFERENCE_KEYS, *REFERENCE_COLUMNS, *STEP_COLUMNS, "messages"})
# These apply only where a row is a step. Elsewhere `input` or `result` is a column of the user's own.
STEP_ALIASES = CALL_ALIASES | {
    **dict.fromkeys(("run_id", "case_id", "trace_id", "conversation_id", "session_id", "thread_id"), "id"),
    **dict.fromkeys(("step_number", "step_no", "step_index"), "step"),
    "content": "text",
}
_FLATTENED = {
    "reference.agent_trajectory": "reference_trajectory",
    "reference_agent_trajectory": "reference_trajectory",
    "reference.answer": "reference_answer",
    **{f"reference.{key}": key for key in ("must_mention", "min_steps", "any_of")},
}
_RUN_TOGETHER = {name.replace("_", ""): name for name in (*NAMES, *STEP_ALIASES)}
_GAPS = re.compile(r"[\s_-]+")


def check_columns(columns: Any) -> dict[str, str] | None:
    """`columns=` as `{ours: theirs}`. The other way round, as pandas renames, is as plain and is accepted."""
    if columns is None:
        return None
    if not isinstance(columns, Mapping) or not all(isinstance(name, str) for pair in columns.items() for name in pair):
        raise ValueError(f"columns must map our names to your headers, as in {{'answer': 'Reply'}}, not {columns!r}.")
    if not NAMES.issuperset(columns) and NAMES.issuperset(columns.values()):
        return {ours: theirs for theirs, ours in columns.items()}
    for ours in columns:
        if ours not in NAMES:
            raise unknown("name in columns", ours, sorted(NAMES))
    return dict(columns)


def folded(header: Any) -> str:
    """`" Task ID"` and `taskId` are both `task_id`."""
    name = _GAPS.sub("_", str(header).strip().strip("\ufeff\u200b").removesuffix(":").casefold())
    return _FLATTENED.get(name) or _RUN_TOGETHER.get(name.replace("_", ""), name)


def count_known(cells: Sequence[Any], columns: Mapping[str, str] | None) -> int:
    """How many of a row's cells name a column, which tells the header from a title."""
    known = NAMES | STEP_ALIASES.keys() | set(map(folded, (columns or {}).values()))
    return len(known & {folded(cell) for cell in cells if len(cell) < 200})


def name_columns(headers: Sequence[Any], columns: Mapping[str, str] | None, *, keep_others: bool = False) -> list[str]:
    """Our name for each header. With `keep_others`, the user's own columns keep their spelling."""
    names = list(map(folded, headers))
    for theirs in (columns or {}).values():
        if folded(theirs) not in names:
            raise unknown("header", theirs, [str(header) for header in headers if header != ""])
    given = {folded(theirs): ours for ours, theirs in (columns or {}).items()}
    for index, (header, name) in enumerate(zip(headers, names, strict=True)):
        if name in given:
            names[index] = given[name]
        elif name in given.values():
            names[index] = f"{name}_column"
        elif name.startswith("args."):
            # The tool's own spelling, such as orderId, unless the whole header is styled as a heading.
            if not (header.isupper() or header.istitle()):
                names[index] = "args." + header.partition(".")[2].strip()
        elif keep_others and name not in NAMES and name not in STEP_ALIASES:
            names[index] = str(header)
    seen: set[str] = set()
    for name in filter(None, names):
        if name in seen:
            raise ValueError(f"two columns are named {name!r}, which would lose one.")
        seen.add(name)
    return names
