"""Numbers that were copied wrongly from the question or the reference's calculation.

These leave the arithmetic true and may leave the answer right, so nothing else would show them.
"""

import re

from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.analysis.prose.numbers import Number, show_number
from trajeval.analysis.prose.words import content_words
from trajeval.analysis.prose.working import Calculation, Working, rounded
from trajeval.model import Difference

_WORD_AFTER = re.compile(r" ?([^\W\d]+)")
_SENTENCE_BREAK = re.compile(r"[.?!]\s|\n")
_REACH = 200
_MIN_WORDS = 3
# Numbers that a sound step may bring with it: doubling, percent, and units of time.
COMMON_FACTORS = frozenset({0, 0.5, 1, 2, 7, 10, 12, 24, 60, 100, 1000})


def unfounded(inquiry: Inquiry, position: int) -> set[float]:
    """The figures that a step states without working, and that nothing before it or in the reference gives."""
    step = inquiry.steps[position]
    if inquiry.known.issuperset(step.mentions.keys() - step.results):
        return set()
    figures = {rounded(number.value) for number in step.numbers if number.spelling == "digits"}
    return figures.intersection(inquiry.off_route[position]).difference(step.results, COMMON_FACTORS)


def miscopies(inquiry: Inquiry, position: int, loose: set[float]) -> list[Difference]:
    step = inquiry.steps[position]
    if inquiry.rejoins[position]:
        return []
    if step.calculations:
        pairs = [_swapped_operand(inquiry, calculation, loose) for calculation in step.calculations]
    else:
        pairs = [_misquoted(inquiry, step, number) for number in step.numbers if rounded(number.value) in loose]
    return [Difference("number", show_number(pair[0]), show_number(pair[1])) for pair in pairs if pair][:1]


def _swapped_operand(inquiry: Inquiry, ours: Calculation, loose: set[float]) -> tuple[float, float] | None:
    """The reference's calculation but for one operand, which comes from nowhere."""
    if loose.isdisjoint(ours.operands) or inquiry.is_on_route(ours.result):
        return None
    for theirs in inquiry.expected_calculations:
        if theirs.expression.symbol == ours.expression.symbol and len(theirs.operands) == len(ours.operands):
            own, replaced = set(ours.operands) - set(theirs.operands), set(theirs.operands) - set(ours.operands)
            if len(own) == len(replaced) == 1 and own <= loose and not inquiry.is_calculated(theirs.result):
                return own.pop(), replaced.pop()
    return None


def _misquoted(inquiry: Inquiry, step: Working, number: Number) -> tuple[float, float] | None:
    """A sentence of the question, in none but its own words, with another number before the same word."""
    if step.formulas:
        return None
    words, noun = _surroundings(step.text, number)
    for given in inquiry.question.numbers if len(words) >= _MIN_WORDS else ():
        if rounded(given.value) not in step.values and given.percent == number.percent:
            their_words, their_noun = _surroundings(inquiry.question.text, given)
            if noun == their_noun and words <= their_words:
                return number.value, given.value
    return None


def _surroundings(text: str, number: Number) -> tuple[frozenset[str], str]:
    """The content words of a number's sentence, and the word that follows the number."""
    before = _SENTENCE_BREAK.split(text[max(number.start - _REACH, 0) : number.start])[-1]
    after = _SENTENCE_BREAK.split(text[number.end : number.end + _REACH])[0]
    noun = _WORD_AFTER.match(after)
    return content_words(f"{before} {after}"), noun[1] if noun else ""
