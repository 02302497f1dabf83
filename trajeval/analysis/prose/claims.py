"""What can be checked between two sentences: do they agree, conflict, or neither?"""

import re
from typing import Literal

from rapidfuzz.distance import Postfix, Prefix

from trajeval.analysis.prose.conflicts import sentence_conflicts, value_conflicts
from trajeval.analysis.prose.facts import read_terms
from trajeval.analysis.prose.holdings import holding_conflicts, read_holdings
from trajeval.analysis.prose.sameness import say_the_same
from trajeval.analysis.prose.terms import Term, is_content, written
from trajeval.model import Difference

type Agreement = Literal["match", "unsure", "mismatch"]

# In characters. Texts that differ over more than this are `unsure`, which bounds the cost of a comparison.
MAX_CHECKED_LENGTH = 20_000
_MAX_QUOTED_WORDS = 12
_MAX_QUOTED_LENGTH = 80
_STOP = re.compile(r"\. |\n")


def compare_claims(predicted: str, expected: str, *, as_steps: bool = False) -> tuple[Agreement, list[Difference]]:
    """`match` when facts and content words agree, `mismatch` when a fact conflicts, otherwise `unsure`.

    The differences of a `mismatch` are its conflicts, of the kinds `number`, `sign`, `unit`, `date`, `time`,
    `weekday`, `identifier`, `name`, `negation`, `opposite`, `comparison`, `operator`, `role`, `order` and `holding`. An
    `unsure` pair has one, of kind `wording`, with the words that each side has alone.

    `as_steps` frees person and tense: "I opened the valve" is the step "Open the valve", but not the same message.
    """
    if predicted.split() == expected.split():
        return "match", []
    if max(len(predicted), len(expected)) > MAX_CHECKED_LENGTH:
        predicted, expected = _differing_parts(predicted, expected)
    if max(len(predicted), len(expected)) > MAX_CHECKED_LENGTH:
        return "unsure", [Difference("wording", predicted[:_MAX_QUOTED_LENGTH], expected[:_MAX_QUOTED_LENGTH])]
    ours, theirs = read_terms(predicted), read_terms(expected)
    if say_the_same(ours, theirs, as_steps):
        return "match", []
    held = read_holdings(ours)
    conflicts = holding_conflicts(held, read_holdings(theirs)) if len(held) > 1 else []
    conflicts = conflicts or value_conflicts(ours, theirs) + sentence_conflicts(ours, theirs)
    if conflicts:
        return "mismatch", conflicts
    return "unsure", [Difference("wording", _own_words(ours, theirs), _own_words(theirs, ours))]


def _differing_parts(a: str, b: str) -> tuple[str, str]:
    """Two long texts without the sentences that they share at either end."""
    start = _sentence_start(a, Prefix.similarity(a, b))
    shared = Postfix.similarity(a[start:], b[start:])
    stop = _STOP.search(a, len(a) - shared)
    tail = len(a) - stop.end() if stop else 0
    return a[start : len(a) - tail], b[start : len(b) - tail]


def _sentence_start(text: str, place: int) -> int:
    return max(text.rfind(". ", 0, place), text.rfind("\n", 0, place)) + 1


def _own_words(terms: list[Term], others: list[Term]) -> str:
    shared = {term.key for term in others}
    own = [term for term in terms if term.key not in shared and term.kind not in ("filler", "pause")]
    return written(([term for term in own if is_content(term)] or own)[:_MAX_QUOTED_WORDS])
