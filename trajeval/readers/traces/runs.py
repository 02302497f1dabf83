"""Each trace as one run."""

from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any

from msgspec.structs import force_setattr, replace

from trajeval.model import Call, Case, Step, Tool, TraceInfo, Turn
from trajeval.readers.documents import naming, shaped
from trajeval.readers.limits import check_count
from trajeval.readers.messages import unwrap_messages
from trajeval.readers.traces import conventions
from trajeval.readers.traces.calls import Calls
from trajeval.readers.traces.containers import read_spans
from trajeval.readers.traces.conventions import Kind
from trajeval.readers.traces.exchanges import Exchange, find_exchanges, read_context
from trajeval.readers.traces.span import Span
from trajeval.readers.traces.tree import Tree
from trajeval.readers.transcript import Transcript, has_result
from trajeval.readers.values import as_text, first_of, plain

_QUESTION_KEYS = ("question", "input", "query", "task", "prompt")
_ANSWER_KEYS = ("answer", "output", "response", "result")
# pydantic-ai has its model return structured output through a tool that never runs.
_STRUCTURED_OUTPUT = "final_result"


def by_trace(spans: Iterable[Span]) -> dict[str, list[Span]]:
    traces: dict[str, list[Span]] = {}
    for span in spans:
        traces.setdefault(span.trace_id, []).append(span)
    return traces


def check_conventions(traces: Mapping[str, list[Span]]) -> None:
    """Refuse spans of which none says what it is in a way that is known here."""
    spans = [span for trace in traces.values() for span in trace]
    if not spans:
        raise ValueError("the export holds no spans.")
    if all(conventions.kind_of(span) in (Kind.PLAIN, Kind.UNKNOWN) for span in spans):
        keys = list(dict.fromkeys(key for span in spans[:100] for key in span.attributes))[:8]
        raise ValueError(
            f"none of the {len(spans)} spans follows OpenInference or OpenTelemetry GenAI; their attributes are {keys}."
        )


def read_only_trace(items: Iterable[Any]) -> Case:
    """The run in spans that are given as one trajectory."""
    spans: list[Span] = []
    for number, item in enumerate(items, 1):
        with naming(f"item {number}"), shaped():
            spans += read_spans(item)
        check_count(len(spans), "the trace")
    traces = by_trace(spans)
    check_conventions(traces)
    runs = [read_trace(trace) for trace in traces.values()]
    # Setting an agent up may have a trace of its own.
    busy = [run for run in runs if run.steps] or runs[:1]
    if len(busy) > 1:
        raise ValueError(f"the spans are of {len(busy)} traces, and a case is one. read_cases gives a case for each.")
    return busy[0]


def read_trace(spans: list[Span]) -> Case:
    check_count(len(spans), "the trace")
    with shaped():
        return _Run(Tree(spans)).case()


class _Run:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._exchanges = {exchange.span: exchange for exchange in find_exchanges(tree)}
        self._calls = Calls(tree, self._exchanges)
        self._transcript = Transcript()
        self._steps = self._transcript.steps
        self._heard: set[str] = set()
        self._question: str | None = None
        self._has_begun = self._reply_is_hidden = False
        self._unanswered: dict[Any, list[Call]] = {}

    def case(self) -> Case:
        tree = self._tree
        acting = [span for span in tree.spans if span in self._exchanges or span in self._calls.unrequested]
        first, last = (acting[0], acting[-1]) if acting else (tree.spans[0],) * 2
        self._open(self._outermost(first, "input"))
        previous = None
        for span in acting:
            if span in self._exchanges:
                self._add_exchange(self._exchanges[span])
            else:
                self._add_unrequested(span, previous)
            previous = span
        self._close(self._outermost(last, "output"))
        holders = [span for span in (last, *tree.above(last)) if tree.kinds[span] is not Kind.PLAIN or span.name]
        top = holders[-1] if holders else last
        error = None if tree.kinds[top] in (Kind.TOOL, Kind.RETRIEVER) else conventions.failure(top)
        return Case(
            self._steps,
            self._question,
            error=plain(error, "the error"),
            trace_info=self._info(),
            id=first.trace_id or None,
        )

    def _outermost(self, span: Span, side: str) -> Any:
        """The input or output of the run as a whole."""
        tree = self._tree
        holders = [one for one in (span, *tree.above(span)) if tree.kinds[one] in (Kind.STRUCTURE, Kind.PLAIN)]
        stated = (conventions.payload(one, side) for one in reversed(holders) if not tree.caller[one])
        return next(filter(None, stated), None)

    def _open(self, given: Any) -> None:
        if isinstance(given, Mapping) and unwrap_messages(given) is None:
            given = first_of(given, *_QUESTION_KEYS)
        if messages := [given] if isinstance(given, str) else unwrap_messages(given):
            self._add_context(read_context(messages).steps, None)

    def _close(self, returned: Any) -> None:
        if isinstance(returned, Mapping) and unwrap_messages(returned) is None:
            returned = first_of(returned, *_ANSWER_KEYS)
        last = self._steps[-1] if self._steps else None
        if not isinstance(last, Turn) or last.role != "assistant":
            # No model's span has the closing reply, so it is the last of the messages that the agent returned.
            for step in read_context(unwrap_messages(returned) or []).steps[-1:]:
                returned = step.text if isinstance(step, Turn) and step.role == "assistant" else None
        if isinstance(returned, str) and not (isinstance(last, Turn) and last.text.strip() == returned.strip()):
            self._transcript.say("assistant", returned)

    def _add_context(self, steps: list[Step], span_id: str | None) -> None:
        """What the agent was told. Calls of earlier turns are no steps of this run, but it knew their results."""
        for step in steps:
            if isinstance(step, Call) and step.output is not None:
                step = Turn("system", as_text(step.output, "the output"))
            if isinstance(step, Turn) and step.text not in self._heard:
                self._heard.add(step.text)
                self._steps.append(replace(step, span_id=span_id))
        if self._question is None:
            asked = [step.text for step in steps if isinstance(step, Turn) and step.role == "user"]
            self._question = asked[-1] if asked else None

    def _add_exchange(self, exchange: Exchange) -> None:
        span, prompt = exchange.span, exchange.prompt()
        self._take_results(prompt)
        self._reply_is_hidden = exchange.reply is None
        # What a sub-agent inside a tool is told and says is not the conversation.
        is_outer = self._tree.caller[span] is None
        if is_outer:
            self._add_context(_since_reply(prompt.steps) if self._has_begun else prompt.steps, span.span_id)
            self._has_begun = True
        tokens, requests = exchange.tokens(), exchange.requests
        group = self._transcript.new_group() if len(requests) > 1 else None
        for step in exchange.steps:
            if isinstance(step, Call) and self._is_structured_output(step):
                step = Turn("assistant", as_text(step.args or step.raw_args or "", "the reply"))
            force_setattr(step, "span_id", step.span_id or span.span_id)
            if isinstance(step, Call):
                force_setattr(step, "group", group)
                force_setattr(step, "tokens", None if tokens is None else tokens // len(requests))
            if isinstance(step, Call) or is_outer:
                self._steps.append(step)
        for call, own in requests:
            if not has_result(call):
                self._unanswered.setdefault((call.name, own), []).append(call)

    def _is_structured_output(self, call: Call) -> bool:
        return call.name.startswith(_STRUCTURED_OUTPUT) and id(call) not in self._calls.carried_out

    def _take_results(self, prompt: Transcript) -> None:
        """Where a call has no span, or its span no output, the next prompt holds the result."""
        for echo, own in reversed(prompt.requests()):
            if has_result(echo) and (waiting := self._unanswered.get((echo.name, own))):
                call = waiting.pop()
                force_setattr(call, "output", echo.output)
                force_setattr(call, "error", echo.error)

    def _add_unrequested(self, span: Span, previous: Span | None) -> None:
        """Calls were issued together if they follow one unrecorded reply, or ran at the same time."""
        call = self._calls.unrequested[span]
        self._steps.append(call)
        earlier = None if previous is None else self._calls.unrequested.get(previous)
        if previous is None or earlier is None or self._tree.caller[span] is not self._tree.caller[previous]:
            return
        if self._reply_is_hidden or span.start < previous.end:
            if earlier.group is None:
                force_setattr(earlier, "group", self._transcript.new_group())
            force_setattr(call, "group", earlier.group)

    def _info(self) -> TraceInfo:
        spans, exchanges = self._tree.spans, self._exchanges.values()
        tokens = [count for exchange in exchanges if (count := exchange.tokens()) is not None]
        costs = [cost for exchange in exchanges if (cost := exchange.cost()) is not None]
        starts = [span.start for span in spans if span.start > 0]
        latency = max(span.end for span in spans) - min(starts) if starts else 0
        return TraceInfo(
            self._tools(),
            sum(tokens) if tokens else None,
            round(sum(costs), 12) if costs else None,
            round(latency, 6) if latency > 0 and isfinite(latency) else None,
            [plain(f"span {span.name!r} ({span.span_id}): {why}", "a name") for span, why in self._gaps()] or None,
        )

    def _tools(self) -> list[Tool] | None:
        seen: set[str] = set()
        spans = [span for span, kind in self._tree.kinds.items() if kind is Kind.MODEL]
        tools = {tool.name: tool for span in spans for tool in conventions.offered_tools(span, seen)}
        if tools:
            # What ran exists, whether or not its definition was recorded.
            for step in self._steps:
                if isinstance(step, Call) and id(step) in self._calls.carried_out and step.error is None:
                    tools.setdefault(step.name, Tool(step.name, read_only=step.read_only))
        return list(tools.values()) or None

    def _gaps(self) -> list[tuple[Span, str]]:
        tree, gaps = self._tree, list(self._calls.unmapped.items())
        has_tool_spans = Kind.TOOL in tree.kinds.values()
        for span, exchange in self._exchanges.items():
            if exchange.problem:
                gaps.append((span, exchange.problem))
            elif exchange.reply is None and not has_tool_spans and conventions.failure(span) is None:
                gaps.append((span, "the model's reply was not recorded, nor was any tool"))
        if not gaps and not self._exchanges and not self._calls.carried_out:
            root = tree.spans[0]
            if any(span.attributes.get("gen_ai.operation.name") != "create_agent" for span in tree.spans):
                gaps.append((root, "no model or tool was recorded below it"))
        return gaps


def _since_reply(steps: list[Step]) -> list[Step]:
    """The turns at the end of a prompt, which are all that is new in it."""
    start = len(steps)
    while start and isinstance(turn := steps[start - 1], Turn) and turn.role != "assistant":
        start -= 1
    return steps[start:]
