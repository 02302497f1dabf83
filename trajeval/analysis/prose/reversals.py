"""Changes that turn a sentence's meaning round: a negation, an opposite, a comparison, or swapped roles."""

from collections.abc import Hashable

from trajeval.analysis.prose.opposites import are_opposite
from trajeval.analysis.prose.phrasing import active, main_clause_first
from trajeval.analysis.prose.roles import swapped_roles
from trajeval.analysis.prose.synonyms import meaning
from trajeval.analysis.prose.terms import PERSONS, VALUES, Term, is_content, surplus, term_at, written
from trajeval.analysis.prose.units import find_unit
from trajeval.analysis.prose.words import word_set
from trajeval.model import Difference

# Beside one of these, a sentence with a negation may say what one without it says: "not until", "nobody but".
_HIDDEN_NEGATIONS = frozenset(
    map(
        meaning,
        word_set(
            """let unless but except only without out free zero lack avoid fail prevent refrain refuse stop skip miss
            absent absence forget neither instead rather hardly rarely yet still forbid prohibit deny exclude"""
        ),
    )
) | {0.0}
# One event, told from its two ends.
_CONVERSES = frozenset(map(meaning, word_set("buy sell send receive lend borrow win lose")))
_DIRECTIONS = {
    ">": 1,
    ">=": 1,
    "over": 1,
    "above": 1,
    "<": -1,
    "<=": -1,
    "under": -1,
    "below": -1,
    "within": -1,
    "up": -1,
}
_COUNTS = {"first": 1, "second": 2, "once": 1}
_MAX_TURNED = 2
_OPERATORS = word_set("+ - * /")


def reversals(left: list[Term], right: list[Term]) -> list[Difference]:
    """Each change that turns the meaning round. There are none if the sentences may be about different things."""
    left, right = main_clause_first(left), main_clause_first(right)
    if any(term.key == "by" for term in left) != any(term.key == "by" for term in right):
        left, right = active(left, unnamed=False), active(right, unnamed=False)
    our_own, their_own = surplus(left, right), surplus(right, left)
    if len(our_own) == len(their_own) == 1 and (kind := _lone_change(our_own[0], their_own[0])):
        return [Difference(kind, our_own[0].text, their_own[0].text)]
    kept = sum(map(is_content, left)) - sum(map(is_content, our_own))
    if not _are_alike(kept, our_own, their_own, spared=_MAX_TURNED):
        return []
    values_differ = all(any(term.kind in VALUES for term in own) for own in (our_own, their_own))
    found, turned = [], set()
    our_rest, their_rest = list(our_own), list(their_own)
    for term in our_own:
        rival = next((other for other in their_rest if _reversal_kind(term, other)), None)
        if rival is None or (values_differ and _reversal_kind(term, rival) == "comparison"):
            continue
        if _is_idiom(left, term) or _is_mirrored(left, term, right, rival):
            return []
        our_rest.remove(term)
        their_rest.remove(rival)
        turned |= {term.key, rival.key}
        found.append(Difference(_reversal_kind(term, rival) or "", term.text, rival.text))
    if any(term.key == "until" for term in our_rest + their_rest):
        return []
    negations = _negations(left, right, our_rest, their_rest, turned)
    if negations is None or not _are_alike(kept, our_rest, their_rest):
        return []
    return (swapped_roles(left, right) or _swapped_clauses(left, right)) + found + negations


def _negations(
    left: list[Term], right: list[Term], our_own: list[Term], their_own: list[Term], turned: set[Hashable]
) -> list[Difference] | None:
    """The negation that one sentence has alone, if any. `None` where its effect is unclear."""
    ours, theirs = ([term for term in own if term.kind == "negation"] for own in (our_own, their_own))
    if len(ours) == len(theirs):
        return []
    is_ours = len(ours) > len(theirs)
    negation, sentence, other, own = (
        (ours[-1], left, right, their_own) if is_ours else (theirs[-1], right, left, our_own)
    )
    denied = _denied(sentence, negation)
    rest = [term.number.value if term.number else term.key for term in our_own + their_own if term.kind != "negation"]
    if not denied or abs(len(ours) - len(theirs)) > 1 or not _HIDDEN_NEGATIONS.isdisjoint(rest):
        return None
    if denied.key not in turned and not _is_affirmed(denied, other, own):
        return None
    pair = f"{negation.text} {denied.text}", denied.text
    return [Difference("negation", pair[not is_ours], pair[is_ours])]


def _are_alike(kept: int, our_own: list[Term], their_own: list[Term], spared: int = 0) -> bool:
    """Whether enough is kept beside the words that differ. Added words count for less than replaced ones."""
    changed = [max(sum(term.kind == "word" for term in own) - spared, 0) for own in (our_own, their_own)]
    return kept >= 4 * max(changed) if all(changed) else 2 * kept >= max(changed)


def _swapped_clauses(left: list[Term], right: list[Term]) -> list[Difference]:
    """ "Save the file before you quit" against "Quit before you save the file"."""
    for pivot in ("before", "after", "because"):
        ours, theirs = ([term for term in side if term.key == pivot] for side in (left, right))
        if len(ours) == len(theirs) == 1:
            (our_front, our_back), (their_front, their_back) = _sides(left, ours[0]), _sides(right, theirs[0])
            if our_front and our_back and (our_front, our_back) == (their_back, their_front):
                return [Difference("order", written(left), written(right))]
    return []


def _lone_change(ours: Term, theirs: Term) -> str | None:
    """Changes that prove a conflict only where nothing else differs."""
    if ours.key in _OPERATORS and theirs.key in _OPERATORS and {ours.key, theirs.key} != {"-", "/"}:
        return "operator"
    for word, other in ((ours, theirs), (theirs, ours)):
        count = _COUNTS.get(word.text.lower())
        is_count = other.number and (other.number.spelling == "ordinal" or other.text == "twice")
        if count and other.number and is_count and count != other.number.value:
            return "number"
    units = find_unit(ours.text), find_unit(theirs.text)
    is_word = ours.kind == theirs.kind == "word" and min(len(ours.text), len(theirs.text)) > 1
    return "unit" if is_word and all(units) and units[0] != units[1] else None


def _reversal_kind(ours: Term, theirs: Term) -> str | None:
    if "comparison" in (ours.kind, theirs.kind):
        directions = _DIRECTIONS.get(str(ours.key), 0) * _DIRECTIONS.get(str(theirs.key), 0)
        return "comparison" if ours.kind == theirs.kind or directions < 0 else None
    if ours.kind in (*VALUES, "symbol") or ours.kind == theirs.kind == "name":
        return None
    if not isinstance(ours.key, str) or not isinstance(theirs.key, str):
        return None
    return "opposite" if are_opposite(ours.key, theirs.key) else None


def _is_idiom(sentence: list[Term], term: Term) -> bool:
    """ "Fill in" is "fill out", and "1 in 5" is "1 out of 5"."""
    before = term_at(sentence, _place(sentence, term) - 1)
    return term.key in ("in", "out") and (before.key == "fill" or before.kind == "number")


def _is_mirrored(left: list[Term], ours: Term, right: list[Term], theirs: Term) -> bool:
    """Whether what stands around a word changed sides with it: "Ann sold to Bo", "Bo bought from Ann"."""
    (our_front, our_back), (their_front, their_back) = _sides(left, ours), _sides(right, theirs)
    crossings = bool(our_front & their_back), bool(our_back & their_front)
    return any(crossings) if ours.key in _CONVERSES else all(crossings)


def _sides(sentence: list[Term], middle: Term) -> tuple[set[object], set[object]]:
    place = _place(sentence, middle)
    front, back = (
        {term.key for term in part if is_content(term) or term.key in PERSONS}
        for part in (sentence[:place], sentence[place + 1 :])
    )
    return {*(front - back)}, {*(back - front)}


def _denied(sentence: list[Term], negation: Term) -> Term | None:
    """What a negation bears on: the next content word or comparison, else the one before it."""
    place = _place(sentence, negation)
    after = sentence[place + 1 :]
    if after and (after[0].key in ("only", "just") or after[0].text == ","):
        return None
    return next(
        (term for term in after + sentence[:place][::-1] if is_content(term) or term.kind == "comparison"), None
    )


def _is_affirmed(denied: Term, sentence: list[Term], own: list[Term]) -> bool:
    """Whether the sentence has the denied word, and not under a word of its own that may deny it: "quit smoking"."""
    place = next((place for place, term in enumerate(sentence) if term.key == denied.key), None)
    if place is None:
        return False
    before = term_at(sentence, place - 1 - (term_at(sentence, place - 1).key in ("to", "of", "from")))
    governs = before.kind == "word" and not before.text.endswith(("ly", "lways")) and before in own
    return not (governs and (sentence[place].text.endswith("ing") or before is not sentence[place - 1]))


def _place(sentence: list[Term], term: Term) -> int:
    return next(place for place, other in enumerate(sentence) if other is term)
