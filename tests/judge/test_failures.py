"""A failure of the model is never a score, and never shows a key."""

import asyncio
import json
import logging
import pickle
import traceback

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.language_models import FakeListChatModel

from tests.loopback import KEY, Scripted
from trajeval import draft_recipe, evaluate, load_evaluator

FAILURES = {
    "timeout": (Scripted("late", delay=30), "timed out", None),
    "refusal": (Scripted(None, refusal="I cannot help with that."), "refused", "I cannot help with that."),
    "refusal in words": (Scripted("Sorry, I won't grade this."), "no JSON object", "Sorry, I won't grade this."),
    "overflow": (
        Scripted("maximum context length is 8 tokens", 400, "context_length_exceeded"),
        "context length",
        None,
    ),
    "server error": (Scripted("The engine fell over.", 500), "fell over", None),
    "filtered": (Scripted("", finish_reason="content_filter"), "content filter", ""),
    "empty": (Scripted(""), "empty", ""),
    "cut off": (Scripted('{"reasoning": "a", "score": 5}', finish_reason="length"), "cut off", ...),
    "no score": (Scripted('{"reasoning": "Fine."}'), "`score`", ...),
    "no reasoning": (Scripted('{"score": 4}'), "`reasoning`", ...),
    "30": (Scripted('{"reasoning": "Fine.", "score": 30}'), "<= 5", ...),
    "0": (Scripted('{"reasoning": "Fine.", "score": 0}'), ">= 1", ...),
    "4.7": (Scripted('{"reasoning": "Fine.", "score": 4.7}'), "got `float`", ...),
    "true": (Scripted('{"reasoning": "Fine.", "score": true}'), "got `bool`", ...),
    "score twice": (Scripted('{"reasoning": "Fine.", "score": 1, "score": 5}'), "twice", ...),
    "two answers": (Scripted('{"reasoning": "a", "score": 1} {"reasoning": "b", "score": 5}'), "several", ...),
    "broken around": (Scripted('{"a": oops, "b": {"reasoning": "a", "score": 5}}'), "does not parse", ...),
}


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_is_an_error_that_keeps_what_was_computed(serve, fibonacci, failure, asynchronous):
    reply, cause, raw = FAILURES[failure]
    evaluator = load_evaluator("trajectory", llm=serve(reply).model(timeout=0.1 if reply.delay else 30))
    result = asyncio.run(evaluator.ainvoke(fibonacci)) if asynchronous else evaluator.invoke(fibonacci)
    offline = load_evaluator("trajectory").invoke(fibonacci)
    assert (result["status"], result["score"], result["passed"], result["first_error"]) == ("error", None, False, 2)
    assert cause in result["details"]["judge"]["error"] and cause in result["reasoning"]
    assert result["details"]["judge"]["raw_reply"] == (reply.content if raw is ... else raw)
    assert result["steps"] == offline["steps"]
    assert result["metrics"].items() >= offline["metrics"].items()


def test_a_good_run_does_not_pass_after_an_error(serve, refund):
    result = load_evaluator("trajectory", llm=serve("Hm.").model()).invoke(refund)
    assert (result["status"], result["passed"], result["outcome"]) == ("error", None, True)


def test_a_429_is_retried_by_the_model_itself(serve, fibonacci):
    server = serve(Scripted("Slow down.", 429), {"reasoning": "Fine.", "score": 3})
    assert load_evaluator("rubric", llm=server.model(max_retries=1)).invoke(fibonacci)["score"] == 0.5
    assert len(server.requests) == 2


@given(st.text(alphabet='{}[]":,\\ 5score', max_size=40) | st.text(max_size=40))
def test_no_reply_without_reasoning_is_a_score_or_a_crash(reply):
    result = load_evaluator("rubric", llm=FakeListChatModel(responses=[reply])).invoke({"agent_trajectory": ["a b"]})
    assert (result["status"], result["score"]) == ("error", None)


@pytest.mark.parametrize("unit", ['{"', '{"a":', '\\"', "{ ", '{"a": 1}', "\\"])
def test_a_huge_malformed_reply_is_an_error(unit):
    model = FakeListChatModel(responses=['{"' + unit * 100_000])
    assert load_evaluator("rubric", llm=model).invoke({"agent_trajectory": ["a b"]})["status"] == "error"


ECHOES = [
    Scripted(f"Incorrect API key provided: {KEY}.", 401),
    Scripted(f"{'x' * 960} {KEY}", 500),
    Scripted(f"Your key is {KEY}"),
    Scripted(None, refusal=f"Not with {KEY}"),
    {"reasoning": f"I was called with {KEY}.", "score": 3},
]


@pytest.mark.parametrize("echo", ECHOES)
@pytest.mark.parametrize("way", ["name", "model", "wrapped", "function", "header"])
def test_an_echoed_key_reaches_nothing(serve, fibonacci, monkeypatch, caplog, tmp_path, way, echo):
    server = serve(echo)
    if way == "name":
        (tmp_path / ".env").write_text(f"OPENAI_API_KEY={KEY}\nOPENAI_BASE_URL={server.url}\n")
    llm = {
        "name": lambda: "scripted",
        "model": server.model,
        "wrapped": lambda: server.model().bind(seed=1).with_fallbacks([server.model()]),
        "function": lambda: server.model(api_key=lambda: KEY),
        "header": lambda: server.model(api_key="unused", default_headers={"Authorization": f"Bearer {KEY}"}),
    }[way]()
    caplog.set_level(logging.INFO)
    evaluator = load_evaluator("rubric", llm=llm)
    result = evaluator.invoke(fibonacci)
    assert server.keys[0] == KEY
    assert KEY[:12] not in json.dumps(result) + repr(evaluator) + str(result) + caplog.text


def test_a_key_is_in_no_report_exception_or_pickle(serve, fibonacci, monkeypatch):
    server = serve(Scripted(f"Bad key {KEY}, also known as sk-proj-****abcd", 401))
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    evaluator = load_evaluator("rubric", llm="scripted")
    with pytest.raises(ValueError, match="401") as raised:
        draft_recipe(fibonacci, llm="scripted")
    seen = "".join(traceback.format_exception(raised.value)) + str(pickle.dumps(evaluator))
    seen += json.dumps(list(evaluate([fibonacci], [evaluator], progress=False).results))
    assert KEY not in seen and "abcd" not in seen


def test_a_stand_in_key_does_not_eat_the_reasoning(serve, fibonacci):
    model = serve({"reasoning": "There are none.", "score": 3}).model(api_key="none")
    assert load_evaluator("rubric", llm=model).invoke(fibonacci)["reasoning"] == "There are none."


def test_a_key_given_as_the_model_is_not_repeated():
    with pytest.raises(ValueError, match="OPENAI_API_KEY") as raised:
        load_evaluator("rubric", llm="sk-proj-0123456789")
    assert "0123456789" not in str(raised.value)
