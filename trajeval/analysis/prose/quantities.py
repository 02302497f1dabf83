"""Numbers with their units, and when two values can be one."""

import re

from msgspec.structs import replace

from trajeval.analysis.prose.moments import may_coincide
from trajeval.analysis.prose.numbers import Number
from trajeval.analysis.prose.terms import Term, term_at
from trajeval.analysis.prose.units import Unit, find_unit, may_be_confused
from trajeval.analysis.prose.words import word_set

_CURRENCIES = word_set("$ € £ ¥ ₹ USD EUR GBP")
_SCALES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "bn": 1e9, "B": 1e9}
_NUMBERED = word_set(
    """version versions release section § chapter clause paragraph figure python java go golang ruby php perl rust
    node typescript django rails react numpy pandas pytorch postgres postgresql mysql mongodb kubernetes ubuntu debian
    linux kernel macos ios android"""
)
_DOTTED = re.compile(r"\d+\.\d+")
# What turns a temperature into kelvins: an offset, then a factor.
_TEMPERATURES = {"celsius": (273.15, 1.0), "fahrenheit": (459.67, 5 / 9), "kelvin": (0.0, 1.0)}


def with_units(terms: list[Term]) -> list[Term]:
    """Join each number with the currency sign before it or the unit after it."""
    joined: list[Term] = []
    for term in terms:
        last = joined[-1] if joined else None
        if term.number:
            if term.number.percent:
                _measure(term, find_unit("%"), term.text)
            elif term.number.value < 0 and (sign := next((mark for mark in "$€£¥" if mark in term.text), None)):
                _measure(term, find_unit(sign), term.text)
            elif last and last.text in _CURRENCIES:
                _measure(term, find_unit(last.text), joined.pop().text + term.text)
            elif term.text == "half":
                term = _and_a_half(joined, term)
        elif last and last.number and term.text in _SCALES and (last.text[0] in _CURRENCIES or term.text == "k"):
            scale = _SCALES[term.text]
            last.number = replace(last.number, value=last.number.value * scale, precision=last.number.precision * scale)
            last.key, last.text = last.number.value, last.text + term.text
            _measure(last, last.unit, last.text)
            continue
        elif last and (last.number or last.key in ("/", "a", "an")) and _takes_unit(joined, term):
            continue
        joined.append(term)
    _mark_labels(joined)
    # What is left of the dollar signs marks formulas.
    return [term for term in joined if term.text != "$"]


def may_be_equal(a: Term, b: Term) -> bool:
    """Whether two values can be one, given that either may be rounded, or leave out its unit or its year."""
    if not (a.number and b.number):
        return a.key == b.key or (a.kind == b.kind and may_coincide(a.readings, b.readings))
    if a.is_label or b.is_label:
        return _label(a) == _label(b)
    if a.unit == b.unit:
        return _rounds_to(a.number, 1, b.number, 1)
    if not (a.unit and b.unit) or may_be_confused(a.unit, b.unit):
        scales = [(1.0, 1.0), (0.01 if a.number.percent else 1, 0.01 if b.number.percent else 1)]
        return any(_rounds_to(a.number, ours, b.number, theirs) for ours, theirs in scales)
    if a.unit.dimension in _TEMPERATURES and b.unit.dimension in _TEMPERATURES:
        (our_zero, our_size), (their_zero, their_size) = (_TEMPERATURES[u.dimension] for u in (a.unit, b.unit))
        error = abs((a.number.value + our_zero) * our_size - (b.number.value + their_zero) * their_size)
        # Recipes round 180 °C to 350 °F.
        return error <= max(0.5, 0.012 * abs(a.number.value + b.number.value))
    return a.unit.dimension == b.unit.dimension and _rounds_to(a.number, a.unit.size, b.number, b.unit.size)


def are_comparable(a: Term, b: Term) -> bool:
    """Whether two different numbers measure one thing. A month may be 30 days, and "twice a day" every 12 hours."""
    if not (a.unit and b.unit):
        return not ((a.unit or b.unit) and "twice" in (a.text, b.text))
    return a.unit.dimension == b.unit.dimension or {a.unit.dimension, b.unit.dimension} <= {*_TEMPERATURES, "angle"}


def _mark_labels(terms: list[Term]) -> None:
    for place, term in enumerate(terms):
        if term.number and not term.unit and _DOTTED.fullmatch(term.text) and _is_numbered(terms, place):
            term.is_label = True
            # Only a closing zero is lost in the value.
            if term.text.endswith("0") and not term.text.endswith(".0"):
                term.key = term.text


def _is_numbered(terms: list[Term], place: int) -> bool:
    """As in "Python 3.10" and "the version is 3.10"."""
    before = term_at(terms, place - 1)
    if before.key in ("is", "was", "to", ":", "=", ">="):
        before = term_at(terms, place - 2)
    # In lower case these are everyday words: "go 2.50 further", "the figure is 2.50".
    return before.text.lower() in _NUMBERED and before.text not in ("go", "figure", "node", "rust", "release")


def _label(term: Term) -> str:
    return term.text.removesuffix(".0")


def _rounds_to(a: Number, a_scale: float, b: Number, b_scale: float) -> bool:
    error, size = abs(a.value * a_scale - b.value * b_scale), abs(b.value * b_scale)
    if error <= 1e-15 * size or error > size / 20:
        return error <= 1e-15 * size
    # A whole number is taken as exact, unless it was converted: 5 miles is 8 km.
    converted = not f"{a_scale / b_scale:e}".startswith("1.000000")
    places = [n.precision * scale * (n.precision < 1 or converted) for n, scale in ((a, a_scale), (b, b_scale))]
    return (a.precision != b.precision or converted) and error <= max(places) / 2


def _takes_unit(joined: list[Term], word: Term) -> bool:
    """If `word` is the unit of the quantity that `joined` ends with, make it so."""
    unit = find_unit(word.text) if word.text != "$" else None
    if not unit:
        return False
    last, before = joined[-1], term_at(joined, len(joined) - 2)
    if last.number:
        if last.unit not in (None, unit) and not (last.unit == find_unit("°") and unit.dimension in _TEMPERATURES):
            return False
        _measure(last, unit, f"{last.text} {word.text}")
        _join_parts(joined)
    elif before.unit and before.unit.dimension == "length" and unit.dimension == "time" and unit.size <= 3600:
        speed = Unit("speed", round(3.6 * before.unit.size / unit.size, 12))
        _measure(before, speed, f"{before.text} {joined.pop().text} {word.text}".replace(" / ", "/"))
    elif before.text == "half" and last.key != "/":
        _measure(before, unit, f"half {joined.pop().text} {word.text}")
    else:
        if (before.number or before.key == "once") and unit.dimension in (
            "time",
            "calendar",
        ):  # "$5 a day" is "$5 per day".
            last.kind, last.key = "symbol", "/"
        return False
    return True


def _join_parts(joined: list[Term]) -> None:
    """ "1 hour and 30 minutes" is one quantity."""
    start = len(joined) - 2 - (term_at(joined, len(joined) - 2).key == "and")
    whole, part = term_at(joined, start), joined[-1]
    if not (whole.unit and whole.number and part.unit and part.number) or whole.unit.dimension != part.unit.dimension:
        return
    if whole.number.value > 0 and 0 < part.number.value * part.unit.size < whole.unit.size > part.unit.size:
        value = whole.number.value * whole.unit.size / part.unit.size + part.number.value
        part.number = replace(part.number, value=value)
        _measure(part, part.unit, " ".join(term.text for term in joined[start:]))
        del joined[start:-1]


def _and_a_half(joined: list[Term], half: Term) -> Term:
    """The one quantity of "an hour and a half", taken off the end of `joined`; in any other place, `half`."""
    words = [term.text.lower() for term in joined[-4:]]
    unit = find_unit(words[1]) if len(words) == 4 and words[0] in ("a", "an") and words[2:] == ["and", "a"] else None
    if unit and half.number:
        half.number = replace(half.number, value=1.5)
        _measure(half, unit, " ".join([*words, "half"]))
        del joined[-4:]
    return half


def _measure(term: Term, unit: Unit | None, text: str) -> None:
    if term.number and unit:
        term.unit, term.text = unit, text
        term.key = (f"{term.number.value * unit.size:.15g}", unit.dimension)
