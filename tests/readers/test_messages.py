import pytest
from langchain_core.agents import AgentAction
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, ToolMessage
from openai.types.chat import ChatCompletionMessage

from tests.readers.samples import asks, calls_of, canonical, returns
from trajeval import load_evaluator, read_cases, read_references


def test_a_reused_id_joins_the_latest_call():
    messages = [asks(("c", "a", {})), asks(("c", "b", {})), returns("c", "B"), asks(("c", "d", {})), returns("c", "D")]
    assert calls_of(canonical(messages), "output") == [("a", None), ("b", "B"), ("d", "D")]


@pytest.mark.parametrize("own", [None, "", "same"])
def test_results_without_telling_ids_join_in_order(own):
    messages = [asks((own, "a", {}), (own, "b", {}), (own, "c", {})), *(returns(own, text) for text in "ABC")]
    assert calls_of(canonical(messages), "output") == [("a", "A"), ("b", "B"), ("c", "C")]


def test_results_may_come_in_any_order():
    by_id = [asks(("1", "a", {}), ("2", "b", {})), returns("2", "B"), returns("1", "A")]
    by_name = [asks((None, "a", {}), (None, "b", {})), returns(None, "B", name="b"), returns(None, "A", name="a")]
    assert calls_of(canonical(by_id), "output") == calls_of(canonical(by_name), "output") == [("a", "A"), ("b", "B")]


def test_a_repeated_result_is_not_given_to_another_call():
    case = canonical([asks(("1", "a", {}), ("2", "b", {})), returns("1", "A"), returns("1", "A")])
    assert calls_of(case, "output") == [("a", "A"), ("b", None)]
    assert "trace_info" not in case


def test_a_result_without_its_call_leaves_the_verdict_open():
    case = {
        "agent_trajectory": [returns("lost", "refunded"), {"role": "assistant", "content": "Done"}],
        "reference": [],
    }
    result = load_evaluator("trajectory").invoke(case)
    assert result["status"] == "not_evaluable"
    assert "trace_mapping_incomplete" in [finding["kind"] for finding in result["findings"]]


@pytest.mark.parametrize(
    ("arguments", "args", "raw"),
    [
        ("", {}, None),
        (None, None, None),
        ('{"a": 1', None, '{"a": 1'),
        ("[1]", None, "[1]"),
        ({"a": 1}, {"a": 1}, None),
    ],
)
def test_arguments(arguments, args, raw):
    message = {"role": "assistant", "tool_calls": [{"function": {"name": "f", "arguments": arguments}}]}
    assert calls_of(canonical([message]), "args", "raw_args") == [("f", args, raw)]


CALL = {"name": "f", "arguments": '{"a": 1}'}
LANGCHAIN = AIMessage("", tool_calls=[{"id": "1", "name": "f", "args": {"a": 1}}])


@pytest.mark.parametrize(
    "message",
    [
        {"role": "assistant", "content": None, "function_call": CALL},
        {"role": "Assistant", "tool_calls": [{"function": CALL}]},
        {"type": "ai", "content": "", "additional_kwargs": {"tool_calls": [{"id": "1", "function": CALL}]}},
        {"role": "assistant", "text": "Looking", "tool_calls": [CALL]},
        {"choices": [{"message": asks(("1", "f", {"a": 1}))}, {"message": asks(("2", "unused", {}))}]},
        {"candidates": [{"content": {"role": "model", "parts": [{"functionCall": {"name": "f", "args": {"a": 1}}}]}}]},
        {"type": "function", "function": CALL},
        {"type": "tool_call", "id": "1", "name": "f", "args": {"a": 1}},
        {"type": "tool_use", "id": "1", "name": "f", "input": {"a": 1}},
        {"tool_name": "f", "tool_input": {"a": 1}},
        {"name": "f", "parameters": {"a": 1}},
        {"role": "tool", "name": "f", "args": {"a": 1}},
        '{"name": "f", "args": {"a": 1}}',
        {"name": "f", "kwargs": {"a": 1}},
        ChatCompletionMessage(**asks(("1", "f", {"a": 1}))),
        {"role": "assistant", "tool_calls": ChatCompletionMessage(**asks(("1", "f", {"a": 1}))).tool_calls},
        LANGCHAIN,
        AIMessage(content=LANGCHAIN.content_blocks),
        AIMessageChunk("", tool_call_chunks=[{"id": "1", "name": "f", "args": '{"a": 1}', "index": 0}]),
        AgentAction("f", {"a": 1}, ""),
        (AgentAction("f", {"a": 1}, ""), "ok"),
        [dumpd(AgentAction("f", {"a": 1}, "")), "ok"],
    ],
)
def test_one_call_in_many_spellings(message):
    assert calls_of(canonical([message]), "args") == [("f", {"a": 1})]


def test_langchain_objects():
    broken = AIMessage("", invalid_tool_calls=[{"id": "2", "name": "g", "args": "{oops", "error": None}])
    messages = [
        HumanMessage("Go"),
        LANGCHAIN,
        ToolMessage("no", tool_call_id="1", status="error"),
        broken,
        ("ai", "Bye"),
    ]
    case = canonical({"messages": messages})
    assert calls_of(case, "error", "raw_args", "position") == [("f", "no", None, 1), ("g", None, "{oops", 3)]
    assert (case["question"], case["answer"]) == ("Go", "Bye")


def test_an_agent_executors_output_is_a_case():
    output = {"input": "Why?", "output": "So.", "intermediate_steps": [(AgentAction("search", "why", ""), "because")]}
    (case,) = read_cases([output])
    assert (case["question"], case["answer"]) == ("Why?", "So.")
    assert calls_of(case, "args", "output") == [("search", {"input": "why"}, "because")]


def test_built_in_tools_of_the_responses_api():
    items = [
        {"type": "reasoning", "id": "r", "summary": []},
        {"type": "web_search_call", "id": "w", "status": "completed", "action": {"query": "tides"}},
        {"type": "file_search_call", "id": "f", "queries": ["tides"], "results": [{"file_id": "7"}]},
        {"type": "mcp_call", "id": "m", "name": "ask", "arguments": "{}", "error": "refused", "server_label": "s"},
        {"type": "custom_tool_call", "id": "x", "call_id": "c", "name": "sql", "input": "select 1"},
        {"type": "shell_call", "id": "y", "call_id": "s", "action": {"commands": ["ls"]}},
        {"type": "shell_call_output", "call_id": "s", "output": "a.txt"},
        {"type": "custom_tool_call_output", "call_id": "c", "output": "1"},
    ]
    assert calls_of(canonical({"object": "response", "output": items}), "args", "output", "error", "group") == [
        ("web_search", {"query": "tides"}, None, None, None),
        ("file_search", {"queries": ["tides"]}, [{"file_id": "7"}], None, None),
        ("ask", {}, None, "refused", None),
        ("sql", {"input": "select 1"}, "1", None, 0),
        ("shell", {"commands": ["ls"]}, "a.txt", None, 0),
    ]


def test_anthropic_server_tools_run_one_after_another():
    failure = {"type": "web_search_tool_result_error", "error_code": "max_uses_exceeded"}
    content = [
        {"type": "thinking", "thinking": "Hm"},
        {"type": "text", "text": "Searching"},
        {"type": "server_tool_use", "id": "1", "name": "web_search", "input": {"query": "a"}},
        {"type": "web_search_tool_result", "tool_use_id": "1", "content": failure},
        {"type": "mcp_tool_use", "id": "2", "name": "echo", "input": {}},
        {"type": "mcp_tool_result", "tool_use_id": "2", "content": [{"type": "text", "text": "hi"}]},
        {"type": "text", "text": "Found it"},
    ]
    case = canonical([{"role": "assistant", "content": content}])
    assert calls_of(case, "output", "group") == [("web_search", None, None), ("echo", "hi", None)]
    assert "max_uses_exceeded" in calls_of(case, "error")[0][1]
    assert case["answer"] == "Found it"


def test_gemini_thoughts_and_partial_events_are_no_steps():
    def event(part, **fields):
        return {"author": "agent", "content": {"role": "model", "parts": [part]}, **fields}

    events = [
        event({"text": "Hm", "thought": True}),
        event({"text": "It is"}, partial=True),
        {"author": "agent", "actions": {"stateDelta": {}}},
        event({"functionCall": {"name": "now"}}),
        event({"text": "It is noon"}),
        {"author": "agent", "invocationId": "1", "errorMessage": "quota"},
    ]
    case = canonical(events)
    assert case["agent_trajectory"] == [
        {"name": "now", "args": {}, "position": 3},
        {"role": "assistant", "text": "It is noon", "position": 4},
    ]
    assert case["error"] == "quota"


@pytest.mark.parametrize(
    ("trajectory", "named"),
    [
        ([{"kind": "response", "parts": [{"part_kind": "tool-call", "tool_name": "f", "args": {}}]}], "kind"),
        ([{"role": "assistant", "content": [{"type": "tool-call", "toolName": "f", "input": {}}]}], "tool-call"),
        ([{"role": "assistant", "parts": [{"type": "tool-weather", "input": {}}]}], "tool-weather"),
        ([{"role": "assistant", "content": "", "toolInvocations": [{"toolName": "f"}]}], "toolInvocations"),
        ([{"role": "assistant", "message": "Hi", "did": ["f"]}], "did"),
        ([{"from": "gpt", "value": "Hi"}], "from"),
        ([{"role": "robot", "content": "Hi"}], "robot"),
        ([{"type": "ToolCallRequestEvent", "source": "a", "content": [{"name": "f"}]}], "ToolCallRequestEvent"),
        ([{"thought": "Hm", "action": "f", "action_input": {}}], "action_input"),
        ([{"name": "f", "payload": {"a": 1}}], "payload"),
        ([{"role": "assistant", "tool_calls": [{"id": "1", "function": {"arguments": "{}"}}]}], "no name"),
        ([{"tool_call": {"tool": "f", "input": {"a": 1}}}], "tool_call"),
        ([{"speaker": "bot", "text": "Hello", "action": "refund(7)"}], "speaker"),
        ([{"event": "on_tool_start", "name": "f", "run_id": "1", "data": {}}], "event"),
        ([{"traceId": "a", "id": "b", "name": "f", "timestamp": 1, "duration": 2}], "traceId"),
        ([{"role": "assistant", "content": None, "steps": [{"tool": "f"}]}], "steps"),
        ("runs/trace.json", "read_cases"),
        ({"resourceSpans": []}, "no spans"),
        ({"events": [{"kind": "f"}]}, "events"),
        ('[{"name": "f", "args": {}', "not valid JSON"),
        (iter(["a"]), r"list\(\.\.\.\)"),
    ],
)
def test_an_unknown_format_is_refused_by_name(trajectory, named):
    with pytest.raises(ValueError, match=named):
        canonical(trajectory)


TAU = {
    "task_id": 3,
    "trial": 1,
    "reward": 0.0,
    "traj": [{"role": "user", "content": "Cancel Z7"}, asks(("1", "cancel", {"id": "Z8"})), returns("1", "ok")],
    "info": {
        "task": {
            "actions": [{"name": "cancel", "kwargs": {"id": "Z7"}}, {"name": "respond", "kwargs": {"content": "Done"}}],
            "outputs": ["120"],
        }
    },
}


def test_tau_bench_results():
    crashed = {"task_id": 4, "trial": 0, "reward": 0.0, "traj": [], "info": {"error": "timeout", "traceback": "..."}}
    case, failed = read_cases([TAU, crashed])
    assert (case["task_id"], case["trial"], case["reward"]) == (3, 1, 0.0)
    assert case["reference"] == {
        "agent_trajectory": [{"name": "cancel", "args": {"id": "Z7"}}],
        "must_mention": ["120"],
    }
    assert read_references([TAU])[0]["reference"] == case["reference"]
    assert load_evaluator("trajectory").invoke(TAU)["first_error"] == 1
    assert failed["error"] == "timeout"


USE, RESULT = {"name": "roll", "args": {"sides": 6}}, {"name": "roll", "response": {"result": 4}}
TURN = {"user_content": {"parts": [{"text": "Roll"}]}, "final_response": {"parts": [{"text": "A 4"}]}}
EVENTS = [
    {"author": "dice", "content": {"role": "model", "parts": [{"function_call": USE}]}},
    {"author": "dice", "content": {"role": "user", "parts": [{"function_response": RESULT}]}},
]
LEGACY = {"query": "Roll", "reference": "A 4"} | {
    "expected_tool_use": [{"tool_name": "roll", "tool_input": {"sides": 6}, "mock_tool_output": 4}]
}


@pytest.mark.parametrize(
    "eval_set",
    [
        *(
            {"eval_cases": [{"eval_id": "e", "conversation": [TURN | {"intermediate_data": data}]}]}
            for data in ({"tool_uses": [USE], "tool_responses": [RESULT]}, {"invocation_events": EVENTS})
        ),
        [{"name": "e", "data": [LEGACY]}],
        [LEGACY],
    ],
)
def test_adk_eval_sets_are_runs_or_references(eval_set):
    (case,) = read_cases(eval_set)
    assert calls_of(case, "args", "output") == [("roll", {"sides": 6}, 4)]
    (entry,) = read_references(eval_set)
    assert (entry["question"], entry["reference"]["answer"]) == ("Roll", "A 4")
    assert calls_of(entry["reference"]) == ["roll"]
