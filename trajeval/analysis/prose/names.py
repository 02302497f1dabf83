"""Names on which two sentences differ."""

import re

from rapidfuzz.distance import Indel

from trajeval.analysis.prose.terms import Term, overlap, written
from trajeval.analysis.prose.words import fold_accents
from trajeval.model import Difference

_ROMAN = re.compile("[ivx]+")


def name_conflicts(left: list[Term], right: list[Term], our_own: list[Term], their_own: list[Term]) -> list[Difference]:
    if len(our_own) == len(their_own) == 1 and _ends_in_place(left, our_own[0]) and _ends_in_place(right, their_own[0]):
        our_names, their_names = [our_own], [their_own]
    else:
        our_names, their_names = _own_names(left, our_own, right), _own_names(right, their_own, left)
    if not our_names or not their_names:
        return []
    # By their first letters, so that "the director of" is "directed".
    if overlap(*({str(term.key)[:6] for term in side if term.kind == "word"} for side in (left, right))) < 0.6:
        return []
    return [
        Difference("name", written(name), written(rival))
        for name, rival in zip(our_names, their_names, strict=False)
        if not any(may_be_one_name(name, other) for other in their_names)
    ]


def _ends_in_place(sentence: list[Term], word: Term) -> bool:
    """As in "weather in paris", typed with no capitals to tell a name by."""
    is_last = len(sentence) > 2 and word is sentence[-1] and word.kind == "word"
    return is_last and sentence[-2].key in ("in", "near") and written(sentence).islower()


def _own_names(sentence: list[Term], own: list[Term], other: list[Term]) -> list[list[Term]]:
    """Runs of capitalised words that the other sentence lacks altogether."""
    initials = {term.text[0] for term in other if term.kind == "name"}
    letters = {term.text for term in other if len(term.text) == 1}
    absent = {
        term.key for term in own if term.kind == "name" and term.text not in initials and term.text[0] not in letters
    }
    absent -= {term.key for term in other}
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
    if _ROMAN.fullmatch(short) and _ROMAN.fullmatch(long):
        return short == long
    if long.removeprefix(short) in ("n", "an", "ian", "ese"):  # "America" and "American".
        return True
    initials = "".join(word[0] for word in long.split())
    letters = short.replace(" ", "")
    if (len(initials) > 1 and letters.startswith(initials)) or (
        long.startswith(short) and (" " in long or len(short) < 6)
    ):
        return True
    return len(short) > 7 and Indel.normalized_similarity(short, long) >= 0.9
