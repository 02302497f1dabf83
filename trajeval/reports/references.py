"""Joining runs to their references: by `task_id`, else by question."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from trajeval.model import Case
from trajeval.readers.case import read_case
from trajeval.reports.columns import is_result

_INHERITED: tuple[str, ...] = ("task_id", "task_class")


def task_name(task_id: Any) -> str:
    """An identifier as text, since one file's 7 is another's "7" and a DataFrame's 7.0."""
    return str(int(task_id) if isinstance(task_id, float) and task_id.is_integer() else task_id).strip()


def question_key(question: Any) -> str:
    return " ".join(unicodedata.normalize("NFC", str(question)).casefold().split())


class ReferenceIndex:
    """The entries of `read_references`, one to a task."""

    def __init__(self, entries: Iterable[dict[str, Any]]) -> None:
        self.tasks: list[dict[str, Any]] = []
        self._by_id: dict[str, dict[str, Any]] = {}
        self._by_question: dict[str, list[dict[str, Any]]] = {}
        for entry in entries:
            self._add(entry)

    def _add(self, entry: dict[str, Any]) -> None:
        question = entry.get("question")
        if question is None and entry.get("task_id") is None:
            hint = f"Rename 'id' to 'task_id' in {entry['id']!r}" if "id" in entry else "Give it one"
            raise ValueError(f"A reference has no task_id or question, so no run can find it. {hint}.")
        namesakes = [] if question is None else self._by_question.setdefault(question_key(question), [])
        if entry.get("task_id") is not None:
            known = self._by_id.setdefault(task_name(entry["task_id"]), entry)
            if known["reference"] != entry["reference"]:
                raise ValueError(
                    f"Task {entry['task_id']!r} has two different references. To accept either, list both under any_of."
                )
            if known is not entry:
                return
        elif any(other["reference"] == entry["reference"] for other in namesakes):
            return
        namesakes.append(entry)
        self.tasks.append(entry)

    def join(self, data: dict[str, Any]) -> dict[str, Any]:
        """The case with its reference. One that it brings itself is kept, unless it is left from an earlier result."""
        if not self.tasks or (data.get("reference") is not None and not is_result(data)):
            return data
        entry = None if data.get("task_id") is None else self._by_id.get(task_name(data["task_id"]))
        if entry is None:
            entry = self._find_by_question(data)
        if entry is None:
            return data
        gaps = {key: entry[key] for key in _INHERITED if key in entry and data.get(key) is None}
        if data.get("question") is None and entry.get("question") is not None and _opening(data) is None:
            gaps["question"] = entry["question"]
        return data | gaps | {"reference": entry["reference"]}

    def explain_miss(self, case: Case) -> str:
        """Why a case found no reference here."""
        keys = {"task_id": case.task_id, "question": case.question}
        tried = [f"the {name} {str(value)[:80]!r}" for name, value in keys.items() if value is not None]
        if not tried:
            return "It has no task_id or question by which to find one among the references."
        return f"None of the references has {' or '.join(tried)}."

    def _find_by_question(self, data: Mapping[str, Any]) -> dict[str, Any] | None:
        question = _opening(data) if data.get("question") is None else data["question"]
        entries = [] if question is None else self._by_question.get(question_key(question), [])
        if any(entry["reference"] != entries[0]["reference"] for entry in entries):
            raise ValueError(
                f"{len(entries)} different references have the question {str(question)[:80]!r}. "
                "Give the case and its reference a task_id, or list them under any_of."
            )
        return entries[0] if entries else None


def _opening(data: Mapping[str, Any]) -> str | None:
    """What the user asked first, where the case has a conversation."""
    trajectory = data.get("agent_trajectory")
    return None if trajectory is None else read_case({"agent_trajectory": trajectory}).question
