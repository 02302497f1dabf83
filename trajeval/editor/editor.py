"""The edits that turn a good run into a reference."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

lazy from ipywidgets import Widget

from trajeval.editor.draft import DraftStep, propose_answer, start_draft, write_steps
from trajeval.editor.files import save_reference, to_yaml
from trajeval.editor.views import render_editor, summarise_editor
from trajeval.evaluators.table import load_evaluator
from trajeval.evaluators.trajectory import TrajectoryEvaluator
from trajeval.model import Call
from trajeval.model.choices import unknown
from trajeval.readers.canonical import reference_to_dict
from trajeval.readers.case import read_case, read_references
from trajeval.readers.sources import read_cases
from trajeval.reports.evaluate import evaluate
from trajeval.reports.references import question_key, task_name
from trajeval.reports.report import Report
lazy from trajeval.editor.widget import EditorWidget


def edit_reference(
    case: Mapping[str, Any], runs: Any = (), *, folder: str | os.PathLike[str] = "references", **options: Any
) -> ReferenceEditor:
    """Start a reference from a good run. Edit it by its methods, or by hand in `.widget()`.

    Args:
        case: The good run. A reference that it already has is set aside.
        runs: A report, or whatever `read_cases` takes. Those of this task are scored against the draft.
        folder: Where `save` writes.
        options: For the `trajectory` evaluator that scores the runs, such as `tools=` or `read_only=`.
    """
    evaluator = load_evaluator("trajectory", **options)
    assert isinstance(evaluator, TrajectoryEvaluator)
    read_case(case)  # Refuses a path or a list, which read_cases would take.
    (own,) = read_cases([case])
    if isinstance(runs, Report):  # It holds each run once for every evaluator.
        runs = [result for result in runs.results if result["evaluator"] == runs.results[0]["evaluator"]]
    listed = read_cases(runs) if runs is not None else []
    others = [run for run in listed if _same_task(own, run)]
    if listed and not others:
        raise ValueError("None of the runs is of this task. Runs join by task_id, else by question.")
    keys = ("id", "trial", "agent_trajectory", "answer")
    others = [run for run in others if any(run.get(key) != own.get(key) for key in keys)]
    return ReferenceEditor([own, *others], evaluator, Path(folder))


def _same_task(own: Mapping[str, Any], run: Mapping[str, Any]) -> bool:
    """A run that says nothing of its task is taken to be of this one, since the caller brought it."""
    for key, spelling in (("task_id", task_name), ("question", question_key)):
        if own.get(key) is not None and run.get(key) is not None:
            return spelling(own[key]) == spelling(run[key])
    return True


class ReferenceEditor:
    """A reference in the making. Each edit returns the editor, so edits chain and a cell shows their effect.

    A step is named by its number in the good run, from 1, or by its tool's name, which means every call to that tool.

    Attributes:
        answer: The expected answer, or `None` to leave it unchecked.
        must_mention: What the agent has to tell the user.
        task_id: Names the saved file, and joins runs to it.
    """

    def __init__(self, runs: list[dict[str, Any]], evaluator: TrajectoryEvaluator, folder: Path) -> None:
        self._runs, self._evaluator, self.folder = runs, evaluator, folder
        # Against a path without calls, a conversation's replies are read as prose steps.
        case = read_case(runs[0] | {"reference": runs[0]["agent_trajectory"]})
        others = (step for run in runs[1:] for step in read_case(run).steps)
        self.steps = start_draft(case.steps, evaluator.catalog(case), others)
        self.task_id, self.task_class, self.question = case.task_id, case.task_class, case.question
        self.answer = propose_answer(case, evaluator.catalog(case))
        self.must_mention: Sequence[str] = []

    def keep(self, *steps: int | str) -> ReferenceEditor:
        """Put dropped steps back."""
        return self._set(steps, "kept", True)

    def drop(self, *steps: int | str) -> ReferenceEditor:
        """Leave steps out of the reference."""
        return self._set(steps, "kept", False)

    def optional(self, *steps: int | str) -> ReferenceEditor:
        """Let a run leave these steps out."""
        return self._set(steps, "optional", True)

    def require(self, *steps: int | str) -> ReferenceEditor:
        """Undo `optional`."""
        return self._set(steps, "optional", False)

    def reword(self, step: int | str, text: str) -> ReferenceEditor:
        """Say a step in other words; a call becomes a sentence that stands for it. Empty text restores the step."""
        if not isinstance(text, str):
            raise ValueError(f"The wording of a step must be text, not {type(text).__name__}.")
        return self._set([step], "wording", text.strip())

    def move(self, step: int | str, *, before: int | str | None = None) -> ReferenceEditor:
        """Put a step ahead of another, or by default last."""
        self._gather(self._find([step]), None if before is None else self._find([before])[0])
        return self

    def any_order(self, *steps: int | str) -> ReferenceEditor:
        """Let these steps come in any order among themselves. They gather at the place of the first."""
        members = self._find(steps)
        if len(members) < 2:
            raise ValueError("any_order needs at least two steps.")
        self._gather(members, members[0])
        return self._set(steps, "group", object())

    def in_order(self, *steps: int | str) -> ReferenceEditor:
        """Undo `any_order`."""
        return self._set(steps, "group", None)

    def ignore(self, step: int | str, *arguments: str) -> ReferenceEditor:
        """Let these arguments of a call differ, or with none named, all of them. Nested ones have dotted names."""
        for call, paths in self._find_arguments(step, arguments):
            call.ignored.update(paths)
        return self

    def check(self, step: int | str, *arguments: str) -> ReferenceEditor:
        """Undo `ignore`."""
        for call, paths in self._find_arguments(step, arguments):
            call.ignored.difference_update(paths)
        return self

    @property
    def reference(self) -> dict[str, Any]:
        """The draft, as a case's `reference`."""
        words = {"answer": None if self.answer == "" else self.answer, "must_mention": self.must_mention or None}
        (read,) = read_references(words, "reference")
        return {"agent_trajectory": write_steps(self.steps), **reference_to_dict(read)}

    def rescore(self) -> Report:
        """The good run, then the other runs of its task, against the draft."""
        reference = self.reference
        return evaluate([run | {"reference": reference} for run in self._runs], [self._evaluator], progress=False)

    def to_yaml(self) -> str:
        """The text that `save` writes."""
        return to_yaml(self._entry())

    def save(self, *, overwrite: bool = False) -> Path:
        """Write the reference into the folder, under a name made from its task, and return the file's path.

        Raises:
            FileExistsError: The folder has a reference for this task, and `overwrite` is not set.
            ValueError: The task has no name, or its file holds something else too.
        """
        return save_reference(self._entry(), Path(self.folder).expanduser(), overwrite)

    def widget(self) -> Widget:
        """The same edits, by hand."""
        return EditorWidget(self)

    def _repr_html_(self) -> str:
        return render_editor(self.steps, self.reference, self.question, self.rescore().results)

    def __repr__(self) -> str:
        return summarise_editor(self.steps, self.reference, self.rescore().results)

    def _entry(self) -> dict[str, Any]:
        task = {"task_id": self.task_id, "task_class": self.task_class, "question": self.question}
        return {key: value for key, value in task.items() if value is not None and str(value).strip()} | self.reference

    def _find(self, names: Sequence[int | str]) -> list[DraftStep]:
        """The steps so named, in the draft's order."""
        calls = [(step.source.name, step) for step in self.steps if isinstance(step.source, Call)]
        found: set[DraftStep] = set()
        for name in names:
            if isinstance(name, str):
                named = [step for tool, step in calls if tool == name]
                if not named:
                    raise unknown("tool of this run", name, dict(calls))
            elif not (named := [step for step in self.steps if step.number == name]):
                numbers = ", ".join(str(step.number) for step in self.steps[:30]) or "none"
                raise ValueError(f"There is no step {name!r} to edit. The steps are: {numbers}.")
            found.update(named)
        return [step for step in self.steps if step in found]

    def _find_arguments(self, step: int | str, arguments: Sequence[str]) -> list[tuple[DraftStep, Sequence[str]]]:
        calls = self._find([step])
        for call in calls:
            if not isinstance(call.source, Call):
                raise ValueError(f"Step {call.number} is not a call, so it has no arguments.")
            for argument in arguments:
                if argument not in call.arguments:
                    raise unknown(f"argument of {call.source.name}", argument, call.arguments)
        return [(call, arguments or call.arguments or ["*"]) for call in calls]

    def _set(self, steps: Sequence[int | str], attribute: str, value: object) -> ReferenceEditor:
        for step in self._find(steps):
            setattr(step, attribute, value)
        return self

    def _gather(self, members: list[DraftStep], before: DraftStep | None) -> None:
        place = len(self.steps) if before is None else self.steps.index(before)
        ahead, behind = (
            [step for step in part if step not in members] for part in (self.steps[:place], self.steps[place:])
        )
        self.steps = [*ahead, *members, *behind]
