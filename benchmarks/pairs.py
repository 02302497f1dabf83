"""Count the verdicts that `trajectory` gives to labelled pairs of sentences.

    python benchmarks/pairs.py DATA_FOLDER

Each pair is a run of one step against a reference of one step, with no question and no answer.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from trajeval import load_evaluator

# Two sentences with next to nothing in common are not paired: one is `extra` and the other `missing`.
VERDICTS = ("match", "unsure", "mismatch", "extra")


def count_verdicts(path: Path, **options: Any) -> dict[bool, Counter[str]]:
    """The verdicts on a file's pairs, by whether its labels call them the same claim."""
    evaluator = load_evaluator("trajectory", **options)
    counts: dict[bool, Counter[str]] = defaultdict(Counter)
    for pair in map(json.loads, path.read_bytes().splitlines()):
        result = evaluator.invoke({"agent_trajectory": [{"text": pair["a"]}], "reference": [{"text": pair["b"]}]})
        counts[pair["same"]].update(row["verdict"] for row in result["steps"] if row["prediction"] == 0)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds pairs/")
    paths = sorted((parser.parse_args().data / "pairs").glob("*.jsonl"))
    if not paths:
        parser.error("the folder has no pairs/*.jsonl")
    print("| Set | Label | Pairs | `match` | `unsure` | `mismatch` | Not paired |\n|---|---|---|---|---|---|---|")
    for path in paths:
        for same, counts in sorted(count_verdicts(path).items()):
            cells = [f"{counts[verdict]} ({counts[verdict] / counts.total():.1%})" for verdict in VERDICTS]
            print(f"| {path.stem} | {'same' if same else 'different'} | {counts.total()} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
