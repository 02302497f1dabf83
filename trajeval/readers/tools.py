"""Tool definitions from LangChain, OpenAI, Anthropic or MCP."""

from collections.abc import Iterable, Mapping
from typing import Any

lazy from langchain_core.utils.function_calling import convert_to_openai_function

from trajeval.model import Tool
from trajeval.readers.values import plain

_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")


def read_tools(definitions: Any) -> list[Tool]:
    """Read a list of definitions, or MCP's `{"tools": [...]}`."""
    if isinstance(definitions, Mapping) and "tools" in definitions:
        definitions = definitions["tools"]
    if isinstance(definitions, str | Mapping) or not isinstance(definitions, Iterable):
        raise ValueError(f"tools must be a list of tool definitions, not {type(definitions).__name__}.")
    return [_read_tool(definition, f"tools item {number}") for number, definition in enumerate(definitions, 1)]


def _read_tool(definition: Any, where: str) -> Tool:
    if isinstance(definition, Tool):
        return definition
    if callable(definition) or hasattr(definition, "tool_call_schema"):
        # LangChain's MCP adapter keeps a tool's annotations in its metadata.
        definition = {**convert_to_openai_function(definition), "annotations": getattr(definition, "metadata", None)}
    fields = plain(definition, where)
    if isinstance(fields, dict):
        fields = fields.get("function") or fields
    if not isinstance(fields, dict) or not isinstance(fields.get("name"), str):
        raise ValueError(f"{where} must be a LangChain tool or a definition with a 'name'.")
    schema = next((fields[key] for key in _SCHEMA_KEYS if isinstance(fields.get(key), dict)), None)
    hint = (fields.get("annotations") or {}).get("readOnlyHint", fields.get("read_only"))
    return Tool(fields["name"], fields.get("description") or "", schema, hint if isinstance(hint, bool) else None)
