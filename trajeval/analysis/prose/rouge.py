"""ROUGE-1, -2 and -L, equal to rouge-score's on English and defined for every script."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from itertools import pairwise

from rapidfuzz.distance import LCSseq
lazy from rouge_score.tokenizers import DefaultTokenizer

from trajeval.analysis.limits import MAX_WORD_PAIRS
from trajeval.analysis.prose.words import numbering, tokenize


def rouge(predicted: str, expected: str, stemmer: bool = False) -> dict[str, float]:
    """The F-measures `rouge1`, `rouge2` and `rougeL`. `stemmer` applies rouge-score's Porter stemming.

    `rougeL` is left out past `MAX_WORD_PAIRS`. Two texts without any word score 1 if they are equal, so that every
    trajectory scores 1 against itself.
    """
    ours = tokenize(predicted)
    if predicted == expected and len(ours) > 1:
        return {"rouge1": 1.0, "rouge2": 1.0, "rougeL": 1.0}
    theirs = tokenize(expected)
    if not ours and not theirs:
        return dict.fromkeys(("rouge1", "rouge2", "rougeL"), float(predicted.split() == expected.split()))
    if stemmer:
        ours, theirs = _stemmed(ours), _stemmed(theirs)
    code = numbering()
    left, right = list(map(code, ours)), list(map(code, theirs))
    total = len(left) + len(right)
    scores = {
        "rouge1": _f_measure(_shared(left, right), total),
        "rouge2": _f_measure(_shared(pairwise(left), pairwise(right)), total - 2),
    }
    if len(left) * len(right) <= MAX_WORD_PAIRS:
        scores["rougeL"] = _f_measure(LCSseq.similarity(left, right), total)
    return scores


def _shared(left: Iterable[Hashable], right: Iterable[Hashable]) -> int:
    ours, theirs = Counter(left), Counter(right)
    return sum([a if (a := ours[gram]) < (b := theirs[gram]) else b for gram in ours.keys() & theirs.keys()])


def _f_measure(shared: int, total: int) -> float:
    return 2 * shared / total if shared else 0.0


def _stemmed(words: list[str]) -> list[str]:
    porter = _porter()
    stems = {word: porter(word)[0] for word in set(words) if word.isascii()}
    return [stems.get(word, word) for word in words]


@cache
def _porter() -> Callable[[str], list[str]]:
    stem_words: Callable[[str], list[str]] = DefaultTokenizer(use_stemmer=True).tokenize
    return stem_words
