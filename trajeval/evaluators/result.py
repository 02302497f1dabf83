"""The plain data that every evaluator returns."""

from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from trajeval.model import Assessment, Case
from trajeval.readers.canonical import case_to_dict, reference_to_dict

if TYPE_CHECKING:
    from ipywidgets import Widget


class Result(dict[str, Any]):
    """A dict of plain JSON values that draws itself. `Result(json.loads(text))` shows a stored one again."""

    def _repr_html_(self) -> str:
        from trajeval.display.html import render_result

        return render_result(self)

    def __str__(self) -> str:
        from trajeval.display.text import summarise_result

        return summarise_result(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def widget(self) -> "Widget":
        """The diff, interactive."""
        from trajeval.display.result_widget import ResultWidget

        return ResultWidget(self)


def build_result(case: Case, assessment: Assessment, evaluator: str, settings: dict[str, Any]) -> Result:
    """Join the input, in canonical form, with what an evaluator concluded."""
    result = Result(case_to_dict(case))
    if assessment.reference is not None and len(case.references) > 1:
        result["reference"] = reference_to_dict(assessment.reference)
    scored = assessment.status == "scored"
    result.update(
        to_builtins(
            {
                "evaluator": evaluator,
                "settings": settings,
                "status": assessment.status,
                "score": assessment.score if scored else None,
                "outcome": assessment.outcome,
                "passed": None if assessment.passed and not scored else assessment.passed,
                "first_error": assessment.suspects[0].step if assessment.suspects else None,
                "suspects": assessment.suspects,
                "steps": assessment.rows,
                "findings": assessment.findings,
                "metrics": assessment.metrics,
                "reasoning": assessment.reasoning,
                "details": assessment.details,
            }
        )
    )
    return result
