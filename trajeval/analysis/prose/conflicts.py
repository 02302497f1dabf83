"""Facts on which two texts contradict each other."""

from collections.abc import Hashable, Iterator
from itertools import islice, pairwise

from trajeval.analysis.prose.names import name_conflicts
from trajeval.analysis.prose.numbers import Number, same_value
from trajeval.analysis.prose.quantities import are_comparable, may_be_equal
from trajeval.analysis.prose.reversals import reversals
from trajeval.analysis.prose.synonyms import meaning
from trajeval.analysis.prose.terms import VALUES, Term, is_content, overlap, sentences, surplus, term_at
from trajeval.analysis.prose.words import word_set
from trajeval.model import Difference

# Each sentence or value is set against this many on the other side, so that the cost of a long text stays linear.
_WINDOW = 20
# Beyond this many differing words a sentence is another sentence, not the same one with a fact changed.
_MAX_CHANGES = 24
_HEDGES = frozenset(map(meaning, word_set("about around approximately nearly almost ~ ≈ \\approx")))
_BOUNDS = word_set("> >= < <= over under above below or up")
_OPERATORS = word_set("+ - * / ^")


def value_conflicts(ours: list[Term], theirs: list[Term]) -> list[Difference]:
    """Numbers, dates, times and identifiers that each side gives, in the same place, and the other does not."""
    our_own, their_own = _own_values(ours, theirs)
    if not our_own or not their_own or _reach_one_result(ours, theirs):
        return []
    alike = overlap(*({term.key for term in side if term.kind in ("word", "name")} for side in (ours, theirs))) >= 0.5
    free = {other: _neighbours(theirs, other) for other in their_own}
    conflicts = []
    for place in our_own:
        term, around = ours[place], _neighbours(ours, place)
        rivals = {
            other: len(around & free[other]) for other in islice(free, _WINDOW) if theirs[other].kind == term.kind
        }
        best = max(rivals, key=rivals.__getitem__, default=None)
        if best is not None and (alike or rivals[best]):
            del free[best]
            if not _is_restated(ours, place, theirs, best):
                conflicts.append(Difference(_value_kind(term, theirs[best]), term.text, theirs[best].text))
    return conflicts


def sentence_conflicts(ours: list[Term], theirs: list[Term]) -> list[Difference]:
    """Names, negations, opposites, comparisons and roles that differ between sentences which are otherwise alike."""
    conflicts = []
    for left, right in _paired_sentences(ours, theirs):
        our_own, their_own = surplus(left, right), surplus(right, left)
        if len(our_own) + len(their_own) <= _MAX_CHANGES:
            conflicts += name_conflicts(left, right, our_own, their_own)
            turns = reversals(left, right)
            # Two reversals may cancel: "not open" is "closed", and "x > 3" is "3 < x".
            conflicts += turns if len(turns) == 1 else []
    return conflicts


def _own_values(ours: list[Term], theirs: list[Term]) -> tuple[list[int], list[int]]:
    """For each side, the places of the values that the other does not give, or gives fewer times."""
    our_values, their_values = ([term for term in side if term.kind in VALUES] for side in (ours, theirs))
    our_own, their_own = surplus(our_values, their_values), surplus(their_values, our_values)
    if not our_own or not their_own:
        return [], []
    excused = {
        id(value)
        for rank, term in enumerate(our_own)
        for other in their_own[max(rank - _WINDOW, 0) : rank + _WINDOW]
        if may_be_equal(term, other)
        for value in (term, other)
    }
    # "One" is as often a pronoun, so it counts only where it is the single difference.
    is_single = len(our_own) == len(their_own) == 1
    own = {id(term) for term in our_own + their_own if is_single or term.text.lower() != "one"} - excused
    return [i for i, term in enumerate(ours) if id(term) in own], [
        i for i, term in enumerate(theirs) if id(term) in own
    ]


def _reach_one_result(ours: list[Term], theirs: list[Term]) -> bool:
    """Two calculations with the same result are two routes, whatever numbers they pass through."""
    results = [
        [after for sign, after in pairwise(side) if sign.key == "=" and after.number]
        if any(term.key in _OPERATORS for term in side)
        else []
        for side in (ours, theirs)
    ]
    return all(results) and may_be_equal(results[0][-1], results[1][-1])


def _neighbours(terms: list[Term], place: int) -> set[tuple[int, Hashable]]:
    """The nearest telling term on either side, and the dimension of a quantity."""
    around: set[tuple[int, Hashable]] = {(0, unit.dimension)} if (unit := terms[place].unit) else set()
    for side, nearby in ((-1, terms[max(place - 4, 0) : place][::-1]), (1, terms[place + 1 : place + 4])):
        around |= {(side, term.key) for term in [t for t in nearby if is_content(t) or t.kind == "comparison"][:1]}
    return around


def _is_restated(ours: list[Term], place: int, theirs: list[Term], other: int) -> bool:
    """Whether the words at a number may make up for the difference: "about 200", "more than 2", "to 80%"."""
    a, b = ours[place].number, theirs[other].number
    if not a or not b or a.value == b.value:
        return False
    before = {term_at(ours, place - 1).key, term_at(theirs, other - 1).key}
    our_bounds, their_bounds = (
        {term.key for term in side[max(at - 1, 0) : at + 3]} & _BOUNDS for side, at in ((ours, place), (theirs, other))
    )
    if our_bounds and their_bounds and our_bounds != their_bounds and abs(a.value - b.value) == 1:
        return True
    if not are_comparable(ours[place], theirs[other]) or _is_share(ours, place, b) or _is_share(theirs, other, a):
        return True
    if before == {"by", "to"} or (a.percent and b.percent and a.value + b.value == 100 and len(before) == 2):
        return True
    return not _HEDGES.isdisjoint(before) and abs(a.value - b.value) <= 0.05 * abs(b.value)


def _is_share(terms: list[Term], place: int, result: Number) -> bool:
    """Whether a share, as in "half of the 30 seats", comes to `result`."""
    share, whole = (
        terms[place].number,
        next((term.number for term in terms[place + 1 : place + 4] if term.number), None),
    )
    if not share or not whole or term_at(terms, place + 1).key != "of":
        return False
    return same_value(share.value * whole.value / (100 if share.percent else 1), result.value)


def _value_kind(ours: Term, theirs: Term) -> str:
    if ours.is_label or theirs.is_label:
        return "identifier"
    if ours.number and theirs.number and abs(ours.number.value) == abs(theirs.number.value):
        return "unit" if ours.number.value == theirs.number.value else "sign"
    return ours.kind


def _paired_sentences(ours: list[Term], theirs: list[Term]) -> Iterator[tuple[list[Term], list[Term]]]:
    """Each of our sentences with the most similar of theirs, each used once, closest pairs first."""
    left, right = sentences(ours), sentences(theirs)
    if len(left) == len(right) == 1:
        yield left[0], right[0]
        return
    our_keys, their_keys = (
        [{term.key for term in sentence if term.kind not in ("filler", "pause")} for sentence in side]
        for side in (left, right)
    )
    pairs = sorted(
        (-overlap(keys, their_keys[j]), abs(i - j), i, j)
        for i, keys in enumerate(our_keys)
        for j in range(max(i - _WINDOW, 0), min(i + _WINDOW, len(right)))
    )
    free_left, free_right = set(range(len(left))), set(range(len(right)))
    for _, _, i, j in pairs:
        if i in free_left and j in free_right:
            free_left.remove(i)
            free_right.remove(j)
            yield left[i], right[j]
