"""A user's dict as a `Case`."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple, replace

from trajeval.model import Call, Case, Prose, Reference, Step, TraceInfo, Turn
from trajeval.model.choices import nearest, unknown
from trajeval.readers.documents import shaped
from trajeval.readers.exports import as_case
from trajeval.readers.langgraph import is_stream
from trajeval.readers.limits import MAX_ALTERNATIVES, MAX_DEPTH, check_count, past_limit, too_deep
from trajeval.readers.messages import is_message
from trajeval.readers.steps import split_text
from trajeval.readers.traces.containers import holds_spans
from trajeval.readers.trajectory import read_trajectory
from trajeval.readers.values import as_text, is_absent, plain, read_scalar

REFERENCE_KEYS = ("agent_trajectory", "answer", "must_mention", "min_steps", "any_of")
IDENTITY_KEYS = ("id", "task_id", "trial", "task_class")
CASE_KEYS = frozenset({"agent_trajectory", "question", "answer", "reference", "error", "trace_info", *IDENTITY_KEYS})
TASK_KEYS = frozenset({*REFERENCE_KEYS, "question", "reference", "task_id"})


def read_case(data: Any) -> Case:
    """Read one case, leaving `data` unchanged. Keys that are no part of a case are left behind."""
    if type(data) is not dict or "agent_trajectory" not in data:
        data = case_fields(data)
    if not data.keys() <= CASE_KEYS:
        check_spelling(data, ("reference", "answer", "question"))
        if not is_absent(data.get("must_mention")):
            raise ValueError(
                "must_mention stands beside the run, where it would not be checked. Put it in 'reference'."
            )
    if is_absent(data.get("agent_trajectory")):
        raise _no_trajectory(data)

    run = read_trajectory(data["agent_trajectory"], "agent_trajectory")
    steps = run.steps
    references = read_references(data.get("reference"), "reference")
    question, answer = _text(data, "question"), _text(data, "answer")
    if question is None:
        question = run.question or first_said(steps, "user")
    if answer is None:
        answer = first_said(reversed(steps), "assistant")
    if _is_all_talk(steps, references):
        steps = _split_replies(steps)
        references = tuple(replace(one, steps=_split_replies(one.steps)) if one.steps else one for one in references)
    error = _text(data, "error") if not is_absent(data.get("error")) and data["error"] else run.error
    info = _trace_info(data.get("trace_info"), run.trace_info)
    case_id, *identity = [_identifier(data[key], key) if key in data else None for key in IDENTITY_KEYS]
    return Case(steps, question, answer, references, error, info, run.id if case_id is None else case_id, *identity)


def case_fields(data: Any) -> Mapping[str, Any]:
    """A case's keys, from a case, from another program's record of a run, or from bare messages or spans."""
    if isinstance(data, Mapping):
        with shaped():
            return as_case(data)
    if holds_spans(data) or (isinstance(data, list | tuple) and is_one_run(data)):
        return {"agent_trajectory": data}
    raise ValueError(f"A case must be a dict with 'agent_trajectory', not {type(data).__name__}.")


def is_one_run(items: Any) -> bool:
    """Whether a list holds the messages, calls or spans of a run, rather than cases."""
    if not items:
        return False
    first = items[0]
    if not isinstance(first, Mapping):
        return hasattr(first, "model_dump") or holds_spans(first) or is_stream(items, beyond_doubt=True)
    if not TASK_KEYS.isdisjoint(first) or "messages" in first:
        return False
    if any(isinstance(item, dict) and "agent_trajectory" in item for item in items):
        return False
    is_call = "name" in first and "args" in first
    return is_call or is_message(first) or holds_spans(first) or is_stream(items, beyond_doubt=True)


def check_spelling(data: Mapping[str, Any], keys: tuple[str, ...]) -> None:
    """Refuse a key that is a slip of the hand for one of `keys` that is absent."""
    for key in data:
        if (meant := _slip_for(key, keys)) and meant not in data:
            raise ValueError(f"The case has {key!r} but no {meant!r}. Did you mean {meant!r}?")


@lru_cache(maxsize=4096)
def _slip_for(key: Any, keys: tuple[str, ...]) -> str | None:
    # Longer names, such as question_id, are other things.
    if key in keys or key == "preference" or not isinstance(key, str):
        return None
    return nearest(key.strip(), [name for name in keys if abs(len(name) - len(key.strip())) <= 1], 0.8)


def _no_trajectory(data: Mapping[str, Any]) -> ValueError:
    if found := nearest("agent_trajectory", map(str, data.keys() - CASE_KEYS), 0.75):
        return ValueError(f"The case has {found!r} but no 'agent_trajectory'. Did you mean 'agent_trajectory'?")
    keys = [key for key in data if key != "agent_trajectory"][:20]
    known = "" if len(data.keys() & CASE_KEYS) * 2 >= max(len(keys), 1) else ", which are those of no known format"
    return ValueError(f"The case has no 'agent_trajectory'; its keys are {keys}{known}.")


def first_said(steps: Iterable[Step], role: str) -> str | None:
    for step in steps:
        if type(step) is Turn and step.role == role:
            return step.text
    return None


def read_references(data: Any, where: str, depth: int = 0) -> tuple[Reference, ...]:
    """Read a reference in any of its forms; `any_of` gives several."""
    if type(data) is list:
        return (Reference(_expected_steps(data, where)),)
    if is_absent(data):
        return ()
    if isinstance(data, str | int | float):
        return (Reference(answer=as_text(data, where)),)
    if not isinstance(data, Mapping):
        return (Reference(_expected_steps(data, where)),)
    if "agent_trajectory" not in data and "agent_trajectory" in (recorded := case_fields(data)):
        data = {key: recorded[key] for key in REFERENCE_KEYS if key in recorded}
    for key in data:
        # A reference file's dict also names its task.
        if key not in REFERENCE_KEYS and key not in ("task_id", "task_class", "question"):
            raise unknown(f"key of {where}", key, REFERENCE_KEYS)
    if "any_of" in data:
        return _read_alternatives(data, where, depth)
    trajectory, mentions, min_steps = data.get("agent_trajectory"), data.get("must_mention"), data.get("min_steps")
    if mentions is not None:
        listed = plain(mentions, f"{where} must_mention")
        listed = listed if isinstance(listed, list) else [listed]
        if any(isinstance(mention, dict | list | None) for mention in listed):
            raise ValueError(f"{where} must_mention must be a list of texts. In YAML, quote one that holds ': '.")
        mentions = [as_text(mention, f"{where} must_mention") for mention in listed]
    if min_steps is not None:
        min_steps = _identifier(read_scalar(min_steps) if isinstance(min_steps, str) else min_steps, "min_steps")
        if type(min_steps) is not int or min_steps < 0:
            raise ValueError(f"{where} min_steps must be a whole number from 0, not {data['min_steps']!r}.")
    steps = None if trajectory is None else _expected_steps(trajectory, f"{where} agent_trajectory")
    return (Reference(steps, _text(data, "answer"), mentions, min_steps),)


def _expected_steps(trajectory: Any, where: str) -> list[Step]:
    run = read_trajectory(trajectory, where, is_reference=True)
    if run.trace_info and run.trace_info.unmapped:
        raise ValueError(f"{where} cannot be read in full: {run.trace_info.unmapped[0]}.")
    return run.steps


def _read_alternatives(data: Mapping[str, Any], where: str, depth: int) -> tuple[Reference, ...]:
    listed = data["any_of"]
    if not isinstance(listed, list | tuple) or not listed or any(map(is_absent, listed)):
        raise ValueError(f"{where} any_of must be a list of at least one reference, with none left empty.")
    if depth >= MAX_DEPTH:
        raise too_deep("any_of")
    # Keys beside any_of hold for every alternative that does not set its own.
    (shared,) = read_references({key: value for key, value in data.items() if key != "any_of"}, where)
    references = []
    for number, alternative in enumerate(listed, 1):
        for one in read_references(alternative, f"{where} any_of {number}", depth + 1):
            pairs = zip(astuple(one), astuple(shared), strict=True)
            references.append(Reference(*(default if own is None else own for own, default in pairs)))
        if len(references) > MAX_ALTERNATIVES:
            raise past_limit(f"{where} any_of", MAX_ALTERNATIVES, "references")
    return tuple(references)


def _text(data: Mapping[str, Any], key: str) -> str | None:
    value = data.get(key)
    return None if is_absent(value) else as_text(value, key)


def _identifier(value: Any, key: str) -> Any:
    """Text or a whole number. A DataFrame turns 7 into 7.0 as soon as its column has a gap."""
    value = plain(value, key)
    if type(value) is float and value.is_integer():
        return int(value)
    return value if value is None or type(value) in (str, int) else as_text(value, key)


def _trace_info(given: Any, read: TraceInfo | None) -> TraceInfo | None:
    if is_absent(given):
        return read
    try:
        info = msgspec.convert(plain(given, "trace_info"), TraceInfo)
    except msgspec.ValidationError as error:
        raise ValueError(f"trace_info: {error}.") from None
    if read is None:
        return info
    stated = {key: value for key, value in asdict(info).items() if value is not None}
    return replace(read, **stated | {"unmapped": [*(info.unmapped or ()), *(read.unmapped or ())] or None})


def _is_all_talk(steps: list[Step], references: tuple[Reference, ...]) -> bool:
    """Whether there is a path to check and neither side has calls, so that the assistant's words are the steps."""
    paths = [reference.steps for reference in references if reference.steps]
    return bool(paths) and not any(Call in map(type, path) for path in (*paths, steps))


def _split_replies(steps: list[Step]) -> list[Step]:
    split: list[Step] = []
    for step in steps:
        if isinstance(step, Turn) and step.role == "assistant":
            split += [Prose(text, position=step.position, span_id=step.span_id) for text in split_text(step.text)]
            check_count(len(split), "the trajectory")
        else:
            split.append(step)
    return split
