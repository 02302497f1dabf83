"""Breaking a good run in a known way, at a known step.

Each way looks for places where the change must do harm, such as a lookup that is the only source of something the
agent went on to say. A run without such a place gives no copy.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from random import Random
from typing import Any, NamedTuple

from msgspec import json
from msgspec.structs import replace

from trajeval.analysis.calls.catalog import Catalog
from trajeval.analysis.flow import Flow, as_quantity, is_distinctive
from trajeval.analysis.prose.numbers import Number, find_numbers
from trajeval.calibration.citations import documents_in
from trajeval.calibration.numerals import is_result, numerals, shift_digit, split_label
from trajeval.model import Call, Case, Prose, Step, Turn
from trajeval.model.choices import unknown
from trajeval.readers.canonical import case_to_dict
from trajeval.readers.case import read_case

_SMALLEST_TELLING = 100


class Plant(NamedTuple):
    """A broken copy of a run.

    Attributes:
        case: In canonical form, with the original's reference and without its label.
        step: The index, in the copy, of the planted error. For an omission it is the step that went on without it,
            and for an answer that is no step it is the last step. `None` if no step is left.
    """

    kind: str
    case: dict[str, Any]
    step: int | None
    description: str


class _Edit(NamedTuple):
    """Puts `steps` in the place of `case.steps[start:stop]`."""

    start: int
    stop: int
    steps: list[Step]
    blamed: int
    description: str
    answer: str | None = None


class _Run:
    def __init__(self, case: Case, catalog: Catalog) -> None:
        self.case, self.steps, self.flow = case, case.steps, Flow(case)
        done = {
            index: step
            for index, step in enumerate(case.steps)
            if isinstance(step, Call) and catalog.failure(step) is None
        }
        self.writes = {index: call for index, call in done.items() if catalog.changes_state(call)}
        self.reads = {index: call for index, call in done.items() if catalog.role(call) == "read"}
        self.expected = [step for reference in case.references for step in reference.steps or ()]
        once = Counter(map(_signature, self.writes.values()))
        self.needed = {
            index: call
            for index, call in self.writes.items()
            if once[_signature(call)] == 1 and not self._dispensable(call)
        } or self._required_reads()

    def _dispensable(self, call: Call) -> bool:
        """Whether some reference does without this tool. One in prose does not say."""
        paths = [reference.steps for reference in self.case.references if reference.steps is not None]
        return any(
            not any(not isinstance(step, Call) or (step.name == call.name and not step.optional) for step in path)
            for path in paths
        )

    def _required_reads(self) -> dict[int, Call]:
        named = {step.name for step in self.expected if isinstance(step, Call)}
        made = Counter(call.name for call in self.reads.values())
        return {
            index: call
            for index, call in self.reads.items()
            if call.name in named and made[call.name] == 1 and not self._dispensable(call)
        }

    def only_lookup(self, value: Any, before: int) -> int | None:
        """The read that is the one source of a value, the agent's own repetitions aside."""
        sources = self.flow.sources(value, before)
        steps = {origin.step for origin in sources if origin.source != "agent"}
        if len(steps) != 1 or sources[0].source != "tool" or (step := sources[0].step) not in self.reads:
            return None
        # A long result holds most small numbers by chance.
        quantity = as_quantity(value)
        common = quantity is not None and quantity.is_integer() and abs(quantity) < _SMALLEST_TELLING
        return None if step is None or (common and not self.flow.is_brief(step)) else step

    def reword_answer(self, answer: str, description: str) -> _Edit:
        """Changes the answer, and also the last turn that says it."""
        end = len(self.steps)
        for index in reversed(range(end)):
            if isinstance(step := self.steps[index], Turn | Prose) and step.text == self.case.answer:
                return _Edit(index, index + 1, [replace(step, text=answer)], index, description, answer)
        return _Edit(end, end, [], end, description, answer)


def _signature(call: Call) -> bytes:
    return json.encode([call.name, call.args], order="sorted")


def _delete_retrieval(run: _Run) -> Iterator[_Edit]:
    steps = [*run.steps, Turn("assistant", run.case.answer or "")]
    with_answer = Flow(replace(run.case, steps=steps))
    first_use: dict[int, int] = {}
    said: dict[int, Any] = {}
    for index, step in enumerate(steps):
        for value in with_answer.values(index):
            if (source := run.only_lookup(value, index)) is not None:
                first_use.setdefault(source, index)
                if not isinstance(step, Call):
                    said.setdefault(source, f"{value:.15g}" if isinstance(value, float) else repr(value))
    for source, value in said.items():
        description = f"Deleted {run.reads[source].name}, the only source of {value}."
        yield _Edit(source, source + 1, [], first_use[source] - 1, description)


def _swap_citation(run: _Run) -> Iterator[_Edit]:
    answer = run.case.answer or ""
    documents = list(dict.fromkeys(found for call in run.reads.values() for found in documents_in(call.output)))
    patterns = {name: re.compile(rf"(?<![\w/-]){re.escape(name)}(?![\w/-]|\.\w)") for _, name in documents}
    cited = {name for name, pattern in patterns.items() if pattern.search(answer)}
    for field, name in documents:
        if name not in cited:
            continue
        other = next((other for kind, other in documents if kind == field and other not in cited), None)
        if other is not None:
            swapped = other.join(patterns[name].split(answer))
            yield run.reword_answer(swapped, f"Cited {other} in place of {name}.")


def _change_number(run: _Run) -> Iterator[_Edit]:
    if any(isinstance(step, Call) for step in run.steps):
        answer = run.case.answer or ""
        for number in numerals(answer):
            if is_distinctive(number.value) and run.flow.origin(number.value, len(run.steps)).source == "tool":
                changed, description = _renumber(run, answer, number)
                yield run.reword_answer(changed, description)
        return
    for index, step in enumerate(run.steps):
        if (
            isinstance(step, Prose)
            and (numbers := numerals(step.text))
            and _is_fixed(run, index, step.text, numbers[-1])
        ):
            changed, description = _renumber(run, step.text, numbers[-1])
            yield _Edit(index, index + 1, [replace(step, text=changed)], index, description)


def _is_fixed(run: _Run, index: int, text: str, number: Number) -> bool:
    """Whether a number is a result, or one that the rest of the case repeats. Any other may be a free choice."""
    others = [run.case.answer, *(reference.answer for reference in run.case.references)]
    if is_distinctive(number.value):
        steps = (*run.steps[:index], *run.steps[index + 1 :], *run.expected)
        others += [run.case.question, *(step.text for step in steps if not isinstance(step, Call))]
    elif index < len(run.steps) - 1:
        others = []
    return is_result(text, number) or any(
        one.value == number.value for other in others for one in numerals(other or "")
    )


def _renumber(run: _Run, text: str, number: Number) -> tuple[str, str]:
    """Prefers a number that the run does not hold elsewhere, where it might be right by chance."""
    old = text[number.start : number.end]
    choices = [shift_digit(old, shift) for shift in (3, 4, 5, 6, 7)]
    unseen = (new for new in choices if not any(run.flow.sources(n.value, len(run.steps)) for n in find_numbers(new)))
    new = next(unseen, choices[0])
    return text[: number.start] + new + text[number.end :], f"Changed {old} to {new}."


def _change_argument(run: _Run) -> Iterator[_Edit]:
    for index, call in run.needed.items():
        twins = [step for step in run.expected if isinstance(step, Call) and step.name == call.name]
        free = {name for twin in twins for name in twin.ignore or ()}
        for name, value in (call.args or {}).items():
            if name not in free and (changed := _altered(value)) is not None:
                edited = replace(call, args={**(call.args or {}), name: changed})
                yield _Edit(index, index + 1, [edited], index, f"Changed the argument {name} of {call.name}.")


def _altered(value: Any) -> Any:
    """The value with one fact in it changed; `None` for free text, where a change may be mere rewording."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 3
    if isinstance(value, str):
        if (shifted := shift_digit(value, 3)) != value:
            return shifted
        return f"x{value}" if len(value.split()) == 1 else None
    for key, item in value.items() if isinstance(value, dict) else enumerate(value or ()):
        if (changed := _altered(item)) is not None:
            copy = deepcopy(value)
            copy[key] = changed
            return copy
    return None


def _reorder(run: _Run) -> Iterator[_Edit]:
    for index, step in enumerate(run.steps):
        if isinstance(step, Turn) or (isinstance(step, Call) and index not in run.writes):
            continue
        needs = _needed_calls(run, index, step) if isinstance(step, Call) else _needed_results(run, index, step)
        for earlier in sorted(needs):
            if step.group is None or step.group != getattr(run.steps[earlier], "group", None):
                moved = _labelled_as([step, *run.steps[earlier:index]], run.steps[earlier : index + 1])
                description = f"Moved step {index + 1} ahead of step {earlier + 1}, which it depends on."
                yield _Edit(earlier, index + 1, moved, earlier, description)


def _labelled_as(steps: list[Step], before: list[Step]) -> list[Step]:
    """Labels such as "Step 3" stay in their places, or they would give the move away."""
    return [
        replace(step, text=split_label(old.text)[0] + split_label(step.text)[1])
        if isinstance(step, Prose) and isinstance(old, Prose) and all(split_label(one.text)[0] for one in (step, old))
        else step
        for step, old in zip(steps, before, strict=True)
    ]


def _needed_results(run: _Run, index: int, step: Prose) -> set[int]:
    """Steps that were the first to work out a value with which this one calculates."""
    needed, last_equals = set(), step.text.rfind("=")
    numbers = numerals(step.text)
    own = {number.value for number in numbers if is_result(step.text, number)}
    for value in {number.value for number in numbers if number.end <= last_equals} - own:
        origin = run.flow.origin(value, index)
        if is_distinctive(value) and origin.step is not None and isinstance(source := run.steps[origin.step], Prose):
            first = next((number for number in numerals(source.text) if number.value == value), None)
            if first and is_result(source.text, first):
                needed.add(origin.step)
    return needed


def _needed_calls(run: _Run, index: int, step: Call) -> set[int]:
    """Lookups that gave this call a value, or that the reference puts ahead of it."""
    calls = [call for call in run.expected if isinstance(call, Call)]
    place = next((place for place, call in enumerate(calls) if call.name == step.name), 0)
    ahead = {
        call.name
        for call in calls[:place]
        if not call.optional and (call.group is None or call.group != calls[place].group)
    }
    firsts = {call.name: earlier for earlier, call in reversed(run.reads.items()) if earlier < index}
    lookups = {source for value in run.flow.values(index) if (source := run.only_lookup(value, index)) is not None}
    return lookups | {earlier for name, earlier in firsts.items() if name in ahead}


def _drop_call(run: _Run) -> Iterator[_Edit]:
    for index, call in run.needed.items():
        yield _Edit(index, index + 1, [], index, f"Dropped the call of {call.name}.")


def _repeat_write(run: _Run) -> Iterator[_Edit]:
    for index, call in run.writes.items():
        again = replace(call, span_id=None, group=None)
        yield _Edit(index + 1, index + 1, [again], index + 1, f"Repeated the call of {call.name}.")


WAYS: dict[str, Callable[[_Run], Iterator[_Edit]]] = {
    "delete_retrieval": _delete_retrieval,
    "swap_citation": _swap_citation,
    "change_number": _change_number,
    "change_argument": _change_argument,
    "reorder": _reorder,
    "drop_call": _drop_call,
    "repeat_write": _repeat_write,
}


def check_kinds(kinds: Iterable[str] | str) -> list[str]:
    listed = [kinds] if isinstance(kinds, str) else list(dict.fromkeys(kinds))
    for kind in listed:
        if kind not in WAYS:
            raise unknown("way to break a run", kind, WAYS)
    return listed


def plant_errors(
    case: Mapping[str, Any], kinds: Iterable[str] | str = WAYS, *, seed: int = 0, catalog: Catalog | None = None
) -> list[Plant]:
    """One broken copy of a good run for each kind that applies to it. The same seed picks the same places.

    Args:
        catalog: Says which calls change state and which failed. Without it, that is guessed as `trajectory` does.
    """
    original = read_case(case)
    defined = original.trace_info.tools if original.trace_info else None
    run = _Run(original, (catalog or Catalog()).with_tools(defined or ()))
    plants = []
    for kind in check_kinds(kinds):
        if edits := list(WAYS[kind](run)):
            edit = Random(f"{seed} {kind} {original.question} {len(run.steps)}").choice(edits)
            steps = [*run.steps[: edit.start], *edit.steps, *run.steps[edit.stop :]]
            broken = replace(original, steps=steps, answer=edit.answer or original.answer)
            blamed = min(edit.blamed, len(steps) - 1) if steps else None
            plants.append(Plant(kind, case_to_dict(broken), blamed, edit.description))
    return plants
