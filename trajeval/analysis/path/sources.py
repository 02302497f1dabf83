"""Whether a value was there to be seen: in a result, a user's turn or the instructions, in any spelling."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any, Literal

from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.flow import Flow, leaves
from trajeval.analysis.path import cues
from trajeval.analysis.path.run import Run
from trajeval.analysis.path.statements import DAY_RANGE, Fact, Sentence
from trajeval.analysis.path.texts import as_text
from trajeval.analysis.prose.moments import DATE, TIME, Moment, may_coincide, read_date, read_time
from trajeval.analysis.prose.numbers import find_numbers
from trajeval.analysis.prose.words import content_words, fold_accents, tokenize
from trajeval.model import Case, Prose, Turn

type Use = Literal["evidence", "raised", "sent"]

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK = re.compile(r"(?<![\d:+])\d\d:\d\d(?::\d\d)?(?! ?[AaPp]\.?[Mm]\b)")
_MOMENT = re.compile(rf"(?P<date>{DATE})|{TIME}", re.X)
_MAY_HAVE_MOMENT = re.compile(r"\d(?:[:/ ]|[.-]\d\d?[.-]|[ap]m|[AP]M|[snrt][tdh])|[a-z.] \d|noon|mid[dn]")
_BARE_HOUR = re.compile(r"\b(?:at|by|before|after|until|from|to|and|around) (\d\d?)\b", re.I)
_BARE_DAY = re.compile(r"\b(\d\d?)(?:st|nd|rd|th)\b")
_EPOCH = re.compile(r"(?<![\d.])(1\d{9})(?:\d{3})?(?!\d)")
# Numbers that people take out of a longer token: a year, a card's number, and its last digits.
_DIGIT_RUN = re.compile(r"(?<!\d)\d{4,15}(?!\d)|\d{4}(?!\d)")
_SCALED = re.compile(r"(?<![\w.])\$?\d{1,3}(?:\.\d{1,3})?(?:[kKMB]|bn)\b")
_ESCAPE = re.compile(r"\\[nrt]")
_QUERIES = frozenset("query q question search keywords term topic".split())
_REFERENCES = frozenset("id ids account iban sku email phone".split())
_AMOUNTS = frozenset("amount price total".split())
_RECENT = 30
_CROWD = 50
BEFORE_ALL = -2


class Passage:
    """A text that the agent saw at `step`, read only as closely as a question requires."""

    def __init__(self, text: str, step: int) -> None:
        self.text, self.step = _ESCAPE.sub(" ", text), step

    @cached_property
    def letters(self) -> str:
        return _letters(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        return content_words(fold_accents(self.text))

    @cached_property
    def numbers(self) -> list[float]:
        """Its quantities, in the order written."""
        undated = _CLOCK.sub(" ", _ISO_DATE.sub(" ", self.text))
        scaled = (fact.value for short in _SCALED.findall(undated) for fact in Sentence(short).facts)
        return list(dict.fromkeys([*(abs(number.value) for number in find_numbers(undated)), *scaled]))

    @cached_property
    def figures(self) -> list[float]:
        """Every number that could be read off it, in order of size."""
        runs = _DIGIT_RUN.findall(self.text)
        return sorted({*self.numbers, *map(float, runs), *(float(digits[-4:]) for digits in runs)})

    @cached_property
    def moments(self) -> dict[str, list[Moment]]:
        """Its dates and its times of day."""
        stamps = [datetime.fromtimestamp(int(seconds), UTC) for seconds in _EPOCH.findall(self.text)]
        # Those that programs write are quick to find, and are all that most results have.
        dates: list[Moment] = [read_date(date)[0] for date in dict.fromkeys(_ISO_DATE.findall(self.text))]
        times = [time for clock in dict.fromkeys(_CLOCK.findall(self.text)) for time in read_time(clock)]
        dates += [(stamp.year, stamp.month, stamp.day) for stamp in stamps]
        times += [(stamp.hour, stamp.minute, 0) for stamp in stamps]
        rest = _CLOCK.sub("", _ISO_DATE.sub("", self.text))
        if _MAY_HAVE_MOMENT.search(rest):
            for match in _MOMENT.finditer(rest):
                (dates if match["date"] else times).extend((read_date if match["date"] else read_time)(match[0]))
            times += [time for hour in _BARE_HOUR.findall(rest) for time in read_time(f"{hour}:00")]
            days = [*_BARE_DAY.findall(rest), *(first or last for first, _, last in DAY_RANGE.findall(rest))]
            dates += [(None, None, int(day)) for day in days]
        return {"date": dates, "time": [(hour, minute, None) for hour, minute, _ in times]}

    def holds(self, fact: Fact) -> bool:
        if fact.kind == "number":
            return bool(within(self.figures, fact.value - fact.slack, fact.value + fact.slack))
        if fact.readings:
            return may_coincide(fact.readings, tuple(self.moments[fact.kind]))
        if fact.kind in ("name", "title"):
            return _is_known(fact, len(fact.words & self.words))
        return _letters(fact.text) in self.letters


def within(ordered: list[float], low: float, high: float) -> range:
    """The places of the numbers between two bounds."""
    return range(bisect_left(ordered, low), bisect_right(ordered, high))


def _is_known(fact: Fact, known_words: int) -> bool:
    """A title may be the agent's own wording for something that it saw, so half of its words will do."""
    return known_words >= (len(fact.words) // 2 if fact.kind == "title" else len(fact.words))


def _letters(text: str) -> str:
    """Without case, spaces or punctuation, which people and models rewrite freely."""
    return "".join(tokenize(text))


@lru_cache(maxsize=32)
def _instructions(text: str) -> Passage:
    return Passage(text, BEFORE_ALL)


class Sources:
    """What the agent could see at each step. Its own arguments count where it was free to choose them.

    Attributes:
        results: What each call returned, errors included.
        passages: All evidence, in order.
    """

    def __init__(self, run: Run, system_prompt: str | None = None) -> None:
        self.run = run
        prompts = [step.text for step in run.case.steps if type(step) is Turn and step.role == "system"]
        self.instructions = _instructions("\n".join([*prompts, system_prompt or ""]))
        self.results = {step: Passage(self._returned(step), step) for step in run.calls}
        uses: dict[Use, list[Passage]] = {
            "evidence": [Passage(cues.YES_OR_NO.sub(" ", text), step) for step, text in run.user_turns.items()],
            "raised": [Passage(text, step) for step, text in run.user_turns.items()],
            "sent": [],
        }
        for step in filter(self._is_deed, run.calls):
            values = [
                (self._use(step, path, value), as_text(value)) for path, value in leaves(run.calls[step].args or {})
            ]
            for use, passages in uses.items():
                passages.append(Passage(" ; ".join(text for own, text in values if own == use), step))
        uses["evidence"] += self.results.values()
        self.passages, self._raised, self._sent = (
            sorted((passage for passage in passages if passage.text), key=lambda passage: passage.step)
            for passages in uses.values()
        )
        silent = (step for step, call in run.calls.items() if call.output is None and call.error is None)
        # Any value after a result that is not in the trace may have come from it.
        self.first_unrecorded = next(filter(self._is_deed, silent), len(run.case.steps))

    def shows(self, fact: Fact, before: int, exactly: bool = False) -> bool:
        """Whether a value was visible. Unless `exactly`, a number may have been rounded."""
        if fact.readings:
            return self.instructions.holds(fact) or self._shows_moment(fact, before)
        exact = fact.value if fact.kind == "number" else fact.text
        if self.instructions.holds(fact) or any(self._flow.appearances(exact, _count(self.passages, before))):
            return True
        if fact.kind == "number":
            return self.has_number(fact.value, 0 if exactly else fact.slack, before)
        if fact.kind in ("name", "title"):
            return _is_known(fact, self.knows(fact.words, before))
        if fact.text.isdecimal() and self.has_number(float(fact.text), 0, before):
            return True
        return any(passage.holds(fact) for passage in self.recent(before))

    def was_raised(self, fact: Fact, before: int) -> bool:
        """Whether a value was asked about, searched for or tried. Repeating it is fine; affirming it is a claim."""
        return any(passage.holds(fact) for passage in _latest(self._raised, before))

    def sent_to(self, fact: Fact, before: int) -> int | None:
        """The call that changed something under this id or address."""
        return next((passage.step for passage in _latest(self._sent, before) if passage.holds(fact)), None)

    def has_number(self, value: float, slack: float, before: int) -> bool:
        ordered, first = self._figures
        places = within(ordered, value - slack, value + slack)
        return any(first[ordered[place]] < before for place in places[:_CROWD]) or len(places) > _CROWD

    def knows(self, words: frozenset[str], before: int) -> int:
        """How many of the words stood in some source."""
        return sum(word in self.instructions.words or self._first_words.get(word, before) < before for word in words)

    def recent(self, before: int) -> list[Passage]:
        """The latest evidence, newest first."""
        return _latest(self.passages, before)

    def moments(self, kind: str, before: int) -> Iterator[Moment]:
        """The dates or the times of day of the instructions and the latest evidence."""
        for passage in (self.instructions, *self.recent(before)):
            yield from passage.moments[kind][:_CROWD]

    @cached_property
    def _flow(self) -> Flow:
        """The flow of values among the evidence alone, a passage to a step."""
        return Flow(Case([Prose(passage.text) for passage in self.passages]))

    @cached_property
    def _figures(self) -> tuple[list[float], dict[float, int]]:
        passages = reversed([self.instructions, *self.passages])
        first = {number: passage.step for passage in passages for number in passage.figures}
        return sorted(first), first

    @cached_property
    def _first_words(self) -> dict[str, int]:
        return {word: passage.step for passage in reversed(self.passages) for word in passage.words}

    @cached_property
    def _first_moments(self) -> dict[tuple[str, Moment], int]:
        """A full date is also entered without its year and without its day, as a reply may give it."""
        first: dict[tuple[str, Moment], int] = {}
        for passage in reversed(self.passages):
            first |= {("time", time): passage.step for time in passage.moments["time"]}
            for year, month, day in passage.moments["date"]:
                first |= {("date", (year, month, day)): passage.step, ("date", (year, month, None)): passage.step}
                first[("any year", (None, month, day))] = passage.step
        return first

    def _shows_moment(self, fact: Fact, before: int) -> bool:
        keys: list[tuple[str, Moment]] = []
        for first, second, third in fact.readings:
            if fact.kind == "time":
                keys.append(("time", (first, second, None)))
            else:
                keys += [("date", (first, second, third)), ("date" if first else "any year", (None, second, third))]
                keys += [("date", (None, None, third))] if third else []
        return any(self._first_moments.get(key, before) < before for key in keys)

    def _returned(self, step: int) -> str:
        call = self.run.calls[step]
        # Writing JSON out again turns its escapes back into letters.
        output = self.run.output(step) if isinstance(call.output, str) and "\\u" in call.output else call.output
        return " ".join(as_text(part) for part in (output, call.error) if part is not None)

    def _use(self, step: int, path: str, value: Any) -> Use:
        """The agent may report what it chose, but an id or an address had to come from somewhere."""
        run, field = self.run, set(name_words(path)[-1:])
        is_read = run.may_look_up(step)
        if field & (_QUERIES if is_read else _AMOUNTS):
            return "raised"
        # Without the user's words, there is no telling what they gave.
        if not run.user_turns or not (field & _REFERENCES or _is_address(value)):
            return "evidence"
        return "raised" if step in run.setbacks else "evidence" if is_read else "sent"

    def _is_deed(self, step: int) -> bool:
        return self.run.catalog.role(self.run.calls[step]) != "scratch"


def _count(passages: list[Passage], before: int) -> int:
    return bisect_left(passages, before, key=lambda passage: passage.step)


def _latest(passages: list[Passage], before: int) -> list[Passage]:
    end = _count(passages, before)
    return passages[max(end - _RECENT, 0) : end][::-1]


def _is_address(value: Any) -> bool:
    return isinstance(value, str) and "@" in value and " " not in value
