"""What a span's attributes mean, under OpenInference and under each version of OpenTelemetry's GenAI conventions."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from math import isfinite
from typing import Any

from trajeval.model import Tool
from trajeval.readers.blocks import gemini_outcome
from trajeval.readers.messages import unwrap_langchain, unwrap_messages
from trajeval.readers.steps import IDENTIFIER
from trajeval.readers.tools import read_tools
from trajeval.readers.traces.containers import KIND
from trajeval.readers.traces.span import Span, numbered
from trajeval.readers.values import first_of, parsed_if_json


class Kind(Enum):
    MODEL = auto()
    TOOL = auto()
    RETRIEVER = auto()
    STRUCTURE = auto()
    """Agents, chains and the like, which hold steps and are none themselves."""
    UNKNOWN = auto()
    """Says that it is a tool or part of an agent, in terms that are not known here."""
    PLAIN = auto()
    """Says nothing of agents, as a web request does."""


_KINDS = {
    **dict.fromkeys("llm chat generate_content text_completion completion".split(), Kind.MODEL),
    **dict.fromkeys(("tool", "execute_tool"), Kind.TOOL),
    **dict.fromkeys(("retriever", "retrieval"), Kind.RETRIEVER),
    **dict.fromkeys(
        "agent chain embedding embeddings reranker guardrail evaluator prompt create_agent invoke_agent "
        "invoke_workflow execute_event_loop_cycle invoke_graph invoke_swarm".split(),
        Kind.STRUCTURE,
    ),
}
_MODEL_KEYS = (
    "gen_ai.request.model", "gen_ai.input.messages", "gen_ai.output.messages", "llm.model_name",
    "gen_ai.completion.0.role", "llm.output_messages.0.message.role",
)  # fmt: skip
_ARGUMENT_KEYS = (
    "gen_ai.tool.call.arguments", "tool_arguments", "gcp.vertex.agent.tool_call_args", "gen_ai.tool.args",
    "gen_ai.tool.input", "input.value",
)  # fmt: skip
_RESULT_KEYS = (
    "gen_ai.tool.call.result", "tool_response", "gcp.vertex.agent.tool_response", "gen_ai.tool.output",
    "gen_ai.output", "output.value",
)  # fmt: skip
_SAYS_TOOL = re.compile(r"(?<![a-z])(?:tool(?![a-z])|toolcall|tools/call|function_call)", re.I)
_NAME_PREFIX = re.compile(r"^(?:execute_tool|running tool|tool)(?:[: ]+|$)", re.I)
_HIDDEN = ("__REDACTED__", "<not specified>", "N/A")


def kind_of(span: Span) -> Kind:
    attributes = span.attributes
    # ADK sums up parallel calls in one more span, and the Agents SDK marks a hand-off that its model asked for.
    if "(merged" in span.name or "(merged" in str(attributes.get("gen_ai.tool.name")):
        return Kind.STRUCTURE
    if span.name.startswith("handoff to ") and "tool.name" not in attributes:
        return Kind.STRUCTURE
    stated = [str(attributes[key]).lower() for key in (KIND, "gen_ai.operation.name") if key in attributes]
    if known := next((_KINDS[name] for name in stated if name in _KINDS), None):
        return known
    if "gen_ai.tool.name" in attributes or "tool.name" in attributes:
        return Kind.TOOL
    if stated and not any(key.startswith(("http.", "db.", "rpc.")) for key in attributes):
        # LangChain's instrumentor has no kind for these.
        return Kind.STRUCTURE if span.name.endswith(("Template", "Prompt", "Parser")) else Kind.UNKNOWN
    if any(key in attributes for key in _MODEL_KEYS):
        return Kind.MODEL
    if span.name.startswith(("running tool: ", "execute_tool ")):
        return Kind.TOOL
    kinds = [str(value) for key, value in attributes.items() if key.endswith((".kind", ".type", "spanType"))]
    return Kind.UNKNOWN if _SAYS_TOOL.search(" ".join([span.name, *attributes, *kinds])) else Kind.PLAIN


def is_hosted_agent(span: Span) -> bool:
    return (
        span.attributes.get("gen_ai.operation.name") == "invoke_agent" and "gen_ai.output.messages" in span.attributes
    )


def tool_name(span: Span) -> str | None:
    stated = first_of(span.attributes, "gen_ai.tool.name", "tool.name", "tool_call.function.name")
    if isinstance(stated, str) and stated:
        return stated
    name = _NAME_PREFIX.sub("", span.name)
    return name if IDENTIFIER.fullmatch(name) else None


def call_id(span: Span) -> str | None:
    stated = first_of(span.attributes, "gen_ai.tool.call.id", "tool.id", "tool_call.id")
    if stated is None and isinstance(metadata := parsed_if_json(span.attributes.get("metadata")), Mapping):
        stated = metadata.get("lc_tool_call_id")
    return None if stated is None else str(stated)


def tool_arguments(span: Span) -> Any:
    """A dict, the bare value of the only argument, or `None` where they were not recorded."""
    arguments = first_of(span.attributes, *_ARGUMENT_KEYS)
    if arguments is None:
        arguments = _event(span, "gen_ai.tool.message").get("content")
    arguments = parsed_if_json(arguments)
    if isinstance(arguments, Mapping) and arguments.get("type") == "tool_call" and "args" in arguments:
        return arguments["args"]
    if isinstance(arguments, Mapping) and isinstance(arguments.get("args"), list) and "kwargs" in arguments:
        # smolagents and Langfuse's decorator record the Python call.
        names = parameter_names(span)
        if len(arguments["args"]) > len(names):
            return arguments["args"][0] if len(arguments["args"]) == 1 and not arguments["kwargs"] else None
        return dict(zip(names, arguments["args"], strict=False)) | dict(arguments["kwargs"])
    return None if arguments in _HIDDEN else arguments


def parameter_names(span: Span) -> list[str]:
    declared = parsed_if_json(span.attributes.get("tool.parameters"))
    return list(declared.get("properties", declared)) if isinstance(declared, Mapping) else []


def tool_outcome(span: Span) -> tuple[Any, bool]:
    """The output, or what went wrong, and whether the call failed."""
    attributes = span.attributes
    output, failed = first_of(attributes, *_RESULT_KEYS), False
    if output is None:
        output = parsed_if_json(_event(span, "gen_ai.choice").get("message"))
    parsed = parsed_if_json(output)
    if hasattr(parsed, "tool_call_id"):
        parsed = vars(parsed)
    if isinstance(parsed, Mapping):
        if "gcp.vertex.agent.event_id" in attributes:
            output, failed = gemini_outcome(parsed)
        elif "tool_call_id" in (message := unwrap_langchain(parsed)):
            output, failed = message.get("content"), message.get("status") == "error"
    if output in _HIDDEN:
        output = None
    if (error := failure(span)) is not None:
        return output or error, True
    return output, failed


def failure(span: Span) -> str | None:
    attributes = span.attributes
    if span.error is None and not attributes.get("error.type") and attributes.get("gen_ai.tool.status") != "error":
        return None
    exception = _event(span, "exception")
    message = (span.error or "").partition("Traceback (most recent call last)")[0].strip()
    kind = exception.get("exception.type") or attributes.get("error.type")
    return str(exception.get("exception.message") or message or kind or "failed")


def retrieval(span: Span) -> tuple[Any, Any]:
    """A retriever's arguments and the documents that it found."""
    attributes = span.attributes
    query = parsed_if_json(first_of(attributes, "gen_ai.retrieval.query.text", "input.value"))
    found: Any = [item.get("document.content") for item in numbered(attributes, "retrieval.documents")]
    found = found or parsed_if_json(first_of(attributes, "gen_ai.retrieval.documents", "output.value"))
    return query if query is None or isinstance(query, Mapping) else {"query": query}, found


def payload(span: Span, side: str) -> Any:
    """The `input` or `output` of an agent or a chain: text, messages or any other value."""
    stated = parsed_if_json(first_of(span.attributes, f"gen_ai.{side}.messages", f"{side}.value"))
    return None if stated in _HIDDEN else stated or list(_event_messages(span, side == "input"))


def model_messages(span: Span, side: str) -> list[Any] | None:
    """The messages of a model's `input` or `output`, or `None` where they were not recorded."""
    attributes, is_input = span.attributes, side == "input"
    if spelt := numbered(attributes, f"llm.{side}_messages"):
        return [_spelt_message(message, "message.") for message in spelt]
    stated = attributes.get(f"gen_ai.{side}.messages")
    if stated is None:
        stated = _event(span, "gen_ai.client.inference.operation.details").get(f"gen_ai.{side}.messages")
    if stated is not None:
        return _payload_messages(stated, is_input)
    if spelt := numbered(attributes, "gen_ai.prompt" if is_input else "gen_ai.completion"):
        return [_spelt_message(message, "") for message in spelt if message.keys() - {"finish_reason"}] or None
    if messages := list(_event_messages(span, is_input)):
        return messages
    legacy = "gcp.vertex.agent.llm_request" if is_input else "gcp.vertex.agent.llm_response"
    payload = first_of(attributes, legacy, f"{side}.value")
    return None if payload in (None, "{}", {}, *_HIDDEN) else _payload_messages(payload, is_input)


def _payload_messages(payload: Any, is_input: bool) -> list[Any]:
    parsed = parsed_if_json(payload)
    if isinstance(parsed, str) and not parsed.lstrip().startswith(('{"', '[{"')):
        return [{"role": "user" if is_input else "assistant", "content": parsed}]
    messages = unwrap_messages(parsed)
    if messages is None:
        if is_input or (isinstance(parsed, Mapping) and not _SAYS_TOOL.search(str(parsed))):
            return [] if is_input else [{"role": "assistant", "content": [{"type": "text", "text": parsed}]}]
        raise ValueError("its reply is cut short or of no known format")
    return messages


def _spelt_message(fields: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    calls = [
        {
            "id": first_of(call, "tool_call.id", "id"),
            "name": first_of(call, "tool_call.function.name", "name", "function.name"),
            "arguments": first_of(call, "tool_call.function.arguments", "arguments", "function.arguments"),
        }
        for call in numbered(fields, f"{prefix}tool_calls")
    ]
    if name := first_of(fields, "message.function_call_name", "function_call.name"):
        arguments = first_of(fields, "message.function_call_arguments_json", "function_call.arguments")
        calls.append({"name": name, "arguments": arguments})
    texts = [part.get("message_content.text") for part in numbered(fields, f"{prefix}contents")]
    content = fields.get(f"{prefix}content") or "\n".join(filter(None, texts))
    return {
        "role": fields.get(f"{prefix}role") or "assistant",
        "content": None if content in _HIDDEN else content,
        "tool_calls": calls,
        "tool_call_id": fields.get(f"{prefix}tool_call_id"),
        "name": fields.get(f"{prefix}name"),
    }


def _event_messages(span: Span, is_input: bool) -> Iterator[Any]:
    for name, fields in span.events:
        is_reply = name == "gen_ai.choice"
        if is_reply != is_input and (is_reply or (name.startswith("gen_ai.") and name.endswith(".message"))):
            content = parsed_if_json(first_of(fields, "message", "content", "message.content"))
            if is_reply and isinstance(content, Mapping):
                yield {"role": "assistant", **content}
            else:
                role = "assistant" if is_reply else name.split(".")[1]
                spelt = _spelt_message(fields, "message." if is_reply else "")
                calls = spelt["tool_calls"] or parsed_if_json(first_of(fields, "tool_calls", "message.tool_calls"))
                yield {"role": role, "content": content, "tool_calls": calls, "tool_call_id": fields.get("id")}


def _event(span: Span, name: str) -> Mapping[str, Any]:
    return next((fields for own, fields in reversed(span.events) if own == name), {})


def tokens_of(span: Span) -> int | None:
    attributes = span.attributes
    total = _number(attributes, "llm.token_count.total", "gen_ai.usage.total_tokens")
    if total is None:
        sent = _number(attributes, "llm.token_count.prompt", "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")
        received = _number(
            attributes, "llm.token_count.completion", "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"
        )
        total = None if sent is None and received is None else (sent or 0) + (received or 0)
    if total is None and isinstance(output := attributes.get("output.value"), Mapping):
        # A LangSmith run that was collected locally has them only in its output.
        usage = output.get("usage") or (output.get("llm_output") or {}).get("token_usage")
        total = _number(usage, "total_tokens") if isinstance(usage, Mapping) else None
    return None if total is None else int(total)


def cost_of(span: Span) -> float | None:
    return _number(span.attributes, "llm.cost.total", "operation.cost", "gen_ai.usage.cost")


def _number(attributes: Mapping[str, Any], *keys: str) -> float | None:
    with suppress(TypeError, ValueError):
        number = float(first_of(attributes, *keys))
        return number if isfinite(number) and number >= 0 else None
    return None


def offered_tools(span: Span, seen: set[str]) -> Iterator[Tool]:
    """The tools that a model was offered, less the definitions in `seen`, since every request repeats them."""
    attributes = span.attributes
    schemas = [value for key, value in attributes.items() if key.startswith("llm.tools.")]
    for stated in filter(None, [*schemas, attributes.get("gen_ai.tool.definitions")]):
        if (mark := str(stated)) not in seen:
            seen.add(mark)
            parsed = parsed_if_json(stated)
            for definition in parsed if isinstance(parsed, list) else [parsed]:
                # A provider's built-in tool has no name.
                with suppress(ValueError):
                    yield from read_tools([definition])
