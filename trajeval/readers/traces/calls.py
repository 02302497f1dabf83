"""The calls of a trace. One call may appear in a model's reply, in a tool span and in later prompts."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

import msgspec
from msgspec.structs import force_setattr

from trajeval.model import Call
from trajeval.readers.documents import shaped
from trajeval.readers.traces import conventions
from trajeval.readers.traces.conventions import Kind
from trajeval.readers.traces.exchanges import Exchange
from trajeval.readers.traces.span import Span
from trajeval.readers.traces.tree import Tree
from trajeval.readers.transcript import Waiting, settle
from trajeval.readers.values import plain

_sorted_json = msgspec.json.Encoder(order="sorted").encode


class Calls:
    """Joins each tool span to the request that it carried out.

    Attributes:
        unrequested: The calls of spans that no recorded reply asked for.
        carried_out: The identities of the calls that have a span.
        unmapped: Why each span that may be a call could not be read as one.
    """

    def __init__(self, tree: Tree, exchanges: Mapping[Span, Exchange]) -> None:
        self.unrequested: dict[Span, Call] = {}
        self.carried_out: set[int] = set()
        self.unmapped: dict[Span, str] = {}
        self._tree = tree
        self._waiting = Waiting()
        self._calls: dict[Span, Call] = {}
        requests = [pair for exchange in exchanges.values() for pair in exchange.requests]
        uses = Counter(str(own) for _, own in requests if own)
        # An id that is used once joins a span to its request whatever the clocks say.
        self._by_id = {str(own): call for call, own in requests if own and uses[str(own)] == 1}
        self._requested = {call.name for call, _ in requests}
        for span in tree.spans:
            try:
                with shaped():
                    self._read(span, exchanges.get(span))
            except ValueError as error:
                self.unmapped[span] = str(error).removesuffix(".")

    def _read(self, span: Span, exchange: Exchange | None) -> None:
        tree = self._tree
        kind, caller = tree.kinds[span], tree.caller[span]
        if exchange is not None:
            self._waiting.add_batch([(call, _keys(call.name, call.args, own)) for call, own in exchange.requests])
        elif kind is Kind.TOOL:
            self._read_tool(span, conventions.tool_name(span))
        elif kind is Kind.RETRIEVER:
            if caller is None or tree.kinds[caller] is not Kind.RETRIEVER:
                self._read_retriever(span)
        elif kind in (Kind.PLAIN, Kind.UNKNOWN) and span not in tree.holding_tools:
            # Langfuse gives some tools the type SPAN, and only the request tells what they are.
            if span.name in self._requested and (caller is None or self._name_of(caller) != span.name):
                self._read_tool(span, span.name, only_if_requested=kind is Kind.PLAIN)
            elif kind is Kind.UNKNOWN and caller is None and span not in tree.holding:
                raise ValueError("it follows no known convention, and may be a call")

    def _name_of(self, span: Span) -> str | None:
        return self._calls[span].name if span in self._calls else None

    def _read_tool(self, span: Span, name: str | None, only_if_requested: bool = False) -> None:
        own, arguments = conventions.call_id(span), plain(conventions.tool_arguments(span), "args")
        call = self._by_id.pop(own, None) if own else None
        if call is not None and id(call) not in self.carried_out:
            self._waiting.claim(call)
        elif self._repeats_caller(span, name, arguments):
            self._calls[span] = self._calls[self._tree.caller[span] or span]
            return
        elif name is None:
            raise ValueError("it is a tool span without a tool's name")
        else:
            call = self._waiting.take(*_keys(name, arguments, own))
        if call is None:
            if only_if_requested:
                return
            call = self.unrequested[span] = Call(plain(name, "the name"))
        if call.args is None and call.raw_args is None:
            force_setattr(call, "args", arguments if isinstance(arguments, dict) else _named(span, arguments))
        elif call.args and isinstance(arguments, dict):
            # The values are those that ran. The keys stay the model's, as frameworks add defaults and state.
            call.args.update({key: arguments[key] for key in call.args if key in arguments})
        self._finish(span, call, *conventions.tool_outcome(span))

    def _repeats_caller(self, span: Span, name: str | None, arguments: Any) -> bool:
        """A framework and the library below it, or a client and its server, may each record the same call."""
        caller = self._tree.caller[span]
        outer = None if caller is None else self._calls.get(caller)
        return outer is not None and outer.name == name and (None in (arguments, outer.args) or arguments == outer.args)

    def _read_retriever(self, span: Span) -> None:
        arguments, documents = conventions.retrieval(span)
        name = plain(span.name, "the name") or "retriever"
        call = self.unrequested[span] = Call(name, plain(arguments, "args"), read_only=True)
        error = conventions.failure(span)
        self._finish(span, call, error or documents, error is not None)

    def _finish(self, span: Span, call: Call, output: Any, failed: bool) -> None:
        self._calls[span] = call
        self.carried_out.add(id(call))
        force_setattr(call, "span_id", span.span_id)
        if span.end >= span.start > 0:
            force_setattr(call, "duration", round(span.end - span.start, 6))
        settle(call, output, failed)


def _keys(name: str, arguments: Any, own: Any) -> list[Hashable]:
    """What a request and its span may have in common, the most telling first."""
    if isinstance(arguments, dict) and len(arguments) == 1:
        # LangChain's instrumentor records a lone argument without its name.
        (arguments,) = arguments.values()
    return [*([(name, "id", str(own))] if own else []), (name, _sorted_json(arguments)), name]


def _named(span: Span, value: Any) -> dict[str, Any] | None:
    """A bare value under its name, where the span declares just one parameter. Otherwise the name is unrecorded."""
    names = conventions.parameter_names(span)
    return {names[0]: value} if value is not None and len(names) == 1 else None
