"""Dates and times of day, in their usual spellings."""

import re

# Year, month and day, or hour, minute and second. A part that was not written is `None`.
type Moment = tuple[int | None, int | None, int | None]

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?:(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)|May)\b"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b"
_YEAR = r"[ ]?,?[ ]\d{4}\b"
DATE = rf"""\b(?:\d{{4}}[-/]\d\d?[-/]\d\d?(?:T(?=\d)|\b) | \d\d?(?:/\d\d?/|\.\d\d?\.|-\d\d?-)\d{{4}}\b
    | {_DAY}[ ](?:of[ ])?{_MONTH}(?:{_YEAR})? | {_MONTH}\.?(?:[ ](?:the[ ])?{_DAY}(?!:\d)(?:{_YEAR})?|{_YEAR}))"""
_HALF_DAY = r"[ ]?(?i:[ap]m\b|[ap]\.m\b\.?)"
TIME = rf"""(?<![\d:.])(?:(?:1[0-2]|0?[1-9])(?:[:.][0-5]\d){{0,2}}{_HALF_DAY}
    | [0-2]?\d(?::[0-5]\d){{1,2}}(?:Z\b|(?![\d:])))
    | \b(?i:noon|midday|midnight)\b"""
_DIGITS = re.compile(r"\d+")
_MONTH_NAME = re.compile(_MONTH)


def read_date(text: str) -> tuple[Moment, ...]:
    """The days that a match of `DATE` can mean: two for 3/4/2026, which countries read differently."""
    numbers = [int(digits) for digits in _DIGITS.findall(text)]
    if name := _MONTH_NAME.search(text):
        year = next((number for number in numbers if number > 31), None)
        day = next((number for number in numbers if number <= 31), None)
        return ((year, _MONTHS.index(name[0][:3].lower()) + 1, day),)
    first, second, third = numbers
    if text[:4].isdecimal():
        return ((first, second, third),)
    readings = dict.fromkeys([(third, first, second), (third, second, first)])
    return tuple(reading for reading in readings if reading[1] <= 12) or tuple(readings)


def read_time(text: str) -> tuple[Moment, ...]:
    """The times that a match of `TIME` can mean: two for 3:30, which may be in the afternoon."""
    lowered = text.lower()
    if lowered.isalpha():
        return ((0 if lowered == "midnight" else 12, 0, 0),)
    hour, minute, second = [*map(int, _DIGITS.findall(text)), 0, 0][:3]
    if "m" in lowered:
        return ((hour % 12 + 12 * ("p" in lowered), minute, second),)
    if 1 <= hour < 12 and not text.startswith("0") and not text.endswith("Z"):
        return (hour, minute, second), (hour + 12, minute, second)
    return ((hour, minute, second),)


def may_coincide(ours: tuple[Moment, ...], theirs: tuple[Moment, ...]) -> bool:
    """Whether some reading of each agrees in every part that both give."""
    return any(
        all(a is None or b is None or a == b for a, b in zip(one, other, strict=True))
        for one in ours
        for other in theirs
    )
