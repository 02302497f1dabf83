"""Rank the steps of a failed run by how likely each is to be its first error."""

from trajeval.analysis.prose.agreement import Check
from trajeval.analysis.prose.inquiry import Inquiry


def candidates(checks: list[Check], gaps: dict[int, int]) -> list[int]:
    """Hard facts come first: no step after a proven fault, and none that says what the reference says."""
    last = len(checks) - 1
    proven = next((i for i, check in enumerate(checks) if check.slips or check.standing == "conflict"), last)
    went_on = {min(position, last) for position in gaps.values()}
    open_steps = [i for i in range(proven + 1) if checks[i].standing != "same" or checks[i].slips or i in went_on]
    return open_steps or [last]


def rank_steps(inquiry: Inquiry, checks: list[Check], gaps: dict[int, int]) -> list[tuple[int, float]]:
    """Positions with their probabilities, best first."""
    odds = {
        i: 1.0 + 4 * bool(inquiry.off_route[i]) + 20 * (bool(checks[i].slips) or checks[i].standing == "conflict")
        for i in candidates(checks, gaps)
    }
    return sorted(((i, value / sum(odds.values())) for i, value in odds.items()), key=lambda pair: -pair[1])
