"""Chat messages of any provider or of LangChain, as steps."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from trajeval.model import Role
from trajeval.model.choices import unknown
from trajeval.readers.blocks import BLOCK_KEYS, add_block, add_blocks, is_item
from trajeval.readers.transcript import Transcript
from trajeval.readers.values import as_mapping, as_text, first_of

ROLES: dict[str, Role] = {
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
    "system": "system",
    "developer": "system",
}
_RESULT_ROLES = ("tool", "function")
_CLASS_ENDING = re.compile("message(?:chunk)?$")
_MESSAGE_KEYS = frozenset({"role", "content", "parts", "tool_calls", "lc", "author", "choices", "candidates"})
_OTHER_CALL_KEYS = re.compile(r"call|invocation|tool_?use|(?:action|step|command)s?$", re.I)


def is_message(item: Mapping[str, Any]) -> bool:
    """Whether a dict is a message, a response that holds one, or an item that stands for part of one."""
    if not _MESSAGE_KEYS.isdisjoint(item) or not BLOCK_KEYS.isdisjoint(item):
        return True
    kind = item.get("type")
    return is_item(kind) or (kind is not None and isinstance(item.get("data"), Mapping) and "content" in item["data"])


def add_message(transcript: Transcript, message: Mapping[str, Any]) -> None:
    role = message.get("role")
    if role != "assistant" and role != "tool" and (role := _role_of(transcript, message)) is None:
        return
    content = message.get("content")
    if role == "tool":
        if type(content) is str or not _holds_results(content := first_of(message, "content", "parts", "text")):
            failed = "status" in message and message["status"] == "error"
            transcript.answer(message.get("tool_call_id"), message.get("name"), content, failed)
        else:
            add_blocks(transcript, "user", content)
        return

    transcript.batch = None
    calls = message.get("tool_calls")
    if not calls or message.get("invalid_tool_calls"):
        calls = _all_calls(message) if role == "assistant" or calls else ()
    if type(content) is str:
        if content:
            transcript.say(role, content)
    elif content is not None or not calls or "text" in message:
        _add_content(transcript, role, message, calls)
    for call in calls:
        if type(call) is not dict:
            call = as_mapping(call, "a tool call")
        function = call.get("function") or call
        arguments = function.get("arguments")
        if arguments is None:
            function, arguments = _other_call(call, function)
        transcript.request(function.get("name"), arguments, call.get("id"))


def unwrap_messages(payload: Any) -> list[Any] | None:
    """The messages in a request to a model or in its response, or `None` if it is neither."""
    if isinstance(payload, list):
        # LangChain sends a batch of one.
        return unwrap_messages(payload[0]) if len(payload) == 1 and isinstance(payload[0], list) else payload
    if not isinstance(payload, Mapping):
        return None
    for key, inner in (("choices", "message"), ("candidates", "content"), ("generations", "message")):
        if isinstance(payload.get(key), list):
            # The others are alternatives that the agent did not act on.
            first = (unwrap_messages(payload[key]) or [])[:1]
            return [one.get(inner) or {"role": "assistant", "content": one.get("text")} for one in first]
    if is_message(payload):
        return [payload]
    for key in ("messages", "contents", "message", "output", "input"):
        if (messages := unwrap_messages(payload.get(key))) is not None:
            return messages
    return None


def unwrap_langchain(message: Mapping[str, Any]) -> Mapping[str, Any]:
    """The fields of an object that LangChain serialised with `dumpd` or `messages_to_dict`."""
    if "lc" in message and "kwargs" in message:
        return {"type": message["id"][-1], **message["kwargs"]}
    if "content" not in message and isinstance(message.get("data"), Mapping) and "type" in message:
        return {**message["data"], "type": message["type"]}
    return message


def message_fields(message: Any) -> Mapping[str, Any]:
    """A message in any of the ways that LangChain lets one be written."""
    if isinstance(message, str):
        return {"role": "user", "content": message}
    if isinstance(message, list | tuple) and len(message) == 2 and isinstance(message[0], str):
        return {"role": message[0], "content": message[1]}
    return unwrap_langchain(as_mapping(message, "a message"))


def _role_of(transcript: Transcript, message: Mapping[str, Any]) -> str | None:
    """Who speaks. A message that only wraps others, or is a single block, is read here and gives `None`."""
    stated = message.get("role") or message.get("type")
    if stated in ROLES and "data" not in message:
        return ROLES[stated]
    if stated == "tool" and "content" in message:
        return "tool"
    if (inner := unwrap_langchain(message)) is not message:
        add_message(transcript, inner)
    elif is_item(stated):
        # Responses lists the calls that were issued together as adjacent items.
        if "call_id" not in message:
            transcript.batch = None
        add_block(transcript, "assistant", str(stated), message)
    elif stated is not None:
        role = _CLASS_ENDING.sub("", str(stated).strip().lower())
        if role in ROLES or role in _RESULT_ROLES:
            return ROLES.get(role, "tool")
        if role != "remove":
            raise unknown("role", stated, [*ROLES, "tool"])
    elif "choices" in message or "candidates" in message:
        for reply in unwrap_messages(message) or ():
            add_message(transcript, reply)
    elif "author" in message or (isinstance(message.get("content"), Mapping) and "parts" in message["content"]):
        _add_event(transcript, message)
    elif "tool_calls" in message:
        return "assistant"
    elif "parts" in message and "kind" not in message:
        return "user"
    elif not BLOCK_KEYS.isdisjoint(message):
        transcript.batch = None
        add_blocks(transcript, "assistant", [message])
    else:
        raise ValueError(f"a message with the keys {list(message)} has no 'role', and is of no known format.")
    return None


def _add_event(transcript: Transcript, event: Mapping[str, Any]) -> None:
    """An ADK event. A partial one is repeated in full by a later one."""
    if event.get("content") and not event.get("partial"):
        role = "user" if event.get("author") == "user" else "model"
        content = as_mapping(event["content"], "an event's content")
        add_message(transcript, {"role": content.get("role") or role, "parts": content.get("parts")})
        transcript.error = None
    elif not {"content", "actions", "invocation_id", "invocationId"} & event.keys():
        raise ValueError(f"a message with the keys {list(event)} is of no known format.")
    if error := first_of(event, "error_message", "errorMessage", "error_code", "errorCode"):
        transcript.error = as_text(error, "the error")


def _holds_results(content: Any) -> bool:
    """Whether a tool message's content is results with ids of their own, rather than one output."""
    return isinstance(content, list) and any(
        isinstance(block, Mapping) and (block.get("type") in _RESULT_TYPES or any(block.get(key) for key in BLOCK_KEYS))
        for block in content
    )


_RESULT_TYPES = ("tool_result", "tool_call_response", "tool-result")


def _all_calls(message: Mapping[str, Any]) -> list[Any]:
    """LangChain sets unparseable calls apart, and older messages keep calls under other keys."""
    calls = [*(message.get("tool_calls") or ()), *(message.get("invalid_tool_calls") or ())]
    if calls:
        return calls
    for fields in (message, message.get("additional_kwargs") or {}):
        if listed := fields.get("tool_calls"):
            return list(listed)
        if single := fields.get("function_call"):
            return [single]
    for key in message:
        if _is_call_key(key) and message[key] and (key == "action" or isinstance(message[key], list | Mapping)):
            raise ValueError(f"the key {key!r} belongs to no known message format. Calls go under 'tool_calls'.")
    return []


@lru_cache(maxsize=256)
def _is_call_key(key: Any) -> bool:
    return _OTHER_CALL_KEYS.search(str(key)) is not None


def _other_call(call: Mapping[str, Any], function: Mapping[str, Any]) -> tuple[Mapping[str, Any], Any]:
    if custom := call.get("custom"):
        return custom, {"input": custom.get("input")}
    return function, first_of(function, "args", "input", "parameters")


def _add_content(transcript: Transcript, role: Role, message: Mapping[str, Any], calls: Any) -> None:
    content = first_of(message, "content", "parts", "text", "refusal")
    if content is None:
        if not calls and message.keys().isdisjoint(("content", "parts", "tool_calls")) and len(message) > 1:
            raise ValueError(f"a message with the keys {list(message)} has no 'content', and is of no known format.")
    elif isinstance(content, list | tuple):
        add_blocks(transcript, role, content, {as_mapping(call, "a tool call").get("id") for call in calls})
    elif isinstance(content, Mapping) and ("parts" in content or "type" in content):
        add_blocks(transcript, role, content.get("parts", [content]))
    elif isinstance(content, Mapping) and role == "assistant":
        raise ValueError(f"content with the keys {list(content)} is of no known format.")
    else:
        transcript.say(role, as_text(content, "the text"))
