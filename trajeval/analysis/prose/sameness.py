"""Whether two texts say the same thing. It errs towards no: a false yes would pass a wrong email or instruction."""

from collections.abc import Hashable
from itertools import groupby

from trajeval.analysis.prose.facts import CONTENT, Term, sentences
from trajeval.analysis.prose.words import stem, word_set

PREPOSITIONS = word_set("at by during for from in into of on to with after before since until")
ORDER_CUES = frozenset(
    map(stem, word_set("order sort sorted sequence rank ranking alphabetical ascending descending respectively then"))
)
_CONNECTIVES = word_set("and or but if because while when which who unless")
_PERSONS = word_set("i you he she we they")
_TENSES = {"am": "present", "is": "present", "are": "present", "was": "past", "were": "past", "did": "past"}
_COPULAS = word_set("am is are was were be been")


def say_the_same(ours: list[Term], theirs: list[Term]) -> bool:
    """Whether all facts and content words agree and stand in the same relation.

    Articles, punctuation, inflection and the spelling of values are free. So are the place of an opening phrase such
    as "In May", and the order of names joined by "and" or of the terms of a plain sum or product.
    """
    if {term.key for term in ours if term.kind in CONTENT} != {term.key for term in theirs if term.kind in CONTENT}:
        return False
    left, right = _essentials(ours), _essentials(theirs)
    if len(left) != len(right) or not left:
        return False
    our_tenses, their_tenses = (
        {_TENSES[t.text.lower()] for t in side if t.text.lower() in _TENSES} for side in (ours, theirs)
    )
    if our_tenses and their_tenses and our_tenses != their_tenses:
        return False
    return _agree(left, right) or _agree_when_moved(left, right) or _agree_when_moved(right, left)


def _essentials(terms: list[Term]) -> list[Term]:
    kept: list[Term] = []
    for sentence in sentences(terms):
        has_operators = any(term.key in ("+", "-", "*", "/", "^", "and", "or") for term in sentence)
        words = [term for place, term in enumerate(sentence) if _is_essential(sentence, place, has_operators)]
        if not any(term.key in ORDER_CUES for term in sentence):
            _sort_names(words)
        _sort_operands(words)
        kept += words
    return kept


def _is_essential(sentence: list[Term], place: int, has_operators: bool) -> bool:
    term, following = sentence[place], sentence[place + 1 : place + 3]
    if term.kind == "filler" and term.key in _COPULAS:
        if place == 0:  # A question.
            return True
        # "Ann was paid" is not "Ann paid", but a note's "order shipped" is "the order was shipped".
        subject = sentence[max(place - 1 - (term.key == "been"), 0)]
        has_object = len(following) > 1 and (following[1].unit is not None or following[1].kind == "name")
        return _is_participle(following) and (subject.kind == "name" or subject.key in _PERSONS or has_object)
    if term.key in ("have", "had"):
        return not (following and following[0].key == "been") and not _is_participle(following)
    if term.kind == "pause":
        # "No, cancel it" is not "No cancel".
        return place > 0 and sentence[place - 1].kind == "negation" and bool(following)
    return term.kind != "filler" and term.key != "=" and (has_operators or term.key not in ("(", ")"))


def _is_participle(following: list[Term]) -> bool:
    if not following or following[0].kind != "word":
        return False
    word = following[0].text.lower()
    return word != stem(word) and not word.endswith(("s", "ing", "e"))


def _sort_names(words: list[Term]) -> None:
    """Only at either end of a sentence is "Ann and Bob" sure to be one phrase, not the seam of two clauses."""
    for start in (0, len(words) - 3):
        phrase = words[start : start + 3] if start >= 0 else []
        beside = words[3:4] if start == 0 else words[start - 1 : start]
        is_pair = [term.kind for term in phrase] == ["name", "link", "name"] and phrase[1].key in ("and", "or")
        if is_pair and all(term.kind != "name" for term in beside) and phrase[0].text > phrase[2].text:
            words[start : start + 3] = phrase[::-1]


def _sort_operands(words: list[Term]) -> None:
    for is_formula, run in groupby(range(len(words)), lambda place: words[place].kind in ("number", "symbol")):
        places = list(run)
        operators = [place for place in places if words[place].kind == "symbol"]
        if not is_formula or {words[place].key for place in operators} not in ({"+"}, {"*"}):
            continue
        if operators == places[1 : 2 * len(operators) : 2] and operators[-1] < places[-1]:
            span = slice(places[0], operators[-1] + 2, 2)
            words[span] = sorted(words[span], key=lambda term: str(term.key))


def _agree(left: list[Term], right: list[Term]) -> bool:
    return all(map(_is_same, left, right))


def _is_same(a: Term, b: Term) -> bool:
    if _key(a) != _key(b):
        return False
    if a.kind == "identifier":
        return a.text == b.text or "@" in a.text
    if a.number and b.number:
        return (a.number.spelling == "ordinal") == (b.number.spelling == "ordinal")
    if "name" in (a.kind, b.kind):
        return a.text.casefold() == b.text.casefold()
    # Tense may differ, but "is charging" is not "is charged", nor "the backups" "the backup".
    ours, theirs = a.text.lower(), b.text.lower()
    if a.kind != "word" or ours.endswith("ing") != theirs.endswith("ing"):
        return a.kind != "word"
    return ours.endswith("s") == theirs.endswith("s") or _is_participle([a]) or _is_participle([b])


def _key(term: Term) -> Hashable:
    return "be" if term.kind == "filler" else term.key


def _agree_when_moved(fronted: list[Term], other: list[Term]) -> bool:
    """Whether "For order 7, do X" is the other's "Do X for order 7". With two clauses its scope could change."""
    if fronted[0].key not in PREPOSITIONS or any(term.key in _CONNECTIVES for term in fronted):
        return False
    return any(_agree(fronted[cut:] + fronted[:cut], other) for cut in range(2, min(len(fronted), 8)))
