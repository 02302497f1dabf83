"""The results of a data set, and every view of them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

lazy import pandas as pd
lazy from ipywidgets import Widget

from trajeval.display.figures import Overview
from trajeval.evaluators.result import Result
from trajeval.model.choices import unknown
from trajeval.reports.causes import rank_causes
from trajeval.reports.columns import column
from trajeval.reports.comparison import ReportComparison, Side
from trajeval.reports.digest import Digest, by_evaluator, digest, only_measures, task_keys
from trajeval.reports.overview import build_overview, describe_size, main_evaluator
from trajeval.reports.references import task_name
from trajeval.reports.reliability import Reliability, measure_reliability
from trajeval.reports.storage import PathLike, encode_line, read_report, write_page, write_report
from trajeval.reports.summary import summarise, tally
from trajeval.reports.tables import Level, tabulate, write_csv
lazy from trajeval.display.explorer import Explorer
lazy from trajeval.display.overview import render_overview
lazy from trajeval.display.page import render_page

_CAUSE_COLUMNS = ("evaluator", "kind", "tool", "argument", "value", "runs", "tasks", "share", "example", "results")


class Report:
    """What `evaluate` returns. Left in a notebook's cell, it shows an overview.

    Attributes:
        results: One for each case and evaluator, in the order of the cases, each with its case's own columns.
    """

    def __init__(self, results: Iterable[Mapping[str, Any]]) -> None:
        self.results = [result if isinstance(result, Result) else Result(result) for result in results]

    @property
    def _digests(self) -> list[Digest]:
        return [digest(result) for result in self.results]

    @property
    def evaluators(self) -> list[str]:
        """The label of each evaluator."""
        return list(dict.fromkeys(result["evaluator"] for result in self.results))

    def filter(self, where: Mapping[str, Any] | None = None, /, **values: Any) -> Report:
        """The results with these values, as in `filter(model="a")` or `filter({"label.success": False})`."""
        kept = [True] * len(self.results)
        for name, wanted in {**(where or {}), **values}.items():
            found = column(self.results, name)
            if name in ("id", "task_id") and wanted is not None:
                found, wanted = [None if value is None else task_name(value) for value in found], task_name(wanted)
            kept = [keep and value == wanted for keep, value in zip(kept, found, strict=True)]
        return Report(result for result, keep in zip(self.results, kept, strict=True) if keep)

    def to_pandas(self, by: Level = "case") -> pd.DataFrame:
        """A row for each result, for each row of its alignment, or for each finding."""
        columns, rows = tabulate(self.results, by)
        frame = pd.DataFrame(rows, columns=columns)
        indices = {"case": "first_error", "step": "prediction", "finding": "step"}
        return frame.astype({indices[by]: "Int64"})

    def summary(self, by: str | Sequence[str] | None = None) -> pd.DataFrame:
        """Rates and means with 95% intervals for each evaluator, and within it for each value of the columns `by`."""
        rows = summarise(self.results, self._digests, [by] if isinstance(by, str) else list(by or ()))
        return pd.DataFrame(rows, columns=None if rows else ["evaluator", *tally([])])

    def root_causes(self) -> pd.DataFrame:
        """First errors by kind, tool, argument and repeated wrong value, the costliest first.

        `share` is of the evaluator's failed runs, and `results` holds indices into `Report.results`.
        """
        digests = self._digests
        failed = {label: sum(bool(run.fault) for run in runs) for label, runs in by_evaluator(digests).items()}
        rows = [
            vars(cause)
            | {
                "runs": len(cause.runs),
                "tasks": len(set(task_keys([digests[index] for index in cause.runs]))),
                "share": len(cause.runs) / failed[cause.evaluator],
                "results": cause.runs,
            }
            for cause in rank_causes(digests)
        ]
        return pd.DataFrame(rows, columns=list(_CAUSE_COLUMNS))

    def compare(
        self, baseline: Report | PathLike, *, success: str | None = None, evaluator: str | None = None
    ) -> ReportComparison:
        """Which tasks were fixed or broken since `baseline`, a report or the path of a saved one.

        Args:
            success: A result's key or a case's column. By default `passed`, or `score` where there are no verdicts.
            evaluator: By default the first that gives verdicts.
        """
        if not isinstance(baseline, Report | str | os.PathLike):
            raise ValueError(f"baseline must be a report or the path of a saved one, not {type(baseline).__name__}.")
        current = self._of_evaluator(evaluator)
        before = baseline if isinstance(baseline, Report) else load_report(baseline)
        before = before._of_evaluator(current.evaluators[0])
        measure = success or ("score" if only_measures(current._digests) else "passed")
        return ReportComparison(*(Side(side.results, side._digests, measure) for side in (before, current)))

    def reliability(self, success: str = "passed", *, evaluator: str | None = None) -> Reliability:
        """`pass^k`, consistency, predictability and robustness over the trials of each task.

        Args:
            success: A result's key or a case's column, as in `"outcome"` or `"label.success"`.
            evaluator: By default the first that gives verdicts.
        """
        own = self._of_evaluator(evaluator)
        return measure_reliability(own.results, own._digests, success)

    def _of_evaluator(self, label: str | None) -> Report:
        if not self.results:
            raise ValueError("The report has no results.")
        if label is not None and label not in self.evaluators:
            raise unknown("evaluator of the report", label, self.evaluators)
        return self.filter(evaluator=label or main_evaluator(by_evaluator(self._digests)))

    def save(self, path: PathLike) -> None:
        """Write JSON Lines that `load_report` reads. A file of runs or references is never written over."""
        write_report(path, map(encode_line, self.results))

    def to_csv(self, path: PathLike, by: Level = "case") -> None:
        """Write the table of `to_pandas`, in which no cell can run as a formula."""
        write_csv(path, *tabulate(self.results, by))

    def to_html(self, path: PathLike) -> None:
        """Write one file that needs neither Python nor a network."""
        write_page(path, render_page(self.overview(), self.results))

    def overview(self) -> Overview:
        """The figures that the notebook, the widget and the HTML file draw."""
        return build_overview(self.results, self._digests)

    def widget(self, labels: PathLike = "labels.jsonl") -> Widget:
        """Filters, a list of runs, and the diff of each. Blame that you correct is saved to `labels`."""
        return Explorer(self.overview(), self.results, labels=labels)

    def _repr_html_(self) -> str:
        return render_overview(self.overview(), self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        parts = []
        for label, runs in by_evaluator(self._digests).items():
            figures = tally(runs)
            shown = [f"{name} {figures[name]:.3f}" for name in ("pass_rate", "score") if figures[name] is not None]
            shown += [
                f"{figures[name]:,} {name}" for name in ("lucky", "undecided", "unscored", "errors") if figures[name]
            ]
            parts.append(f"{label}: {', '.join([describe_size(runs), *shown])}")
        return f"<Report {'; '.join(parts) or 'with no results'}>"


def load_report(path: PathLike) -> Report:
    """Read what `Report.save` or `trajeval run --out` wrote."""
    return Report(read_report(path))
