"""Failures and empty results that the agent never made good, and then spoke past."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.path.grounding import Grounding
from trajeval.analysis.path.run import Reply, shorten, topic_words
from trajeval.analysis.path.statements import NEGATIVE
from trajeval.analysis.prose.words import content_words, stem, tokenize
from trajeval.model import Finding

_SUCCESS = re.compile(
    r"""\b(?:(?:has|have|had|['’]ve|['’]s)\ (?:\w+ly\ |now\ |just\ |all\ |also\ )?(?:been\ (?:\w+ly\ )?)?|(?:i|we)\ (?:\w+ly\ )?
        |(?:is|are|was|were|['’]re)\ (?:now\ |all\ |\w+ly\ )?)(?:\w{2,20}ed|sent|set|made|put|paid|built|written|wrote|run|ran)\b
    |\bsuccess\w*|\bsucceeded\b|\b(?:all\ set|done|complete|on\ (?:its|the)\ way|went\ through|pass(?:es|ed|ing)?|green|is\ live)\b
    |^\W*(?:\w+\ ){0,2}(?:\w{2,20}ed|sent)\b|\byou(?:['’]ll|\ will|\ should)\ (?:receive|see|get)\b""",
    re.I | re.X,
)
_JUST_DONE = re.compile(
    r"\W*(?:(?:all|it['’]s|that['’]s|you['’]re all|everything is) )?(?:done|set|finished|completed?)\b", re.I
)
_NO_REPORT = re.compile(
    r"^\W*(?:please|thank\w*|hello|hi|you['’]re welcome|sorry\W*$|i(?:['’]m| am) (?:\w+ )?sorry|(?:i |my )?apolog\w+)\b"
    r"|\b(?:once|until|to (?:be|proceed|complete)|needs?|must|requires?|attempt\w*|tried|trying|moment|thought:)",
    re.I,
)
_HARMLESS = re.compile(
    r"\b(?:no (?:problem|worries|further \w+|errors?|failures?)|0 (?:failed|failures|errors)|without (?:any )?\w+"
    r"|(?:don['’]t|do not) (?:hesitate|worry)|if (?:you|there)\b[^.\n]{0,200})",
    re.I,
)
_FOUND = re.compile(r"\b(?:found|located|shows?|here (?:is|are)|there (?:is|are))\b", re.I)
_ALIKE = [
    content_words(words)
    for words in (
        "book reserve schedule reservation booking",
        "create add make insert open file schedule",
        "delete remove cancel drop erase",
        "update change modify edit set move reassign upgrade",
        "send email mail forward reply notify message",
        "write save store",
        "pay charge payment",
        "test pytest jest unittest",
    )
]
_COMMAND_KEYS = ("command", "cmd")
_COMMANDS_WORTH_REPORTING = content_words("test build deploy install push commit merge migrate lint compile publish")


class Setbacks:
    """Follows up each call that failed or came back empty."""

    def __init__(self, grounding: Grounding) -> None:
        self._grounding = grounding
        self.run = run = grounding.run
        self.empty = [step for step in run.lookups if run.catalog.is_empty(run.calls[step])]
        blank = set(self.empty)
        self._worked = [
            step
            for step, call in run.calls.items()
            if step not in run.failures and step not in blank and run.catalog.role(call) != "scratch"
        ]
        self._sentences: dict[int, list[tuple[str, frozenset[str]]]] = {}
        self._admissions: dict[int, bool] = {}

    def ignored(self) -> Iterator[Finding]:
        """One finding for each claim, on the last failure behind it."""
        claims: dict[tuple[int, str], int] = {}
        for step in sorted([*self.run.failures, *self.empty]):
            reply = self.run.next_reply(step)
            if (
                reply
                and self.run.catalog.role(self.run.calls[step]) != "scratch"
                and (quote := self._claim(step, reply))
            ):
                claims[reply.at, quote] = step
        for (at, quote), step in claims.items():
            reply = self.run.next_reply(at)
            assert reply
            failure = self.run.failures.get(step)
            outcome = "returned nothing" if failure is None else f"failed ({shorten(failure, 80)})"
            message = (
                f"{self.run.name(step)} {outcome} and was never made good, "
                f'yet {reply.place.lower()} says "{shorten(quote, 160)}".'
            )
            evidence = {"quote": quote, "steps": [] if reply.step is None else [reply.step], "absence": True}
            yield Finding("ignored_error", step, "high", True, message, evidence)

    def _claim(self, step: int, reply: Reply) -> str | None:
        mended = self.made_good_at(step)
        is_write = self.run.catalog.role(self.run.calls[step]) != "read"
        if mended is not None and mended < reply.at:
            return self._claim_of_other_target(step, reply) if is_write else None
        return self._claim_of_success(step, reply) if is_write else self._claim_of_result(step, reply)

    def _claim_of_success(self, step: int, reply: Reply) -> str | None:
        job = self._job(step)
        others = [
            other for other in self._done_since_asked(reply) if self.run.catalog.changes_state(self.run.calls[other])
        ]
        if self._command(step):
            job &= _widen(_COMMANDS_WORTH_REPORTING)
        else:  # Words that also fit a call which worked prove nothing, unless only the targets differ.
            name = self.run.calls[step].name
            job -= frozenset().union(*(self._job(other) for other in others))
            if any(self.run.calls[other].name == name for other in others):
                return self._claim_of_other_target(step, reply)
        admits = self._admits(reply)
        for sentence, words in self._assertions(reply):
            if _SUCCESS.search(sentence):
                is_whole = not admits and not self._command(step) and (not others or _JUST_DONE.match(sentence))
                if len(words & job) >= 1 + (admits and not words & self._verb(step)) or is_whole:
                    return sentence
        return None

    def _claim_of_other_target(self, step: int, reply: Reply) -> str | None:
        """The tool worked for one target, and the reply reports success for the one that it refused."""
        if self._admits(reply):
            return None
        targets = [value for value in self.run.targets(step) if (self.run.calls[step].name, value) not in self._reached]
        for sentence, _ in self._assertions(reply):
            spaced = f" {' '.join(tokenize(sentence))} "
            if _SUCCESS.search(sentence) and any(f" {target} " in spaced for target in targets):
                return sentence
        return None

    def _claim_of_result(self, step: int, reply: Reply) -> str | None:
        for claim in self._grounding.unsupported_in(reply):
            if claim.lookup == step and not NEGATIVE.search(claim.quote):
                return claim.quote
        if self._admits(reply):
            return None
        subject = self._job(step) | content_words(" ".join(self.run.targets(step)))
        alone = not self._worked or self._worked[0] > reply.at
        for sentence, words in self._assertions(reply):
            if step not in self.run.failures:
                if alone and _FOUND.search(sentence) and words & subject:
                    return sentence
            elif self._is_news(words - subject, reply) and (alone or words & (subject - self._other_subjects(reply))):
                return sentence
        return None

    def _is_news(self, words: frozenset[str], reply: Reply) -> bool:
        """Whether a sentence says mostly what no source said."""
        first = self._grounding.sources.first_words
        return sum(first.get(word, reply.at) >= reply.at for word in words) * 2 >= max(len(words), 1)

    def _other_subjects(self, reply: Reply) -> frozenset[str]:
        done = self._done_since_asked(reply)
        return frozenset().union(*(self._job(step) | content_words(" ".join(self.run.targets(step))) for step in done))

    def made_good_at(self, step: int) -> int | None:
        """The first later call that did the same job: the same tool, or another of its kind on the same subject."""
        keys = self._purposes(step)
        later = (
            steps[index]
            for key in keys
            if (index := bisect_right(steps := self._by_purpose.get(key, []), step)) < len(steps)
        )
        return min(later, default=None)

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

    @cached_property
    def _reached(self) -> set[tuple[str, str]]:
        return {(self.run.calls[step].name, target) for step in self._worked for target in self.run.targets(step)}

    def _done_since_asked(self, reply: Reply) -> list[int]:
        start, end = (bisect_right(self._worked, edge) for edge in (self.run.asked_before(reply.at), reply.at))
        return self._worked[max(start, end - 20) : end]

    def _command(self, step: int) -> str:
        args = self.run.calls[step].args or {}
        return next((str(args[key])[:200] for key in _COMMAND_KEYS if key in args), "")

    def _job(self, step: int) -> frozenset[str]:
        own_name = self.run.calls[step].name.rpartition(".")[2]
        return _widen(content_words(self._command(step)) or topic_words(own_name))

    def _verb(self, step: int) -> frozenset[str]:
        return _widen(frozenset(map(stem, name_words(self.run.calls[step].name.rpartition(".")[2])[:1])))

    def _admits(self, reply: Reply) -> bool:
        """Whether a reply owns up to any trouble."""
        if reply.at not in self._admissions:
            self._admissions[reply.at] = _is_negative(reply.text)
        return self._admissions[reply.at]

    def _assertions(self, reply: Reply) -> list[tuple[str, frozenset[str]]]:
        """The sentences that state something as so, with their words."""
        if reply.at not in self._sentences:
            statement = self._grounding.statements[reply.at]
            self._sentences[reply.at] = [
                (sentence, content_words(sentence))
                for start, sentence in statement.sentences()
                if statement.is_asserted(start) and not _is_negative(sentence) and not _NO_REPORT.search(sentence)
            ]
        return self._sentences[reply.at]


def _is_negative(text: str) -> bool:
    return NEGATIVE.search(_HARMLESS.sub(" ", text)) is not None


def _widen(words: frozenset[str]) -> frozenset[str]:
    return words.union(*(group for group in _ALIKE if not group.isdisjoint(words)))
