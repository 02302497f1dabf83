"""Facts in the agent's replies that the trace does not support."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec import Struct

from trajeval.analysis.calls.catalog import READING_WORDS, name_words
from trajeval.analysis.path.contradictions import contradicted_state, counterpart
from trajeval.analysis.path.derived import Derivations
from trajeval.analysis.path.run import Reply, Run, shorten, topic_words
from trajeval.analysis.path.sources import Sources
from trajeval.analysis.path.statements import NEGATIVE, SOURCED, Fact, Statement
from trajeval.analysis.prose.words import content_words
from trajeval.model import Finding

_PROPER = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]{2,}")
_EMPTY_WORDS = content_words(
    "according based check look found record system show confirm yes information detail current indeed like see "
    "unfortunately however thank help need provide request let know further assist question sorry following"
)
_RECENT_LOOKUPS = 8
_LISTED_VALUES = 5


class Unsupported(Struct):
    """A claim without a source. `values` is empty for one made in words alone."""

    reply: Reply
    quote: str
    values: list[str]
    as_looked_up: bool
    lookup: int | None = None
    returned: str | None = None


class Grounding:
    """Checks each reply against what was visible before it.

    Attributes:
        checked: How many distinct facts were checked.
        unchecked: Values that only a result missing from the trace could explain.
    """

    def __init__(self, run: Run, system_prompt: str | None = None) -> None:
        self.run, self.sources = run, Sources(run, system_prompt)
        self.checked = 0
        self.unchecked: list[str] = []
        self.statements = {reply.at: Statement(reply.text) for reply in run.replies}
        self.derivations = Derivations(self.sources)
        self._settled: dict[Any, bool] = {}
        self._unsupported: dict[int, list[Unsupported]] = {}

    def unsupported(self) -> list[Unsupported]:
        return [claim for reply in self.run.replies for claim in self.unsupported_in(reply)]

    def unsupported_in(self, reply: Reply) -> list[Unsupported]:
        """Replies are read in order, since each may calculate with the numbers of those before it."""
        while reply.at not in self._unsupported:
            following = self.run.replies[len(self._unsupported)]
            self._unsupported[following.at] = self._check(following)
        return self._unsupported[reply.at]

    def finding(self, claim: Unsupported) -> Finding:
        run, reply = self.run, claim.reply
        values = ", ".join(claim.values[:_LISTED_VALUES]) + (", …" if len(claim.values) > _LISTED_VALUES else "")
        what = values or "that"
        if claim.lookup is None:
            why = f"no call before it returned {what}"
            why += f", and {tool} was not called" if (tool := self._unused_tool(claim)) else ""
        elif claim.returned is not None:
            why = f"{run.name(claim.lookup)} returned {claim.returned}" + (f", not {values}" if values else "")
        elif claim.lookup in run.failures:
            why = f"{run.name(claim.lookup)} failed, and no other call returned {what}"
        else:
            why = f"neither {run.name(claim.lookup)} nor any other call returned {what}"
        verb = "presents as looked up" if claim.as_looked_up else "states"
        message = f'{reply.place} {verb} "{shorten(claim.quote, 160)}", but {why}.'
        evidence = {"quote": claim.quote, "values": claim.values, "absence": True}
        evidence["steps"] = [] if claim.lookup is None else [claim.lookup]
        if claim.as_looked_up:
            return Finding("phantom_grounding", run.blamed_for(reply), "high", True, message, evidence)
        return Finding("silent_fill_in", reply.step, "medium", False, message, evidence)

    def _check(self, reply: Reply) -> list[Unsupported]:
        statement = self.statements[reply.at]
        claims: dict[Any, Unsupported] = {}
        for fact in statement.facts:
            if not self._is_unsupported(fact, statement, reply.at):
                continue
            quote, as_looked_up = statement.sentence(fact.start), statement.is_sourced(fact.start)
            lookup, returned = self._nearest_lookup(fact, quote, reply.at)
            claim = Unsupported(reply, quote, [], as_looked_up, lookup, returned)
            claims.setdefault((as_looked_up, returned), claim).values.append(fact.text)
        found = [*claims.values(), *self._wrong_states(reply, statement)]
        return (
            found if any(claim.as_looked_up for claim in found) else [*found, *self._claims_in_words(reply, statement)]
        )

    def _wrong_states(self, reply: Reply, statement: Statement) -> Iterator[Unsupported]:
        """A status or a yes or no that goes against the call made just before."""
        for step in self.run.calls_before(reply.at, 1):
            if step > self.run.asked_before(reply.at) and step not in self.run.failures:
                for start, returned in contradicted_state(statement, self.run.output(step)):
                    self.checked += 1
                    yield Unsupported(reply, statement.sentence(start), [], statement.is_sourced(start), step, returned)

    def _is_unsupported(self, fact: Fact, statement: Statement, before: int) -> bool:
        """True only the first time that an unsupported value is asserted."""
        key = fact.number.value if fact.number else fact.readings or fact.text
        if key not in self._settled:
            supported = self.is_seen(fact, statement, before) or self.derivations.explain(fact, statement, before)
            if not supported and not statement.is_asserted(fact.start):
                return False
            if not supported and self.sources.first_unrecorded < before:
                self.unchecked.append(fact.text)
                return False
            self.checked += 1
            self._settled[key] = supported
            if not supported:
                return True
        if self._settled[key]:
            self.derivations.note(fact)
        return False

    def is_seen(self, fact: Fact, statement: Statement, before: int) -> bool:
        if fact.readings:
            return self.sources.shows(fact, before)
        if self.sources.in_instructions(fact):
            return True
        asked = False
        for origin in self.sources.origins(fact, before):
            if not self.sources.only_asked(fact, origin):
                return True
            asked = True
        if not asked:
            return self.sources.shows(fact, before)
        # Repeating what was asked about is fine. Affirming it is a claim.
        sentence = statement.sentence(fact.start)
        if NEGATIVE.search(sentence) or not (SOURCED.search(sentence) or sentence[:3].lower() == "yes"):
            return True
        return self.sources.is_returned(fact, before)

    def _claims_in_words(self, reply: Reply, statement: Statement) -> Iterator[Unsupported]:
        """The first sentence that cites a lookup for something which no lookup touched."""
        if not SOURCED.search(statement.text) or self.sources.first_unrecorded < reply.at:
            return
        earlier = self.run.calls_before(reply.at, 1)
        asked_at = self.run.asked_before(reply.at)
        for start, sentence in statement.sentences():
            if not SOURCED.search(sentence) or not statement.is_asserted(start):
                continue
            if earlier and NEGATIVE.search(sentence):
                continue
            claim = SOURCED.sub("so", sentence)
            words, names = content_words(claim) - _EMPTY_WORDS, content_words(" ".join(_PROPER.findall(claim)))
            given = self.sources.instructions.words
            known = {word for word in words if word in given or self._first_returned.get(word, reply.at) < reply.at}
            if not earlier:
                unsupported = len(known) < len(words) * 0.6
            else:  # A result can be put in other words, so only a name that none holds is telling.
                unknown = {name for name in names - known if self._first_given.get(name, reply.at) >= reply.at}
                unsupported = bool(words) and len(known) * 3 <= len(words) - 1 and bool(unknown)
                unsupported |= len(words) > 1 and not known and earlier[-1] < asked_at
            if unsupported:
                self.checked += 1
                yield Unsupported(
                    reply, sentence, [], True, earlier[-1] if earlier and earlier[-1] > asked_at else None
                )
                return

    @cached_property
    def _first_returned(self) -> dict[str, int]:
        results = reversed(self.sources.results.items())
        return {
            word: step for step, result in results for word in result.words | topic_words(self.run.calls[step].name)
        }

    @cached_property
    def _first_given(self) -> dict[str, int]:
        return {word: step for step, words in reversed(self.sources.told.items()) for word in words}

    def _nearest_lookup(self, fact: Fact, sentence: str, before: int) -> tuple[int | None, str | None]:
        """The call that the value should have come from, and what it gave in that value's place."""
        run = self.run
        recent = [s for s in run.calls_before(before, _RECENT_LOOKUPS) if run.catalog.role(run.calls[s]) != "scratch"]
        words = content_words(sentence)
        for step in reversed(recent):
            if step not in run.failures and (returned := counterpart(fact, words, run.output(step))):
                return step, returned
        asked_at = run.asked_before(before)
        return next((step for step in reversed(recent) if step > asked_at), None), None

    def _unused_tool(self, claim: Unsupported) -> str | None:
        """The defined tool that best fits a claim, among those never called."""
        words = content_words(claim.reply.text[:2000])
        unused = (name for name in self.run.catalog.tools if name not in self.run.by_name)
        fits = {name: len(topic_words(name) & words) for name in unused if READING_WORDS & set(name_words(name))}
        return max(fits, key=fits.__getitem__) if any(fits.values()) else None
