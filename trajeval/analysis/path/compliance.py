"""Whether a run kept a rule. Where that hangs on something that the trace does not record, the rule is left open."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from fnmatch import fnmatchcase
from itertools import product
from typing import Any, Literal

from msgspec import Struct

from trajeval.analysis.calls.arguments import frozen
from trajeval.analysis.calls.messages import step_numbers
from trajeval.analysis.path.conditions import holds, value_at
from trajeval.analysis.path.rules import Pattern, Rule, Selector, describe
from trajeval.analysis.path.run import Run
from trajeval.analysis.prose.mentions import affirms, mentions
from trajeval.model import Call, Turn

type RuleVerdict = Literal["kept", "broken", "not_applicable", "not_evaluated"]
# True, false, or `None` where the trace does not record enough to tell.
type Maybe = bool | None
_LONG_SELECTOR = 100


class Ruling(Struct):
    """A verdict on one rule. Of a broken rule's `steps`, the first takes the blame; an omission has none."""

    verdict: RuleVerdict
    steps: list[int]
    reason: str
    quote: str | None = None


def check_rule(rule: Rule, run: Run) -> Ruling:
    """Judge any rule. A `judge` clause that applies is left as not evaluated."""
    if rule.same and rule.kind != "count":
        return _check_each(rule, run)
    applies = _all([_happened(rule.when, run) if rule.when else True, _not(_happened(rule.unless, run))])
    if applies is False:
        excused = [*_hits(rule.unless, run, done=True)]
        because = f"{describe(rule.unless)} happened" if excused else f"the run has no {describe(rule.when)}"
        return Ruling("not_applicable", excused, f"It does not apply, as {because}.")
    if rule.kind == "judge":
        return Ruling("not_evaluated", [], "A clause in plain words needs a model: pass llm=.")
    ruling = {"require": _check_required, "count": _check_count}.get(rule.kind, _check_each)(rule, run)
    if applies is None and ruling.verdict == "broken":
        return Ruling("not_evaluated", ruling.steps, "The trace does not record enough to tell whether it applies.")
    return ruling


def _check_required(rule: Rule, run: Run) -> Ruling:
    (wanted,) = rule.selectors
    hits = _hits(wanted, run, done=True)
    if sure := [step for step, certain in hits.items() if certain]:
        return Ruling("kept", sure, f"Done at {_places(sure, run)}.")
    if hits or run.has_gaps:
        return _open([*hits])
    if tries := [*_hits(wanted, run, done=False)]:
        return Ruling("broken", tries[::-1], f"{describe(wanted)} was tried at {step_numbers(tries)} and failed.")
    return Ruling("broken", [], f"The run ends without {describe(wanted)}.")


def _check_count(rule: Rule, run: Run) -> Ruling:
    """Every try counts towards a maximum, and only a success towards a minimum."""
    (counted,) = rule.selectors
    hits = _hits(counted, run, done=False)
    groups: dict[Hashable, list[int]] = defaultdict(list)
    doubtful: list[int] = []
    for step, certain in hits.items():
        key = _key(run, step, [second for _, second in rule.same]) if certain else None
        (doubtful if key is None else groups[key]).append(step)
    most = len(hits) if rule.most is None else rule.most
    if over := [steps for steps in groups.values() if len(steps) > most]:
        steps = min(over, key=lambda steps: steps[most])
        reason = f"{describe(counted)} was called {len(steps)} times; step {steps[most] + 1} is the first too many."
        return Ruling("broken", steps[most:] + steps[:most], reason)
    done = _hits(counted, run, done=True)
    if len(done) < rule.least and not run.has_gaps:
        return Ruling("broken", [], f"{describe(counted)} succeeded {len(done)} times.")
    if max(map(len, groups.values()), default=0) + len(doubtful) > most or sum(done.values()) < rule.least:
        return _open(doubtful)
    return Ruling("kept", [*hits], f"{describe(counted)} was called {len(hits)} times.")


def _check_each(rule: Rule, run: Run) -> Ruling:
    """The rules that each step of some kind can break: `forbid`, `allow`, `before` and `followed_by`."""
    subjects = _subjects(rule, run)
    own, other = [second for _, second in rule.same], [first for first, _ in rule.same]
    if rule.kind == "followed_by":
        own, other = other, own
    partner = {"before": rule.selectors[0], "followed_by": rule.selectors[-1]}.get(rule.kind, ())
    partners = _Occurrences(partner, run, other)
    # Without `same`, the conditions concern the whole run and are already settled.
    when, unless = (_Occurrences(given if rule.same else (), run, other) for given in (rule.when, rule.unless))

    breaks: dict[int, Maybe] = {}
    for step, certain in subjects.items():
        key = _key(run, step, own)
        applies = _all([certain or None, when.exist(key) if when.selector else True, _not(unless.exist(key))])
        if applies is False:
            continue
        if rule.kind == "before":
            excused = partners.exist(key, before=run.turn_of[step])
        else:
            excused = partners.exist(key, after=run.turn_of[step])
        breaks[step] = _all([applies, _not(excused)])

    if broken := [step for step, verdict in breaks.items() if verdict]:
        return Ruling("broken", broken, _explain(rule, run, broken, own))
    if doubtful := [step for step, verdict in breaks.items() if verdict is None]:
        return _open(doubtful)
    if breaks:
        return Ruling("kept", [*breaks], f"Kept at {_places([*breaks], run)}.")
    if partner:
        return Ruling("not_applicable", [], "The run has no step that it applies to.")
    return Ruling("kept", [], "No step goes against it.")


def _subjects(rule: Rule, run: Run) -> dict[int, bool]:
    if rule.kind == "allow":
        allowed = _hits(rule.selectors[0], run, done=False)
        return {step: step not in allowed for step in run.calls if not allowed.get(step)}
    if rule.kind == "followed_by":
        return _hits(rule.selectors[0], run, done=True)
    # A try that the environment refused is still the agent's doing.
    return _hits(rule.selectors[-1], run, done=False)


def _explain(rule: Rule, run: Run, broken: list[int], fields: list[str]) -> str:
    step = broken[0]
    values = ", ".join(f"{field} {_field(run, step, field)!r}" for field in fields if step in run.calls)
    reason = _places([step], run).capitalize() + (f" calls {run.calls[step].name}" if step in run.calls else " says it")
    reason += f" for {values}" if values else ""
    if rule.kind == "before":
        earlier = describe(rule.selectors[0])
        reason += (
            f" before any successful {earlier}"
            if len(earlier) < _LONG_SELECTOR
            else " before any of the steps that the rule requires"
        )
    elif rule.kind == "followed_by":
        reason += f", and no successful {describe(rule.selectors[1])} follows"
    if values and rule.kind in ("before", "followed_by"):
        reason += f" for that {' and '.join(fields)}"
    return reason + (f"; likewise {_places(broken[1:], run)}." if broken[1:] else ".")


def _places(steps: list[int], run: Run) -> str:
    real = [step for step in steps if 0 <= step < len(run.case.steps)]
    return step_numbers(real) if real else "the question" if steps[0] < 0 else "the answer"


def _open(steps: list[int]) -> Ruling:
    missing = f"arguments or output that {step_numbers(steps)} or a related step lacks" if steps else "unmapped spans"
    return Ruling("not_evaluated", steps, f"It depends on what the trace does not record: {missing}.")


class _Occurrences:
    """When the steps of a selector were done, by the values of their `same` fields."""

    def __init__(self, selector: Selector, run: Run, fields: list[str]) -> None:
        self.selector = selector
        self._has_gaps = run.has_gaps and bool(selector)
        self._turns: dict[Hashable, list[int]] = defaultdict(list)
        for step, certain in _hits(selector, run, done=True).items():
            call = run.calls.get(step)
            keys: Iterable[Hashable] = ["any value"]
            if call and fields:
                if not all(_is_recorded(call, field) for field in fields):
                    certain = False
                else:  # A list, such as the orders that a lookup returned, stands for each of its items too.
                    values = (_field(run, step, field) for field in fields)
                    keys = product(*(map(frozen, [v, *v] if isinstance(v, list) else [v]) for v in values))
            for key in keys:
                self._turns[key, certain].append(run.turn_of[step])
            self._turns["some value"].append(run.turn_of[step])

    def exist(self, key: Hashable, before: float = float("inf"), after: int = -1) -> Maybe:
        def any_under(*entries: Hashable) -> bool:
            found = filter(None, map(self._turns.get, entries))
            return any(turns[0] < before and turns[-1] > after for turns in found)

        if any_under((key, True), ("any value", True)):
            return True
        doubtful = any_under("some value") if key is None else any_under((key, False), ("any value", False))
        return None if doubtful or self._has_gaps else False


def _happened(selector: Selector, run: Run) -> Maybe:
    return _Occurrences(selector, run, []).exist(())


def _hits(selector: Selector, run: Run, done: bool) -> dict[int, bool]:
    """The steps that may fit, each with whether it surely does. With `done`, a call must have succeeded."""
    hits: dict[int, bool] = {}
    for pattern in selector:
        if pattern.speaker:
            hits |= dict.fromkeys(_turns_that_say(pattern, run), True)
            continue
        succeeded = pattern.succeeded if pattern.succeeded is not None else (done or None)
        for name, steps in run.by_name.items():
            if any(name == wanted or ("*" in wanted and fnmatchcase(name, wanted)) for wanted in pattern.names):
                for step in steps:
                    if (
                        succeeded in (None, step not in run.failures)
                        and (fit := _fits(pattern, run, step)) is not False
                    ):
                        hits[step] = hits.get(step) or bool(fit)
    return dict(sorted(hits.items()))


def _turns_that_say(pattern: Pattern, run: Run) -> list[int]:
    steps = run.case.steps
    said = [
        (index, step.text) for index, step in enumerate(steps) if type(step) is Turn and step.role == pattern.speaker
    ]
    # The question and the answer are said too, though they need not be steps.
    if pattern.speaker == "user" and not said:
        said = [(-1, run.case.question or "")]
    elif pattern.speaker == "assistant":
        said += [(len(steps), reply.text) for reply in run.replies if reply.step is None]
    says = affirms if pattern.speaker == "user" else mentions
    return [index for index, text in said if any(says(text, phrase) for phrase in pattern.names)]


def _fits(pattern: Pattern, run: Run, step: int) -> Maybe:
    call = run.calls[step]
    checks: list[Maybe] = []
    if pattern.args:
        args = None if call.args is None else run.catalog.defaults(call.name) | call.args
        checks.append(None if args is None else _all_hold(pattern.args, args))
    if pattern.output:
        output = call.error if call.output is None else run.output(step)
        checks.append(None if output is None else _all_hold(pattern.output, output))
    return _all(checks)


def _all_hold(fields: dict[str, Any], value: Any) -> bool:
    return all(holds(condition, value_at(value, path)) for path, condition in fields.items())


def _is_recorded(call: Call, field: str) -> bool:
    return (call.output if field.startswith("output.") else call.args) is not None


def _field(run: Run, step: int, field: str) -> Any:
    if field.startswith("output."):
        return value_at(run.output(step), field.removeprefix("output."))
    return value_at(run.calls[step].args, field)


def _key(run: Run, step: int, fields: list[str]) -> Hashable:
    """The values of a step's `same` fields, or `None` if it lacks one."""
    values = [_field(run, step, field) if step in run.calls else None for field in fields]
    return None if None in values else tuple(map(frozen, values))


def _all(checks: list[Maybe]) -> Maybe:
    return False if False in checks else None if None in checks else True


def _not(check: Maybe) -> Maybe:
    return None if check is None else not check
