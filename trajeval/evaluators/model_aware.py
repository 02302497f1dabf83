"""How an evaluator takes `llm=`: code decides first, and a model is asked about the rest."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from msgspec.structs import replace

from trajeval.evaluators.base import ToolAware
from trajeval.judge import Dialogue, Inquiry, JudgeError
from trajeval.judge.client import Client
from trajeval.judge.inquiry import DEFAULT_TOKEN_BUDGET
from trajeval.model import Assessment, Case

_MODEL_OPTIONS = ("token_budget", "structured_output")


@dataclass(kw_only=True)
class ModelAware(ToolAware):
    """Subclass this and write `compute` and `consult`. Waiting, errors and token counts are handled here.

    Attributes:
        llm: A LangChain chat model, or a model's name for `ChatOpenAI`.
        token_budget: The most that one request may take, by estimate.
        structured_output: Have the provider enforce the reply's form. Without it, any chat model will do.
    """

    needs_model: ClassVar[bool] = False

    # A model's repr can show its headers and URL, and so a key.
    llm: Any = field(default=None, repr=False)
    token_budget: int = DEFAULT_TOKEN_BUDGET
    structured_output: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.llm is None and self.needs_model:
            raise ValueError(f"The {self.name} evaluator needs the option llm=: a chat model or a model's name.")
        if type(self.token_budget) is not int or self.token_budget < 1:
            raise ValueError(f"token_budget must be a whole number of tokens, not {self.token_budget!r}.")
        self._client = None if self.llm is None else Client(self.llm, self.structured_output)

    def compute(self, case: Case) -> Assessment:
        """What code alone concludes. Without a model, this is the result."""
        raise NotImplementedError(f"{type(self).__name__} must define compute(self, case).")

    def consult(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        """A generator that improves on `computed`, as in `checked = yield from check(inquiry, recipe)`."""
        raise NotImplementedError(f"{type(self).__name__} must define consult(self, case, computed, inquiry).")

    @cached_property
    def settings(self) -> dict[str, Any]:
        unused = _MODEL_OPTIONS if self.llm is None else ()
        return {name: value for name, value in super().settings.items() if name not in unused}

    def assess(self, case: Case) -> Assessment:
        return self.compute(case) if self._client is None else self._client.run(self._dialogue(case))

    async def aassess(self, case: Case) -> Assessment:
        if self._client is not None:
            return await self._client.arun(self._dialogue(case))
        return await super().aassess(case)

    def _dialogue(self, case: Case) -> Dialogue[Assessment]:
        computed = self.compute(case)
        inquiry = Inquiry(case, self.catalog(case).tools.values(), self.token_budget)
        try:
            judged = yield from self.consult(case, computed, inquiry)
        except JudgeError as error:
            judged = replace(
                computed,
                status="error",
                reasoning=f"{error} {computed.reasoning if computed.status == 'scored' else ''}".strip(),
                details=computed.details | {"judge": {"error": error.cause, "raw_reply": error.reply}},
            )
        if abridged := inquiry.abridged():
            details = judged.details | {"abridged": abridged}
            judged = replace(judged, reasoning=f"{judged.reasoning} {inquiry.abridgement_note()}", details=details)
        return replace(judged, metrics=judged.metrics | inquiry.usage())
