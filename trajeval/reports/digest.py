"""The little that statistics need of a result, so that a long run can be summed up without keeping its steps."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from sys import intern
from typing import Any

from msgspec import Struct

from trajeval.display.verdicts import run_verdict
from trajeval.display.words import evaluator_name
from trajeval.readers.values import as_text
from trajeval.reports.columns import group_key
from trajeval.reports.references import question_key, task_name
from trajeval.reports.statistics import NO_ESTIMATE, Estimate, estimate

# When one of these gives no verdict the run is undecided, whatever its score.
_ALWAYS_DECIDING = ("trajectory", "error_propagation", "trajectory_match", "spec", "grounding", "recovery", "recipe")
_LONGEST_TEXT = 300


class Fault(Struct, frozen=True, gc=False, array_like=True):
    """A run's first error. `value` is the wrong value, as text."""

    kind: str
    tool: str | None
    argument: str | None
    value: str | None
    message: str


class Digest(Struct, frozen=True, gc=False, array_like=True):
    """One result.

    Attributes:
        name: The evaluator's own name, where `evaluator` is its label in the report.
        task: Shared by the trials of a task, and `None` where nothing says which task it is.
    """

    evaluator: str
    name: str
    task: str | None
    task_class: Hashable
    status: str
    score: float | None
    outcome: bool | None
    passed: bool | None
    undecided: bool
    crashed: bool
    fault: Fault | None


def task_of(result: Mapping[str, Any]) -> str | None:
    if result.get("task_id") is not None:
        return task_name(result["task_id"])
    if result.get("question"):
        return question_key(result["question"])
    return None if result.get("id") is None else task_name(result["id"])


def digest(result: Mapping[str, Any]) -> Digest:
    score, name = result["score"], evaluator_name(result) or ""
    no_verdict = result["status"] == "scored" and result["passed"] is None
    return Digest(
        intern(result["evaluator"]),
        intern(name),
        task_of(result),
        group_key(result.get("task_class")),
        intern(result["status"]),
        score if score == score else None,
        result["outcome"],
        result["passed"],
        no_verdict and (name in _ALWAYS_DECIDING or run_verdict(result) == "undecided"),
        result.get("error") is not None,
        _fault(result) if result["passed"] is False else None,
    )


def _fault(result: Mapping[str, Any]) -> Fault:
    step, steps = result["first_error"], result["agent_trajectory"]
    blocking = [finding for finding in result["findings"] if finding["blocking"]]
    finding = next((one for one in blocking if one["step"] == step), blocking[0] if blocking else None)
    if finding is None:
        return Fault("failed", None, None, None, result["reasoning"][:_LONGEST_TEXT])
    evidence, tool = finding["evidence"], finding["evidence"].get("tool")
    if tool is None and finding["step"] in range(len(steps)) and isinstance(steps[finding["step"]], dict):
        tool = steps[finding["step"]].get("name")
    tool, argument, value = (
        None if part is None else as_text(part, "evidence")[:_LONGEST_TEXT]
        for part in (tool, evidence.get("argument"), evidence.get("predicted", evidence.get("rule")))
    )
    return Fault(finding["kind"], tool, argument, value, finding["message"][:_LONGEST_TEXT])


def positions_by(keys: Iterable[Hashable]) -> dict[Any, list[int]]:
    """Where each key stands, in order of first appearance."""
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return dict(positions)


def by_evaluator(digests: Sequence[Digest]) -> dict[str, list[Digest]]:
    positions = positions_by(run.evaluator for run in digests)
    return {label: [digests[position] for position in own] for label, own in positions.items()}


def task_keys(runs: Sequence[Digest]) -> list[Hashable]:
    """A run of an unknown task is a task of its own."""
    return [position if run.task is None else run.task for position, run in enumerate(runs)]


def only_measures(runs: Sequence[Digest]) -> bool:
    """Whether one evaluator gives scores and no passes, as `rouge` does. It may still fail a run, as for a loop."""
    if any(run.passed or run.undecided for run in runs):
        return False
    return any(run.status == "scored" and run.passed is None for run in runs)


def spans_classes(runs: Sequence[Digest]) -> bool:
    return len({run.task_class for run in runs if run.status == "scored"}) > 1


def has_mean_score(runs: Sequence[Digest]) -> bool:
    """The score of `efficiency` is step efficiency, which means nothing across task classes."""
    return not (runs and runs[0].name == "efficiency" and spans_classes(runs))


def mean_of(runs: Sequence[Digest], key: str) -> Estimate:
    """`passed`, `outcome` or `score`, over the scored runs that have one."""
    if (key == "score" and not has_mean_score(runs)) or (key == "passed" and only_measures(runs)):
        return NO_ESTIMATE
    return estimate([getattr(run, key) if run.status == "scored" else None for run in runs], task_keys(runs))


def count_verdicts(runs: Sequence[Digest]) -> dict[str, int]:
    scored = [run for run in runs if run.status == "scored"]
    return {
        "passes": sum(run.passed is True for run in scored),
        "failures": sum(run.passed is False for run in scored),
        "lucky": sum(run.passed is False and run.outcome is True for run in scored),
        "undecided": sum(run.undecided for run in runs),
        "unscored": sum(run.status == "not_evaluable" for run in runs),
        "errors": sum(run.status == "error" for run in runs),
        "crashed": sum(run.crashed for run in runs),
    }
