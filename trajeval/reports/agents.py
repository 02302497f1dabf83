"""Running a user's agent on a task's question. It is shown nothing else."""

import asyncio
import inspect
from collections import deque
from collections.abc import Coroutine, Mapping
from functools import cache
from threading import Thread
from typing import Any
from uuid import uuid4

from langchain_core.runnables import Runnable, RunnableConfig

from trajeval.readers.canonical import case_to_dict
from trajeval.readers.case import read_case
from trajeval.readers.outputs import stated_run
from trajeval.reports.columns import own_columns
from trajeval.reports.scoring import describe_error

RUN_KEYS = ("agent_trajectory", "answer", "error", "trace_info")


def check_agent(agent: Any) -> None:
    if not callable(agent) and not hasattr(agent, "invoke"):
        raise ValueError(f"agent must be a Runnable or a function of the question, not {type(agent).__name__}.")


def run_agent(agent: Any, task: Mapping[str, Any]) -> dict[str, Any]:
    """The task with one run of the agent on its question. A crash is a run with `error`."""
    return with_run(task, ask(agent, task.get("question")))


def with_run(task: Mapping[str, Any], run: Mapping[str, Any]) -> dict[str, Any]:
    return {**run, **{key: value for key, value in task.items() if key not in RUN_KEYS}}


def ask(agent: Any, question: Any) -> dict[str, Any]:
    """What the agent did, in canonical form."""
    if not isinstance(question, str):
        raise ValueError("The task has no 'question' to give the agent.")
    # A graph is streamed, which keeps the steps that it took before a crash.
    states: deque[Any] = deque([None], maxlen=1)
    try:
        if not hasattr(agent, "stream_mode"):
            states.append(_call(agent, question))
        elif _is_async_only(agent):
            _wait_for(_stream(agent, question, states))
        else:
            states.extend(agent.stream(_input_for(agent, question), _fresh_thread(), stream_mode="values"))
    except Exception as error:
        steps = states[0].get("messages", []) if isinstance(states[0], Mapping) else []
        return _canonical({"agent_trajectory": steps, "error": describe_error(error)})
    try:
        return _canonical(_as_case(states[0]))
    except ValueError as error:
        raise ValueError(f"The agent's output could not be read: {error}") from None


def _call(agent: Any, question: str) -> Any:
    if isinstance(agent, Runnable):
        invoke = agent.ainvoke if _is_async_only(agent) else agent.invoke
        output = invoke(_input_for(agent, question), _fresh_thread())
    else:
        output = agent(question) if callable(agent) else agent.invoke(question)
    return _wait_for(output) if inspect.iscoroutine(output) else output


async def _stream(graph: Any, question: str, states: deque[Any]) -> None:
    async for state in graph.astream(_input_for(graph, question), _fresh_thread(), stream_mode="values"):
        states.append(state)


def _is_async_only(part: Any) -> bool:
    """Whether a chain or a graph has a step or a tool that can only be awaited, as MCP tools are."""
    if not getattr(part, "func", None) and (getattr(part, "afunc", None) or getattr(part, "coroutine", None)):
        return True
    inner = [getattr(part, "bound", None)]
    for name in ("nodes", "steps", "tools", "tools_by_name"):
        held = getattr(part, name, None)
        inner += held.values() if isinstance(held, Mapping) else held if isinstance(held, list) else ()
    return any(_is_async_only(one) for one in inner if one is not None)


def _fresh_thread() -> RunnableConfig:
    """An agent with a memory must not recall one trial in the next."""
    return RunnableConfig(configurable={"thread_id": str(uuid4())})


def _input_for(agent: Runnable[Any, Any], question: str) -> Any:
    """The question in the shape that the Runnable's input schema asks for."""
    channels = getattr(agent, "channels", None)
    keys = list(channels or getattr(agent, "input_keys", None) or agent.get_input_jsonschema().get("properties", ()))
    if "messages" in keys:
        return {"messages": [{"role": "user", "content": question}]}
    named = [key for key in ("question", "input", "query") if key in keys] or keys
    return {named[0]: question} if named and named != ["root"] else question


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One loop for all calls, as async clients are tied to theirs; in its own thread, as Jupyter's is running."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _wait_for(coroutine: Coroutine[Any, Any, Any]) -> Any:
    return asyncio.run_coroutine_threadsafe(coroutine, _loop()).result()


def _as_case(output: Any) -> dict[str, Any]:
    """A dict with `agent_trajectory` is a case, and keeps its other keys. A graph's state keeps only these."""
    if isinstance(output, Mapping) and "agent_trajectory" in output:
        return dict(output)
    case = stated_run(output)
    if "agent_trajectory" not in case:
        raise ValueError(
            "it has no steps. Return a trajectory, or a dict with 'messages' or 'agent_trajectory'; "
            "for an AgentExecutor, set return_intermediate_steps=True."
        )
    stated = output if isinstance(output, Mapping) else {}
    return case | {key: stated[key] for key in ("error", "confidence") if key in stated}


def _canonical(data: dict[str, Any]) -> dict[str, Any]:
    case = case_to_dict(read_case(data | {"reference": None}))
    return own_columns(data) | {key: case[key] for key in RUN_KEYS if case.get(key) is not None}
