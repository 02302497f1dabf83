import pytest
from hypothesis import given
from hypothesis import strategies as st

from trajeval import load_evaluator


def measure(steps, reference):
    case = {"agent_trajectory": steps, "reference": {"agent_trajectory": reference}}
    return load_evaluator("step_similarity").invoke(case)


def test_the_score_is_the_mean_over_all_rows():
    result = measure(
        ["Open the valve", "The tank holds 40 litres"], ["Open the valve", "The tank holds 50 litres", "Log it"]
    )
    first, second, missing = result["steps"]
    assert (first["similarity"], missing["verdict"]) == (1, "missing")
    assert second["similarity"] == pytest.approx(0.75 * 3 / 4 + 0.25 * 4 / 5)
    assert result["score"] == pytest.approx((1 + second["similarity"]) / 3)
    assert result["metrics"]["lowest_similarity"] == second["similarity"]
    assert result["metrics"]["missing_steps"] == 1
    assert "Step 2" in result["reasoning"]
    assert (result["passed"], result["first_error"]) == (None, None)


def test_a_call_with_one_wrong_argument_is_partly_similar():
    ours, theirs = ({"name": "ship", "args": {"to": "Oban", "kg": kg}} for kg in (4, 5))
    assert 0 < measure([ours], [theirs])["score"] < 1


def test_unrelated_runs_score_zero():
    result = measure(["Feed the cat"], ["Open the valve"])
    assert (result["score"], result["metrics"]["paired_similarity"]) == (0, None)


STEPS = st.lists(
    st.sampled_from(["Open the valve", "Wait 5 minutes", "Wait 6 minutes", "It is so", "склад 12"]), max_size=5
)


@given(STEPS, STEPS)
def test_scores_are_bounded_and_one_against_itself(steps, reference):
    assert 0 <= measure(steps, reference)["score"] <= 1
    assert measure(steps, steps)["score"] == 1
