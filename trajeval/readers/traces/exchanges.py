"""What each model was asked and what it replied, counted once however many spans record it."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from trajeval.model import Call, Step
from trajeval.readers.documents import SHAPE_ERRORS, shaped
from trajeval.readers.messages import add_message, message_fields
from trajeval.readers.traces.conventions import Kind, cost_of, model_messages, tokens_of
from trajeval.readers.traces.span import Span
from trajeval.readers.traces.tree import Tree
from trajeval.readers.transcript import Transcript


@dataclass(slots=True)
class Exchange:
    """One request to a model.

    Attributes:
        layers: Its span, then those that only wrap it.
        reply: `None` where it was not recorded.
        problem: Why a recorded reply could not be read.
    """

    layers: list[Span]
    reply: Transcript | None = None
    problem: str | None = None

    @property
    def span(self) -> Span:
        return self.layers[0]

    @property
    def requests(self) -> list[tuple[Call, Any]]:
        return self.reply.requests() if self.reply else []

    @property
    def steps(self) -> list[Step]:
        return self.reply.steps if self.reply else []

    def tokens(self) -> int | None:
        return self._first(tokens_of)

    def cost(self) -> float | None:
        return self._first(cost_of)

    def prompt(self) -> Transcript:
        with suppress(ValueError, *SHAPE_ERRORS):
            return read_context(self._first(lambda span: model_messages(span, "input")) or [])
        return Transcript()

    def _first[Found](self, read: Callable[[Span], Found | None]) -> Found | None:
        return next((found for span in self.layers if (found := read(span)) is not None), None)

    def read_reply(self) -> None:
        try:
            with shaped():
                messages = self._first(lambda span: model_messages(span, "output"))
                if messages is not None:
                    reply = Transcript()
                    for message in messages:
                        add_message(
                            reply, {"role": "assistant", "content": message} if type(message) is str else message
                        )
                    self.reply = reply
                    if reply.unmapped:
                        self.problem = f"in its reply, {reply.unmapped[0]}"
        except ValueError as error:
            self.problem = str(error).removesuffix(".")


def read_context(messages: list[Any]) -> Transcript:
    """Messages that came before a step. One that cannot be read is left out, since none is a step of this trace."""
    context = Transcript()
    for message in messages:
        with suppress(ValueError, *SHAPE_ERRORS):
            add_message(context, message_fields(message))
    return context


def find_exchanges(tree: Tree) -> Iterator[Exchange]:
    models = [span for span in tree.spans if tree.kinds[span] is Kind.MODEL]
    inner = Counter(tree.outer_model[span] for span in models)
    previous = None
    for span in models:
        if inner[span]:
            continue
        exchange = Exchange([span])
        while (outer := tree.outer_model[exchange.layers[-1]]) is not None and inner[outer] == 1:
            exchange.layers.append(outer)
        exchange.read_reply()
        if previous is None or not _is_twin(previous, exchange):
            yield (previous := exchange)


def _is_twin(first: Exchange, second: Exchange) -> bool:
    """Two instrumentors may each record the same request."""
    ids = [own for _, own in second.requests]
    return second.span.start < first.span.end and bool(ids) and all(ids) and ids == [own for _, own in first.requests]
