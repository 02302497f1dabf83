"""The working that a step shows: which values it mentions, which it combines, and which it produces."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse

from msgspec import Struct

from trajeval.analysis.prose.algebra import Equation, read_equations
from trajeval.analysis.prose.arithmetic import Slip, find_slips
from trajeval.analysis.prose.expressions import Operation
from trajeval.analysis.prose.formulas import Formula, find_formulas
from trajeval.analysis.prose.numbers import Number, find_numbers
from trajeval.analysis.prose.remainders import remainder_slips
from trajeval.analysis.prose.words import content_words


class Calculation(Struct):
    """An expression and its result: the stated one, or else the true one. Values are `rounded`."""

    expression: Operation
    written: str
    operands: list[float]
    result: float


class Working(Struct):
    """One step, read.

    Attributes:
        mentions: Each value as written, with what else it may stand for: 20% for 0.2, 3/4 for 3 and 4.
        values: All of those, and the results.
        results: Of its calculations, and of solving its equations.
    """

    text: str
    words: frozenset[str]
    numbers: list[Number]
    mentions: dict[float, tuple[float, ...]]
    values: set[float]
    results: list[float]
    formulas: list[Formula]
    calculations: list[Calculation]
    equations: list[Equation]
    slips: list[Slip]

    def is_among(self, value: float, values: set[float]) -> bool:
        """Whether one of its values is among `values`, in any of its senses."""
        senses = self.mentions.get(value)
        return value in values or bool(senses and values.issuperset(senses))


_MAX_REMEMBERED = 2000
_POINTER = re.compile(r"\b[Ss]teps? \d{1,3}\b")


def rounded(value: float) -> float:
    """The form in which values are compared across steps, so that 21.82 is still 21.818."""
    if value.is_integer():
        return value
    return round(value, 2) if abs(value) >= 0.1 else float(f"{value:.2g}")


def read_working(text: str) -> Working:
    """The result is shared between callers, so it must not be changed."""
    return _remembered(text) if len(text) <= _MAX_REMEMBERED else _read(text)


def _read(text: str) -> Working:
    numbers = find_numbers(text)
    formulas = find_formulas(text, numbers)
    if "tep" in text:
        pointers = {match.end() for match in _POINTER.finditer(text)}
        numbers = [number for number in numbers if number.end not in pointers]
    mentions = {rounded(number.value): _senses(number) for number in numbers}
    values = set(mentions).union(*mentions.values())
    words = frozenset(filterfalse(str.isdigit, content_words(text)))
    if not formulas:
        return Working(text, words, numbers, mentions, values, [], [], [], [], remainder_slips(text))
    calculations = list(_calculations(text, formulas))
    equations = read_equations(text, formulas)
    results = [calculation.result for calculation in calculations]
    results += [rounded(equation.root) for equation in equations if equation.root is not None]
    values.update(results)
    slips = find_slips(text, formulas) + remainder_slips(text)
    return Working(text, words, numbers, mentions, values, results, formulas, calculations, equations, slips)


# One question and reference serve many runs.
_remembered = lru_cache(maxsize=2048)(_read)


def _senses(number: Number) -> tuple[float, ...]:
    if number.percent:
        return (rounded(number.value / 100),)
    if number.scale > 1:
        return (rounded(number.value / number.scale), number.scale)
    return number.parts or ()


def _calculations(text: str, formulas: list[Formula]) -> Iterator[Calculation]:
    for chain in _chains(formulas):
        sides = [formula for formula in chain if not formula.unknowns]
        first = next((side for side in sides if isinstance(side.expression, Operation)), None)
        if first is None or not isinstance(first.expression, Operation):
            continue
        written, last = text[first.start : first.end], sides[-1]
        if len(chain) == 1 and (not first.certain or written.replace("-", "").isdigit()):  # "4-6" is a range.
            continue
        result = rounded(last.expression.value if isinstance(last.expression, Number) else last.value)
        yield Calculation(first.expression, written, [rounded(number.value) for number in first.numbers], result)


def _chains(formulas: list[Formula]) -> list[list[Formula]]:
    chains: list[list[Formula]] = []
    for formula in formulas:
        if formula.relation:
            chains[-1].append(formula)
        else:
            chains.append([formula])
    return chains
