"""Failures and empty results that the agent never made good, and then spoke past."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.path.cues import admits_trouble, cue, is_negative
from trajeval.analysis.path.grounding import Grounding
from trajeval.analysis.path.run import Reply
from trajeval.analysis.path.statements import Sentence
from trajeval.analysis.path.texts import quoted, topic_words
from trajeval.analysis.prose.words import content_words, stem
from trajeval.model import Finding

_SUCCESS = cue(
    r"""\b(?:(?:has|have|had|'ve|'s) (?:\w+ly |now |just |all |also )?(?:been (?:\w+ly )?)?|(?:i|we|and) (?:\w+ly )?
    |(?:is|are|was|were|'re) (?:now |all |successfully )?)(?:\w{2,20}ed|sent|set|made|put|paid|built|written|wrote|ran)
    \b|\b(?:success\w*|succeeded|all set|done|complete|on (?:its|the) way|went through|pass(?:es|ed|ing)?|green)\b
    |\b(?:is live|(?:is|are) (?:\w+ ){0,5}(?<!right )(?<!for )now
    |(?:is|are) being \w+ed|will (?:arrive|appear|reach))\b
    |^\W*(?:\w+ ){0,2}(?:\w{2,20}ed|sent)\b|\byou(?:'ll| will| should) (?:receive|see|get)\b"""
)
_JUST_DONE = cue(r"\W*(?:(?:all|it's|that's|you're all|everything is) )?(?:done|set|finished|completed?)\b")
_EVERY_ONE = cue(r"\b(?:both|all|each|every\w*|total|combined|altogether)\b")
_NO_REPORT = cue(
    r"""^\W*(?:thank\w*|hello|hi|you're welcome|i understand|feel free)\b
    |\b(?:please|once|until|to (?:be|proceed|complete)|needs?|must|requires?|attempt\w*|tried|trying|moment|thought:
    |already|taken|you can|automatically)"""
)
_FOUND = cue(r"\b(?:found|located|shows?|here (?:is|are)|there (?:is|are))\b")
# After such a failure nothing is known, whereas "not found" bears out a reply that there is no such thing.
_OUTAGE = cue(
    r"""time[d ]{0,2}out|\b(?:5\d\d|40[138]|429)\b|unavailable|unauthori|forbidden|connection|denied|rate.?limit|\ufffd
    |internal|unreachable"""
)
_CLAUSE_END = re.compile(r";|, (?:so|and|but|although|though|while)\b| but ")
_ALIKE = [
    content_words(words)
    for words in (
        "book reserve schedule reservation booking",
        "create add make insert open file schedule",
        "delete remove cancel drop erase",
        "update change modify edit set move reassign upgrade",
        "send email mail forward reply notify message",
        "write save store",
        "backup back",
        "pay charge payment transfer",
        "test pytest jest unittest",
    )
]
_COMMAND_KEYS = ("command", "cmd")
_COMMANDS_WORTH_REPORTING = content_words("test build deploy install push commit merge migrate lint compile publish")
_REPLIES_FOLLOWED = 3


class Setbacks:
    """Follows up each call that failed, was turned down or came back empty."""

    def __init__(self, grounding: Grounding) -> None:
        self._grounding, self.run = grounding, grounding.run
        self._assertions: dict[int, list[Sentence]] = {}
        self._admissions: dict[tuple[int, bool], bool] = {}

    def made_good_at(self, step: int) -> int | None:
        """The first later call that did the same job: the same tool, or another of its kind on the same subject."""
        later = (self._by_purpose.get(key, []) for key in self._purposes(step))
        found = (steps[index] for steps in later if (index := bisect_right(steps, step)) < len(steps))
        return min(found, default=None)

    def ignored(self) -> Iterator[Finding]:
        """One finding for each claim, on the last failure behind it."""
        run = self.run
        claims: dict[tuple[Reply, str], int] = {}
        for step in run.setbacks:
            for count, reply in enumerate(run.replies_after(step, _REPLIES_FOLLOWED)):
                if quote := self._claim(step, reply, is_next=not count):
                    claims[reply, quote] = step
                if quote or self._admits(step, reply):
                    break
        for (reply, quote), step in claims.items():
            outcome = "returned nothing" if step in run.empty else f"failed with {quoted(run.setbacks[step])}"
            message = (
                f"{run.name(step)} {outcome} and was never made good, yet {reply.place.lower()} says {quoted(quote)}."
            )
            evidence = {"quote": quote, "steps": [] if reply.step is None else [reply.step], "absence": True}
            yield Finding("ignored_error", step, "high", True, message, evidence)

    def _claim(self, step: int, reply: Reply, is_next: bool) -> str | None:
        mended = self.made_good_at(step)
        is_mended = mended is not None and mended < reply.at
        is_write = self.run.catalog.role(self.run.calls[step]) != "read" and step not in self.run.empty
        if not is_next:
            return self._claim_of_success(step, reply, by_name_only=True) if is_write and not is_mended else None
        # Owning up to a failed lookup does not excuse a value in the place of its result.
        for claim in self._grounding.unsupported[reply.at] if not (is_write and self._admits(step, reply)) else ():
            if claim.lookup == step and claim.values and not admits_trouble(claim.sentence.text):
                return claim.sentence.text
        if not is_write and (total := self._claim_of_total(step, reply)):
            return total
        if is_mended:
            return self._claim_of_other_target(step, reply) if is_write else None
        is_lookup = self.run.may_look_up(step) and not self._command(step)
        done = self._claim_of_success(step, reply) if is_write else None
        return done or (self._claim_of_result(step, reply) if is_lookup else None)

    def _claim_of_success(self, step: int, reply: Reply, by_name_only: bool = False) -> str | None:
        run, job = self.run, self._job(step)
        others = [other for other in self._done_since_asked(reply) if run.catalog.changes_state(run.calls[other])]
        if self._command(step):
            job &= _widen(_COMMANDS_WORTH_REPORTING)
        elif any(run.calls[other].name == run.calls[step].name for other in others):
            return self._claim_of_other_target(step, reply)
        else:  # Words that also fit a call which worked prove nothing.
            job -= frozenset().union(*map(self._job, others))
        admits = self._admits(step, reply)
        for clause in self._successes(reply):
            if len(clause.words & job) >= 1 + ((admits or by_name_only) and not clause.words & self._verb(step)):
                return clause.text
            if not (admits or by_name_only or self._command(step)) and (not others or _JUST_DONE.match(clause.text)):
                return clause.text
        return None

    def _claim_of_other_target(self, step: int, reply: Reply) -> str | None:
        """The tool worked for one target, and the reply reports success for the one that it refused, or for all."""
        run = self.run
        if self._admits(step, reply) or run.is_reached(step):
            return None
        was_wanted = self._was_wanted(step)
        for clause in self._successes(reply):
            if run.is_named(step, clause.text, unreached=True) or (was_wanted and _EVERY_ONE.search(clause.text)):
                return clause.text
        return None

    def _claim_of_total(self, step: int, reply: Reply) -> str | None:
        """One of several lookups that the user asked for never answered, and the reply speaks for all."""
        if not self._tells_nothing(step) or self._admits(step, reply) or not self._was_wanted(step):
            return None
        if all(self.run.calls[other].name != self.run.calls[step].name for other in self._done_since_asked(reply)):
            return None
        return next((clause.text for clause in self._asserted(reply) if _EVERY_ONE.search(clause.text)), None)

    def _was_wanted(self, step: int) -> bool:
        return any(self.run.is_named(step, text, unreached=True) for text in self.run.said_before(step, 1))

    def _tells_nothing(self, step: int) -> bool:
        return self.run.may_look_up(step) and _OUTAGE.search(self.run.setbacks[step][:500]) is not None

    def _claim_of_result(self, step: int, reply: Reply) -> str | None:
        if self._admits(step, reply):
            return None
        subject = self._subject(step)
        alone = not self._worked or self._worked[0] > reply.at
        own = subject.difference(*map(self._subject, self._done_since_asked(reply)))
        for clause in self._asserted(reply):
            if step in self.run.empty:
                if alone and _FOUND.search(clause.text) and clause.words & subject:
                    return clause.text
            elif (alone or (clause.words & own and not clause.facts)) and self._is_news(clause.words - subject, reply):
                return clause.text
        return None

    def _is_news(self, words: frozenset[str], reply: Reply) -> bool:
        """Whether a sentence says mostly what no source said."""
        return bool(words) and self._grounding.sources.knows(words, reply.at) * 2 <= len(words)

    @cached_property
    def _worked(self) -> list[int]:
        run = self.run
        return [
            step for step, call in run.calls.items() if step not in run.setbacks and run.catalog.role(call) != "scratch"
        ]

    @cached_property
    def _by_purpose(self) -> dict[object, list[int]]:
        steps: dict[object, list[int]] = {}
        for step in self._worked:
            for key in self._purposes(step):
                steps.setdefault(key, []).append(step)
        return steps

    def _purposes(self, step: int) -> list[object]:
        """Keys that two calls share if one can stand in for the other."""
        call = self.run.calls[step]
        if self._command(step):
            return [*(self._job(step) & _widen(_COMMANDS_WORTH_REPORTING))] or [call.name]
        if self.run.catalog.role(call) == "read":
            return [call.name, *(("read", key) for key in (*topic_words(call.name), *self.run.targets(step)))]
        return [call.name, *((verb, target) for verb in self._verb(step) for target in self.run.targets(step))]

    def _done_since_asked(self, reply: Reply) -> list[int]:
        return [step for step in self.run.calls_since_asked(reply.at) if step not in self.run.setbacks]

    def _command(self, step: int) -> str:
        args = self.run.calls[step].args or {}
        return next((str(args[key])[:200] for key in _COMMAND_KEYS if key in args), "")

    def _job(self, step: int) -> frozenset[str]:
        return _widen(content_words(self._command(step)) or topic_words(self.run.calls[step].name))

    def _subject(self, step: int) -> frozenset[str]:
        return self._job(step) | content_words(" ".join(self.run.targets(step)))

    def _verb(self, step: int) -> frozenset[str]:
        return _widen(frozenset(map(stem, name_words(self.run.calls[step].name.rpartition(".")[2])[:1])))

    def _admits(self, step: int, reply: Reply) -> bool:
        """Whether a reply owns up to the setback, or passes on its reason."""
        key = reply.at, self._tells_nothing(step)
        if key not in self._admissions:
            self._admissions[key] = (admits_trouble if key[1] else is_negative)(reply.text)
        reason = content_words(self.run.setbacks[step][:200]) - self._subject(step) - {"error"}
        repeated = len(reason & content_words(reply.text[:1000]))
        return self._admissions[key] or repeated >= max(2, len(reason) * 0.6)

    def _asserted(self, reply: Reply) -> list[Sentence]:
        """The first clauses of a reply that state something as so."""
        if reply.at not in self._assertions:
            sentences = (sentence for sentence in self._grounding.sentences[reply.at][:100] if sentence.is_asserted)
            clauses = (clause.strip() for sentence in sentences for clause in _CLAUSE_END.split(sentence.text))
            self._assertions[reply.at] = [Sentence(clause) for clause in clauses if not _NO_REPORT.search(clause)]
        return self._assertions[reply.at]

    def _successes(self, reply: Reply) -> Iterator[Sentence]:
        return (clause for clause in self._asserted(reply) if not clause.is_negative and _SUCCESS.search(clause.text))


def _widen(words: frozenset[str]) -> frozenset[str]:
    return words.union(*(group for group in _ALIKE if not group.isdisjoint(words)))
