"""One span, the same whichever program exported it."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from trajeval.readers.values import is_absent

# Attributes whose value is a payload, rather than more attributes.
_PAYLOADS = (
    "value", "arguments", "args", "result", "response", "parameters", "json_schema", "metadata", "content",
    "input.messages", "output.messages", "definitions", "instructions", "llm_request",
)  # fmt: skip


class Span(Struct, eq=False):
    """Times are in seconds, and attributes are flat with dotted keys.

    Attributes:
        error: The status message of a span that failed, which may be empty.
    """

    trace_id: str
    span_id: str
    parent_id: str | None
    name: str
    start: float
    end: float
    attributes: dict[str, Any]
    events: list[tuple[str, dict[str, Any]]] = []
    error: str | None = None


def flatten(attributes: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Phoenix nests what OpenTelemetry writes with dots."""
    flat: dict[str, Any] = {}
    for key, value in attributes.items():
        name = f"{prefix}{key}"
        if type(value) is str:
            flat[name] = value
        elif isinstance(value, dict) and not name.endswith(_PAYLOADS):
            flat |= flatten(value, f"{name}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict) and not name.endswith(_PAYLOADS):
            flat |= flatten({str(index): item for index, item in enumerate(value)}, f"{name}.")
        elif not is_absent(value):
            flat[name] = value
    return flat


def numbered(attributes: Mapping[str, Any], prefix: str) -> list[dict[str, Any]]:
    """The list that is spelt out as `prefix.0.key`, `prefix.1.key` and so on."""
    items: dict[int, dict[str, Any]] = {}
    cut = len(prefix := f"{prefix}.")
    for key, value in attributes.items():
        if key.startswith(prefix):
            number, _, rest = key[cut:].partition(".")
            if number.isdecimal():
                items.setdefault(int(number), {})[rest] = value
    return [items[number] for number in sorted(items)]


def seconds(time: Any) -> float:
    """A moment as ISO text, a datetime, or a count of seconds or of any thousandth of them since 1970."""
    if is_absent(time) or time == "":
        return 0.0
    if isinstance(time, str) and not time.replace(".", "", 1).isdecimal():
        time = datetime.fromisoformat(time)
    if isinstance(time, datetime):
        return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    count = float(time)
    return next((count / unit for unit in (1, 1e3, 1e6) if count / unit < 1e11), count / 1e9)
