"""Signs, in a step's words, that it is where a run went wrong. The ranker weighs them."""

import math
import re
from collections import Counter

from trajeval.analysis.prose.answers import picked_letters
from trajeval.analysis.prose.holdings import state_features
from trajeval.analysis.prose.options import (
    Stance,
    asks_for_exception,
    option_stances,
    read_options,
    split_clauses,
    stance_of,
)
from trajeval.analysis.prose.stated import without_answer_line
from trajeval.analysis.prose.terms import overlap
from trajeval.analysis.prose.words import content_words, tokenize, word_set

_NEGATIONS = word_set("no not never cannot neither nor without")
_CUES = {
    "hedges": word_set("may might could possible possibly likely probably assume assuming seems"),
    "gives_reason": word_set("because since due"),
    "plans": word_set("let need analyze analyse examine consider recall understand identify evaluate review"),
}
_FIGURE = re.compile(r"[-$]*+[\d.,]++")
# A step is compared with this many clauses of its counterpart.
_MAX_CLAUSES = 30


def wording_features(
    question: str | None,
    steps: list[str],
    expected: list[str],
    similarity: list[list[float]],
    answer: str | None,
    expected_answer: str | None,
) -> list[dict[str, float]]:
    """The features of each step, from about 0 to 1. An absent one is 0."""
    options = read_options(question)
    if not options and _FIGURE.fullmatch(expected_answer or ""):
        # In a calculation the numbers say more than the words.
        return state_features(steps, expected)
    bodies = [without_answer_line(step) for step in steps]
    asked = content_words(question or "")
    answers = _Answers(question, options, asked, answer or "", expected_answer or "")
    stances = [answers.stances(body) for body in bodies]
    goes_through_options = sum(len(taken) == 1 for taken in stances) >= 3
    seen = set(asked | content_words("\n".join(expected)))
    any_denial = _negates("\n".join(expected))
    rows = state_features(bodies, expected)
    for body, taken, scores, signs in zip(bodies, stances, similarity, rows, strict=True):
        words, tokens = content_words(body), tokenize(body)
        negates = _negates(body)
        counterpart = expected[scores.index(max(scores))] if scores else ""
        row: dict[str, float] = {name: not cues.isdisjoint(tokens) for name, cues in _CUES.items()}
        row |= answers.features(words, taken, goes_through_options) | {
            "new_unsupported_words": math.log1p(len(words - seen)) / 3,
            "words_in_step": math.log1p(len(tokens)) / 4,
            "negates": negates,
            "restates_question": len(words & asked) / (len(words) or 1),
            "denies_counterpart": _denial(body, counterpart) if negates or any_denial else 0.0,
        }
        signs |= {name: float(value) for name, value in row.items() if value}
        seen |= words
    return rows


class _Answers:
    """The right answer and the run's own, with the words that tell them apart and any other options."""

    def __init__(
        self, question: str | None, options: dict[str, str], asked: frozenset[str], answer: str, expected: str
    ) -> None:
        self.right = min(picked_letters(expected, options), default="") if options else ""
        self.chosen = min(picked_letters(answer, options) - {self.right}, default="") if options else ""
        self._is_inverted = bool(options) and asks_for_exception(question or "")
        self._words = {letter: content_words(text) for letter, text in options.items()}
        counts = Counter(word for words in self._words.values() for word in words)
        self._common = {word for word, count in counts.items() if count == len(options)}
        if options:
            ours, theirs = (self._words.get(letter, frozenset()) for letter in (self.chosen, self.right))
        else:
            ours, theirs = (content_words(text) - asked for text in (answer, expected))
        self._wrong_words, self._right_words = ours - theirs, theirs - ours

    def stances(self, step: str) -> dict[str, Stance]:
        """What a step says of each option, which it may name by letter or by its words."""
        if not self._words:
            return {}
        stances = option_stances(step)
        for clause in split_clauses(step):
            letter = self._quoted_option(content_words(clause))
            if letter and stances.get(letter, "discusses") == "discusses" and not option_stances(clause):
                stances[letter] = stance_of(clause)
        # Where the exception is sought, "B is true" and "B is the answer" pull opposite ways.
        return dict.fromkeys(stances, "discusses") if self._is_inverted else stances

    def features(self, words: frozenset[str], stances: dict[str, Stance], in_turn: bool) -> dict[str, float]:
        """`in_turn` says that the run gives the options a step each."""
        named = {
            "names_wrong_answer": 2 * len(words & self._wrong_words) >= len(self._wrong_words) > 0,
            "names_right_answer": 2 * len(words & self._right_words) >= len(self._right_words) > 0,
        }
        if not stances:
            return {**named}
        rejects_right = stances.get(self.right) == "rejects"
        backs_chosen = stances.get(self.chosen, "rejects") != "rejects" and len(stances) <= 2
        return named | {
            "rejects_right_option": rejects_right,
            "accepts_wrong_option": any(s == "accepts" and letter != self.right for letter, s in stances.items()),
            "rejects_wrong_options": all(s == "rejects" and letter != self.right for letter, s in stances.items()),
            "backs_wrong_answer": rejects_right or backs_chosen or (self._is_inverted and set(stances) == {self.right}),
            "weighs_chosen_option_in_turn": in_turn and set(stances) == {self.chosen},
            "weighs_other_options": not stances.keys() & {self.right, self.chosen},
            "lists_options": len(stances) > 2,
        }

    def _quoted_option(self, words: frozenset[str]) -> str | None:
        shares = sorted(
            (len(words & own) / len(own), letter) for letter, own in self._words.items() if (words & own) - self._common
        )
        is_clear = shares and shares[-1][0] >= 0.6 and (len(shares) == 1 or shares[-2][0] < shares[-1][0])
        return shares[-1][1] if is_clear else None


def _denial(step: str, counterpart: str) -> float:
    """How alike the closest two clauses are of which one is negated and the other is not."""
    ours, theirs = (
        [(content_words(clause), _negates(clause)) for clause in split_clauses(text)[:_MAX_CLAUSES]]
        for text in (step, counterpart)
    )
    strongest = 0.0
    for words, negated in ours:
        if len(words) >= 3 and theirs:
            share, also_negated = max((overlap(words, other), is_negated) for other, is_negated in theirs)
            strongest = max(strongest, share * (negated != also_negated))
    return strongest


def _negates(text: str) -> bool:
    return "n't" in text or "n’t" in text or not _NEGATIONS.isdisjoint(tokenize(text))
