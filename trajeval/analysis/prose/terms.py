"""The facts, words and marks that a text is read into."""

from collections.abc import Hashable, Set
from typing import Literal

from msgspec import Struct

from trajeval.analysis.prose.moments import Moment
from trajeval.analysis.prose.numbers import Number
from trajeval.analysis.prose.units import Unit
from trajeval.analysis.prose.words import stem, word_set

type Kind = Literal[
    "number",
    "date",
    "time",
    "weekday",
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
VALUES = ("number", "date", "time", "weekday", "identifier")
CONTENT = frozenset({"word", "name", *VALUES})
ARTICLES = word_set("a an the")
COPULAS = word_set("am is are was were be been")
PERSONS = word_set("i you he she we they")
PREPOSITIONS = word_set("at by during for from in into of on to with within after before since until")
ORDER_CUES = frozenset(
    map(stem, word_set("order sort sorted sequence rank ranking alphabetical ascending descending respectively then"))
)
_PAST = word_set("made gave wrote chose drove broke spoke rose became came ate gone born reset set cut")
_TITLES = word_set("Mr Mrs Ms Dr St Mt Prof vs")
_STOPS = frozenset(".;!?\n。；！？")


class Term(Struct, gc=False):
    """One fact, word or mark.

    Attributes:
        kind: A `link` is a small word that bears on meaning ("from", "will", "you"), a `filler` one that does not
            ("the", "so"), and a `pause` is punctuation.
        key: The same for two spellings of one thing, and for plain synonyms.
        readings: What a date or time can mean.
        is_label: A number that names a version or a section, so that 3.10 is not 3.1 and nothing rounds.
    """

    kind: Kind
    key: Hashable
    text: str
    number: Number | None = None
    unit: Unit | None = None
    readings: tuple[Moment, ...] = ()
    is_label: bool = False


END = Term("pause", ".", ".")


def sentences(terms: list[Term]) -> list[list[Term]]:
    """The terms, cut after each full stop, semicolon or line."""
    cuts = [
        place + 1
        for place, term in enumerate(terms)
        if term.text in _STOPS and not (term.text == "." and terms[place - 1].text in _TITLES)
    ]
    found = (terms[start:end] for start, end in zip([0, *cuts], [*cuts, len(terms)], strict=True))
    return [sentence for sentence in found if any(term.kind != "pause" for term in sentence)]


def term_at(terms: list[Term], place: int) -> Term:
    """The term at a place. Beyond either end it is a full stop."""
    return terms[place] if 0 <= place < len(terms) else END


def is_content(term: Term) -> bool:
    """Whether a term is a value, a name or a content word."""
    return term.kind in CONTENT


def is_participle(term: Term) -> bool:
    """Whether a term is a verb in the past, such as "paid" or "shipped"."""
    word = term.text.lower()
    return (term.kind == "word" and word != stem(word) and not word.endswith(("s", "ing", "e"))) or word in _PAST


def written(terms: list[Term]) -> str:
    """Terms as a message quotes them."""
    return " ".join(term.text for term in terms if term.kind != "pause")


def surplus(terms: list[Term], others: list[Term]) -> list[Term]:
    """The terms that the other side has fewer times, but for fillers and pauses."""
    available: dict[Hashable, int] = {}
    for term in others:
        available[term.key] = available.get(term.key, 0) + 1
    own = []
    for term in terms:
        if available.get(term.key):
            available[term.key] -= 1
        elif term.kind not in ("filler", "pause"):
            own.append(term)
    return own


def overlap(ours: Set[Hashable], theirs: Set[Hashable]) -> float:
    """The Dice overlap of two sets."""
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0
