"""What an agent returns, as the keys of a case."""

from collections.abc import Mapping
from typing import Any

from langchain_core.messages import BaseMessage

_STEP_KEYS = ("agent_trajectory", "trajectory", "intermediate_steps", "messages", "steps")
_ANSWER_KEYS = ("answer", "output", "response")


def stated_run(output: Any) -> dict[str, Any]:
    """The `agent_trajectory` and the `answer`, each only if the output has it."""
    if not isinstance(output, Mapping):
        return {} if output is None else {"agent_trajectory": [output] if isinstance(output, BaseMessage) else output}
    run = {}
    if key := next((key for key in _STEP_KEYS if output.get(key) is not None), None):
        run["agent_trajectory"] = output[key]
    elif isinstance(output.get("output"), list | tuple | BaseMessage):
        # LangSmith puts whatever is not a dict under this key.
        return stated_run(output["output"])
    if key := next((key for key in _ANSWER_KEYS if output.get(key) is not None), None):
        run["answer"] = output[key]
    return run
