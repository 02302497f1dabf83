"""A trajectory in any accepted shape, as a run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from trajeval.model import Case, TraceInfo
from trajeval.readers.documents import SHAPE_ERRORS, misshapen, naming, parse_typed, shaped
from trajeval.readers.exports import as_case
from trajeval.readers.langgraph import Stream, is_stream
from trajeval.readers.limits import check_count, check_text
from trajeval.readers.messages import unwrap_messages
from trajeval.readers.steps import IDENTIFIER, StepList, split_text
from trajeval.readers.traces.containers import holds_spans
from trajeval.readers.transcript import Transcript
lazy from trajeval.readers.traces.runs import read_only_trace

_FILE_NAME = re.compile(r"\S{1,300}\.(?:jsonl?|ya?ml|csv|xlsx)")
_BETWEEN_NAMES = re.compile(r"[,;>→]|[-=]>")


def read_trajectory(trajectory: Any, where: str, *, is_reference: bool = False) -> Case:
    """The steps, and whatever else their format states about the run. `where` names the key in errors."""
    if type(trajectory) is not list or (trajectory and holds_spans(trajectory[0])):
        with naming(where), shaped():
            trajectory = _listed(trajectory)
            if trajectory and holds_spans(trajectory[0]):
                return read_only_trace(trajectory)
    check_count(len(trajectory), where)

    transcript = Transcript()
    steps = StepList(transcript, is_reference)
    position = 0
    try:
        add = Stream(transcript, trajectory).add if is_stream(trajectory, beyond_doubt=is_reference) else steps.add
        for position, item in enumerate(trajectory):
            transcript.position = position
            add(item)
    except ValueError as error:
        raise ValueError(f"{where} step {position + 1}: {error}") from None
    except SHAPE_ERRORS as error:
        raise ValueError(f"{where} step {position + 1}: {misshapen(error)}") from None
    check_count(len(transcript.steps), where)
    steps.finish()
    info = TraceInfo(unmapped=transcript.unmapped) if transcript.unmapped else None
    return Case(transcript.steps, error=transcript.error, trace_info=info)


def _listed(trajectory: Any) -> Sequence[Any]:
    if isinstance(trajectory, str):
        if trajectory.startswith(("[HumanMessage(", "[SystemMessage(", "[AIMessage(")):
            raise ValueError("these are LangChain messages as Python prints them. Save them with messages_to_dict.")
        trajectory = parse_typed(check_text(trajectory, "the text"))
        if isinstance(trajectory, str):
            if _FILE_NAME.fullmatch(trajectory):
                raise ValueError(f"{trajectory!r} is the name of a file. Read it with read_cases.")
            return _tool_names(trajectory) or split_text(trajectory)
    if hasattr(trajectory, "interrupts"):
        # LangGraph's StateSnapshot and GraphOutput.
        trajectory = trajectory.value if hasattr(trajectory, "value") else trajectory.values
    if hasattr(trajectory, "tolist"):
        trajectory = trajectory.tolist()
    if isinstance(trajectory, list | tuple):
        return trajectory
    if holds_spans(trajectory):
        return [trajectory]
    if hasattr(trajectory, "model_dump"):
        trajectory = trajectory.model_dump()
    if isinstance(trajectory, Mapping):
        if (inner := as_case(trajectory).get("agent_trajectory")) is not None:
            return _listed(inner)
        if (messages := unwrap_messages(trajectory)) is not None:
            return messages
        if "name" in trajectory or "any_order" in trajectory:
            return [trajectory]
        raise ValueError(f"a dict with the keys {list(trajectory)[:20]} is of no known format.")
    if isinstance(trajectory, Iterator):
        raise ValueError("an iterator can be read only once. Pass list(...) of it.")
    raise ValueError(
        "it must be a list of steps, messages or spans, one string of steps, or {'messages': [...]}, "
        f"not {type(trajectory).__name__}."
    )


def _tool_names(text: str) -> list[str] | None:
    """The names in `get_order, refund` or `search -> book`. `Yes, done` is a sentence."""
    names = [name.strip() for name in _BETWEEN_NAMES.split(text.strip().removeprefix("[").removesuffix("]"))]
    if len(names) < 2 or not all(IDENTIFIER.fullmatch(name) for name in names):
        return None
    is_sentence = names[0].istitle() and "_" not in text and names[1].islower()
    # `a > b` is a claim about two variables.
    return None if is_sentence or min(map(len, names)) < 2 else names
