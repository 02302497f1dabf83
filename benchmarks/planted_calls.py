"""Plants one fault that the default rules block in each passing real run, and counts how often it is blamed.

Usage: python benchmarks/planted_calls.py DATA_FOLDER
"""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

from labelled import data_parser, read_set

from trajeval import Result, load_evaluator
from trajeval.analysis.calls.catalog import Catalog
from trajeval.calibration.plants import Plant, plant_errors
from trajeval.readers.canonical import case_to_dict
from trajeval.readers.case import read_case

KINDS = ("change_argument", "drop_call", "repeat_write", "swap_order")


def swap_order(data: dict[str, Any]) -> list[Plant]:
    """A write changes places with the call of another tool that the reference puts just ahead of it."""
    case, catalog = read_case(data), Catalog()
    copy = case_to_dict(case)
    steps = copy["agent_trajectory"]
    made = [
        (step.get("name"), step.get("args")) if "name" in step and catalog.failure(read) is None else None
        for step, read in zip(steps, case.steps, strict=True)
    ]
    for ahead, write in pairwise(case.references[0].steps):
        pair = [(ahead.name, ahead.args), (write.name, write.args)]
        if ahead.name != write.name and catalog.changes_state(write) and all(made.count(one) == 1 for one in pair):
            first, second = map(made.index, pair)
            steps[first], steps[second] = steps[second], steps[first]
            return [Plant("swap_order", copy, first, f"Swapped {ahead.name} and {write.name}.")]
    return []


def is_blamed(plant: Plant, result: Result) -> bool:
    if plant.kind != "drop_call":
        return bool(result["first_error"] == plant.step)
    # A dropped call has no step of its own, so it must be what the first error is blamed for.
    return any(
        finding["kind"] == "missing_step"
        and finding["step"] == result["first_error"]
        and finding["evidence"]["tool"] in plant.description
        for finding in result["findings"]
    )


def measure(folder: Path, name: str) -> None:
    evaluator = load_evaluator("trajectory")
    planted: Counter[str] = Counter()
    blamed: Counter[str] = Counter()
    for case in read_set(folder, name):
        if case["label"]["success"] and evaluator.invoke(case)["passed"]:
            for plant in plant_errors(case, KINDS[:3]) + swap_order(case):
                planted[plant.kind] += 1
                blamed[plant.kind] += is_blamed(plant, evaluator.invoke(plant.case))
    for kind in KINDS:
        print(f"{name:<14}{kind:<18}{blamed[kind]:>4} of {planted[kind]}")


if __name__ == "__main__":
    data = data_parser(__doc__).parse_args().data
    for name in ("tau_airline", "workbench"):
        measure(data / "calls", name)
