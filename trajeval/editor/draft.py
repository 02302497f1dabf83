"""The steps of a run, each with what the reference should make of it."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from trajeval.analysis.calls.arguments import frozen
from trajeval.analysis.calls.catalog import Catalog
from trajeval.analysis.flow import leaves
from trajeval.analysis.prose.stated import marked_answer
from trajeval.model import Call, Case, Prose, Step, Turn
from trajeval.readers.canonical import steps_to_list

_LIST_INDEX = re.compile(r"\[\d+\]")


@dataclass(eq=False)
class DraftStep:
    """One step of the good run.

    Attributes:
        number: Its number in the run, from 1. It stays when steps are dropped or moved.
        doubt: Why the step starts out dropped, if it does.
        arguments: The dotted paths that this tool is given in any run of the task.
        wording: Stands in place of the step, unless it is empty.
        group: Neighbours that share one may come in any order.
    """

    number: int
    source: Call | Prose
    doubt: str | None
    arguments: list[str]
    kept: bool
    group: Hashable = None
    wording: str = ""
    optional: bool = False
    ignored: set[str] = field(default_factory=set)

    @property
    def is_call(self) -> bool:
        return isinstance(self.source, Call) and not self.wording

    @property
    def takes_arguments(self) -> bool:
        """Whether the reference has arguments to check: a sentence has none, and a run may not have recorded any."""
        return isinstance(self.source, Call) and self.source.args is not None and not self.wording

    def is_free(self, path: str) -> bool:
        """Whether the argument, or one that holds it, may differ."""
        return any(path == free or path.startswith(f"{free}.") for free in self.ignored)

    def written(self) -> Any:
        """The step as a reference has it: without outputs, and without the values that may differ."""
        source = self.source
        step: Step
        if isinstance(source, Prose):
            step = Prose(self.wording or source.text, self.optional)
        elif self.wording:
            step = Prose(self.wording, self.optional)
        elif source.args is None or (self.ignored and all(map(self.is_free, self.arguments))):
            step = Call(source.name, optional=self.optional)
        else:
            checked = {key: value for key, value in source.args.items() if key not in self.ignored}
            step = Call(source.name, checked, optional=self.optional, ignore=sorted(self.ignored) or None)
        return steps_to_list([step])[0]


def start_draft(steps: list[Step], catalog: Catalog, others: Iterable[Step]) -> list[DraftStep]:
    """Keep what the agent did. What other good runs could not be asked to repeat starts out dropped."""
    arguments = _arguments_by_tool([*steps, *others])
    has_calls = any(isinstance(step, Call) for step in steps)
    read: set[Hashable] = set()
    draft = []
    for number, step in enumerate(steps, 1):
        if isinstance(step, Call):
            doubt = _doubt(step, catalog, read)
            draft.append(DraftStep(number, step, doubt, list(arguments[step.name]), not doubt, step.group))
        elif not isinstance(step, Turn):
            draft.append(DraftStep(number, step, "narration" if has_calls else None, [], not has_calls, step.group))
    return draft


def propose_answer(case: Case, catalog: Catalog) -> str | None:
    """The run's answer, where other runs can be held to it. After a change or a dialogue it is only a courtesy."""
    roles = {catalog.role(step) for step in case.steps if isinstance(step, Call)}
    asked = sum(isinstance(step, Turn) and step.role == "user" for step in case.steps)
    if asked > 1 or not roles <= {"read", "scratch"}:
        return None
    last = next((step.text for step in reversed(case.steps) if isinstance(step, Prose)), None)
    # A reply of several lines is the working, which the steps already hold.
    if last is None or (case.answer is not None and not ("\n" in case.answer and case.answer.rstrip().endswith(last))):
        return case.answer
    return marked_answer(last)


def _doubt(call: Call, catalog: Catalog, read: set[Hashable]) -> str | None:
    if catalog.failure(call) is not None:
        return "the call failed"
    role = catalog.role(call)
    if role == "scratch":
        return "scratch work"
    if role != "read" or call.args is None:
        read.clear()
    elif (key := (call.name, frozen(call.args))) in read:
        return "a repeated lookup"
    else:
        read.add(key)
    return None


def _arguments_by_tool(steps: Iterable[Step]) -> dict[str, dict[str, None]]:
    found: dict[str, dict[str, None]] = {}
    for call in steps:
        if isinstance(call, Call):
            paths = found.setdefault(call.name, {})
            for key, value in (call.args or {}).items():
                paths[key] = None
                paths |= dict.fromkeys(key + _LIST_INDEX.sub("", path[1:]) for path, _ in leaves(value, "."))
    return found


def blocks(draft: Iterable[DraftStep]) -> list[list[DraftStep]]:
    """The kept steps in order, with those whose order is free in one list."""
    kept = (step for step in draft if step.kept)
    return [list(block) for _, block in groupby(kept, lambda step: step if step.group is None else step.group)]


def write_steps(draft: Iterable[DraftStep]) -> list[Any]:
    """The `agent_trajectory` of the reference."""
    return [
        {"any_order": [step.written() for step in block]} if len(block) > 1 else block[0].written()
        for block in blocks(draft)
    ]
