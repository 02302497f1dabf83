"""The numbers that an alignment gives."""

from collections.abc import Sequence
from typing import Any

import msgspec

from trajeval.analysis.prose.rouge import rouge
from trajeval.model import Assessment, Call, Row, Step

_sorted_json = msgspec.json.Encoder(order="sorted").encode


def f_scores(earned: float, predicted: int, recalled: float, expected: int) -> dict[str, float | None]:
    """Precision, recall and their harmonic mean, which is 1 for nothing against nothing."""
    precision = earned / predicted if predicted else None
    recall = recalled / expected if expected else None
    if precision and recall:
        return {"precision": precision, "recall": recall, "f1": 2 * precision * recall / (precision + recall)}
    return {"precision": precision, "recall": recall, "f1": float(not predicted and not expected)}


def step_scores(rows: Sequence[Row]) -> dict[str, float | None]:
    """A match earns 1, an unsure step its similarity, and the rest 0. An optional step counts only if it was taken."""
    earned, predicted = 0.0, 0
    recalled: dict[int, float] = {}
    for row in rows:
        credit = 1.0 if row.verdict == "match" else (row.similarity or 0.0) if row.verdict == "unsure" else 0.0
        earned += credit
        predicted += row.prediction is not None
        if row.verdict != "failed":
            for target in row.reference:
                recalled[target] = max(credit, recalled.get(target, 0.0))
    return f_scores(earned, predicted, sum(recalled.values()), len(recalled))


def step_text(step: Step) -> str:
    """A step as words, for ROUGE: a call is its name and its arguments, in the order of their keys."""
    if not isinstance(step, Call):
        return step.text
    return f"{step.name} {_sorted_json(step.args).decode() if step.args else step.raw_args or ''}"


def overall_rouge(
    rows: Sequence[Row], steps: Sequence[Step], expected: Sequence[Step], **options: Any
) -> dict[str, float]:
    """ROUGE between the judged steps and the reference's, each side read as one text."""
    ours = " ".join([step_text(steps[row.prediction]) for row in rows if row.prediction is not None])
    # An optional step that was left out has no row.
    theirs = " ".join([step_text(expected[target]) for target in sorted({at for row in rows for at in row.reference})])
    return rouge(ours, theirs, **options)


def similarity_score(rows: Sequence[Row]) -> float:
    """The mean similarity of the rows, in which an extra or missing step counts as 0."""
    return sum([row.similarity or 0.0 for row in rows]) / len(rows) if rows else 1.0


def propagation_scores(assessment: Assessment) -> dict[str, float | None]:
    """How many steps are wrong in their own right, and what share of those after the first error inherit one."""
    first = assessment.suspects[0].step if assessment.suspects else None
    blocked = {finding.step for finding in assessment.findings if finding.blocking}
    rows = [row for row in assessment.rows if row.prediction is not None]
    inherited = [row for row in rows if row.verdict == "propagated"]
    wrong = [
        row for row in rows if row.verdict != "propagated" and (row.verdict == "mismatch" or row.prediction in blocked)
    ]
    later = [] if first is None else [row.verdict == "propagated" for row in rows if (row.prediction or 0) > first]
    return {
        "own_errors": len(wrong),
        "propagated_errors": len(inherited),
        "propagation_rate": sum(later) / len(later) if later else None,
    }
