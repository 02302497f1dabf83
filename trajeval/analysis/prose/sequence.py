"""Steps that are left out or out of place."""

from itertools import accumulate

from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.model import Prose


def omissions(inquiry: Inquiry) -> dict[int, int]:
    """Each required reference step that is missing, with the position of the step that went on without it.

    That is the number of steps where the run just ends.
    """
    after = [0] * len(inquiry.expected)
    for ours, theirs in inquiry.alignment.partners.items():
        after[theirs] = ours + 1
    reached = list(accumulate(after, max))
    flags = _flags(inquiry)
    # A member of a group is not late until the whole group is over.
    group_ends = {step.group: reached[theirs] for theirs, step in enumerate(flags) if step.group is not None}
    return {
        theirs: reached[theirs] if (group := flags[theirs].group) is None else group_ends[group]
        for theirs in inquiry.alignment.missing
        if not flags[theirs].optional
    }


def premature_steps(inquiry: Inquiry) -> dict[int, int]:
    """Each step that comes before one which the reference puts ahead of it, with that reference step.

    Only instructions have an order to keep. A calculation may come whenever its operands are there.
    """
    flags = _flags(inquiry)
    group_starts: dict[int, int] = {}
    ranks = [i if step.group is None else group_starts.setdefault(step.group, i) for i, step in enumerate(flags)]
    premature = {}
    earliest: int | None = None
    for ours, theirs in sorted(inquiry.alignment.partners.items(), reverse=True):
        if inquiry.expected[theirs].formulas or flags[theirs].optional:
            continue
        if earliest is None or ranks[theirs] < ranks[earliest]:
            earliest = theirs
        elif ranks[theirs] > ranks[earliest]:
            premature[ours] = earliest
    return premature


def _flags(inquiry: Inquiry) -> list[Prose]:
    return [step for step in inquiry.reference.steps or [] if isinstance(step, Prose)]
