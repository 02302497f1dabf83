"""Check the arithmetic that a step states. A slip is a hard fact, so any fair reading that makes it true excuses it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from trajeval.analysis.prose.expressions import Expression, Operation, evaluate, worth
from trajeval.analysis.prose.formulas import Formula
from trajeval.analysis.prose.numbers import Number, same_value


class Slip(Struct, frozen=True):
    """A false equation: `expression` is worth `computed`, and the step says `stated`."""

    expression: str
    computed: float
    stated: float


# Minutes to hours, cents to dollars, inches to feet and the like, which people convert without saying so.
_CONVERSIONS = (7, 12, 16, 24, 60, 100, 1000, 3600, 10**6)
_OTHER_ARITHMETIC = re.compile(
    r"mod\b|modulo|\bbase[- ]\$?(?:\d|two|eight|\\)|binary|\d ?[ap]\.?m\b|o'clock", re.IGNORECASE
)
_DISOWNED = re.compile(
    r"[^.]{0,40}?\.?[^.]{0,30}?(?:\b(?:false|not (?:true|possible|valid|correct)|impossible|incorrect|wrong)\b|contradict)"
)
_REMAINDER = re.compile(r"[^.=]{0,30}?(?:remainder|left over|\b[rR] ?\d)")


def equations(formulas: list[Formula]) -> Iterator[tuple[Formula, Formula]]:
    """Each pair of formulas that an equals sign joins."""
    return ((left, right) for left, right in pairwise(formulas) if right.relation)


def find_slips(text: str, formulas: list[Formula]) -> list[Slip]:
    """The false equations among the formulas of `text`."""
    return [
        Slip(text[left.start : left.end], left.value, right.value)
        if isinstance(left.expression, Operation)
        else Slip(text[right.start : right.end], right.value, left.value)
        for left, right in equations(formulas)
        if not same_value(left.value, right.value) and _is_checkable(left, right) and not _is_excused(text, left, right)
    ]


def _is_checkable(left: Formula, right: Formula) -> bool:
    if left.unknowns or right.unknowns or not (left.certain and right.certain):
        return False
    if isinstance(left.expression, Operation):
        return True
    # "2 hours = 120 minutes" converts and "Day 2 = 3 + 4" labels, but "3/4 = 0.8" calculates.
    return (
        not (left.units or right.units) and left.numbers[0].parts is not None and isinstance(right.expression, Number)
    )


def _is_excused(text: str, left: Formula, right: Formula) -> bool:
    if any(_rounds_to(value, left, right) for value in _readings(text, left, right)):
        return True
    # "3 + 4 = 7 * 2 = 14" carries on from its result.
    if isinstance(right.expression, Operation) and same_value(left.value, worth(right.numbers[0])):
        return True
    return bool(_REMAINDER.match(text, right.end) or _DISOWNED.match(text, right.end) or _OTHER_ARITHMETIC.search(text))


def _readings(text: str, left: Formula, right: Formula) -> Iterator[float]:
    """What the left side may be worth, in the units of the right."""
    yield left.value
    if any(number.percent for number in left.numbers + right.numbers):
        plain = evaluate(left.expression, lambda leaf: leaf.value if isinstance(leaf, Number) else 0.0)
        yield from (left.value * 100, left.value / 100, plain or 0.0, (plain or 0.0) / 100)
        yield from _with_markup(left.expression)
    if right.units and right.units[0].split()[:1] not in [unit.split()[:1] for unit in left.units]:
        for factor in _CONVERSIONS if left.units else (100, 10**3, 10**6):
            yield from (left.value * factor, left.value / factor)
    if len(set(left.units)) > 1:  # "9.5 GHz / 1.58 MHz"
        yield from (left.value * 1000, left.value / 1000)
    if "cent" in text:
        yield from (left.value * 100, left.value / 100)
    if any(number.scale > 1 for number in left.numbers + right.numbers):  # "84 / 12 = 7 dozen"
        bare = evaluate(left.expression, lambda leaf: worth(leaf) / (leaf.scale if isinstance(leaf, Number) else 1))
        yield (bare or 0.0) * right.numbers[0].scale


def _with_markup(expression: Expression) -> Iterator[float]:
    """The everyday sense of "50 + 10%"."""
    if isinstance(expression, Operation) and expression.symbol in "+-":
        base, rate = expression.operands
        if isinstance(rate, Number) and rate.percent and (value := evaluate(base, worth)):
            yield value * (1 + worth(rate) * (1 if expression.symbol == "+" else -1))


def _rounds_to(value: float, left: Formula, right: Formula) -> bool:
    error = abs(value - right.value)
    if error <= 1e-9 * abs(value) + 1e-12 or (right.relation == "≈" and error <= 0.05 * abs(value)):
        return True
    if isinstance(right.expression, Number):
        place = right.expression.precision / (100 if right.expression.percent else 1)
        if error < place * 0.999:  # Up or down: 7 / 2 buses is 4, and 7 / 2 whole pies is 3.
            return True
    rounded = left.numbers if isinstance(right.expression, Number) else left.numbers + right.numbers
    # An operand that was itself rounded, as in "0.33 * 900 = 300", passes its error on.
    return error <= abs(value) * sum(_slack(number, right) for number in rounded)


def _slack(number: Number, right: Formula) -> float:
    if not number.value or number.precision >= 1:
        return 0.0
    if number.precision == 0:
        return 1e-3 if number.spelling == "words" and number.value > 3 else 0.0  # π, taken as 3.14.
    repeats = f"{number.value:g}".endswith(("33", "67", "66"))
    if repeats or number.precision < 0.01 or isinstance(right.expression, Operation):
        return min(number.precision / abs(number.value), 0.02)
    return 0.0
