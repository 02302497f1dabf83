"""Equations with unknowns, examined by evaluating them at a few points rather than by rewriting them."""

from collections.abc import Mapping
from functools import partial

from msgspec import Struct

from trajeval.analysis.prose.arithmetic import equations
from trajeval.analysis.prose.expressions import evaluate, worth
from trajeval.analysis.prose.formulas import Formula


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

    def holds(self, known: Mapping[str, float]) -> bool:
        """Whether it is true, up to rounding, for these values of its unknowns."""
        left, right = _sides(self.left, self.right, known, 0)
        return abs(left - right) <= 2e-3 * max(abs(left), abs(right), 1e-6)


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
