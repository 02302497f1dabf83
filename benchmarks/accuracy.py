"""How often `trajectory` finds the labelled first error and the labelled outcome, beside simple rules and agentevals.

The shipped ranker was fitted on these reasoning sets. fit_ranker.py gives the same table, cross-validated.
"""

import json
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from labelled import (
    GSM8K_TYPE,
    PARC,
    REASONING,
    Labelled,
    calibration_error,
    data_parser,
    first_error_measures,
    print_table,
    read_set,
    share,
    unlabelled,
)

from trajeval import load_evaluator
from trajeval.analysis.prose.layout import without_label
from trajeval.analysis.prose.numbers import find_numbers
from trajeval.analysis.prose.rouge import rouge

type Results = Mapping[str, Sequence[tuple[Labelled, Mapping[str, Any]]]]


def print_first_errors(title: str, results: Results) -> None:
    rows = []
    together = [pair for name in GSM8K_TYPE for pair in results[name]]
    for name, scored in {**results, "GSM8K-type, together": together}.items():
        cases = [case for case, _ in scored]
        measures = first_error_measures(cases, [result["first_error"] for _, result in scored])
        wrong = [(case["label"]["first_error"], result) for case, result in scored if not case["label"]["correct"]]
        top_two = share(step in [suspect["step"] for suspect in result["suspects"][:2]] for step, result in wrong)
        forecasts = [
            (first["probability"], first["step"] == case["label"]["first_error"])
            for case, result in scored
            for first in result["suspects"][:1]
        ]
        rows.append([name, f"{len(cases)} ({len(wrong)})", *measures, top_two, f"{calibration_error(forecasts):.3f}"])
    print_table(title, ["Set", "Cases (wrong)", "Exact", "Accepted", "F1", "Top two", "Calibration error"], rows)


def print_propagation(results: Results) -> None:
    """F1 over the steps after the labelled first error, against PARC's `Accumulation_Error`."""
    rows = []
    for name, sets in {**{name: [name] for name in PARC}, "both": PARC}.items():
        truth, ours, after_ours = [], [], []
        for case, result in (pair for each in sets for pair in results[each] if not pair[0]["label"]["correct"]):
            verdicts = {row["prediction"]: row["verdict"] for row in result["steps"]}
            for step in range(case["label"]["first_error"] + 1, len(case["agent_trajectory"])):
                truth.append("Accumulation_Error" in case["label"]["step_flags"][step])
                ours.append(verdicts[step] == "propagated")
                after_ours.append(result["first_error"] is not None and step > result["first_error"])
        rows.append([name, len(truth), *(f1(truth, said) for said in (ours, after_ours, [True] * len(truth)))])
    columns = ["Set", "Later steps", "propagated", "All after the blamed step", "All after the labelled step"]
    print_table("Inherited errors, F1", columns, rows)


def f1(truth: Sequence[bool], said: Sequence[bool]) -> float:
    return 2 * sum(a and b for a, b in zip(truth, said, strict=True)) / (sum(truth) + sum(said))


def print_simple_rules(sets: Mapping[str, list[Labelled]]) -> None:
    """The commonest index and the ROUGE-L threshold are chosen on each set's own labels, which flatters them."""
    rows = []
    for name, cases in sets.items():
        wrong = [case["label"]["first_error"] for case in cases if not case["label"]["correct"]]
        closeness = list(map(best_rouge, cases))
        by_threshold = max(
            first_error_measures(cases, [first(score < tenths / 10 for score in scores) for scores in closeness])[:2]
            for tenths in range(1, 10)
        )
        by_number = first_error_measures(cases, list(map(first_new_number, cases)))[:2]
        rows.append([name, *by_number, max(Counter(wrong).values()) / len(wrong), *by_threshold])
    columns = ["Set", "New number: exact", "accepted", "Commonest index: exact", "ROUGE-L: exact", "accepted"]
    print_table("Simple rules", columns, rows)


def first(flags: Any) -> int | None:
    return next((index for index, flag in enumerate(flags) if flag), None)


def first_new_number(case: Labelled) -> int | None:
    def values(text: str) -> set[float]:
        return {number.value for number in find_numbers(without_label(text))}

    known = values(case["question"]).union(*map(values, case["reference"]["agent_trajectory"]))
    return first(values(step) - known for step in case["agent_trajectory"])


def best_rouge(case: Labelled) -> list[float]:
    expected = case["reference"]["agent_trajectory"]
    return [max(rouge(step, other)["rougeL"] for other in expected) for step in case["agent_trajectory"]]


def print_outcomes(folder: Path) -> None:
    rows = []
    for name in ("tau_airline", "workbench"):
        cases = read_set(folder, name)
        tools = json.loads((folder / f"{name}.tools.json").read_text(encoding="utf-8"))
        ours = [
            balanced_accuracy(cases, lambda case, evaluator=evaluator: evaluator.invoke(case)["outcome"])
            for evaluator in (load_evaluator("trajectory"), load_evaluator("trajectory", tools=tools))
        ]
        rows.append([name, len(cases), *ours, *best_agentevals_mode(cases)])
    columns = ["Set", "Runs", "outcome", "with tools=", "agentevals", "in its best mode"]
    print_table("Tool calls, balanced accuracy", columns, rows)


def balanced_accuracy(cases: list[Labelled], judge: Callable[[Labelled], bool | None]) -> float:
    verdicts = [(case["label"]["success"], judge(unlabelled(case))) for case in cases]
    return sum(share(said is truth for truth, said in verdicts if truth is side) for side in (True, False)) / 2


def best_agentevals_mode(cases: list[Labelled]) -> tuple[float, str]:
    os.environ["LANGSMITH_TRACING"] = "false"
    from agentevals.trajectory.match import create_trajectory_match_evaluator

    def accuracy(mode: Any, args: Any) -> float:
        peer = create_trajectory_match_evaluator(trajectory_match_mode=mode, tool_args_match_mode=args)

        def passes(case: Labelled) -> bool:
            try:
                return bool(peer(outputs=case["agent_trajectory"], reference_outputs=as_messages(case))["score"])
            except ValueError:  # It raises on arguments that are not an object. Such a run counts as failed.
                return False

        return balanced_accuracy(cases, passes)

    modes = [(mode, args) for mode in ("strict", "unordered", "subset", "superset") for args in ("exact", "ignore")]
    return max((accuracy(mode, args), f"{mode}, {args} arguments") for mode, args in modes)


def as_messages(case: Labelled) -> list[dict[str, Any]]:
    """The reference's calls, in the form that agentevals reads."""
    calls = [
        {"function": {"name": call["name"], "arguments": json.dumps(call.get("args", {}))}}
        for call in case["reference"]["agent_trajectory"]
    ]
    return [{"role": "assistant", "content": "", "tool_calls": [call]} for call in calls]


def score(sets: Mapping[str, list[Labelled]]) -> Results:
    evaluator = load_evaluator("trajectory")
    return {name: [(case, evaluator.invoke(unlabelled(case))) for case in cases] for name, cases in sets.items()}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", choices=["reasoning", "calls"])
    options = parser.parse_args()
    if options.only != "calls":
        sets = {name: read_set(options.data / "reasoning", name) for name in REASONING}
        results = score(sets)
        print_first_errors("First error, with the shipped weights", results)
        print_propagation(results)
        print_simple_rules(sets)
    if options.only != "reasoning":
        print_outcomes(options.data / "calls")


if __name__ == "__main__":
    main()
