"""OpenAI chat messages and LangChain messages, as steps."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import force_setattr

from trajeval.model import Call, Role, Step, Turn
from trajeval.model.choices import unknown
from trajeval.readers.values import as_text, plain, read_arguments

ROLES: dict[str, Role] = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "system": "system",
    "developer": "system",
}


class Transcript:
    """Collects steps, and joins each tool result to the call that is still waiting for it."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._waiting: dict[Any, list[Call]] = {}
        self._groups = 0

    def new_group(self) -> int:
        self._groups += 1
        return self._groups - 1

    def add_message(self, message: Mapping[str, Any], position: int, where: str) -> None:
        role = message.get("role") or message.get("type")
        content = message.get("content")
        if role == "tool":
            self._add_result(message, where)
            return
        if role not in ROLES:
            raise ValueError(f"{where}: {unknown('role', role, [*ROLES, 'tool'])}")
        if content and (text := _text_of(content, where)):
            self.steps.append(Turn(ROLES[role], text, position))
        calls = message.get("tool_calls") or ()
        if invalid := message.get("invalid_tool_calls"):
            calls = [*calls, *invalid]
        group = self.new_group() if len(calls) > 1 else None
        for request in calls:
            function = request.get("function") or request
            name = function.get("name")
            if not isinstance(name, str):
                raise ValueError(f"{where} has a tool call without a name.")
            args, raw_args = read_arguments(function.get("arguments", function.get("args")), where)
            call = Call(name, args, raw_args=raw_args, group=group, position=position)
            self.steps.append(call)
            self._waiting.setdefault(request.get("id"), []).append(call)

    def _add_result(self, message: Mapping[str, Any], where: str) -> None:
        waiting = self._waiting.get(message.get("tool_call_id"))
        if not waiting:
            return
        # Ids get reused, so a result belongs to the latest message that still waits on its id.
        call = waiting.pop([call.position for call in waiting].index(waiting[-1].position))
        output = plain(message.get("content"), where)
        if message.get("status") == "error":
            force_setattr(call, "error", as_text(output, where))
        else:
            force_setattr(call, "output", output)


def _text_of(content: Any, where: str) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise ValueError(f"{where} has content of type {type(content).__name__}; expected text or a list of blocks.")
    return "\n".join(filter(None, (block if isinstance(block, str) else block.get("text") for block in content)))
