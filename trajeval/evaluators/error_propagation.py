"""Where an error started, and what it reached."""

from dataclasses import dataclass

from trajeval.analysis.scores import propagation_scores
from trajeval.evaluators.comparing import Comparing
from trajeval.model import Assessment, Case


@dataclass(kw_only=True)
class ErrorPropagationEvaluator(Comparing):
    """Scores the share of steps that no error touched. A missing step that blocks counts as touched."""

    name = "error_propagation"

    def assess(self, case: Case) -> Assessment:
        assessment = self.compare(case)
        if assessment.status == "scored":
            blocked = {finding.step for finding in assessment.findings if finding.blocking}
            touched = [
                row.verdict in ("mismatch", "propagated") or row.prediction in blocked or row.prediction is None
                for row in assessment.rows
                if row.prediction is not None or blocked
            ]
            assessment.score = 1 - sum(touched) / len(touched) if touched else float(not blocked)
            assessment.metrics = propagation_scores(assessment)
        return assessment
