"""Texts that list who has what, as in "Ann: red, Bo: blue" or "x = 2 and y = 3"."""

import re
from collections.abc import Hashable
from itertools import groupby

from trajeval.analysis.prose.facts import read_terms
from trajeval.analysis.prose.quantities import may_be_equal
from trajeval.analysis.prose.terms import Term, is_content, written
from trajeval.analysis.prose.words import word_set
from trajeval.model import Difference

# Each holder's name and things.
type Holdings = dict[tuple[Hashable, ...], tuple[str, list[Term]]]

_HOLDS = word_set(": = -> have had hold own get contain")
_SEPARATORS = word_set(", ; . and while but")
_LOOKS_LISTED = re.compile(
    r"(?::| has| holds| =) [^,;:=\n]{1,60}+[,;\n] ?(?:[\w-]++ ){0,2}?\w++(?::| has| holds| =) "
).search
_MAX_HOLDERS = 100
_MAX_LENGTH = 2000
_MAX_SKIPPED = 4


def holding_conflicts(ours: Holdings, theirs: Holdings) -> list[Difference]:
    """The holders whose things differ, where both texts name at least two."""
    pairs = _paired(ours, theirs)
    if len(pairs) < 2:
        return []
    our_keys, their_keys = ({term.key for _, things in side.values() for term in things} for side in (ours, theirs))
    conflicts = []
    for name, held, due in pairs:
        wrong, lacking = _unmatched(held, due), _unmatched(due, held)
        # A new word may be a synonym; one that the other text gives to somebody else is not.
        misplaced = any(term.key in their_keys for term in wrong) or any(term.key in our_keys for term in lacking)
        if wrong and lacking and misplaced:
            conflicts.append(Difference("holding", f"{name}: {written(held)}", f"{name}: {written(due)}"))
    return conflicts


def state_features(steps: list[str], expected: list[str]) -> list[dict[str, float]]:
    """Where a reference goes from one such list to the next, how each step keeps to that series of states."""
    rows: list[dict[str, float]] = [{} for _ in steps]
    listed = [text for text in expected if len(text) <= _MAX_LENGTH and _LOOKS_LISTED(text)]
    if len(listed) < 2:
        return rows
    states = [state for text in listed if len(state := read_holdings(read_terms(text))) > 1]
    reached = -1
    for row, text in zip(rows, steps, strict=True):
        state = read_holdings(read_terms(text[:_MAX_LENGTH]))
        ahead = range(reached + 1, min(reached + 1 + _MAX_SKIPPED, len(states)))
        if all(len(_paired(state, states[place])) < 2 for place in ahead):
            continue
        fitting = [place for place in ahead if _fits(state, states[place])]
        if not fitting or fitting[0] > reached + 1 > 0:
            row["skips_reference_state" if fitting else "leaves_reference_states"] = 1.0
            break
        reached = fitting[0]
        row["keeps_to_reference_states" if len(state) >= len(states[reached]) else "lists_part_of_state"] = 1.0
    return rows


def read_holdings(terms: list[Term]) -> Holdings:
    """Where a holder comes twice, the later state counts."""
    found: Holdings = {}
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
    return found if len(found) <= _MAX_HOLDERS else {}


def _fits(ours: Holdings, theirs: Holdings) -> bool:
    """One list may put a thing more briefly: "red" for "red ball"."""
    return not any(_unmatched(held, due) and _unmatched(due, held) for _, held, due in _paired(ours, theirs))


def _paired(ours: Holdings, theirs: Holdings) -> list[tuple[str, list[Term], list[Term]]]:
    """Each holder that both name, in full or by an initial that fits no other, with our things and theirs."""
    pairs = []
    for holder, (name, held) in ours.items():
        fitting = [other for other in theirs if other not in ours and _is_initial(name, theirs[other][0])]
        if holder in theirs or len(fitting) == 1:
            pairs.append((name, held, theirs[holder if holder in theirs else fitting[0]][1]))
    return pairs


def _is_initial(a: str, b: str) -> bool:
    return a[0] == b[0] and a[0].isupper() and min(len(a), len(b)) == 1


def _unmatched(things: list[Term], others: list[Term]) -> list[Term]:
    return [term for term in things if not any(may_be_equal(term, other) for other in others)]
