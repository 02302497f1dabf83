"""A user's dict as a `Case`."""

from collections.abc import Mapping
from typing import Any

import msgspec

from trajeval.model import Call, Case, Prose, Reference, Step, TraceInfo, Turn
from trajeval.model.choices import nearest, unknown
from trajeval.readers.steps import read_steps, split_text
from trajeval.readers.values import as_text, plain

REFERENCE_KEYS = ("agent_trajectory", "answer", "must_mention", "min_steps", "any_of")
IDENTITY_KEYS = ("id", "task_id", "trial", "task_class")
CASE_KEYS = frozenset({"agent_trajectory", "question", "answer", "reference", "error", "trace_info", *IDENTITY_KEYS})


def read_case(data: Any) -> Case:
    """Read one case, leaving `data` unchanged. Keys that are no part of a case are left behind."""
    if not isinstance(data, Mapping):
        raise ValueError(f"A case must be a dict with 'agent_trajectory', not {type(data).__name__}.")
    for key in ("agent_trajectory", "reference"):
        if key not in data and (found := nearest(key, map(str, data.keys() - CASE_KEYS), 0.75)):
            raise ValueError(f"The case has {found!r} but no {key!r}. Did you mean {key!r}?")
    if data.get("agent_trajectory") is None:
        raise ValueError(f"The case has no 'agent_trajectory'; its keys are {list(data)}.")

    steps = read_steps(data["agent_trajectory"], "agent_trajectory")
    references = read_references(data.get("reference"), "reference")
    question, answer = _text(data, "question"), _text(data, "answer")
    if question is None:
        question = next((step.text for step in steps if type(step) is Turn and step.role == "user"), None)
    if answer is None:
        answer = next((step.text for step in reversed(steps) if type(step) is Turn and step.role == "assistant"), None)
    if _is_all_talk(steps, references):
        steps = _split_replies(steps)
        references = tuple(
            msgspec.structs.replace(reference, steps=_split_replies(reference.steps)) if reference.steps else reference
            for reference in references
        )
    error = _text(data, "error") if data.get("error") else None
    identity = [plain(data.get(key), key) for key in IDENTITY_KEYS]
    return Case(steps, question, answer, references, error, _trace_info(data.get("trace_info")), *identity)


def read_references(data: Any, where: str) -> tuple[Reference, ...]:
    """Read a reference in any of its forms; `any_of` gives several."""
    if data is None:
        return ()
    if isinstance(data, str | int | float):
        return (Reference(answer=as_text(data, where)),)
    if not isinstance(data, Mapping) or "messages" in data:
        return (Reference(read_steps(data, where)),)
    for key in data:
        if key not in REFERENCE_KEYS:
            raise unknown(f"key of {where}", key, REFERENCE_KEYS)
    if "any_of" in data:
        return _read_alternatives(data, where)
    trajectory, mentions, min_steps = data.get("agent_trajectory"), data.get("must_mention"), data.get("min_steps")
    if mentions is not None:
        listed = mentions if isinstance(mentions, list | tuple) else [mentions]
        mentions = [as_text(mention, f"{where} must_mention") for mention in listed]
    if min_steps is not None and (type(min_steps) is not int or min_steps < 0):
        raise ValueError(f"{where} min_steps must be a whole number from 0, not {min_steps!r}.")
    steps = None if trajectory is None else read_steps(trajectory, f"{where} agent_trajectory")
    return (Reference(steps, _text(data, "answer"), mentions, min_steps),)


def _read_alternatives(data: Mapping[str, Any], where: str) -> tuple[Reference, ...]:
    if not isinstance(data["any_of"], list | tuple) or not data["any_of"]:
        raise ValueError(f"{where} any_of must be a list of at least one reference.")
    # Keys beside any_of hold for every alternative that does not set its own.
    (shared,) = read_references({key: value for key, value in data.items() if key != "any_of"}, where)
    return tuple(
        Reference(
            *(
                default if own is None else own
                for own, default in zip(msgspec.structs.astuple(one), msgspec.structs.astuple(shared), strict=True)
            )
        )
        for number, alternative in enumerate(data["any_of"], 1)
        for one in read_references(alternative, f"{where} any_of {number}")
    )


def _text(data: Mapping[str, Any], key: str) -> str | None:
    value = data.get(key)
    return None if value is None else as_text(value, key)


def _trace_info(data: Any) -> TraceInfo | None:
    try:
        return None if data is None else msgspec.convert(data, TraceInfo)
    except msgspec.ValidationError as error:
        raise ValueError(f"trace_info: {error}.") from None


def _is_all_talk(steps: list[Step], references: tuple[Reference, ...]) -> bool:
    """Whether there is a path to check and neither side has calls, so that the assistant's words are the steps."""
    paths = [reference.steps for reference in references if reference.steps]
    return bool(paths) and not any(type(step) is Call for path in (steps, *paths) for step in path)


def _split_replies(steps: list[Step]) -> list[Step]:
    split: list[Step] = []
    for step in steps:
        if isinstance(step, Turn) and step.role == "assistant":
            split += [Prose(text, position=step.position, span_id=step.span_id) for text in split_text(step.text)]
        else:
            split.append(step)
    return split
