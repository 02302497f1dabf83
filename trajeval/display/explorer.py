"""From a rate to the step behind it: the widgets of a report and of a comparison."""

import os
from collections.abc import Collection, Sequence
from typing import Any

from ipywidgets import HTML, Dropdown, Text, ToggleButtons, VBox
from markupsafe import Markup

from trajeval.display.controls import Item, PagedList, set_visible, style_sheet, styled, toolbar
from trajeval.display.figures import Contrast, Overview
from trajeval.display.lines import read_lines, window
from trajeval.display.overview import draw_breakdown, draw_contrast, draw_overview
from trajeval.display.result_widget import ResultWidget
from trajeval.display.runs import RunList, changed_tasks, report_runs
from trajeval.display.templating import draw
from trajeval.display.verdicts import RUN_BADGES, gist, run_verdict
from trajeval.display.words import ResultData, counted, one_line, printable, role_of

_CAUSES_A_PAGE = 5
_RUNS_A_PAGE = 6
_PEERS_A_PAGE = 4
_STEPS_A_PEER = 24
_MOST_CHOICES = 200


class _Browser(VBox):  # type: ignore[misc]
    """Figures, root causes, filters, a page of runs, and the selected run."""

    def __init__(self, top: Markup, runs: RunList, peers_name: str, labels: str | os.PathLike[str]) -> None:
        self._runs = runs
        self._cause: int | None = None
        self._selected: int | None = None
        self._places: list[int] = []
        self._peers: list[tuple[str, ResultData]] = []
        self.filters = {name: _dropdown(name, values) for name, values in runs.facets.items()}
        self.search = Text(placeholder="Search, then Enter", continuous_update=False)
        self.view = ToggleButtons(options=["Diff", peers_name])
        self.diff = ResultWidget({}, labels)
        self._count = HTML()
        self._cause_list = PagedList(_CAUSES_A_PAGE, self._choose_cause)
        self._run_list = PagedList(_RUNS_A_PAGE, lambda at: self._choose_run(self._places[at]))
        self._peer_list = PagedList(_PEERS_A_PAGE, self._choose_peer, "columns")
        self._switch = toolbar(HTML(f"Selected {runs.noun}"), self.view)
        causes = [HTML(draw("overview", "heading", "Root causes", "click one to see its runs")), self._cause_list]
        finder = [styled(toolbar(*self.filters.values(), self.search), "filters"), self._count, self._run_list]
        chosen = [self._switch, self.diff, self._peer_list]
        super().__init__([style_sheet(), HTML(top), *(causes if runs.causes else []), *finder, *chosen])
        styled(self, "widget")
        for control in (*self.filters.values(), self.search):
            control.observe(self._filter, "value")
        self.view.observe(self._draw_chosen, "value")
        self._filter()

    @property
    def shown(self) -> list[ResultData]:
        """The results that pass the filters."""
        return [self._runs.results[place] for place in self._places]

    def _choose_cause(self, cause: int) -> None:
        self._cause = None if cause == self._cause else cause
        self._filter()

    def _filter(self, _: Any = None) -> None:
        runs, causes = self._runs, self._runs.causes
        within = [runs.facets[name][choice.value] for name, choice in self.filters.items() if choice.index]
        if self._cause is not None:
            within.append(set(causes[self._cause].runs))
        self._places = runs.select(within, self.search.value)
        self._cause_list.show(
            len(causes),
            lambda at: Item(
                draw("overview", "cause", causes[at], causes[0].cost), f"Cause {at + 1}", at == self._cause
            ),
        )
        count = counted(len(runs.results), runs.noun)
        if len(self._places) < len(runs.results):
            count = f"{len(self._places):,} of {count}"
        because = "with the selected root cause; click it again for all" if self._cause is not None else ""
        self._count.value = draw("overview", "heading", count, because)
        self._choose_run(self._places[0] if self._places else None, focus=0)

    def _choose_run(self, place: int | None, focus: int | None = None) -> None:
        self._selected = place
        runs, places = self._runs, self._places

        def item(at: int) -> Item:
            return Item(runs.draw(places[at]), printable(one_line(runs.name(places[at]), 80)), places[at] == place)

        self._run_list.show(len(places), item, focus)
        self._peers = [] if place is None else runs.peers(place)
        if place is not None:
            self.diff.show(runs.results[place])
        self._draw_chosen()

    def _draw_chosen(self, _: Any = None) -> None:
        side_by_side = self.view.value != "Diff" and len(self._peers) > 1
        if side_by_side:
            self._peer_list.show(len(self._peers), lambda at: _peer(*self._peers[at]), 0)
        set_visible(self._switch, len(self._peers) > 1)
        set_visible(self._peer_list, side_by_side)
        set_visible(self.diff, self._selected is not None and not side_by_side)

    def _choose_peer(self, at: int) -> None:
        self.diff.show(self._peers[at][1])
        self.view.value = "Diff"


class Explorer(_Browser):
    """A report: its overview, filters, a paged list, the selected run's diff, and the trials of its task."""

    def __init__(
        self, overview: Overview, results: Sequence[ResultData], labels: str | os.PathLike[str] = "labels.jsonl"
    ) -> None:
        top = draw_overview(overview, results) + draw("widgets", "folded_section", overview, draw_breakdown(overview))
        super().__init__(top, report_runs(results, overview.causes), "Trials side by side", labels)


class ContrastExplorer(_Browser):
    """A comparison: the broken and fixed tasks, with each one's runs before and after."""

    def __init__(
        self,
        contrast: Contrast,
        results: Sequence[ResultData],
        baseline: Sequence[ResultData],
        labels: str | os.PathLike[str] = "labels.jsonl",
    ) -> None:
        super().__init__(
            draw_contrast(contrast), changed_tasks(contrast, results, baseline), "Before and after", labels
        )


def _dropdown(name: str, values: dict[str, Any]) -> Dropdown:
    common: list[tuple[str, Collection[int]]] = list(values.items())[:_MOST_CHOICES]
    choices = [(f"{printable(one_line(value, 60))} ({len(places):,})", value) for value, places in common]
    # A Dropdown goes blank when the value that is chosen is `None`.
    return Dropdown(options=[(f"{name}: any", False), *choices], tooltip=name)


def _peer(label: str, result: ResultData) -> Item:
    """A run as a narrow column: what the agent did, a line a step, around its first error."""
    lines = [line for line in read_lines(result) if line.differs or not role_of(line.step)]
    first = next((place for place, line in enumerate(lines) if line.first_error), 0)
    around = window(len(lines), first, _STEPS_A_PEER)
    start, shown = around.start, lines[around]
    badge = RUN_BADGES[run_verdict(result)]
    html = draw("widgets", "peer", badge, label, gist(result), shown, start, len(lines) - start - len(shown))
    return Item(html, f"Open {printable(one_line(label, 80))}")
