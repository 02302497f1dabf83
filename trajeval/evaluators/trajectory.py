"""The main evaluator."""

from collections.abc import Mapping
from dataclasses import dataclass

from trajeval.analysis.scores import overall_rouge, propagation_scores, similarity_score
from trajeval.evaluators.comparing import Comparing
from trajeval.model import Assessment, Case


@dataclass(kw_only=True)
class TrajectoryEvaluator(Comparing):
    """Says which step went wrong first, what that caused, and whether a right outcome was luck."""

    name = "trajectory"

    def assess(self, case: Case) -> Assessment:
        return self.measure(case)

    def measure(self, case: Case, settled: Mapping[int, bool] | None = None) -> Assessment:
        """The comparison, with the measures of similarity, ROUGE and propagation."""
        assessment = self.compare(case, settled)
        if assessment.reference is not None and assessment.reference.steps is not None:
            rows = assessment.rows
            assessment.metrics |= overall_rouge(rows, case.steps, assessment.reference.steps)
            assessment.metrics |= {"step_similarity": similarity_score(rows), **propagation_scores(assessment)}
        return assessment
