import json

import pytest
from langchain_core.language_models import FakeListChatModel

from tests.test_cases import CASES
from trajeval import load_evaluator


def note(text):
    return {"name": "send_message", "args": {"to": "ana", "body": text}}


REWORDED_WRITE = {
    "agent_trajectory": [note("Our meeting has been moved, please check your calendar")],
    "reference": [note("The meeting was rescheduled, so have a look at the new invitation")],
}
REWORDED_PROSE = {
    "answer": "blue",
    "agent_trajectory": ["Sunlight holds every colour", "Air bounces short waves around the sky", "So the sky is blue"],
    "reference": {
        "answer": "blue",
        "agent_trajectory": ["Sunlight holds every colour", "Air scatters short waves most", "So the sky is blue"],
    },
}


def judged(server, case):
    return load_evaluator("trajectory", llm=server.model()).invoke(case)


def settles(step, verdict, score=3, **more):
    return {"reasoning": "As listed.", "score": score, "steps": [{"step": step, "verdict": verdict, **more}]}


def test_the_model_sees_the_alignment_and_its_top_mark_passes_no_fault(serve, fibonacci):
    server, offline = serve(settles(3, "correct", score=5)), load_evaluator("trajectory").invoke(fibonacci)
    result = judged(server, fibonacci)
    material = server.requests[0]["messages"][1]["content"]
    assert "mismatch: step 3 with reference step 3" in material and "The outcome is wrong." in material
    assert json.dumps(offline["findings"][0]["message"], ensure_ascii=False)[1:-1] in material
    assert (result["score"], result["passed"], result["first_error"]) == (1, False, 2)
    assert result["metrics"]["computed_score"] == result["metrics"]["f1"] == offline["score"]
    assert offline["reasoning"] in result["reasoning"] and "As listed." in result["reasoning"]


def test_a_low_mark_fails_no_run(serve, refund):
    result = judged(serve(settles(1, "wrong", score=1)), refund)
    assert (result["score"], result["passed"], result["first_error"]) == (0, True, None)
    assert [(finding["kind"], finding["blocking"]) for finding in result["findings"]] == [("judge_concern", False)]


@pytest.mark.parametrize(
    ("reply", "verdict", "passed", "first_error"),
    [
        (settles(1, "correct"), "match", True, None),
        (settles(1, "wrong", quote="check your calendar"), "mismatch", False, 0),
        (settles(1, "wrong", quote="the meeting is cancelled"), "unsure", None, None),
        (settles(1, "unclear"), "unsure", None, None),
        ({"reasoning": "Perfect.", "score": 5}, "unsure", None, None),
    ],
)
def test_an_unsure_write_is_settled_with_its_outcome(serve, reply, verdict, passed, first_error):
    result = judged(serve(reply), REWORDED_WRITE)
    assert [row["verdict"] for row in result["steps"]] == [verdict]
    assert (result["passed"], result["outcome"], result["first_error"]) == (passed, passed, first_error)
    assert ("did not settle step 1" in result["reasoning"]) == (passed is None)


def test_prose_settled_as_wrong_makes_a_right_answer_lucky(serve):
    assert load_evaluator("trajectory").invoke(REWORDED_PROSE)["steps"][1]["verdict"] == "unsure"
    result = judged(serve(settles(2, "wrong", score=5, reason="Air does not bounce.")), REWORDED_PROSE)
    assert (result["outcome"], result["passed"], result["first_error"]) == (True, False, 1)
    assert result["steps"][1]["details"]["settled_by"] == "model"
    assert "Air does not bounce." in result["findings"][0]["message"]


def test_a_verdict_holds_only_against_the_reference_that_the_model_saw(serve):
    other = [note("Sorry, the meeting takes place elsewhere")]
    server = serve(settles(1, "wrong"))
    result = judged(server, REWORDED_WRITE | {"reference": {"any_of": [REWORDED_WRITE["reference"], other]}})
    assert result["reference"]["agent_trajectory"][0]["args"]["body"] in server.requests[0]["messages"][1]["content"]


def test_no_model_settles_arguments_that_were_not_recorded(serve):
    result = judged(serve(settles(1, "correct")), REWORDED_WRITE | {"agent_trajectory": ["send_message"]})
    assert (result["steps"][0]["verdict"], result["passed"]) == ("unsure", None)


def test_a_model_that_approves_of_everything_rescues_no_failed_example():
    steps = [{"step": step, "verdict": "correct"} for step in range(1, 30)]
    llm = FakeListChatModel(responses=[json.dumps({"reasoning": "All good.", "score": 5, "steps": steps})])
    failed = [one for one in CASES if one["evaluator"] == "trajectory" and one["expect"].get("passed") is False]
    results = [load_evaluator("trajectory", llm=llm, **one.get("options", {})).invoke(one["case"]) for one in failed]
    assert {(result["score"], result["passed"]) for result in results} == {(1, False)}


@pytest.mark.parametrize("name", ["trajectory", "rubric"])
@pytest.mark.parametrize(("error", "passed"), [(None, None), ("Out of memory", False)])
def test_without_a_reference_the_rubric_alone_scores_and_a_crash_still_blocks(serve, name, error, passed):
    result = load_evaluator(name, llm=serve().model()).invoke({"agent_trajectory": ["Two and two"], "error": error})
    assert (result["status"], result["score"], result["passed"]) == ("scored", 0.75, passed)


def test_criteria_need_a_model():
    with pytest.raises(ValueError, match="need llm="):
        load_evaluator("trajectory", criteria="Be brief")
