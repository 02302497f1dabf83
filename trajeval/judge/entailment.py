"""Settling reworded steps with a local model of natural language inference."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from trajeval.judge.briefing import can_be_settled
from trajeval.judge.rubric import StepVerdict
from trajeval.model import Assessment, Call, Row, Step

# Such models are overconfident: at 0.95, one passes a fifth of the sentences whose meaning was changed.
_CONFIDENCE = 0.99
# A longer pair is left open, since the difference may lie in the part that would be cut.
_MAX_TOKENS = 512
_LABELS = {"entailment", "contradiction"}


def infer_verdicts(model: str, steps: Sequence[Step], computed: Assessment) -> dict[int, StepVerdict]:
    """A step is correct if it and its counterpart follow from each other, and wrong if either contradicts the other."""
    expected = (computed.reference.steps if computed.reference else None) or []
    verdicts = {}
    for row in computed.rows:
        if (step := row.prediction) is None or not row.reference or not can_be_settled(row):
            continue
        found = {label for pair in _wordings(row, steps[step], expected) for label in _relations(model, *pair)}
        if "contradiction" in found:
            verdicts[step] = StepVerdict(step, "wrong", reason="It contradicts the reference.")
        elif found == {"entailment"}:
            verdicts[step] = StepVerdict(step, "correct", reason="It and the reference follow from each other.")
    return verdicts


def _wordings(row: Row, step: Step, expected: Sequence[Step]) -> list[tuple[str, str]]:
    """A call against a step in words has no two wordings to compare."""
    counterparts = [expected[index] for index in row.reference]
    texts = [other.text for other in counterparts if not isinstance(other, Call)]
    if isinstance(step, Call):
        return [] if texts else [(each.predicted, each.expected) for each in row.differences]
    return [(step.text, " ".join(texts))]


def _relations(model: str, ours: str, theirs: str) -> list[str | None]:
    """The label of each direction, where the model is sure of one."""
    classify = _classifier(model)
    if len(classify.tokenizer(ours, theirs, verbose=False)["input_ids"]) > _MAX_TOKENS:
        return [None]
    answers = classify([{"text": ours, "text_pair": theirs}, {"text": theirs, "text_pair": ours}])
    return [answer["label"].lower() if answer["score"] > _CONFIDENCE else None for answer in answers]


@cache
def _classifier(model: str) -> Any:
    try:
        from transformers import pipeline
    except ImportError:
        raise ValueError('nli= needs transformers and torch, which come with the "nli" extra.') from None
    classify = pipeline("text-classification", model)
    if not _LABELS.issubset(labels := [label.lower() for label in classify.model.config.label2id]):
        raise ValueError(f"nli= needs a model with the labels entailment and contradiction; {model} has {labels}.")
    return classify
