"""Steps against the minimum, calls that added nothing, loops, and budgets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate

from trajeval.analysis.calls.messages import show_step
from trajeval.analysis.path.grounding import Grounding
from trajeval.analysis.path.loops import find_loops
from trajeval.analysis.path.run import Run, share
from trajeval.analysis.path.waste import Usage, fewest_steps, steps_taken
from trajeval.evaluators.base import ToolAware
from trajeval.evaluators.verdict import sum_up
from trajeval.model import Assessment, Case, Finding, TraceInfo

_MEASURES = ("steps", "tokens", "cost", "latency")
_COSTLY_SHARE = 0.25


@dataclass(kw_only=True)
class EfficiencyEvaluator(ToolAware):
    """Scores `step_efficiency`, or without a minimum to go by, the share of calls that were not redundant.

    It only measures, unless it finds a loop or is given a budget.

    Attributes:
        max_latency: In seconds.
        prices: What one call of each tool costs. It adds to the cost that the trace states.
    """

    name = "efficiency"

    max_steps: int | None = None
    max_tokens: int | None = None
    max_cost: float | None = None
    max_latency: float | None = None
    prices: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.prices, Mapping | None):
            raise ValueError(f"prices must map each tool's name to the cost of one call, not {self.prices!r}.")
        self._budgets = {name: limit for name in _MEASURES if (limit := getattr(self, f"max_{name}")) is not None}
        amounts = {f"max_{name}": limit for name, limit in self._budgets.items()}
        for name, amount in (
            amounts | {f"The price of {tool}": cost for tool, cost in (self.prices or {}).items()}
        ).items():
            if type(amount) not in (int, float) or not amount >= 0:
                raise ValueError(f"{name} must be a number from 0, not {amount!r}.")

    def assess(self, case: Case) -> Assessment:
        run = Run(case, self.catalog(case))
        usage = Usage(Grounding(run))
        verdicts = {step: verdict for step in run.calls if (verdict := usage.is_redundant(step)) is not None}
        redundant = [step for step, verdict in verdicts.items() if verdict]
        loops = [*find_loops(run)]
        taken, fewest, costs = steps_taken(run), fewest_steps(run), self._costs(run)
        spent = self._spent(run, costs)
        efficiency = None if fewest is None or not taken else min(fewest / taken, 1.0)
        rate = share(len(redundant), len(verdicts))

        findings = [*loops, *self._overruns(run, costs, spent)]
        findings += [_redundant(usage, step, costs, spent) for step in redundant]
        summary = f"The run took {taken} {'step' if taken == 1 else 'steps'}"
        summary += "." if fewest is None else f" where the minimum is {fewest}."
        if fewest is not None and taken > fewest:
            findings.append(Finding("excess_steps", None, "medium" if taken > 2 * fewest else "low", False, summary))
            summary = ""
        score = efficiency if efficiency is not None or rate is None else 1 - rate
        gap = next(
            (f"max_{name} is set, but the trace has no {name}." for name in self._budgets if spent[name] is None), None
        )
        if score is None and not self._budgets:
            gap = "There is no minimum to compare with, and no call whose use can be told."
        metrics = {"step_efficiency": efficiency, "redundant_call_rate": rate, "loops": len(loops), **spent}
        assessment = sum_up(case, findings, summary, gap, score=score, metrics=metrics)
        if assessment.passed and not self._budgets:
            assessment.passed = None
        return assessment

    def _costs(self, run: Run) -> dict[str, dict[int, float]]:
        """What each call adds to each measure, as far as that is known."""
        longest: dict[int, float] = {}  # Calls issued together overlap.
        for step, call in run.calls.items():
            if call.duration is not None:
                longest[run.turn_of[step]] = max(longest.get(run.turn_of[step], 0), call.duration)
        return {
            "steps": dict.fromkeys(run.calls, 1),
            "tokens": {step: call.tokens for step, call in run.calls.items() if call.tokens is not None},
            "cost": {step: self.prices.get(call.name, 0) for step, call in run.calls.items()} if self.prices else {},
            "latency": longest,
        }

    def _spent(self, run: Run, costs: dict[str, dict[int, float]]) -> dict[str, float | None]:
        stated = run.case.trace_info or TraceInfo()
        summed = {name: round(sum(own.values()), 12) if own else None for name, own in costs.items()}
        return {
            "steps": steps_taken(run),
            "tokens": summed["tokens"] if stated.tokens is None else stated.tokens,
            "cost": (stated.cost or 0) + (summed["cost"] or 0) if self.prices else stated.cost,
            "latency": summed["latency"] if stated.latency is None else stated.latency,
        }

    def _overruns(
        self, run: Run, costs: dict[str, dict[int, float]], spent: dict[str, float | None]
    ) -> Iterator[Finding]:
        for name, limit in self._budgets.items():
            if (amount := spent[name]) is not None and amount > limit:
                running = zip(costs[name], accumulate(costs[name].values()), strict=True)
                step = next((step for step, total in running if total > limit), run.last_step)
                message = f"The run is over its budget for {name}: {amount:,.10g} against {limit:,.10g}."
                evidence = {"measure": name, "spent": amount, "budget": limit}
                yield Finding("over_budget", step, "high", True, message, evidence)


def _redundant(usage: Usage, step: int, costs: dict[str, dict[int, float]], spent: dict[str, float | None]) -> Finding:
    repeated = usage.repeats.get(step)
    why = "nothing later uses its result" if repeated is None else f"step {repeated + 1} already returned that"
    shares = {
        name: costs[name].get(step, 0) / total for name in ("cost", "tokens", "latency") if (total := spent[name])
    }
    costly = [f" It took {part:.0%} of the run's {name}." for name, part in shares.items() if part >= _COSTLY_SHARE]
    message = f"Step {step + 1} calls {show_step(usage.run.calls[step])}, and {why}.{''.join(costly[:1])}"
    evidence = {"steps": [] if repeated is None else [repeated], "absence": True}
    return Finding("redundant_call", step, "medium" if costly else "low", False, message, evidence)
