"""Whether two texts say the same thing. It errs towards no: a false yes would pass a wrong email or instruction."""

import re
from collections.abc import Hashable
from itertools import dropwhile, groupby, pairwise

from trajeval.analysis.prose.phrasing import POSSESSIVES, plainly
from trajeval.analysis.prose.synonyms import meaning
from trajeval.analysis.prose.terms import (
    CONTENT,
    COPULAS,
    END,
    PERSONS,
    PREPOSITIONS,
    Term,
    is_participle,
    sentences,
    term_at,
)
from trajeval.analysis.prose.words import word_set

_CONNECTIVES = word_set("and or but if because while when which who unless")
_TENSES = {"am": "present", "is": "present", "are": "present", "was": "past", "were": "past", "did": "past"}
# These match the start of a sentence's words, in lower case with a space after each.
_COURTESY = re.compile(
    r"(?:(?:many )?thanks|thank you|(?:(?:best|kind|warm) )?regards|best(?: wishes)?|(?:yours )?sincerely|cheers"
    r"|hi|hello) (?:[,.!] |\n |$)"
)
_REQUEST = re.compile(r"(?:please )?(?:(?:could|would) you|can you please) ")
_NARRATION = re.compile(
    r"(?:(?:so|then|now|next|first|finally|therefore|thus|hence|,) )*+"
    r"(?:(?:we|i) (?:\w+ )?(?:find|found|see|know|get|conclude) that "
    r"|(?:note|recall|notice|this means|it follows) that |let (?:me|us|['’]s) |(?:remember|be sure|check) to "
    r"|(?:i|we|you) (?:(?:will|should|must|need to|have to|am going to|have|first|then|now|also) )*+)"
)
_MOMENTS = ("weekday", "date", "time")
_MAX_OPENING = 12
# The only content words that one of two equal texts can lack.
_DISPENSABLE = frozenset(map(meaning, re.findall("[a-z]+", f"{_COURTESY.pattern} {_NARRATION.pattern} hold contain")))


def say_the_same(ours: list[Term], theirs: list[Term], as_steps: bool = False) -> bool:
    """Whether all facts and content words agree and stand in the same relation.

    Articles, punctuation, greetings and the spelling of values are free. So are the voice of a verb, the place of a
    phrase such as "in May", and the order of a list of nouns or of the terms of a plain sum or product.
    """
    our_keys, their_keys = ({term.key for term in side if term.kind in CONTENT} for side in (ours, theirs))
    if not our_keys ^ their_keys <= _DISPENSABLE or _contradict_in_small_words(ours, theirs):
        return False
    left, right = ([_bare(sentence, as_steps) for sentence in sentences(side)] for side in (ours, theirs))
    if _agree(_essentials(left, as_steps), _essentials(right, as_steps), as_steps):
        return True
    plain = (_essentials([plainly(sentence) for sentence in side if sentence], as_steps) for side in (left, right))
    return _agree(next(plain), next(plain), as_steps)


def _contradict_in_small_words(ours: list[Term], theirs: list[Term]) -> bool:
    """ "Is" against "was", "we" against "you", "my" against "your". Either agrees with a text that leaves it open."""
    our_tenses, their_tenses = (
        {_TENSES[term.text.lower()] for term in side if term.text.lower() in _TENSES} for side in (ours, theirs)
    )
    our_owners, their_owners = (
        {(thing.key, owner.key) for owner, thing in pairwise(side) if owner.key in POSSESSIVES}
        for side in (ours, theirs)
    )
    disputed = {thing for thing, _ in our_owners - their_owners} & {thing for thing, _ in their_owners - our_owners}
    our_persons, their_persons = (
        {part[0].key == "you" for part in map(_from_subject, sentences(side)) if part[0].key in ("i", "we", "you")}
        for side in (ours, theirs)
    )
    return bool(disputed) or any(
        a and b and a != b for a, b in ((our_tenses, their_tenses), (our_persons, their_persons))
    )


def _from_subject(sentence: list[Term]) -> list[Term]:
    return list(dropwhile(lambda term: term.kind in ("filler", "pause"), sentence)) or sentence


def _bare(sentence: list[Term], as_steps: bool) -> list[Term]:
    """A sentence without the words that only open it."""
    opening = "".join(f"{term.text.lower()} " for term in sentence[:_MAX_OPENING])
    if request := _REQUEST.match(opening):
        return [term for term in sentence[request[0].count(" ") :] if term.key != "?"]
    match = _COURTESY.match(opening) or (as_steps and sentence[-1].key != "?" and _NARRATION.match(opening))
    return sentence[match[0].count(" ") :] if match else sentence


def _essentials(parts: list[list[Term]], as_steps: bool) -> list[Term]:
    kept: list[Term] = []
    for sentence in parts:
        has_operators = any(term.key in ("+", "-", "*", "/", "^", "and", "or") for term in sentence)
        words = [
            # "Is asking" is "asks". As a link, a word is compared without its ending.
            Term("link", term.key, term.text) if term.text.endswith("ing") and before.key in ("is", "are") else term
            for place, (before, term) in enumerate(pairwise([END, *sentence]))
            if _is_essential(sentence, place, has_operators)
        ]
        _sort_operands(words)
        _sort_moments(words)
        # "And" says no more than a comma, unless an "or" competes with it.
        free = POSSESSIVES if any(term.key == "or" for term in words) else POSSESSIVES | {"and"}
        if as_steps:
            words = [term for i, term in enumerate(words) if not (i and term.key in ("it", "they"))]
            words = words[term_at(words, 0).key == "we" :]
        if kept and term_at(words, 0).key == "it":  # "It was sent. It will come" is "It was sent and will come".
            words = words[1:]
        kept += [term for term in words if term.key not in free]
    return kept


def _is_essential(sentence: list[Term], place: int, has_operators: bool) -> bool:
    term, after = sentence[place], term_at(sentence, place + 1)
    if term.kind == "filler" and term.key in COPULAS:
        if place == 0:  # A question.
            return True
        # "Ann was paid" is not "Ann paid", but a note's "order shipped" is "the order was shipped".
        subject, then = term_at(sentence, place - 1 - (term.key == "been")), term_at(sentence, place + 2)
        has_object = then.unit is not None or then.kind == "name" or then.key in ("by", "the", "a")
        return is_participle(after) and (subject.kind == "name" or subject.key in PERSONS or has_object)
    if term.key in ("on", "at", "for"):  # "On Monday" is "Monday".
        is_duration = after.unit is not None and after.unit.dimension in ("time", "calendar")
        return not (is_duration if term.key == "for" else after.kind in _MOMENTS and place)
    if term.key in ("have", "had"):
        return after.key != "been" and not is_participle(after)
    if term.kind == "pause":
        # "No, cancel it" is not "No cancel".
        return term_at(sentence, place - 1).kind == "negation" and place + 1 < len(sentence)
    return term.kind != "filler" and term.key != "=" and (has_operators or term.key not in ("(", ")"))


def _sort_operands(words: list[Term]) -> None:
    for is_formula, run in groupby(range(len(words)), lambda place: words[place].kind in ("number", "symbol")):
        places = list(run)
        operators = [place for place in places if words[place].kind == "symbol"]
        if not is_formula or {words[place].key for place in operators} not in ({"+"}, {"*"}):
            continue
        if operators == places[1 : 2 * len(operators) : 2] and operators[-1] < places[-1]:
            span = slice(places[0], operators[-1] + 2, 2)
            words[span] = sorted(words[span], key=lambda term: str(term.key))


def _sort_moments(words: list[Term]) -> None:
    """ "3 pm on Friday" is "Friday at 3 pm". Two times, or two days, keep their order."""
    for is_moment, run in groupby(range(len(words)), lambda place: words[place].kind in _MOMENTS):
        places = list(run)
        span = slice(places[0], places[-1] + 1)
        if is_moment and len({term.kind for term in words[span]}) == len(places):
            words[span] = sorted(words[span], key=lambda term: term.kind)


def _agree(left: list[Term], right: list[Term], as_steps: bool) -> bool:
    """Term for term, where "For order 7 do X" is also "Do X for order 7"."""
    if len(left) != len(right) or not left:
        return False
    orders = [(left, right)]
    for fronted, other in ((left, right), (right, left)):
        if fronted[0].key in PREPOSITIONS and not any(term.key in _CONNECTIVES for term in fronted):
            orders += [(fronted[cut:] + fronted[:cut], other) for cut in range(2, min(len(fronted), 8))]
    return any(
        all(
            _is_same(a, b, as_steps) or _is_same_start(ours, theirs, i)
            for i, (a, b) in enumerate(zip(ours, theirs, strict=True))
        )
        for ours, theirs in orders
    )


def _is_same_start(ours: list[Term], theirs: list[Term], place: int) -> bool:
    """A series starts "at", "with" or "from" a number."""
    is_start = term_at(ours, place - 1).key == "start" and term_at(ours, place + 1).kind == "number"
    return is_start and {ours[place].key, theirs[place].key} <= {"at", "with", "from"}


def _is_same(a: Term, b: Term, as_steps: bool) -> bool:
    if _key(a) != _key(b):
        return False
    if a.kind == "identifier":
        return a.text == b.text or "@" in a.text
    if a.number and b.number:
        return (a.number.spelling == "ordinal") == (b.number.spelling == "ordinal")
    ours, theirs = a.text.lower(), b.text.lower()
    if a.kind == "weekday":
        return ours.endswith("days") == theirs.endswith("days")
    if "name" in (a.kind, b.kind):
        return ours == theirs or a.text.isupper() or b.text.isupper()
    if a.kind != "word" or b.kind != "word":
        return not any(x.endswith("ing") and is_participle(y) for x, y in ((ours, b), (theirs, a)))
    # "Is charging" is not "is charged", nor "the backups" "the backup".
    if is_participle(a) != is_participle(b):
        return as_steps and not ours.endswith("ing") and not theirs.endswith("ing")
    return ours.endswith("ing") == theirs.endswith("ing") and _is_plural(ours) == _is_plural(theirs)


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith("ss")


def _key(term: Term) -> Hashable:
    return "be" if term.kind == "filler" else term.key
