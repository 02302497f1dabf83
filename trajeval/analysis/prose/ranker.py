"""Rank the steps of a failed run by how likely each is to be its first error.

A softmax over the steps. Each sign has two weights: for the step that shows it, and for a step that comes after one
which did. benchmarks/fit_ranker.py fits them.
"""

import math
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import msgspec

from trajeval.analysis.prose.agreement import Check
from trajeval.analysis.prose.signs import Signs

type Weights = dict[str, tuple[float, float]]


@cache
def fitted_weights() -> Weights:
    return msgspec.json.decode(files(__package__).joinpath("ranker.json").read_bytes(), type=Weights)


def candidates(checks: list[Check], gaps: dict[int, int]) -> list[int]:
    """Hard facts come first: no step after a proven fault, and none that says what the reference says."""
    last = len(checks) - 1
    proven = next((i for i, check in enumerate(checks) if check.is_faulty), last)
    went_on = {min(position, last) for position in gaps.values()}
    open_steps = [i for i in range(proven + 1) if checks[i].standing != "same" or checks[i].slips or i in went_on]
    return open_steps or [last]


def rank_steps(signs: list[Signs], positions: list[int]) -> list[tuple[int, float]]:
    """The positions with their probabilities, best first."""
    scores = list(_scores(signs[: positions[-1] + 1], fitted_weights()))
    top = max(scores[position] for position in positions)
    odds = {position: math.exp(scores[position] - top) for position in positions}
    total = sum(odds.values())
    return sorted(((position, value / total) for position, value in odds.items()), key=lambda pair: -pair[1])


def _scores(signs: list[Signs], weights: Weights) -> Iterator[float]:
    strongest: Signs = {}
    inherited = 0.0
    for row in signs:
        score = inherited
        for name, value in row.items():
            here, later = weights.get(name, (0.0, 0.0))
            score += here * value
            if (rise := value - strongest.get(name, 0.0)) > 0:
                inherited += later * rise
                strongest[name] = value
        yield score
