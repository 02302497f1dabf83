"""Saved reports: JSON Lines under a header that gives the version, written whole or not at all."""

import json
import os
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, overload

import msgspec

from trajeval.evaluators.result import Result
from trajeval.model.files import replacing
from trajeval.model.version import __version__
from trajeval.readers.sources import iter_records
from trajeval.reports.columns import VERDICT_KEYS

type PathLike = str | os.PathLike[str]

REPORT_FORMAT = "trajeval-report"
REPORT_VERSION = 1
CHECKPOINT_HEADER = b'{"format":"trajeval-checkpoint","version":1}\n'

_OWN_OPENINGS = (b'{"format":"trajeval-report"', b"\xef\xbb\xbfevaluator,", b"<!")
_encode = msgspec.json.Encoder().encode


def encode_line(value: Any) -> bytes:
    try:
        return _encode(value) + b"\n"
    except UnicodeEncodeError:
        # Half of a surrogate pair, as in model output that was cut off, must not cost the whole report.
        return json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n"


def check_replaceable(path: PathLike) -> None:
    """Refuse to write over runs, references or a checkpoint: a report can be made again, and they cannot."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise ValueError(f"{path} is a folder; give the name of a file.")
    if not path.is_file():
        return
    with path.open("rb") as file:
        opening = file.read(len(CHECKPOINT_HEADER))
    if opening == CHECKPOINT_HEADER:
        raise ValueError(f"{path} is a checkpoint, and would be lost. Choose another name.")
    if not opening.startswith(_OWN_OPENINGS) and _holds_cases(path):
        raise ValueError(f"{path} holds runs or references, which would be lost. Choose another name.")


def _holds_cases(path: Path) -> bool:
    try:
        records = list(islice(iter_records(path), 20))
    except ValueError:
        return False
    for record in records:
        try:
            if not {"agent_trajectory", "reference", "question", "task_id"}.isdisjoint(record.load()):
                return True
        except ValueError:
            continue
    return False


def write_report(path: PathLike, lines: Iterable[bytes]) -> None:
    check_replaceable(path)
    if (suffix := Path(path).suffix.lower()) in (".csv", ".tsv", ".xlsx", ".html"):
        raise ValueError(
            f"A saved report is JSON Lines, not {suffix}. Name it .jsonl. "
            "For a table use Report.to_csv, and for a page to_html or --html."
        )
    with replacing(path) as file:
        file.write(encode_line({"format": REPORT_FORMAT, "version": REPORT_VERSION, "trajeval": __version__}))
        file.writelines(lines)


def write_page(path: PathLike, html: str) -> None:
    check_replaceable(path)
    with replacing(path) as file:
        file.write(html.encode(errors="replace"))


def _result_lines(path: Path) -> Iterator[tuple[int, int, bytes]]:
    """Each result's line number, offset and text."""
    with path.open("rb") as file:
        try:
            header = json.loads(file.readline(10_000))
        except ValueError:
            header = None
        if not isinstance(header, dict) or header.get("format") != REPORT_FORMAT:
            raise ValueError(f"{path} is not a saved report. To score a file of runs, use evaluate().")
        if header.get("version") != REPORT_VERSION:
            raise ValueError(
                f"{path} is a report of version {header.get('version')}, and trajeval {__version__} reads version "
                f"{REPORT_VERSION}. Upgrade trajeval."
            )
        offset = file.tell()
        for number, line in enumerate(file, 2):
            if not line.isspace():
                yield number, offset, line
            offset += len(line)


def read_report(path: PathLike) -> Iterator[Result]:
    for number, _, line in _result_lines(Path(path).expanduser()):
        try:
            result = Result(msgspec.json.decode(line, type=dict))
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise ValueError(f"{path} line {number} is damaged: {error}.") from None
        if missing := VERDICT_KEYS - result.keys():
            raise ValueError(f"{path} line {number} is not a result: it has no {min(missing)!r}.")
        yield result


class StoredResults(Sequence[Result]):
    """The results of a saved report, read from the file on demand, for reports that memory would not hold."""

    def __init__(self, path: PathLike) -> None:
        self._path = Path(path)
        self._offsets = array("q", (offset for _, offset, _ in _result_lines(self._path)))

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[Result]:
        return read_report(self._path)

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        with self._path.open("rb") as file:
            file.seek(self._offsets[index])
            return Result(msgspec.json.decode(file.readline()))
