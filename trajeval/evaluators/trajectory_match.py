"""Does the path match, at a chosen strictness?"""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from trajeval.analysis.calls import messages
from trajeval.analysis.calls.catalog import Catalog
from trajeval.analysis.calls.layout import last_own_step, reading_order, successors
from trajeval.analysis.calls.order import blocks, early_calls
from trajeval.analysis.calls.pairing import pair_calls
from trajeval.analysis.calls.rules import ArgsOption, ArgumentRules
from trajeval.analysis.compare import best_match
from trajeval.analysis.explain import explain
from trajeval.analysis.outcome import run_error
from trajeval.analysis.scores import f_scores
from trajeval.evaluators.base import Evaluator, conclude
from trajeval.model import Assessment, Call, Case, Finding, Prose, Reference, Row, Step

_NO_TOOLS = Catalog()


@dataclass(kw_only=True)
class TrajectoryMatchEvaluator(Evaluator):
    """The plain, strict check: every call counts, failed or not, and the score is 1 or 0.

    Attributes:
        mode: `exact`, `in_order` (the reference is a subsequence), `any_order` (every reference step is there),
            `unordered` (the same steps in any order) or `subset` (nothing outside the reference).
        args: As for `trajectory`, but exact by default.
    """

    name = "trajectory_match"

    mode: Literal["exact", "in_order", "any_order", "unordered", "subset"] = "exact"
    args: ArgsOption = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._rules = ArgumentRules(self.args, "exact")
        self._keeps_order = self.mode in ("exact", "in_order")
        self._allows_extra = self.mode in ("in_order", "any_order")

    def assess(self, case: Case) -> Assessment:
        return best_match(case, partial(self._match, case))

    def _match(self, case: Case, reference: Reference) -> Assessment:
        if reference.steps is None:
            return Assessment(status="not_evaluable", reasoning="The reference has no steps to match.")
        ours, theirs = _calls(case.steps), _calls(reference.steps)
        if not theirs and (worded := _as_names(reference.steps)):
            ours, theirs = dict(sorted((ours | _as_names(case.steps)).items())), worded
        indices, calls, targets, expected = list(ours), list(ours.values()), list(theirs), list(theirs.values())
        pairs = pair_calls(calls, expected, self._rules, _NO_TOOLS, ordered=self._keeps_order)

        rows = [
            Row(index, [targets[pair[0]]], pair[1].verdict, pair[1].closeness, [], list(pair[1].differences))
            if (pair := pairs.get(local))
            else Row(index, [], "extra")
            for local, index in enumerate(indices)
        ]
        findings = [
            finding
            for index, row in zip(indices, rows, strict=True)
            if row.verdict != "match" and (finding := self._fault(index, ours[index], row))
        ]
        matched = {local: pair[0] for local, pair in pairs.items() if pair[1].verdict == "match"}
        if self._keeps_order:
            places = blocks(expected)
            # Where extra calls are allowed, an optional step out of its place is just one of them.
            ranks = {
                local: places[target]
                for local, target in matched.items()
                if not (self._allows_extra and expected[target].optional)
            }
            for local, ahead in sorted(early_calls(calls, ranks).items()):
                rows[local].verdict = "out_of_order"
                findings.append(messages.out_of_order(indices[local], calls[local], indices[ahead], calls[ahead]))
        missing: dict[int, int | None] = {}
        if len(pairs) < len(expected):
            unserved = successors(theirs, {targets[pair[0]]: indices[local] for local, pair in pairs.items()})
            missing = {target: index for target, index in unserved.items() if not theirs[target].optional}
            findings += self._omissions(case, theirs, missing)

        metrics = f_scores(len(matched), len(calls), len(matched), len(pairs) + len(missing))
        assessment = conclude(
            findings + run_error(case), rows=reading_order(rows, missing), metrics=metrics, reference=reference
        )
        assessment.score = float(assessment.passed is True)
        if assessment.passed and any(row.verdict == "unsure" for row in rows):
            assessment.status, assessment.passed = "not_evaluable", None
        assessment.reasoning = explain(assessment)
        return assessment

    def _fault(self, index: int, call: Call, row: Row) -> Finding | None:
        if row.verdict == "unsure":
            return messages.unsure_argument(index, call, row.differences[0], decisive=True)
        if row.verdict == "mismatch":
            return messages.wrong_argument(index, call, row, blocking=True)
        return None if self._allows_extra else messages.unwanted_call(index, call, "extra_call")

    def _omissions(self, case: Case, expected: dict[int, Call], missing: dict[int, int | None]) -> list[Finding]:
        if self.mode == "subset":
            return []
        last = last_own_step(case.steps)
        return [
            messages.missing_step(last, target, expected[target], messages.ENDED)
            if successor is None
            else messages.missing_step(successor, target, expected[target], messages.WENT_ON)
            for target, successor in missing.items()
        ]


def _calls(steps: list[Step]) -> dict[int, Call]:
    return {index: step for index, step in enumerate(steps) if type(step) is Call}


def _as_names(steps: list[Step]) -> dict[int, Call]:
    """Against a reference without calls, steps in words match letter for letter, as names do."""
    return {
        index: Call(step.text.strip(), optional=step.optional, group=step.group)
        for index, step in enumerate(steps)
        if type(step) is Prose
    }
