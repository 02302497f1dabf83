"""Whether a value that stands in no source follows from some by arithmetic.

With enough operands almost any number can be reached, so the search is wide only where the sentence speaks of a
calculation.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from itertools import combinations, islice, product
from typing import Any

from trajeval.analysis.flow import as_quantity
from trajeval.analysis.path.sources import Sources
from trajeval.analysis.path.statements import Fact, Statement
from trajeval.analysis.prose.moments import Moment

_CALCULATED = re.compile(
    r"""\b(?:\w*total\w*|sum|difference|average|mean|median|combined|altogether|overall|together|remain\w*|left|more|less
    |fewer|extra|additional|increase\w*|decrease\w*|grow\w*|grew|rose|fell|drop\w*|up|down|change|higher|lower|cheaper
    |sav(?:e|es|ed|ings?)|refund\w*|owe\w*|due|pay\w*|paid|charge\w*|balance|amount|net|after|each|per|both|all|rate
    |comes?\ to|costs?|calculat\w+|including|cover\w*|appl(?:y|ied)|us(?:e|ed|ing)|certificate|credit|share|of)\b|[=×+]""",
    re.I | re.X,
)
_APPROXIMATE = re.compile(r"(?:about|around|approximately|roughly|nearly|almost|over|under|than|~|≈)\W{0,4}$", re.I)
_RELATIVE_DAY = re.compile(
    r"\b(?:today|tomorrow|yesterday|tonight|(?:mon|tues|wednes|thurs|fri|satur|sun)day|fortnight|days?|weeks?|months?)\b",
    re.I,
)
_RELATIVE_TIME = re.compile(r"hour|minute|\bmins?\b|duration|\bfree\b|\bslot|time ?zone|\butc\b|local time", re.I)
_ELAPSED = re.compile(
    r"\b(?:ago|since|old|aged?|late|early|later|earlier|overdue|until|left|remain\w*|away|apart|been|layover|duration"
    r"|lasts?|lasting|takes?|took|between|in|for|than|over|time|gap)\b",
    re.I,
)
_CONVERSIONS = {"time": (60, 3600, 24, 7, 1000), "calendar": (12,), "percent": (100,), "data": (1e3, 1024, 1e6, 2**20)}
_CONVERSIONS |= {"length": (1e3, 100, 1.609344, 2.54, 0.3048), "mass": (1e3, 2.20462), "speed": (1.609344, 3.6)}
_MONEY = ("dollar", "euro", "sterling", "yen", "rupee")
_OPERANDS = 40
_ADDENDS = 12
_SMALL_COUNT = 10
_NEARBY_DAYS = 62


class Derivations:
    """The values that follow from a run's sources."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._stated: dict[float, None] = {}

    def note(self, fact: Fact) -> None:
        """Keep a number that the agent stated and had grounds for, since it may go on to calculate with it."""
        if fact.number:
            self._stated.pop(abs(fact.number.value), None)
            self._stated[abs(fact.number.value)] = None

    def explain(self, fact: Fact, statement: Statement, before: int, chosen: bool = False) -> bool:
        """`chosen` is for a call's argument, which comes without words that would show a calculation."""
        if fact.kind == "date":
            return self._is_relative_day(fact, statement.sentence(fact.start), before, chosen)
        if fact.kind == "time":
            return self._is_shifted_time(statement.sentence(fact.start), before)
        return fact.number is not None and self._explain_number(fact, statement, before, chosen)

    def _explain_number(self, fact: Fact, statement: Statement, before: int, chosen: bool) -> bool:
        assert fact.number
        lead = statement.text[max(fact.start - 20, 0) : fact.start]
        if lead.rstrip(" *\\").endswith(("=", "≈")):  # The working is shown, and its operands are checked.
            return True
        value, dimension = abs(fact.number.value), fact.unit and fact.unit.dimension
        slack = max(fact.number.precision / 2, value * 0.05 * bool(_APPROXIMATE.search(lead))) + 1e-9
        if self._is_restated(value, slack, dimension, before) or self._is_aggregate(fact, value, slack, before):
            return True
        start, end = statement.span(fact.start)
        near = statement.facts_between(start, end)
        beside = [abs(one.number.value) for one in near if one.number and abs(one.number.value) != value]
        if dimension in ("time", "calendar"):
            spans = self._spans(fact, statement, before)
            return _reaches(value, slack, beside, False) or any(abs(span - value) <= max(slack, 1) for span in spans)
        if chosen or dimension == "percent" or any(map(_CALCULATED.search, statement.frame(fact.start))):
            beside += self._operands(before)
            if dimension != "percent" and self._is_sum(value, slack):
                return True
        return _reaches(value, slack, beside, dimension == "percent")

    def _is_restated(self, value: float, slack: float, dimension: str | None, before: int) -> bool:
        """A visible number, rounded or in another unit."""
        factors = (100,) if dimension in _MONEY else _CONVERSIONS.get(dimension or "", ())
        forms = [(value, slack), *((value * k, slack * k) for k in factors)]
        forms += [(value / k, min(slack / k, value / k / 100)) for k in factors if dimension not in _MONEY]
        if dimension in ("celsius", "fahrenheit", "angle"):
            forms += [(value * 1.8 + 32, 1), ((value - 32) / 1.8, 0.5)]
        return any(self._sources.has_number(*form, before) for form in forms)

    def _is_aggregate(self, fact: Fact, value: float, slack: float, before: int) -> bool:
        """A sum or mean of a result's column, or a count of some of its items."""
        totals, longest = self._aggregates
        if fact.unit is None and value.is_integer() and any(s < before and value <= n for s, n in longest):
            return True
        return any(step < before and abs(total - value) <= slack for total, step in totals.items())

    @cached_property
    def _aggregates(self) -> tuple[dict[float, int], list[tuple[int, int]]]:
        run, totals, longest = self._sources.run, {}, [(-1, 1)]
        across: dict[tuple[str, str], float] = defaultdict(float)
        for count, (step, call) in enumerate(run.calls.items(), 1):
            output = run.output(step)
            columns: dict[str, list[float]] = defaultdict(list)
            size = max(count, _gather(output, "", columns), output.count("\n") + 1 if type(output) is str else 0)
            longest += [(step, size)] if size > longest[-1][1] else []
            for path, column in columns.items():
                across[call.name, path] += sum(column)
                for total in (sum(column), sum(column) / len(column), across[call.name, path]):
                    totals.setdefault(abs(total), step)
        return totals, longest

    def _operands(self, before: int) -> list[float]:
        """The numbers last spoken of, then those last seen."""
        seen = (number for number, step in self._sources.first_numbers.items() if step < before)
        totals = [total for total, step in self._aggregates[0].items() if step < before]
        return [*[*self._stated][-_OPERANDS:], *islice(seen, _OPERANDS), *totals[-_OPERANDS:]]

    def _is_sum(self, value: float, slack: float) -> bool:
        """A sum of numbers lately stated, perhaps for several people or items."""
        sums = {0.0}
        for addend in [*self._stated][-_ADDENDS:]:
            sums |= {total + addend for total in sums if total + addend <= value + slack}
        return any(abs(total * times - value) <= slack for total in sums for times in range(1, 6))

    def _spans(self, fact: Fact, statement: Statement, before: int) -> Iterator[float]:
        """The time between two visible dates or times of day, in the fact's unit."""
        assert fact.unit
        seconds = fact.unit.size * (2_629_800 if fact.unit.dimension == "calendar" else 1)
        if not _ELAPSED.search(statement.sentence(fact.start)):
            return
        if seconds >= 3600:
            days = {day for moment in self._sources.moments("date", before) if (day := _ordinal(moment))}
            yield from ((b - a) * 86400 / seconds for a, b in combinations(sorted(days)[-_OPERANDS:], 2))
        if seconds <= 3600:
            times = {(h or 0) * 60 + (m or 0) for h, m, _ in self._sources.moments("time", before)}
            for a, b in product(sorted(times)[:_OPERANDS], repeat=2):
                yield from ((b - a) % 1440 * 60 / seconds, (b - a) % 60 * 60 / seconds)

    def _is_relative_day(self, fact: Fact, sentence: str, before: int, chosen: bool) -> bool:
        """A day near a known one, where someone spoke of "next Friday" or "three days"."""
        if not (_RELATIVE_DAY.search(sentence) or self._first_relative_day < before):
            return False
        known = [(moment[0], day) for moment in self._sources.moments("date", before) if (day := _ordinal(moment))]
        return (chosen and not known) or any(
            abs((_ordinal((reading[0] or year, reading[1], reading[2] or 1)) or 0) - day) <= _NEARBY_DAYS
            for reading in fact.readings
            for year, day in known
        )

    def _is_shifted_time(self, sentence: str, before: int) -> bool:
        """A time worked out from a known one and a duration or a zone."""
        shifted = _RELATIVE_TIME.search(sentence) or self._first_relative_time < before
        return bool(shifted and self._sources.moments("time", before))

    @cached_property
    def _first_relative_day(self) -> float:
        said = self._sources.run.user_turns.items()
        return next((step for step, text in said if _RELATIVE_DAY.search(text)), float("inf"))

    @cached_property
    def _first_relative_time(self) -> float:
        seen = (passage for passage in self._sources.passages if passage is not self._sources.instructions)
        return next((passage.step for passage in seen if _RELATIVE_TIME.search(passage.text)), float("inf"))


def _reaches(value: float, slack: float, operands: Iterable[float], percent: bool) -> bool:
    """Whether one operation on two operands, or one operand times a small count, gives `value`."""
    pool = sorted(set(operands) - {0})

    def has(low: float, high: float) -> bool:
        index = bisect_left(pool, low)
        return index < len(pool) and pool[index] <= high

    low, high = value - slack, value + slack
    for a in pool:
        ranges = [(a + low, a + high), (low - a, high - a)]
        if percent:  # A share of `a`, or a rise or fall from it.
            ranges += [(a * (base + low / 100), a * (base + high / 100)) for base in (0, 1)]
            ranges += [(a * (1 - high / 100), a * (1 - low / 100))]
        else:
            ranges += [(low / a, high / a), (low / a * 100, high / a * 100)] if slack < 0.5 else [_exact(value / a)]
            ranges += [(low * a, high * a)] if slack < 0.5 else [_exact(value * a), _exact(value / a * 100)]
            if any(low <= a * times <= high for times in range(2, _SMALL_COUNT)):
                return True
        if any(has(*bounds) for bounds in ranges):
            return True
    return False


def _exact(value: float) -> tuple[float, float]:
    return value - 1e-9, value + 1e-9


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


def _ordinal(moment: Moment) -> int | None:
    year, month, day = moment
    try:
        return date(year or 0, month or 0, day or 0).toordinal()
    except ValueError:
        return None
