"""Facts in the agent's replies that the trace does not support."""

import re
from collections.abc import Hashable, Iterator
from functools import cached_property

from msgspec import Struct

from trajeval.analysis.calls.catalog import READING_WORDS, name_words
from trajeval.analysis.flow import leaves
from trajeval.analysis.path import cues
from trajeval.analysis.path.contradictions import Record
from trajeval.analysis.path.derived import Derivations
from trajeval.analysis.path.run import Reply, Run
from trajeval.analysis.path.sources import Sources
from trajeval.analysis.path.statements import Fact, Sentence, read_sentences
from trajeval.analysis.path.texts import quoted, topic_words
from trajeval.analysis.prose.words import content_words
from trajeval.model import Call, Finding, Prose, Step

_PROPER = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]{2,}\b(?! \d)(?<!day)")
_EMPTY_WORDS = content_words(
    "according based check look found record system show confirm yes information detail current indeed like see "
    "unfortunately however thank help need provide request let know further assist question sorry following "
    "everything understand"
)
_RECENT_LOOKUPS = 8
_LISTED_VALUES = 5


class Unsupported(Struct):
    """A claim without a source. `values` is empty for one made in words alone.

    Attributes:
        lookup: The call that it should have come from.
        returned: What that call gave in its place.
        sent_to: The call to which the agent itself passed the value.
    """

    reply: Reply
    sentence: Sentence
    values: list[str]
    lookup: int | None = None
    returned: str | None = None
    sent_to: int | None = None

    @property
    def as_looked_up(self) -> bool:
        return self.sentence.is_sourced and self.sent_to is None


class Grounding:
    """Checks each reply against what was visible before it.

    Attributes:
        unchecked: Values that only a result missing from the trace could explain.
    """

    def __init__(self, run: Run, system_prompt: str | None = None) -> None:
        self.run, self.sources = run, Sources(run, system_prompt)
        self.derivations = Derivations(self.sources)
        self.unchecked: list[str] = []
        self._sound: set[Hashable] = set()
        # A value is reported once, and again only if it is then presented as looked up.
        self._reported: set[tuple[Hashable, bool]] = set()
        self._records: dict[int, Record] = {}

    @cached_property
    def sentences(self) -> dict[int, list[Sentence]]:
        """Those of each reply, by its place."""
        return {reply.at: read_sentences(reply.text) for reply in self.run.replies}

    @cached_property
    def unsupported(self) -> dict[int, list[Unsupported]]:
        """The claims of each reply, by its place. A reply may build on earlier ones, and on the agent's reasoning."""
        replies, claims = {reply.at: reply for reply in self.run.replies}, {}
        for at, step in enumerate([*self.run.case.steps, None]):
            if at in replies:
                claims[at] = self._check(replies[at])
            elif working := self._working(step):
                self._unsound_facts(read_sentences(working), at)
        return claims

    @cached_property
    def calculating(self) -> set[int]:
        """The replies with a value that was not copied but rounded, converted or worked out from some result."""
        return {
            at
            for at in self.unsupported
            for sentence in self.sentences[at]
            for fact in sentence.facts
            if fact.key in self._sound
            and fact.kind in ("number", "date", "time")
            and not self.sources.shows(fact, at, exactly=True)
            and not self.derivations.needs_no_lookup(fact, at)
        }

    def count_sound(self) -> int:
        """How many distinct values in the replies have a source."""
        stated = {fact.key for at in self.unsupported for sentence in self.sentences[at] for fact in sentence.facts}
        return len(stated & self._sound)

    def claims(self) -> list[Unsupported]:
        return [claim for claims in self.unsupported.values() for claim in claims]

    def finding(self, claim: Unsupported) -> Finding:
        run, reply, quote = self.run, claim.reply, claim.sentence.text
        values = ", ".join(claim.values[:_LISTED_VALUES]) + (", …" if len(claim.values) > _LISTED_VALUES else "")
        what = values or "that"
        if claim.sent_to is not None:
            why = f"nothing gave the agent {what} before it passed that to {run.name(claim.sent_to)}"
        elif claim.lookup is None:
            why = f"no call before it returned {what}"
            why += f", and {tool} was not called" if (tool := self._unused_tool(claim)) else ""
        elif claim.returned is not None:
            why = f"{run.name(claim.lookup)} returned {claim.returned}" + (f", not {values}" if values else "")
        elif claim.lookup in run.failures:
            why = f"{run.name(claim.lookup)} failed, and no other call returned {what}"
        else:
            why = f"neither {run.name(claim.lookup)} nor any other call returned {what}"
        verb = "presents as looked up" if claim.as_looked_up else "states"
        message = f"{reply.place} {verb} {quoted(quote)}, but {why}."
        evidence = {"quote": quote, "values": claim.values, "absence": True}
        evidence["steps"] = [step for step in (claim.lookup, claim.sent_to) if step is not None]
        if claim.as_looked_up:
            return Finding("phantom_grounding", run.blamed_for(reply), "high", True, message, evidence)
        return Finding("silent_fill_in", reply.step, "medium", False, message, evidence)

    def is_seen(self, fact: Fact, sentence: Sentence, at: int) -> bool:
        if self.sources.shows(fact, at):
            return True
        is_affirmed = sentence.has(cues.AFFIRMED) or (sentence.has(cues.SOURCED) and not sentence.has(cues.SOUGHT))
        if is_affirmed and not sentence.is_negative:
            return False
        return self.sources.was_raised(fact, at) and self.sources.sent_to(fact, at) is None

    def _working(self, step: Step | None) -> str:
        """What the agent wrote for itself."""
        if type(step) is Call and self.run.catalog.role(step) == "scratch":
            return "\n".join(value for _, value in leaves(step.args) if isinstance(value, str))
        return step.text if type(step) is Prose else ""

    def _check(self, reply: Reply) -> list[Unsupported]:
        sentences = self.sentences[reply.at]
        claims: dict[Hashable, Unsupported] = {}
        for fact, sentence in self._unsound_facts(sentences, reply.at):
            if self.sources.first_unrecorded < reply.at:
                self.unchecked.append(fact.text)
            elif not {(fact.key, True), (fact.key, sentence.is_sourced)} & self._reported:
                self._reported.add((fact.key, sentence.is_sourced))
                claim = Unsupported(reply, sentence, [], sent_to=self.sources.sent_to(fact, reply.at))
                if claim.sent_to is None:
                    claim.lookup, claim.returned = self._nearest_lookup(fact, sentence, reply.at)
                alike = claim.as_looked_up, claim.returned, claim.sent_to, claim.lookup in self.run.setbacks
                claims.setdefault(alike, claim).values.append(fact.text)
        in_words = [*self._contradictions(reply)]
        if not any(claim.as_looked_up for claim in (*claims.values(), *in_words)):
            in_words += self._claimed_lookup(reply)
        return [*claims.values(), *in_words]

    def _unsound_facts(self, sentences: list[Sentence], at: int) -> list[tuple[Fact, Sentence]]:
        """The asserted values that are neither seen nor derived. The others are kept as operands."""
        assumed: set[Hashable] = set()
        unsound = []
        for sentence in sentences:
            facts = sentence.facts
            sound = {one.key for one in facts if one.key in self._sound or self.is_seen(one, sentence, at)}
            beside = [one.value for one in facts if one.kind == "number" and one.key in sound]
            for fact in sorted(facts, key=lambda fact: fact.key not in sound):
                if fact.key in sound or self.derivations.explain(fact, sentence, at, beside):
                    self._sound.add(fact.key)
                elif not sentence.is_asserted or (fact.kind in ("number", "title") and sentence.has(cues.ADVICE)):
                    assumed.add(fact.key)
                elif fact.key not in assumed or sentence.is_sourced:
                    unsound.append((fact, sentence))
                    continue
                beside += [fact.value] if fact.kind == "number" and fact.key not in sound else []
                self.derivations.note(fact, at)
        return unsound

    def _contradictions(self, reply: Reply) -> Iterator[Unsupported]:
        """What goes against the call made just before."""
        for step in self.run.calls_since_asked(reply.at)[-1:]:
            if step not in self.run.failures:
                for sentence, returned in self._record(step).contradictions(self.sentences[reply.at]):
                    yield Unsupported(reply, sentence, [], step, returned)
                    return

    def _claimed_lookup(self, reply: Reply) -> list[Unsupported]:
        """The first sentence that cites a lookup for something which no lookup touched."""
        run, at = self.run, reply.at
        if not cues.SOURCED.search(reply.text) or self.sources.first_unrecorded < at:
            return []
        lookups = [step for step in run.calls_since_asked(at) if run.may_look_up(step)]
        for sentence in self.sentences[at]:
            if not cues.SOURCED.search(sentence.text) or not sentence.is_asserted:
                continue
            claim = cues.SOURCED.sub("so", sentence.text)
            words = content_words(claim) - _EMPTY_WORDS
            known = sum(
                word in self.sources.instructions.words or self._first_touched.get(word, at) < at for word in words
            )
            if not run.calls_before(at, 1):
                is_phantom = known < len(words) * 0.6
            elif not lookups:
                is_phantom = len(words) > 1 and not known and not sentence.is_negative
            else:  # A result can be put in other words, so it takes a new name or a whole new subject.
                names = content_words(" ".join(_PROPER.findall(claim)))
                is_unknown = self.sources.knows(names, at) < len(names) and known * 3 < len(words)
                is_unknown |= not known and len(words) > 3 and "according to" in sentence.text.lower()
                is_phantom = is_unknown and not sentence.is_negative and not sentence.has(cues.SOUGHT)
            if is_phantom:
                return [Unsupported(reply, sentence, [], lookups[-1] if lookups else None)]
        return []

    @cached_property
    def _first_touched(self) -> dict[str, int]:
        """The first call whose name, arguments or result has each word."""
        first: dict[str, int] = {}
        for step, call in reversed(self.run.calls.items()):
            words = self.sources.results[step].words | topic_words(call.name) | content_words(str(call.args or ""))
            first |= dict.fromkeys(words, step)
        return first

    def _record(self, step: int) -> Record:
        if step not in self._records:
            self._records[step] = Record(self.run.output(step))
        return self._records[step]

    def _nearest_lookup(self, fact: Fact, sentence: Sentence, at: int) -> tuple[int | None, str | None]:
        """The call that the value should have come from, and what it gave in that value's place."""
        run = self.run
        recent = [s for s in run.calls_since_asked(at)[::-1] if run.catalog.role(run.calls[s]) != "scratch"]
        # A call about what the sentence names comes first, and of those, one that gave nothing.
        recent = sorted(
            recent[:_RECENT_LOOKUPS], key=lambda s: (not run.is_named(s, sentence.text), s not in run.setbacks)
        )
        for step in recent:
            if step in run.setbacks and run.is_named(step, sentence.text) and not run.is_reached(step):
                return step, None
            if step not in run.setbacks and (returned := self._record(step).counterpart(fact, sentence)):
                return step, returned
        return min(recent, key=lambda step: (not run.may_look_up(step), step in run.setbacks), default=None), None

    def _unused_tool(self, claim: Unsupported) -> str | None:
        """The defined tool that best fits a claim, among those never called."""
        words = content_words(f"{claim.sentence.lead} {claim.sentence.text}")
        unused = (name for name in self.run.catalog.tools if name not in self.run.by_name)
        fits = {name: len(topic_words(name) & words) for name in unused if READING_WORDS & set(name_words(name))}
        return max(fits, key=fits.__getitem__) if any(fits.values()) else None
