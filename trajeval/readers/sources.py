"""Files, folders, DataFrames and lists, as cases."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from trajeval.readers.canonical import case_to_dict, reference_to_dict
from trajeval.readers.case import CASE_KEYS, REFERENCE_KEYS, check_spelling, first_said, is_one_run, read_case
from trajeval.readers.case import read_references as read_reference
from trajeval.readers.documents import YAML_SUFFIXES, load_documents, naming, parse_line, read_lines
from trajeval.readers.records import Damaged, Record, document_items, sort_records, unpacked
from trajeval.readers.tables.grids import frame_table, read_tables, records_table
from trajeval.readers.tables.headers import check_columns, folded
from trajeval.readers.tables.rows import table_records
from trajeval.readers.tables.steps import are_step_rows, may_be_step_row
from trajeval.readers.traces.containers import holds_spans
from trajeval.readers.values import is_absent

__all__ = ["Record", "iter_records", "read_cases", "read_references"]

type Columns = Mapping[str, str] | None

_LINE_SUFFIXES = (".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
_SUFFIXES = (".json", *_LINE_SUFFIXES, *YAML_SUFFIXES, *_TABLE_SUFFIXES)
_TEXT_SUFFIXES = ("", ".txt", ".log", ".out")
_LINES_TO_TELL = 100
_FORMATS = "JSON, JSON Lines, YAML, CSV, TSV and xlsx"
_EXPECTATION = re.compile(
    r"(?:expected|must|should|gold|golden|ground_truth|forbidden)(?:_.+)?|any_order|ignore|optional|max_steps"
    r"|(?:reference|correct|final|ideal|required)_(?:answer|output|response|trajectory|steps|tools)"
)
_PATH_KEYS = frozenset({"steps", "trajectory", "tools", "tool_calls", "calls", "actions"})


def read_cases(source: Any, columns: Columns = None) -> list[dict[str, Any]]:
    """Read runs as cases in canonical form. A bad one is a `ValueError` that names its place.

    Args:
        source: A file, a folder, a DataFrame or a list, of cases, messages or spans.
        columns: The source's header for each of our names, as in `{"agent_trajectory": "Steps"}`.
    """
    cases = []
    for record in iter_records(source, columns):
        with naming(record.where):
            data = record.load()
            cases.append(case_to_dict(read_case(data)) | {key: data[key] for key in data if key not in CASE_KEYS})
    return cases


def read_references(source: Any, columns: Columns = None) -> list[dict[str, Any]]:
    """Read tasks, each with its `reference`, from whatever `read_cases` takes.

    A record is a reference itself, with a `task_id` or a `question` beside its keys, or has one under `reference`.
    """
    entries = []
    for record in iter_records(source, columns, of_references=True):
        with naming(record.where):
            entries.append(_reference_entry(record.load()))
    return entries


def _reference_entry(data: dict[str, Any]) -> dict[str, Any]:
    check_spelling(data, (*REFERENCE_KEYS, "reference", "question", "task_id"))
    is_run = "reference" in data and "agent_trajectory" in data
    own = {key: data.pop(key) for key in REFERENCE_KEYS if key in data}
    if "reference" in data:
        # Beside a reference, steps and their answer are those of a run.
        if own.pop("agent_trajectory", None) is not None:
            own.pop("answer", None)
        own["any_of"] = [data["reference"]]
    elif unmapped := isinstance(data.get("trace_info"), Mapping) and data["trace_info"].get("unmapped"):
        raise ValueError(f"the trace cannot be a reference, as it was not read in full: {unmapped}.")
    references = read_reference(own, "reference")
    if not is_run:
        _check_notes(data, has_steps=references[0].steps is not None)
    if not own and "question" not in data:
        raise ValueError(f"a reference needs one of {', '.join(REFERENCE_KEYS)}; this has the keys {list(data)}.")
    if "question" not in data and (question := first_said(references[0].steps or (), "user")):
        data["question"] = question
    listed = [reference_to_dict(one) for one in references]
    return data | {"reference": listed[0] if len(listed) == 1 else {"any_of": listed}}


def _check_notes(keys: Iterable[Any], *, has_steps: bool) -> None:
    """Other keys are notes. One that is named as a demand would pass the very runs that it was meant to fail."""
    for key in keys:
        if folded(key) in _PATH_KEYS and not has_steps:
            raise ValueError(f"The reference has {key!r} but no 'agent_trajectory'. Did you mean 'agent_trajectory'?")
        if _EXPECTATION.fullmatch(folded(key)):
            raise ValueError(
                f"{key!r} would not be checked. A reference has {', '.join(REFERENCE_KEYS)}, and a step has name, "
                f"args, optional and ignore. Rename it to one of those, or to keep it as a note, to 'note_{key}'."
            )


def iter_records(source: Any, columns: Columns = None, *, of_references: bool = False) -> Iterator[Record]:
    """Each case of the source, unread. A source that cannot be read at all is a `ValueError`."""
    columns = check_columns(columns)
    if isinstance(source, str | os.PathLike):
        yield from _path_records(Path(source).expanduser(), columns, of_references)
    elif hasattr(source, "columns") and hasattr(source, "to_dict"):
        yield from _frame_records(source, columns, of_references)
    elif isinstance(source, list | tuple) and source and all(map(_is_path, source)):
        for path in source:
            yield from iter_records(path, columns, of_references=of_references)
    elif isinstance(source, Mapping | list | tuple) or holds_spans(source):
        yield from _document_records(
            [list(source) if isinstance(source, tuple) else source], "", columns, of_references
        )
    elif isinstance(source, Iterable) and not isinstance(source, bytes) and not hasattr(source, "read"):
        records = (Record(f"item {number}", item, columns) for number, item in enumerate(source, 1))
        for first in records:
            if isinstance(first.content, Mapping) and "agent_trajectory" in first.content:
                yield from chain([first], records)
            else:
                yield from _regrouped([first, *records], "", columns, of_references)
    else:
        raise ValueError(f"Cases come from a file, a folder, a DataFrame or a list, not {type(source).__name__}.")


def _is_path(item: Any) -> bool:
    return isinstance(item, os.PathLike) or (isinstance(item, str) and item.lower().endswith(_SUFFIXES))


def _path_records(path: Path, columns: Columns, of_references: bool) -> Iterator[Record]:
    with naming(str(path)):
        if not path.is_dir():
            yield from _file_records(path, columns, of_references)
            return
        files = [file for file in sorted(path.iterdir()) if _belongs(file)]
        if not files:
            raise ValueError(f"the folder has no file to read. The formats are {_FORMATS}.")
    for file in files:
        try:
            yield from _file_records(file, columns, of_references)
        except (ValueError, OSError) as error:
            yield Record(file.name, ValueError(str(error)))


def _belongs(file: Path) -> bool:
    """Hidden files, Excel's lock files, notes and subfolders are no part of a folder's cases."""
    if file.name.startswith((".", "~$")) or not file.is_file():
        return False
    if file.suffix.lower() == ".txt":
        with file.open("rb") as start:
            return start.read(64).lstrip().startswith(b"{")
    return file.suffix.lower() in _SUFFIXES


def _file_records(path: Path, columns: Columns, of_references: bool) -> Iterator[Record]:
    suffix = path.suffix.lower()
    if suffix in _TABLE_SUFFIXES:
        for table in read_tables(path, columns):
            yield from table_records(table, of_references)
    elif suffix in _LINE_SUFFIXES:
        yield from _line_records(path, columns, of_references)
    elif suffix in _SUFFIXES or suffix in _TEXT_SUFFIXES or not path.exists():
        yield from _document_records(load_documents(path), path.name, columns, of_references)
    else:
        raise ValueError(f"{suffix} files are not read. The formats are {_FORMATS}.")


def _document_records(documents: list[Any], name: str, columns: Columns, of_references: bool) -> Iterator[Record]:
    items = documents
    if len(documents) == 1:
        inner = document_items(documents[0])
        items = inner if inner is not None else documents[0] if type(documents[0]) is list else documents
    records = [Record(f"{name} item {number}".strip(), item, columns) for number, item in enumerate(items, 1)]
    return _regrouped(records, name, columns, of_references)


def _regrouped(records: list[Record], name: str, columns: Columns, of_references: bool) -> Iterator[Record]:
    """Items may be cases, or the rows, messages or spans that cases are made of."""
    items = [record.content for record in records]
    if are_step_rows(items, columns):
        yield from table_records(records_table(records, columns), of_references)
    elif is_one_run(items) and not holds_spans(items[0]):
        damaged = [record for record in records if isinstance(record.content, Damaged)]
        yield damaged[0] if damaged else Record(name or "the list", items)
    else:
        yield from sort_records(chain.from_iterable(map(unpacked, records)), name)


def _line_records(path: Path, columns: Columns, of_references: bool) -> Iterator[Record]:
    """Lines of cases stream, unparsed. The first line that parses tells whether that is what they are."""
    lines = (Record(f"{path.name} line {number}", line, columns) for number, line in read_lines(path))
    head: list[Record] = []
    first: Any = None
    for record in islice(lines, _LINES_TO_TELL):
        head.append(record)
        if not isinstance(first := _parsed(record).content, Damaged):
            break
    if not head:
        raise ValueError("the file is empty.")
    if type(first) is dict and first.get("format") in ("trajeval-report", "trajeval-checkpoint"):
        raise ValueError(f"this is a {first['format']}, not cases. A report's are in load_report(path).results.")
    if head[0].content.strip().endswith((b"[", b"{")) and (documents := _indented(path)):
        return _document_records(documents, path.name, columns, of_references)
    items = document_items(first)
    if holds_spans(items[0] if items else first):
        return sort_records(map(_parsed, chain(head, lines)), path.name)
    if items or (type(first) is dict and (is_one_run([first]) or may_be_step_row(first, columns))):
        return _regrouped([_parsed(record) for record in chain(head, lines)], path.name, columns, of_references)
    return chain(head, lines)


def _indented(path: Path) -> list[Any] | None:
    """The values of a file that is named as JSON Lines and is JSON with indentation."""
    try:
        return load_documents(path)
    except ValueError:
        return None


def _parsed(record: Record) -> Record:
    try:
        return Record(record.where, parse_line(record.content), record.columns)
    except ValueError as error:
        damaged = Damaged(str(error))
        damaged.line = record.content.decode(errors="replace")
        return Record(record.where, damaged)


def _frame_records(frame: Any, columns: Columns, of_references: bool) -> Iterator[Record]:
    table = frame_table(frame, columns)
    rows = [{key: cell for key, cell in row.items() if not is_absent(cell)} for _, row in table.rows]
    if rows and (holds_spans(rows[0]) or ("content" in rows[0] and is_one_run(rows))):
        return _document_records([rows], "", None, of_references)
    return table_records(table, of_references)
