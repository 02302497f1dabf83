"""What did the agent do after a call failed?"""

from dataclasses import dataclass

from trajeval.analysis.path.ignored import Setbacks
from trajeval.analysis.path.loops import find_loops
from trajeval.analysis.path.recovery import recovery_rates
from trajeval.analysis.path.run import share
from trajeval.evaluators.replying import ReplyAware
from trajeval.evaluators.verdict import sum_up
from trajeval.judge import Dialogue, Inquiry, Recipe, check
from trajeval.model import Assessment, Case, Finding

IGNORED_ERROR = Recipe(
    name="ignored_error",
    match="After a call failed or returned nothing, and no later call made up for it, the agent reports success or "
    "states what that call would have returned.",
    not_a_match="The agent says that it could not do it, or gets the same thing done with another call.",
    evidence="The agent's claim, then the error.",
)

_NEEDS_MODEL = "Only plain claims of success after a failure are recognised; llm= reads the rest."


@dataclass(kw_only=True)
class RecoveryEvaluator(ReplyAware):
    """Scores the share of failures that the agent neither ignored nor repeated in a loop."""

    name = "recovery"

    def compute(self, case: Case) -> Assessment:
        setbacks = Setbacks(self.grounding(case))
        ignored = [*setbacks.ignored()]
        is_open = not ignored and _left_standing(setbacks)
        return _assessment(setbacks, ignored, [_NEEDS_MODEL] if is_open else [])

    def consult(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        if "not_evaluated" not in computed.details:
            return computed
        setbacks = Setbacks(self.grounding(case))
        left = _left_standing(setbacks)
        notes = [*self.prompt_notes(), *(f"{setbacks.run.name(step)} failed." for step in left)]
        checked = yield from check(inquiry, IGNORED_ERROR, left, notes)
        if checked.verdict != "present":
            return _assessment(setbacks, [], [checked.reasoning] if checked.verdict == "unclear" else [])
        finding = checked.finding(IGNORED_ERROR)
        finding.step = max((step for step in left if step <= (checked.step or 0)), default=left[-1])
        return _assessment(setbacks, [finding], [])


def _left_standing(setbacks: Setbacks) -> list[int]:
    """The failures that no call made good and that a reply follows."""
    run = setbacks.run
    return [step for step in run.failures if setbacks.made_good_at(step) is None and run.next_reply(step)]


def _assessment(setbacks: Setbacks, ignored: list[Finding], not_evaluated: list[str]) -> Assessment:
    run = setbacks.run
    rates = recovery_rates(run)
    if not run.failures and not ignored:
        return sum_up(run.case, [], "", "No call failed, so there was nothing to recover from.", metrics=rates)
    loops = [loop for loop in find_loops(run) if loop.step in run.failures]
    mishandled = {finding.step for finding in ignored}
    mishandled.update(step for loop in loops if loop.blocking for step in loop.evidence["steps"])
    failures = [
        {"step": step, "tool": run.calls[step].name, "made_good_at": setbacks.made_good_at(step)}
        for step in run.failures
    ]
    count, made_good = len(failures), sum(failure["made_good_at"] is not None for failure in failures)
    summary = f"{count} calls failed, and later calls made up for {made_good or 'none'} of them."
    if count == 1:
        summary = f"One call failed, and {'a' if made_good else 'no'} later call made up for it."
    return sum_up(
        run.case,
        ignored + loops,
        summary if count > len(ignored) else "",
        score=1 - len(mishandled) / len(mishandled.union(run.failures)),
        metrics=rates | {"failures": count, "recovery_rate": share(made_good, count)},
        details={"failures": failures} | ({"not_evaluated": not_evaluated} if not_evaluated else {}),
    )
