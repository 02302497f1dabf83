"""Matching a reference step in words, such as "look up order A-1042", to a call."""

import re
from collections.abc import Sequence

from trajeval.analysis.calls.arguments import Fit
from trajeval.analysis.calls.assignment import assign
from trajeval.analysis.calls.catalog import READING_WORDS, Catalog, name_words
from trajeval.analysis.flow import as_quantity, leaves
from trajeval.analysis.prose.mentions import mentions
from trajeval.analysis.prose.numbers import find_numbers
from trajeval.analysis.prose.words import STOP_WORDS, content_words, stem, tokenize
from trajeval.model import Call, Difference

_LOOKING = frozenset(map(stem, READING_WORDS | {"ask", "confirm", "consult", "determine", "identify", "review", "see"}))
_PREAMBLE = STOP_WORDS | {"first", "next", "finally", "agent", "step", "call", "use", "tool"}
_IDENTIFIER = re.compile(r"(?<![\w@.-])(?=[\w.-]{0,60}[\d@])(?=[\d@.-]{0,60}[^\W\d]|\d{4}-)\w[\w@.-]{0,80}(?<![.-])")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+")
_QUOTED = re.compile(r'["“]([^"“”]{1,200})["”]')


def describes_reading(text: str) -> bool:
    """Whether a step in words opens with a verb of looking, such as "check" or "look up"."""
    return _verb(text) in _LOOKING


def pair_described(calls: Sequence[Call], texts: Sequence[str], catalog: Catalog) -> dict[int, tuple[int, Fit]]:
    """The best one-to-one pairing of calls with steps in words."""
    actions = [_Action(call, catalog) for call in calls]
    fits = {
        (index, target): fit
        for target, described in enumerate(map(_Description, texts))
        for index, action in enumerate(actions)
        if (fit := described.fit(action))
    }
    size = len(calls) + len(texts)
    worth = {
        (index, target): size ** {"match": 2, "unsure": 1, "mismatch": 0}[fit.verdict]
        + fit.closeness
        - ((index - target) / size) ** 2 / 1000
        for (index, target), fit in fits.items()
    }
    return {index: (target, fits[index, target]) for index, target in assign(worth).items()}


def _verb(text: str) -> str:
    return stem(next((word for word in tokenize(text) if word not in _PREAMBLE and not word.isdigit()), ""))


class _Action:
    """A call as words, read once for all the steps that it is set against."""

    def __init__(self, call: Call, catalog: Catalog) -> None:
        self.call, self.reads = call, catalog.role(call) in ("read", "scratch")
        self.name = [stem(word) for word in name_words(call.name) if word not in STOP_WORDS]
        self.values = [value for _, value in leaves(call.args) if value is not None]
        self.written = " ; ".join(map(str, self.values))
        self.words = content_words(self.written)


class _Description:
    def __init__(self, text: str) -> None:
        self.text, self.words, self.verb = text, content_words(text), _verb(text)
        identifiers = _IDENTIFIER.findall(text)
        rest = _IDENTIFIER.sub(" ", text)
        numbers = [rest[number.start : number.end] for number in find_numbers(rest) if number.spelling == "digits"]
        self.facts: list[str] = [*identifiers, *numbers, *_QUOTED.findall(text)]
        self.names: list[str] = _NAME.findall(rest)

    def fit(self, action: _Action) -> Fit | None:
        call, name, reads, values, written = action.call, action.name, action.reads, action.values, action.written
        shared = self.words.intersection(name)
        named = bool(name) and len(shared) == len(set(name))
        looking = self.verb in _LOOKING
        # The kind of action must agree: "look up order 61" never excuses cancelling it.
        if not named and self.verb not in name and looking != reads:
            return None
        stated = [value for value in values if not isinstance(value, bool) and mentions(self.text, str(value))]
        if not (shared - _LOOKING or named or (reads and (stated or len(self.words & action.words) > 1))):
            return None
        closeness = (len(shared) + len(stated) + 1) / (len(name) + len(values) + 1)
        if call.args is None and self.facts:
            return Fit("unsure", closeness, [Difference("unrecorded", None, self.text)])
        if absent := [fact for fact in self.facts if not mentions(written, fact) and not mentions(call.name, fact)]:
            return Fit("mismatch", closeness, [self._conflict(fact, call, stated) for fact in absent])
        unnamed = [
            word for word in self.names if stem(word.lower()) not in name and word.lower() not in written.lower()
        ]
        other_object = self.verb in name[:1] and len(name) > 1 and len(shared) == 1
        if (unnamed and values) or not (reads or named or (self.verb in name and not other_object)):
            return Fit("unsure", closeness, [Difference("wording", written or call.name, self.text)])
        return Fit("match", closeness, [])

    def _conflict(self, fact: str, call: Call, stated: list[object]) -> Difference:
        """Set a fact that the call lacks against the argument that most likely stands in its place."""
        numeric = fact[:1].isdigit() and not _IDENTIFIER.fullmatch(fact)
        for path, value in leaves(call.args):
            if value not in stated and (as_quantity(value) is not None) == numeric:
                return Difference("argument", value, fact, path)
        return Difference("missing_argument", None, fact)
