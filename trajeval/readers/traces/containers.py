"""The envelopes that spans come in. Langfuse and LangSmith fields are given OpenInference's names."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from trajeval.readers.traces.span import Span, flatten, seconds
from trajeval.readers.values import first_of, is_absent, parsed_if_json, plain

KIND = "openinference.span.kind"
_OTLP_KEYS = ("resourceSpans", "resource_spans", "batches")
_SCOPE_KEYS = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans")
_WRAPPERS = ("data", "spans", "traces", "trace", "runs", "result")
_LANGFUSE_KINDS = {"GENERATION": "LLM", "SPAN": None, "EVENT": None}
_LANGSMITH_KINDS = {"parser": "CHAIN"}
# A step that came from a span has `span_id` too, so that key alone tells nothing.
_TELLING_KEYS = frozenset(
    {*_OTLP_KEYS, *_WRAPPERS, "spanId", "spanID", "context", "context.span_id", "attributes", "trace_id", "traceId"}
    | {"observations", "run_type"}
)


def holds_spans(value: Any) -> bool:
    return _reader(value) is not None


def read_spans(value: Any) -> Iterator[Span]:
    reader = _reader(value)
    if reader is None:
        found = f"a dict with the keys {list(value)[:20]}" if isinstance(value, Mapping) else type(value).__name__
        raise ValueError(f"expected a span, not {found}.")
    return reader(value)


def _reader(value: Any) -> Callable[[Any], Iterator[Span]] | None:
    if not isinstance(value, dict):
        if hasattr(value, "get_span_context"):
            return _live_span
        return _langsmith if hasattr(value, "run_type") else _langfuse if hasattr(value, "observations") else None
    if _TELLING_KEYS.isdisjoint(value) or "agent_trajectory" in value or "role" in value:
        return None
    if any(isinstance(value.get(key), list) for key in _OTLP_KEYS):
        return _otlp
    if "spanID" in value:
        return _jaeger
    if "run_type" in value:
        return _langsmith
    if isinstance(value.get("observations"), list) and not value.keys().isdisjoint(("trace", "id", "timestamp")):
        return _langfuse
    context = value.get("context")
    if not value.keys().isdisjoint(("spanId", "span_id", "context.span_id")) or (
        isinstance(context, Mapping) and "span_id" in context
    ):
        is_step = "attributes" not in value and not value.keys().isdisjoint(("args", "text"))
        return None if is_step else _single
    if (
        "type" in value
        and ("traceId" in value or "trace_id" in value)
        and ("startTime" in value or "start_time" in value)
    ):
        return _observation
    return _wrapped if _inside(value) else None


def _inside(wrapper: Mapping[str, Any]) -> list[Any]:
    for key in _WRAPPERS:
        inner = wrapper.get(key)
        items = inner if isinstance(inner, list) else [inner]
        if items and holds_spans(items[0]):
            return items
    return []


def _wrapped(wrapper: Mapping[str, Any]) -> Iterator[Span]:
    for item in _inside(wrapper):
        yield from read_spans(item)


def _otlp(document: Mapping[str, Any]) -> Iterator[Span]:
    for resource in first_of(document, *_OTLP_KEYS):
        for scope in first_of(resource, *_SCOPE_KEYS) or ():
            for span in scope.get("spans") or ():
                yield from _single(span)


def _live_span(span: Any) -> Iterator[Span]:
    """One of the SDK's own objects, as an in-memory exporter keeps them."""
    return _single(parsed_if_json(span.to_json(indent=None)))


def _single(span: Mapping[str, Any]) -> Iterator[Span]:
    """A span of OTLP, of the SDK's `to_json`, or of Phoenix, which differ only in their spelling."""
    ids = {**span, **(span.get("context") or {})}
    attributes = _attributes(span.get("attributes"))
    if "attributes" not in span:
        columns = {key.removeprefix("attributes."): span[key] for key in span if key.startswith("attributes.")}
        attributes = flatten({key: _listed(value) for key, value in columns.items()})
    kind = str(span.get("span_kind") or "INTERNAL").upper()
    # To Phoenix, every span of another instrumentor is UNKNOWN.
    if kind not in _TRANSPORT_KINDS and (kind != "UNKNOWN" or "input.value" in attributes):
        attributes.setdefault(KIND, kind)
    status = span.get("status") or {}
    if not isinstance(status, Mapping):
        status = {"code": status}
    code = first_of(status, "code", "status_code") or span.get("status_code")
    message = first_of(status, "message", "description") or span.get("status_message") or ""
    events = _listed(first_of(span, "events", "span_events")) or ()
    yield Span(
        _id(first_of(ids, "traceId", "trace_id", "context.trace_id")) or "",
        _own_id(first_of(ids, "spanId", "span_id", "context.span_id")),
        _id(first_of(span, "parentSpanId", "parent_span_id", "parent_id")),
        str(span.get("name") or ""),
        _time(span, "start"),
        _time(span, "end"),
        attributes,
        [(str(first_of(event, "name", "event_name")), _attributes(event.get("attributes"))) for event in events],
        str(message) if code in (2, "2") or str(code).upper().endswith("ERROR") else None,
    )


_TRANSPORT_KINDS = ("INTERNAL", "CLIENT", "SERVER", "PRODUCER", "CONSUMER")


def _time(span: Mapping[str, Any], edge: str) -> float:
    nanoseconds = first_of(span, f"{edge}TimeUnixNano", f"{edge}_time_unix_nano")
    return seconds(first_of(span, f"{edge}_time", f"{edge}Time")) if nanoseconds is None else int(nanoseconds) / 1e9


def _listed(value: Any) -> Any:
    """A DataFrame's cell may hold a list as an array, or after a trip through a file as text."""
    if isinstance(value, str) and value.startswith("[{"):
        return parsed_if_json(value)
    return value.tolist() if hasattr(value, "tolist") else None if value in ("[]", "") else value


def _id(value: Any) -> str | None:
    return None if is_absent(value) or value == "" else plain(str(value), "an id").removeprefix("0x")


def _own_id(value: Any) -> str:
    if (own := _id(value)) is None:
        raise ValueError("a span has no id.")
    return own


def _attributes(attributes: Any) -> dict[str, Any]:
    attributes = parsed_if_json(attributes)
    return flatten(_pairs(attributes) if isinstance(attributes, list) else attributes or {})


def _pairs(pairs: list[Any]) -> dict[str, Any]:
    return {pair["key"]: _any_value(pair.get("value")) for pair in pairs}


def _any_value(value: Any) -> Any:
    """OTLP tags each value with its type. Jaeger's values are bare."""
    if not isinstance(value, dict):
        return value
    for tag, inner in value.items():
        if tag == "stringValue":
            return inner
        if tag.startswith("array"):
            return [_any_value(item) for item in inner.get("values") or ()]
        if tag.startswith("kvlist"):
            return _pairs(inner.get("values") or [])
        return int(inner) if tag.startswith("int") else inner
    return None


def _jaeger(span: Mapping[str, Any]) -> Iterator[Span]:
    tags = _attributes(span.get("tags"))
    logs = [_attributes(log.get("fields")) for log in span.get("logs") or ()]
    parents = [link.get("spanID") for link in span.get("references") or ()]
    failed = tags.get("error") in (True, "true") or tags.get("otel.status_code") == "ERROR"
    start = float(span.get("startTime") or 0) / 1e6
    yield Span(
        _id(span.get("traceID")) or "",
        _own_id(span["spanID"]),
        _id(parents[0] if parents else span.get("parentSpanID")),
        str(span.get("operationName") or ""),
        start,
        start + float(span.get("duration") or 0) / 1e6,
        tags,
        [(str(fields.get("event")), fields) for fields in logs],
        str(tags.get("otel.status_description") or "") if failed else None,
    )


def _langfuse(export: Any) -> Iterator[Span]:
    export = export if isinstance(export, Mapping) else export.dict()
    trace = export.get("trace") or export
    spans = [span for item in export["observations"] for span in _observation({"traceId": trace.get("id"), **item})]
    # The trace has an input and an output of its own, so it stands above the observations.
    root_id = f"trace {trace.get('id')}"
    payloads = {"input.value": _unquoted(trace.get("input")), "output.value": _unquoted(trace.get("output"))}
    for span in spans:
        span.parent_id = span.parent_id or root_id
    start = min((span.start for span in spans), default=0.0)
    yield Span(spans[0].trace_id if spans else str(trace.get("id")), root_id, None, "", start, start, flatten(payloads))
    yield from spans


def _observation(fields: Mapping[str, Any]) -> Iterator[Span]:
    metadata = parsed_if_json(fields.get("metadata"))
    kind = str(fields.get("type")).upper()
    usage = parsed_if_json(first_of(fields, "usageDetails", "usage_details", "usage")) or {}
    own = {
        KIND: _LANGFUSE_KINDS.get(kind, kind),
        "input.value": _unquoted(fields.get("input")),
        "output.value": _unquoted(fields.get("output")),
        "llm.token_count.total": usage.get("total") or fields.get("totalUsage") or None,
        "llm.cost.total": first_of(fields, "totalCost", "calculatedTotalCost", "calculated_total_cost") or None,
    }
    original = _attributes(metadata.get("attributes")) if isinstance(metadata, Mapping) else {}
    message = first_of(fields, "statusMessage", "status_message") or ""
    yield Span(
        _id(first_of(fields, "traceId", "trace_id")) or "",
        _own_id(fields.get("id")),
        _id(first_of(fields, "parentObservationId", "parent_observation_id")),
        str(fields.get("name") or ""),
        _time(fields, "start"),
        _time(fields, "end"),
        original | flatten(own),
        error=str(message) if fields.get("level") == "ERROR" else None,
    )


def _unquoted(value: Any) -> Any:
    """Langfuse writes some payloads as JSON once more than others."""
    if isinstance(value, str) and value.startswith('"') and isinstance(inner := parsed_if_json(f"[{value}]"), list):
        return inner[0] if len(inner) == 1 else value
    return value


def _langsmith(run: Any, parent: Span | None = None) -> Iterator[Span]:
    # Read as attributes, since a RunTree's own dump leaves out its children.
    fields = run if isinstance(run, Mapping) else vars(run)
    kind, extra = str(fields["run_type"]), fields.get("extra") or {}
    inputs, outputs = fields.get("inputs"), fields.get("outputs")
    if kind in ("tool", "chain") and isinstance(outputs, Mapping) and outputs.keys() == {"output"}:
        outputs = outputs["output"]
    definitions = (extra.get("invocation_params") or {}).get("tools")
    attributes = {
        KIND: _LANGSMITH_KINDS.get(kind, kind),
        "input.value": inputs,
        "output.value": outputs,
        "tool.name": fields.get("name") if kind == "tool" else None,
        "tool.id": extra.get("tool_call_id"),
        "gen_ai.tool.definitions": definitions,
        "llm.token_count.total": fields.get("total_tokens") or None,
        "llm.cost.total": fields.get("total_cost") or None,
    }
    span = Span(
        parent.trace_id if parent else _own_id(fields.get("trace_id") or fields.get("id")),
        _own_id(fields.get("id")),
        parent.span_id if parent else _id(fields.get("parent_run_id")),
        str(fields.get("name") or ""),
        _time(fields, "start"),
        _time(fields, "end"),
        flatten(attributes),
        error=str(fields["error"]) if fields.get("error") else None,
    )
    yield span
    for child in fields.get("child_runs") or ():
        yield from _langsmith(child, span)
