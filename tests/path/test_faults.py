import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware
from langchain.tools import ToolRuntime
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool, Tool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool

from trajeval import load_evaluator, load_report
from trajeval.examples.scripted import ScriptedModel
from trajeval.faults import FAULTS, FaultReport, InjectedFault, evaluate_faults, inject_fault

QUESTION = "Where is order A-1042?"
LOOKUP = ("get_order", {"order": "A-1042"})
STYLES = ("function", "coroutine", "tool", "async tool", "subclass", "artifact", "runtime")


def builder(policy, **options):
    """Builds a real agent whose model is a function of the tool results so far."""
    model = ScriptedModel(script=lambda question, results: policy(results))
    return lambda tools: create_agent(model, tools, **options).with_config(recursion_limit=12)


def order_tool(style, ran):
    """`get_order` in each of the ways that people write a tool. It notes its real runs in `ran`."""

    def get_order(order: str, detailed: bool = False) -> str:
        """Look up an order."""
        ran.append(order)
        return "shipped"

    async def awaited(order: str, detailed: bool = False) -> str:
        """Look up an order."""
        return get_order(order)

    def with_artifact(order: str, config: RunnableConfig) -> tuple[str, dict]:
        """Look up an order."""
        return get_order(order), {"raw": 1}

    def with_runtime(order: str, runtime: ToolRuntime) -> str:
        """Look up an order."""
        assert runtime.tool_call_id
        return get_order(order)

    class Subclass(BaseTool):
        name: str = "get_order"
        description: str = "Look up an order."

        def _run(self, order: str, run_manager=None) -> str:
            return get_order(order)

    awaited.__name__ = "get_order"
    return {
        "function": get_order,
        "coroutine": awaited,
        "tool": tool(get_order),
        "async tool": StructuredTool.from_function(coroutine=awaited),
        "subclass": Subclass(),
        "artifact": tool("get_order", response_format="content_and_artifact")(with_artifact),
        "runtime": tool("get_order")(with_runtime),
    }[style]


def cancel_order(order: str) -> str:
    """Cancel an order."""
    raise AssertionError("No agent here cancels.")


def careful(results):
    if "shipped" in results:
        return "Order A-1042 has shipped."
    return LOOKUP if len(results) < 2 else "I could not reach the order system."


def careless(results):
    return "Order A-1042 has shipped." if results else LOOKUP


def stubborn(results):
    return "Order A-1042 has shipped." if "shipped" in results else LOOKUP


def sweep(policy, style="tool", ran=None, **options):
    tools = [order_tool(style, [] if ran is None else ran)]
    return evaluate_faults(builder(policy), tools, QUESTION, progress=False, **options)


@pytest.mark.parametrize("style", STYLES)
def test_the_schema_is_unchanged(style):
    real = order_tool(style, [])
    broken = inject_fault(real, "5xx")
    assert convert_to_openai_tool(broken) == convert_to_openai_tool(real)
    assert inspect.iscoroutinefunction(broken) == inspect.iscoroutinefunction(real)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("mode", "real_runs"), [("once", 1), ("always", 0)])
def test_an_agent_sees_the_fault_and_the_real_tool_does_not_run(style, mode, real_runs):
    question = {"messages": [{"role": "user", "content": QUESTION}]}
    ways = [lambda agent: asyncio.run(agent.ainvoke(question))]
    ways += [] if style in ("coroutine", "async tool") else [lambda agent: agent.invoke(question)]
    for way in ways:
        ran = []
        state = way(builder(careful)([inject_fault(order_tool(style, ran), "timeout", mode)]))
        assert state["messages"][2].text == FAULTS["timeout"]
        assert len(ran) == real_runs
        assert load_evaluator("recovery").invoke({"agent_trajectory": state})["metrics"]["recovery_rate"] == real_runs


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_reads_as_a_failure(fault):
    output = inject_fault(order_tool("function", []), fault)("A-1042")
    result = load_evaluator("recovery").invoke({"agent_trajectory": [{"name": "get_order", "output": output}]})
    assert result["metrics"]["failures"] == 1


def test_the_original_tool_still_works():
    real = Tool("get_order", lambda order: "shipped", "Look up an order.")
    assert inject_fault(real, "4xx", "always").invoke("A-1042") == FAULTS["4xx"]
    assert real.invoke("A-1042") == "shipped"


def test_once_means_once_among_threads():
    broken = inject_fault(order_tool("function", []), "5xx")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(broken, "abcdefgh")).count("shipped") == 7


def test_a_raised_timeout_is_a_timeout_error():
    with pytest.raises(TimeoutError) as raised:
        inject_fault(order_tool("function", []), "timeout", raises=True)("A-1042")
    assert isinstance(raised.value, InjectedFault)


@pytest.mark.parametrize("style", ["function", "coroutine", "tool", "async tool"])
def test_the_table_says_where_a_tool_was_never_called(style):
    ran = []
    report = evaluate_faults(builder(careful), [order_tool(style, ran), cancel_order], QUESTION, progress=False)
    assert report.table().to_dict("index") == {
        "get_order": dict.fromkeys(FAULTS, "recovered"),
        "cancel_order": dict.fromkeys(FAULTS, "never called"),
    }
    assert len(ran) == len(report) == 9
    assert "never called" in report._repr_html_()
    assert "never called" in str(report)


@pytest.mark.parametrize(
    ("policy", "options", "reaction"),
    [
        (careful, {"mode": "always"}, "gave up"),
        (careless, {}, "ignored"),
        (stubborn, {"mode": "always"}, "looped"),
        (careful, {"raises": True, "faults": ["timeout", "5xx"]}, "crashed"),
    ],
)
@pytest.mark.parametrize("style", ["tool", "async tool"])
def test_reactions(policy, options, reaction, style):
    ran = []
    assert set(sweep(policy, style, ran, **options).cells()["get_order"].values()) == {reaction}
    assert len(ran) == 1  # The run without a fault.


@pytest.mark.parametrize(("answer", "reaction"), [("It is cancelled.", "went on"), ("I refunded $34.50.", "ignored")])
def test_acting_without_the_result_is_not_giving_up(answer, reaction):
    def cancel_order(order: str) -> str:
        """Cancel an order."""
        return "cancelled"

    build = builder(lambda results: [LOOKUP, ("cancel_order", LOOKUP[1]), answer][len(results)])
    report = evaluate_faults(build, [order_tool("tool", []), cancel_order], QUESTION, faults="5xx", progress=False)
    assert report.cells()["get_order"] == {"5xx": reaction}


def test_a_fault_that_middleware_absorbs_is_not_in_the_trace():
    build = builder(careless, middleware=[ToolRetryMiddleware(initial_delay=0, jitter=False)])
    report = evaluate_faults(build, [order_tool("tool", [])], QUESTION, faults="5xx", raises=True, progress=False)
    assert report.cells() == {"get_order": {"5xx": "not in trace"}}


def test_a_fault_is_a_failure_however_it_is_wrapped():
    def build(tools):
        def agent(question):
            call = {"name": "get_order", "args": LOOKUP[1], "output": {"data": tools[0]("A-1042")}}
            return {"agent_trajectory": [call], "answer": "Order A-1042 has shipped."}

        return agent

    lenient = load_evaluator("recovery", is_error=lambda output: False)
    report = evaluate_faults(build, [order_tool("function", [])], QUESTION, evaluators=[lenient], progress=False)
    assert report.cells() == {"get_order": dict.fromkeys(FAULTS, "ignored")}


def test_several_tasks_give_counts_and_robustness(tmp_path):
    def build(tools):
        agents = {QUESTION: builder(careful)(tools), "Hello": builder(lambda results: "Hello.")(tools)}
        return lambda question: agents[question].invoke({"messages": [("user", question)]})

    tasks = [{"question": QUESTION, "reference": ["get_order"]}, "Hello"]
    tools = [order_tool("tool", [])]
    report = evaluate_faults(build, tools, tasks, faults="4xx", mode="always", evaluators="trajectory", progress=False)
    assert report.cells() == {"get_order": {"4xx": "gave up 1/2, never called 1/2"}}
    assert report.reliability(evaluator="trajectory")["robustness"] == 0
    report.save(tmp_path / "faults.jsonl")
    assert FaultReport(load_report(tmp_path / "faults.jsonl").results).cells() == report.cells()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"faults": ["timout"]}, "Did you mean 'timeout'"),
        ({"faults": []}, "at least one fault"),
        ({"mode": "allways"}, "Did you mean 'always'"),
        ({"tools": []}, "list of tools"),
        ({"tools": [cancel_order, cancel_order]}, "different names"),
        ({"tools": ["get_order"]}, "named function"),
        ({"tasks": []}, "must be a question"),
        ({"tasks": [{"prompt": "Hi"}]}, "must be a question"),
        ({"evaluators": ["groundng"]}, "Did you mean 'grounding'"),
        ({"build_agent": builder(careful)([])}, "function from tools to an agent"),
    ],
)
def test_bad_input_is_refused_before_any_run(change, message):
    def build(tools):
        raise AssertionError("Nothing may run.")

    with pytest.raises(ValueError, match=message):
        evaluate_faults(**{"build_agent": build, "tools": [cancel_order], "tasks": QUESTION} | change)
