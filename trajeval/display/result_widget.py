"""The diff of one result, interactive."""

import os
from collections.abc import Sequence
from typing import Any

from ipywidgets import HTML, Checkbox, Text, ToggleButtons, VBox

from trajeval.display.controls import Item, PagedList, button, set_visible, style_sheet, styled, toolbar
from trajeval.display.html import draw_answer, draw_footer, draw_header, draw_line
from trajeval.display.inspection import Ties, call_checks, draw_inspection, name_values
from trajeval.display.labels import save_label
from trajeval.display.lines import Fold, Line, fold, is_paired, is_short, read_lines, worth_showing
from trajeval.display.notes import Note
from trajeval.display.pictures import draw_heat_map, draw_spread, heat_map_places, spread_places
from trajeval.display.templating import draw
from trajeval.display.verdicts import Badge
from trajeval.display.words import ResultData, is_call, name_steps, reference_steps, role_of, step_text

_PAGE = 25
_MOST_ABOVE = 3


class ResultWidget(VBox):  # type: ignore[misc]
    """Step through a diff, look closely at a step, and correct the blame.

    Args:
        labels: The JSON Lines file that corrections are saved to, for `calibrate`.
    """

    def __init__(self, result: ResultData, labels: str | os.PathLike[str] = "labels.jsonl") -> None:
        self._loading = True
        self._header, self._heading, self._picture, self._answer, self._footer, self._saved = (HTML() for _ in range(6))
        self._previous = button("↑ Previous", lambda: self.step(-1), "Select the previous step")
        self._next = button("↓ Next", lambda: self.step(1), "Select the next step")
        self._jump = button("First error", self.jump_to_first_error, "Select the first error")
        self.only_differences = Checkbox(description="Only differences", indent=False)
        self.view = ToggleButtons(options=["Diff"])
        self._diff, self._calls = PagedList(_PAGE, self._open_block), PagedList(_PAGE, self._open_call)
        self._blame = button("", lambda: self._label(self._line.index), "Save the selected step as the first error")
        self._absolve = button("The run is correct", lambda: self._label(None), "Save that this run has no error")
        self.labels = Text(os.fspath(labels), tooltip="The file that labels are saved to", placeholder="labels.jsonl")
        self._tools = toolbar(self._previous, self._next, self._jump, self.only_differences, self.view)
        self._labelling = toolbar(
            HTML("Your verdict"), self._blame, self._absolve, HTML("saves to"), self.labels, self._saved
        )
        panes = [self._heading, self._diff, self._answer, self._calls, self._picture]
        super().__init__([style_sheet(), self._header, self._tools, *panes, self._footer, self._labelling])
        styled(self, "widget")
        for control in (self.view, self.only_differences):
            control.observe(self._changed, "value")
        self.show(result)

    def show(self, result: ResultData) -> None:
        """Turn to another result, with its first error selected."""
        self._loading = True
        self.result, self._lines, self._ties = result, read_lines(result), Ties(result)
        self._paired, self._opened = is_paired(self._lines), set[int]()
        self._first = next((place for place, line in enumerate(self._lines) if line.first_error), None)
        self._selected = self._anchor = self._first
        offered = {
            "Diff": True,
            "Calls": any(is_call(line.step) for line in self._lines),
            "Heat map": self._paired,
            "Spread": self._first is not None,
        }
        wanted = self.view.value
        self.view.options = [view for view, applies in offered.items() if applies]
        self.view.value = wanted if offered[wanted] else "Diff"
        self._header.value = draw_header(result, self._lines)
        self._heading.value = draw("diff", "table", "", self._paired, heading=True)
        self._answer.value = draw("diff", "table", draw_answer(result, self._paired), self._paired)
        self._footer.value = draw_footer(result, self._lines)
        self._saved.value = ""
        self._jump.disabled = self._first is None
        for bar in (self._tools, self._labelling):
            set_visible(bar, bool(self._lines))
        self._loading = False
        self._draw()

    @property
    def selected_step(self) -> int | None:
        """The index of the selected step in the trajectory."""
        return self._line.index

    @property
    def _line(self) -> Line:
        return Line(None, None) if self._selected is None else self._lines[self._selected]

    def step(self, direction: int) -> None:
        """Select the next line, or with -1 the one before."""
        if (place := self._neighbour(direction)) is not None:
            self._select(place)

    def jump_to_first_error(self) -> None:
        self._select(self._first)

    def _places(self) -> Sequence[int]:
        """The lines that the buttons step through in this view."""
        lines, view = self._lines, self.view.value
        places: Sequence[int] = range(len(lines))
        if view == "Calls":
            places = [place for place in places if is_call(lines[place].step)]
        elif view != "Diff":
            places = heat_map_places(lines) if view == "Heat map" else spread_places(lines)
        return [place for place in places if lines[place].differs] if self.only_differences.value else places

    def _neighbour(self, direction: int) -> int | None:
        start = -1 if self._selected is None else self._selected
        return next((place for place in self._places()[::direction] if (place - start) * direction > 0), None)

    def _select(self, place: int | None) -> None:
        self._selected = self._anchor = place
        self._opened.clear()
        self._draw()

    def _changed(self, _: Any) -> None:
        if not self._loading:
            self._opened.clear()
            self._draw()

    def _draw(self, focus: int | None = None) -> None:
        view = self.view.value
        if view == "Diff":
            self._draw_diff(self._selected if focus is None else focus)
        elif view == "Calls":
            self._draw_calls()
        elif view == "Heat map":
            self._picture.value = draw_heat_map(self._lines, reference_steps(self.result), self._selected or 0)
        else:
            self._picture.value = draw_spread(self._lines, self._selected or 0)
        set_visible(self._heading, view == "Diff" and bool(self._lines))
        set_visible(self._diff, view == "Diff")
        set_visible(self._answer, view == "Diff")
        set_visible(self._calls, view == "Calls")
        set_visible(self._picture, view in ("Heat map", "Spread"))
        self._previous.disabled, self._next.disabled = self._neighbour(-1) is None, self._neighbour(1) is None
        index = self._line.index
        self._blame.disabled = index is None
        self._blame.description = "Select a step to blame" if index is None else f"Step {index + 1} is the first error"

    def _shown(self) -> list[bool]:
        """Little stays above a step that was reached by a button, so that the step is in view with the button."""
        lines = self._lines
        shown = [line.differs for line in lines] if self.only_differences.value else worth_showing(lines)
        if self._anchor is not None and not is_short(lines):
            for place in [place for place in range(self._anchor) if shown[place]][:-_MOST_ABOVE]:
                shown[place] = False
        for place in self._opened | ({self._selected} if self._selected is not None else set()):
            shown[place] = True
        return shown

    def _draw_diff(self, focus: int | None) -> None:
        sources, spoiled = self._ties.sources(self._line), self._ties.spoiled(self._line)
        number, reached = (self._line.index or 0) + 1, set(spoiled)
        self._blocks = fold(self._lines, self._shown(), keep_short=not self.only_differences.value)

        def ties(line: Line) -> list[Note]:
            if line.index in sources and all(user != self._line.index for _, user in line.brought):
                return [Note(Badge("↓", f"Step {number} depends on this", "blue"), name_values(sources[line.index]))]
            indirectly = line.index in reached and self._line.index not in line.row["caused_by"]
            return [Note(Badge("↑", f"Spoiled by step {number}", "orange"))] if indirectly else []

        def item(at: int) -> Item:
            if isinstance(block := self._blocks[at], Fold):
                used = sources.keys() & {line.index for line in block.lines}
                aside = f"Step {number} depends on {name_steps(used)}" if used else ""
                return Item(draw("widgets", "folded", block.label, aside), f"Unfold {block.label}")
            line = self._lines[block]
            html = draw("diff", "table", draw_line(self.result, line, self._paired, ties=ties(line)), self._paired)
            if block == self._selected:
                html += draw_inspection(line, self.result["agent_trajectory"], sources, spoiled)
            elif line.index in sources or line.index in reached:
                html = draw("widgets", "tied", html, "blue" if line.index in sources else "orange")
            return Item(html, _name(line), block == self._selected)

        self._diff.show(len(self._blocks), item, self._blocks.index(focus) if focus in self._blocks else 0)

    def _open_block(self, at: int) -> None:
        if isinstance(block := self._blocks[at], Fold):
            self._opened.update(range(block.start, block.start + len(block.lines)))
            self._draw(focus=block.start)
        else:
            self._selected = block
            self._draw()

    def _draw_calls(self) -> None:
        """Each call, the first after a turn of the user's being headed by that turn."""
        self._call_places = self._places()
        listed = set(self._call_places)
        headings: dict[int, Line | None] = {}
        turn = None
        for place, line in enumerate(self._lines):
            if role_of(line.step) == "user":
                turn = line
            elif place in listed:
                headings[place], turn = turn, None

        def item(at: int) -> Item:
            line, turn = self._lines[place := self._call_places[at]], headings[place]
            heading = turn and (turn.index, step_text(turn.step))
            html = draw("widgets", "call", line, line.brief, call_checks(line), heading)
            return Item(html, f"Show {_name(line).lower()} in the conversation", place == self._selected)

        focus = sum(place < (self._selected or 0) for place in self._call_places)
        self._calls.show(len(self._call_places), item, focus)

    def _open_call(self, at: int) -> None:
        self._selected = self._anchor = self._call_places[at]
        self.view.value = "Diff"

    def _label(self, first_error: int | None) -> None:
        try:
            save_label(self.result, first_error, self.labels.value.strip() or self.labels.placeholder)
        except (OSError, ValueError) as error:
            self._saved.value = draw("diff", "note", Note(Badge("✗", "Not saved", "red"), str(error)))
        else:
            verdict = "correct" if first_error is None else f"first error at step {first_error + 1}"
            self._saved.value = draw("diff", "note", Note(Badge("✓", f"Saved: {verdict}", "green")))


def _name(line: Line) -> str:
    return f"Missing step {min(line.expected, default=0) + 1}" if line.index is None else f"Step {line.index + 1}"
