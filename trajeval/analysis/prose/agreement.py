"""What can be proved about each step from its own text and its counterpart's, before any guess about blame."""

from collections import defaultdict
from typing import Literal

from msgspec import Struct

from trajeval.analysis.prose.arithmetic import Slip
from trajeval.analysis.prose.claims import compare_claims
from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.analysis.prose.numbers import find_numbers
from trajeval.analysis.prose.words import content_words
from trajeval.analysis.prose.working import Working, rounded
from trajeval.model import Difference

# The share of their other words that two steps need in common before a differing fact is a contradiction, and not
# just another remark.
_SAME_SUBJECT = 0.4
_SAME_STATEMENT = 0.6
_SAME_SENTENCE = 0.8
_SHORT = 8


class Check(Struct):
    """The facts about one step.

    Attributes:
        standing: `same` says what its counterpart says; `agrees` reaches its result; `conflict` contradicts it.
        slips: Its false arithmetic.
    """

    standing: Literal["same", "agrees", "unsure", "conflict", "extra"]
    differences: list[Difference] = []
    slips: list[Slip] = []


def check_steps(inquiry: Inquiry, outcome: bool | None) -> list[Check]:
    checks = [_check(inquiry, position, outcome) for position in range(len(inquiry.steps))]
    _join_split_steps(inquiry, checks)
    # The reference is the authority, also on a notation in which 1 * 2 is 3.
    accepted = {(slip.computed, slip.stated) for step in inquiry.expected for slip in step.slips}
    for check, step in zip(checks, inquiry.steps, strict=True):
        check.slips = [slip for slip in step.slips if (slip.computed, slip.stated) not in accepted]
    return checks


def values_in(difference: Difference) -> set[float]:
    """The numbers on the predicted side of a difference in number or sign."""
    text = str(difference.predicted) if difference.kind in ("number", "sign") else ""
    return {rounded(number.value) for number in find_numbers(text)}


def _check(inquiry: Inquiry, position: int, outcome: bool | None) -> Check:
    step, counterparts = inquiry.steps[position], [inquiry.expected[i] for i in inquiry.alignment.covers[position]]
    if not counterparts:
        return Check("extra")
    expected = "\n".join(other.text for other in counterparts)
    if step.text == expected:
        return Check("same")
    words = frozenset().union(*(other.words for other in counterparts))
    agrees = _reaches(step, counterparts)
    needed = _needed_overlap(step, agrees, outcome)
    # Even if the words that differ were all one conflict, too little would be left in common.
    is_far = len(step.words ^ words) > 2 and _overlap(step.words, words) < needed - 0.2
    if position not in inquiry.alignment.partners or (is_far and (agrees or outcome is not None)):
        return Check("agrees" if agrees else "unsure")
    verdict, differences = compare_claims(step.text, expected)
    if verdict == "match":
        return Check("same")
    if verdict == "mismatch":
        proven = [difference for difference in differences if _is_proven(inquiry, position, difference, outcome)]
        disputed = content_words(" ".join(f"{difference.predicted} {difference.expected}" for difference in proven))
        disputed &= step.words ^ words
        if proven and _overlap(step.words - disputed, words - disputed) >= needed:
            return Check("conflict", proven)
    return Check("agrees") if agrees else Check("unsure", differences)


def _needed_overlap(step: Working, agrees: bool, outcome: bool | None) -> float:
    """The more else there is to judge a step by, the less its wording counts."""
    if agrees:
        return 1.0
    if outcome is None:
        return _SAME_SUBJECT
    return _SAME_SENTENCE if step.formulas or len(step.words) > _SHORT else _SAME_STATEMENT


def _overlap(ours: frozenset[str], theirs: frozenset[str]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def _reaches(step: Working, counterparts: list[Working]) -> bool:
    """Whether a step arrives at the values that its counterparts arrive at."""
    results = [other.results[-1] for other in counterparts if other.results]
    if results:
        return step.values.issuperset(results) or (bool(step.results) and step.results[-1] in counterparts[0].results)
    values = {value for other in counterparts for value in other.mentions}
    if step.results:
        return step.results[-1] in values
    is_bare = len(step.words) <= 1 or not any(other.words for other in counterparts)
    return is_bare and bool(values and step.mentions) and (values <= step.values or step.mentions.keys() <= values)


def _is_proven(inquiry: Inquiry, position: int, difference: Difference, outcome: bool | None) -> bool:
    """A differing number may belong to another valid route, or to another step of the reference."""
    values, step = values_in(difference), inquiry.steps[position]
    if not values or difference.kind == "sign":
        return True
    if inquiry.rejoins[position] and step.results:
        return False
    if step.results and not values.isdisjoint(inquiry.strays[position]):
        return not values.isdisjoint(inquiry.off_route[position])
    return outcome is not True or not values <= inquiry.known


def _join_split_steps(inquiry: Inquiry, checks: list[Check]) -> None:
    """Steps that share one counterpart are right if together they say what it says."""
    parts = defaultdict(list)
    for position, covered in enumerate(inquiry.alignment.covers):
        if len(covered) == 1:
            parts[covered[0]].append(position)
    for theirs, positions in parts.items():
        if len(positions) > 1 and all(checks[position].standing not in ("same", "agrees") for position in positions):
            joined = "\n".join(inquiry.steps[position].text for position in positions)
            if compare_claims(joined, inquiry.expected[theirs].text)[0] == "match":
                for position in positions:
                    checks[position] = Check("same")
