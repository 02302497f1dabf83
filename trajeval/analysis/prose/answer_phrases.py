"""Whether a sentence asserts a given name or phrase as its answer, and does not merely contain it."""

from collections.abc import Hashable

from trajeval.analysis.prose.answer_sentences import (
    BOUNDS,
    DENIALS,
    EQUATING,
    HEARSAY,
    is_denied,
    is_hedged,
    term_before,
)
from trajeval.analysis.prose.mentions import find_phrase
from trajeval.analysis.prose.names import may_be_one_name
from trajeval.analysis.prose.opposites import are_opposite
from trajeval.analysis.prose.terms import PREPOSITIONS, Term, is_content, term_at
from trajeval.analysis.prose.words import word_set

_TITLES = word_set("mr mrs ms dr sir mount lake president king queen")
_BESIDE = word_set("near unlike like except besid and without")
_INTRODUCING = EQUATING | _TITLES | word_set("by with in on at as . 's")


def states_phrase(terms: list[Term], phrase: list[Term], asked: list[Term]) -> bool | None:
    """Whether the terms give `phrase`, a name or a few words, as their answer."""
    given = {term.key for term in asked}
    spans = list(find_phrase(terms, phrase)) or _short_form(terms, phrase, given)
    if not spans:
        return _states_another(terms, [term for term in phrase if is_content(term)], given)
    start, end = spans[-1]
    if "who" in given and start and terms[start - 1].text.istitle() and terms[start - 1].kind in ("name", "word"):
        start -= terms[start - 1].key not in given and end - start == 1  # A first name that the reference leaves out.
    if is_denied(terms, start, end - start):
        return False if len(spans) == 1 else None
    doubts = (HEARSAY | DENIALS) - given | {"or"}
    before, after = term_before(terms, start), term_at(terms, end)
    if is_hedged(terms, start, asked) or any(term.key in doubts for term in terms) or before.key in BOUNDS | _BESIDE:
        return None
    if any(_extends(neighbour, terms[start], given) for neighbour in (term_at(terms, start - 1), after)):
        return None
    if after.kind != "pause" and any(
        term.kind == "negation" and term.key not in given for term in terms[end : end + 3]
    ):
        return None
    has_rival = any(
        not _is_circumstance(terms, place) and not is_denied(terms, place)
        for place, term in enumerate(terms)
        if term.kind == "name" and not start <= place < end and term.key not in given | _TITLES
    )
    is_subject = start <= 1 and end < len(terms) and after.kind != "pause"
    is_complement = before.key in _INTRODUCING or before.key in given or before.kind == "word"
    is_listed = after.text == "," and len(terms) - end <= 4 and not is_denied(terms, len(terms) - 1)
    is_listed &= terms[-1].key not in given or "or" in given
    return True if (is_subject or is_complement) and not has_rival and not is_listed else None


def _short_form(terms: list[Term], phrase: list[Term], given: set[Hashable]) -> list[tuple[int, int]]:
    """Where the terms have "the Pacific" for "the Pacific Ocean", asked which ocean, or a surname, asked who."""
    words = [term for term in phrase if is_content(term)]
    if len(words) < 2 or not all(term.text[0].isupper() for term in words):
        return []
    short = words[-1:] if "who" in given else words[:-1] if words[-1].key in given else []
    return [
        (start, end)
        for start, end in find_phrase(terms, short)
        if not any(
            is_content(term) and term.text[0].isupper() for term in (term_at(terms, start - 1), term_at(terms, end))
        )
    ]


def _extends(neighbour: Term, first: Term, given: set[Hashable]) -> bool:
    """ "New York" is not "York", nor "viral pneumonia" clearly "pneumonia"."""
    is_verb = neighbour.kind == "word" and first.text[0].isupper() and not neighbour.text[0].isupper()
    is_known = neighbour.key in given or neighbour.key in _TITLES | PREPOSITIONS
    return (is_content(neighbour) and not is_verb and not is_known) or neighbour.key == "and"


def _is_circumstance(terms: list[Term], place: int) -> bool:
    start = place
    while start and place - start < 5 and terms[start - 1].kind == "name":
        start -= 1
    return term_before(terms, start).key in ("of", "in", "than") or term_at(terms, place + 1).key == "'s"


def _states_another(terms: list[Term], wanted: list[Term], given: set[Hashable]) -> bool | None:
    """For terms that lack the phrase: false if they plainly give something else in its place."""
    content = [term for term in terms if is_content(term)]
    # "Ocean" tells no two oceans apart.
    telling = {term.key for term in wanted} - given or {term.key for term in wanted}
    own = [term for term in content if term.key not in telling]
    if any(are_opposite(str(a.key), str(b.key)) for a in own for b in wanted):
        return None if any(term.kind == "negation" for term in terms) else False
    if len(own) < len(content) or any(term.kind == "negation" or term.key == "or" for term in terms):
        return None
    copula = max((place for place, term in enumerate(terms) if term.key in EQUATING), default=-1)
    offered = [term for term in terms[copula + 1 :] if is_content(term)]
    is_name = wanted[0].text[0].isupper()
    if is_name and given:
        offered = [term for term in own if term.key not in given and term.text[0].isupper()] or offered
    if not 0 < len(offered) <= 3 or (is_name and copula >= 0 and not offered[0].text[0].isupper()):
        return None
    if (
        all(term.key in given for term in offered)
        and "or" not in given
        and (copula >= 0 or telling < {t.key for t in wanted})
    ):
        return None
    return None if may_be_one_name(offered, wanted) else False
