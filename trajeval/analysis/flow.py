"""The flow of values: where each appeared, and which later steps used it.

Propagation, grounding and redundancy all read this one graph. It is built only as far as it is asked.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from string import punctuation
from typing import Any

import msgspec

from trajeval.analysis.prose.numbers import find_numbers
from trajeval.model import Call, Case, Origin, Prose, Source

NOWHERE = Origin("nowhere")

_BRIEF_RESULT = 120
_SPEAKERS: dict[str, Source] = {"user": "user", "system": "system", "assistant": "agent"}
_MARKS = punctuation + "“”‘’«»—–…，。："
_TO_SPACES = str.maketrans(dict.fromkeys(_MARKS, " "))
# An index of words costs about as much as this many searches of the text itself.
_SEARCHES_BEFORE_INDEXING = 40
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,15})?")
# Digits inside a date, a time or an identifier are not a quantity.
_DATA_NUMBER = re.compile(r"""[\s"'\[(:,=$€£](-?\d{1,15}+(?:\.\d++)?+)(?![\w/]|[-:]\d)(?<!\d:\d\d)""")
_ESCAPES = re.compile(r'\\[nrt"]')


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each scalar inside a JSON value, with its path, as in `payments[1].amount`."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, f"{path}[{index}]")
    else:
        yield path, value


def as_quantity(value: Any) -> float | None:
    """A number, or text that is just one. "007" is an identifier, and `True` is no number."""
    if type(value) is float or (type(value) is int and abs(value) < 1e15):
        return float(value)
    return float(value) if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value) else None


def is_distinctive(value: Any) -> bool:
    """Whether meeting a value twice suggests that it was copied, which it does not for 1, `True` or "no"."""
    quantity = as_quantity(value)
    if quantity is not None:
        return abs(quantity) >= 10 or not quantity.is_integer()
    return type(value) is int or (isinstance(value, str) and len(value) >= 2 and value.lower() not in ("no", "yes"))


def _text_of(value: Any) -> str:
    """Casefolded text to search. JSON's escapes are undone, so that a value is found as it was meant."""
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    if "\\u" in text and text[:1] in ("[", "{"):
        text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda match: chr(int(match[1], 16)), text)
    return (_ESCAPES.sub(" ", text) if "\\" in text else text).casefold()


def _words(text: str) -> set[str]:
    return set(text.translate(_TO_SPACES).split())


def _quantities(text: str) -> set[float]:
    if text[:1] in ("[", "{"):
        return set(map(float, _DATA_NUMBER.findall(text)))
    return {number.value for number in find_numbers(text)}


def _holds(text: str, phrase: str) -> bool:
    start = text.find(phrase)
    while start >= 0:
        end = start + len(phrase)
        if all(edge in _MARKS or edge.isspace() for edge in (text[start - 1 : start], text[end : end + 1])):
            return True
        start = text.find(phrase, start + 1)
    return False


class _Index:
    """The passages that hold each key, read in order and only as far as needed."""

    def __init__(self, flow: Flow, keys_of: Callable[[str], Iterable[Hashable]]) -> None:
        self._flow, self._keys_of, self._read = flow, keys_of, 0
        self._places: dict[Hashable, list[int]] = defaultdict(list)

    def places(self, key: Hashable, limit: int) -> Iterator[int]:
        """The passages before `limit` that hold `key`."""
        places, found, seen = self._places, self._places[key], 0
        while True:
            while seen == len(found) and self._read < limit:
                passage = self._read
                for own in self._keys_of(self._flow.text(passage)):
                    places[own].append(passage)
                self._read += 1
            if seen == len(found) or found[seen] >= limit:
                return
            yield found[seen]
            seen += 1

    def rarest(self, keys: Iterable[str]) -> str:
        return min(keys, key=lambda key: (len(self._places.get(key, ())), -len(key), key))


class Flow:
    """Answers where a value came from. Numbers compare by value, and text by whole words in any case.

    A call is two passages: its arguments, which are the agent's words, then its result.
    """

    def __init__(self, case: Case) -> None:
        self._steps = case.steps
        self._answer = case.answer
        self._origins: list[Origin] = []
        self._contents: list[Any] = []
        self._starts: list[int] = []
        self._texts: dict[int, str] = {}
        if case.question and case.question != getattr(case.steps[0] if case.steps else None, "text", None):
            self._add(Origin("question"), case.question)
        for index, step in enumerate(case.steps):
            self._starts.append(len(self._origins))
            if isinstance(step, Call):
                self._add(Origin("agent", index), step.args or step.raw_args)
                self._add(Origin("tool", index), step.output)
                self._add(Origin("tool", index), step.error)
            else:
                self._add(Origin("agent" if isinstance(step, Prose) else _SPEAKERS[step.role], index), step.text)
        self._searches = 0
        self._by_word = _Index(self, _words)
        self._by_quantity = _Index(self, _quantities)

    def _add(self, origin: Origin, content: Any) -> None:
        if content is not None:
            self._origins.append(origin)
            self._contents.append(content)

    def text(self, passage: int) -> str:
        if passage not in self._texts:
            self._texts[passage] = _text_of(self._contents[passage])
        return self._texts[passage]

    def appearances(self, value: Any, before: int) -> Iterator[Origin]:
        """Each place before step `before` where a scalar appears, earliest first."""
        limit = self._starts[before] if before < len(self._starts) else len(self._origins)
        if (quantity := as_quantity(value)) is not None:
            places = self._by_quantity.places(quantity, limit)
        elif type(value) in (str, int) and (words := _words(phrase := _text_of(value).strip())):
            self._searches += 1
            is_indexed = self._searches > _SEARCHES_BEFORE_INDEXING
            holders = self._by_word.places(self._by_word.rarest(words), limit) if is_indexed else range(limit)
            places = (place for place in holders if phrase in (text := self.text(place)) and _holds(text, phrase))
        else:
            places = iter(())
        return (self._origins[place] for place in places)

    def sources(self, value: Any, before: int) -> list[Origin]:
        return list(self.appearances(value, before))

    def origin(self, value: Any, before: int) -> Origin:
        """Where a scalar first appeared."""
        return next(self.appearances(value, before), NOWHERE)

    def is_brief(self, step: int) -> bool:
        """Whether a call's result holds so few values that even a small number in it is no coincidence."""
        own = self._steps[step]
        return isinstance(own, Call) and len(_text_of(own.output)) <= _BRIEF_RESULT

    def values(self, step: int) -> list[Any]:
        """The distinctive values that the agent wrote in a step: whole arguments, and the facts inside sentences."""
        own = self._steps[step]
        if isinstance(own, Call):
            return _written([value for _, value in leaves(own.args)])
        return _written([own.text]) if isinstance(own, Prose) or own.role == "assistant" else []

    def uses(self, step: int) -> list[int]:
        """The later steps that use a value which this step brought in. `len(case.steps)` stands for the answer."""
        return self._uses.get(step, [])

    @cached_property
    def _uses(self) -> dict[int, list[int]]:
        uses: dict[int, list[int]] = {}
        end = len(self._steps)
        for index in range(end + 1):
            values = self.values(index) if index < end else _written([self._answer])
            for source in {self.origin(value, index).step for value in values}:
                if source is not None:
                    uses.setdefault(source, []).append(index)
        return uses


_FACT = re.compile(r"(?<![\w@./:-])(?=[\w@./:-]{0,80}?[\d@_])\w[\w@./:-]{0,80}(?<![./:-])|(?<=[a-z,] )[A-Z]\w+")


def _written(scalars: list[Any]) -> list[Any]:
    values = []
    for value in scalars:
        if isinstance(value, str) and (" " in value or "*" in value or "+" in value):
            values += [number.value for number in find_numbers(value)] + _FACT.findall(value)
        values.append(value)
    return [value for value in dict.fromkeys(values) if is_distinctive(value)]
