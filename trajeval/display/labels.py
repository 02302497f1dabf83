"""A person's own verdict on a run, saved as a labelled case for `calibrate`."""

import json
import os
from pathlib import Path
from typing import Any

from trajeval.display.words import ResultData
from trajeval.model.files import replacing

_IDENTITY = ("id", "task_id", "trial", "question", "answer", "agent_trajectory")
_CASE_KEYS = (*_IDENTITY, "task_class", "model", "error", "trace_info", "reference")


def save_label(result: ResultData, first_error: int | None, path: str | os.PathLike[str]) -> None:
    """Add the run to a JSON Lines file, in place of any earlier label for it. No `first_error` means it is correct."""
    path = Path(path).expanduser()
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {path.parent}.")
    case = {key: result[key] for key in _CASE_KEYS if result.get(key) is not None}
    label = {"label": {"correct": first_error is None, "first_error": first_error}}
    lines = path.read_text(encoding="utf-8-sig").split("\n") if path.exists() else []
    kept = []
    for line in filter(str.strip, lines):
        if _same_run(saved := _read_label(line, path), case):
            case = saved | case
        else:
            kept.append(line)
    kept.append(json.dumps(case | label))
    with replacing(path) as file:
        file.write("".join(f"{line}\n" for line in kept).encode())


def _read_label(line: str, path: Path) -> dict[str, Any]:
    try:
        case = json.loads(line)
    except ValueError:
        case = None
    if not isinstance(case, dict) or "label" not in case:
        raise ValueError(f"{path.name} holds something other than labelled cases, so it was left alone.")
    return case


def _same_run(saved: dict[str, Any], case: dict[str, Any]) -> bool:
    return all(saved.get(key) == case.get(key) for key in _IDENTITY)
