"""Runs every tutorial, and then checks in the same kernel that what its prose says is still so."""

import re

import nbformat
import pytest

from notebooks.refresh import TUTORIALS, WIDGET_VIEW, execute
from tests.loopback import KEY, Loopback

HELPERS = """
def verdicts_of(result):
    return [row["verdict"] for row in result["steps"]]

def reactions(report):
    return {cell for row in report.cells().values() for cell in row.values()}
"""
CLAIMS = {
    "01-quickstart": """
assert result["first_error"] == 2 and verdicts_of(result) == ["match", "unsure", "mismatch"]
assert refund["first_error"] == 2 and "82.9" in refund["reasoning"] and "result of step 2" in refund["reasoning"]
assert len(report.filter(passed=False)) > len(report) / 2
assert corrected["passed"]
lucky = evaluator.invoke(fibonacci | {"answer": "5"})
assert (lucky["outcome"], lucky["passed"]) == (True, False)
""",
    "02-overlap-and-errors": """
assert list(scores.passed) == [True, False] and scores["ROUGE-L"].diff().iloc[1] > 0.3
assert list(sentences.verdict) == ["mismatch"] * 4 + ["match"] and sentences["ROUGE-L"].idxmin() == 4
assert verdicts_of(spread) == verdicts_of(meeting) == ["match", "mismatch", "propagated", "propagated"]
assert verdicts_of(twice) == ["match", "mismatch", "propagated", "mismatch"]
assert meeting["first_error"] == 1
""",
    "03-langchain-agent": """
assert first["passed"]
assert [one["passed"] for one in report.results] == [True, False, True, True]
assert "82.9" in failure["reasoning"]
""",
    "04-writing-references": """
def passing(editor):
    return {one["id"].removeprefix("refund-") for one in editor.rescore().results if one["passed"]}

all_good = {"good", "good-brief", "good-thorough"}
assert passing(editor) == all_good and len(runs) == 7
assert passing(edit_reference(good, runs)) == all_good - {"good-brief"}
assert passing(edit_reference(good, runs).optional(2).ignore(3, "note")) == all_good | {"amount-untold"}
assert overlap["recall"] == overlap["precision"] == 2 / 3
assert (table.ours.sum(), table.theirs.sum(), either.either.sum()) == (3, 1, 3)
theirs["agent_trajectory"][1] = {"name": "get_refund_policy", "optional": True}
assert list(verdicts(ours=ours, theirs=theirs).query("ours != theirs").index) == ["refund-amount-untold"]
""",
    "05-right-answer-wrong-path": """
assert [finding["kind"] for finding in lucky["coat-lucky"]["findings"]].count("false_arithmetic") == 2
assert "attempted_write" in [finding["kind"] for finding in lucky["cancellation-refused-by-tool"]["findings"]]
assert grounding["passed"] is False
assert (rules["passed"], rules["first_error"]) == (False, 1)
unchecked["agent_trajectory"][0]["args"]["order_id"] = "A-1042"
assert spec.invoke(unchecked)["passed"]
""",
    "06-breaking-tools": """
assert clean["passed"]
assert reactions(hasty_report) == {"ignored"}
assert reactions(stubborn_report) == reactions(blip) == {"recovered"}
assert reactions(outage) == {"looped"}
assert reactions(long_outage) == {"gave up"}
""",
    "07-traces-and-comparisons": """
assert len(runs) == 180 and {one["status"] for one in old.results + new.results} == {"scored"}
assert comparison.interval[1] < 0 and comparison.fixed
assert by_class.v2.address > by_class.v1.address and by_class.v2.refund < by_class.v1.refund
assert list(causes.loc[0, ["tool", "argument"]]) == ["issue_refund", "amount"]
assert example["agent_trajectory"][example["first_error"]]["args"]["amount"] == orders[example["task_id"]]["total"]
""",
    "08-adding-a-judge": """
assert isinstance(llm, RunnableLambda)
assert (offline["passed"], judged["passed"]) == (None, True)
assert [one["id"] for one in calibration.disagreements["model alone"]] == bad
assert not calibration.disagreements["code and model"]
case["agent_trajectory"][1]["args"]["text"] = "The parcel was lost at the depot."
assert with_judge.invoke(case)["passed"]
""",
}
DEBRIS = re.compile(r"/(?:tmp|home|root|work|Users|var)/|[A-Z]:\\\\|ipykernel_\d|Warning|run/s| at 0x")

tutorials = pytest.mark.parametrize("path", TUTORIALS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def assert_clean(notebook):
    assert "widgets" not in notebook.metadata
    for output in outputs(notebook):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert WIDGET_VIEW not in output.get("data", {})
        assert not DEBRIS.search(str(output))


def test_there_are_eight_tutorials():
    assert [path.stem for path in TUTORIALS] == list(CLAIMS)


@tutorials
def test_a_tutorial_runs_without_a_key_and_shows_what_it_says(path, monkeypatch):
    with Loopback() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(HELPERS + CLAIMS[path.stem]))
        execute(notebook)
    assert server.requests == []
    assert_clean(notebook)


@tutorials
def test_a_tutorial_is_saved_with_clean_outputs_and_live_links(path):
    notebook = nbformat.read(path, as_version=4)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert outputs(notebook)
    assert_clean(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert "## Try it" in prose
    assert [link for link in re.findall(r"\]\(([^)#]+)", prose) if not (path.parent / link).exists()] == []


def test_the_judge_tutorial_uses_a_real_model_when_a_key_is_set():
    notebook = nbformat.read(TUTORIALS[-1], as_version=4)
    assert "replies are scripted" in str(outputs(notebook))
    with Loopback() as server:
        execute(notebook, server.environment)
    assert 30 <= len(server.requests) <= 50
    shown = str(outputs(notebook))
    assert "The judge is a real model" in shown
    assert "scripted" not in shown.lower()
    assert KEY not in shown
