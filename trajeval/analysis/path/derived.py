"""Whether a number that stands in no source follows from some by arithmetic.

With enough operands any number can be reached by chance. So the more digits a number has, the wider the search, and a
short one gets a wide search only where its sentence speaks of a calculation.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, combinations, islice
from typing import Any

from trajeval.analysis.flow import as_quantity
from trajeval.analysis.path.cues import cue
from trajeval.analysis.path.sources import Passage, Sources, within
from trajeval.analysis.path.statements import Fact, Sentence
from trajeval.analysis.path.timing import is_elapsed, is_worked_out

_CALCULATED = cue(
    r"""\b(?:\w*total\w*|sum|difference|average|mean|median|combined|altogether|overall|together|remain\w*|left
    |more|less|fewer|extra|additional|increase\w*|decrease\w*|grow\w*|grew|rose|fell|drop\w*|up|down|change
    |higher|lower|cheaper|sav(?:e|es|ed|ings?)|refund\w*|owe\w*|due|pay\w*|paid|charge\w*|balance|amount|net
    |after|each|per|both|all|range|comes? to|costs?|calculat\w+|including|cover\w*|appl(?:y|ied)
    |us(?:e|ed|ing)|credit|share|worth|makes|so)\b|[=×+]"""
)
_CONVERSIONS: dict[str | None, tuple[float, ...]] = {
    "time": (60, 1440, 3600, 86400, 24, 7, 1000),
    "calendar": (12, 30),
    "percent": (100,),
    "data": (1e3, 1e6, 1e9, 2**10, 2**20, 2**30),
    "length": (1e3, 100, 1609.344, 1.609344, 2.54, 25.4, 0.3048),
    "mass": (1e3, 2.20462),
    "speed": (1.609344, 3.6, 2.23694, 1.852),
}
_MONEY = ("dollar", "euro", "sterling", "yen", "rupee")
_OPERANDS = 40
_ADDENDS = 12
_FEW_OPERANDS = 4
_TWO_STEP_OPERANDS = 8
_SMALL_COUNT = 10
_LONGEST_QUESTION = 1000


class Derivations:
    """The values that follow from a run's sources."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._stated: list[tuple[int, float]] = []

    def note(self, fact: Fact, at: int) -> None:
        """Keep a number that the agent stated and had grounds for, since it may go on to calculate with it."""
        if fact.kind == "number":
            self._stated.append((at, fact.value))

    def explain(self, fact: Fact, sentence: Sentence, at: int, beside: list[float], chosen: bool = False) -> bool:
        """`beside` are the sentence's sound numbers. `chosen` is for an argument, which comes without words."""
        if fact.readings:
            return is_worked_out(fact, sentence, self._sources, at, chosen)
        if fact.kind != "number":
            return False
        if fact.is_result or self._is_restated(fact, at, chosen) or self._is_aggregate(fact, at):
            return True
        if fact.dimension in ("time", "calendar") and is_elapsed(fact, sentence, self._sources, at):
            return True
        stated, seen, totals = self._operands(at)
        nearest = list(dict.fromkeys([*beside, *stated, *seen, *totals]))
        # How many other numbers could have been written in its place.
        resolution = fact.value / (2 * fact.slack)
        is_calculated = chosen or sentence.has(_CALCULATED)
        if fact.dimension == "percent":
            return _is_percentage(fact, nearest if is_calculated else beside + stated[:_SMALL_COUNT])
        if is_calculated and _is_sum(fact, stated[:_ADDENDS]):
            return True
        is_wide = is_calculated and (chosen or fact.dimension not in ("time", "calendar"))
        least = max(len(beside), _FEW_OPERANDS * (1 + is_calculated))
        one_step = nearest if is_wide else nearest[: max(least, int(resolution**0.5 / 4))]
        if _reaches(fact, one_step, one_step) or _is_multiple(fact, one_step if is_wide else beside):
            return True
        if _is_scaled(fact, seen if fact.dimension in _MONEY else nearest[: 2 * _FEW_OPERANDS], stated, seen):
            return True
        few = nearest[: min(int(resolution ** (1 / 3) / (2 if is_calculated else 4)), _TWO_STEP_OPERANDS)]
        return _reaches(fact, few, [result for a, b in combinations(few, 2) for result in _results(a, b)])

    def needs_no_lookup(self, fact: Fact, at: int) -> bool:
        """Whether a number follows from the user's own."""
        given = Passage(" ".join(self._sources.run.said_before(at, 1))[:_LONGEST_QUESTION], at).numbers[:_ADDENDS]
        return fact.kind == "number" and _reaches(fact, given, given)

    def _is_restated(self, fact: Fact, at: int, chosen: bool) -> bool:
        """A visible number in another unit."""
        value, slack, dimension = fact.value, fact.slack, fact.dimension
        factors = (100,) if dimension in _MONEY else _CONVERSIONS.get(dimension, (60, 100, 1000) * chosen)
        forms = [(value * factor, 1e-6 if dimension in _MONEY else slack * factor) for factor in factors]
        forms += [(value / factor, slack / factor) for factor in factors if dimension not in _MONEY]
        if dimension in ("celsius", "fahrenheit", "angle"):
            forms += [(abs(sign * value * 1.8 + 32), 1) for sign in (1, -1)] + [(abs(value - 32) / 1.8, 0.5)]
            forms += [(value + 273.15, 0.5)] if dimension == "celsius" else []
        if dimension in ("time", "calendar"):  # Else 45 days would be any number from 6.4 to 6.5, or from 3.7 to 3.8.
            forms = [(form, min(own, form / 100)) for form, own in forms]
        return any(self._sources.has_number(form, own, at) for form, own in forms)

    def _is_aggregate(self, fact: Fact, at: int) -> bool:
        """A sum or mean of a result's column, or a count of some of its items."""
        recent = [self._aggregates[step] for step in self._sources.run.calls_before(at, _OPERANDS)]
        if fact.unit is None and fact.value.is_integer() and fact.value <= max([3, *(size for size, _ in recent)]):
            return True
        return any(within(totals, fact.value - fact.slack, fact.value + fact.slack) for _, totals in recent)

    @cached_property
    def _aggregates(self) -> dict[int, tuple[int, list[float]]]:
        """For each call, how many items its tool has given so far, and the sums and means of its columns."""
        run, aggregates = self._sources.run, {}
        sums: dict[tuple[str, str], float] = defaultdict(float)
        lengths, items = Counter[tuple[str, str]](), Counter[str]()
        for step, call in run.calls.items():
            output = run.output(step)
            columns: dict[str, list[float]] = defaultdict(list)
            items[call.name] += max(
                _gather(output, "", columns), 1 + sum(map(output.count, "\n,;")) if type(output) is str else 1
            )
            totals: set[float] = set()
            for path, column in columns.items():
                sums[call.name, path] += sum(column)
                lengths[call.name, path] += len(column)
                totals |= {sum(column), sum(column) / len(column), sums[call.name, path]}
                totals.add(sums[call.name, path] / lengths[call.name, path])
            aggregates[step] = items[call.name], sorted(map(abs, totals))
        return aggregates

    def _operands(self, at: int) -> tuple[list[float], list[float], list[float]]:
        """The numbers last spoken of, those last seen, and the latest totals, each newest first."""
        end = bisect_left(self._stated, (at + 1,))
        stated = (value for _, value in reversed(self._stated[max(end - 2 * _OPERANDS, 0) : end]))
        seen = chain.from_iterable(passage.numbers for passage in self._sources.recent(at))
        calls = reversed(self._sources.run.calls_before(at, _OPERANDS))
        totals = chain.from_iterable(self._aggregates[step][1] for step in calls)
        return _first(stated), _first(seen), _first(totals)


def _first(numbers: Iterable[float]) -> list[float]:
    return [number for number in dict.fromkeys(islice(numbers, 2 * _OPERANDS)) if number][:_OPERANDS]


def _results(a: float, b: float) -> Iterator[float]:
    if a and b:
        yield from (a + b, abs(a - b), a * b, a / b, b / a, a * b / 100)
        yield from (x * (1 + sign * y / 100) for x, y in ((a, b), (b, a)) for sign in (1, -1) if y < 100)


def _reaches(fact: Fact, operands: list[float], others: list[float]) -> bool:
    """Whether one operation on an operand and one of `others` gives the number."""
    pool = sorted(others)
    low, high = fact.value - fact.slack, fact.value + fact.slack
    # A short whole number lies near some product or quotient by chance, so it has to be met exactly.
    is_short = fact.slack * 200 > fact.value
    least, most = (fact.value - 1e-9, fact.value + 1e-9) if is_short else (low, high)
    for a in filter(None, operands):
        factors = [a, 1 / a, 100 / a, *([1 / (1 + a / 100), 1 / (1 - a / 100)] if a < 100 else [])]
        ranges = [(a + low, a + high), (low - a, high - a), (a - high, a - low)]
        ranges += [(least * factor, most * factor) for factor in factors]
        if any(within(pool, *bounds) for bounds in ranges):
            return True
    return False


def _is_percentage(fact: Fact, operands: list[float]) -> bool:
    """One operand as a share of another, the rise or fall from one to another, or a sum or difference of two."""
    pool = sorted(operands)
    low, high = (fact.value - fact.slack) / 100, (fact.value + fact.slack) / 100
    for a in filter(None, [*pool, 100]):
        ranges = [(a * low, a * high), (a * (1 + low), a * (1 + high)), (a * (1 - high), a * (1 - low))]
        ranges += [(a - 100 * high, a - 100 * low), (100 * low - a, 100 * high - a)]
        if any(pool[place] != a for bounds in ranges for place in within(pool, *bounds)[:2]):
            return True
    return False


def _is_multiple(fact: Fact, operands: Iterable[float]) -> bool:
    """An operand for several people or items."""
    return any(abs(a * times - fact.value) <= fact.slack for a in operands for times in range(2, _SMALL_COUNT))


def _is_scaled(fact: Fact, amounts: list[float], stated: list[float], seen: list[float]) -> bool:
    """An amount for one person or for several, worked out for as many as were spoken of."""
    counts, bases = ([n for n in numbers[:_SMALL_COUNT] if 1 < n < _SMALL_COUNT] for numbers in (stated, seen))
    factors = [count / base for count in counts for base in (1, *bases) if base != count]
    return any(abs(amount * factor - fact.value) < 1e-6 for amount in amounts for factor in factors)


def _is_sum(fact: Fact, addends: list[float]) -> bool:
    sums = {0.0}
    for addend in addends:
        sums |= {total + addend for total in sums if total + addend <= fact.value + fact.slack}
    pool = sorted(sums)
    return any(within(pool, (fact.value - fact.slack) / k, (fact.value + fact.slack) / k) for k in range(1, 6))


def _gather(value: Any, path: str, columns: dict[str, list[float]], depth: int = 0) -> int:
    """Collect the numbers of a result by column, and return the size of its longest collection."""
    if not isinstance(value, list | dict) or depth > 20:
        if (quantity := as_quantity(value)) is not None:
            columns[path].append(quantity)
        return 0
    # A mapping whose values are all of one type is a table keyed by date or by id.
    is_table = isinstance(value, list) or len(set(map(type, value.values()))) == 1
    items = value.items() if isinstance(value, dict) else (("", item) for item in value)
    sizes = [_gather(item, path if is_table else f"{path}.{key}", columns, depth + 1) for key, item in items]
    return max([len(value) * is_table, *sizes])
