"""Evaluators as LangChain Runnables, and users' own evaluators."""

import asyncio
import pickle
import subprocess
import sys
from dataclasses import dataclass

import pytest
from langchain_core.agents import AgentAction
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langchain_core.tracers.context import collect_runs
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

from trajeval import Assessment, Evaluator, Finding, load_evaluator

CASE = {"agent_trajectory": ["get_order", "refund"], "reference": ["get_order", "refund"]}


def test_every_way_of_calling_gives_the_same_result():
    evaluator = load_evaluator("trajectory")
    result = evaluator.invoke(CASE)
    assert evaluator.batch([CASE, CASE]) == [result, result]
    assert asyncio.run(evaluator.ainvoke(CASE)) == result
    assert pickle.loads(pickle.dumps(evaluator)).invoke(CASE) == result
    assert (evaluator | (lambda scored: scored["score"])).invoke(CASE) == 1


def test_langchains_call_takes_actions_and_observations():
    arguments = {
        "prediction": "It is 12 degrees.",
        "input": "How warm is Oban?",
        "agent_trajectory": [(AgentAction("get_weather", {"city": "Oban"}, ""), "12 degrees")],
        "reference": "12",
    }
    evaluator = load_evaluator("trajectory")
    result = evaluator.evaluate_agent_trajectory(**arguments)
    assert (result["score"], result["outcome"]) == (1, True)
    assert asyncio.run(evaluator.aevaluate_agent_trajectory(**arguments)) == result


def test_callbacks_of_an_enclosing_chain_or_context_see_the_run():
    evaluator = load_evaluator("trajectory")
    with collect_runs() as collected:
        evaluator.invoke(CASE)
    assert [run.name for run in collected.traced_runs] == ["trajectory"]
    collector = RunCollectorCallbackHandler()
    RunnableLambda(lambda case: evaluator.invoke(case)).invoke(CASE, {"callbacks": [collector]})
    assert [run.name for run in collector.traced_runs[0].child_runs] == ["trajectory"]


def test_callbacks_see_the_result():
    class Keep(BaseCallbackHandler):
        def on_chain_end(self, outputs, **kwargs):
            self.score = outputs["score"]

    keep = Keep()
    load_evaluator("trajectory").batch([CASE], {"callbacks": [keep]})
    assert keep.score == 1


def test_batch_can_return_its_errors():
    good, bad = load_evaluator("trajectory").batch([CASE, {}], return_exceptions=True)
    assert good["passed"] is True
    assert isinstance(bad, ValueError)


@pytest.mark.parametrize(
    ("name", "options", "meant"),
    [
        ("trajectry", {}, "'trajectory'"),
        ("trajectory", {"readonly": []}, "'read_only'"),
        ("trajectory", {"order": "strct"}, "'strict'"),
        ("trajectory", {"args": {"f": {"a": "ignor"}}}, "'ignore'"),
        ("trajectory", {"args": {"f": {"a": {"tolerence": 1}}}}, "'tolerance'"),
        ("trajectory_match", {"mode": "inorder"}, "'in_order'"),
    ],
)
def test_a_misspelling_names_the_nearest_choice(name, options, meant):
    with pytest.raises(ValueError, match=f"Did you mean {meant}"):
        load_evaluator(name, **options)


def test_settings_name_tools_and_functions():
    @tool
    def get_order(order: int) -> str:
        """Fetch an order."""

    settings = load_evaluator("trajectory", agent_tools=[get_order], is_error=bool).invoke(CASE)["settings"]
    assert (settings["tools"], settings["is_error"]) == (["get_order"], "bool")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (True, ("scored", 1, True)),
        (0.25, ("scored", 0.25, None)),
        (None, ("not_evaluable", None, None)),
        ([Finding("too_long", 1, "high", True, "Step 2 is one too many.")], ("scored", 0, False)),
    ],
)
def test_a_function_is_an_evaluator(value, expected):
    result = load_evaluator(lambda case: value).invoke(CASE)
    assert (result["status"], result["score"], result["passed"]) == expected


def test_a_function_may_not_score_out_of_range():
    with pytest.raises(ValueError, match="from 0 to 1"):
        load_evaluator(lambda case: 7).invoke(CASE)


def test_a_subclass_is_an_evaluator_whose_fields_are_options():
    @dataclass(kw_only=True)
    class Brief(Evaluator):
        most: int = 5

        def assess(self, case):
            return Assessment(score=1.0, passed=len(case.steps) <= self.most)

    result = load_evaluator(Brief, most=1).invoke(CASE)
    assert (result["evaluator"], result["settings"]["most"], result["passed"]) == ("Brief", 1, False)


def test_scoring_calls_loads_no_heavy_library():
    program = (
        f"import sys, trajeval; trajeval.load_evaluator('trajectory').invoke({CASE});"
        "print(*{'pandas', 'nltk', 'ipywidgets', 'openai', 'scipy', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "\n"
