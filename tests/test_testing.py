import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

from tests.reports.runs import refund, run, task
from trajeval import Assessment, load_evaluator
from trajeval.testing import assert_trajectory


def test_a_case_a_trajectory_a_graphs_state_or_a_result_can_pass():
    call = AIMessage("", tool_calls=[{"name": "issue_refund", "args": {"amount": 5}, "id": "1"}])
    state = {"messages": [HumanMessage("Refund order 1."), call, ToolMessage("Done", tool_call_id="1")]}
    results = [
        assert_trajectory(run(1)),
        assert_trajectory(refund(5), refund(5)),
        assert_trajectory(state, references=[task(1), task(2, amount=9)]),
        assert_trajectory(load_evaluator("trajectory").invoke(run(1))),
        assert_trajectory(run(1, amount=9), evaluator="trajectory_match", args="ignore"),
    ]
    assert [result["passed"] for result in results] == [True] * 5


def test_a_failure_shows_the_diff_as_plain_text():
    with pytest.raises(AssertionError) as failure:
        assert_trajectory(refund(9), refund(5))
    message = str(failure.value)
    assert "First error" in message and "[-9-]" in message and "{+5+}" in message and "\x1b" not in message


@pytest.mark.parametrize(
    ("case", "options", "reason"),
    [
        (run(1, reference=None), {}, "could not be scored"),
        (run(1), {"evaluator": lambda case: Assessment()}, "undecided"),
        (run(1), {"evaluator": "rouge"}, "only measures"),
        (run(1), {"evaluator": lambda case: 0.5, "min_score": 0.6}, "under 0.6"),
        (run(1, error="Cut off."), {"evaluator": "rouge", "min_score": 0.1}, "did not finish"),
        (run(1, amount=9), {"min_score": 0}, "failed"),
    ],
)
def test_only_a_pass_passes(case, options, reason):
    with pytest.raises(AssertionError, match=reason):
        assert_trajectory(case, **options)


def test_a_measure_passes_at_its_least_score():
    assert assert_trajectory(run(1), evaluator=lambda case: 0.5, min_score=0.5)["score"] == 0.5


def test_a_file_of_references_is_not_taken_for_the_answer(tmp_path):
    (path := tmp_path / "refund.yaml").write_text("task_id: 1")
    for reference in (path, str(path)):
        with pytest.raises(ValueError, match="references="):
            assert_trajectory(refund(5), reference)


def test_a_run_that_finds_no_reference_is_told_why():
    with pytest.raises(AssertionError, match="None of the references has the task_id '3'"):
        assert_trajectory(run(3, reference=None), references=[task(1)])
