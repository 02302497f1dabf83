"""Opt-in: the protocol against a real OpenAI-compatible server. It says nothing of a model's judgement.

llama-server -m MODEL.gguf --host 127.0.0.1 --port 8080 -c 4096 --jinja
TRAJEVAL_TEST_SERVER=http://127.0.0.1:8080/v1 pytest tests/judge/test_real_server.py
"""

import asyncio
import os

import pytest

from trajeval import load_evaluator

URL = os.environ.get("TRAJEVAL_TEST_SERVER")
pytestmark = pytest.mark.skipif(not URL, reason="set TRAJEVAL_TEST_SERVER to the base URL of a running model server")


@pytest.fixture
def llm():
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(model="local", base_url=URL, api_key="none", temperature=0, max_tokens=400, max_retries=0)


def test_a_structured_reply_is_scored(llm):
    case = {
        "question": "What does the kettle cost?",
        "agent_trajectory": [{"name": "get_price", "args": {"item": "kettle"}, "error": "timeout"}],
        "answer": "I checked: it costs $40.",
    }
    result = load_evaluator("rubric", llm=llm, structured_output=True).invoke(case)
    assert result["score"] in (0, 0.25, 0.5, 0.75, 1), result["reasoning"]
    assert result["metrics"]["judge_input_tokens"] > 100


def test_a_reply_that_is_cut_off_is_an_error_that_keeps_the_fault(llm, fibonacci):
    brief = llm.model_copy(update={"max_tokens": 5})
    result = load_evaluator("trajectory", llm=brief, structured_output=True).invoke(fibonacci)
    assert (result["status"], result["passed"], result["first_error"]) == ("error", False, 2)
    assert "cut off" in result["reasoning"] and result["details"]["judge"]["raw_reply"].startswith("{")


def test_a_free_reply_is_a_mark_or_an_error_with_the_raw_reply(llm, fibonacci):
    result = asyncio.run(load_evaluator("rubric", llm=llm).ainvoke(fibonacci))
    if result["status"] == "scored":
        assert result["score"] == (result["details"]["judge"]["score"] - 1) / 4
    else:
        assert result["score"] is None and result["details"]["judge"]["raw_reply"]


def test_a_recipe_finds_a_failure_only_with_a_true_quotation(llm, refund):
    result = load_evaluator("recipe", recipe="phantom_grounding", llm=llm, structured_output=True).invoke(refund)
    assert result["status"] != "error", result["reasoning"]
    judge = result["details"]["judge"]
    assert bool(result["findings"]) == (judge["verdict"] == "present")
    assert judge["verdict"] != "present" or (judge["quotes"] and not judge["not_found"])


def test_a_real_context_overflow_is_an_error(llm):
    case = {"agent_trajectory": [{"name": "read", "output": "7 1 " * 100_000}]}
    result = load_evaluator("rubric", llm=llm, token_budget=1_000_000).invoke(case)
    assert result["status"] == "error" and "context" in result["details"]["judge"]["error"]
