"""Steps that are left out or out of place."""

import re
from itertools import accumulate

from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.model import Prose

_STATEMENT = re.compile(r"(?:(?:The|An?) (?:\S+ ){1,4}?|\S+ )(?:is|are|was|were|has|have) (?!\w+(?:ed|en)\b)")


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


def bypassed(inquiry: Inquiry) -> set[int]:
    """Reference steps that a run can do without: it works out what they lead to, or they only repeat a value."""
    found: set[int] = set()
    for theirs in reversed(range(len(inquiry.expected))):
        step, entry = inquiry.expected[theirs], inquiry.expected_flow[theirs]
        if theirs in found or (entry.produces and inquiry.is_calculated(entry.produces[-1])):
            found.update(entry.takes.values())
        if entry.takes and not entry.produces and len(step.words) <= 1:
            found.add(theirs)
    return found


def premature_steps(inquiry: Inquiry) -> dict[int, int]:
    """Each step that comes before one which the reference puts ahead of it, with that reference step.

    Only instructions have an order to keep. A fact or a calculation may come at any time.
    """
    flags = _flags(inquiry)
    group_starts: dict[int, int] = {}
    ranks = [i if step.group is None else group_starts.setdefault(step.group, i) for i, step in enumerate(flags)]
    premature = {}
    earliest: int | None = None
    for ours, theirs in sorted(inquiry.alignment.partners.items(), reverse=True):
        step = inquiry.expected[theirs]
        if step.formulas or _STATEMENT.match(step.text) or flags[theirs].optional:
            continue
        if earliest is None or ranks[theirs] < ranks[earliest]:
            earliest = theirs
        elif ranks[theirs] > ranks[earliest]:
            premature[ours] = earliest
    return premature


def _flags(inquiry: Inquiry) -> list[Prose]:
    return [step for step in inquiry.reference.steps or [] if isinstance(step, Prose)]
