"""Files, folders, DataFrames and lists, as cases."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trajeval.readers.canonical import case_to_dict, reference_to_dict
from trajeval.readers.case import CASE_KEYS, REFERENCE_KEYS, read_case
from trajeval.readers.case import read_references as read_reference
from trajeval.readers.documents import decode, load_documents, naming, parse_json
from trajeval.readers.values import is_absent


@dataclass(frozen=True, slots=True)
class Record:
    where: str
    content: Any
    columns: Mapping[str, str] | None = None

    def load(self) -> dict[str, Any]:
        data = parse_json(decode(self.content))[0] if isinstance(self.content, bytes) else self.content
        if not isinstance(data, Mapping):
            raise ValueError(f"A case must be a dict with 'agent_trajectory', not {type(data).__name__}.")
        names = {theirs: ours for ours, theirs in (self.columns or {}).items()}
        return {names.get(key, key): value for key, value in data.items() if not is_absent(value)}


def other_columns(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in CASE_KEYS}


def iter_records(source: Any, columns: Mapping[str, str] | None = None) -> Iterator[Record]:
    if not isinstance(source, str | os.PathLike):
        items = source.to_dict("records") if hasattr(source, "to_dict") else source
        for number, item in enumerate([items] if isinstance(items, Mapping) else items, 1):
            yield Record(f"item {number}", item, columns)
        return
    path = Path(source)
    if path.is_dir():
        for file in sorted(path.iterdir()):
            if file.suffix in (".json", ".jsonl", ".yaml", ".yml"):
                yield from iter_records(file, columns)
        return
    with naming(str(path)):
        if path.suffix == ".jsonl":
            with path.open("rb") as lines:
                for number, line in enumerate(lines, 1):
                    if line.strip():
                        yield Record(f"{path.name} line {number}", line, columns)
        else:
            items = [item for one in load_documents(path) for item in (one if isinstance(one, list) else [one])]
            for number, item in enumerate(items, 1):
                yield Record(f"{path.name} item {number}", item, columns)


def read_cases(source: Any, columns: Mapping[str, str] | None = None) -> list[dict[str, Any]]:
    cases = []
    for record in iter_records(source, columns):
        with naming(record.where):
            data = record.load()
            cases.append(case_to_dict(read_case(data)) | other_columns(data))
    return cases


def read_references(source: Any, columns: Mapping[str, str] | None = None) -> list[dict[str, Any]]:
    entries = []
    for record in iter_records(source, columns):
        with naming(record.where):
            data = record.load()
            own = {key: data.pop(key) for key in REFERENCE_KEYS if key in data}
            listed = [reference_to_dict(one) for one in read_reference(data.get("reference", own), "reference")]
            entries.append(data | {"reference": listed[0] if len(listed) == 1 else {"any_of": listed}})
    return entries
