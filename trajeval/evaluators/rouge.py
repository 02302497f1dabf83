"""ROUGE for each pair of steps and for the whole run."""

from dataclasses import dataclass

from trajeval.analysis.limits import MAX_WORD_PAIRS
from trajeval.analysis.prose.rouge import rouge
from trajeval.analysis.scores import overall_rouge, step_text
from trajeval.evaluators.measuring import Measuring
from trajeval.model import Assessment, Row, Step


@dataclass(kw_only=True)
class RougeEvaluator(Measuring):
    """Scores ROUGE-L F between the run and its reference, each read as one text. Each row's `details` has its own.

    Attributes:
        stemmer: Reduce English words to their Porter stems first, as rouge-score's `use_stemmer` does.
    """

    name = "rouge"

    stemmer: bool = False

    def measure(self, rows: list[Row], steps: list[Step], expected: list[Step]) -> Assessment:
        scores = overall_rouge(rows, steps, expected, stemmer=self.stemmer)
        if "rougeL" not in scores:
            raise ValueError(
                f"The run and its reference are past ROUGE-L's limit of {MAX_WORD_PAIRS:,} pairs of words."
            )
        for row in rows:
            ours = "" if row.prediction is None else step_text(steps[row.prediction])
            theirs = " ".join(step_text(expected[index]) for index in row.reference)
            row.details = row.details | rouge(ours, theirs, self.stemmer)
        reasoning = (
            f"ROUGE-L is {scores['rougeL']:.2f}, ROUGE-1 {scores['rouge1']:.2f} and ROUGE-2 {scores['rouge2']:.2f}. "
            "They measure shared wording, not whether a step is right."
        )
        return Assessment(score=scores["rougeL"], metrics={**scores}, reasoning=reasoning)
