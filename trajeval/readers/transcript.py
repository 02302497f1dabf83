"""Steps as they are read from messages, with each tool result joined to its call."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import groupby
from typing import Any

from msgspec.structs import force_setattr

from trajeval.model import Call, Role, Step, Turn
from trajeval.readers.values import as_text, plain, read_arguments


class Waiting:
    """Calls that have no result yet, under several keys each. The latest batch is served first, in its own order."""

    def __init__(self) -> None:
        self._stacks: dict[Hashable, list[Call]] = {}
        self._taken: set[int] = set()

    def add_batch(self, batch: list[tuple[Call, Iterable[Hashable]]]) -> None:
        for call, keys in reversed(batch):
            for key in keys:
                self._stacks.setdefault(key, []).append(call)

    def claim(self, call: Call) -> None:
        self._taken.add(id(call))

    def take(self, *keys: Hashable) -> Call | None:
        """A call under the first of the keys that still has one."""
        for key in keys:
            stack = self._stacks.get(key)
            while stack:
                call = stack.pop()
                if id(call) not in self._taken and not has_result(call):
                    self.claim(call)
                    return call
        return None


class Transcript:
    """Collects the steps of one trajectory.

    Attributes:
        position: The index of the message that is being read.
        batch: The first of the calls that are being issued together, until a result or a new message ends them.
        error: Why the run ended, where its last message says so.
    """

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._calls: list[Call] = []
        self._ids: list[Any] = []
        self.unmapped: list[str] = []
        self.position: int | None = None
        self.batch: Call | None = None
        self.error: str | None = None
        self._by_id: dict[Any, Call] = {}
        self._waiting = Waiting()
        self._indexed = self._groups = 0

    def requests(self, start: int = 0) -> list[tuple[Call, Any]]:
        """Each call that a message asked for, with its id."""
        return list(zip(self._calls[start:], self._ids[start:], strict=True))

    def new_group(self) -> int:
        self._groups += 1
        return self._groups - 1

    def say(self, role: Role, text: str) -> None:
        if text and not text.isspace():
            self.steps.append(Turn(role, plain(text, "the text"), self.position))

    def request(self, name: Any, arguments: Any, call_id: Any) -> Call:
        if type(name) is not str or not name:
            raise ValueError("a tool call has no name.")
        if not name.isascii():
            name = plain(name, "the name")
        args, raw_args = read_arguments(arguments)
        first, group = self.batch, None
        if first is not None and (group := first.group) is None:
            force_setattr(first, "group", group := self.new_group())
        call = Call(name, args, None, None, raw_args, False, None, group, self.position)
        if first is None:
            self.batch = call
        self.steps.append(call)
        self._calls.append(call)
        self._ids.append(call_id)
        # Ids get reused. A later batch takes its id over, and within a batch order decides.
        if group is None or self._by_id.setdefault(call_id, call).group != group:
            self._by_id[call_id] = call
        return call

    def answer(self, call_id: Any, name: Any, output: Any, failed: bool = False) -> None:
        self.batch = None
        call = self._by_id.get(call_id) if call_id else None
        if call is None or call.output is not None or call.error is not None:
            repeated, call = call is not None, self._by_order(call_id, name)
            if call is None:
                if not repeated:
                    self.leave_unmapped("is the result of a call that is not in the trajectory")
                return
        if type(output) is str and not failed:
            force_setattr(call, "output", plain(output, "the output"))
        else:
            settle(call, output, failed)

    def leave_unmapped(self, why: str) -> None:
        self.unmapped.append(f"message {(self.position or 0) + 1} {why}")

    def _by_order(self, call_id: Any, name: Any) -> Call | None:
        """Calls are indexed only now, since most formats never need it."""
        unindexed, self._indexed = self.requests(self._indexed), len(self._calls)
        for _, batch in groupby(unindexed, lambda pair: id(pair[0]) if pair[0].group is None else -pair[0].group):
            self._waiting.add_batch(
                [(call, [(own or None, call.name), (own or None, None), call.name, None]) for call, own in batch]
            )
        if call_id:
            return self._waiting.take((call_id, name), (call_id, None), (None, name), (None, None))
        return self._waiting.take(name, None)


def has_result(call: Call) -> bool:
    return call.output is not None or call.error is not None


def settle(call: Call, output: Any, failed: bool) -> None:
    """Give a call its result, taken out of the blocks that formats wrap it in."""
    if isinstance(output, Mapping) and isinstance(output.get("content"), list) and output.keys() <= _MCP_RESULT_KEYS:
        output, failed = output["content"], failed or output.get("isError") is True or output.get("is_error") is True
    output = plain(output, "the output")
    if type(output) is list and output and all(map(_is_text_block, output)):
        output = "\n".join(block["text"] for block in output)
    elif type(output) is list and len(output) == 1 and type(output[0]) is dict and output[0].keys() == {"json"}:
        output = output[0]["json"]
    if failed:
        force_setattr(call, "error", as_text(output or "failed", "the error"))
    else:
        force_setattr(call, "output", output)


def _is_text_block(block: Any) -> bool:
    if type(block) is not dict or type(block.get("text")) is not str:
        return False
    return len(block) == 1 or block.get("type") in ("text", "input_text", "output_text")


_MCP_RESULT_KEYS = frozenset({"content", "isError", "is_error", "structuredContent", "meta", "_meta"})
