"""What can be proved about each step from its own text and its counterpart's, before any guess about blame."""

import re
from collections import defaultdict
from typing import Literal

from msgspec import Struct

from trajeval.analysis.prose.answers import answers_agree
from trajeval.analysis.prose.arithmetic import Slip
from trajeval.analysis.prose.claims import compare_claims
from trajeval.analysis.prose.expressions import Operation, Variable
from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.analysis.prose.miscopies import miscopies, unfounded
from trajeval.analysis.prose.numbers import find_numbers
from trajeval.analysis.prose.stated import marked_answer
from trajeval.analysis.prose.terms import overlap
from trajeval.analysis.prose.words import content_words
from trajeval.analysis.prose.working import Working, rounded
from trajeval.model import Difference

# The share of their other words that two steps need in common before a differing fact is a contradiction, and not
# just another remark.
_SAME_SUBJECT = 0.4
_SAME_STATEMENT = 0.6
_SAME_SENTENCE = 0.8
SHORT_STEP = 8
_FEW_WORDS = 2
_TAKING_BACK = re.compile(
    r"\W{0,9}(?:wait|oops|sorry|actually|correction|no,|that(?:['’]s| is| was) (?:wrong|not))", re.I
)


class Check(Struct):
    """The facts about one step.

    Attributes:
        standing: `same` says what its counterpart says; `agrees` reaches its result; `conflict` contradicts it.
        slips: Its false arithmetic.
    """

    standing: Literal["same", "agrees", "unsure", "conflict", "extra"]
    differences: list[Difference] = []
    slips: list[Slip] = []

    @property
    def is_faulty(self) -> bool:
        return bool(self.slips) or self.standing == "conflict"


def check_steps(inquiry: Inquiry, outcome: bool | None) -> list[Check]:
    checks = [_check(inquiry, position, outcome) for position in range(len(inquiry.steps))]
    _join_split_steps(inquiry, checks)
    # The reference is the authority, also on a notation in which 1 * 2 is 3.
    accepted = {(slip.computed, slip.stated) for step in inquiry.expected for slip in step.slips}
    for position, (check, step) in enumerate(zip(checks, inquiry.steps, strict=True)):
        if step.slips and not _defines_operator(inquiry.question):
            check.slips = [slip for slip in step.slips if (slip.computed, slip.stated) not in accepted]
        if check.standing not in ("same", "conflict") and inquiry.expected and (loose := unfounded(inquiry, position)):
            if wrong := miscopies(inquiry, position, loose):
                check.standing, check.differences = "conflict", wrong
            elif check.standing == "agrees":
                check.standing = "unsure"
        if outcome and check.slips and _is_taken_back(check.slips, inquiry.steps[position + 1 : position + 2]):
            checks[position] = Check("extra" if check.standing == "extra" else "unsure")
    if outcome and inquiry.steps and not checks[-1].is_faulty and (stated := _other_answer(inquiry)):
        checks[-1] = Check("conflict", [Difference("answer", stated, inquiry.reference.answer)])
    return checks


def _is_taken_back(slips: list[Slip], following: list[Working]) -> bool:
    """Whether the next step owns up and gives the true values, so that a right answer is no luck."""
    return any(
        _TAKING_BACK.match(step.text) and all(rounded(slip.computed) in step.mentions for slip in slips)
        for step in following
    )


def _other_answer(inquiry: Inquiry) -> str | None:
    """What the last step announces, where that is not the right answer that the run then gives."""
    given, expected = inquiry.case.answer, inquiry.reference.answer
    stated = marked_answer(inquiry.steps[-1].text) if given and expected else None
    is_other = (
        stated and expected and stated != given and answers_agree(stated, expected, inquiry.case.question) is False
    )
    return stated if is_other else None


def _defines_operator(question: Working) -> bool:
    """Whether it says something like "a * b = a^2 + b"."""
    return any(
        isinstance(left := equation.left.expression, Operation)
        and left.symbol == "*"
        and "*" in equation.written.partition("=")[0]
        and all(isinstance(operand, Variable) for operand in left.operands)
        and equation.left.unknowns == equation.right.unknowns
        for equation in question.equations
    )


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
    otherwise = Check("agrees" if agrees else "unsure")
    if position not in inquiry.alignment.partners or not _is_comparable(step, counterparts, words, agrees, outcome):
        return otherwise
    verdict, differences = compare_claims(step.text, expected, as_steps=True)
    if verdict == "match":
        return Check("same")
    if verdict == "mismatch":
        proven = [difference for difference in differences if _is_proven(inquiry, position, difference, outcome)]
        disputed = content_words(" ".join(f"{difference.predicted} {difference.expected}" for difference in proven))
        disputed &= step.words ^ words
        is_state = any(each.kind == "holding" for each in proven) and (not outcome or step.text.count(":") > 2)
        if proven and (
            is_state or overlap(step.words - disputed, words - disputed) >= _needed_overlap(step, agrees, outcome)
        ):
            return Check("conflict", proven)
    return otherwise if agrees else Check("unsure", differences)


def _is_comparable(
    step: Working, counterparts: list[Working], words: frozenset[str], agrees: bool, outcome: bool | None
) -> bool:
    """Whether comparing the two as claims could show more than their values have."""
    if outcome is None and not agrees:
        return True
    if step.formulas or any(other.formulas for other in counterparts):
        # Two calculations differ in their numbers without contradicting each other, unless one copies the other.
        is_parallel = len(step.numbers) == sum(len(other.numbers) for other in counterparts)
        return is_parallel and len(step.words ^ words) <= _FEW_WORDS
    return (
        len(step.words) <= 2 * SHORT_STEP or step.text.count(":") > 1 or overlap(step.words, words) >= _SAME_STATEMENT
    )


def _needed_overlap(step: Working, agrees: bool, outcome: bool | None) -> float:
    """The more else there is to judge a step by, the less its wording counts."""
    if agrees or (outcome and len(step.words) > SHORT_STEP):
        return 1.0
    if outcome is None:
        return _SAME_SUBJECT
    return _SAME_SENTENCE if step.formulas or len(step.words) > SHORT_STEP else _SAME_STATEMENT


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
    if difference.kind == "sign":
        return True
    if not values:
        # Among calculations, "per week" beside "per month" is two quantities. With a right outcome, so is a name that
        # the reference has in another step.
        if outcome is not None and inquiry.calculates and step.mentions and difference.kind not in ("unit", "negation"):
            return False
        is_named_elsewhere = difference.kind in ("name", "identifier") and (
            content_words(str(difference.predicted)) <= inquiry.vocabulary
        )
        return outcome is not True or not is_named_elsewhere
    if inquiry.rejoins[position] and step.results:
        return False
    if step.results and not values.isdisjoint(inquiry.strays[position]):
        return not values.isdisjoint(inquiry.off_route[position])
    if step.results and outcome is not None and inquiry.is_on_route(step.results[-1]):
        return False
    if outcome is not None and len(inquiry.question.numbers) > 1 and values <= inquiry.question.values:
        return False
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
            if compare_claims(joined, inquiry.expected[theirs].text, as_steps=True)[0] == "match":
                for position in positions:
                    checks[position] = Check("same")
