"""Checking that a quotation is in the trace."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct, to_builtins

from trajeval.model import Call, Case, Step

_ESCAPE = re.compile(r"(?<!\\)\\++(?:u([0-9a-fA-F]{4})|[nrt])")
# Numbers keep their sign and decimals. Scripts without spaces go by the character.
_TOKEN = re.compile(r"(?<![\w-])-?\d++(?:[.,]\d++)*+|[^\W\u0e00-\u0eff\u3040-\u9fff]++|[\w<>≠≤≥+*/×÷]")
_GAP = re.compile(r"\[?(?:\.{3}|…)\]?")
_FEWEST_WORDS_BESIDE_A_GAP = 2


class Quote(Struct, frozen=True):
    """Words that were found in the trace. `step` is `None` for the question, and for an answer that is no step."""

    quote: str
    step: int | None
    in_answer: bool = False


def wording(text: str) -> str:
    """A text's words, numbers and operators, without the case, spacing, quoting and escapes that copying alters."""
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)
    return f" {' '.join(_TOKEN.findall(unicodedata.normalize('NFKC', text).casefold().replace('−', '-')))} "


def step_content(step: Step) -> Any:
    """What a judge is shown of a step, which is also what it may quote."""
    if not isinstance(step, Call):
        return step.text
    fields = {"call": step.name, "args": step.raw_args or step.args, "error": step.error, "output": step.output}
    return {name: value for name, value in fields.items() if value is not None}


def flat_text(value: Any) -> str:
    """The keys and values of a JSON value, in order."""
    return "\n".join(_pieces(to_builtins(value)))


def _pieces(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = [part for item in value.items() for part in item]
    if isinstance(value, list | tuple):
        for item in value:
            yield from _pieces(item)
    else:
        yield "null" if value is None else str(value)


class Quotable:
    """The text of one run. The reference is no part of it, since it is not evidence of what the agent did."""

    def __init__(self, case: Case) -> None:
        self._case = case

    @cached_property
    def _steps(self) -> list[str]:
        return [wording(flat_text(step_content(step))) for step in self._case.steps]

    def in_step(self, text: str, step: int) -> bool:
        return 0 <= step < len(self._steps) and _holds(self._steps[step], _parts(text))

    def find(self, text: str, step: int | None = None) -> Quote | None:
        """Where the words stand, preferring `step`. An ellipsis may stand for words left out."""
        if step is not None and self.in_step(text, step):
            return Quote(text, step)
        parts = _parts(text)
        places = [index for index, words in enumerate(self._steps) if _holds(words, parts)]
        answer = wording(self._case.answer or "")
        if _holds(answer, parts):
            return Quote(text, next((index for index in reversed(places) if self._steps[index] == answer), None), True)
        if places:
            return Quote(text, places[0])
        others = (self._case.question, self._case.error)
        return Quote(text, None) if any(_holds(wording(other or ""), parts) for other in others) else None


def _parts(quotation: str) -> list[str]:
    """The stretches between ellipses; none where they are so short that any text would hold them."""
    parts = [words for part in _GAP.split(quotation) if (words := wording(part)).strip()]
    return parts if len(parts) == 1 or all(len(part.split()) >= _FEWEST_WORDS_BESIDE_A_GAP for part in parts) else []


def _holds(words: str, parts: list[str]) -> bool:
    position = 0
    for part in parts:
        if (position := words.find(part, position)) < 0:
            return False
        position += len(part) - 1
    return bool(parts)
