"""Which words and arguments of a step to mark."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, Literal, NamedTuple

from rapidfuzz.distance import LCSseq

from trajeval.analysis.prose.numbers import find_numbers, same_value
from trajeval.display.words import as_json, as_text

type Mark = Literal["plain", "wrong", "expected", "changed", "noted", "name", "faint"]
type Span = tuple[int, int]

_TOKEN = re.compile(r"\w+(?:[.,'’]\w+)*|[^\w\s]")
_LONGEST_SEARCH = 50_000
_MOST_MARKS = 40
_LEAST_SHARED = 0.5
_NOT_WORTH_CUTTING = 24


class Piece(NamedTuple):
    text: str
    mark: Mark = "plain"


def split_at(text: str, spans: Iterable[Span], mark: Mark) -> list[Piece]:
    pieces, at = [], 0
    for start, end in sorted(set(spans))[:_MOST_MARKS]:
        if end > at:
            start = max(start, at)
            pieces += [Piece(text[at:start]), Piece(text[start:end], mark)]
            at = end
    return [piece for piece in [*pieces, Piece(text[at:])] if piece.text]


def find_values(text: str, values: Iterable[Any]) -> list[Span]:
    """Where the values stand in a text: words whole and in any case, numbers in any spelling."""
    text = text[:_LONGEST_SEARCH]
    spans: list[Span] = []
    for value in values:
        if isinstance(value, list):
            spans += find_values(text, value[:_MOST_MARKS])
        elif isinstance(value, int | float) and not isinstance(value, bool):
            equal = [found for found in find_numbers(text) if same_value(found.value, value)]
            amounts = [found for found in equal if found.spelling != "ordinal"]
            spans += [(found.start, found.end) for found in amounts or equal]
        elif isinstance(value, str) and value.strip() and len(value) <= len(text):
            whole = rf"(?<!\w)(?<!\d[.,]){re.escape(value.strip())}(?!\w|[.,]\d)"
            spans += [found.span() for found in re.finditer(whole, text, re.IGNORECASE)]
    return spans


def changed_words(text: str, other: str) -> tuple[list[Span], list[Span]]:
    """The words of each text that the other lacks. None where so much differs that marks would only be noise."""
    ours, theirs = (list(_TOKEN.finditer(side[:_LONGEST_SEARCH])) for side in (text, other))
    edits = LCSseq.opcodes([token[0].casefold() for token in ours], [token[0].casefold() for token in theirs])
    shared = sum(edit.src_end - edit.src_start for edit in edits if edit.tag == "equal")
    if 2 * shared < _LEAST_SHARED * (len(ours) + len(theirs)):
        return [], []
    changed = [edit for edit in edits if edit.tag != "equal"]
    return (
        [(ours[e.src_start].start(), ours[e.src_end - 1].end()) for e in changed if e.src_end > e.src_start],
        [(theirs[e.dest_start].start(), theirs[e.dest_end - 1].end()) for e in changed if e.dest_end > e.dest_start],
    )


def is_under(path: str, parent: str) -> bool:
    return path == parent or path.startswith((f"{parent}.", f"{parent}["))


def mark_json(value: Any, other: Any, path: str, changed: Collection[str], mark: Mark) -> Iterator[Piece]:
    """A value as JSON, marked at the changed paths. `other` is what the other side holds at the same path."""
    if path in changed:
        yield from _mark_whole(value, other, mark)
    elif not isinstance(value, dict | list) or not any(is_under(inner, path) for inner in changed):
        yield Piece(as_json(value))
    elif isinstance(value, dict):
        yield Piece("{")
        for place, (key, item) in enumerate(value.items()):
            yield Piece(f"{', ' if place else ''}{as_json(key)}: ")
            twin = other.get(key) if isinstance(other, dict) else None
            yield from mark_json(item, twin, f"{path}.{key}", changed, mark)
        yield Piece("}")
    else:
        yield Piece("[")
        for place, item in enumerate(value):
            yield Piece(", " if place else "")
            twin = other[place] if isinstance(other, list) and place < len(other) else None
            yield from mark_json(item, twin, f"{path}[{place}]", changed, mark)
        yield Piece("]")


def _mark_whole(value: Any, other: Any, mark: Mark) -> list[Piece]:
    """A list is marked at the items that the other lacks, a sentence where it differs, and a short value whole."""
    if isinstance(value, list) and isinstance(other, list) and len(value) != len(other) and value:
        theirs = set(map(as_json, other))
        items = [Piece(item, "plain" if item in theirs else mark) for item in map(as_json, value)]
        if any(item.mark == mark for item in items) or theirs - {item.text for item in items}:
            return [Piece("["), *[piece for item in items for piece in (Piece(", "), item)][1:], Piece("]")]
    text = as_json(value)
    if type(value) is type(other) and as_text(value).count(" ") >= 3:
        spans, other_spans = changed_words(text, as_json(other))
        if spans or other_spans:
            return split_at(text, spans, mark)
    return [Piece(text, mark)]


def shorten(pieces: list[Piece], limit: int) -> list[Piece]:
    """About `limit` characters at most, cutting plain text before anything that is marked."""
    if sum(len(piece.text) for piece in pieces) <= limit + _NOT_WORTH_CUTTING:
        return pieces
    pieces = _join_plain(pieces)
    plain = sum(piece.mark == "plain" for piece in pieces)
    share = max(limit // max(plain, 1), 60)
    kept, room = [], limit * 3 // 2
    for place, (text, mark) in enumerate(pieces):
        if len(text) > (most := share if mark == "plain" else limit // 2):
            if place == len(pieces) - 1 or mark != "plain":
                text = text[:most].rstrip() + "…"
            else:
                text = f"{text[: most // 2].rstrip()} … {text[-(most // 2) :].lstrip()}"
        kept.append(Piece(text, mark))
        room -= len(text)
        if room <= 0 and place < len(pieces) - 1:
            return [*kept, Piece("…")]
    return kept


def _join_plain(pieces: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if joined and piece.mark == joined[-1].mark == "plain":
            joined[-1] = Piece(joined[-1].text + piece.text)
        else:
            joined.append(piece)
    return joined
