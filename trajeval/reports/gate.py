"""Whether a report clears a threshold, when some of its runs have no verdict."""

from collections.abc import Iterator, Mapping, Sequence
from math import fsum
from typing import Literal, NamedTuple

from trajeval.display.words import counted
from trajeval.reports.digest import Digest, has_mean_score, only_measures, positions_by

_NAMES = {"passed": "pass rate", "outcome": "rate of right outcomes", "score": "mean score"}
_ROUNDING = 1e-9


class Ruling(NamedTuple):
    """`open` means that the threshold is met or not depending on the runs that have no value."""

    verdict: Literal["met", "missed", "open"]
    message: str


def check_threshold(runs_of: Mapping[str, Sequence[Digest]], threshold: float, measure: str | None) -> Iterator[Ruling]:
    """A ruling for each evaluator. By default on pass rates, or on mean scores if no evaluator gives verdicts."""
    deciding = {label: runs for label, runs in runs_of.items() if not only_measures(runs)}
    measure = measure or ("passed" if deciding else "score")
    if measure == "outcome":
        deciding = {label: runs for label, runs in runs_of.items() if any(run.outcome is not None for run in runs)}
    for label, runs in (runs_of if measure == "score" else deciding or runs_of).items():
        if measure != "score" or has_mean_score(runs):
            yield _rule(label, runs, threshold, measure)
            continue
        for task_class, positions in positions_by(run.task_class for run in runs).items():
            yield _rule(f"{label}, {task_class}", [runs[position] for position in positions], threshold, measure)


def _counted(run: Digest, measure: str) -> float | None:
    """A failure stands whatever else broke down. Only a run that finished and was scored can earn anything."""
    value: float | None = getattr(run, measure)
    return value if value is False or (run.status == "scored" and not run.crashed) else None


def _rule(label: str, runs: Sequence[Digest], threshold: float, measure: str) -> Ruling:
    known = [value for run in runs if (value := _counted(run, measure)) is not None]
    missing, total = len(runs) - len(known), fsum(known)
    least, most = total / len(runs), (total + missing) / len(runs)
    stated = f"{label}: the {_NAMES[measure]} is {least:.3f}"
    if missing:
        stated += f" to {most:.3f}, depending on {counted(missing, 'run')} that could not be decided"
    if least >= threshold - _ROUNDING:
        return Ruling("met", f"{stated}. That meets {threshold:g}.")
    if most < threshold - _ROUNDING:
        return Ruling("missed", f"{stated}. That is under {threshold:g}.")
    return Ruling("open", f"{stated}. Whether that meets {threshold:g} cannot be told.")
