import os
import pickle
import sys
from types import SimpleNamespace

import pytest

from trajeval import load_evaluator
from trajeval.judge import entailment

EXPECTED = "The courier left the parcel with the neighbour."
REWORDED = "The neighbour was given the parcel by the delivery driver."
CHANGED = "The courier took the parcel back to the depot."
SURE, DOUBTFUL = 0.995, 0.9


def prose(text, **more):
    return {"agent_trajectory": [text], "reference": [EXPECTED]} | more


def message(text):
    return {
        "agent_trajectory": [{"name": "send_message", "args": {"to": "ann", "text": text}}],
        "reference": [{"name": "send_message", "args": {"to": "ann", "text": EXPECTED}}],
    }


@pytest.fixture
def model(monkeypatch):
    """Stands in for transformers, and gives `answers` for the two directions of every pair."""

    def classify(pairs):
        classify.asked += pairs
        return [{"label": label, "score": score} for label, score in classify.answers]

    classify.asked, classify.answers = [], [("ENTAILMENT", SURE)] * 2
    classify.tokenizer = lambda ours, theirs, verbose: {"input_ids": f"{ours} {theirs}".split()}
    classify.model = SimpleNamespace(config=SimpleNamespace(label2id=["ENTAILMENT", "NEUTRAL", "CONTRADICTION"]))
    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace(pipeline=lambda task, name: classify))
    entailment._classifier.cache_clear()
    yield classify
    entailment._classifier.cache_clear()


@pytest.mark.parametrize("case", [prose, message])
@pytest.mark.parametrize(
    ("answers", "verdict", "passed"),
    [
        ([("ENTAILMENT", SURE), ("ENTAILMENT", SURE)], "match", True),
        ([("ENTAILMENT", SURE), ("NEUTRAL", SURE)], "unsure", None),
        ([("ENTAILMENT", SURE), ("ENTAILMENT", DOUBTFUL)], "unsure", None),
        ([("NEUTRAL", SURE), ("CONTRADICTION", SURE)], "mismatch", False),
        ([("CONTRADICTION", DOUBTFUL), ("CONTRADICTION", DOUBTFUL)], "unsure", None),
    ],
)
def test_only_a_sure_answer_settles_a_step(model, case, answers, verdict, passed):
    model.answers = answers
    result = load_evaluator("trajectory", nli="local").invoke(case(REWORDED))
    assert (result["steps"][0]["verdict"], result["passed"]) == (verdict, passed)
    assert model.asked == [{"text": REWORDED, "text_pair": EXPECTED}, {"text": EXPECTED, "text_pair": REWORDED}]


@pytest.mark.parametrize(("label", "reason"), [("CONTRADICTION", "It contradicts"), ("ENTAILMENT", "It and the")])
def test_the_diff_gives_the_reason_once(model, label, reason):
    model.answers = [(label, SURE)] * 2
    assert load_evaluator("trajectory", nli="local").invoke(message(REWORDED))._repr_html_().count(reason) == 1


def test_a_run_that_the_facts_decide_is_not_shown_to_the_model(model):
    case = prose(REWORDED, answer="4", reference={"agent_trajectory": [EXPECTED], "answer": "5"})
    assert load_evaluator("trajectory", nli="local").invoke(case)["passed"] is False
    assert model.asked == []


def test_a_pair_that_would_be_cut_stays_unsure(model):
    assert load_evaluator("trajectory", nli="local").invoke(message(f"{REWORDED} " * 60))["passed"] is None
    assert model.asked == []


def test_a_model_for_another_task_is_refused(model):
    model.model.config.label2id = ["POSITIVE", "NEGATIVE"]
    with pytest.raises(ValueError, match="labels entailment and contradiction"):
        load_evaluator("trajectory", nli="sentiment").invoke(prose(REWORDED))


def test_the_missing_extra_is_named(model, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ValueError, match='"nli" extra'):
        load_evaluator("trajectory", nli="local").invoke(prose(REWORDED))


@pytest.mark.parametrize(("options", "cause"), [({"nli": True}, "name or folder"), ({"llm": "m"}, "Pass one")])
def test_bad_options_are_refused(monkeypatch, options, cause):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
    with pytest.raises(ValueError, match=cause):
        load_evaluator("trajectory", **{"nli": "local"} | options)


@pytest.mark.skipif("TRAJEVAL_TEST_NLI" not in os.environ, reason="set TRAJEVAL_TEST_NLI to an NLI model's name")
@pytest.mark.parametrize("case", [prose, message])
def test_a_real_model_fails_a_changed_claim_and_not_a_rewording(case):
    evaluator = pickle.loads(pickle.dumps(load_evaluator("trajectory", nli=os.environ["TRAJEVAL_TEST_NLI"])))
    assert load_evaluator("trajectory").invoke(case(CHANGED))["passed"] is None
    assert evaluator.invoke(case(CHANGED))["passed"] is False
    assert evaluator.invoke(case(REWORDED))["passed"] is not False
