"""The invented references and runs that ship with the package."""

from pathlib import Path
from typing import Any

from trajeval.model.choices import unknown
from trajeval.readers.sources import read_cases, read_references
from trajeval.reports.references import ReferenceIndex

# The ids of a few runs that between them show what the analysis does, in the order in which to meet them.
TOUR = (
    "fibonacci-wrong-number",
    "bakery-slip",
    "coat-lucky",
    "refund-good",
    "refund-whole-order",
    "meeting-wrong-day",
)


def examples_folder() -> Path:
    """The folder of the example references. Their runs are in its subfolder `runs`."""
    package = Path(__file__).parents[1]
    # A wheel holds the folder inside the package, and a checkout beside it.
    return package / "references" if (package / "references").is_dir() else package.parent / "references"


def example_cases(task_id: str | None = None) -> list[dict[str, Any]]:
    """The example runs, or those of one task, each with its `reference` and a `title` that says what it shows."""
    references = ReferenceIndex(read_references(examples_folder()))
    cases = [references.join(case) for case in read_cases(examples_folder() / "runs")]
    tasks = [case["task_id"] for case in cases]
    if task_id is not None and task_id not in tasks:
        raise unknown("example task", task_id, dict.fromkeys(tasks))
    return [case for case in cases if task_id in (None, case["task_id"])]


def example_case(run_id: str) -> dict[str, Any]:
    """One example run by its `id`."""
    cases = {case["id"]: case for case in example_cases()}
    if run_id not in cases:
        raise unknown("example run", run_id, cases)
    return cases[run_id]
