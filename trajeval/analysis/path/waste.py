"""Calls that added nothing, and how few would have done."""

import re
from collections.abc import Hashable
from functools import cached_property

from trajeval.analysis.calls.arguments import same_value
from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.flow import Flow
from trajeval.analysis.path.cues import YES_OR_NO, cue
from trajeval.analysis.path.grounding import Grounding
from trajeval.analysis.path.run import Reply, Run
from trajeval.analysis.path.texts import as_text, topic_words
from trajeval.analysis.prose.words import content_words
from trajeval.model import Call, Prose, Reference, Turn

_KEY = re.compile(r'"[^"\n]{0,60}": ?|\\[nrt]')
_CONDITION = cue(r"\b(?:if|whether|unless|which)\b")
_CHECKS = frozenset("verify validate check policy policies rules eligibility permissions availability".split())


def steps_taken(run: Run) -> int:
    """The calls, or the steps of reasoning where there are none."""
    return len(run.calls) or sum(type(step) is Prose for step in run.case.steps)


def fewest_steps(run: Run) -> int | None:
    """The minimum of the reference that the run follows, or else the smallest."""
    followed = run.compared.reference if len(run.case.references) > 1 and run.compared else None
    minimums = (_minimum(reference, run) for reference in ([followed] if followed else run.case.references))
    return min((minimum for minimum in minimums if minimum is not None), default=None)


def _minimum(reference: Reference, run: Run) -> int | None:
    if reference.min_steps is not None or reference.steps is None:
        return reference.min_steps
    calls = [step for step in reference.steps if type(step) is Call]
    if calls:
        return sum(not call.optional and run.catalog.failure(call) is None for call in calls)
    return sum(type(step) is Prose and not step.optional for step in reference.steps)


class Usage:
    """Which reads told the agent something that it went on to use.

    Attributes:
        repeats: Each read that repeats a successful one with no change of state between, and the one it repeats.
    """

    def __init__(self, grounding: Grounding) -> None:
        self.run, self._grounding, self._sources = grounding.run, grounding, grounding.sources
        self.repeats: dict[int, int] = {}
        run = self.run
        seen: dict[Hashable, int] = {}
        for step, call in run.calls.items():
            if step in run.failures:
                continue
            if run.catalog.changes_state(call):
                seen = {}
            elif run.catalog.role(call) == "read" and (signature := run.signature(step)) is not None:
                # A different result shows that something else changed the state, as when polling a job.
                if signature in seen and same_value(run.calls[seen[signature]].output, call.output):
                    self.repeats[step] = seen[signature]
                else:
                    seen[signature] = step

    def is_asked_for(self, step: int) -> bool:
        return step in self.run.rows and bool(self.run.rows[step].reference)

    def is_redundant(self, step: int) -> bool | None:
        """`None` where the trace does not show it."""
        if step in self.repeats:
            return True
        if (
            step in self.run.failures
            or self.run.catalog.role(self.run.calls[step]) != "read"
            or self.is_asked_for(step)
        ):
            return False
        used = self.is_used(step)
        return None if used is None else not used

    def is_used(self, step: int) -> bool | None:
        """Whether anything later draws on a read. That nothing was found, or that a check passed, counts."""
        run, call = self.run, self.run.calls[step]
        if call.output is None:
            return None
        if step in run.empty or self._guards_a_write(step) or self._shows_in_later_steps(step):
            return True
        reply = run.next_reply(step)
        if reply is None:  # Without a reference, the trace may simply end before the use.
            return False if run.compared else None
        return (
            self._confirms_a_write(step)
            or self._precedes_a_retry(step, reply)
            or self._may_be_worked_from(step, reply)
            or self._settles_a_question(step, reply)
        )

    def _shows_in_later_steps(self, step: int) -> bool:
        said, topic = self._last_said, topic_words(self.run.calls[step].name)
        if topic and all(self._last_told.get(word, -1) > step for word in topic):
            return True
        words = content_words(_KEY.sub(" ", self._sources.results[step].text))
        if any(said.get(word, -1) > step and self._first_given.get(word, step + 1) > step for word in words):
            return True
        return bool(self._flow.uses(step))

    def _confirms_a_write(self, step: int) -> bool:
        return any(self._first_written.get(target, step) < step for target in self.run.targets(step))

    def _precedes_a_retry(self, step: int, reply: Reply) -> bool:
        calls, turn = self.run.calls, self.run.calls_since_asked(reply.at)
        failed = {calls[other].name for other in self.run.calls_before(step, 1) if other in self.run.failures}
        return any(other > step and calls[other].name in failed for other in turn)

    def _may_be_worked_from(self, step: int, reply: Reply) -> bool:
        """Whether the reply has a value that was worked out, and this result may have gone into it."""
        is_alone = self.run.calls_since_asked(reply.at) == [step]
        return reply.at in self._grounding.calculating and (is_alone or bool(self._sources.results[step].figures))

    def _settles_a_question(self, step: int, reply: Reply) -> bool:
        """A yes or no, or an "if", is settled by a result without a word of it being repeated."""
        run = self.run
        asked = " ".join(run.said_before(step, 1))[:2000]
        if not YES_OR_NO.search(asked) and not _CONDITION.search(asked):
            return False
        lookups = [other for other in run.calls_since_asked(reply.at) if run.catalog.role(run.calls[other]) == "read"]
        subject = topic_words(run.calls[step].name) & content_words(asked)
        return bool(subject) or all(run.calls[other].name == run.calls[step].name for other in lookups)

    @cached_property
    def _flow(self) -> Flow:
        return Flow(self.run.case)

    def _guards_a_write(self, step: int) -> bool:
        is_check = not _CHECKS.isdisjoint(name_words(self.run.calls[step].name))
        return any(self._last_written.get(key, -1) > step for key in [""] * is_check + self.run.targets(step))

    @cached_property
    def _written(self) -> list[tuple[str, int]]:
        writes = (step for step, call in self.run.calls.items() if self.run.catalog.changes_state(call))
        return [(target, step) for step in writes for target in ["", *self.run.targets(step)]]

    @cached_property
    def _last_written(self) -> dict[str, int]:
        """By target, and under "" for any."""
        if any(type(one) is Call and self.run.catalog.role(one) == "read" for one in self.run.expected):
            return {}  # The reference says which reads the writes need.
        return dict(self._written)

    @cached_property
    def _first_written(self) -> dict[str, int]:
        return dict(reversed(self._written))

    @cached_property
    def _last_told(self) -> dict[str, int]:
        return {word: reply.at for reply in self.run.replies for word in content_words(reply.text)}

    @cached_property
    def _last_said(self) -> dict[str, int]:
        """The last step at which the agent wrote each word, in a reply, its reasoning or an argument."""
        last = dict(self._last_told)
        for index, step in enumerate(self.run.case.steps):
            if not isinstance(step, Turn):
                text = step.text if isinstance(step, Prose) else _KEY.sub(" ", as_text(step.args or ""))
                last |= {word: index for word in content_words(text) if last.get(word, -1) < index}
        return last

    @cached_property
    def _first_given(self) -> dict[str, int]:
        """Where each word first stood in a user's turn or an argument, so that a result did not bring it in."""
        texts = self.run.user_turns | {step: as_text(call.args) for step, call in self.run.calls.items()}
        return {word: step for step in sorted(texts, reverse=True) for word in content_words(texts[step])}
