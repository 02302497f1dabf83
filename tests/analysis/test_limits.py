import pytest

from trajeval import load_evaluator

STEP = "Look up order 61."
CALL = {"name": "get_order", "args": {"id": 61}}


@pytest.mark.parametrize("evaluator", ["trajectory", "step_similarity", "rouge"])
@pytest.mark.parametrize(("step", "count", "cause"), [(STEP, 3200, "3,200 prose steps"), (CALL, 501, "501 calls")])
def test_too_many_pairs_of_steps_are_refused(evaluator, step, count, cause):
    with pytest.raises(ValueError, match=f"agent_trajectory has {cause} .* past the limit"):
        load_evaluator(evaluator).invoke({"agent_trajectory": [step] * count, "reference": [STEP] * count})


def test_a_long_run_against_a_short_reference_is_scored():
    assert load_evaluator("trajectory").invoke({"agent_trajectory": [CALL] * 1000, "reference": [STEP]})["passed"]


def test_rouge_l_of_huge_texts_is_left_undefined_and_the_verdict_stands():
    run, reference = ([{"name": "run_code", "args": {"code": f"{edge} {'a ' * 201_000}{edge}"}}] for edge in "xy")
    case = {"agent_trajectory": run, "reference": reference}
    result = load_evaluator("trajectory").invoke(case)
    assert result["passed"] is False and result["metrics"]["rougeL"] is None and result["metrics"]["rouge1"] > 0.99
    with pytest.raises(ValueError, match="past ROUGE-L's limit"):
        load_evaluator("rouge").invoke(case)
