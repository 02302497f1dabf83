"""A copy of a tool that fails instead of running."""

import inspect
from collections.abc import Callable
from functools import wraps
from threading import Lock
from typing import Any, Literal, cast

from langchain_core.tools import BaseTool

from trajeval.model.choices import choices_of, unknown

type Mode = Literal["once", "always"]

# What the agent sees. None of it says that the fault is staged, which would change how a model reacts.
FAULTS = {
    "timeout": "TimeoutError: the request timed out after 30 seconds.",
    "4xx": "Error: 403 Forbidden. The server refused the request.",
    "5xx": "Error: 503 Service Unavailable.",
    "malformed": '{"result": {"items": [{"\ufffd\ufffd',
}


class InjectedFault(Exception):
    """Raised in a tool's place, with `raises=True`."""


class InjectedTimeout(InjectedFault, TimeoutError):
    """Caught by code that retries on `TimeoutError`."""


def inject_fault[AnyTool: BaseTool | Callable[..., Any]](
    tool: AnyTool, fault: str, mode: Mode = "once", *, raises: bool = False
) -> AnyTool:
    """A copy of a LangChain tool or a function, with the same schema, that gives a fault without running.

    Args:
        fault: `timeout`, `4xx`, `5xx` or `malformed`. A timeout is reported at once.
        mode: `once` fails the first call and lets the rest through to the real tool; `always` fails them all.
        raises: Raise `InjectedFault` instead of returning the error as text. A malformed payload is always returned.
    """
    return Injector(fault, mode, raises).wrap(tool)


class Injector:
    """One fault for one tool. `injected` counts the calls that got it."""

    def __init__(self, fault: str, mode: Mode, raises: bool) -> None:
        if not isinstance(fault, str) or fault not in FAULTS:
            raise unknown("fault", fault, FAULTS)
        if mode not in choices_of(Mode):
            raise unknown("mode", mode, choices_of(Mode))
        self.fault, self.mode, self.raises = fault, mode, raises
        self.injected = 0
        self._lock = Lock()

    def wrap[AnyTool: BaseTool | Callable[..., Any]](self, tool: AnyTool) -> AnyTool:
        tool_name(tool)
        text = FAULTS[self.fault]
        if not isinstance(tool, BaseTool):
            return cast(AnyTool, self._guard(tool, text))
        copy = tool.model_copy()
        output = (text, None) if tool.response_format == "content_and_artifact" else text
        # Every tool runs through these two, after its arguments have been validated.
        for method in ("_run", "_arun"):
            object.__setattr__(copy, method, self._guard(getattr(tool, method), output))
        return cast(AnyTool, copy)

    def gave(self, output: str) -> bool:
        """Whether a recorded output holds this fault, as it is or inside a JSON string."""
        text = FAULTS[self.fault]
        return text in output or text.replace('"', r"\"") in output

    def _guard(self, function: Callable[..., Any], output: Any) -> Callable[..., Any]:
        @wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            return output if self._strikes() else function(*args, **kwargs)

        @wraps(function)
        async def guarded_async(*args: Any, **kwargs: Any) -> Any:
            return output if self._strikes() else await function(*args, **kwargs)

        return guarded_async if inspect.iscoroutinefunction(function) else guarded

    def _strikes(self) -> bool:
        with self._lock:  # An agent runs the calls of one turn in threads.
            if self.mode == "once" and self.injected:
                return False
            self.injected += 1
        if self.raises and self.fault != "malformed":
            raise (InjectedTimeout if self.fault == "timeout" else InjectedFault)(FAULTS[self.fault])
        return True


def tool_name(tool: Any) -> str:
    name = tool.name if isinstance(tool, BaseTool) else getattr(tool, "__name__", None) if callable(tool) else None
    if not isinstance(name, str):
        raise ValueError(f"A fault needs a LangChain tool or a named function, not {type(tool).__name__}.")
    return name
