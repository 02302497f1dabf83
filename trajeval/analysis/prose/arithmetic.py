"""Check the arithmetic that a step states. A slip is a hard fact, so any fair reading that makes it true excuses it."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from trajeval.analysis.prose.expressions import Expression, Operation, Variable, evaluate, worth
from trajeval.analysis.prose.formulas import Formula
from trajeval.analysis.prose.numbers import Number, same_value
from trajeval.analysis.prose.units import find_unit


class Slip(Struct, frozen=True):
    """A false equation: `expression` is worth `computed`, and the step says `stated`."""

    expression: str
    computed: float
    stated: float


# Minutes to hours, cents to dollars, inches to feet and the like, which people convert without saying so.
_CONVERSIONS = (7, 12, 16, 24, 60, 100, 1000, 3600, 10**6)
_OTHER_ARITHMETIC = re.compile(
    r"mod\b|modulo|\bbase[- ]\$?(?:\d|two|eight|\\)|binary|\d ?[ap]\.?m\b|o'clock|\d{4}-\d\d-\d\d|[x×] 10-\d",
    re.IGNORECASE,
)
_DISOWNED = re.compile(
    r"[^.]{0,40}?\.?[^.]{0,30}?"
    r"(?:\b(?:false|not (?:true|possible|valid|correct)|impossible|incorrect|wrong)\b|contradict)"
)
_UNIT_AFTER = re.compile(r" ?([^\W\d_]{1,12})\b")
_REMAINDER = re.compile(r"[^.=]{0,30}?(?:remainder|left over|\b[rR] ?\d)")


def equations(formulas: list[Formula]) -> Iterator[tuple[Formula, Formula]]:
    """Each pair of formulas that an equals sign joins."""
    return ((left, right) for left, right in pairwise(formulas) if right.relation)


def find_slips(text: str, formulas: list[Formula]) -> list[Slip]:
    """The false equations among the formulas of `text`."""
    return [
        _slip(text, left, right)
        for left, right in equations(formulas)
        if not same_value(left.value, right.value) and _is_checkable(left, right) and not _is_excused(text, left, right)
    ]


def _slip(text: str, left: Formula, right: Formula) -> Slip:
    worked, claimed = (left, right) if isinstance(left.expression, Operation) else (right, left)
    written = text[worked.start : worked.end]
    if isinstance(claimed.expression, Number) and claimed.expression.percent:
        in_percent = any(number.value == 100 and not number.percent for number in worked.numbers)
        return Slip(written, worked.value * (1 if in_percent else 100), claimed.expression.value)
    return Slip(written, worked.value, claimed.value)


def is_disowned(text: str, end: int) -> bool:
    """Whether the text goes on to call false what it stated before `end`."""
    return bool(_DISOWNED.match(text, end))


def _is_checkable(left: Formula, right: Formula) -> bool:
    if left.unknowns or right.unknowns or not (left.certain and right.certain):
        return False
    if isinstance(left.expression, Operation):
        return not _divides_by_scientific(left.expression)
    # "2 hours = 120 minutes" converts and "Day 2 = 3 + 4" labels, but "3/4 = 0.8" calculates.
    return (
        not (left.units or right.units) and left.numbers[0].parts is not None and isinstance(right.expression, Number)
    )


def _divides_by_scientific(expression: Operation) -> bool:
    """Whether it ends as "1 / 1.6 * 10^-19" does, which is read in two ways."""
    first, last = expression.operands[0], expression.operands[-1]
    is_power = isinstance(last, Operation) and last.symbol == "^"
    return expression.symbol == "*" and is_power and isinstance(first, Operation) and first.symbol == "/"


def _is_excused(text: str, left: Formula, right: Formula) -> bool:
    if _rounds_to(left.value, left, right):
        return True
    # A converted value must come close: rounding 3 / 7 up would excuse "18 / 6 = 1 week".
    close = (value for value in _readings(text, left, right) if abs(value - right.value) <= 0.1 * abs(value))
    if any(_rounds_to(value, left, right) for value in close):
        return True
    # "3 + 4 = 7 * 2 = 14" carries on from its result.
    if isinstance(right.expression, Operation) and same_value(left.value, worth(right.numbers[0])):
        return True
    for reading in (_as_product, _as_thousands):
        first, second = (evaluate(side.expression, reading) for side in (left, right))
        if first is not None and second is not None and same_value(first, second):
            return True
    return bool(_REMAINDER.match(text, right.end) or is_disowned(text, right.end) or _OTHER_ARITHMETIC.search(text))


def _as_product(leaf: Number | Variable) -> float:
    """A number before a fraction may multiply it, and not make a mixed number."""
    is_mixed = isinstance(leaf, Number) and leaf.precision == 0 and leaf.parts is None
    return worth(leaf) // 1 * (worth(leaf) % 1) if is_mixed else worth(leaf)


def _as_thousands(leaf: Number | Variable) -> float:
    """Much of the world writes 1200 as "1.200"."""
    return worth(leaf) * (1000 if isinstance(leaf, Number) and same_value(leaf.precision, 0.001) else 1)


def _readings(text: str, left: Formula, right: Formula) -> Iterator[float]:
    """What else the left side may be worth, in the units of the right."""
    if any(number.percent for number in left.numbers + right.numbers):
        plain = evaluate(left.expression, lambda leaf: leaf.value if isinstance(leaf, Number) else 0.0)
        yield from (left.value * 100, left.value / 100, plain or 0.0, (plain or 0.0) / 100)
        yield from _with_markup(left.expression)
    if right.units and right.units[0].split()[:1] not in [unit.split()[:1] for unit in left.units]:
        for factor in _CONVERSIONS if left.units else (100, 10**3, 10**6):
            yield from (left.value * factor, left.value / factor)
    if len(set(left.units)) > 1:  # "9.5 GHz / 1.58 MHz"
        yield from (left.value * 1000, left.value / 1000)
    yield from _in_mixed_units(text, left, right)
    if "°" in text or "circ" in text:
        yield from (math.radians(left.value), math.degrees(left.value), left.value % 360)
    if "cent" in text:
        yield from (left.value * 100, left.value / 100)
    if any(number.scale > 1 for number in left.numbers + right.numbers):  # "84 / 12 = 7 dozen"
        bare = evaluate(left.expression, lambda leaf: worth(leaf) / (leaf.scale if isinstance(leaf, Number) else 1))
        yield (bare or 0.0) * right.numbers[0].scale


def _in_mixed_units(text: str, left: Formula, right: Formula) -> Iterator[float]:
    """The sense of "2 kg + 500 g = 2500 g", in which each number counts in its own unit."""
    words = {n.start: word[1] for n in left.numbers + right.numbers if (word := _UNIT_AFTER.match(text, n.end))}
    units = {start: unit for start, word in words.items() if (unit := find_unit("inch" if word == "in" else word))}
    if len(set(units.values())) < 2 or len({unit.dimension for unit in units.values()}) > 1:
        return
    sizes = {start: unit.size for start, unit in units.items()}
    value = evaluate(left.expression, lambda n: worth(n) * (sizes.get(n.start, 1) if isinstance(n, Number) else 1))
    if value is not None:
        yield value / sizes.get(right.numbers[-1].start, 1)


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
