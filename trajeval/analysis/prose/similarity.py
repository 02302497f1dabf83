"""How alike two steps are. Similarity decides which steps belong together, never whether one is right."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Indel
lazy import numpy as np
lazy from langchain_core.embeddings import Embeddings
lazy from numpy.typing import NDArray

from trajeval.analysis.prose.numbers import Number, find_numbers
from trajeval.analysis.prose.synonyms import meaning
from trajeval.analysis.prose.words import STOP_WORDS, numbering, tokenize

# The rest of the weight goes to the order of all words, which separates steps that use the same ones.
_CONTENT_WEIGHT = 0.75
_EMBEDDING_WEIGHT = 0.5
# Comparing the order takes quadratic time, so it looks at this many words of a step.
_MAX_ORDERED = 10_000
# Two lists of who holds what have the same words whatever they say, so each holder's initial and thing is a term too.
_HOLDING = re.compile(r"\b([A-Z])\w*+: (?:[Tt]he )?+(\w++)(?!:)")


def similarity(a: str, b: str) -> float:
    """From 0, when two texts share no content word or number, to 1, when they have the same words in the same order."""
    contents, wordings = _encode([a, b])
    shared = Indel.normalized_similarity(*contents)
    return shared and _CONTENT_WEIGHT * shared + (1 - _CONTENT_WEIGHT) * Indel.normalized_similarity(*wordings)


def similarity_matrix(
    predicted: list[str],
    expected: list[str],
    embeddings: Embeddings | None = None,
    numbers: Iterable[list[Number]] | None = None,
) -> NDArray[np.float64]:
    """The `similarity` of each predicted step (rows) to each expected one (columns).

    With `embeddings`, it is averaged with the cosine of the two steps' vectors, fetched in one call. A caller that has
    already found the `numbers` of each step, predicted ones first, can pass them to save the time.
    """
    split = len(predicted)
    shared, ordered = (
        process.cdist(codes[:split], codes[split:], scorer=Indel.normalized_similarity, dtype=np.float64)
        for codes in _encode(predicted + expected, numbers)
    )
    matrix = _CONTENT_WEIGHT * shared + (1 - _CONTENT_WEIGHT) * ordered
    if embeddings is not None and matrix.size:
        matrix += _EMBEDDING_WEIGHT * (_cosines(predicted, expected, embeddings) - matrix)
    return np.where(shared > 0, matrix, 0.0)


def _encode(texts: list[str], numbers: Iterable[list[Number]] | None = None) -> tuple[list[list[int]], list[list[int]]]:
    """Each text's content, sorted so that the Indel similarity of two is their Dice overlap, and its words in order."""
    code = numbering()
    contents, wordings = [], []
    for text, found in zip(texts, numbers or map(find_numbers, texts), strict=True):
        terms = _terms(text, found) or [text.strip()]
        wordings.append(list(map(code, terms[:_MAX_ORDERED])))
        contents.append(sorted(map(code, set(terms) - STOP_WORDS or set(terms))))
    return contents, wordings


def _terms(text: str, numbers: list[Number]) -> list[str]:
    """The stems of a text, with each number in one spelling."""
    pieces: list[str] = []
    end = 0
    for number in numbers:
        pieces += text[end : number.start], _spelling(number.value)
        end = number.end
    terms = list(map(_term, tokenize(" ".join([*pieces, text[end:]]))))
    if text.count(": ") > 1:
        terms += [f"{holder}:{thing.lower()}" for holder, thing in _HOLDING.findall(text)]
    return terms


@lru_cache(maxsize=4096)
def _spelling(value: float) -> str:
    """A value as one word."""
    return repr(value + 0.0).replace(".", "p").replace("-", "m").replace("+", "")


@lru_cache(maxsize=65536)
def _term(word: str) -> str:
    return word if word in STOP_WORDS else meaning(word)


def _cosines(predicted: list[str], expected: list[str], embeddings: Embeddings) -> NDArray[np.float64]:
    # Hosted models refuse an empty text.
    sent = {text: text.strip() or "." for text in predicted + expected}
    vectors = np.asarray(embeddings.embed_documents(list(sent.values())), dtype=np.float64)
    if vectors.ndim != 2 or len(vectors) != len(sent) or not np.isfinite(vectors).all():
        raise ValueError(f"embeddings= must return one vector of finite numbers for each of the {len(sent)} steps.")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    row = {text: index for index, text in enumerate(sent)}
    cosines = vectors[[row[text] for text in predicted]] @ vectors[[row[text] for text in expected]].T
    return np.asarray(cosines.round(9).clip(0, 1))
