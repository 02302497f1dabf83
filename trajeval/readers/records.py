"""The items of a document or a list, sorted into records of one case each."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from trajeval.model import TraceInfo
from trajeval.readers.canonical import case_to_dict
from trajeval.readers.case import CASE_KEYS, TASK_KEYS, case_fields, is_one_run
from trajeval.readers.documents import parse_line, shaped
from trajeval.readers.exports import eval_cases, is_legacy_eval_case
from trajeval.readers.traces.containers import holds_spans, read_spans
from trajeval.readers.traces.span import Span
from trajeval.readers.values import is_absent
lazy from trajeval.readers.traces.runs import by_trace, check_conventions, read_trace

_TRACE_ID = re.compile(r'"trace_?id"\s*:\s*"(?:0x)?([^"]{1,64})"', re.I)


@dataclass(frozen=True, slots=True)
class Record:
    """One case, not yet read, so that a worker can do the reading and a bad one costs no other.

    Attributes:
        content: A case, a line of JSON as bytes, or the `ValueError` that stands in its place.
        columns: Our name for each of the source's keys, as `{ours: theirs}`.
    """

    where: str
    content: Any
    columns: Mapping[str, str] | None = None

    def load(self) -> dict[str, Any]:
        if isinstance(self.content, ValueError):
            raise self.content
        data = parse_line(self.content) if isinstance(self.content, bytes) else self.content
        if self.columns and isinstance(data, Mapping):
            names = {theirs: ours for ours, theirs in self.columns.items() if theirs in data}
            replaced = set(names.values()) - names.keys()
            data = {names.get(key, key): value for key, value in data.items() if key not in replaced}
        return {key: value for key, value in case_fields(data).items() if not is_absent(value)}


def document_items(document: Any) -> list[Any] | None:
    """The cases or spans of a document that holds several, or `None` if it is one itself."""
    if (cases := eval_cases(document)) is not None:
        return cases
    if isinstance(document, list):
        return None if is_one_run(document) and not holds_spans(document[0]) else document
    if not isinstance(document, Mapping) or not TASK_KEYS.isdisjoint(document) or holds_spans(document):
        return None
    if is_legacy_eval_case(document):
        return None
    # A list under a heading, such as `cases:`, or tasks under their ids.
    lists = [value for value in document.values() if isinstance(value, list) and value and _is_task(value[0])]
    if len(lists) == 1 and not is_one_run(lists[0]):
        return lists[0]
    if document and CASE_KEYS.isdisjoint(document) and all(map(_is_task, document.values())):
        return [{"task_id": name, **task} for name, task in document.items()]
    return None


def unpacked(record: Record) -> list[Record]:
    """A record for each case, where an item or a line holds several."""
    items = document_items(record.content)
    if not items:
        return [record]
    return [Record(f"{record.where}, item {number}", item, record.columns) for number, item in enumerate(items, 1)]


def _is_task(item: Any) -> bool:
    return isinstance(item, Mapping) and not TASK_KEYS.isdisjoint(item)


def sort_records(records: Iterable[Record], source: str) -> Iterator[Record]:
    """Pass cases on as they come. Spans are held back until all are seen, since those of a trace lie scattered."""
    spans: list[Span] = []
    damaged: list[tuple[str, list[str]]] = []
    has_spans = False
    for record in records:
        item = record.content
        items = item if isinstance(item, list) and item else [item]
        if not holds_spans(items[0]) or _is_task(item):
            if isinstance(item, Damaged) or (spans and not _is_task(item)):
                damaged.append((record.where, _TRACE_ID.findall(getattr(item, "line", ""))))
            yield record
            continue
        has_spans = True
        try:
            with shaped():
                spans += [span for one in items for span in read_spans(one)]
        except ValueError as error:
            damaged.append((record.where, []))
            yield Record(record.where, error)
    if spans or (has_spans and not damaged):
        yield from _trace_records(spans, damaged, source)


class Damaged(ValueError):
    """A line that is not JSON. What is left of it may still tell which trace has lost a span."""

    line = ""


def _trace_records(spans: list[Span], damaged: list[tuple[str, list[str]]], source: str) -> Iterator[Record]:
    traces = by_trace(spans)
    try:
        check_conventions(traces)
    except ValueError as error:
        yield Record(source or "the spans", error)
        return
    losses: dict[str | None, list[str]] = {}
    for where, ids in damaged:
        # A cut line may have held more traces than it names, unless it is a single span.
        losses.setdefault(ids[0] if len(ids) == 1 else None, []).append(f"{where} could not be read")
    for trace_id, trace in traces.items():
        where = f"{source} trace {trace_id}".strip()
        try:
            run = read_trace(trace)
        except ValueError as error:
            yield Record(where, error)
            continue
        if lost := [*losses.get(trace_id, ()), *losses.get(None, ())[:20]]:
            info = run.trace_info or TraceInfo()
            run = replace(run, trace_info=replace(info, unmapped=[*(info.unmapped or ()), *lost]))
        yield Record(where, case_to_dict(run))
