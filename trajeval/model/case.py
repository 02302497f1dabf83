"""What an evaluator is given. Labels and a user's other columns are not here, so they cannot affect a score."""

from typing import Any

from msgspec import Struct

from trajeval.model.steps import Step


class Tool(Struct, frozen=True, omit_defaults=True):
    """A tool's definition. `parameters` is its JSON Schema; `read_only` is `None` unless the definition says."""

    name: str
    description: str = ""
    parameters: dict[str, Any] | None = None
    read_only: bool | None = None


class TraceInfo(Struct, frozen=True, omit_defaults=True):
    """What a trace states about the run as a whole.

    Attributes:
        latency: In seconds.
        unmapped: A short description of each span or item that might be a step and could not be read as one.
    """

    tools: list[Tool] | None = None
    tokens: int | None = None
    cost: float | None = None
    latency: float | None = None
    unmapped: list[str] | None = None


class Reference(Struct, frozen=True):
    """One good way to do the task. `steps` is `None` when the path is unchecked, and empty for "change nothing"."""

    steps: list[Step] | None = None
    answer: str | None = None
    must_mention: list[str] | None = None
    min_steps: int | None = None


class Case(Struct, frozen=True):
    """One run of an agent.

    Attributes:
        answer: As given, else the last assistant message.
        references: Empty without a reference; several for `any_of`.
        error: Why the run crashed or was cut off.
    """

    steps: list[Step]
    question: str | None = None
    answer: str | None = None
    references: tuple[Reference, ...] = ()
    error: str | None = None
    trace_info: TraceInfo | None = None
    id: str | int | None = None
    task_id: str | int | None = None
    trial: str | int | None = None
    task_class: str | int | None = None
