"""The parts of a message: Anthropic, Bedrock and LangChain blocks, Gemini and GenAI parts, and Responses items."""

import re
from collections.abc import Container, Mapping
from typing import Any

from trajeval.model import Role
from trajeval.readers.transcript import Transcript, settle
from trajeval.readers.values import as_mapping, as_text, first_of

_TEXT = frozenset({"text", "input_text", "output_text", "refusal"})
# Thoughts, media and bookkeeping, by the block's type or, where blocks have none, by its key.
_NO_STEP = frozenset(
    "thinking redacted_thinking reasoning reasoning_content reasoningContent compaction cachePoint guardContent "
    "image image_url input_image audio input_audio output_audio video file input_file document text-plain blob uri "
    "inline_data inlineData file_data fileData thought thought_signature thoughtSignature container_upload "
    "search_result mcp_list_tools mcp_approval_request mcp_approval_response".split()
)
_CALLS = frozenset(
    "tool_use server_tool_use mcp_tool_use tool_call server_tool_call invalid_tool_call function_call".split()
)
_RESULT_ENDINGS = ("tool_result", "_call_output", "tool_call_response")
_BOOKKEEPING = frozenset({"type", "id", "call_id", "status", "index", "container_id", "error"})
_BUILT_IN_OUTPUTS = ("output", "outputs", "results", "result")
_ABOUT_CALLS = re.compile("tool|call|function", re.I)
_AGENTS_SDK_FAILURE = "An error occurred while running the tool."


def is_item(kind: Any) -> bool:
    """Whether a type names a block that may stand in a trajectory by itself, as Responses items do."""
    return isinstance(kind, str) and (
        kind in _CALLS or kind in _NO_STEP or kind == "item_reference" or kind.endswith(("_call", *_RESULT_ENDINGS))
    )


def add_blocks(transcript: Transcript, role: Role, blocks: Any, listed: Container[Any] = ()) -> None:
    """Read a message's content. `listed` has the ids of calls that the message repeats under `tool_calls`."""
    texts: list[str] = []
    for given in blocks:
        block = {"text": given} if isinstance(given, str) else as_mapping(given, "a block of content")
        if block.get("type") == "non_standard":
            block = as_mapping(block.get("value"), "a block of content")
        kind = block.get("type") or _only_key(block)
        if kind in _TEXT:
            if not block.get("thought") and (text := first_of(block, "text", "content", "refusal")):
                texts.append(as_text(text, "the text"))
        elif kind not in _NO_STEP and not (kind.endswith(("_call", "tool_use")) and _call_id(block) in listed):
            transcript.say(role, "\n".join(texts))
            texts.clear()
            add_block(transcript, role, kind, block)
    transcript.say(role, "\n".join(texts))


def add_block(transcript: Transcript, role: Role, kind: str, block: Mapping[str, Any]) -> None:
    if kind in _NO_STEP:
        return
    if kind in _KEYED and isinstance(block.get(kind), Mapping):
        _KEYED[kind](transcript, block[kind])
    elif kind in _CALLS:
        arguments = first_of(block, "arguments", "args", "input", "server_tool_call")
        transcript.request(block.get("name"), arguments, _call_id(block))
    elif kind == "custom_tool_call":
        transcript.request(block.get("name"), {"input": block.get("input")}, _call_id(block))
    elif kind.endswith(_RESULT_ENDINGS):
        _add_result(transcript, block)
    elif kind.endswith("_call"):
        _add_built_in(transcript, kind.removesuffix("_call"), block)
    elif _ABOUT_CALLS.search(kind):
        raise ValueError(f"a block of type {kind!r} belongs to no known message format.")
    elif role == "assistant":
        transcript.leave_unmapped(f"has a block of the unknown type {kind!r}")


def _only_key(block: Mapping[str, Any]) -> str:
    """The kind of a Gemini or Bedrock part. A dumped one has every key, and all but one are null."""
    keys = [key for key, value in block.items() if value is not None]
    return next((key for known in (_KEYED, _TEXT, _NO_STEP) for key in keys if key in known), (*keys, "text")[0])


def _call_id(block: Mapping[str, Any]) -> Any:
    return first_of(block, "tool_use_id", "tool_call_id", "call_id", "id")


def _add_result(transcript: Transcript, block: Mapping[str, Any]) -> None:
    output = first_of(block, "content", "output", "response", "result", "server_tool_call_response")
    failed = (
        block.get("is_error") is True
        or block.get("status") in ("error", "failed")
        or (isinstance(output, str) and output.startswith(_AGENTS_SDK_FAILURE))
        or (isinstance(output, Mapping) and str(output.get("type")).endswith("tool_result_error"))
    )
    transcript.answer(_call_id(block), block.get("name"), output, failed)


def _add_built_in(transcript: Transcript, tool: str, item: Mapping[str, Any]) -> None:
    """A tool of the Responses API. Those without a `call_id` ran on the server, each before the next began."""
    arguments = first_of(item, "arguments", "action", "operation")
    if not isinstance(arguments, Mapping) and "arguments" not in item:
        arguments = {
            key: value
            for key, value in item.items()
            if value is not None and key not in _BOOKKEEPING and key not in _BUILT_IN_OUTPUTS
        }
    on_server = item.get("call_id") is None
    if on_server:
        transcript.batch = None
    call = transcript.request(item.get("name") or tool, arguments, _call_id(item))
    if on_server:
        transcript.batch = None
        failed = bool(item.get("error")) or item.get("status") == "failed"
        settle(call, item.get("error") or first_of(item, *_BUILT_IN_OUTPUTS), failed)


def gemini_outcome(response: Any) -> tuple[Any, bool]:
    """A function's output, and whether it failed. Gemini wraps both in a dict."""
    if isinstance(response, Mapping):
        if response.get("error"):
            return response["error"] if len(response) == 1 else response, True
        if len(response) == 1 and ("result" in response or "output" in response):
            return first_of(response, "result", "output"), False
    return response, False


def _gemini_call(transcript: Transcript, call: Mapping[str, Any]) -> None:
    # Gemini leaves out the arguments of a function that takes none.
    transcript.request(call.get("name"), first_of(call, "args", "arguments") or {}, call.get("id"))


def _gemini_result(transcript: Transcript, result: Mapping[str, Any]) -> None:
    transcript.answer(result.get("id"), result.get("name"), *gemini_outcome(result.get("response")))


def _gemini_code(transcript: Transcript, code: Mapping[str, Any]) -> None:
    transcript.request("code_execution", {"code": code.get("code")}, None)


def _gemini_code_result(transcript: Transcript, result: Mapping[str, Any]) -> None:
    transcript.answer(None, "code_execution", result.get("output"), result.get("outcome") not in (None, "OUTCOME_OK"))


def _bedrock_call(transcript: Transcript, call: Mapping[str, Any]) -> None:
    transcript.request(call.get("name"), call.get("input"), call.get("toolUseId"))


def _bedrock_result(transcript: Transcript, result: Mapping[str, Any]) -> None:
    transcript.answer(result.get("toolUseId"), None, result.get("content"), result.get("status") == "error")


_KEYED = {
    "function_call": _gemini_call,
    "functionCall": _gemini_call,
    "function_response": _gemini_result,
    "functionResponse": _gemini_result,
    "executable_code": _gemini_code,
    "executableCode": _gemini_code,
    "code_execution_result": _gemini_code_result,
    "codeExecutionResult": _gemini_code_result,
    "toolUse": _bedrock_call,
    "toolResult": _bedrock_result,
}
BLOCK_KEYS = frozenset(_KEYED)
