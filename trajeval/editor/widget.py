"""The editor's controls. Every edit goes through `ReferenceEditor`, and the widget only draws what that holds."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ipywidgets import HTML, Checkbox, Text, Textarea, VBox

from trajeval.display.controls import Item, PagedList, button, set_visible, style_sheet, styled, toolbar
from trajeval.display.html import render_result
from trajeval.display.templating import draw
from trajeval.display.words import ResultData, one_line, printable
from trajeval.editor.draft import DraftStep, blocks
from trajeval.editor.views import draw_run, tally, view_step
from trajeval.model import Prose
lazy from trajeval.editor.editor import ReferenceEditor

_STEPS_A_PAGE = 12
_RUNS_A_PAGE = 6
_MOST_ARGUMENTS = 60


class EditorWidget(VBox):  # type: ignore[misc]
    """The steps, the controls of the selected one, the runs against the draft, and a button that saves it."""

    def __init__(self, editor: ReferenceEditor) -> None:
        self.editor = editor
        self._step = next(iter(editor.steps), None)
        self._run: int | None = None
        self._results: list[Any] = []
        self._before: list[ResultData] = []
        self._drawing = False

        self.step_list = PagedList(_STEPS_A_PAGE, self._choose_step)
        self.keep = self._tick("Keep", lambda step, on: (editor.keep if on else editor.drop)(step.number))
        self.optional = self._tick(
            "Optional", lambda step, on: (editor.optional if on else editor.require)(step.number)
        )
        self.any_order = self._tick("Any order with the step above", self._tie)
        self.up = button("Move up", partial(self._edit, self._shift, -1))
        self.down = button("Move down", partial(self._edit, self._shift, 1))
        self.wording = self._field(Textarea, "Wording", "", self._reword)
        self.arguments: list[Checkbox] = []
        self.answer = self._field(Textarea, "Answer", "Not checked", partial(setattr, editor, "answer"))
        self.must_mention = self._field(Textarea, "Must mention", "One to a line", self._mention)
        self.run_list = PagedList(_RUNS_A_PAGE, self._choose_run)
        self.task_id = self._field(Text, "Task id", "None: runs join by question", partial(setattr, editor, "task_id"))
        self.save = button("Save", partial(self._save, False), printable(f"Save into {editor.folder}"))
        self.overwrite = button("Replace the file", partial(self._save, True))
        self.status, self.diff = HTML(), HTML()

        self._title, self._remark, self._tally, self._source = HTML(), HTML(), HTML(), HTML()
        self._argument_label, self._argument_bar = HTML(draw("editor", "label", "Must match")), toolbar()
        flags = toolbar(self._title, self.keep, self.optional, self.any_order, self.up, self.down)
        self._panel = styled(VBox([flags, self._argument_bar, toolbar(self.wording)]), "panel")
        super().__init__(
            [
                style_sheet(),
                HTML(draw("editor", "sheet") + draw("editor", "top", editor.question, "click a step to edit it")),
                *(self.step_list, self._remark, self._panel, toolbar(self.answer, self.must_mention)),
                *(self._tally, self.run_list, self.diff, self._source),
                toolbar(self.task_id, self.save, self.overwrite, self.status),
            ]
        )
        styled(styled(self, "widget"), "editor")
        self._refresh()

    def _tick(self, label: str, change: Callable[[Any, bool], object]) -> Checkbox:
        box = Checkbox(description=label, indent=False)
        box.observe(lambda event: self._edit(change, self._step, event["new"]), "value")
        return box

    def _field(self, kind: Any, label: str, placeholder: str, change: Callable[[str], object]) -> Any:
        field = kind(description=label, placeholder=placeholder, continuous_update=False)
        field.observe(lambda event: self._edit(change, event["new"]), "value")
        return field

    def _edit(self, change: Callable[..., object], *args: Any) -> None:
        # Drawing sets the controls too, which is no edit.
        if not self._drawing:
            change(*args)
            self._refresh()

    def _reword(self, text: str) -> None:
        if self._step is not None:
            self.editor.reword(self._step.number, text)

    def _mention(self, text: str) -> None:
        self.editor.must_mention = [line.strip() for line in text.splitlines() if line.strip()]

    def _tie(self, step: DraftStep, tied: bool) -> None:
        """Join the step's block to the one above, or cut the block at the step."""
        found = blocks(self.editor.steps)
        place = next(at for at, block in enumerate(found) if step in block)
        members = found[place - 1] + found[place] if tied else found[place][found[place].index(step) :]
        group = object()
        for member in members:
            member.group = group

    def _shift(self, by: int) -> None:
        steps = self.editor.steps
        if self._step is not None and 0 <= (place := steps.index(self._step) + by) < len(steps):
            first, second = (self._step, steps[place]) if by < 0 else (steps[place], self._step)
            self.editor.move(first.number, before=second.number)

    def _check(self, offset: int, step: DraftStep, checked: bool) -> None:
        (self.editor.check if checked else self.editor.ignore)(step.number, step.arguments[offset])

    def _choose_step(self, place: int) -> None:
        self._step = self.editor.steps[place]
        self._draw_controls()

    def _choose_run(self, place: int) -> None:
        self._run = None if place == self._run else place
        self._draw_runs()

    def _save(self, overwrite: bool) -> None:
        try:
            self._say(f"Saved {self.editor.save(overwrite=overwrite)}", "green")
        except FileExistsError as error:
            self._say(str(error).partition(" To replace it")[0], "amber", offer=True)
        except ValueError as error:
            self._say(str(error), "red")

    def _say(self, text: str, tone: str = "", offer: bool = False) -> None:
        self.status.value = text and draw("editor", "status", text, tone)
        set_visible(self.overwrite, offer)

    def _refresh(self) -> None:
        self._before, self._results = self._results, self.editor.rescore().results
        self._draw_controls()
        self._draw_runs()
        self._say("")
        try:
            self._source.value = draw("editor", "source", self.editor.to_yaml())
        except ValueError as error:
            self._source.value = ""
            self._say(str(error), "red")

    def _draw_runs(self) -> None:
        def item(at: int) -> Item:
            html = draw_run(self._results[at], at, self._before[at] if self._before else None)
            return Item(html, f"Run {at + 1}", at == self._run)

        self._tally.value = draw(
            "overview", "heading", "Against this draft", f"{tally(self._results)}; click a run for its diff"
        )
        self.run_list.show(len(self._results), item)
        self.diff.value = "" if self._run is None else render_result(self._results[self._run])

    def _draw_controls(self) -> None:
        editor, step = self.editor, self._step
        steps, found = editor.steps, blocks(editor.steps)

        def item(at: int) -> Item:
            return Item(
                draw("editor", "step", view_step(steps[at], found)), f"Step {steps[at].number}", steps[at] is step
            )

        self.step_list.show(len(steps), item, None if step is None else steps.index(step))
        self._remark.value = "" if found else draw("editor", "nothing_kept")
        set_visible(self._panel, step is not None)
        self._drawing = True
        try:
            self.answer.value = printable(editor.reference.get("answer", ""))
            self.must_mention.value = printable("\n".join(editor.reference.get("must_mention", ())))
            self.task_id.value = "" if editor.task_id is None else str(editor.task_id)
            if step is not None:
                self._draw_panel(step, found)
                self._draw_arguments(step)
        finally:
            self._drawing = False

    def _draw_panel(self, step: DraftStep, found: list[list[DraftStep]]) -> None:
        steps = self.editor.steps
        self._title.value = draw("editor", "label", f"Step {step.number}")
        self.keep.value, self.optional.value = step.kept, step.optional
        self.any_order.value = any(step in block[1:] for block in found)
        self.any_order.disabled = not step.kept or step is found[0][0]
        self.optional.disabled = self.wording.disabled = not step.kept
        self.up.disabled, self.down.disabled = step is steps[0], step is steps[-1]
        original = step.source.text if isinstance(step.source, Prose) else ""
        self.wording.value = printable(step.wording or original)
        self.wording.placeholder = (
            "" if original else "Leave empty to check the call itself, or describe it in a sentence"
        )

    def _draw_arguments(self, step: DraftStep) -> None:
        paths = step.arguments[:_MOST_ARGUMENTS] if step.takes_arguments else []
        while len(self.arguments) < len(paths):
            self.arguments.append(self._tick("", partial(self._check, len(self.arguments))))
        for box, path in zip(self.arguments, paths, strict=False):
            box.description, box.value = printable(one_line(path, 60)), not step.is_free(path)
            box.disabled = not step.kept or (step.is_free(path) and path not in step.ignored)
        self._argument_bar.children = [self._argument_label, *self.arguments[: len(paths)]]
        set_visible(self._argument_bar, bool(paths))
