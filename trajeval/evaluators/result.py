"""The plain data that every evaluator returns."""

from typing import Any

from msgspec import to_builtins
lazy from ipywidgets import Widget

from trajeval.model import Assessment, Case, Finding
from trajeval.readers.canonical import case_to_dict, reference_to_dict
lazy from trajeval.display.html import render_result
lazy from trajeval.display.result_widget import ResultWidget
lazy from trajeval.display.text import summarise_result


class Result(dict[str, Any]):
    """A dict of plain JSON values that draws itself. `Result(json.loads(text))` shows a stored one again."""

    def _repr_html_(self) -> str:
        return render_result(self)

    def __str__(self) -> str:
        return summarise_result(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def widget(self) -> Widget:
        """The diff, interactive."""
        return ResultWidget(self)


def build_result(case: Case, assessment: Assessment, evaluator: str, settings: dict[str, Any]) -> Result:
    """Join the input, in canonical form, with what an evaluator concluded."""
    if case.trace_info and case.trace_info.unmapped:
        _allow_for_unmapped(assessment, case.trace_info.unmapped)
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


def _allow_for_unmapped(assessment: Assessment, unmapped: list[str]) -> None:
    """Any unread span may be a call, so only a fault in what was read still stands."""
    count = len(unmapped)
    message = f"{count} {'part' if count == 1 else 'parts'} of the trace could not be read as steps: {unmapped[0]}"
    message += ", and others." if count > 1 else "."
    evidence = {"count": count, "unmapped": unmapped[:20]}
    faults = [finding for finding in assessment.findings if finding.blocking and not finding.evidence.get("absence")]
    assessment.findings = [
        *assessment.findings,
        Finding("trace_mapping_incomplete", None, "medium", False, message, evidence),
    ]
    if not faults and assessment.status == "scored":
        assessment.status, assessment.passed, assessment.outcome, assessment.suspects = "not_evaluable", None, None, []
        assessment.reasoning = f"{message} The verdict depends on what is there."
        for finding in assessment.findings:
            finding.blocking = False
