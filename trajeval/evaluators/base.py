"""What every evaluator shares: reading the case, LangChain's interfaces, and building the result."""

import asyncio
import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import get_callback_manager_for_config, get_config_list, var_child_runnable_config

from trajeval.analysis.calls.catalog import Catalog
from trajeval.evaluators.options import check_literals, settings_of
from trajeval.evaluators.result import Result, build_result
from trajeval.model import Assessment, Case, Finding, Suspect
from trajeval.readers.case import read_case
from trajeval.readers.tools import read_tools
lazy from trajeval.evaluators.langsmith import as_langsmith


@dataclass(kw_only=True)
class Evaluator(Runnable[Mapping[str, Any], Result]):
    """Subclass this and write `assess`. In a dataclass, the fields are the evaluator's options."""

    # Without an annotation, so that it is not an option.
    name = ""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls.name = vars(cls).get("name") or cls.__name__

    def __post_init__(self) -> None:
        check_literals(self)

    def assess(self, case: Case) -> Assessment:
        """Judge one case."""
        raise NotImplementedError(f"{type(self).__name__} must define assess(self, case).")

    async def aassess(self, case: Case) -> Assessment:
        """Override this where the evaluator can await what it waits on, such as a model."""
        return await asyncio.to_thread(self.assess, case) if self.waits else self.assess(case)

    @property
    def waits(self) -> bool:
        """Whether cases gain from running in threads. Pure computation is quicker in a loop."""
        return any(getattr(self, option, None) is not None for option in ("llm", "embeddings"))

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The options, as results record them."""
        return settings_of(self)

    def invoke(self, input: Mapping[str, Any], config: RunnableConfig | None = None, **kwargs: Any) -> Result:
        # Opening a run costs as much as scoring a short case, so none is opened where nobody would see it.
        if not config and not get_callback_manager_for_config(var_child_runnable_config.get() or {}).handlers:
            return self._evaluate(input)
        return self._call_with_config(self._evaluate, input, config)

    async def ainvoke(self, input: Mapping[str, Any], config: RunnableConfig | None = None, **kwargs: Any) -> Result:
        return await self._acall_with_config(self._aevaluate, input, config)

    def batch(
        self,
        inputs: list[Mapping[str, Any]],
        config: RunnableConfig | list[RunnableConfig] | None = None,
        *,
        return_exceptions: bool = False,
        **kwargs: Any,
    ) -> list[Result]:
        if self.waits or return_exceptions or (isinstance(config, Mapping) and config.get("max_concurrency")):
            return super().batch(inputs, config, return_exceptions=return_exceptions, **kwargs)
        configs = get_config_list(config, len(inputs)) if config else [None] * len(inputs)
        return [self.invoke(case, own) for case, own in zip(inputs, configs, strict=True)]

    def evaluate_agent_trajectory(
        self, *, prediction: str, input: str, agent_trajectory: Any, reference: Any = None, **config: Any
    ) -> Result:
        """LangChain's way to call a trajectory evaluator. `callbacks`, `tags` and `metadata` are passed on."""
        return self.invoke(_langchain_case(prediction, input, agent_trajectory, reference), _langchain_config(config))

    async def aevaluate_agent_trajectory(
        self, *, prediction: str, input: str, agent_trajectory: Any, reference: Any = None, **config: Any
    ) -> Result:
        """The async twin of `evaluate_agent_trajectory`."""
        case = _langchain_case(prediction, input, agent_trajectory, reference)
        return await self.ainvoke(case, _langchain_config(config))

    def as_langsmith(self) -> Callable[..., dict[str, Any]]:
        """This evaluator as a function for `langsmith.evaluate(evaluators=[...])`."""
        return as_langsmith(self)

    def _evaluate(self, data: Mapping[str, Any]) -> Result:
        case = read_case(data)
        return build_result(case, self.assess(case), self.name, self.settings)

    async def _aevaluate(self, data: Mapping[str, Any]) -> Result:
        case = read_case(data)
        return build_result(case, await self.aassess(case), self.name, self.settings)


@dataclass(kw_only=True)
class ToolAware(Evaluator):
    """An evaluator that needs to know which calls change state and which failed.

    Attributes:
        tools: LangChain tools, or OpenAI, Anthropic or MCP definitions. `agent_tools` is LangChain's name for it.
        read_only: Names of tools that change nothing.
        is_error: Given a call's output, says whether the call failed. Replaces the built-in test.
    """

    tools: Sequence[Any] | None = None
    agent_tools: Sequence[Any] | None = None
    read_only: Iterable[str] | None = None
    is_error: Callable[[Any], bool] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.is_error is not None and not callable(self.is_error):
            raise ValueError(f"is_error must be a function of a call's output, not {self.is_error!r}.")
        if self.read_only is not None:
            self.read_only = _names(self.read_only)
        tools = [*read_tools(self.tools or ()), *read_tools(self.agent_tools or ())]
        # Only the definitions are kept, so that the evaluator pickles even where live tools do not.
        self.tools, self.agent_tools = tools or None, None
        self._catalog = Catalog(tools, self.read_only or (), self.is_error)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Tools go by name, with a digest that tells one version of their definitions from another."""
        if not self.tools:
            return settings_of(self)
        return settings_of(self) | {"tools_digest": hashlib.sha256(msgspec.json.encode(self.tools)).hexdigest()[:12]}

    def catalog(self, case: Case) -> Catalog:
        """The tools of the options, and any others that the trace defines."""
        if case.trace_info and case.trace_info.tools:
            return self._catalog.with_tools(case.trace_info.tools)
        return self._catalog


def conclude(findings: list[Finding], **fields: Any) -> Assessment:
    """An assessment that fails at its first blocking finding, and passes without one."""
    blocking = [finding for finding in findings if finding.blocking]
    steps = [finding.step for finding in blocking if finding.step is not None]
    fields.setdefault("passed", not blocking)
    return Assessment(findings=findings, suspects=[Suspect(min(steps), 1.0)] if steps else [], **fields)


def _names(names: Any) -> list[str]:
    listed = [names] if isinstance(names, str) or not isinstance(names, Iterable) else names
    found = [getattr(name, "name", name) for name in listed]
    if not all(isinstance(name, str) for name in found):
        raise ValueError(f"read_only must be a list of tool names, not {names!r}.")
    return sorted(found)


def _langchain_case(prediction: str, question: str, trajectory: Any, reference: Any) -> dict[str, Any]:
    return {"question": question, "answer": prediction, "agent_trajectory": trajectory, "reference": reference}


def _langchain_config(options: dict[str, Any]) -> RunnableConfig:
    return RunnableConfig(
        callbacks=options.get("callbacks"), tags=options.get("tags") or [], metadata=options.get("metadata") or {}
    )
