"""Whether an answer is the expected one. `None` means that it cannot be told."""

import re

from trajeval.analysis.prose.answer_forms import forms_agree, is_mathematical, plain
from trajeval.analysis.prose.answer_phrases import states_phrase
from trajeval.analysis.prose.answer_sentences import states_value
from trajeval.analysis.prose.claims import MAX_CHECKED_LENGTH, compare_claims
from trajeval.analysis.prose.facts import read_terms
from trajeval.analysis.prose.options import bare_letters, option_stances, read_options
from trajeval.analysis.prose.stated import SENTENCE_END, marked_answer, stated_answer
from trajeval.analysis.prose.terms import ORDER_CUES, VALUES, Term, is_content
from trajeval.analysis.prose.words import content_words, fold_accents, tokenize

__all__ = ["answers_agree", "picked_letters", "stated_answer"]

_INTEGER = re.compile(r"-?[1-9]\d*|0")
_POLAR = dict.fromkeys(("yes", "true", "correct", "yeah", "yep"), True) | dict.fromkeys(
    ("no", "false", "incorrect", "nope"), False
)
_POLAR_OPENING = re.compile(
    rf"(?:(?:so|therefore|thus|hence|unfortunately|sorry),? )?({'|'.join(_POLAR)})(?:$|[,.!;:]| [-–—(]| because\b)",
    re.I,
)
_POLAR_ENDING = re.compile(r"(?:\bis|\bso|[:,]) (not )?(yes|no|true|false)$", re.IGNORECASE)
_NO_OPTION = re.compile(r"(?:none|neither) of th|no (?:option|choice)\b", re.IGNORECASE)
_MAX_PHRASE_WORDS = 6


def answers_agree(answer: str, expected: str, question: str | None = None) -> bool | None:
    """Whether `answer` gives `expected`. Either may be a bare value or a sentence that states one.

    An answer that only contains the right one, beside a rival or under a doubt or a negation, never passes. The
    question supplies the options of a multiple choice, and tells the given values in a sentence from its result.
    """
    if answer == expected:
        return True
    if _INTEGER.fullmatch(answer) and _INTEGER.fullmatch(expected):
        return False
    ours, theirs = (plain(marked_answer(text) or text) for text in (answer, expected))
    if not ours or not theirs:
        return False if theirs else None
    if ours == theirs:
        return True
    if max(len(ours), len(theirs)) > MAX_CHECKED_LENGTH:
        return None
    options = read_options(question)
    if right := picked_letters(theirs, options) if options else bare_letters(theirs) if len(theirs) <= 3 else None:
        if chosen := picked_letters(ours, options) or _argued_letters(ours, right):
            return chosen == right
        if options and _NO_OPTION.match(ours) and not _NO_OPTION.match(options.get(min(right), "")):
            return False
        if len(right) > 1 or not (theirs := plain(options.get(min(right), ""))):
            return None
    return _contents_agree(ours, theirs, question)


def picked_letters(answer: str, options: dict[str, str]) -> frozenset[str]:
    """The options that an answer picks, by letter or by their text."""
    if named := [letter for letter, text in options.items() if plain(text).casefold() == answer.casefold()]:
        return frozenset(named[:1]) if answer not in options else frozenset(answer)
    if (letters := bare_letters(answer)) and (not options or letters <= options.keys()):
        return letters
    if option_stances(answer):
        return frozenset()
    fitting = [letter for letter, text in options.items() if text and _contents_agree(answer, plain(text), None)]
    return frozenset(fitting if len(fitting) == 1 else ())


def _argued_letters(answer: str, right: frozenset[str]) -> frozenset[str]:
    """The option that a passage settles on. One that rules out the right option has picked another."""
    stances = option_stances(answer)
    standing = [letter for letter, stance in stances.items() if stance == "accepts"]
    if not standing and len(stances) == 1:
        last = SENTENCE_END.split(answer)[-1]
        standing = [letter for letter, stance in option_stances(last).items() if stance == "discusses"]
    if len(standing) == len(right) and not re.search(r"\b(?:maybe|perhaps|either|if|whether)\b|\?", answer, re.I):
        return frozenset(standing)
    return frozenset("?" if any(stances.get(letter) == "rejects" for letter in right) else ())


def _contents_agree(ours: str, theirs: str, question: str | None) -> bool | None:
    if (wanted := _polarity(theirs)) is not None and len(theirs.split()) == 1:
        given = _polarity(ours)
        given = _echoed_polarity(ours, question or "") if given is None else given
        return None if given is None else given == wanted
    if (given := _polarity(ours)) is not None and wanted is not None and (given != wanted or len(ours.split()) == 1):
        return given == wanted
    ordered = None if question is None else bool(content_words(question) & ORDER_CUES)
    our_terms, their_terms = read_terms(ours), read_terms(theirs)
    asked = read_terms(question[-MAX_CHECKED_LENGTH:]) if question and len(our_terms) + len(their_terms) > 2 else []
    value = _lone_value(their_terms)
    if value and _lone_value(our_terms):
        return states_value(ours, our_terms, value, [], their_terms)
    if (
        is_mathematical(ours)
        and is_mathematical(theirs)
        and (verdict := forms_agree(ours, theirs, ordered)) is not None
    ):
        return verdict
    if (
        is_mathematical(theirs)
        and (formula := _closing_formula(ours))
        and (verdict := forms_agree(formula, theirs, ordered)) is not None
    ):
        return verdict
    if value:
        return states_value(ours, our_terms, value, asked, their_terms)
    if value := _lone_value(our_terms):
        return states_value(theirs, their_terms, value, asked, our_terms)
    return _wordings_agree(ours, theirs, our_terms, their_terms, asked, ordered)


def _polarity(answer: str) -> bool | None:
    if re.search(r"\b(?:yes (?:and|or) no|maybe|perhaps|whether|if)\b", answer[:80], re.IGNORECASE):
        return None
    found = {_POLAR[opening[1].lower()]} if (opening := _POLAR_OPENING.match(answer)) else set()
    if ending := _POLAR_ENDING.search(answer[-20:]):
        found.add(_POLAR[ending[2].lower()] != bool(ending[1]))
    return found.pop() if len(found) == 1 else None


def _echoed_polarity(answer: str, question: str) -> bool | None:
    """ "91 is not prime" says no to "Is 91 prime?"."""
    said, asked = read_terms(answer), read_terms(question[-MAX_CHECKED_LENGTH:])
    negations = sum(term.kind == "negation" for term in said)
    if any(term.kind == "negation" for term in asked) or negations > 1 or answer.endswith("?"):
        return None
    ours, theirs = ({term.key for term in side if term.kind == "link"} - {"i", "you", "we"} for side in (said, asked))
    is_echo = [t.key for t in said if is_content(t)] == [t.key for t in asked if is_content(t)] != []
    return not negations if is_echo and ours == theirs else None


def _lone_value(terms: list[Term]) -> Term | None:
    """The value of an answer such as "5", "$7.50", "65 child tickets", "3 May" or "A-1042"."""
    kept = [term for term in terms if term.kind != "filler"]
    if not kept or kept[0].kind not in VALUES:
        return None
    first, *rest = kept
    is_labelled = len(rest) <= 4 and all(
        t.kind in ("word", "pause") or (t.key == "/" and t is not rest[-1]) for t in rest
    )
    is_algebra = any(len(term.text) == 1 and term.kind == "word" for term in rest[:1])
    return first if is_labelled and not is_algebra else None


def _closing_formula(answer: str) -> str | None:
    """The notation that ends a sentence such as "So the area is 49\\pi"."""
    match = re.search(r"\b(?:is|are|equals|be|get|to):? (?!.*\b(?:is|are|equals|be|get|to)\b)(.+)$", answer[-300:])
    if not match or re.search(r"\b(?:not|never|if|whether|or|maybe|cannot)\b|n['’]t", answer[-300:]):
        return None
    formula = plain(re.sub(r"(?: (?:square|cubic))? [a-z]{4,}$", "", match[1]))
    return formula if is_mathematical(formula) and re.search(r"[\\^+(√π/,]|\d[a-z]\b", formula) else None


def _wordings_agree(
    ours: str, theirs: str, our_terms: list[Term], their_terms: list[Term], asked: list[Term], ordered: bool | None
) -> bool | None:
    our_words, their_words = tokenize(fold_accents(ours)), tokenize(fold_accents(theirs))
    verdict, _ = compare_claims(fold_accents(ours), fold_accents(theirs))
    if verdict == "match":
        return True
    if len(their_words) > 1 and our_words != their_words and sorted(our_words) == sorted(their_words) and ordered:
        return False
    our_items, their_items = (
        {fold_accents(item).casefold() for item in re.split(r",? and |[,;] ?", text.rpartition(" are ")[2])}
        for text in (ours, theirs)
    )
    is_bare = all(_is_echo(text.rpartition(" are ")[0], asked) for text in (ours, theirs))
    if len(their_items) > 1 and ordered is False and our_items == their_items and is_bare:
        return True
    if verdict == "mismatch":
        return False
    if _adds_only_the_question(our_terms, their_terms, asked):
        return True
    if _is_phrase(their_terms):
        return states_phrase(our_terms, their_terms, asked)
    if _is_phrase(our_terms):
        return states_phrase(their_terms, our_terms, asked)
    return _sentences_agree(ours, our_terms, their_terms, asked)


def _is_echo(text: str, asked: list[Term]) -> bool:
    given = {term.key for term in asked} | {"they"}
    return all(term.kind == "filler" or term.key in given for term in read_terms(text))


def _adds_only_the_question(ours: list[Term], theirs: list[Term], asked: list[Term]) -> bool:
    """ "Ann came first, by 6 seconds" gives "Ann, by 6 seconds" if the question asks who came first."""
    echoes = {term.key for term in asked if term.kind == "word"} - {term.key for term in theirs}
    left, right = (
        [term.key for term in side if term.kind not in ("filler", "pause") and term.key not in echoes]
        for side in (ours, theirs)
    )
    return left == right and any(term.kind in VALUES for term in theirs) and not any(t.key == "?" for t in ours)


def _is_phrase(terms: list[Term]) -> bool:
    has_verb = any(term.key in ("is", "are", "was", "were", "have", "will") for term in terms)
    return not has_verb and 0 < sum(map(is_content, terms)) <= _MAX_PHRASE_WORDS


def _sentences_agree(ours: str, our_terms: list[Term], their_terms: list[Term], asked: list[Term]) -> bool | None:
    """Where the expected sentence adds one value or name to the question, that is the answer."""
    given = {term.key for term in asked}
    news = [term for term in their_terms if is_content(term) and term.key not in given]
    values = [term for term in news if term.kind in VALUES]
    if any(term.kind == "negation" for term in their_terms) or len(values) > 1:
        return None
    if values:
        verdict = states_value(ours, our_terms, values[0], asked, [])
        said = {term.key for term in our_terms} | {"total", "answer", "result"}
        return verdict if not verdict or all(term.key in said or term is values[0] for term in news) else None
    return states_phrase(our_terms, news, asked) if asked and news and all(t.kind == "name" for t in news) else None
