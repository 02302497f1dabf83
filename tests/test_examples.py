import re

import pytest

from trajeval import evaluate, load_evaluator, read_references
from trajeval.examples import TOUR, example_case, example_cases, examples_folder

PASSES = [
    "bakery-own-words",
    "coat-second-route",
    "landmark-other-order",
    "leave-good",
    "memory-good",
    "refund-good",
    "cancellation-declined",
    "address-good",
]
# The outcome, the first error, the kind of a finding that blocks, and the steps that inherited the error.
FAILS = {
    "fibonacci-wrong-number": (False, 2, "wrong_fact", []),
    "bakery-slip": (False, 1, "false_arithmetic", [2, 3]),
    "bakery-forgot-cafe": (False, 1, "missing_step", [2]),
    "coat-lucky": (True, 0, "false_arithmetic", []),
    "train-false-sum": (False, 1, "false_arithmetic", [2]),
    "machu-picchu-wrong-hop": (False, 0, "wrong_fact", [1, 2]),
    "leave-old-document": (False, 1, "wrong_argument", []),
    "leave-guessed": (True, 0, "missing_step", []),
    "memory-still-plugged-in": (None, 1, "missing_step", []),
    "release-before-tests": (True, 2, "out_of_order", []),
    "release-cut-off": (False, 1, "run_error", []),
    "refund-whole-order": (False, 1, "wrong_argument", []),
    "refund-twice": (False, 2, "repeated_write", []),
    "refund-only-said": (False, 1, "missing_step", []),
    "refund-amount-untold": (False, 1, "missing_mention", []),
    "cancellation-refused-by-tool": (True, 0, "attempted_write", []),
    "dispute-kept": (False, 1, "extra_write", []),
    "meeting-wrong-day": (False, 1, "wrong_argument", [2, 3]),
}


@pytest.fixture(scope="module")
def results():
    return {case["id"]: load_evaluator("trajectory").invoke(case) for case in example_cases()}


@pytest.mark.parametrize("run_id", PASSES)
def test_a_good_run_passes(results, run_id):
    assert (results[run_id]["passed"], results[run_id]["first_error"]) == (True, None)


@pytest.mark.parametrize("run_id", FAILS)
def test_a_bad_run_fails_as_its_title_says(results, run_id):
    outcome, first_error, kind, inherited = FAILS[run_id]
    result = results[run_id]
    assert (result["passed"], result["outcome"], result["first_error"]) == (False, outcome, first_error)
    assert kind in [finding["kind"] for finding in result["findings"] if finding["blocking"]]
    assert [row["prediction"] for row in result["steps"] if row["verdict"] == "propagated"] == inherited


def test_every_run_is_checked_above_and_has_a_title():
    cases = example_cases()
    assert sorted(case["id"] for case in cases) == sorted([*PASSES, *FAILS])
    assert all(case["title"] and case["question"] and case["reference"] for case in cases)
    assert set(TOUR) <= {case["id"] for case in cases}


def test_every_reference_has_a_run_a_file_of_its_name_and_a_line_in_the_readme():
    tasks = {entry["task_id"] for entry in read_references(examples_folder())}
    assert len(tasks) >= 12
    assert tasks == {case["task_id"] for case in example_cases()}
    assert tasks == {path.stem for path in examples_folder().glob("*.yaml")}
    assert tasks == set(re.findall(r"`([\w-]+)\.yaml`", (examples_folder() / "README.md").read_text("utf-8")))


def test_the_folders_score_as_the_readme_says_from_anywhere(results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = evaluate(examples_folder() / "runs", references=examples_folder(), progress=False)
    assert {one["id"]: one["passed"] for one in report.results} == {key: one["passed"] for key, one in results.items()}


def test_examples_are_found_by_task_or_id_and_a_misspelling_gets_the_nearest():
    assert [case["id"] for case in example_cases("coat-discount")] == ["coat-second-route", "coat-lucky"]
    assert example_case("coat-lucky")["task_id"] == "coat-discount"
    with pytest.raises(ValueError, match="coat-discount"):
        example_cases("coat-discont")
    with pytest.raises(ValueError, match="coat-lucky"):
        example_case("coat-luck")
