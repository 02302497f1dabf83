"""Conflicts between texts that name the same things: who holds what, who does what to whom, and in which order."""

from collections import Counter
from collections.abc import Hashable
from itertools import groupby, pairwise

from trajeval.analysis.prose.facts import VALUES, Term, is_content, may_be_equal, written
from trajeval.analysis.prose.sameness import ORDER_CUES
from trajeval.analysis.prose.words import stem, word_set
from trajeval.model import Difference

_JOINERS = word_set("and or nor & / + * = != - ( ) as well")
# Relations that hold both ways round.
_MUTUAL = frozenset(
    map(
        stem,
        word_set(
            """with marry married meet swap switch trade exchange equal same similar like versus vs v against border
            adjacent beside near next neighbour neighbor parallel perpendicular known called aka friend sibling"""
        ),
    )
)
_HOLDS = word_set(": = -> have had hold own get contain")
_SEPARATORS = word_set(", ; . and while but")


def holding_conflicts(ours: list[Term], theirs: list[Term]) -> list[Difference]:
    """Where both texts list who has what ("Ann: red, Bo: blue"), the holders whose things differ."""
    our_things, their_things = _holdings(ours), _holdings(theirs)
    holders = [holder for holder in our_things if holder in their_things]
    if len(holders) < 2:
        return []
    our_keys, their_keys = (
        Counter(key for _, things in side.values() for key in {term.key for term in things})
        for side in (our_things, their_things)
    )
    conflicts = []
    for holder in holders:
        (name, held), (_, due) = our_things[holder], their_things[holder]
        wrong, lacking = (
            [term for term in a if not any(may_be_equal(term, other) for other in b)]
            for a, b in ((held, due), (due, held))
        )
        # A new word may be a synonym; one that the other text gives to somebody else is not.
        misplaced = any(term.key in their_keys for term in wrong) or any(term.key in our_keys for term in lacking)
        if wrong and lacking and misplaced:
            conflicts.append(Difference("holding", f"{name}: {written(held)}", f"{name}: {written(due)}"))
    return conflicts


def _holdings(terms: list[Term]) -> dict[Hashable, tuple[str, list[Term]]]:
    """Each holder's name and things. Where a holder comes twice, the later state counts."""
    found: dict[Hashable, tuple[str, list[Term]]] = {}
    for is_separator, run in groupby(terms, lambda term: term.key in _SEPARATORS or term.text == "\n"):
        clause = list(run)
        if is_separator or len(clause) > 40:
            continue
        verbs = [place for place, term in enumerate(clause) if term.key in _HOLDS] or [
            place for place, term in enumerate(clause) if term.key in ("is", "are")
        ]
        if not verbs or any(term.kind == "negation" for term in clause):
            continue
        start = verbs[-2] + 1 if len(verbs) > 1 else 0
        holder, things = (
            [t for t in part if is_content(t)] for part in (clause[start : verbs[-1]], clause[verbs[-1] + 1 :])
        )
        if 0 < len(holder) <= 3 and 0 < len(things) <= 8:
            found[tuple(term.key for term in holder)] = written(holder), things
    return found


def swapped_roles(left: list[Term], right: list[Term]) -> list[Difference]:
    """Two things that have changed places while the words between them stayed, or a sequence in another order."""
    ours, theirs = _phrases(left), _phrases(right)
    our_keys, their_keys = ([_key(phrase) for phrase in side] for side in (ours, theirs))
    shared = set(our_keys) & set(their_keys)
    our_places, their_places = ([i for i, key in enumerate(keys) if key in shared] for keys in (our_keys, their_keys))
    if Counter(our_keys[i] for i in our_places) != Counter(their_keys[i] for i in their_places):
        return []
    moved = [(i, j) for i, j in zip(our_places, their_places, strict=True) if our_keys[i] != their_keys[j]]
    if not moved or not all(is_content(ours[i][0]) for i, _ in moved):
        return []
    (our_first, their_first), (our_last, their_last) = moved[0], moved[-1]
    our_span, their_span = ours[our_first : our_last + 1], theirs[their_first : their_last + 1]
    quotes = [" ".join(map(written, span[:20])) for span in (our_span, their_span)]
    if _is_sequence(left, our_span) and _is_sequence(right, their_span):
        return [Difference("order", *quotes)]
    if len(moved) == 2 and _has_direction(our_span, their_span) and _are_alike(our_span[0][0], our_span[-1][0]):
        return [Difference("role", *quotes)]
    return []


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
    if len(span) > 3 and links & {"<", ">", "->"}:
        return True
    # "Order 118" is a purchase.
    cued = any(a.key in ORDER_CUES and b.kind not in VALUES for a, b in pairwise(sentence))
    return (cued or "[" in keys) and ("," in keys or ":" in keys or "then" in keys)


def _has_direction(our_span: list[list[Term]], their_span: list[list[Term]]) -> bool:
    ours, theirs = ({phrase[0].key for phrase in span[1:-1]} for span in (our_span, their_span))
    if ("by" in ours) != ("by" in theirs) or ("of" in ours) != ("of" in theirs) or (ours | theirs) & _MUTUAL:
        return False
    kind = our_span[0][0].kind
    is_list = all(phrase[0].key in _JOINERS or phrase[0].kind == kind != "word" for phrase in our_span[1:-1])
    return bool(ours) and bool(theirs) and (not is_list or (ours <= {"-", "/"} and kind == "number"))


def _are_alike(a: Term, b: Term) -> bool:
    return a.kind == b.kind or "word" not in (a.kind, b.kind) or min(len(a.text), len(b.text)) == 1
