"""A reference as a YAML file in a folder of references."""

import hashlib
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from trajeval.model.files import replacing
from trajeval.readers.documents import naming
from trajeval.readers.sources import read_references
from trajeval.readers.values import read_scalar
from trajeval.readers.yaml_text import parse_yaml
from trajeval.reports.references import question_key, task_name

_LONGEST_NAME = 50


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # PyYAML quotes what its own loader would misread. Ours differs, and only double quotes can escape.
        plain = text.isprintable() and read_scalar(text) == text
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if plain else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def to_yaml(entry: Mapping[str, Any]) -> str:
    """YAML that reads back as `entry`."""
    text = yaml.dump(entry, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=math.inf)
    with naming("The reference cannot be written as YAML"):
        (read,) = parse_yaml(text)
        for key in entry:
            if read[key] != entry[key]:
                raise ValueError(f"its {key} would read back changed.")
    return text


def save_reference(entry: Mapping[str, Any], folder: Path, overwrite: bool) -> Path:
    """Write to the file that has this task's reference, if there is one: a second would make the folder ambiguous."""
    task = _task(entry)
    if task is None:
        raise ValueError("The reference needs a task_id or a question, by which runs will find it.")
    content = to_yaml(entry).encode()
    with naming(str(folder)):
        folder.mkdir(parents=True, exist_ok=True)
        held = {path: _tasks_in(path) for path in sorted(folder.iterdir()) if path.is_file()}
    path = next((path for path, tasks in held.items() if task in tasks), folder / _file_name(task))
    if held.get(path, set()) - {task}:
        raise ValueError(f"{path} holds references of other tasks, which would be lost. Paste to_yaml() into it.")
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise ValueError(f"{path} has this task's reference, and is not YAML. Remove it, or choose another folder.")
    if not overwrite and (path.exists() or path.is_symlink()):
        raise FileExistsError(f"{path} exists. To replace it, use save(overwrite=True).")
    with naming(str(path)), replacing(path) as file:
        file.write(content)
    return path


def _task(entry: Mapping[str, Any]) -> str | None:
    if entry.get("task_id") is not None:
        return task_name(entry["task_id"])
    return None if entry.get("question") is None else question_key(entry["question"])


def _tasks_in(file: Path) -> set[str | None]:
    try:
        return {_task(entry) for entry in read_references(file)}
    except ValueError:
        return set()


def _file_name(task: str) -> str:
    """A plain name stays. Any other gains a digest, so that no two tasks share a file, even where case is ignored."""
    name = re.sub(r"[^\w-]+", "-", task.lower()).strip("-")[:_LONGEST_NAME]
    if name != task:
        name = f"{name or 'task'}-{hashlib.sha256(task.encode()).hexdigest()[:8]}"
    return f"{name}.yaml"
