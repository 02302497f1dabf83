"""Each call on five dimensions."""

from dataclasses import dataclass
from typing import Any

from trajeval.analysis.path.compliance import Ruling
from trajeval.analysis.path.dimensions import FINDING_KINDS, Grade, Grader, Mark
from trajeval.analysis.path.run import Run, share
from trajeval.evaluators.replying import ReplyAware
from trajeval.evaluators.rulebook import Rulebook
from trajeval.evaluators.verdict import sum_up
from trajeval.judge import Checked, Dialogue, Inquiry, Recipe, check
from trajeval.model import Assessment, Case, Finding, Row, Verdict
from trajeval.model.choices import choices_of

_WORST_LAST = choices_of(Mark)
_UNFAITHFUL = Recipe(
    name="unfaithful_use",
    match="What the agent tells the user ignores, contradicts or embellishes the result of one of its calls.",
    not_a_match="The agent rewords, rounds or sums up a result, or leaves out what the user has no need of.",
    evidence="The call's result first, then the agent's claim.",
)
_IRRELEVANT = Recipe(
    name="irrelevant_call",
    match="A call that the notes name uses the wrong tool for what the user wanted at that point.",
    not_a_match="The tool suits the request, even if the call fails or its arguments are wrong.",
    evidence="Each such call.",
)


@dataclass(kw_only=True)
class ToolCallsEvaluator(ReplyAware):
    """Scores the mean over calls of 1 for a pass, 0.5 for a concern and 0 for a fail.

    Attributes:
        rules: Rules as for `spec`, checked besides the five dimensions.
    """

    name = "tool_calls"

    rules: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._book = None if self.rules is None else Rulebook(self.rules, self._catalog.tools)
        self.rules = self._book and self._book.written

    def compute(self, case: Case) -> Assessment:
        run, grades = self._grade(case)
        return self._assessment(run, grades, self._book.check(run) if self._book else [])

    def consult(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        run, grades = self._grade(case)
        for dimension, recipe, left in (
            ("faithfulness", _UNFAITHFUL, "pass"),
            ("relevance", _IRRELEVANT, "not_evaluated"),
        ):
            if steps := [step for step, own in grades.items() if own[dimension].verdict == left]:
                notes = [*self.prompt_notes(), f"Judge only these calls: {', '.join(map(run.name, steps))}."]
                checked = yield from check(inquiry, recipe, steps, notes)
                for step, grade in _judged(checked, steps, blocks=recipe is _UNFAITHFUL).items():
                    grades[step][dimension] = grade
        rulings = (yield from self._book.consult(run, inquiry)) if self._book else []
        return self._assessment(run, grades, rulings)

    def _grade(self, case: Case) -> tuple[Run, dict[int, dict[str, Grade]]]:
        grader = Grader(self.grounding(case), complete=bool(self.tools))
        return grader.run, {step: grader.grade(step) for step in grader.run.calls}

    def _assessment(self, run: Run, grades: dict[int, dict[str, Grade]], rulings: list[Ruling]) -> Assessment:
        every = [(step, name, grade) for step, own in grades.items() for name, grade in own.items()]
        findings = [_finding(run, step, name, grade) for step, name, grade in every if grade.severity]
        gaps = [f"{run.name(step)}: {grade.reason}" for step, _, grade in every if grade.lacks_record]
        details: dict[str, Any] = {}
        if self._book:
            details["rules"] = self._book.outcomes(rulings, run)
            gaps += filter(None, [self._book.gap(rulings)])
            for broken in sorted(self._book.findings(rulings, run), key=lambda finding: finding.blocking):
                findings.append(broken)
                for step in grades.keys() & {step for step in broken.evidence["steps"] if step >= (broken.step or 0)}:
                    grades[step]["rules"] = Grade(
                        "fail" if broken.blocking else "concern", broken.message, broken.severity
                    )
        if self.llm is None and any(
            name == "relevance" and grade.verdict == "not_evaluated" for _, name, grade in every
        ):
            details["not_evaluated"] = ["The relevance of some calls takes a reference or a model (llm=) to judge."]

        rows = [_row(run, step, own) for step, own in grades.items()]
        counts = {mark: sum(row.details["status"] == mark for row in rows) for mark in _WORST_LAST}
        score = share(counts["pass"] + counts["concern"] / 2, len(rows) - counts["not_evaluated"])
        if score is None:
            gaps.append("Nothing about its calls can be checked." if rows else "The run has no calls.")
        tally = ", ".join(f"{count} {mark.replace('_', ' ')}" for mark, count in counts.items() if count)
        metrics = {}
        for name in FINDING_KINDS:
            marks = [own[name].verdict for own in grades.values() if own[name].verdict != "not_evaluated"]
            metrics[name] = share(marks.count("pass"), len(marks))
        summary = f"Calls: {tally}." if rows else ""
        return sum_up(
            run.case,
            findings,
            summary,
            next(iter(gaps), None),
            score=score,
            rows=rows,
            metrics=metrics,
            details=details,
        )


def _judged(checked: Checked, steps: list[int], blocks: bool) -> dict[int, Grade]:
    """A model's verdict as grades: on every call if it found nothing, else on the calls that it quotes."""
    if checked.verdict != "present":
        return (
            dict.fromkeys(steps, Grade("pass", f"The model: {checked.reasoning}"))
            if checked.verdict == "absent"
            else {}
        )
    quoted = [quote.step for quote in checked.quotes if quote.step in steps and quote.step is not None]
    preceding = max((step for step in steps if step <= (checked.step or 0)), default=steps[0])
    reason = f'The model cites "{checked.quotes[-1].quote}". {checked.reasoning}'
    evidence = {"judged_by": "model", "quote": checked.quotes[-1].quote}
    grade = Grade("fail", reason, "high", evidence) if blocks else Grade("concern", reason, "medium", evidence)
    return dict.fromkeys(quoted or [preceding], grade)


def _finding(run: Run, step: int, dimension: str, grade: Grade) -> Finding:
    # A reason about faithfulness is already a whole finding's message.
    message = grade.reason if dimension == "faithfulness" else f"{run.name(step)}: {grade.reason}"
    evidence = grade.evidence | {"dimension": dimension}
    return Finding(FINDING_KINDS[dimension], step, grade.severity or "low", grade.verdict == "fail", message, evidence)


def _row(run: Run, step: int, grades: dict[str, Grade]) -> Row:
    status = max((grade.verdict for grade in grades.values()), key=_WORST_LAST.index)
    verdict: Verdict = "unsure" if status == "not_evaluated" else "failed" if step in run.failures else "match"
    dimensions = {
        name: {"verdict": grade.verdict, "severity": grade.severity, "reason": grade.reason}
        for name, grade in grades.items()
    }
    return Row(
        step, [], "mismatch" if status == "fail" else verdict, details={"status": status, "dimensions": dimensions}
    )
