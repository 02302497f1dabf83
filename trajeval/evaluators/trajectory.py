"""The main evaluator."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import to_builtins
from msgspec.structs import replace

from trajeval.analysis.calls.messages import step_numbers
from trajeval.analysis.scores import overall_rouge, propagation_scores, similarity_score
from trajeval.evaluators.comparing import Comparing
from trajeval.evaluators.rubric import Grading, concerns, ungraded
from trajeval.judge import Dialogue, Inquiry
from trajeval.judge.briefing import brief
from trajeval.judge.entailment import infer_verdicts
from trajeval.judge.rubric import StepVerdict, grade
from trajeval.model import Assessment, Case


@dataclass(kw_only=True)
class TrajectoryEvaluator(Grading, Comparing):
    """Says which step went wrong first, what that caused, and whether a right outcome was luck.

    With `llm`, the score is the rubric's mark, and the model settles the `unsure` steps. Only that can change `passed`.

    Attributes:
        nli: The name or folder of a Hugging Face NLI model, to settle the `unsure` steps of an undecided run locally.
    """

    name = "trajectory"

    nli: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.nli is not None and not isinstance(self.nli, str):
            raise ValueError(f"nli must be the name or folder of a Hugging Face model, as text, not {self.nli!r}.")
        if self.nli is not None and self.llm is not None:
            raise ValueError("nli= and llm= both settle the unsure steps. Pass one of them.")

    def compute(self, case: Case) -> Assessment:
        if self.llm is not None and not case.references:
            return ungraded(case)
        computed = self.measure(case)
        # Asked about runs that the facts have decided, the model fails sound ones and finds no more errors.
        if self.nli is None or computed.passed is not None:
            return computed
        return self._settle(case, computed, infer_verdicts(self.nli, case.steps, computed))

    def measure(self, case: Case, settled: Mapping[int, bool] | None = None) -> Assessment:
        """The comparison, with the measures of similarity, ROUGE and propagation."""
        assessment = self.compare(case, settled)
        if assessment.reference is not None and assessment.reference.steps is not None:
            rows = assessment.rows
            assessment.metrics |= overall_rouge(rows, case.steps, assessment.reference.steps)
            assessment.metrics.setdefault("rougeL", None)
            assessment.metrics |= {"step_similarity": similarity_score(rows), **propagation_scores(assessment)}
        if self.llm is not None:
            assessment.metrics["computed_score"] = assessment.score
        return assessment

    def consult(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        if computed.reference is None:
            return (yield from self.opinion(case, computed, inquiry))
        notes, focus, unsure = brief(computed)
        graded = yield from grade(inquiry, self.criteria, [computed.reference], notes=notes, focus=focus, unsure=unsure)
        verdicts = {given.step: given for given in graded.steps if given.step in unsure and given.verdict != "unclear"}
        judged = self._settle(case, computed, verdicts)

        sentences = [judged.reasoning, f"The model's mark is {graded.score} of 5: {graded.reasoning}"]
        if judged.passed is None and (left := [step for step in unsure if step not in verdicts]):
            sentences.insert(1, f"The model did not settle {step_numbers(left)}.")
        blamed = frozenset(finding.step for finding in judged.findings if finding.blocking)
        return replace(
            judged,
            status="scored",
            score=graded.share,
            findings=judged.findings + concerns(graded, blamed),
            metrics=judged.metrics | {"rubric": graded.share},
            reasoning=" ".join(sentences),
            details=judged.details | {"judge": to_builtins(graded)},
        )

    def _settle(self, case: Case, computed: Assessment, verdicts: Mapping[int, StepVerdict]) -> Assessment:
        if not verdicts or computed.reference is None:
            return computed
        # The verdicts hold only against the reference that the model saw.
        case = replace(case, references=(computed.reference,))
        judged = self.measure(case, {step: given.verdict == "correct" for step, given in verdicts.items()})
        for row in judged.rows:
            if row.prediction is not None and row.prediction in verdicts:
                row.details = row.details | {"settled_by": "model", "reason": verdicts[row.prediction].reason}
        for finding in judged.findings:
            given = None if finding.step is None else verdicts.get(finding.step)
            if given and finding.kind in ("judged_wrong", "wrong_argument"):
                finding.message += f" The model's reason: {given.reason}" if given.reason else ""
                finding.evidence = finding.evidence | {"judged_by": "model", "quote": given.quote}
        return judged
