"""How each step's working stands to the reference's, and which steps the run's answer was worked out from."""

from enum import IntEnum

from trajeval.analysis.prose.agreement import Check
from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.analysis.prose.miscopies import COMMON_FACTORS, unfounded
from trajeval.analysis.prose.working import Calculation, rounded

# A value up to this size is often the reference's by coincidence.
_SMALL = 12
_CONVERSIONS = (60, 100)


class Grade(IntEnum):
    NO_WORKING = 0
    CONFIRMED = 1  # The reference works out the same value from the same givens.
    REGROUPED = 2  # The reference could have passed through it.
    ASTRAY = 3


class Soundness:
    """Lists by position in the run.

    Attributes:
        wrong_values: What a step brings in that no route to the reference's answer has.
        needed: The values that the run's answer was worked out from.
    """

    def __init__(self, inquiry: Inquiry, checks: list[Check]) -> None:
        self._inquiry = inquiry
        self._our_sources: dict[float, set[float]] = {}
        their_sources: dict[float, set[float]] = {}
        self._theirs = [(theirs, _sources(theirs, their_sources)) for theirs in inquiry.expected_calculations]
        self.grades: list[Grade] = []
        self.wrong_values: list[list[float]] = []
        for position, check in enumerate(checks):
            graded = self._graded_values(position) | {rounded(slip.stated): Grade.ASTRAY for slip in check.slips}
            self.grades.append(max(graded.values(), default=Grade.NO_WORKING))
            self.wrong_values.append([value for value, grade in graded.items() if grade is Grade.ASTRAY])
        self.needed = self._needed()

    def left_out(self, calculation: Calculation) -> set[float] | None:
        """The givens that the reference also takes into its first value that has all of this calculation's."""
        givens = self._inquiry.question.values
        ours = self._our_sources[calculation.result] & givens
        theirs = min((sources for _, sources in self._theirs if ours and ours <= sources), key=len, default=None)
        return None if theirs is None else (theirs & givens) - ours

    def _graded_values(self, position: int) -> dict[float, Grade]:
        inquiry = self._inquiry
        step = inquiry.steps[position]
        graded = {calculation.result: self._grade(calculation) for calculation in step.calculations}
        for equation in step.equations:
            if equation.root is not None and not equation.is_definition:
                root = rounded(equation.root)
                on_route = Grade.REGROUPED if inquiry.is_on_route(root) else Grade.ASTRAY
                graded[root] = Grade.CONFIRMED if root in inquiry.milestones else on_route
        return graded | dict.fromkeys(unfounded(inquiry, position), Grade.ASTRAY)

    def _grade(self, calculation: Calculation) -> Grade:
        inquiry, result, operands = self._inquiry, calculation.result, calculation.operands
        sources = _sources(calculation, self._our_sources)
        if result in inquiry.milestones:
            is_alike = any(
                theirs.result == result and len(sources & their_sources) >= min(2, len(set(theirs.operands)))
                for theirs, their_sources in self._theirs
            )
            is_telling = abs(result) > _SMALL and result not in inquiry.question.values
            return Grade.CONFIRMED if is_alike or is_telling else Grade.REGROUPED
        regroups = inquiry.is_on_route(result) and all(
            value in inquiry.known or value in COMMON_FACTORS or inquiry.is_on_route(value) for value in operands
        )
        complements = len(operands) == 2 and operands[0] in (1, 100) and calculation.expression.symbol in "+-"
        converts = any(
            factor in operands and not inquiry.milestones.isdisjoint(map(rounded, (result * factor, result / factor)))
            for factor in _CONVERSIONS
        )
        return Grade.REGROUPED if regroups or complements or converts or result in operands else Grade.ASTRAY

    def _needed(self) -> set[float]:
        inquiry = self._inquiry
        needed = set() if inquiry.final is None else {inquiry.final}
        for step, entry in zip(reversed(inquiry.steps), reversed(inquiry.flow), strict=True):
            for calculation in reversed(step.calculations):
                if calculation.result in needed:
                    needed.update(calculation.operands)
            if not needed.isdisjoint(entry.produces + step.results):
                needed.update(step.mentions if step.equations else () if step.calculations else entry.takes)
        return needed


def _sources(calculation: Calculation, known: dict[float, set[float]]) -> set[float]:
    """Every value that went into a result. It is noted in `known` for the calculations that follow."""
    sources = set(calculation.operands).union(*(known.get(operand, ()) for operand in calculation.operands))
    known[calculation.result] = sources
    return sources
