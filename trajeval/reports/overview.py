"""The figures that stand at the top of a report."""

from collections.abc import Mapping, Sequence
from typing import Any

from trajeval.display.figures import Cause, Overview, Rate, Table
from trajeval.display.words import counted
from trajeval.reports.causes import rank_causes
from trajeval.reports.columns import group_key
from trajeval.reports.digest import Digest, by_evaluator, count_verdicts, mean_of, only_measures, positions_by
from trajeval.reports.statistics import Estimate
from trajeval.reports.summary import sort_key

_MOST_GROUPS = 12


def main_evaluator(runs_of: Mapping[str, Sequence[Digest]]) -> str:
    """The first that gives verdicts, or else the first."""
    return next((label for label, runs in runs_of.items() if not only_measures(runs)), next(iter(runs_of)))


def rate_of(label: str, runs: Sequence[Digest], key: str) -> Rate:
    value, low, high, size = mean_of(runs, key)
    if value is None:
        return Rate(label, None, note="nothing to count")
    return Rate(
        label, value, low, high, counted(size, "run") if key == "score" else f"{round(value * size):,} of {size:,}"
    )


def build_overview(results: Sequence[Mapping[str, Any]], digests: Sequence[Digest]) -> Overview:
    runs_of = by_evaluator(digests)
    if not runs_of:
        return Overview("No runs", [])
    main = main_evaluator(runs_of)
    runs, several = runs_of[main], len(runs_of) > 1
    key = "score" if only_measures(runs) else "passed"
    headings = {"passed": "Passed", "outcome": "Right outcome", "score": "Mean score"}
    rates = [rate_of(heading, runs, name) for name, heading in headings.items()]
    causes = [
        Cause(f"{cause.label} ({cause.evaluator})" if several else cause.label, cause.runs)
        for cause in rank_causes(digests)
    ]
    own = [(group_key(one.get("model")), group_key(one.get("fault"))) for one in results if one["evaluator"] == main]
    groupings = {
        "task class": [run.task_class for run in runs],
        "model": [model for model, _ in own],
        "fault": [fault for _, fault in own],
    }
    return Overview(
        title=f"{main}: {describe_size(runs)}",
        rates=[rate for rate, name in zip(rates, headings, strict=True) if rate.value is not None or name == key],
        causes=causes,
        groups={
            f"{headings[key]}, by {name}": grouped
            for name, values in groupings.items()
            if (grouped := _group_rates(runs, values, key))
        },
        tables=[evaluator_table(runs_of)] if several else [],
    )


def describe_size(runs: Sequence[Digest]) -> str:
    tasks = len({run.task for run in runs if run.task is not None}) + sum(run.task is None for run in runs)
    return counted(len(runs), "run") + (f" of {counted(tasks, 'task')}" if tasks < len(runs) else "")


def _group_rates(runs: Sequence[Digest], values: Sequence[Any], key: str) -> list[Rate]:
    groups = positions_by(values)
    if not 1 < len(groups) <= _MOST_GROUPS:
        return []
    return [
        rate_of("none" if value is None else str(value), [runs[position] for position in groups[value]], key)
        for value in sorted(groups, key=sort_key)
    ]


def evaluator_table(runs_of: Mapping[str, Sequence[Digest]]) -> Table:
    """A line for each evaluator. Of the counts, only those that some evaluator has are shown."""
    counts = {label: count_verdicts(runs) for label, runs in runs_of.items()}
    shown = [name for name in next(iter(counts.values())) if any(own[name] for own in counts.values())]
    rows = [
        [label, *(show_estimate(mean_of(runs, key)) for key in ("passed", "score")), *map(counts[label].get, shown)]
        for label, runs in runs_of.items()
    ]
    columns = ["Evaluator", "Pass rate", "Mean score", *(name.capitalize() for name in shown)]
    return Table("Evaluators", columns, rows, "Intervals are 95%. Runs without a verdict or a score are in no mean.")


def show_estimate(estimate: Estimate) -> str | None:
    if estimate.value is None:
        return None
    return f"{estimate.value:.2f}" + ("" if estimate.low is None else f" ({estimate.low:.2f}–{estimate.high:.2f})")
