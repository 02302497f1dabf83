"""How the evaluators that need no reference turn findings into a result."""

from typing import Any

from trajeval.analysis.outcome import run_error
from trajeval.evaluators.base import conclude
from trajeval.model import Assessment, Case, Finding

_QUOTED_FINDINGS = 2


def sum_up(case: Case, findings: list[Finding], summary: str, gap: str | None = None, **fields: Any) -> Assessment:
    """Lead with the worst findings and end with `summary`.

    Args:
        gap: Why the run cannot be scored, unless a finding fails it anyway.
    """
    own_fault = any(finding.blocking for finding in findings)
    findings = sorted(findings, key=lambda finding: len(case.steps) if finding.step is None else finding.step)
    findings += run_error(case)
    worst = [finding for finding in findings if finding.blocking] or findings
    sentences = [finding.message for finding in worst[:_QUOTED_FINDINGS]]
    if more := len(findings) - len(sentences):
        sentences.append(f"There {'is 1 more finding' if more == 1 else f'are {more} more findings'}.")
    assessment = conclude(findings, reasoning=" ".join(filter(None, [*sentences, summary, gap])), **fields)
    if gap and not own_fault:
        assessment.status = "not_evaluable"
    return assessment
