"""One run, as every check of its path sees it: its calls, their failures, and what the agent told the user."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable
from functools import cached_property
from typing import Any

import msgspec
from msgspec import Struct

from trajeval.analysis.calls.arguments import frozen
from trajeval.analysis.calls.catalog import ACTION_WORDS, Catalog, name_words
from trajeval.analysis.calls.layout import last_own_step
from trajeval.analysis.compare import Options, compare
from trajeval.analysis.flow import is_distinctive, leaves
from trajeval.analysis.path.texts import spaced
from trajeval.model import Assessment, Call, Case, Reference, Row, Step, Turn

_REFUSALS = frozenset("failed failure declined rejected denied refused blocked".split())
_FAILED_CHECKS = re.compile(r"\b[1-9]\d* (?:tests? )?(?:failed|failing)\b|\b(?:BUILD|Build) (?:FAILED|failed)\b")
_QUIET: tuple[object, ...] = ("", {}, "null", "None")
_RECENT_CALLS = 20
_RETRIES_FOLLOWED = 3


class Reply(Struct, frozen=True):
    """Something that the agent told the user. `step` is `None` for an answer that is no step of the run."""

    text: str
    step: int | None
    at: int

    @property
    def place(self) -> str:
        return "The answer" if self.step is None else f"Step {self.step + 1}"


class Run:
    """Views of a case, each worked out once and only if asked for."""

    def __init__(self, case: Case, catalog: Catalog) -> None:
        self.case, self.catalog = case, catalog
        self.calls = {index: step for index, step in enumerate(case.steps) if type(step) is Call}
        self.failures = {
            index: failure for index, call in self.calls.items() if (failure := catalog.failure(call)) is not None
        }
        self.has_gaps = bool(case.trace_info and case.trace_info.unmapped)
        self.last_step = last_own_step(case.steps)
        self._outputs: dict[int, Any] = {}
        self._targets: dict[int, list[str]] = {}

    @cached_property
    def empty(self) -> set[int]:
        """The lookups that found nothing."""
        # An action also returns nothing when all is well.
        reads = (
            s for s in self.lookups if self.output(s) not in _QUIET or not self.catalog.changes_state(self.calls[s])
        )
        return {s for s in reads if self.catalog.is_empty(self.calls[s]) or _is_bare_envelope(self.output(s))}

    @cached_property
    def setbacks(self) -> dict[int, str]:
        """The calls that did not do their job, with why: failures, empty lookups, and actions that report a refusal."""
        found = {}
        for step, call in self.calls.items():
            role = self.catalog.role(call)
            if role != "scratch" and (step in self.failures or step in self.empty):
                found[step] = self.failures.get(step, "")
            elif role == "write" and (refusal := _refusal(self.output(step))):
                found[step] = refusal
        return found

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        steps: dict[str, list[int]] = {}
        for index, call in self.calls.items():
            steps.setdefault(call.name, []).append(index)
        return steps

    @cached_property
    def turn_of(self) -> dict[int, int]:
        """Each step's place in time. Calls issued together share one, since neither saw the other's result."""
        turns = {index: index for index in range(-1, len(self.case.steps) + 1)}
        starts: dict[int, int] = {}
        for index, call in self.calls.items():
            if call.group is not None:
                turns[index] = starts.setdefault(call.group, index)
        return turns

    @cached_property
    def replies(self) -> list[Reply]:
        """The answer, and each assistant turn but those that only lead into a call."""
        steps, answer = self.case.steps, self.case.answer
        said = {index: step.text for index, step in enumerate(steps) if type(step) is Turn and step.role == "assistant"}
        replies = [Reply(text, index, index) for index, text in said.items() if index + 1 not in self.calls]
        if answer and answer not in said.values():
            replies.append(Reply(answer, None, len(steps)))
        return replies

    @cached_property
    def user_turns(self) -> dict[int, str]:
        """What the user said, by step. The question is at -1 unless it is a step."""
        said = {i: step.text for i, step in enumerate(self.case.steps) if type(step) is Turn and step.role == "user"}
        question = self.case.question
        return said if not question or question in said.values() else {-1: question} | said

    @cached_property
    def lookups(self) -> list[int]:
        """The calls that succeeded and may have fetched something."""
        return [step for step in self.calls if step not in self.failures and self.may_look_up(step)]

    def may_look_up(self, step: int) -> bool:
        """A read, or a tool such as `wikipedia` that is held to be a write only because its name does not tell."""
        call = self.calls[step]
        if (role := self.catalog.role(call)) != "write" or self.catalog.stated_read_only(call) is not None:
            return role == "read"
        return ACTION_WORDS.isdisjoint(name_words(call.name))

    @cached_property
    def compared(self) -> Assessment | None:
        """The calls set against the reference that fits best, where one gives a path."""
        paths = tuple(
            Reference(one.steps, min_steps=one.min_steps) for one in self.case.references if one.steps is not None
        )
        if not paths or not self.calls:
            return None
        return compare(msgspec.structs.replace(self.case, references=paths), Options(self.catalog))

    @cached_property
    def rows(self) -> dict[int, Row]:
        """Each call's line of the alignment. Empty without a reference path."""
        return {
            row.prediction: row for row in (self.compared.rows if self.compared else ()) if row.prediction is not None
        }

    @cached_property
    def expected(self) -> list[Step]:
        return (self.compared and self.compared.reference and self.compared.reference.steps) or []

    def targets(self, step: int) -> list[str]:
        """A call's short, distinctive arguments, such as an id or an address, as plain words."""
        if step not in self._targets:
            values = (str(value) for _, value in leaves(self.calls[step].args) if is_distinctive(value))
            self._targets[step] = [words for value in values if len(value) <= 60 and (words := spaced(value).strip())]
        return self._targets[step]

    def is_reached(self, step: int) -> bool:
        """Whether the call's tool worked, at some point, for each of its targets."""
        return not self._unreached(step)

    def is_named(self, step: int, text: str, unreached: bool = False) -> bool:
        """Whether a text names a target of the call; with `unreached`, one for which its tool never worked."""
        words = spaced(text)
        return any(f" {target} " in words for target in (self._unreached(step) if unreached else self.targets(step)))

    def _unreached(self, step: int) -> list[str]:
        name = self.calls[step].name
        retries = _following(self.by_name[name], step, _RETRIES_FOLLOWED)
        tried = [target for retry in retries if retry not in self.setbacks for target in self.targets(retry)]
        return [
            target
            for target in self.targets(step)
            if (name, target) not in self._reached and not any(_is_respelt(target, other) for other in tried)
        ]

    @cached_property
    def _reached(self) -> set[tuple[str, str]]:
        worked = self.calls.keys() - self.setbacks.keys()
        return {(self.calls[step].name, target) for step in worked for target in self.targets(step)}

    def calls_before(self, step: int, most: int) -> list[int]:
        """The latest calls before a step."""
        return _latest(self._call_steps, step, most)

    def calls_since_asked(self, step: int) -> list[int]:
        """The latest calls between the user's last turn and a step."""
        asked = max(_latest(self._user_steps, step, 1), default=-1)
        return [call for call in self.calls_before(step, _RECENT_CALLS) if call > asked]

    def said_before(self, step: int, most: int) -> list[str]:
        """The user's latest turns before a step."""
        return [self.user_turns[turn] for turn in _latest(self._user_steps, step, most)]

    def replies_after(self, step: int, most: int) -> list[Reply]:
        start = bisect_left(self.replies, step, key=lambda reply: reply.at)
        return self.replies[start : start + most]

    def next_reply(self, step: int) -> Reply | None:
        return next(iter(self.replies_after(step, 1)), None)

    def blamed_for(self, reply: Reply) -> int | None:
        """A reply's own step. An answer that is no step is blamed on the last one."""
        return self.last_step if reply.step is None else reply.step

    @cached_property
    def _call_steps(self) -> list[int]:
        return list(self.calls)

    @cached_property
    def _user_steps(self) -> list[int]:
        return list(self.user_turns)

    def output(self, step: int) -> Any:
        """A call's output, parsed if it is JSON text."""
        if step not in self._outputs:
            output = self.calls[step].output
            if isinstance(output, str) and output.lstrip()[:1] in ("{", "["):
                try:
                    output = msgspec.json.decode(output)
                except msgspec.DecodeError, RecursionError, UnicodeError:
                    output = self.calls[step].output
            self._outputs[step] = output
        return self._outputs[step]

    def signature(self, step: int) -> Hashable:
        """Equal for identical calls, and `None` where the arguments were not recorded."""
        call = self.calls[step]
        if call.args is None:
            return None if call.raw_args is None else (call.name, call.raw_args)
        return call.name, frozen(self.catalog.defaults(call.name) | call.args)

    def name(self, step: int) -> str:
        """A call as a message names it."""
        return f"{self.calls[step].name} (step {step + 1})"


def _latest(steps: list[int], before: int, most: int) -> list[int]:
    end = bisect_left(steps, before)
    return steps[max(end - most, 0) : end]


def _following(steps: list[int], after: int, most: int) -> list[int]:
    start = bisect_right(steps, after)
    return steps[start : start + most]


def _is_respelt(refused: str, accepted: str) -> bool:
    """Whether a value is another's corrected form, as A-1042 is of 1042, and not its sibling, as A-1043 would be."""
    before, after = refused.split(), accepted.split()
    lost = set(before).difference(after)
    if len(lost) * 2 >= len(before) or not all(map(str.isalpha, lost)):
        return False
    return len(before) != len(after) or sum(map(str.__ne__, before, after, strict=True)) > len(lost)


def _is_bare_envelope(output: Any) -> bool:
    """A wrapper around no results, as in `{"query": "x", "hits": [], "total": 0}`."""
    if not isinstance(output, dict) or [] not in output.values():
        return False
    paging = ("query", "page", "limit", "offset", "status", "ok", "success", "message")
    return all(not value or key in paging for key, value in output.items())


def _refusal(output: Any) -> str | None:
    if isinstance(output, dict):
        status = output.get("status")
        return f"status {status}" if isinstance(status, str) and status.lower() in _REFUSALS else None
    failed = _FAILED_CHECKS.search(output[-500:]) if isinstance(output, str) else None
    return failed[0] if failed else None


def share(part: float, whole: int) -> float | None:
    return part / whole if whole else None
