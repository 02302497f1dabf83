"""Steps and values as short, safe text."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

type ResultData = Mapping[str, Any]

# Control characters, direction overrides and lone surrogates: they would move a cursor, reorder a line or break a file.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_STEPS_NAMED = 5


def printable(text: str) -> str:
    """The text with each character that could act on a terminal or a page spelled out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def one_line(text: str, limit: int) -> str:
    return clip(" ".join(text[: limit * 8].split()), limit)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spoken(name: str) -> str:
    """`wrong_argument` as "wrong argument"."""
    return name.replace("_", " ")


def name_steps(indices: Iterable[int]) -> str:
    """Indices as people read them: "step 3", "steps 3, 4 and 7"."""
    numbers = [str(index + 1) for index in sorted(set(indices))]
    if len(numbers) > _MOST_STEPS_NAMED + 1:
        numbers[_MOST_STEPS_NAMED:] = [f"{len(numbers) - _MOST_STEPS_NAMED:,} more"]
    return f"step {numbers[0]}" if len(numbers) == 1 else f"steps {', '.join(numbers[:-1])} and {numbers[-1]}"


def step_indices(value: Any) -> list[int]:
    """The indices in a `steps` entry of evidence or details, where a user's own evaluator may put anything."""
    return [step for step in value if type(step) is int] if isinstance(value, list) else []


def as_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent, default=str)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else as_json(value)


def show_value(value: Any) -> str:
    return one_line(as_json(int(value) if isinstance(value, float) and value.is_integer() else value), 60)


def table_cell(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return str(value)


def is_call(step: Any) -> bool:
    return isinstance(step, Mapping) and "name" in step


def role_of(step: Any) -> str | None:
    """Who spoke, if the step is a turn of the conversation."""
    return step.get("role") if isinstance(step, Mapping) else None


def step_text(step: Any) -> str:
    """A step in canonical form as one string, without its output."""
    if not is_call(step):
        return step if isinstance(step, str) else str(step.get("text", ""))
    if step.get("args") is None:
        return f"{step['name']}({step['raw_args']})" if step.get("raw_args") else str(step["name"])
    return f"{step['name']}({', '.join(f'{key}={as_json(value)}' for key, value in step['args'].items())})"


def reference_steps(result: ResultData) -> list[Any]:
    return (result.get("reference") or {}).get("agent_trajectory") or []


def evaluator_name(result: ResultData) -> str | None:
    """The evaluator's own name. In a report, `evaluator` may hold a label that the user chose."""
    return (result.get("settings") or {}).get("evaluator") or result.get("evaluator")


def run_name(result: ResultData, index: int) -> str:
    """What to call a run in a list: its id, else its task and trial, else its place."""
    if result.get("id") is not None:
        return str(result["id"])
    if result.get("task_id") is None:
        return f"run {index + 1}"
    return str(result["task_id"]) + ("" if result.get("trial") is None else f", trial {result['trial']}")
