"""Two reports, task by task."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

lazy import pandas as pd
lazy from ipywidgets import Widget

from trajeval.display.figures import Cause, Change, Contrast, Rate
from trajeval.display.words import counted
from trajeval.evaluators.result import Result
from trajeval.reports.causes import rank_causes
from trajeval.reports.columns import shares
from trajeval.reports.digest import Digest, has_mean_score, spans_classes
from trajeval.reports.statistics import estimate, paired_difference
from trajeval.reports.storage import PathLike, write_page
from trajeval.reports.summary import PER_CLASS_METRICS
lazy from trajeval.display.explorer import ContrastExplorer
lazy from trajeval.display.overview import render_contrast
lazy from trajeval.display.page import render_contrast_page

_SAME = 1e-9


@dataclass
class Side:
    """One evaluator's results in one report, and for each task, its runs and their mean."""

    results: Sequence[Result] = field(repr=False)
    digests: Sequence[Digest] = field(repr=False)
    measure: str

    def __post_init__(self) -> None:
        per_class = self.measure.removeprefix("metrics.") in PER_CLASS_METRICS and spans_classes(self.digests)
        if per_class or (self.measure == "score" and not has_mean_score(self.digests)):
            raise ValueError("Step efficiency is compared within one task class: use filter(task_class=...) first.")
        self.runs: dict[str, list[int]] = {}
        values: dict[str, list[float]] = {}
        for position, (run, value) in enumerate(zip(self.digests, shares(self.results, self.measure), strict=True)):
            if run.task is not None:
                self.runs.setdefault(run.task, []).append(position)
                if value is not None:
                    values.setdefault(run.task, []).append(value)
        self.means = {task: sum(own) / len(own) for task, own in values.items()}

    def name(self, task: str) -> str:
        """The task as its runs spell it."""
        result = self.results[self.runs[task][0]]
        return task if result.get("task_id") is not None else result["question"] or task


class ReportComparison:
    """What changed from a baseline, over the tasks that both reports decided. Each task weighs the same.

    Attributes:
        fixed: The tasks whose rate rose, the largest change first.
        broken: The tasks whose rate fell.
        unpaired: The tasks that one side did not run or did not decide. They count nowhere else.
        before: The baseline's rate.
        after: The new rate.
        difference: `after` minus `before`.
        interval: The paired 95% interval of `difference`.
    """

    def __init__(self, baseline: Side, current: Side) -> None:
        self._baseline, self._current = baseline, current
        self._paired = [task for task in current.means if task in baseline.means]
        for name, side in (("The baseline", baseline), ("The report", current)):
            if unscored := not side.means and next((r for r in side.results if r["status"] != "scored"), None):
                raise ValueError(f"{name} has nothing to compare. One run says: {unscored['reasoning']}")
        if not self._paired:
            raise ValueError(
                f"The reports have no task with a value of {current.measure!r} on both sides. "
                "Tasks pair by task_id, else by question, else by id."
            )
        self._moves = {task: current.means[task] - baseline.means[task] for task in self._paired}
        self._rates = [estimate([side.means[task] for task in self._paired]) for side in (baseline, current)]
        self._changed = sorted(
            (t for t in self._paired if self._change(t) != "same"), key=lambda t: -abs(self._moves[t])
        )
        self.fixed = [current.name(task) for task in self._changed if self._change(task) == "fixed"]
        self.broken = [current.name(task) for task in self._changed if self._change(task) == "broken"]
        left = {task: side for side in (baseline, current) for task in side.runs if task not in self._moves}
        self.unpaired = [side.name(task) for task, side in left.items()]
        self.before, self.after = (rate.value for rate in self._rates)
        self.difference, low, high, _ = paired_difference(list(self._moves.values()))
        self.interval = (low, high)

    def _change(self, task: str) -> Literal["fixed", "broken", "same"]:
        move = self._moves[task]
        return "same" if abs(move) < _SAME else "fixed" if move > 0 else "broken"

    def to_pandas(self) -> pd.DataFrame:
        """A row for each paired task."""
        return pd.DataFrame(
            {
                "task": self._current.name(task),
                "change": self._change(task),
                "before": self._baseline.means[task],
                "after": self._current.means[task],
                "difference": self._moves[task],
            }
            for task in self._paired
        )

    def __repr__(self) -> str:
        low, high = self.interval
        return (
            f"{self._current.measure}: {self.before:.3f} to {self.after:.3f}, {self.difference:+.3f} "
            f"(95% interval {low:+.3f} to {high:+.3f}) over {counted(len(self._paired), 'task')}; "
            f"{len(self.fixed):,} fixed, {len(self.broken):,} broken. {self._note}"
        ).rstrip()

    @property
    def _note(self) -> str:
        unnamed = sum(run.task is None for side in (self._baseline, self._current) for run in side.digests)
        parts = [f"{counted(len(self.unpaired), 'task')} that one side did not run or decide"] if self.unpaired else []
        parts += [f"{counted(unnamed, 'run')} of no known task"] if unnamed else []
        return f"Left out: {' and '.join(parts)}." if parts else ""

    @cached_property
    def _contrast(self) -> Contrast:
        baseline, current, tasks = self._baseline, self._current, counted(len(self._paired), "task")
        broken = [run for task in self._changed if self._moves[task] < 0 for run in current.runs[task]]
        is_score = current.measure == "score"
        return Contrast(
            baseline=Rate("Mean score, baseline" if is_score else "Baseline", *self._rates[0][:3], tasks),
            current=Rate("Mean score, this report" if is_score else "This report", *self._rates[1][:3], tasks),
            difference=Rate("Difference", self.difference, *self.interval, "paired by task"),
            changes=[
                Change(current.name(t), "fixed" if self._moves[t] > 0 else "broken", baseline.runs[t], current.runs[t])
                for t in self._changed
            ],
            unchanged=len(self._paired) - len(self._changed),
            causes=[Cause(cause.label, cause.runs) for cause in rank_causes(current.digests, broken)],
            note=self._note,
        )

    def _repr_html_(self) -> str:
        return render_contrast(self._contrast, self._current.results, self._baseline.results)

    def widget(self, labels: PathLike = "labels.jsonl") -> Widget:
        """The fixed and broken tasks, with their runs before and after."""
        return ContrastExplorer(self._contrast, self._current.results, self._baseline.results, labels)

    def to_html(self, path: PathLike) -> None:
        """One file that needs neither Python nor a network."""
        write_page(path, render_contrast_page(self._contrast, self._current.results, self._baseline.results))
