"""Conflicts between texts that name the same things: who does what to whom, and in which order."""

from collections import Counter
from collections.abc import Hashable
from itertools import combinations, groupby, pairwise

from trajeval.analysis.prose.opposites import are_opposite
from trajeval.analysis.prose.synonyms import meaning
from trajeval.analysis.prose.terms import ORDER_CUES, PERSONS, VALUES, Term, is_content, written
from trajeval.analysis.prose.words import word_set
from trajeval.model import Difference

_JOINERS = word_set("and or nor & / + * = != - ( ) as well")
# Relations that hold both ways round.
_MUTUAL = frozenset(
    map(
        meaning,
        word_set(
            """with marry married meet swap switch trade exchange equal same similar like versus vs v against border
            adjacent beside near next neighbour neighbor parallel perpendicular known called aka friend sibling"""
        ),
    )
)
_SYMMETRIC = frozenset(map(meaning, word_set("compare multiply link pair")))
_MAX_ENTITIES = 12


def swapped_roles(left: list[Term], right: list[Term]) -> list[Difference]:
    """Two things that have changed places while the words between them stayed, or a sequence in another order."""
    if any(term.key in _SYMMETRIC for term in left):
        return []
    ours, theirs = _phrases(left), _phrases(right)
    found = _transposed(left, right, ours, theirs) or _crossed(ours, theirs)
    return found or _transposed(left, right, _with_compounds(ours, theirs), _with_compounds(theirs, ours))


def _with_compounds(phrases: list[list[Term]], others: list[list[Term]]) -> list[list[Term]]:
    """Two words that stand together in both sentences as one phrase, such as "carbon dioxide"."""
    pairs = {(a[0].key, b[0].key) for a, b in pairwise(others) if a[0].kind == b[0].kind == "word"}
    joined: list[list[Term]] = []
    for phrase in phrases:
        if joined and len(joined[-1]) == 1 and (joined[-1][0].key, phrase[0].key) in pairs:
            joined[-1] = joined[-1] + phrase
        else:
            joined.append(phrase)
    return joined


def _transposed(
    left: list[Term], right: list[Term], ours: list[list[Term]], theirs: list[list[Term]]
) -> list[Difference]:
    """The case where all else that the sentences share keeps its order."""
    our_keys, their_keys = ([_key(phrase) for phrase in side] for side in (ours, theirs))
    shared = set(our_keys) & set(their_keys)
    our_places, their_places = ([i for i, key in enumerate(keys) if key in shared] for keys in (our_keys, their_keys))
    if Counter(our_keys[i] for i in our_places) != Counter(their_keys[i] for i in their_places):
        return []
    moved = [(i, j) for i, j in zip(our_places, their_places, strict=True) if our_keys[i] != their_keys[j]]
    if not moved or not all(is_content(ours[i][0]) or ours[i][0].key in PERSONS for i, _ in moved):
        return []
    (our_first, their_first), (our_last, their_last) = moved[0], moved[-1]
    our_span, their_span = ours[our_first : our_last + 1], theirs[their_first : their_last + 1]
    if _is_sequence(left, our_span) and _is_sequence(right, their_span):
        return [Difference("order", _quoted(our_span), _quoted(their_span))]
    is_joined = our_last - our_first == 2 and any(term.key == "connect" for term in left)
    if (
        len(moved) == 2
        and not is_joined
        and _has_direction(our_span, their_span)
        and _are_alike(our_span[0][0], our_span[-1][0])
    ):
        return [Difference("role", _quoted(our_span), _quoted(their_span))]
    return []


def _crossed(ours: list[list[Term]], theirs: list[list[Term]]) -> list[Difference]:
    """In a reworded sentence, two names or values that each follow the word which the other follows elsewhere."""
    here, there = _entity_places(ours), _entity_places(theirs)
    for x, y in combinations([key for key in here if key in there][:_MAX_ENTITIES], 2):
        if not _are_alike(ours[here[x]][0], ours[here[y]][0]):
            continue
        spans = [side[min(at[x], at[y]) : max(at[x], at[y]) + 1] for side, at in ((ours, here), (theirs, there))]
        for reach in (1, 2):
            (a, b), (c, d) = (
                [_lead(side, at[key], reach) for key in (x, y)] for side, at in ((ours, here), (theirs, there))
            )
            is_listed = any(lead and lead[-1] in _JOINERS for lead in (a, b))
            if (
                a != b
                and (a, b) == (d, c)
                and not is_listed
                and (_has_direction(*spans) if not (a and b) else _are_apart(spans))
            ):
                return [Difference("role", _quoted(spans[0]), _quoted(spans[1]))]
            if a != b:
                break
    return []


def _entity_places(phrases: list[list[Term]]) -> dict[Hashable, int]:
    counts = Counter(map(_key, phrases))
    return {
        _key(phrase): place
        for place, phrase in enumerate(phrases)
        if phrase[0].kind in ("name", *VALUES) and counts[_key(phrase)] == 1
    }


def _lead(phrases: list[list[Term]], place: int, reach: int) -> list[Hashable]:
    """The words just before a phrase. A subject has none, also where it follows an opening such as "In 1990"."""
    if place and phrases[place - 1][0].kind in ("name", *VALUES):
        return []
    return [phrase[0].key for phrase in phrases[max(place - reach, 0) : place]]


def _are_apart(spans: list[list[list[Term]]]) -> bool:
    return not any(phrase[0].key in _MUTUAL for span in spans for phrase in span)


def _quoted(span: list[list[Term]]) -> str:
    return " ".join(map(written, span if len(span) <= 16 else [*span[:8], [Term("symbol", "…", "…")], *span[-8:]]))


def _phrases(sentence: list[Term]) -> list[list[Term]]:
    """The terms that bear on meaning, with each name of several words as one phrase."""
    phrases: list[list[Term]] = []
    for is_name, run in groupby(sentence, lambda term: term.kind == "name"):
        terms = list(run)
        phrases += [terms] if is_name else [[term] for term in terms if term.kind not in ("filler", "pause")]
    return phrases


def _key(phrase: list[Term]) -> Hashable:
    return tuple(term.key for term in phrase)


def _is_sequence(sentence: list[Term], span: list[list[Term]]) -> bool:
    """Whether the span is a bare list whose order is the point: the sentence says so, or arrows or brackets do."""
    links = {phrase[0].key for phrase in span if not is_content(phrase[0])}
    keys = [term.key for term in sentence]
    if links - {"and", "<", ">", "->"}:
        return False
    if links & {"<", ">", "->"} and sum(key in ("<", ">", "->") for key in keys) > 1:
        return True
    # "Order 118" is a purchase.
    cued = any(a.key in ORDER_CUES and b.kind not in VALUES for a, b in pairwise(sentence))
    runs_across = "from" in keys and any(key in ("left", "top", "first") or str(key).endswith("est") for key in keys)
    return (cued or runs_across or "[" in keys) and ("," in keys or ":" in keys or "then" in keys)


def _has_direction(our_span: list[list[Term]], their_span: list[list[Term]]) -> bool:
    ours, theirs = ({phrase[0].key for phrase in span[1:-1]} for span in (our_span, their_span))
    if ("by" in ours) != ("by" in theirs) or ("of" in ours) != ("of" in theirs) or (ours | theirs) & _MUTUAL:
        return False
    # "The father of" and "the son of" are one relation, seen from its two ends.
    our_words, their_words = ({p[0].key for p in span[1:-1] if p[0].kind == "word"} for span in (our_span, their_span))
    is_reworded = our_words - their_words and their_words - our_words and len(our_words & their_words) < 2
    if (is_reworded or ours.isdisjoint(theirs)) and not any(
        are_opposite(str(a), str(b)) for a in our_words for b in their_words
    ):
        return False
    kind = our_span[0][0].kind
    # Plain words may be verbs, which move freely when a sentence is recast.
    if kind == "word" and not (ours <= theirs or theirs <= ours) and not is_reworded:
        return False
    is_list = all(phrase[0].key in _JOINERS or phrase[0].kind == kind != "word" for phrase in our_span[1:-1])
    return bool(ours) and bool(theirs) and (not is_list or (ours <= {"-", "/"} and kind == "number"))


def _are_alike(a: Term, b: Term) -> bool:
    """Things of different kinds keep their roles wherever they stand: "in 1948 in Ghent"."""
    has_variable = min(len(a.text), len(b.text)) == 1 and not (a.number and b.number)
    return has_variable or (a.kind == b.kind and (a.unit and a.unit.dimension) == (b.unit and b.unit.dimension))
