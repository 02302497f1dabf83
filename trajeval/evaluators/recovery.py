"""What did the agent do after a call failed?"""

from dataclasses import dataclass
from typing import ClassVar

from trajeval.analysis.path.ignored import Setbacks
from trajeval.analysis.path.recovery import recovery_rates
from trajeval.analysis.path.run import share
from trajeval.analysis.path.waste import find_loops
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


@dataclass(kw_only=True)
class RecoveryEvaluator(ReplyAware):
    """Scores the share of failures that the agent neither ignored nor repeated in a loop."""

    name: ClassVar[str] = "recovery"

    def compute(self, case: Case) -> Assessment:
        setbacks = Setbacks(self.grounding(case))
        return _assessment(setbacks, [*setbacks.ignored()])

    def consult(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        setbacks = Setbacks(self.grounding(case))
        left = [
            step
            for step in setbacks.run.failures
            if setbacks.made_good_at(step) is None and setbacks.run.next_reply(step)
        ]
        if not left or any(finding.kind == IGNORED_ERROR.name for finding in computed.findings):
            return computed
        notes = [f"{setbacks.run.name(step)} failed." for step in left]
        checked = yield from check(inquiry, IGNORED_ERROR, left, notes)
        if checked.verdict != "present":
            return computed
        finding = checked.finding(IGNORED_ERROR)
        finding.step = max((step for step in left if step <= (checked.step or 0)), default=left[-1])
        return _assessment(setbacks, [finding])


def _assessment(setbacks: Setbacks, ignored: list[Finding]) -> Assessment:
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
    made_good = sum(failure["made_good_at"] is not None for failure in failures)
    return sum_up(
        run.case,
        ignored + loops,
        f"Failures made good by a later call: {made_good} of {len(run.failures)}." if run.failures else "",
        score=1 - len(mishandled) / len(mishandled.union(run.failures)),
        metrics=rates | {"failures": len(run.failures), "recovery_rate": share(made_good, len(run.failures))},
        details={"failures": failures},
    )
