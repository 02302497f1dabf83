"""The spans of one trace as a tree, in the order in which they started."""

from collections.abc import Iterator

from trajeval.readers.traces.conventions import Kind, is_hosted_agent, kind_of
from trajeval.readers.traces.span import Span

_ACTING = (Kind.TOOL, Kind.RETRIEVER)


class Tree:
    """Parents may be missing, and exports may repeat a span.

    Attributes:
        caller: For each span, the nearest tool or retriever above it.
        outer_model: For each span, the model span that it is part of, with no tool or agent between them.
        holding: The spans that have a model, a tool or a retriever below them.
        holding_tools: Those that have a tool or a retriever below them.
    """

    def __init__(self, spans: list[Span]) -> None:
        self._by_id = {span.span_id: span for span in spans}
        self.kinds = {span: kind_of(span) for span in self._by_id.values()}
        self.caller: dict[Span, Span | None] = {}
        self.outer_model: dict[Span, Span | None] = {}
        self._parents: dict[Span, Span | None] = {}
        downwards = self._link()
        self.holding: set[Span] = set()
        self.holding_tools: set[Span] = set()
        for span in reversed(downwards):
            if (parent := self._parents[span]) is not None:
                if span in self.holding_tools or self.kinds[span] in _ACTING:
                    self.holding_tools.add(parent)
                if span in self.holding or self.kinds[span] in (*_ACTING, Kind.MODEL):
                    self.holding.add(parent)
        for span, kind in self.kinds.items():
            # A hosted agent's span holds all its messages, and has nothing below it.
            if kind is Kind.STRUCTURE and span not in self.holding and is_hosted_agent(span):
                self.kinds[span] = Kind.MODEL
        # Where clocks tie, what holds other steps comes first, then what ended first, then the export's order.
        self.spans = sorted(self.kinds, key=lambda span: (span.start, span not in self.holding, span.end))

    def above(self, span: Span) -> Iterator[Span]:
        """Its ancestors, the nearest first."""
        parent = self._parents[span]
        while parent is not None:
            yield parent
            parent = self._parents[parent]

    def _link(self) -> list[Span]:
        """Give each span its parent, and list every span after that parent. A circle is cut where it is found."""
        downwards = []
        for start in self.kinds:
            climbed: dict[Span, None] = {}
            top: Span | None = start
            while top is not None and top not in self._parents and top not in climbed:
                climbed[top] = None
                top = self._by_id.get(top.parent_id or "")
            parent = None if top in climbed else top
            for span in reversed(climbed):
                self._adopt(span, parent)
                downwards.append(parent := span)
        return downwards

    def _adopt(self, span: Span, parent: Span | None) -> None:
        self._parents[span] = parent
        self.caller[span] = self.outer_model[span] = None
        if parent is not None:
            kind = self.kinds[parent]
            self.caller[span] = parent if kind in _ACTING else self.caller[parent]
            if kind in (Kind.MODEL, Kind.PLAIN):
                self.outer_model[span] = parent if kind is Kind.MODEL else self.outer_model[parent]
