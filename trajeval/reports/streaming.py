"""Evaluating more cases than memory holds: results go to disk, and only their digests stay."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from trajeval.evaluators.result import Result
from trajeval.readers.sources import Record
from trajeval.reports.digest import Digest, digest
from trajeval.reports.evaluate import with_progress
from trajeval.reports.overview import build_overview
from trajeval.reports.pipeline import Pipeline
from trajeval.reports.storage import StoredResults, encode_line, write_page, write_report
lazy from trajeval.display.page import render_page

_ERRORS_KEPT = 5


@dataclass
class Streamed:
    """What is left in memory.

    Attributes:
        failed: The first few failed results, whole.
        reasons: For the first few results that were not scored, why.
    """

    digests: list[Digest] = field(default_factory=list)
    failed: list[Result] = field(default_factory=list)
    reasons: dict[str, list[str]] = field(default_factory=lambda: {"error": [], "not_evaluable": []})


def stream_report(
    pipeline: Pipeline,
    records: Iterable[Record],
    *,
    out: Path | None = None,
    html: Path | None = None,
    keep_failed: int = 0,
    progress: bool = False,
    total: int | None = None,
) -> Streamed:
    streamed = Streamed()
    with ExitStack() as exits:
        if html is not None and out is None:
            out = Path(exits.enter_context(TemporaryDirectory())) / "report.jsonl"
        stream = exits.enter_context(closing(pipeline.stream(records, _line_and_digest)))
        lines = _noting(with_progress(stream, total) if progress else stream, streamed, keep_failed)
        if out is None:
            deque(lines, maxlen=0)
            return streamed
        write_report(out, lines)
        if html is not None:
            results = StoredResults(out)
            write_page(html, render_page(build_overview(results, streamed.digests), results))
    return streamed


def _line_and_digest(result: Result) -> tuple[bytes, Digest]:
    """Runs in the workers, so that the main process only copies bytes."""
    return encode_line(result), digest(result)


def _noting(runs: Iterable[list[tuple[bytes, Digest]]], streamed: Streamed, keep_failed: int) -> Iterator[bytes]:
    for results in runs:
        for line, run in results:
            streamed.digests.append(run)
            if run.passed is False and len(streamed.failed) < keep_failed:
                streamed.failed.append(Result(msgspec.json.decode(line)))
            if run.status != "scored" and len(streamed.reasons[run.status]) < _ERRORS_KEPT:
                streamed.reasons[run.status].append(msgspec.json.decode(line)["reasoning"])
            yield line
    if not streamed.digests:
        raise ValueError("There are no cases to evaluate.")
    # Raised before the report is complete, so that a run which achieved nothing replaces no earlier one.
    if all(run.status == "error" for run in streamed.digests):
        raise ValueError(f"Every case ended in an error. The first: {streamed.reasons['error'][0]}")
