"""Steps as people write them: sentences, names, calls, turns and `any_order` groups, mixed with messages."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import force_setattr

from trajeval.model import Call, Prose, Step, Turn
from trajeval.model.choices import nearest, unknown
from trajeval.readers.limits import MAX_DEPTH, check_count, check_text, too_deep
from trajeval.readers.messages import ROLES, add_message, is_message, message_fields, unwrap_langchain
from trajeval.readers.transcript import Transcript
from trajeval.readers.values import as_mapping, as_text, parsed_if_json, plain, read_arguments, read_flag

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*+(?:[.:/-]{1,2}[A-Za-z0-9_]++)*+")
CALL_ALIASES = {
    **dict.fromkeys(("tool", "tool_name"), "name"),
    **dict.fromkeys(("arguments", "kwargs", "input", "tool_input", "tool_args", "parameters", "params"), "args"),
    **dict.fromkeys(("result", "observation", "tool_output"), "output"),
}
_NUMBERED = re.compile(r"^[ \t]*+(?:step[ \t]*+\d{1,4}[ \t]*+[.:)]|\d{1,4}[.)][ \t])[ \t]*+", re.I | re.M)
_BULLET = re.compile(r"^[-*•][ \t]+")
# Keys that show a dict to be some other program's record of a call, an event or a span.
_FOREIGN = re.compile(
    r"(?:tool|call|action|function|command|event|trace|span|speaker|sender)(?!.*(?<!trace)_id$)", re.I
)
_NOTE = re.compile(
    r"notes?(?:_.+)?|comments?|description|why|reason|thought|metadata|type|step|index|status|is_error|timestamp"
)
_FIELDS = {kind: frozenset(kind.__struct_fields__) for kind in (Call, Prose, Turn)}


def is_plainly_prose(text: str) -> bool:
    """Whether a string in a list of steps reads as prose whatever stands beside it."""
    return not IDENTIFIER.fullmatch(text := text.strip()) and not text.startswith("{")


def split_text(text: str) -> list[str]:
    """The steps of one string: at its numbers where it has several, else one to a line."""
    parts = _NUMBERED.split(check_text(text, "the text"))
    if len(parts) <= 2:
        parts = text.splitlines()
        check_count(len(parts), "the text")
        parts = [_BULLET.sub("", _NUMBERED.sub("", line).strip()) for line in parts]
    return [stripped for part in parts if (stripped := part.strip())]


class StepList:
    """Reads the items of one list into a transcript."""

    def __init__(self, transcript: Transcript, is_reference: bool) -> None:
        self._transcript = transcript
        self._steps = transcript.steps
        self._is_reference = is_reference
        self._bare_names: list[int] = []
        self._numbered: list[int] = []
        self._labels: dict[str, int] = {}
        self._depth = 0

    def add(self, item: Any) -> None:
        if type(item) is not dict:
            if isinstance(item, str):
                return self._add_text(plain(item, "the text"))
            if "additional_kwargs" in getattr(item, "__dict__", ()):
                # A LangChain message.
                return add_message(self._transcript, vars(item))
            item = _as_dict(item)
        if "role" in item:
            if "content" in item or "tool_calls" in item or _is_bare_message(item):
                return add_message(self._transcript, item)
        elif not item.keys() <= _FIELDS[Call]:
            if "any_order" in item:
                return self._add_group(item)
            if is_message(item) and not ("name" in item and "author" in item):
                return add_message(self._transcript, item)
        return self._steps.append(self._read_step(item))

    def finish(self) -> None:
        steps = self._steps
        if self._bare_names and _is_only_prose(steps, len(self._bare_names)):
            for index in self._bare_names:
                if isinstance(call := steps[index], Call):
                    steps[index] = Prose(call.name, call.optional, call.group)
        if self._numbered:
            self._keep_groups_apart()

    def _add_text(self, text: str) -> None:
        if IDENTIFIER.fullmatch(name := text.strip()):
            self._bare_names.append(len(self._steps))
            self._steps.append(Call(name))
        elif name.startswith('{"') and isinstance(fields := parsed_if_json(name), dict) and _is_encoded_step(fields):
            self.add(fields)
        elif name.startswith("content=") and " additional_kwargs={" in name:
            raise ValueError("this is a LangChain message as Python prints it. Save messages with messages_to_dict.")
        else:
            self._steps.append(Prose(text))

    def _add_group(self, item: Mapping[str, Any]) -> None:
        for key in item.keys() - {"any_order", "optional"}:
            raise unknown("key beside any_order", key, ["optional"])
        if not isinstance(members := item["any_order"], list | tuple):
            raise ValueError("any_order must be a list of steps.")
        optional = read_flag(item.get("optional"), "optional")
        if self._depth >= MAX_DEPTH:
            raise too_deep("any_order")
        self._depth += 1
        start, group = len(self._steps), self._transcript.new_group()
        check_count(start + len(members), "the trajectory")
        for member in members:
            self.add(member)
        self._depth -= 1
        while self._numbered and self._numbered[-1] >= start:
            self._numbered.pop()
        for step in self._steps[start:]:
            if not isinstance(step, Turn):
                force_setattr(step, "group", group)
                force_setattr(step, "optional", step.optional or optional)

    def _read_step(self, item: Mapping[str, Any]) -> Step:
        kind: type[Step] = Turn if "role" in item else Call if "name" in item else Prose
        if item.keys() <= _FIELDS[kind] and (kind is not Prose or "text" in item):
            fields = dict(item)
        else:
            kind, fields = _tidied(item)
            if self._is_reference and kind is Call:
                _check_expected_call(fields)
        if kind is Call:
            self._normalise_call(fields)
        else:
            if isinstance(text := fields.get("text"), str | int | float):
                fields["text"] = as_text(text, "the text")
            if "span_id" in fields:
                fields["span_id"] = plain(fields["span_id"], "span_id")
            if kind is Turn:
                role = str(fields["role"]).strip().lower()
                if role not in ROLES:
                    raise unknown("role", fields["role"], ROLES)
                fields["role"] = ROLES[role]
        if "optional" in fields:
            fields["optional"] = read_flag(fields["optional"], "optional")
        if (group := fields.get("group")) is not None and kind is not Turn:
            if not isinstance(group, str):
                self._numbered.append(len(self._steps))
            elif (number := self._labels.get(group)) is None:
                fields["group"] = self._labels[group] = self._transcript.new_group()
            else:
                fields["group"] = number
        try:
            step: Step = msgspec.convert(fields, kind)
        except msgspec.ValidationError as error:
            raise ValueError(f"{error}.") from None
        return step

    def _normalise_call(self, fields: dict[str, Any]) -> None:
        if not fields["name"]:
            raise ValueError("a call has no name.")
        fields["name"] = plain(fields["name"], "the name")
        if "args" in fields:
            fields["args"], raw_args = read_arguments(fields["args"])
            if raw_args is not None:
                if self._is_reference:
                    raise ValueError(f"args must be a JSON object, not {raw_args[:80]!r}.")
                fields["raw_args"] = raw_args
            if len(fields) == 2:
                return
        for key in ("output", "raw_args", "ignore", "span_id"):
            if key in fields:
                fields[key] = plain(fields[key], key)
        if "error" in fields:
            fields["error"] = as_text(fields["error"], "the error") if fields["error"] else None
        if isinstance(fields.get("ignore"), str):
            fields["ignore"] = [name.strip() for name in fields["ignore"].split(",")]

    def _keep_groups_apart(self) -> None:
        """Groups that were given a number keep it, and those that were numbered here move past them."""
        given = set(self._numbered)
        grouped = [(i, step, step.group) for i, step in enumerate(self._steps) if not isinstance(step, Turn)]
        shift = 1 + max((group for index, _, group in grouped if index in given and group is not None), default=0)
        for index, step, group in grouped:
            if group is not None and index not in given:
                force_setattr(step, "group", group + max(shift, 0))


def _is_encoded_step(fields: Mapping[str, Any]) -> bool:
    return is_message(fields) or any(CALL_ALIASES.get(key, key) == "name" for key in fields)


def _is_bare_message(item: Mapping[str, Any]) -> bool:
    """Whether a dict with a role but no content is still a message, rather than a turn or a call of ours."""
    return not _is_call(item) and ("text" not in item or item["role"] == "tool")


def _is_call(item: Mapping[str, Any]) -> bool:
    return "name" in item and ("role" not in item or "args" in item or "output" in item)


def _is_only_prose(steps: list[Step], bare_names: int) -> bool:
    calls = sum(type(step) is Call for step in steps)
    return calls == bare_names and any(type(step) is Prose for step in steps)


def _as_dict(item: Any) -> Mapping[str, Any]:
    if isinstance(item, list | tuple) and len(item) == 2:
        if isinstance(item[0], str) and item[0] in ROLES:
            return message_fields(item)
        action = unwrap_langchain(item[0]) if isinstance(item[0], Mapping) else getattr(item[0], "__dict__", {})
        if "tool_input" in action:
            return _action_as_call(action) | {"output": item[1]}
    elif isinstance(item, Mapping) or hasattr(item, "model_dump"):
        fields = as_mapping(item, "a step")
        return _action_as_call(fields) if "tool_input" in fields else fields
    raise ValueError(f"a step must be text, a call or a message, not {type(item).__name__}.")


def _action_as_call(action: Mapping[str, Any]) -> dict[str, Any]:
    arguments = action["tool_input"]
    return {"name": action.get("tool"), "args": arguments if isinstance(arguments, dict) else {"input": arguments}}


def _tidied(item: Mapping[str, Any]) -> tuple[type[Step], dict[str, Any]]:
    """A step that has other keys than its own. Notes are left behind; what may hold arguments is refused."""
    fields = dict(item)
    if isinstance(fields.get("function"), Mapping):
        fields |= fields.pop("function")
    for alias, key in CALL_ALIASES.items():
        if alias in fields and key not in fields:
            fields[key] = fields.pop(alias)
    kind: type[Step] = Call if _is_call(fields) else Turn if "role" in fields else Prose
    others = [key for key in fields if key not in _FIELDS[kind]]
    for key in others:
        if meant := nearest(key, sorted({*_FIELDS[kind], "name", "any_order"} - {*fields, "span_id"}), 0.75):
            raise ValueError(f"it has the key {key!r}. Did you mean {meant!r}?")
    is_hiding = "args" not in fields and any(
        _FOREIGN.search(str(key)) or (key != "metadata" and fields[key] and isinstance(fields[key], Mapping | list))
        for key in others
    )
    if is_hiding or (kind is not Call and "args" in fields) or (kind is Prose and "text" not in fields):
        hint = " In YAML, put quotes around a sentence that holds ': '." if len(item) == 1 else ""
        if "messages" in item:
            hint = ' Of a graph\'s states pass the last alone, or stream with stream_mode="updates".'
        raise ValueError(
            f"a step with the keys {list(item)} is of no known format. A step has 'text', or 'name' and 'args', "
            f"or 'role'.{hint}"
        )
    if fields.get("status") in ("error", "failed") or fields.get("is_error") is True:
        fields["error"] = fields.get("error") or fields.pop("output", None) or "failed"
    return kind, fields


def _check_expected_call(fields: Mapping[str, Any]) -> None:
    """A call without `args` accepts any, so arguments that were typed beside its name must not pass for notes."""
    if "required" in fields:
        raise ValueError("it has the key 'required'. Steps are required unless they have 'optional: true'.")
    others = [key for key in fields if key not in _FIELDS[Call] and not _NOTE.fullmatch(str(key))]
    if others and fields.get("args") is None:
        raise ValueError(
            f"{others[0]!r} stands beside the call's name, where it would not be checked. "
            "Put arguments under 'args', and a remark under 'note'."
        )
