"""How close each step is to its counterpart."""

from dataclasses import dataclass

from trajeval.analysis.scores import similarity_score
from trajeval.evaluators.measuring import Measuring
from trajeval.model import Assessment, Row, Step


@dataclass(kw_only=True)
class StepSimilarityEvaluator(Measuring):
    """Scores the mean similarity of the aligned steps, in which an extra or missing step counts as 0."""

    name = "step_similarity"

    def measure(self, rows: list[Row], steps: list[Step], expected: list[Step]) -> Assessment:
        score = similarity_score(rows)
        paired = {row.prediction: row.similarity or 0.0 for row in rows if row.prediction is not None and row.reference}
        extra, missing = sum(not row.reference for row in rows), sum(row.prediction is None for row in rows)
        sentences = [f"The mean step similarity is {score:.2f}."]
        if paired and min(paired.values()) < 1:
            step = min(paired, key=paired.__getitem__)
            sentences.append(f"Step {step + 1} is the least like its counterpart, at {paired[step]:.2f}.")
        if extra or missing:
            sentences.append(f"Steps without a counterpart count as 0: {extra} extra, {missing} missing.")
        metrics = {
            "step_similarity": score,
            "paired_similarity": sum(paired.values()) / len(paired) if paired else None,
            "lowest_similarity": min(paired.values(), default=None),
            "extra_steps": extra,
            "missing_steps": missing,
        }
        return Assessment(score=score, metrics=metrics, reasoning=" ".join(sentences))
