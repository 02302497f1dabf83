"""What a LangGraph graph streams with `stream_mode="updates"`: its nodes as named steps, and their messages."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from trajeval.model import Call
from trajeval.readers.messages import add_message, is_message, message_fields
from trajeval.readers.steps import CALL_ALIASES
from trajeval.readers.transcript import Transcript
from trajeval.readers.values import as_mapping, as_text, plain

_MODES = ("updates", "values", "messages", "custom", "debug", "tasks", "checkpoints")
_MARKING = ("content", "tool_calls", "tool_call_id")


def is_stream(chunks: Sequence[Any], *, beyond_doubt: bool = False) -> bool:
    """Whether every item is a chunk of a stream.

    `{"search": {"query": ...}}` may also be someone's way to write a call. `beyond_doubt` rules that out by asking
    for a namespace, a mode or messages.
    """
    if not chunks or not all(_split(chunk) for chunk in chunks):
        return False
    return not beyond_doubt or any(
        not isinstance(chunk, Mapping) or "ns" in chunk or any(map(_has_messages, chunk.values())) for chunk in chunks
    )


def _has_messages(update: Any) -> bool:
    return isinstance(update, dict) and "messages" in update


def _split(chunk: Any) -> tuple[Sequence[str], str, Any] | None:
    """A chunk's namespace, mode and data."""
    if isinstance(chunk, dict):
        if len(chunk) == 1 or "__metadata__" in chunk:
            return ((), "updates", chunk) if _is_update(chunk) else None
        return (chunk["ns"], chunk["type"], chunk.get("data")) if "ns" in chunk and "type" in chunk else None
    if not isinstance(chunk, list | tuple) or len(chunk) not in (2, 3):
        return None
    if isinstance(chunk[0], list | tuple):
        return chunk[0], chunk[1] if len(chunk) == 3 else "updates", chunk[-1]
    return ((), chunk[0], chunk[1]) if isinstance(chunk[0], str) and chunk[0] in _MODES else None


def _is_update(chunk: Mapping[str, Any]) -> bool:
    node, update = next(iter(chunk.items()))
    if node in ("messages", "any_order", "any_of", "function", "name", "text") or is_message(chunk):
        return False
    if isinstance(update, list | tuple):
        return node == "__interrupt__" or all(isinstance(write, dict) and len(write) == 1 for write in update)
    if not isinstance(update, dict):
        return update is None
    # Someone's wrapper around a call.
    named = {CALL_ALIASES.get(key, key) for key in update}
    return "messages" in update or not {"name", "args"} <= named


class Stream:
    """Reads chunks in the order in which they came, so a subgraph's nodes precede the node that holds it."""

    def __init__(self, transcript: Transcript, chunks: Sequence[Any]) -> None:
        if not any(parts[1] == "updates" for chunk in chunks if (parts := _split(chunk))):
            raise ValueError('a LangGraph stream must include stream_mode="updates".')
        self._transcript = transcript
        self._seen: set[str] = set()
        self._subgraphs: set[str] = set()

    def add(self, chunk: Any) -> None:
        namespace, mode, data = _split(chunk) or ((), None, None)
        if mode != "updates":
            return
        # Each level is "node:task id", or a bare number where one node runs several subgraphs.
        path = [level.partition(":")[0] for level in namespace if not level.isdigit()]
        self._subgraphs.add(":".join(path))
        for node, update in as_mapping(data, "an update").items():
            if node == "messages":
                raise ValueError(
                    'this is a whole state. Pass the last one alone, or stream with stream_mode="updates".'
                )
            if node == "__interrupt__":
                self._transcript.steps.append(Call(node, read_only=True))
            elif node != "__metadata__":
                self._add_node(plain(":".join([*path, node]), "the name"), update)

    def _add_node(self, name: str, update: Any) -> None:
        state: dict[str, Any] = {}
        messages: list[Any] = []
        for write in update if isinstance(update, list | tuple) else [update]:
            state |= as_mapping(write or {}, f"the update of {name!r}")
            written = state.pop("messages", None) or []
            messages += written if isinstance(written, list) else [written]
        steps = self._transcript.steps
        place = len(steps)
        node = Call(name, output=plain(state or None, f"the update of {name!r}"))
        steps.append(node)
        for message in self._unseen(name, [message_fields(message) for message in messages]):
            add_message(self._transcript, message)
        if (messages and not state) or name in self._subgraphs:
            # Whatever such a node changed, it changed through the calls and nodes that are listed with it.
            steps[place] = replace(node, read_only=True)

    def _unseen(self, name: str, messages: list[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
        """A node may hand on the whole history, and a subgraph always does. Only what follows it is new."""
        marks = [
            as_text(message.get("id") or [message.get(key) for key in _MARKING], "a message") for message in messages
        ]
        # Without ids, equal messages are history only if they lead the list. Elsewhere they are the agent's repeats.
        has_history = name in self._subgraphs or (len(marks) > 1 and marks[0] in self._seen)
        old = [
            count
            for count, (mark, message) in enumerate(zip(marks, messages, strict=True), 1)
            if mark in self._seen and (has_history or message.get("id"))
        ]
        self._seen.update(marks)
        return messages[max(old, default=0) :]
