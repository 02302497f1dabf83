"""Measures what two small local models add. Usage: python benchmarks/local_models.py DATA_FOLDER

It needs `transformers` and `torch`, which trajeval does not, and downloads both models.
"""

from functools import cache
from pathlib import Path
from typing import Any

import torch
from labelled import Labelled, data_parser, first_error_measures, print_table, read_set, unlabelled
from langchain_core.embeddings import Embeddings
from pairs import print_verdicts, verdict_on
from transformers import pipeline

from trajeval import load_evaluator

# The models are slow, so each set is thinned to every nth case.
SAMPLED = {"processbench_gsm8k": 1, "stepverify": 3, "bbm_tracking": 1, "mr_ben": 4}
CONFIDENCE = 0.99
SETTLES = {"entailment": "match", "contradiction": "mismatch"}


class MiniLM(Embeddings):
    def __init__(self) -> None:
        self._model = pipeline("feature-extraction", "sentence-transformers/all-MiniLM-L6-v2")

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return self._model(text, truncation=True, return_tensors=True)[0].mean(0).tolist()


@cache
def nli() -> Any:
    return pipeline("text-classification", "cross-encoder/nli-deberta-v3-xsmall", truncation=True, max_length=192)


def inferred(predicted: str, expected: str) -> str:
    best = nli()({"text": expected, "text_pair": predicted})
    return SETTLES.get(best["label"], "unsure") if best["score"] > CONFIDENCE else "unsure"


def settled_verdict(pair: Labelled) -> str:
    verdict = verdict_on(pair)
    return inferred(pair["a"], pair["b"]) if verdict == "unsure" else verdict


def first_contradiction(result: Any) -> int | None:
    """An `unsure` step ahead of the blamed one that the model finds contradicted, else the blamed step."""
    steps, expected = result["agent_trajectory"], result["reference"]["agent_trajectory"]
    for row in result["steps"]:
        if row["prediction"] is not None and row["prediction"] == result["first_error"]:
            break
        counterpart = " ".join(expected[index] for index in row["reference"])
        if row["verdict"] == "unsure" and inferred(steps[row["prediction"]], counterpart) == "mismatch":
            return row["prediction"]
    return result["first_error"]


def print_first_errors(data: Path) -> None:
    plain, embedded = load_evaluator("trajectory"), load_evaluator("trajectory", embeddings=MiniLM())
    rows = []
    for name, nth in SAMPLED.items():
        cases = read_set(data / "reasoning", name)[::nth]
        results = [plain.invoke(unlabelled(case)) for case in cases]
        blamed = {
            "default": [result["first_error"] for result in results],
            "embeddings": [embedded.invoke(unlabelled(case))["first_error"] for case in cases],
        }
        if name == "mr_ben":
            blamed["NLI"] = list(map(first_contradiction, results))
        rows += [[name, str(len(cases)), how, *first_error_measures(cases, steps)[:2]] for how, steps in blamed.items()]
    print_table("First error", ["set", "cases", "with", "exact", "accepted"], rows)


if __name__ == "__main__":
    folder = data_parser(__doc__).parse_args().data
    with torch.inference_mode():
        print_first_errors(folder)
        print_verdicts("Pairs of sentences, with NLI on the unsure ones", folder, settled_verdict)
