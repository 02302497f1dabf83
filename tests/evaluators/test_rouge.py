import pytest

from trajeval import load_evaluator


def measure(steps, reference, **options):
    return load_evaluator("rouge", **options).invoke({"agent_trajectory": steps, "reference": reference})


def test_each_step_has_its_own_figures_and_the_run_has_no_verdict():
    result = measure(["open the valve", "the pump is off"], ["open the valve", "the pump is on"])
    assert [row["details"]["rougeL"] for row in result["steps"]] == [1, 0.75]
    assert result["score"] == result["metrics"]["rougeL"] == pytest.approx(6 / 7)
    assert (result["passed"], result["first_error"], result["findings"]) == (None, None, [])


def test_a_missing_step_scores_zero():
    result = measure(["open the valve"], ["open the valve", "write a report"])
    assert [row["details"]["rouge1"] for row in result["steps"]] == [1, 0]
    assert result["score"] == pytest.approx(2 / 3)


def test_an_optional_step_that_was_left_out_costs_nothing():
    assert measure(["open the valve"], ["open the valve", {"text": "write a report", "optional": True}])["score"] == 1


def test_a_call_is_its_name_and_arguments_in_any_key_order():
    ours, theirs = ({"name": "ship", "args": args} for args in ({"to": "Oban", "kg": 4}, {"kg": 5, "to": "Oban"}))
    assert measure([ours], [theirs])["score"] == pytest.approx(0.8)


def test_the_reference_with_the_highest_score_counts():
    result = measure(["the pump is off"], {"any_of": [{"answer": "off"}, ["a fan is off"], ["the pump is on"]]})
    assert (result["score"], result["reference"]["agent_trajectory"]) == (0.75, ["the pump is on"])


def test_stemming_is_an_option():
    assert measure(["the pumps started"], ["the pump starts"])["score"] == pytest.approx(1 / 3)
    assert measure(["the pumps started"], ["the pump starts"], stemmer=True)["score"] == 1
    with pytest.raises(ValueError, match="stemmer"):
        load_evaluator("rouge", stemmer="no")


@pytest.mark.parametrize("steps", [[], ["👍 !"], ["打开仓库的门"], [{"name": "scan", "args": {}}]])
def test_a_run_against_itself_scores_one(steps):
    assert measure(steps, {"agent_trajectory": steps})["score"] == 1


@pytest.mark.parametrize("reference", [None, {"answer": "5"}])
def test_without_reference_steps_there_is_no_score(reference):
    result = measure(["it is 5"], reference)
    assert (result["status"], result["score"]) == ("not_evaluable", None)
