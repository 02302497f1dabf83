"""Equations with unknowns, examined by evaluating them at a few points rather than by rewriting them."""

import operator
from collections.abc import Iterator, Mapping
from functools import partial

from msgspec import Struct

from trajeval.analysis.prose.arithmetic import equations
from trajeval.analysis.prose.expressions import Operation, evaluate, worth
from trajeval.analysis.prose.formulas import Formula

_MAX_ITERATIONS = 25


class Equation(Struct):
    """Two sides, at least one with an unknown.

    Attributes:
        shape: The same for equations that differ only by moving terms or by a constant factor. `None` for an identity.
        root: The solution, if it is linear in its only unknown.
    """

    left: Formula
    right: Formula
    written: str
    unknowns: frozenset[str]
    shape: float | None
    root: float | None

    @property
    def is_definition(self) -> bool:
        """Whether it only gives an unknown its value, as "x = 3" does."""
        return not isinstance(self.left.expression, Operation)

    @property
    def is_rewriting(self) -> bool:
        """Whether it looks like one expression put in another form, as "2(x + 1) = 2x + 2" does."""
        both = isinstance(self.left.expression, Operation) and isinstance(self.right.expression, Operation)
        return both and self.left.unknowns == self.right.unknowns

    def holds(self, known: Mapping[str, float]) -> bool:
        """Whether it is true, up to rounding, for these values of its unknowns."""
        left, right = _sides(self.left, self.right, known, 0)
        return abs(left - right) <= 2e-3 * max(abs(left), abs(right), 1e-3)


def share_a_solution(first: Equation, second: Equation) -> bool | None:
    """Whether a solution of either solves the other. `None` if none was found."""
    verdict = None
    for solved, other in ((second, first), (first, second)):
        for solution in _solutions(solved):
            if other.holds(solution):
                return True
            verdict = False
    return verdict


def _solutions(equation: Equation) -> Iterator[dict[str, float]]:
    """By the secant method in one unknown, from either side of zero."""
    unknown = min(equation.unknowns)
    if equation.root is not None:
        yield {unknown: equation.root}
        return
    for before, here in ((3.3, 3.7), (-3.3, -3.7)):
        gap_before = operator.sub(*_sides(equation.left, equation.right, {unknown: before}, 0))
        for _ in range(_MAX_ITERATIONS):
            gap = operator.sub(*_sides(equation.left, equation.right, {unknown: here}, 0))
            if abs(gap) < 1e-10:
                yield {unknown: here}
            if not abs(gap) >= 1e-10 or gap == gap_before:
                break
            before, gap_before, here = here, gap, here - gap * (here - before) / (gap - gap_before)


def read_equations(text: str, formulas: list[Formula]) -> list[Equation]:
    found = []
    for left, right in equations(formulas):
        if (unknowns := left.unknowns | right.unknowns) and left.certain and right.certain:
            written, gap = text[left.start : right.end], left.value - right.value
            if abs(gap) <= 1e-9 * abs(left.value):
                found.append(Equation(left, right, written, unknowns, None, None))
                continue
            other_left, other_right = _sides(left, right, None, 1)
            shape = float(f"{(other_left - other_right) / gap:.7g}")
            root = _linear_root(left, right, *unknowns) if len(unknowns) == 1 else None
            found.append(Equation(left, right, written, unknowns, shape, root))
    return found


def _sides(left: Formula, right: Formula, known: Mapping[str, float] | None, point: int) -> tuple[float, float]:
    leaf_value = partial(worth, known=known, point=point)
    first, second = (evaluate(side.expression, leaf_value) if side.unknowns else side.value for side in (left, right))
    return (float("nan"), 0.0) if first is None or second is None else (first, second)


def _linear_root(left: Formula, right: Formula, unknown: str) -> float | None:
    first, second, third = (a - b for a, b in (_sides(left, right, {unknown: x}, 0) for x in (1.0, 2.0, 3.0)))
    slope = second - first
    if abs(slope) > 1e-9 and abs(third - second - slope) <= 1e-9 * max(abs(first), abs(slope)):
        return round(1 - first / slope, 9)
    return None
