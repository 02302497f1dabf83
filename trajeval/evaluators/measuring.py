"""What `rouge` and `step_similarity` share: they put numbers on the alignment, and give no verdict."""

from dataclasses import dataclass

from msgspec.structs import replace

from trajeval.analysis.compare import best_match
from trajeval.evaluators.comparing import Comparing
from trajeval.model import Assessment, Case, Reference, Row, Step


@dataclass(kw_only=True)
class Measuring(Comparing):
    """Of several references, the one that gives the highest score counts."""

    def assess(self, case: Case) -> Assessment:
        return best_match(case, lambda reference: self._assess_against(case, reference))

    def measure(self, rows: list[Row], steps: list[Step], expected: list[Step]) -> Assessment:
        """The score, metrics and reasoning of an alignment."""
        raise NotImplementedError

    def _assess_against(self, case: Case, reference: Reference) -> Assessment:
        if reference.steps is None:
            return Assessment(status="not_evaluable", reasoning="The reference has no steps to compare with.")
        compared = self.compare(replace(case, references=(reference,)))
        if compared.status != "scored":
            return Assessment(status=compared.status, reasoning=compared.reasoning)
        return replace(
            self.measure(compared.rows, case.steps, reference.steps), rows=compared.rows, reference=reference
        )
