"""Values and names as text."""

from functools import lru_cache
from typing import Any

import msgspec

from trajeval.analysis.calls.catalog import READING_WORDS, name_words
from trajeval.analysis.prose.words import STOP_WORDS, stem, tokenize


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def spaced(text: str) -> str:
    """A text's words between single spaces, so that `in` finds whole words."""
    return f" {' '.join(tokenize(text))} "


def quoted(text: str) -> str:
    """Someone's words, on one short line, for the middle of a sentence."""
    line = " ".join(text[:400].split()).rstrip(".")
    return f'"{line}"' if len(line) <= 160 else f'"{line[:159]}…"'


@lru_cache(maxsize=4096)
def topic_words(name: str) -> frozenset[str]:
    """What the name of a tool or a field is about: "order" for `shop.get_order`."""
    return frozenset(map(stem, set(name_words(name.rpartition(".")[2])) - READING_WORDS - STOP_WORDS))
