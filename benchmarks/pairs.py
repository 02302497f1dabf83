"""Counts the verdicts on labelled pairs of sentences. Usage: python benchmarks/pairs.py DATA_FOLDER"""

from collections import Counter, defaultdict
from pathlib import Path

from labelled import Labelled, data_parser, print_table, read_set

from trajeval import Evaluator, load_evaluator

# Two sentences with next to nothing in common are not paired, which makes the first one `extra`.
VERDICTS = ("match", "unsure", "mismatch", "extra")


def verdict_on(pair: Labelled, evaluator: Evaluator) -> str:
    """The verdict on a run of one step, against a reference of one step and no answer."""
    result = evaluator.invoke({"agent_trajectory": [{"text": pair["a"]}], "reference": [{"text": pair["b"]}]})
    return next(row["verdict"] for row in result["steps"] if row["prediction"] == 0)


def print_verdicts(title: str, data: Path, evaluator: Evaluator) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name in ("paws", "medec"):
        for pair in read_set(data / "pairs", name):
            counts[f"{name}, {'same' if pair['same'] else 'different'}"][verdict_on(pair, evaluator)] += 1
    rows = [
        [label, str(found.total()), *(f"{found[name]} ({found[name] / found.total():.1%})" for name in VERDICTS)]
        for label, found in counts.items()
    ]
    print_table(title, ["set and label", "pairs", *VERDICTS], rows)


if __name__ == "__main__":
    print_verdicts("Pairs of sentences", data_parser(__doc__).parse_args().data, load_evaluator("trajectory"))
