"""Refit the weights that rank the steps of a failed run, and measure them on problems and sets they were not fitted on.

Every figure comes from the whole evaluator, run with the weights of a fit that never saw the problem.
"""

import json
import re
import zlib
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from accuracy import Results, print_first_errors, print_propagation, score
from labelled import REASONING, Labelled, data_parser, read_set, unlabelled
from scipy.optimize import minimize

from trajeval import load_evaluator
from trajeval.analysis.prose import compare, ranker
from trajeval.analysis.prose.ranker import Weights
from trajeval.analysis.prose.signs import Signs

FOLDS = 5
PENALTY = 6.0
# The penalty pulls each weight to 0, or to these. The data has few short factual runs, where such signs decide.
PRIORS = {
    "false_arithmetic": (1.5, 0.0),
    "contradicts": (1.5, 0.0),
    "first_checkable_fault": (3.0, 0.0),
    "new_name_carried_on": (3.0, -2.0),
}
# These sets share their problems, so they are left out together.
SOURCES = {"mr_gsm8k": "gsm8k", "processbench_gsm8k": "gsm8k", "stepverify": "gsm8k", "parc_gsm8k": "gsm8k"}


class Example(NamedTuple):
    """What the ranker is given for one failed run, and its label."""

    name: str
    fold: int
    signs: list[Signs]
    positions: list[int]
    first_error: int


def assign_folds(sets: Mapping[str, list[Labelled]]) -> dict[str, int]:
    """By task id. Tasks whose questions differ only in spacing or punctuation are one problem."""
    folds: dict[str, int] = {}
    for case in (case for cases in sets.values() for case in cases):
        folds.setdefault(case["task_id"], zlib.crc32(re.sub(r"\W", "", case["question"].lower()).encode()) % FOLDS)
    return folds


def collect(sets: Mapping[str, list[Labelled]], folds: Mapping[str, int]) -> list[Example]:
    evaluator, examples = load_evaluator("trajectory"), []
    for name, cases in sets.items():
        for case in (case for case in cases if not case["label"]["correct"]):
            with patch.object(compare, "rank_steps", wraps=ranker.rank_steps) as ranking:
                evaluator.invoke(unlabelled(case))
            if ranking.called and (step := case["label"]["first_error"]) in ranking.call_args.args[1]:
                examples.append(Example(name, folds[case["task_id"]], *ranking.call_args.args, step))
    return examples


def fit(examples: list[Example]) -> Weights:
    """Maximum likelihood with a ridge penalty."""
    names = sorted({name for example in examples for row in example.signs for name in row} | set(PRIORS))
    features = np.vstack([design(example, names) for example in examples])
    is_label = np.array([position == example.first_error for example in examples for position in example.positions])
    sizes = np.array([len(example.positions) for example in examples])
    starts = sizes.cumsum() - sizes

    priors = np.array([PRIORS.get(name, (0.0, 0.0)) for name in names]).T.ravel()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = features @ weights
        log_chances = scores - np.logaddexp.reduceat(scores, starts).repeat(sizes)
        slope = features.T @ (np.exp(log_chances) - is_label) + PENALTY * (weights - priors)
        return PENALTY * ((weights - priors) ** 2).sum() / 2 - log_chances[is_label].sum(), slope

    best = minimize(loss, priors, jac=True, method="L-BFGS-B").x.round(2) + 0.0
    return dict(zip(names, zip(*best.reshape(2, -1).tolist(), strict=True), strict=True))


def design(example: Example, names: list[str]) -> np.ndarray:
    """For each candidate, its own signs and then the strongest of each among the steps before it."""
    own = np.array([[row.get(name, 0.0) for name in names] for row in example.signs], dtype=float)
    earlier = np.vstack([np.zeros(len(names)), np.maximum.accumulate(own)[:-1]])
    return np.hstack([own, earlier])[example.positions]


def held_out(
    sets: Mapping[str, list[Labelled]],
    folds: Mapping[str, int],
    examples: list[Example],
    part: Callable[[str, int], Hashable],
) -> Results:
    """Score each part of the data with weights fitted on the others."""
    results: dict[str, list] = {name: [] for name in sets}
    for left_out in dict.fromkeys(part(name, fold) for name in sets for fold in range(FOLDS)):
        weights = fit([example for example in examples if part(example.name, example.fold) != left_out])
        unseen = {
            name: [case for case in cases if part(name, folds[case["task_id"]]) == left_out]
            for name, cases in sets.items()
        }
        with patch.object(ranker, "fitted_weights", lambda weights=weights: weights):
            for name, scored in score(unseen).items():
                results[name] += scored
    return results


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--write", action="store_true", help="replace the package's weights, and measure nothing")
    options = parser.parse_args()
    sets = {name: read_set(options.data / "reasoning", name) for name in REASONING}
    folds = assign_folds(sets)
    examples = collect(sets, folds)
    if options.write:
        lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(pair)}" for name, pair in fit(examples).items())
        Path(ranker.__file__).with_suffix(".json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
        return
    by_problem = held_out(sets, folds, examples, lambda name, fold: fold)
    print_first_errors(f"First error, {FOLDS} folds by problem", by_problem)
    print_propagation(by_problem)
    by_source = held_out(sets, folds, examples, lambda name, fold: SOURCES.get(name, name.rpartition("_")[2]))
    print_first_errors("First error, fitted without any set of the same source", by_source)


if __name__ == "__main__":
    main()
