"""Numbers in text, in any spelling: 1,200.50, −8, 3e8, 2 million, 3/4, 1½, \\frac{1}{2}, twenty-one, two thirds."""

import re
import unicodedata
from typing import Literal

from msgspec import Struct

type Spelling = Literal["digits", "words", "ordinal"]


class Number(Struct, gc=False):
    """A number and where it stands. The span takes in its sign and any percent sign, but no unit.

    Attributes:
        value: As written, so 20 for "20%".
        spelling: `words` covers "twelve", "half" and "twice"; `ordinal` covers "5th" and "fifth".
        precision: The place of its last written digit: 0.01 for "3.14", 1 for "7", 0 for an exact fraction.
        parts: The numerator and denominator of a fraction.
        scale: What a word after the digits multiplied them by: 12 for "7 dozen".
    """

    value: float
    start: int
    end: int
    spelling: Spelling = "digits"
    precision: float = 1.0
    percent: bool = False
    parts: tuple[float, float] | None = None
    scale: int = 1


def _counted(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + place * step for place, word in enumerate(words.split())}


_UNITS = _counted("zero one two three four five six seven eight nine", 0)
_TEENS = _counted("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_TENS = _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_SMALL = _UNITS | _TEENS | _TENS
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
# "First" and "second" are left out: far more often they mean "to begin with" and a unit of time.
_ORDINALS = _counted("third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 3)
_DENOMINATORS = _ORDINALS | {"half": 2, "quarter": 4}
_MULTIPLES = {"twice": 2.0, "thrice": 3.0, "half": 0.5}

_BELOW_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(list(_UNITS)[1:])})\b)?|{'|'.join(_TEENS | _UNITS)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_FIRST_WORDS = [*_SMALL, *_SCALES, *_ORDINALS, *_MULTIPLES, "quarter"]
_VULGAR = "¼-¾⅐-⅞"

# Matched against lower-cased text. The look-ahead lets the engine skip most places at a glance.
_NUMBER = re.compile(
    rf"""(?=[\d.\\{_VULGAR}]|\b(?:{"|".join(sorted({word[:3] for word in _FIRST_WORDS}))}))(?:
      (?:(?<![\d.])(?P<whole>\d{{1,3}})[ ]?)?(?:
          (?P<vulgar>[{_VULGAR}])
        | \\[dt]?frac[ ]?(?P<top>\{{\d{{1,15}}\}}|\d)[ ]?(?P<bottom>\{{\d{{1,15}}\}}|\d)
        | (?<![\d/.,^a-z])(?P<over>\d{{1,2}})/(?P<under>[1-9]\d{{0,2}})(?![\d/^]|[.,]\d)(?:(?:th|rd)s?\b)?)
    | (?:(?<![a-z_\d])(?<!_\{{)|(?<=[\d ]x)|(?<=\\times)|(?<=\\cdot)|(?<=\\div)|(?<=\\sqrt))
      (?P<digits>(?:[1-9]\d{{0,2}}(?:(?:,(?:\\!)?|\{{,\}}|\\,|[\u202f\u2009])\d{{3}}(?!\d)){{1,20}}|\d++)(?:\.\d++)?
        |(?<![.)])\.\d++)
      (?P<exponent>e[-+]?\d{{1,2}}\b)?
      (?:(?P<nth>st|nd|rd|th)\b|[ ](?P<scale>{_SCALE}))?
    | \b(?<!/)(?P<words>(?:{_BELOW_100}|{_SCALE})(?:[- ]{_SCALE}(?:[ ](?:and[ ])?{_BELOW_100})?){{0,6}})
      (?:[- ](?P<share>{"|".join(_DENOMINATORS)})s?\b|(?P<and_half>[- ]and[- ]a[- ]half\b))?
    | \b(?P<half_dozen>half[- ](?:a[ ])?dozen)\b
    | \b(?P<single>{"|".join(_ORDINALS | _MULTIPLES)}|(?<=\ba[ ])quarter(?=[ ]of))\b
    )(?P<percent>[ ]?(?:\\?%|per[ ]?cent\b))?""",
    re.VERBOSE,
)
# A dash is a sign unless it joins or subtracts: "A-1042", "3-5", "84 -9".
_SIGN = re.compile(
    r"(?:(?<![\w)\]}%-])(?<![\d)%] )[-−–](?:\\?[$€£¥])?|\bnegative |(?:^|(?<=\bis )|(?<=\bwas )|(?<=\bto ))minus )\Z"
)
_SEPARATORS = re.compile(r"[^\d.]")
_MAX_DIGITS = 150  # With any exponent and scale, still within a float.


def find_numbers(text: str) -> list[Number]:
    """Every number in `text`, in order. Digits inside a name, as in "u7" or "H2O", are not numbers."""
    lowered = text.lower()
    if len(lowered) != len(text):
        lowered = text.replace("İ", "I").lower()  # The one letter whose lower case is longer would shift the spans.
    found: list[Number] = []
    for match in _NUMBER.finditer(lowered):
        start = match.start()
        numbers = _read(match)
        if not numbers:
            continue
        before = lowered[max(start - 2, 0) : start]
        signed = before.endswith(("-", "−", "–", "$", "€", "£", "¥", "e ", "s "))
        if signed and (sign := _SIGN.search(lowered, max(start - 9, 0), start)):
            numbers[0].value, numbers[0].start = -numbers[0].value, sign.start()
        numbers[-1].percent = match["percent"] is not None
        found += numbers
    return found


def same_value(a: float, b: float) -> bool:
    """Equal but for the noise of floating point."""
    return abs(a - b) <= 1e-9 * max(abs(a), abs(b))


def show_number(value: float) -> str:
    """A value as a message gives it."""
    return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.10g}"


def _read(match: re.Match[str]) -> list[Number]:
    start, end = match.span()
    if digits := match["digits"]:
        if len(digits) > _MAX_DIGITS:
            return []
        if digits.isdecimal() and match.lastgroup == "digits":
            return [Number(float(digits), start, end)]
        digits = _SEPARATORS.sub("", digits)
        factor = _SCALES.get(match["scale"], 1)
        exponent = match["exponent"] or ""
        precision = float(f"1{exponent}") * factor * 10.0 ** -len(digits.partition(".")[2])
        value = float(f"{float(digits + exponent) * factor:.15g}") if factor > 1 else float(digits + exponent)
        return [Number(value, start, end, "ordinal" if match["nth"] else "digits", precision, scale=factor)]
    if match["words"]:
        return [_read_words(match)]
    if match["half_dozen"]:
        return [Number(6.0, start, end, "words")]
    if word := match["single"]:
        if word in _MULTIPLES:
            return [Number(_MULTIPLES[word], start, end, "words", 0.0)]
        if match.string.endswith("a ", 0, start) and match.string.startswith((" of", " as"), end):
            return [Number(1 / _DENOMINATORS[word], start, end, "words", 0.0, parts=(1.0, _DENOMINATORS[word]))]
        return [Number(float(_DENOMINATORS[word]), start, end, "ordinal")]
    return _read_fraction(match)


def _read_words(match: re.Match[str]) -> Number:
    total, group = 0.0, 0.0
    for word in match["words"].replace("-", " ").split():
        if word in _SMALL:
            group += _SMALL[word]
        elif word in ("dozen", "hundred"):
            group = (group or 1) * _SCALES[word]
        elif word != "and":
            total, group = total + (group or 1) * _SCALES[word], 0.0
    total += group
    start, end = match.span()
    if share := match["share"]:
        if match["words"] in _TENS and share in _ORDINALS:
            return Number(total + _ORDINALS[share], start, end, "ordinal")
        if total < _DENOMINATORS[share]:
            return Number(total / _DENOMINATORS[share], start, end, "words", 0.0, parts=(total, _DENOMINATORS[share]))
        end = match.end("words")
    return Number(total + 0.5 * bool(match["and_half"]), start, end, "words")


def _read_fraction(match: re.Match[str]) -> list[Number]:
    """One number for a proper or mixed fraction. "84/12" is a division, so its operands stay apart."""
    start, end = match.span()
    whole = float(match["whole"] or 0)
    if match["vulgar"]:
        return [Number(whole + unicodedata.numeric(match["vulgar"]), start, end, precision=0.0)]
    above, below = ("top", "bottom") if match["top"] else ("over", "under")
    top, bottom = float(match[above].strip("{}")), float(match[below].strip("{}"))
    if top < bottom:
        return [Number(whole + top / bottom, start, end, precision=0.0, parts=None if whole else (top, bottom))]
    if match["top"] and bottom and not whole:
        return [Number(top / bottom, start, end, precision=0.0, parts=(top, bottom))]
    names = [name for name in ("whole", above, below) if match[name]]
    return [Number(float(match[name].strip("{}")), *match.span(name)) for name in names]
