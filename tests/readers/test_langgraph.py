import json

import pytest
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from tests.readers.samples import asks, calls_of, canonical, returns
from trajeval import load_evaluator, read_cases


class State(MessagesState):
    topic: str


def chain(**nodes):
    graph = StateGraph(State).add_sequence(list(nodes.items()))
    return graph.add_edge(START, next(iter(nodes)))


def support(**options):
    call = {"id": "1", "name": "refund", "args": {"order": 7}}
    billing = chain(
        model=lambda _: {"messages": [AIMessage("", tool_calls=[call])]},
        tools=lambda _: {"messages": [ToolMessage("ok", tool_call_id="1")]},
    )
    return chain(
        route=lambda _: {"topic": "billing"},
        billing=billing.compile(),
        log=lambda _: None,
        reply=lambda _: {"messages": [("ai", "Refunded")]},
    ).compile(**options)


QUESTION = {"messages": [("user", "Refund order 7")]}
PATH = ["route", "billing:model", "refund", "billing:tools", "billing", "log", "reply"]


@pytest.mark.parametrize(
    "options",
    [{"stream_mode": "updates"}, {"stream_mode": ["updates", "values"]}, {"stream_mode": "updates", "version": "v2"}],
)
def test_updates_are_the_node_path_with_each_call_once(options):
    chunks = list(support().stream(QUESTION, subgraphs=True, **options))
    case = canonical(chunks)
    assert calls_of(case) == PATH
    assert calls_of(case, "output")[0:3:2] == [("route", {"topic": "billing"}), ("refund", "ok")]
    assert case["answer"] == "Refunded"
    assert read_cases(json.loads(json.dumps(chunks, default=dumpd)))[0]["agent_trajectory"] == case["agent_trajectory"]


def test_without_subgraphs_their_calls_are_still_there():
    chunks = list(support().stream(QUESTION, stream_mode="updates"))
    assert calls_of(canonical(chunks)) == ["route", "billing", "refund", "log", "reply"]
    case = {"agent_trajectory": chunks, "reference": ["route", "billing", "reply"]}
    assert load_evaluator("trajectory_match", mode="in_order").invoke(case)["passed"] is True


def test_an_agents_loop_passes_against_its_calls_or_its_nodes():
    chunks = [
        {"model": {"messages": [asks(("1", "get_order", {"order": 7}))]}},
        {"tools": {"messages": [returns("1", "ok")]}},
        {"model": {"messages": [{"role": "assistant", "content": "Done"}]}},
    ]
    for reference in ([{"name": "get_order", "args": {"order": 7}}], ["model", "tools", "model"]):
        result = load_evaluator("trajectory").invoke({"agent_trajectory": chunks, "reference": reference})
        assert result["passed"] is True, result["reasoning"]


def test_a_retry_is_kept_and_a_repeated_history_is_not():
    call, result = asks(("1", "f", {})), returns("1", "no")
    retried = [{"model": {"messages": [call]}}, {"tools": {"messages": [result]}}] * 2
    assert calls_of(canonical(retried)).count("f") == 2
    repeated = [{"model": {"messages": [call]}}, {"tools": {"messages": [call, result]}}]
    assert calls_of(canonical(repeated), "output") == [("model", None), ("f", "no"), ("tools", None)]


def test_state_in_each_wrapper():
    graph, config = support(checkpointer=InMemorySaver()), {"configurable": {"thread_id": "1"}}
    output = graph.invoke(QUESTION, config, version="v2")
    for state in (output, output.value, graph.get_state(config)):
        assert calls_of(canonical(state), "output") == [("refund", "ok")]


@pytest.mark.parametrize("options", [{"stream_mode": "values"}, {"stream_mode": ["values"]}])
def test_other_stream_modes_are_refused(options):
    with pytest.raises(ValueError, match="updates"):
        canonical(list(support().stream(QUESTION, **options)))


def test_a_call_written_under_its_name_is_no_reference_that_accepts_anything():
    with pytest.raises(ValueError, match="get_order"):
        canonical([], reference=[{"get_order": {"order": 7}}])
