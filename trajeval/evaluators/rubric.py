"""A model's graded opinion."""

from dataclasses import dataclass
from typing import ClassVar

from msgspec import to_builtins
from msgspec.structs import replace

from trajeval.analysis.outcome import run_error
from trajeval.evaluators.base import conclude
from trajeval.evaluators.model_aware import ModelAware
from trajeval.judge import Dialogue, Inquiry
from trajeval.judge.rubric import Criteria, Grade, grade, read_criteria
from trajeval.model import Assessment, Case, Finding


@dataclass(kw_only=True)
class Grading(ModelAware):
    """An evaluator that can ask for the rubric's mark.

    Attributes:
        criteria: Replaces the default criteria: a sentence, a list of them, or a dict of names to them.
    """

    criteria: Criteria | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.criteria is not None:
            if self.llm is None:
                raise ValueError("criteria= are for a model to apply, so they need llm=.")
            read_criteria(self.criteria)

    def opinion(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        """The mark, from a model that is shown no computed finding."""
        graded = yield from grade(inquiry, self.criteria, case.references)
        return replace(
            computed,
            status="scored",
            score=graded.share,
            findings=computed.findings + concerns(graded),
            metrics=computed.metrics | {"rubric": graded.share},
            reasoning=" ".join([*(finding.message for finding in computed.findings), graded.reasoning]),
            details={"judge": to_builtins(graded)},
        )


@dataclass(kw_only=True)
class RubricEvaluator(Grading):
    """Scores (mark - 1) / 4. It only measures: an opinion passes or fails no run."""

    name = "rubric"
    needs_model: ClassVar[bool] = True

    def compute(self, case: Case) -> Assessment:
        return ungraded(case)

    def consult(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        return self.opinion(case, computed, inquiry)


def ungraded(case: Case) -> Assessment:
    """All that is known without a reference or a mark: a run that crashed has failed."""
    crash = run_error(case)
    return conclude(crash, status="not_evaluable", passed=False if crash else None)


def concerns(graded: Grade, known: frozenset[int | None] = frozenset()) -> list[Finding]:
    """Steps that the model calls wrong, other than the `known` ones. They are opinions, so they never block."""
    return [
        Finding(
            "judge_concern",
            verdict.step,
            "low",
            False,
            f"The model thinks that step {verdict.step + 1} is wrong. {verdict.reason}".strip(),
            {"judged_by": "model", "quote": verdict.quote},
        )
        for verdict in graded.steps
        if verdict.verdict == "wrong" and verdict.step not in known
    ]
