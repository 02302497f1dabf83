import json
import random

import pandas as pd
import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

from tests.readers.samples import SAME_RUN, asks, calls_of, canonical, model_span, returns, span, tool_span, write_lines
from trajeval import evaluate, load_evaluator, read_cases
from trajeval.readers.documents import load_document

KIND = "openinference.span.kind"
USER, DONE = {"role": "user", "content": "Refund 7"}, {"role": "assistant", "content": "Done"}
REFUND = [{"name": "refund", "args": {"order": 7}}]
DUMPED = load_document(SAME_RUN / "openinference_to_json.jsonl")


def test_the_order_of_export_and_repeats_do_not_matter():
    shuffled = random.Random(1).sample(DUMPED * 2, 2 * len(DUMPED))
    assert canonical(shuffled) == canonical(DUMPED)


@pytest.mark.parametrize("lost", ["TOOL", "CHAIN", "AGENT"])
def test_one_side_of_a_trace_is_enough(lost):
    case = canonical([one for one in DUMPED if one["attributes"][KIND] != lost])
    assert calls_of(case, "args", "group") == calls_of(canonical(DUMPED), "args", "group")
    assert "R-77" in calls_of(case, "output")[3][1]


def test_a_bare_argument_with_no_name_to_recover_is_unrecorded():
    case = canonical([one for one in DUMPED if one["attributes"][KIND] != "LLM"])
    assert dict(calls_of(case, "args"))["get_order"] is None


def test_calls_of_one_tool_join_by_their_arguments():
    reply = asks((None, "get", {"n": 1}), (None, "get", {"n": 2}))
    spans = [
        model_span("m", 0, reply),
        tool_span("b", "get", 1, {"n": 2}, "two"),
        tool_span("a", "get", 2, {"n": 1}, "one"),
    ]
    assert calls_of(canonical(spans), "output", "span_id", "tokens") == [
        ("get", "one", "a", 50),
        ("get", "two", "b", 50),
    ]


def test_what_ran_counts_where_it_differs_from_what_was_asked():
    spans = [
        model_span("m", 0, asks(("1", "refund", {"order": 7}))),
        tool_span("a", "refund", 1, {"order": 8}, "ok", "1"),
    ]
    assert calls_of(canonical(spans), "args") == [("refund", {"order": 8})]


def test_a_call_or_a_reply_that_is_recorded_twice_counts_once():
    reply = asks(("1", "refund", {"order": 7}))
    spans = [
        model_span("outer", 0, reply, end=0.9),
        model_span("inner", 0.1, reply, parent="outer"),
        model_span("twin", 0.2, reply),
        tool_span("client", "refund", 1, {"order": 7}, "ok", "1"),
        tool_span("server", "refund", 1.1, {"order": 7}, "ok", parent="client"),
    ]
    case = canonical(spans)
    assert (calls_of(case), case["trace_info"]["tokens"]) == (["refund"], 100)


def test_a_sub_agents_calls_are_kept_and_its_words_are_not():
    spans = [
        model_span("m", 0, asks(("1", "delegate", {})), [USER]),
        tool_span("d", "delegate", 1, {}, "ok", "1", end=5),
        model_span("n", 2, asks(("2", "refund", {"order": 7})), [{"role": "user", "content": "Do it"}], parent="d"),
        tool_span("r", "refund", 3, {"order": 7}, "ok", "2", parent="d"),
        model_span("o", 4, {"role": "assistant", "content": "Did it"}, parent="d"),
    ]
    case = canonical(spans)
    assert (calls_of(case), case["question"], case["answer"]) == (["delegate", "refund"], "Refund 7", None)


def test_calls_of_earlier_turns_are_context():
    history = [{"role": "user", "content": "Find my order"}, asks(("1", "find", {})), returns("1", "order 7"), USER]
    case = canonical([model_span("m", 0, DONE, history)])
    assert (calls_of(case), case["question"]) == ([], "Refund 7")
    assert "order 7" in [step["text"] for step in case["agent_trajectory"]]


def test_a_failed_root_is_the_runs_error():
    root = span("root", "agent", 0, {KIND: "AGENT"}, end=3, status={"status_code": "ERROR", "description": "Timeout"})
    assert canonical([root, tool_span("a", "refund", 1, parent="root")])["error"] == "Timeout"


@pytest.mark.parametrize(
    "odd",
    [
        span("x", "running tool", 2, {KIND: "TOOL"}),
        span("x", "step", 2, {KIND: "MYSTERY"}),
        span("x", "step", 2, {"gen_ai.operation.name": "run_skill"}),
        span("x", "step", 2, {"ai.toolCall.name": "wipe"}),
        span("x", "wipe", 2, {"traceloop.span.kind": "tool"}),
        span("x", "chat", 2, {"gen_ai.operation.name": "chat", "gen_ai.output.messages": '[{"role": "assistant", "pa'}),
    ],
)
def test_a_span_that_may_be_a_call_leaves_the_verdict_open(odd):
    spans = [tool_span("a", "refund", 1, {"order": 7}, "ok"), odd]
    result = load_evaluator("trajectory").invoke({"agent_trajectory": spans, "reference": REFUND})
    assert (result["status"], result["passed"]) == ("not_evaluable", None)
    assert [finding["evidence"]["count"] for finding in result["findings"]] == [1]


def test_web_and_database_spans_are_no_gap():
    spans = [tool_span("a", "refund", 1), span("x", "GET", 2, {"http.method": "GET"}, span_kind="UNKNOWN")]
    assert "unmapped" not in canonical(spans)["trace_info"]


def test_a_trace_that_hides_its_replies_is_not_one_without_calls():
    assert canonical([span("m", "chat", 0, {"gen_ai.operation.name": "chat"})])["trace_info"]["unmapped"]


def test_spans_of_no_known_convention_are_refused():
    spans = [span("x", "work", 0, {"acme.action": "refund"})]
    for read in (canonical, read_cases):
        with pytest.raises(ValueError, match=r"OpenInference.*acme\.action"):
            read(spans)


def test_several_traces_are_several_cases(tmp_path):
    spans = [tool_span("a", "f", 0), tool_span("b", "g", 0, trace="t2"), tool_span("c", "h", 1)]
    cases = read_cases(write_lines(tmp_path / "spans.jsonl", spans))
    assert [(case["id"], calls_of(case)) for case in cases] == [("t1", ["f", "h"]), ("t2", ["g"])]
    with pytest.raises(ValueError, match=r"2 traces.*read_cases"):
        canonical(spans)


def test_a_damaged_line_costs_only_its_own_trace(tmp_path):
    lines = [tool_span("a", "f", 0), json.dumps(tool_span("b", "g", 1))[:120], tool_span("c", "h", 0, trace="t2")]
    results = evaluate(write_lines(tmp_path / "spans.jsonl", lines), "efficiency", progress=False).results
    assert [result["status"] for result in results] == ["error", "not_evaluable", "scored"]
    assert "spans.jsonl line 2" in results[0]["reasoning"]


def test_parents_in_a_circle_end():
    spans = [tool_span("a", "f", 0, parent="b"), tool_span("b", "g", 1, parent="a"), tool_span("c", "h", 2, parent="c")]
    assert calls_of(canonical(spans)) == ["f", "g", "h"]


def test_phoenix_nested_attributes_and_dataframes():
    call = {"tool_call": {"id": "1", "function": {"name": "refund", "arguments": '{"order": 7}'}}}
    reply = [{"message": {"role": "assistant", "tool_calls": [call]}}]
    spans = [
        span("m", "llm", 0, {"llm": {"output_messages": reply}}, span_kind="LLM"),
        span(
            "a", "refund", 1, {"tool": {"name": "refund"}}, span_kind="TOOL", status_code="ERROR", status_message="no"
        ),
    ]
    frame = pd.json_normalize(spans).set_index("context.span_id")
    frame["start_time"] = pd.to_datetime(frame["start_time"], utc=True)
    for source in (spans, frame):
        assert calls_of(read_cases(source)[0], "args", "error") == [("refund", {"order": 7}, "no")]


def test_live_langsmith_runs():
    @tool
    def refund(order: int) -> str:
        """Refund an order."""
        return "ok"

    reply = AIMessage("", tool_calls=[{"id": "1", "name": "refund", "args": {"order": 7}}])
    model, collector = GenericFakeChatModel(messages=iter([reply])), RunCollectorCallbackHandler()
    agent = RunnableLambda(lambda question: refund.invoke(model.invoke(question).tool_calls[0]).content)
    agent.invoke("Refund 7", {"callbacks": [collector]})
    (case,) = read_cases(collector.traced_runs)
    assert (case["question"], calls_of(case, "args", "output")) == ("Refund 7", [("refund", {"order": 7}, "ok")])


def test_a_langsmith_run_without_its_children_is_not_one_without_calls():
    root = load_document(SAME_RUN / "langsmith_run_tree.json") | {"child_runs": []}
    assert canonical(root)["trace_info"]["unmapped"]


@pytest.mark.parametrize("has_tool_span", [True, False])
def test_an_agents_span_gives_the_conversation_where_no_models_does(has_tool_span):
    said = [asks(("1", "refund", {"order": 7})), returns("1", "ok"), DONE]
    attributes = {"gen_ai.input.messages": json.dumps([USER]), "gen_ai.output.messages": json.dumps(said)}
    spans = [span("root", "agent", 0, attributes | {"gen_ai.operation.name": "invoke_agent"}, end=3)]
    case = canonical(spans + [tool_span("a", "refund", 1, {"order": 7}, "ok", parent="root")] * has_tool_span)
    assert (case["question"], calls_of(case, "output"), case["answer"]) == ("Refund 7", [("refund", "ok")], "Done")
