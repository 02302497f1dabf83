"""Whether a text says a phrase: by whole words, with numbers, dates and times by value."""

import re
from collections.abc import Iterator
from functools import lru_cache

from trajeval.analysis.prose.facts import read_terms
from trajeval.analysis.prose.quantities import may_be_equal
from trajeval.analysis.prose.terms import Term, is_participle, term_at
from trajeval.analysis.prose.words import fold_accents, phrase_pattern, word_set

# Also the marks of LaTeX, which has its own separators and fractions.
_SCALE_WORDS = ("dozen", "hundred", "thousand", "illion", "\\", "{")
_SCALE_SUFFIX = re.compile(r"\d(?: ?(?:k|m|bn?)\b|e[-+]?\d)")
# A negation reaches a phrase across these, as in "not yet eligible" and "don't want you to go ahead".
_BRIDGES = word_set("yet currently actually ever any want you to say said")
_NEW_CLAUSE = word_set("and but so because since as although though however which who once after when only just ( ) -")
_MAIN_VERBS = word_set("is are was were has will")
_LONGEST_REACH = 12
_SHORT = 200
_remembered_terms = lru_cache(maxsize=4096)(read_terms)


def mentions(text: str, phrase: str) -> bool:
    """Whether `phrase` stands in `text`. "4" is not in "14" or "4.5", and "1000" is in "$1,000.00"."""
    literal = phrase_pattern(phrase)
    if phrase.lstrip()[:1].isalpha() and re.search(rf"(?<!\w){literal}(?!\w|[.,]\d)", text, re.IGNORECASE):
        return True
    wanted = _terms(phrase)
    return _may_hold(text, wanted) and next(find_phrase(_terms(text), wanted), None) is not None


def affirms(text: str, phrase: str) -> bool:
    """Whether `phrase` stands in `text` other than under a negation, as "refunded" does in "was not refunded"."""
    if not mentions(text, phrase):
        return False
    terms = _terms(text)
    return {_is_negated(terms, *span) for span in find_phrase(terms, _terms(phrase))} != {True}


def _is_negated(terms: list[Term], start: int, end: int) -> bool:
    """A deed is denied from anywhere in its clause ("no money was refunded"), anything else only from beside it."""
    is_deed = is_participle(terms[end - 1])
    for place in reversed(range(max(start - _LONGEST_REACH, 0), start)):
        word = (term := terms[place]).text.lower()
        if term.kind == "negation" or word == "dont":
            if _describes_subject(terms, place, start):
                return False
            return word != "no" or terms[start].kind not in ("number", "identifier")  # "Order no 7".
        if term.kind == "pause" or word in _NEW_CLAUSE or not (is_deed or term.kind == "filler" or word in _BRIDGES):
            return False
    return False


def _describes_subject(terms: list[Term], negation: int, start: int) -> bool:
    """As in "the item that did not arrive was refunded"."""
    is_relative = term_at(terms, negation - 2).text in ("that", "which", "who")
    return is_relative and any(term.text in _MAIN_VERBS for term in terms[negation:start])


def find_phrase(terms: list[Term], phrase: list[Term]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of terms that spells the phrase. Articles and punctuation do not count."""
    places = [place for place, term in enumerate(terms) if _counts(term)]
    wanted = [term for term in phrase if _counts(term)]
    for first in range(len(places) - len(wanted) + 1 if wanted else 0):
        if all(_spells(terms[places[first + offset]], term) for offset, term in enumerate(wanted)):
            yield places[first], places[first + len(wanted) - 1] + 1


def _terms(text: str) -> list[Term]:
    """Short texts recur, as each argument is looked for in each step. Long ones would only fill the cache."""
    return _remembered_terms(text) if len(text) <= _SHORT else read_terms(text)


def _may_hold(text: str, phrase: list[Term]) -> bool:
    """A quick test that rules most texts out: they lack a word of the phrase, or its plain number."""
    folded = fold_accents(text.casefold())
    if any(
        term.kind in ("name", "identifier") and fold_accents(term.text.casefold()[-4:]) not in folded for term in phrase
    ):
        return False
    figures = [term.text for term in phrase if term.number and term.text.isdecimal() and len(term.text) > 2]
    if not figures:
        return True
    # Above 99, a number is written out in digits or has a scale.
    digits = folded.replace(",", "").replace(".", "").replace(" ", "")
    return (
        all(figure in digits for figure in figures)
        or not folded.isascii()
        or any(word in folded for word in _SCALE_WORDS)
        or _SCALE_SUFFIX.search(folded) is not None
    )


def _counts(term: Term) -> bool:
    return term.kind not in ("filler", "pause") and term.key not in ("-", "(", ")", "*")


def _spells(term: Term, wanted: Term) -> bool:
    if term.is_label or wanted.is_label:
        return may_be_equal(term, wanted)
    if term.number and wanted.number:
        return term.key == wanted.key or (term.number.value == wanted.number.value and not (term.unit and wanted.unit))
    if wanted.readings:
        return may_be_equal(term, wanted) and term.readings[0].count(None) <= wanted.readings[0].count(None)
    if term.readings and wanted.number:
        return term.kind == "date" and wanted.text in term.text.replace(",", " ").replace("-", " ").split()
    return fold_accents(term.text.casefold()) == fold_accents(wanted.text.casefold()) or (
        term.kind != "word" != wanted.kind and term.kind != "name" and term.key == wanted.key
    )
