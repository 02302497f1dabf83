"""Means with intervals, and beside them the counts of runs that a mean cannot hold."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from trajeval.reports.columns import column, group_key
from trajeval.reports.digest import (
    Digest,
    count_verdicts,
    mean_of,
    positions_by,
    spans_classes,
    task_keys,
)
from trajeval.reports.statistics import mean

MEANS = {"pass_rate": "passed", "outcome_rate": "outcome", "score": "score"}
PER_CLASS_METRICS = ("step_efficiency",)


def tally(runs: Sequence[Digest]) -> dict[str, Any]:
    """One evaluator's results, summed up."""
    row: dict[str, Any] = {"runs": len(runs), "tasks": len(set(task_keys(runs)))}
    for name, key in MEANS.items():
        row[name], row[f"{name}_low"], row[f"{name}_high"], _ = mean_of(runs, key)
    return row | count_verdicts(runs)


def summarise(results: Sequence[Mapping[str, Any]], digests: Sequence[Digest], by: list[str]) -> list[dict[str, Any]]:
    """A row for each evaluator and each group."""
    by = [name for name in by if name != "evaluator"]
    labels = [run.evaluator for run in digests]
    groups = positions_by(zip(labels, *(map(group_key, column(results, name)) for name in by), strict=True))
    rows, order = [], list(dict.fromkeys(labels))
    for key in sorted(groups, key=lambda key: (order.index(key[0]), *map(sort_key, key[1:]))):
        runs = [digests[position] for position in groups[key]]
        figures = tally(runs)
        row = {"evaluator": key[0]}
        row |= {f"by.{name}" if name in figures else name: value for name, value in zip(by, key[1:], strict=True)}
        row |= figures
        for name, value in _metric_means([results[position] for position in groups[key]]).items():
            if name not in PER_CLASS_METRICS or not spans_classes(runs):
                row[f"metrics.{name}" if name in row else name] = value
        rows.append(row)
    return rows


def sort_key(value: Any) -> tuple[int, Any]:
    """Numbers, then text, then runs without a value."""
    return (2, "") if value is None else (0, value) if isinstance(value, int | float) else (1, str(value))


def _metric_means(results: Sequence[Mapping[str, Any]]) -> dict[str, float | None]:
    values = defaultdict(list)
    for result in results:
        if result["status"] == "scored":
            for name, value in result["metrics"].items():
                values[name].append(value if isinstance(value, int | float) and value == value else None)
    return {name: mean(listed) for name, listed in values.items()}
