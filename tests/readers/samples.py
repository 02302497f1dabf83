"""Builders and views that the readers' tests share."""

import json
from pathlib import Path

from trajeval.readers.canonical import case_to_dict
from trajeval.readers.case import read_case

SAME_RUN = Path(__file__).parent / "same_run"
SAME_RUN_FILES = sorted(SAME_RUN.glob("*_*"))


def canonical(trajectory, **case):
    return case_to_dict(read_case({"agent_trajectory": trajectory, **case}))


def calls_of(case, *keys):
    """Each call as its name, or as a tuple of its name and the given keys."""
    calls = [step for step in case["agent_trajectory"] if isinstance(step, dict) and "name" in step]
    return [(call["name"], *map(call.get, keys)) if keys else call["name"] for call in calls]


def asks(*calls, content=None):
    """An assistant's message with calls, each given as (id, name, arguments)."""
    listed = [
        {"id": own, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for own, name, arguments in calls
    ]
    return {"role": "assistant", "content": content, "tool_calls": listed}


def returns(own, content, **fields):
    return {"role": "tool", "tool_call_id": own, "content": content, **fields}


def span(own, name, start, attributes, parent=None, end=None, trace="t1", **fields):
    """A span as the SDK dumps it. Times are seconds into the run."""
    return {
        "name": name,
        "context": {"trace_id": trace, "span_id": own},
        "parent_id": parent,
        "start_time": int((1.8e9 + start) * 1e9),
        "end_time": int((1.8e9 + (start + 0.5 if end is None else end)) * 1e9),
        "attributes": attributes,
        **fields,
    }


def tool_span(own, name, start, arguments=None, result=None, call_id=None, **fields):
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": call_id,
        "gen_ai.tool.call.arguments": None if arguments is None else json.dumps(arguments),
        "gen_ai.tool.call.result": result,
    }
    return span(own, f"execute_tool {name}", start, attributes, **fields)


def model_span(own, start, reply, prompt=(), **fields):
    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": json.dumps(list(prompt)),
        "gen_ai.output.messages": json.dumps([reply]),
        "gen_ai.usage.input_tokens": 90,
        "gen_ai.usage.output_tokens": 10,
    }
    return span(own, "chat", start, attributes, **fields)


def write_lines(path, items):
    path.write_text("".join(f"{item if isinstance(item, str) else json.dumps(item)}\n" for item in items), "utf-8")
    return path
