"""Whether a value was there to be seen: in a result, a user's turn or the instructions, in any spelling."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate

from trajeval.analysis.path.run import Run, as_text
from trajeval.analysis.path.statements import Fact
from trajeval.analysis.prose.moments import DATE, TIME, Moment, may_coincide, read_date, read_time
from trajeval.analysis.prose.numbers import find_numbers
from trajeval.analysis.prose.words import content_words, tokenize
from trajeval.model import Origin, Turn

_MOMENT = re.compile(rf"(?P<date>{DATE})|{TIME}", re.X)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK = re.compile(r"\d\d:\d\d(?::\d\d)?")
_BARE_HOUR = re.compile(r"\b(?:at|by|before|after|until|from|to|and|around) (\d\d?)\b", re.I)
_BARE_DAY = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)\b")
_ESCAPE = re.compile(r"\\[nrt]")
_QUERY_NAMES = frozenset({"query", "q", "question", "search", "keywords", "search_query", "term", "topic"})
_YES_OR_NO = re.compile(
    r"(?:^|(?<=[.!?\n]))\s{0,9}(?:so |and |but )?(?:is|are|was|were|do|does|did|has|have|and|what about)\b[^.!?\n]{0,300}"
    r"(?:\.\d[^.!?\n]{0,100})?\?",
    re.I,
)
_RECENT_RESULTS = 50
BEFORE_ALL = -2


class Passage:
    """A text that the agent saw at `step`, read only as closely as a question requires."""

    def __init__(self, text: str, step: int) -> None:
        self.text, self.step = text, step

    @cached_property
    def letters(self) -> str:
        """Without case, spaces or punctuation, which people and models rewrite freely."""
        return "".join(tokenize(self.text))

    @cached_property
    def words(self) -> frozenset[str]:
        return content_words(_ESCAPE.sub(" ", self.text))

    @cached_property
    def numbers(self) -> set[float]:
        undated = _CLOCK.sub(" ", _ISO_DATE.sub(" ", _ESCAPE.sub(" ", self.text)))
        years = {float(date[:4]) for date in _ISO_DATE.findall(self.text)}
        return {abs(number.value) for number in find_numbers(undated)} | years

    @cached_property
    def plain_moments(self) -> list[tuple[str, Moment]]:
        """Dates and times as programs write them, which are quick to find."""
        dates = [("date", read_date(date)[0]) for date in set(_ISO_DATE.findall(self.text))]
        return dates + [("time", time) for clock in set(_CLOCK.findall(self.text)) for time in read_time(clock)]

    @cached_property
    def moments(self) -> list[tuple[str, Moment]]:
        found = list(self.plain_moments)
        for match in _MOMENT.finditer(self.text):
            kind, read = ("date", read_date) if match["date"] else ("time", read_time)
            found += [(kind, reading) for reading in read(match[0])]
        found += [("time", time) for hour in _BARE_HOUR.findall(self.text) for time in read_time(f"{hour}:00")]
        return found + [("date", (None, None, int(day))) for day in _BARE_DAY.findall(self.text)]


@lru_cache(maxsize=32)
def _instructions(text: str) -> Passage:
    return Passage(text, BEFORE_ALL)


class Sources:
    """What the agent could see at each step. The arguments of its own calls count: it may say what it did."""

    def __init__(self, run: Run, system_prompt: str | None = None) -> None:
        self.run = run
        prompts = [step.text for step in run.case.steps if type(step) is Turn and step.role == "system"]
        self.instructions = _instructions("\n".join([*prompts, system_prompt or ""]))
        self._clocks: dict[bool, dict[tuple[str, int | None], dict[Moment, int]]] = {}

    @cached_property
    def results(self) -> dict[int, Passage]:
        """What each call returned, errors included."""
        return {step: Passage(self._returned(step), step) for step in self.run.calls}

    @cached_property
    def passages(self) -> list[Passage]:
        """Everything, in order."""
        said = [Passage(text, step) for step, text in self.run.user_turns.items()]
        sent = [Passage(as_text(c.args), s) for s, c in self.run.calls.items() if c.args and self._is_deed(s)]
        return sorted([self.instructions, *said, *sent, *self.results.values()], key=lambda passage: passage.step)

    @cached_property
    def first_unrecorded(self) -> int:
        """The first call whose result is not in the trace. Any later value may have come from it."""
        silent = (step for step, call in self.run.calls.items() if call.output is None and call.error is None)
        return next((step for step in silent if self._is_deed(step)), len(self.run.case.steps))

    def origins(self, fact: Fact, before: int) -> Iterator[Origin]:
        """Where an identifier, a name or a number stands just as written, the agent's own talk aside."""
        values = [fact.number.value, -fact.number.value] if fact.number else [fact.text]
        for value in values:
            for origin in self.run.flow.appearances(value, before):
                if origin.source != "agent" or (origin.step in self.run.calls and self._is_deed(origin.step)):
                    yield origin

    def in_instructions(self, fact: Fact) -> bool:
        if fact.number:
            return abs(fact.number.value) in self.instructions.numbers
        return "".join(tokenize(fact.text)) in self.instructions.letters

    def only_asked(self, fact: Fact, origin: Origin) -> bool:
        """Whether a place merely asks about a value: a search for it, or a user's question whether it is so."""
        if origin.source == "agent" and origin.step is not None:
            args = self.run.calls[origin.step].args or {}
            return origin.step in self.run.lookups and not _QUERY_NAMES.isdisjoint(args)
        if origin.source not in ("user", "question"):
            return False
        text = self.run.user_turns.get(-1 if origin.step is None else origin.step, self.run.case.question or "")
        return not holds(Passage(_YES_OR_NO.sub(" ", text), 0), fact)

    def is_returned(self, fact: Fact, before: int) -> bool:
        """Whether a recent result holds a value, in any spelling."""
        return any(holds(self.results[step], fact) for step in self.run.calls_before(before, _RECENT_RESULTS))

    @cached_property
    def told(self) -> dict[int, frozenset[str]]:
        """The words of each user turn, less its questions of yes or no."""
        return {step: content_words(_YES_OR_NO.sub(" ", text)) for step, text in self.run.user_turns.items()}

    def shows(self, fact: Fact, before: int) -> bool:
        """Whether a value was visible in another spelling, or rounded."""
        if fact.readings:
            return self._shows_moment(fact, before, False) or self._shows_moment(fact, before, True)
        if fact.number:
            return self.has_number(abs(fact.number.value), fact.number.precision / 2, before)
        if fact.kind == "name":
            return all(self.first_words.get(word, before) < before for word in content_words(fact.text))
        letters, end = self._letters
        return letters.find("".join(tokenize(fact.text)), 0, end[bisect_left(self._steps, before)]) >= 0

    def has_number(self, value: float, slack: float, before: int) -> bool:
        ordered = self._ordered_numbers
        start, end = bisect_left(ordered, value - slack - 1e-9), bisect_left(ordered, value + slack + 1e-9)
        return any(self.first_numbers[ordered[index]] < before for index in range(start, end))

    def moments(self, kind: str, before: int) -> list[Moment]:
        """The dates or the times that were visible."""
        found = (moments for (own, _), moments in self._moments(True).items() if own == kind)
        return [moment for moments in found for moment, step in moments.items() if step < before]

    @cached_property
    def first_numbers(self) -> dict[float, int]:
        return {number: passage.step for passage in reversed(self.passages) for number in passage.numbers}

    @cached_property
    def first_words(self) -> dict[str, int]:
        return {word: passage.step for passage in reversed(self.passages) for word in passage.words}

    @cached_property
    def _ordered_numbers(self) -> list[float]:
        return sorted(self.first_numbers)

    @cached_property
    def _steps(self) -> list[int]:
        return [passage.step for passage in self.passages]

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        ends = accumulate((len(passage.letters) + 1 for passage in self.passages), initial=0)
        return " ".join(passage.letters for passage in self.passages), list(ends)

    def _moments(self, closely: bool) -> dict[tuple[str, int | None], dict[Moment, int]]:
        if closely not in self._clocks:
            index = self._clocks[closely] = {}
            for passage in self.passages:
                is_short = passage.step in self.run.user_turns or passage is self.instructions
                for kind, moment in passage.moments if closely or is_short else passage.plain_moments:
                    index.setdefault((kind, moment[1]), {}).setdefault(moment, passage.step)
        return self._clocks[closely]

    def _shows_moment(self, fact: Fact, before: int, closely: bool) -> bool:
        index = self._moments(closely)
        # A reply drops the seconds of a time.
        readings = tuple((*one[:2], None) for one in fact.readings) if fact.kind == "time" else fact.readings
        return any(
            step < before and may_coincide(readings, (moment,))
            for middle in {None, *(reading[1] for reading in readings)}
            for moment, step in index.get((fact.kind, middle), {}).items()
        )

    def _returned(self, step: int) -> str:
        call = self.run.calls[step]
        # Writing JSON out again turns its escapes back into letters.
        output = self.run.output(step) if isinstance(call.output, str) and "\\u" in call.output else call.output
        return " ".join(as_text(part) for part in (output, call.error) if part is not None)

    def _is_deed(self, step: int) -> bool:
        return self.run.catalog.role(self.run.calls[step]) != "scratch"


def holds(passage: Passage, fact: Fact) -> bool:
    """Whether one passage has a value, in any spelling."""
    if fact.number:
        value, slack = abs(fact.number.value), fact.number.precision / 2 + 1e-9
        return any(abs(number - value) <= slack for number in passage.numbers)
    if fact.readings:
        return any(kind == fact.kind and may_coincide(fact.readings, (moment,)) for kind, moment in passage.moments)
    return "".join(tokenize(fact.text)) in passage.letters
