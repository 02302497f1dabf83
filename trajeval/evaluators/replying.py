"""What the evaluators that read the agent's replies share."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

from trajeval.analysis.path.grounding import Grounding
from trajeval.analysis.path.run import Run
from trajeval.evaluators.model_aware import ModelAware
from trajeval.model import Case


@dataclass(kw_only=True)
class ReplyAware(ModelAware):
    """An evaluator that needs to know what the agent could have known.

    Attributes:
        system_prompt: The agent's instructions, where traces leave them out. They are a source of facts.
    """

    system_prompt: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.system_prompt, str | None):
            raise ValueError(f"system_prompt must be the prompt's text, not {type(self.system_prompt).__name__}.")

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The prompt goes by its digest, as it may be long and private."""
        if self.system_prompt is None:
            return super().settings
        return super().settings | {"system_prompt": sha256(ascii(self.system_prompt).encode()).hexdigest()[:12]}

    def grounding(self, case: Case) -> Grounding:
        return Grounding(Run(case, self.catalog(case)), self.system_prompt)

    def prompt_notes(self) -> list[str]:
        """For a model, which sees only the trace."""
        return [f"The agent's system prompt: {self.system_prompt}"] if self.system_prompt else []
