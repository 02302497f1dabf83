"""A text as a sequence of terms: the facts that can be checked, and the words between them."""

import re
import unicodedata
from collections.abc import Hashable, Iterator
from typing import Literal, TypeAlias

from msgspec import Struct

from trajeval.analysis.prose.moments import DATE, TIME, Moment, may_coincide, read_date, read_time
from trajeval.analysis.prose.numbers import Number, find_numbers
from trajeval.analysis.prose.units import Unit, find_unit, may_be_confused
from trajeval.analysis.prose.words import STOP_WORDS, WORD, stem, word_set

Kind: TypeAlias = Literal[
    "number",
    "date",
    "time",
    "identifier",
    "name",
    "word",
    "negation",
    "comparison",
    "symbol",
    "link",
    "filler",
    "pause",
]
VALUES = ("number", "date", "time", "identifier")
CONTENT = frozenset({"word", "name", *VALUES})


class Term(Struct, gc=False):
    """One fact, word or mark.

    Attributes:
        kind: A `link` is a small word that bears on meaning ("from", "will", "you"), a `filler` one that does not
            ("the", "so"), and a `pause` is punctuation.
        key: The same for two spellings of one thing.
        readings: What a date or time can mean.
    """

    kind: Kind
    key: Hashable
    text: str
    number: Number | None = None
    unit: Unit | None = None
    readings: tuple[Moment, ...] = ()


_COMPARISONS = {
    phrase: symbol
    for symbol, phrases in {
        ">=": "≥,\\geq,\\ge,at least,no less than,no fewer than,greater than or equal to",
        "<=": "≤,\\leq,\\le,at most,no more than,no greater than,less than or equal to",
        "!=": "≠,\\neq,\\ne",
        ">": "\\gt,greater than,more than,exceeds",
        "<": "\\lt,less than,fewer than",
        "=": "==,equals,equal to",
    }.items()
    for phrase in [symbol, *phrases.split(",")]
}
_SYMBOLS = {"×": "*", "·": "*", "\\times": "*", "\\cdot": "*", "÷": "/", "\\div": "/", "−": "-", "**": "^", "→": "->"}
_SAME_WORDS = {"st": "saint", "mt": "mount", "centre": "center"} | {
    "hello": "hi",
    "dear": "hi",
    "plus": "+",
    "minus": "-",
    "times": "*",
    "per": "/",
    "ok": "okay",
}
_NEGATIONS = word_set("not no never none neither nor nothing nobody nowhere without non 不 没 未 не нет nicht kein")
_FILLERS = word_set("a an the am is are was were be been do does did so therefore thus hence then please kindly that")
_SEQUELS = word_set("so therefore thus hence then")
_OPENERS = word_set("now next there finally")
_CONTRACTIONS = {"ll": "will", "re": "are", "ve": "have", "m": "am", "d": "would", "ca": "can", "wo": "will"}
# Notes drop the article before these, so a capital at the start of a sentence does not make them names.
_COMMON_NOUNS = word_set(
    """account agent amount answer area balance buyer caller client cost customer data delivery distance doctor error
    everyone everything guest invoice issue item meeting member message money order output package parcel passenger
    patient payment power price problem profit refund report request result revenue shipment someone something speed
    sum task therapy ticket time total treatment user value work"""
)
_AFTER_A_NAME = word_set("is was has had will can does did and said says tells lies lives owns holds gets got gave won")

_EXACT = re.compile(
    rf"""(?P<date>{DATE}) | (?P<time>{TIME})
    | (?<![\w.+-])(?<!\d,)(?P<identifier>
        (?:https?://|www\.)[^\s<>"]{{0,2000}}[\w/]
      | [\w.+-]{{1,64}}+@[\w-]++(?:\.[\w-]++)++
      | \d++(?:\.\d++){{2,}}+ | \d{{3}}-\d{{3,4}}(?:-\d{{4}})?\b | 0\d++(?![.,]\d) | \d{{16,}}+(?!\.\d)
      | (?:[A-Z]++|[A-Za-z]{{2,}}+)-\d[A-Za-z\d]*+(?:-[A-Za-z\d]++)*+
      | (?:[A-Za-z]++[\d_]|\d++(?![ex]-?\d)[A-Za-z]++\d)[A-Za-z\d_]*+(?:[-.][A-Za-z\d_]++)*+
      | [A-Za-z][\w-]++\.[a-z][a-z\d]{{1,3}}\b)""",
    re.VERBOSE,
)
_PHRASES = "|".join(
    (r"\b" if phrase[0].isalpha() else "") + re.escape(phrase) + (r"(?![a-z])" if phrase[-1].isalpha() else "")
    for phrase in sorted(_COMPARISONS, key=len, reverse=True)
)
_TOKEN = re.compile(
    rf"(?P<arrow>->|=>)|(?P<comparison>(?i:{_PHRASES}))|(?P<negated>\b[A-Za-z]{{2,6}}n['’]t\b|\b[Cc]annot\b)"
    rf"|(?<=\w)['’](?P<clitic>s|ll|re|ve|m|d)\b|(?P<word>°[CF]\b|{WORD})"
    r"|(?P<markup>\\(?:left|right|text|mathrm|boxed|quad)\b|\\[^A-Za-z]|(?<!\w)\*\*(?=\S)|(?<=\S)\*\*(?!\w)"
    r"|[\"'`‘’“”{}#_\ufe0f]|(?<=[^\W\d])-(?=[^\W\d]{2}))"
    r"|(?P<pause>[.,;:!\n—–。，、；：！])|(?P<symbol>\\[A-Za-z]++|\*\*|\S)"
)
_TITLES = word_set("Mr Mrs Ms Dr St Mt Prof vs")
_STOPS = frozenset(".;!?\n。；！？")


def read_terms(text: str) -> list[Term]:
    """The terms of a text, in order."""
    text = unicodedata.normalize("NFC", text)
    terms: list[Term] = []
    end = 0
    for match in _EXACT.finditer(text):
        terms += _plain_terms(text[end : match.start()])
        written, end = match[0], match.end()
        if match["identifier"]:
            terms.append(Term("identifier", written.casefold(), written))
        else:
            readings = read_date(written) if match["date"] else read_time(written)
            terms.append(
                Term("date" if match["date"] else "time", (match.lastgroup, readings), written, None, None, readings)
            )
    terms = _with_units([*terms, *_plain_terms(text[end:])])
    for sentence in sentences(terms):
        _read_in_context(sentence)
    return terms


def sentences(terms: list[Term]) -> list[list[Term]]:
    """The terms, cut after each full stop, semicolon or line."""
    found: list[list[Term]] = [[]]
    for term in terms:
        is_abbreviation = term.text == "." and bool(found[-1]) and found[-1][-1].text in _TITLES
        found[-1].append(term)
        if term.text in _STOPS and not is_abbreviation:
            found.append([])
    return [sentence for sentence in found if any(term.kind != "pause" for term in sentence)]


def is_content(term: Term) -> bool:
    """Whether a term is a value, a name or a content word."""
    return term.kind in CONTENT


def written(terms: list[Term]) -> str:
    """Terms as a message quotes them."""
    return " ".join(term.text for term in terms if term.kind != "pause")


def may_be_equal(a: Term, b: Term) -> bool:
    """Whether two values can be one, given that either may be rounded, or leave out its unit or its year."""
    if a.number and b.number:
        if a.unit == b.unit:
            return _rounds_to(a.number, 1, b.number, 1)
        if a.unit and b.unit and not may_be_confused(a.unit, b.unit):
            scales = [(a.unit.size, b.unit.size)] if a.unit.dimension == b.unit.dimension else []
        else:
            scales = [(1, 1), (0.01 if a.number.percent else 1, 0.01 if b.number.percent else 1)]
        return any(_rounds_to(a.number, ours, b.number, theirs) for ours, theirs in scales)
    return a.key == b.key or (a.kind == b.kind and may_coincide(a.readings, b.readings))


def _rounds_to(a: Number, a_scale: float, b: Number, b_scale: float) -> bool:
    error, size = abs(a.value * a_scale - b.value * b_scale), abs(b.value * b_scale)
    if error <= 1e-15 * size or error > size / 20:
        return error <= 1e-15 * size
    # A whole number is taken as exact, unless it was converted: 5 miles is 8 km.
    converted = not f"{a_scale / b_scale:e}".startswith("1.000000")
    places = [n.precision * scale * (n.precision < 1 or converted) for n, scale in ((a, a_scale), (b, b_scale))]
    return (a.precision != b.precision or converted) and error <= max(places) / 2


def _plain_terms(text: str) -> Iterator[Term]:
    end = 0
    for number in find_numbers(text):
        yield from _words(text, end, number.start)
        end = number.end
        yield Term("number", number.value, text[number.start : end], number)
    yield from _words(text, end, len(text))


def _words(text: str, start: int, end: int) -> Iterator[Term]:
    for match in _TOKEN.finditer(text, start, end):
        token, group = match[0], match.lastgroup
        if group == "word":
            yield _word(token)
        elif group == "pause":
            yield Term("pause", token, token)
        elif group == "comparison":
            yield Term("comparison", _COMPARISONS.get(token.lower(), token), token)
        elif group == "negated":
            yield _word(_CONTRACTIONS.get(token[:-3].lower(), token[:-3]))
            yield Term("negation", "not", "not")
        elif group == "clitic":
            yield _word(_CONTRACTIONS[token[1:]]) if token[1:] != "s" else Term("filler", "'s", token)
        elif group != "markup":
            yield Term("symbol", _SYMBOLS.get(token, token), token)


def _word(text: str) -> Term:
    lowered = text.casefold()
    if lowered in _NEGATIONS:
        return Term("negation", lowered, text)
    if lowered in _FILLERS:
        return Term("filler", lowered, text)
    if same := _SAME_WORDS.get(lowered):
        return Term("word" if same.isalpha() else "symbol", same, text)
    if lowered in STOP_WORDS:
        return Term("link", "have" if lowered == "has" else lowered, text)
    return Term("word", stem(lowered), text)


def _with_units(terms: list[Term]) -> list[Term]:
    """Join each number with the currency sign before it or the unit after it."""
    joined: list[Term] = []
    for term in terms:
        last = joined[-1] if joined else None
        if term.number:
            if term.number.percent:
                _measure(term, find_unit("%"), term.text)
            elif sign := next((mark for mark in "$€£¥" if mark in term.text), None):
                _measure(term, find_unit(sign), term.text)
            elif last and last.text in ("$", "€", "£", "¥", "₹", "USD", "EUR", "GBP"):
                _measure(term, find_unit(last.text), joined.pop().text + term.text)
        elif last and last.number and term.text != "$" and (unit := find_unit(term.text)):
            is_temperature = last.unit == find_unit("°") and unit.dimension in ("celsius", "fahrenheit", "kelvin")
            if last.unit in (None, unit) or is_temperature:
                _measure(last, unit, f"{last.text} {term.text}")
                continue
        joined.append(term)
    # What is left of the dollar signs marks formulas.
    return [term for term in joined if term.text != "$"]


def _measure(term: Term, unit: Unit | None, text: str) -> None:
    if term.number and unit:
        term.unit, term.text = unit, text
        term.key = (f"{term.number.value * unit.size:.15g}", unit.dimension)


def _read_in_context(sentence: list[Term]) -> None:
    """Settle what a word alone does not show: names, variables, and small words with two uses."""
    words = [term.text for term in sentence if term.kind == "word"]
    is_heading = len(words) > 3 and sentence[-1].text != "." and all(word[0].isupper() for word in words)
    opening = True
    for term, after in zip(sentence, [*sentence[1:], Term("pause", ".", ".")], strict=True):
        lowered = term.text.lower()
        if opening and lowered in _OPENERS and (lowered != "next" or after.kind != "word"):
            term.kind = "filler"
        elif len(lowered) == 1 and lowered in "adimst" and _is_letter(term, after, opening):
            term.kind = "name" if term.text.isupper() else "word"
        elif term.kind == "word" and term.text[0].isupper() and not is_heading:
            term.kind = "name" if not opening or _opens_with_name(term.text, after) else "word"
        elif term.kind in ("link", "filler") and not opening and (term.text in ("May", "Will", "US", "IT", "WHO")):
            term.kind = "name"
        elif lowered == "a" and after.text in ("few", "little"):
            term.kind = "link"
        opening = term.text == ":" or (opening and (term.kind in ("symbol", "pause") or lowered in _SEQUELS))


def _is_letter(term: Term, after: Term, opening: bool) -> bool:
    """Whether "a" or "I" is a variable or a label here, not an article or a pronoun."""
    if term.text == "A" and not opening:
        return True
    if term.text in ("a", "A"):
        return after.kind not in ("word", "link", *VALUES) or after.key in ("and", "or", "have", "to")
    return term.text != "I" or after.kind in ("pause", "symbol")


def _opens_with_name(word: str, after: Term) -> bool:
    if word.lower() in _COMMON_NOUNS or word.endswith(("ing", "tion")):
        return False
    if len(word) == 1 or not word[1:].islower():
        return True
    return after.text in _AFTER_A_NAME or after.key == "'s" or (after.kind == "word" and after.text.endswith("ed"))
