"""Facts on which two texts contradict each other."""

from collections.abc import Hashable, Iterator, Set
from itertools import islice, pairwise

from rapidfuzz.distance import Indel

from trajeval.analysis.prose.facts import VALUES, Term, is_content, may_be_equal, sentences, written
from trajeval.analysis.prose.opposites import are_opposite
from trajeval.analysis.prose.roles import swapped_roles
from trajeval.analysis.prose.words import fold_accents, word_set
from trajeval.model import Difference

# Each sentence or value is set against this many on the other side, so that the cost of a long text stays linear.
_WINDOW = 20
# Beyond this many differing words a sentence is another sentence, not the same one with a fact changed.
_MAX_CHANGES = 24
_HEDGES = word_set("about around approximately roughly nearly almost ~ ≈ \\approx")
_OPERATORS = word_set("+ - * / ^")


def value_conflicts(ours: list[Term], theirs: list[Term]) -> list[Difference]:
    """Numbers, dates, times and identifiers that each side gives, in the same place, and the other does not."""
    our_own, their_own = _own_values(ours, theirs)
    if not our_own or not their_own or _reach_one_result(ours, theirs):
        return []
    alike = _overlap(*({term.key for term in side if term.kind in ("word", "name")} for side in (ours, theirs))) >= 0.5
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
            if not _is_estimate(ours, place, theirs, best):
                conflicts.append(Difference(_value_kind(term, theirs[best]), term.text, theirs[best].text))
    return conflicts


def sentence_conflicts(ours: list[Term], theirs: list[Term]) -> list[Difference]:
    """Names, negations, opposites, comparisons and roles that differ between sentences which are otherwise alike."""
    conflicts = []
    for left, right in _paired_sentences(ours, theirs):
        our_own, their_own = _surplus(left, right), _surplus(right, left)
        if len(our_own) + len(their_own) <= _MAX_CHANGES:
            conflicts += _name_conflicts(left, right, our_own, their_own)
            reversals = _reversals(left, right, our_own, their_own)
            # Two reversals may cancel: "not open" is "closed", and "x > 3" is "3 < x".
            conflicts += reversals if len(reversals) % 2 else []
    return conflicts


def _own_values(ours: list[Term], theirs: list[Term]) -> tuple[list[int], list[int]]:
    """For each side, the places of the values that the other does not give, or gives fewer times."""
    our_values, their_values = ([term for term in side if term.kind in VALUES] for side in (ours, theirs))
    our_own, their_own = _surplus(our_values, their_values), _surplus(their_values, our_values)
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


def _is_estimate(ours: list[Term], place: int, theirs: list[Term], other: int) -> bool:
    a, b = ours[place].number, theirs[other].number
    hedged = any(term.text.lower() in _HEDGES for term in ours[place - 1 : place] + theirs[other - 1 : other])
    return bool(hedged and a and b and 0 < abs(a.value - b.value) <= 0.05 * abs(b.value))


def _value_kind(ours: Term, theirs: Term) -> str:
    if ours.number and theirs.number and abs(ours.number.value) == abs(theirs.number.value):
        return "unit" if ours.number.value == theirs.number.value else "sign"
    return ours.kind


def _overlap(ours: Set[Hashable], theirs: Set[Hashable]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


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
        (-_overlap(keys, their_keys[j]), abs(i - j), i, j)
        for i, keys in enumerate(our_keys)
        for j in range(max(i - _WINDOW, 0), min(i + _WINDOW, len(right)))
    )
    free_left, free_right = set(range(len(left))), set(range(len(right)))
    for _, _, i, j in pairs:
        if i in free_left and j in free_right:
            free_left.remove(i)
            free_right.remove(j)
            yield left[i], right[j]


def _surplus(terms: list[Term], others: list[Term]) -> list[Term]:
    """The terms that the other side has fewer times."""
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


def _name_conflicts(
    left: list[Term], right: list[Term], our_own: list[Term], their_own: list[Term]
) -> list[Difference]:
    our_names, their_names = _own_names(left, our_own, right), _own_names(right, their_own, left)
    if not our_names or not their_names:
        return []
    # By their first letters, so that "the director of" is "directed".
    if _overlap(*({str(term.key)[:6] for term in side if term.kind == "word"} for side in (left, right))) < 0.6:
        return []
    return [
        Difference("name", written(name), written(rival))
        for name, rival in zip(our_names, their_names, strict=False)
        if not any(may_be_one_name(name, other) for other in their_names)
    ]


def _own_names(sentence: list[Term], own: list[Term], other: list[Term]) -> list[list[Term]]:
    """Runs of capitalised words that the other sentence lacks altogether."""
    absent = {term.key for term in own if term.kind == "name"} - {term.key for term in other}
    names: list[list[Term]] = [[]]
    for term in sentence if absent else []:
        if term.kind == "name" and term.key in absent:
            names[-1].append(term)
        elif names[-1]:
            names.append([])
    return [name for name in names if name]


def may_be_one_name(a: list[Term], b: list[Term]) -> bool:
    """Initials, a short form, or another spelling of a long name."""
    short, long = sorted((fold_accents(written(name).lower()) for name in (a, b)), key=len)
    initials = "".join(word[0] for word in long.split())
    letters = short.replace(" ", "")
    if (len(initials) > 1 and letters.startswith(initials)) or (
        long.startswith(short) and (" " in long or len(short) < 6)
    ):
        return True
    return len(short) > 7 and Indel.normalized_similarity(short, long) >= 0.9


def _reversals(left: list[Term], right: list[Term], our_own: list[Term], their_own: list[Term]) -> list[Difference]:
    """Each change that turns the sentence's meaning round. None if the two may be about different things."""
    found = []
    our_rest, their_rest = list(our_own), list(their_own)
    reversed_words = set()
    for term in our_own:
        if term.kind in (*VALUES, "symbol"):
            continue
        if rival := next((other for other in their_rest if _reversal_kind(term, other)), None):
            our_rest.remove(term)
            their_rest.remove(rival)
            reversed_words |= {term.key, rival.key}
            found.append(Difference(_reversal_kind(term, rival) or "", term.text, rival.text))
    our_negations, their_negations = ([t for t in rest if t.kind == "negation"] for rest in (our_rest, their_rest))
    if len(our_negations) != len(their_negations):
        is_ours = len(our_negations) > len(their_negations)
        sentence, other, negations = (left, right, our_negations) if is_ours else (right, left, their_negations)
        denied = _denied(sentence, negations[-1])
        if denied and (denied.key in reversed_words or any(term.key == denied.key for term in other)):
            pair = f"{negations[-1].text} {denied.text}", denied.text
            found.append(Difference("negation", *(pair if is_ours else pair[::-1])))
        else:
            return []
    changed = [sum(term.kind == "word" for term in rest) for rest in (our_rest, their_rest)]
    kept = sum(map(is_content, left)) - sum(map(is_content, our_own))
    is_alike = kept >= 4 * max(changed) if all(changed) else 2 * kept >= max(changed)
    return swapped_roles(left, right) + found if is_alike else []


def _reversal_kind(ours: Term, theirs: Term) -> str | None:
    if ours.kind == theirs.kind == "comparison":
        return "comparison"
    if ours.kind == theirs.kind == "name" or not isinstance(ours.key, str) or not isinstance(theirs.key, str):
        return None
    return "opposite" if are_opposite(ours.key, theirs.key) else None


def _denied(sentence: list[Term], negation: Term) -> Term | None:
    """What a negation bears on: the next content word or comparison, else the one before it."""
    place = next(place for place, term in enumerate(sentence) if term is negation)
    after = sentence[place + 1 :]
    if after and (after[0].key in ("only", "just") or after[0].text == ","):
        return None
    return next(
        (term for term in after + sentence[:place][::-1] if is_content(term) or term.kind == "comparison"), None
    )
