"""The three kinds of step. Field names are the keys of the canonical form."""

from typing import Any, Literal

from msgspec import Struct

type Role = Literal["user", "assistant", "system"]


class Prose(Struct, frozen=True, omit_defaults=True):
    """One step of reasoning, or one instruction of a procedure."""

    text: str
    optional: bool = False
    group: int | None = None
    position: int | None = None
    span_id: str | None = None


class Call(Struct, frozen=True, omit_defaults=True):
    """A tool call or a graph node. Every value in it is plain JSON.

    Attributes:
        args: `None` when they were not recorded or did not parse. In a reference, `None` accepts any arguments.
        error: Set only where the format marks the call as failed.
        raw_args: The text of arguments that did not parse.
        group: Shared by steps whose order is free: calls issued together, or a reference's `any_order`.
        position: The index of the message that held the call.
        read_only: What the format says of the call, as for a retriever span.
        duration: In seconds.
    """

    name: str
    args: dict[str, Any] | None = None
    output: Any = None
    error: str | None = None
    raw_args: str | None = None
    optional: bool = False
    ignore: list[str] | None = None
    group: int | None = None
    position: int | None = None
    span_id: str | None = None
    read_only: bool | None = None
    duration: float | None = None
    tokens: int | None = None


class Turn(Struct, frozen=True, omit_defaults=True):
    """Something said in the conversation. It is context, and is never aligned."""

    role: Role
    text: str
    position: int | None = None
    span_id: str | None = None


type Step = Prose | Call | Turn
