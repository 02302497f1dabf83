"""Whether a date, a time or a duration that stands in no source follows from some by the calendar or the clock."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import combinations, islice, product

from trajeval.analysis.path.cues import cue
from trajeval.analysis.path.sources import Sources
from trajeval.analysis.path.statements import Fact, Sentence
from trajeval.analysis.prose.moments import Moment
from trajeval.analysis.prose.numbers import find_numbers

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_IN = {"day": 1, "night": 1, "week": 7, "fortnight": 14, "month": 30.44, "quarter": 91.3, "year": 365.25}
_MINUTES_IN = {"min": 1, "minute": 1, "duration": 1, "hr": 60, "hour": 60}
_PERIOD, _LENGTH = (cue(rf"(?<![a-z])({'|'.join(units)})s?(?![a-z])") for units in (_DAYS_IN, _MINUTES_IN))
_NEXT_DAY = cue(r"\b(?:today|tonight|tomorrow|yesterday|overnight|(?:next|following|previous) (?:day|morning))\b|\+1\b")
_ZONE = re.compile(r"\b(?:[ECMPBIJ][SD]?T|CES?T|AE[SD]T|UTC|GMT|[Tt]ime ?zone|[A-Z]\w+ time|local time|your time)\b")
_GAP = cue(r"\b(?:free|slots?|available|open|gap|leave|arrive)\b")
_ELAPSED = cue(
    r"""\b(?:ago|since|old|aged?|late|early|later|earlier|overdue|until|left|remain\w*|away|apart|been|layover|duration
    |lasts?|lasting|takes?|took|between|in|for|than|over|time|gap|free|long)\b"""
)
_MOST = 40
_NUMBER_REACH = 25
_LONGEST_TEXT = 2000


def is_worked_out(fact: Fact, sentence: Sentence, sources: Sources, at: int, chosen: bool) -> bool:
    """Whether a date or a time lies where the words around it say, counting from a visible one."""
    asked = " ".join(text[:_LONGEST_TEXT] for text in sources.run.said_before(at, 3)).lower()
    if fact.kind == "time":
        return _is_shifted_time(fact, sentence, sources, at, chosen)
    # Today's date is seldom in a trace, though the agent was told it.
    if not any(moment[0] for moment in sources.instructions.moments["date"]) and not sentence.is_sourced:
        is_relative = (
            _NEXT_DAY.search(f"{asked} {sentence.text}")
            or _PERIOD.search(asked)
            or any(day in asked for day in _WEEKDAYS)
        )
        if is_relative and (chosen or not any(sources.moments("date", at))):
            return True
    context = _context(sentence, sources, at)
    spans = [*_spans(context), *([(1, 0)] if _NEXT_DAY.search(context) else [])]
    for known, (year, month, number) in product(_days(sources, at), fact.readings):
        if (day := _day((year or known.year, month, number or 1))) is None:
            continue
        gap = abs((day - known).days)
        if any(abs(gap - span) <= (slack if number else 31) for span, slack in spans):
            return True
        if gap < 14 and _WEEKDAYS[day.weekday()] in asked:
            return True
        if not sentence.is_sourced and _is_edge_of_period(day, gap, asked):
            return True
    return False


def _context(sentence: Sentence, sources: Sources, at: int) -> str:
    texts = [sentence.text, *sources.run.said_before(at, 3), *(passage.text for passage in sources.recent(at)[:3])]
    return " ".join(text[:_LONGEST_TEXT] for text in texts)


def _amounts(units: re.Pattern[str], text: str) -> Iterator[tuple[float, str, str]]:
    """Each amount of a unit, as in "3 days" or `"days": 3`, with the unit and the words before it."""
    for match in islice(units.finditer(text), _MOST):
        lead, tail = text[max(match.start() - _NUMBER_REACH, 0) : match.start()], text[match.end() :][:_NUMBER_REACH]
        numbers = find_numbers(tail)[:1] if tail.startswith('":') else find_numbers(lead)
        is_one = not numbers or lead.endswith((" a ", " an ", "next ", "last "))
        for count in [abs(number.value) for number in numbers] + [1] * is_one:
            yield count, match[1].lower(), lead


def _spans(text: str) -> Iterator[tuple[float, float]]:
    """Each stretch of time that a text names, in days, with how loosely it may be counted."""
    for count, unit, lead in _amounts(_PERIOD, text):
        if "business" in lead or "working" in lead:
            yield count * 1.4, 2
        else:
            yield count * _DAYS_IN[unit], 1 if _DAYS_IN[unit] <= 14 else 3


def _is_edge_of_period(day: date, gap: int, asked: str) -> bool:
    """As "next week" starts on a Monday, and "last month" ends on its last day."""
    periods = {period.lower() for period in _PERIOD.findall(asked)}
    if gap < 14 and ("week" in periods or "weekend" in asked) and day.weekday() in (0, 4, 5, 6):
        return True
    is_month_edge = day.day == 1 or (day < date.max and (day + timedelta(1)).day == 1)
    return is_month_edge and any(gap <= 2 * _DAYS_IN[period] for period in periods if _DAYS_IN[period] > 30)


def _is_shifted_time(fact: Fact, sentence: Sentence, sources: Sources, at: int, chosen: bool) -> bool:
    known = _minutes(sources, at)
    if known and (chosen or sentence.has(_GAP)):
        return True
    lengths = {count * _MINUTES_IN[unit] for count, unit, _ in _amounts(_LENGTH, _context(sentence, sources, at))}
    lengths |= {a + b for a, b in combinations(lengths, 2)}
    is_zoned = any(map(_ZONE.search, [sentence.text, *sources.run.said_before(at, 1)]))
    gaps = {abs(_minute(reading) - minute) for reading in fact.readings for minute in known}
    return not gaps.isdisjoint(lengths) or (is_zoned and any(gap % 30 == 0 for gap in gaps))


def is_elapsed(fact: Fact, sentence: Sentence, sources: Sources, at: int) -> bool:
    """Whether a duration is the time between two visible dates or times of day."""
    if not fact.unit or not sentence.has(_ELAPSED):
        return False
    seconds = fact.unit.size * (2_629_800 if fact.dimension == "calendar" else 1)
    spans: list[float] = []
    if seconds >= 3600:
        spans += [abs((b - a).days) * 86400 for a, b in combinations(_days(sources, at), 2)]
    if fact.dimension == "calendar":
        years = [number for passage in sources.recent(at) for number in passage.numbers[:_MOST] if 1000 < number < 2200]
        spans += [abs(b - a) * 12 * 2_629_800 for a, b in combinations(years[:_MOST], 2)]
    if seconds <= 3600:  # "2 hours 15 minutes" gives the minutes left over.
        spans += [(b - a) % clock * 60 for a, b in product(_minutes(sources, at), repeat=2) for clock in (1440, 60)]
    return any(abs(span / seconds - fact.value) <= max(fact.slack, 1) for span in spans)


def _days(sources: Sources, at: int) -> list[date]:
    """The visible days. One that comes without a year takes the first that is known."""
    moments = list(islice(dict.fromkeys(sources.moments("date", at)), _MOST))
    usual = next((year for year, _, _ in moments if year), 2000)
    return [day for year, month, number in moments if (day := _day((year or usual, month, number)))]


def _minutes(sources: Sources, at: int) -> list[int]:
    return list(islice(dict.fromkeys(map(_minute, sources.moments("time", at))), _MOST))


def _minute(moment: Moment) -> int:
    return (moment[0] or 0) * 60 + (moment[1] or 0)


def _day(moment: Moment) -> date | None:
    year, month, day = moment
    try:
        return date(year or 0, month or 0, day or 0)
    except ValueError:
        return None
