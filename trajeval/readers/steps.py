"""A trajectory in any accepted shape, as a flat list of steps."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from trajeval.model import Call, Prose, Step, Turn
from trajeval.model.choices import nearest
from trajeval.readers.messages import Transcript
from trajeval.readers.values import as_text, plain, read_arguments

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*+(?:[.:/-]{1,2}[A-Za-z0-9_]++)*+")
_NUMBERED = re.compile(r"^[ \t]*+(?:step[ \t]*+\d{1,4}[ \t]*+[.:)]|\d{1,4}[.)][ \t])[ \t]*+", re.I | re.M)
_BULLET = re.compile(r"^[-*•][ \t]+")
_ARGUMENT_KEYS = ("arguments", "kwargs")


def split_text(text: str) -> list[str]:
    """The steps of one string: at its numbers where it has several, else one to a line."""
    parts = _NUMBERED.split(text)
    if len(parts) <= 2:
        parts = [_BULLET.sub("", _NUMBERED.sub("", line).strip()) for line in text.splitlines()]
    return [stripped for part in parts if (stripped := part.strip())]


def read_steps(trajectory: Any, where: str) -> list[Step]:
    """Read a trajectory. `where` names its key in errors."""
    if isinstance(trajectory, Mapping) and "messages" in trajectory:
        trajectory = trajectory["messages"]
    if isinstance(trajectory, str):
        trajectory = split_text(trajectory)
    if not isinstance(trajectory, list | tuple):
        raise ValueError(
            f"{where} must be a list of steps or messages, one string of steps, or {{'messages': [...]}}, "
            f"not {type(trajectory).__name__}."
        )
    transcript = Transcript()
    bare_names: list[int] = []
    for position, item in enumerate(trajectory):
        _add(item, position, transcript, bare_names, f"{where} step {position + 1}")
    steps = transcript.steps
    if bare_names and _is_only_prose(steps, bare_names):
        for index in bare_names:
            if isinstance(call := steps[index], Call):
                steps[index] = Prose(call.name, group=call.group)
    return steps


def _is_only_prose(steps: list[Step], bare_names: list[int]) -> bool:
    calls = sum(isinstance(step, Call) for step in steps)
    return calls == len(bare_names) and any(isinstance(step, Prose) for step in steps)


def _add(item: Any, position: int, transcript: Transcript, bare_names: list[int], where: str) -> None:
    steps = transcript.steps
    if isinstance(item, dict | Mapping):
        if "role" in item and "text" not in item:
            transcript.add_message(item, position, where)
        elif "any_order" in item:
            _add_group(item, position, transcript, bare_names, where)
        elif "content" in item:
            transcript.add_message(item, position, where)
        else:
            steps.append(_read_step(dict(item), where))
    elif isinstance(item, str):
        if IDENTIFIER.fullmatch(item):
            bare_names.append(len(steps))
            steps.append(Call(item))
        else:
            steps.append(Prose(item))
    elif isinstance(item, list | tuple) and len(item) == 2 and hasattr(item[0], "tool_input"):
        action, observation = item
        arguments = action.tool_input if isinstance(action.tool_input, dict) else {"input": action.tool_input}
        steps.append(Call(action.tool, plain(arguments, where), plain(observation, where)))
    elif hasattr(item, "model_dump"):
        transcript.add_message(item.model_dump(), position, where)
    else:
        raise ValueError(f"{where} must be text, a call, or a message, not {type(item).__name__}.")


def _add_group(
    item: Mapping[str, Any], position: int, transcript: Transcript, bare_names: list[int], where: str
) -> None:
    if not isinstance(item["any_order"], list | tuple):
        raise ValueError(f"{where}: any_order must be a list of steps.")
    steps = transcript.steps
    start, group = len(steps), transcript.new_group()
    for number, member in enumerate(item["any_order"], 1):
        _add(member, position, transcript, bare_names, f"{where}, any_order step {number}")
    for index in range(start, len(steps)):
        if not isinstance(step := steps[index], Turn):
            steps[index] = replace(step, group=group, optional=step.optional or item.get("optional") is True)


def _read_step(fields: dict[str, Any], where: str) -> Step:
    kind: type[Step] = Turn if "role" in fields else Call if "name" in fields else Prose
    if kind is Call:
        _normalise_call(fields, where)
    for key in fields.keys() - kind.__struct_fields__:
        if meant := nearest(key, {*kind.__struct_fields__, "name", "any_order"} - fields.keys(), 0.75):
            raise ValueError(f"{where} has the key {key!r}. Did you mean {meant!r}?")
    if kind is Prose and "text" not in fields:
        raise ValueError(f"{where} needs 'text', 'name' or 'role'; it has {list(fields)}.")
    try:
        step: Step = msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise ValueError(f"{where}: {error}.") from None
    return step


def _normalise_call(fields: dict[str, Any], where: str) -> None:
    for key in _ARGUMENT_KEYS:
        if key in fields and "args" not in fields:
            fields["args"] = fields.pop(key)
    if "args" in fields:
        fields["args"], raw_args = read_arguments(fields["args"], where)
        if raw_args is not None:
            fields["raw_args"] = raw_args
    if "output" in fields:
        fields["output"] = plain(fields["output"], where)
    if "error" in fields:
        fields["error"] = as_text(fields["error"], where) if fields["error"] else None
