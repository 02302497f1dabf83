"""Means with 95% intervals, in which repeated trials of one task do not count as independent evidence."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import fsum, sqrt
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A value, its 95% interval, and the number of observations behind it. Without any, the rest is `None`."""

    value: float | None
    low: float | None
    high: float | None
    size: int


NO_ESTIMATE = Estimate(None, None, None, 0)


def mean(values: Iterable[float | None]) -> float | None:
    """The mean of the values that are defined."""
    defined = [value for value in values if value is not None]
    return fsum(defined) / len(defined) if defined else None


def wilson_interval(share: float, size: float) -> tuple[float, float]:
    """Wilson's interval for a share of `size` independent observations."""
    weight = Z * Z / size
    centre = (share + weight / 2) / (1 + weight)
    margin = sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight)
    return max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))


def estimate(values: Sequence[float | None], tasks: Sequence[Hashable] | None = None) -> Estimate:
    """The mean of verdicts or of scores from 0 to 1, leaving out `None`.

    The interval is Wilson's over tasks rather than runs, narrowed as far as the tasks' means vary less than
    single verdicts would. So trials add certainty only where they disagree.
    """
    clusters: defaultdict[Hashable, list[float]] = defaultdict(list)
    for task, value in zip(range(len(values)) if tasks is None else tasks, values, strict=True):
        if value is not None:
            clusters[task].append(value)
    totals = [(fsum(cluster), len(cluster)) for cluster in clusters.values()]
    if not (runs := sum(trials for _, trials in totals)):
        return NO_ESTIMATE
    centre = fsum(total for total, _ in totals) / runs
    if not 0 <= centre <= 1:
        return Estimate(centre, None, None, runs)
    # Kish's effective size: tasks with more trials weigh more, which is like having fewer tasks.
    size = runs * runs / sum(trials * trials for _, trials in totals)
    if widest := centre * (1 - centre):
        variance = fsum((total - centre * trials) ** 2 / trials for total, trials in totals) / runs
        # Three imagined tasks of the widest spread keep the interval of a few similar tasks modest.
        size *= widest * (size + 3) / (variance * size + 3 * widest)
    return Estimate(centre, *wilson_interval(centre, size), runs)


def paired_difference(differences: Sequence[float]) -> Estimate:
    """The mean of one difference a task, each from -1 to 1.

    Agresti and Min's interval: half a task is added at each extreme and one at zero, so that a few tasks which all
    moved alike do not give an interval of no width.
    """
    if not differences:
        return NO_ESTIMATE
    total, size = fsum(differences), len(differences) + 2
    value, centre = total / len(differences), total / size
    margin = Z * sqrt(((fsum(change * change for change in differences) + 1) / size - centre * centre) / size)
    low, high = max(-1.0, centre - margin), min(1.0, centre + margin)
    return Estimate(value, min(value, low), max(value, high), len(differences))
