"""Measures what two small local models add. It needs the `nli` extra, and downloads both."""

from pathlib import Path

from labelled import data_parser, first_error_measures, print_table, read_set, unlabelled
from langchain_core.embeddings import Embeddings
from pairs import print_verdicts
from transformers import pipeline

from trajeval import load_evaluator

NLI = "cross-encoder/nli-deberta-v3-xsmall"
# The models are slow, so each set is thinned to every nth case.
SAMPLED = {"processbench_gsm8k": 1, "stepverify": 3, "bbm_tracking": 1, "mr_ben": 4}


class MiniLM(Embeddings):
    def __init__(self) -> None:
        self._model = pipeline("feature-extraction", "sentence-transformers/all-MiniLM-L6-v2")

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return self._model(text, truncation=True, return_tensors=True)[0].mean(0).tolist()


def print_first_errors(data: Path) -> None:
    options = {"default": {}, "embeddings": {"embeddings": MiniLM()}, "nli": {"nli": NLI}}
    rows = []
    for name, nth in SAMPLED.items():
        cases = read_set(data / "reasoning", name)[::nth]
        for label, chosen in options.items():
            evaluator = load_evaluator("trajectory", **chosen)
            blamed = [evaluator.invoke(unlabelled(case))["first_error"] for case in cases]
            rows.append([name, str(len(cases)), label, *first_error_measures(cases, blamed)[:2]])
    print_table("First error", ["set", "cases", "with", "exact", "accepted"], rows)


if __name__ == "__main__":
    folder = data_parser(__doc__).parse_args().data
    print_first_errors(folder)
    print_verdicts("Pairs of sentences, with nli=", folder, load_evaluator("trajectory", nli=NLI))
