"""Records that other programs write for one run or task, under the keys of a case."""

from collections.abc import Iterator, Mapping
from typing import Any

from trajeval.readers.traces.containers import holds_spans
from trajeval.readers.values import first_of

_OWN_KEYS = ("question", "answer", "reference", "task_id", "trial", "task_class")


def as_case(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """The record with its `agent_trajectory`, if it is of a known kind. Otherwise it is returned as it is."""
    if "agent_trajectory" in data:
        return data
    if "traj" in data and "info" in data:
        return _tau_result(data)
    if "eval_id" in data or "evalId" in data or is_legacy_eval_case(data):
        return _eval_case(data)
    if holds_spans(data):
        return {"agent_trajectory": data} | {key: data[key] for key in _OWN_KEYS if key in data}
    if "intermediate_steps" in data:
        names = {"intermediate_steps": "agent_trajectory", "input": "question", "output": "answer"}
        return _renamed(data, {key: name for key, name in names.items() if name not in data})
    is_session = "appName" in data or "app_name" in data
    for key in ("messages", "contents", "events") if is_session else ("messages", "contents"):
        if key in data:
            return _renamed(data, {key: "agent_trajectory"})
    return data


def eval_cases(document: Any) -> list[Any] | None:
    """The cases of an ADK eval set. Its oldest files are one bare list of turns."""
    if isinstance(document, list):
        return [{"data": document}] if is_legacy_eval_case({"data": document}) else None
    cases = first_of(document, "eval_cases", "evalCases") if isinstance(document, Mapping) else None
    return cases if isinstance(cases, list) else None


def _renamed(data: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names.get(key, key): value for key, value in data.items()}


def _tau_result(data: Mapping[str, Any]) -> dict[str, Any]:
    info = data["info"] or {}
    case = {key: value for key, value in data.items() if key not in ("traj", "info")}
    case |= {"agent_trajectory": data["traj"], "error": info.get("error")}
    if task := info.get("task"):
        # `respond` is the benchmark's name for a reply to the user.
        actions = [action for action in task["actions"] if action["name"] != "respond"]
        case.setdefault("reference", {"agent_trajectory": actions, "must_mention": task.get("outputs") or None})
    return case


def is_legacy_eval_case(data: Mapping[str, Any]) -> bool:
    turns = data.get("data")
    return (
        isinstance(turns, list)
        and bool(turns)
        and isinstance(turns[0], Mapping)
        and ("query" in turns[0] and "expected_tool_use" in turns[0])
    )


def _eval_case(data: Mapping[str, Any]) -> dict[str, Any]:
    name = first_of(data, "eval_id", "evalId", "name")
    if "data" in data:
        steps = [step for turn in data["data"] for step in _legacy_turn(turn)]
    elif data.get("conversation") is None:
        raise ValueError(f"the ADK eval case {name!r} has no conversation.")
    else:
        steps = [step for invocation in data["conversation"] for step in _invocation(invocation)]
    case = {"id": name, "task_id": name, "agent_trajectory": steps}
    if steps and steps[-1].get("role") == "model":
        texts = [part.get("text") for part in steps[-1].get("parts") or () if not part.get("thought")]
        case["answer"] = "\n".join(filter(None, texts)) or None
    return case


def _legacy_turn(turn: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield {"role": "user", "content": turn["query"]}
    for use in turn.get("expected_tool_use") or ():
        yield {"name": use["tool_name"], "args": use.get("tool_input"), "output": use.get("mock_tool_output")}
    if turn.get("reference"):
        yield {"role": "model", "parts": [{"text": turn["reference"]}]}


def _invocation(invocation: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    if asked := first_of(invocation, "user_content", "userContent"):
        yield {**asked, "role": "user"}
    middle = first_of(invocation, "intermediate_data", "intermediateData") or {}
    yield from first_of(middle, "invocation_events", "invocationEvents") or ()
    results = list(first_of(middle, "tool_responses", "toolResponses") or ())[::-1]
    for use in first_of(middle, "tool_uses", "toolUses") or ():
        yield {"function_call": use}
        if results and results[-1].get("name") == use.get("name"):
            yield {"function_response": results.pop()}
    yield from ({"function_response": result} for result in reversed(results))
    if reply := first_of(invocation, "final_response", "finalResponse"):
        yield {**reply, "role": "model"}
