"""A `Case` as plain data that reads back as the same case."""

from typing import Any

from msgspec import to_builtins

from trajeval.model import Case, Prose, Reference, Step
from trajeval.readers.steps import is_plainly_prose

_OPTIONAL_KEYS = ("id", "task_id", "trial", "task_class", "error", "trace_info")


def steps_to_list(steps: list[Step]) -> list[Any]:
    listed: list[Any] = to_builtins(steps)
    for index, step in enumerate(steps):
        if type(step) is Prose and len(listed[index]) == 1 and is_plainly_prose(step.text):
            listed[index] = step.text
    return listed


def reference_to_dict(reference: Reference) -> dict[str, Any]:
    fields = {
        "agent_trajectory": None if reference.steps is None else steps_to_list(reference.steps),
        "answer": reference.answer,
        "must_mention": reference.must_mention,
        "min_steps": reference.min_steps,
    }
    return {key: value for key, value in fields.items() if value is not None}


def case_to_dict(case: Case) -> dict[str, Any]:
    data = {key: to_builtins(value) for key in _OPTIONAL_KEYS if (value := getattr(case, key)) is not None}
    references = [reference_to_dict(reference) for reference in case.references]
    data["question"] = case.question
    data["answer"] = case.answer
    data["agent_trajectory"] = steps_to_list(case.steps)
    data["reference"] = {"any_of": references} if len(references) > 1 else references[0] if references else None
    return data
