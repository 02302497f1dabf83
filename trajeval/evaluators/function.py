"""A user's own function as an evaluator."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from trajeval.evaluators.base import Evaluator, conclude
from trajeval.model import Assessment, Case, Finding


@dataclass(kw_only=True)
class FunctionEvaluator(Evaluator):
    """Runs `function(case)`, which returns a bool, a score from 0 to 1, findings, an `Assessment` or `None`."""

    function: Callable[[Case], Any]

    def __post_init__(self) -> None:
        vars(self)["name"] = getattr(self.function, "__name__", type(self.function).__name__)

    def assess(self, case: Case) -> Assessment:
        value = self.function(case)
        if hasattr(value, "item"):
            value = value.item()
        if isinstance(value, Assessment):
            return value
        if value is None:
            return Assessment(status="not_evaluable", reasoning=f"{self.name} does not apply to this case.")
        if isinstance(value, bool):
            return Assessment(score=float(value), passed=value, reasoning=f"{self.name} returned {value}.")
        if isinstance(value, Real) and 0 <= float(value) <= 1:
            return Assessment(score=float(value), reasoning=f"{self.name} returned {float(value):g}.")
        if isinstance(value, list) and all(isinstance(item, Finding) for item in value):
            reasoning = " ".join(finding.message for finding in value) or f"{self.name} found nothing."
            return conclude(value, score=float(not any(finding.blocking for finding in value)), reasoning=reasoning)
        raise ValueError(
            f"{self.name} returned {value!r}; expected a bool, a score from 0 to 1, a list of Finding, "
            "an Assessment, or None."
        )
