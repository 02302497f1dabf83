"""Seeded runs of any size, for timing."""

import json
from collections.abc import Iterable
from random import Random
from typing import Any

TOOLS = ("get_order", "search_products", "list_parcels", "find_customer", "update_address", "send_receipt")
THINGS = ("apples", "boxes", "tickets", "bottles", "chairs", "stamps", "lamps", "tiles", "books", "ropes")
PLACES = ("shop", "depot", "school", "market", "garage", "museum", "farm", "harbour")


def calls(count: int, seed: int = 0) -> list[dict[str, Any]]:
    random = Random(seed)
    return [
        {
            "name": random.choice(TOOLS),
            "args": {"id": f"R-{random.randrange(10**8)}", "limit": random.randrange(50), "tag": random.choice(THINGS)},
            "output": json.dumps({"status": "ok", "total": random.randrange(10**4)}),
        }
        for _ in range(count)
    ]


def with_faults(steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A copy in which every tenth call has a wrong argument."""
    return [
        step | {"args": step["args"] | {"limit": 100 + index}} if index % 10 == 3 else step
        for index, step in enumerate(steps)
    ]


def messages(steps: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Calls as OpenAI chat messages, one to a turn."""
    chat: list[dict[str, Any]] = [{"role": "user", "content": "Please sort out my orders."}]
    for index, step in enumerate(steps):
        function = {"name": step["name"], "arguments": json.dumps(step.get("args") or {})}
        call = {"id": f"call_{index}", "type": "function", "function": function}
        chat.append({"role": "assistant", "content": "", "tool_calls": [call]})
        chat.append({"role": "tool", "tool_call_id": call["id"], "content": step.get("output") or ""})
    return chat


def spans(steps: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """Calls as one OpenTelemetry GenAI trace in OTLP/JSON."""

    def span(index: int, step: dict[str, Any]) -> dict[str, Any]:
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": step["name"],
            "gen_ai.tool.call.arguments": json.dumps(step["args"]),
            "gen_ai.tool.call.result": step["output"],
        }
        return {
            "traceId": "ab" * 16,
            "spanId": f"{index:016x}",
            "name": f"execute_tool {step['name']}",
            "startTimeUnixNano": str(10**18 + index * 10**9),
            "endTimeUnixNano": str(10**18 + index * 10**9 + 10**8),
            "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
        }

    return {"resourceSpans": [{"scopeSpans": [{"spans": [span(i, step) for i, step in enumerate(steps, 1)]}]}]}


def reasoning(count: int, seed: int = 0) -> dict[str, Any]:
    """A running total against a reworded reference, with one slip half way."""
    random = Random(seed)
    ours, theirs, total = [], [], 10
    for index in range(count):
        more, thing, place = random.randrange(2, 90), random.choice(THINGS), random.choice(PLACES)
        before, after = total + 7 * (index > count // 2), total + more + 7 * (index >= count // 2)
        ours.append(f"The {place} sends {more} {thing}, so there are {before} + {more} = {after} items.")
        theirs.append(f"Adding {more} {thing} from the {place} gives {total} + {more} = {total + more} items.")
        total += more
    return {
        "agent_trajectory": ours,
        "answer": str(total + 7),
        "reference": {"agent_trajectory": theirs, "answer": str(total)},
    }
