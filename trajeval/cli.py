"""The `trajeval` command. Its imports are lazy, so that `--help` does not wait."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from enum import IntEnum, StrEnum
from itertools import combinations
from pathlib import Path
from typing import Annotated
lazy from io import TextIOWrapper

import typer
from typer import Argument, Option
lazy from rich.console import Console
lazy from rich.text import Text

from trajeval.model.version import __version__
lazy from trajeval.display.terminal import result_diff, text_table
lazy from trajeval.display.words import one_line, printable
lazy from trajeval.evaluators.table import load_evaluator
lazy from trajeval.examples import TOUR, example_cases
lazy from trajeval.readers.sources import Record, iter_records
lazy from trajeval.reports.causes import rank_causes
lazy from trajeval.reports.digest import by_evaluator
lazy from trajeval.reports.evaluate import build_scorer
lazy from trajeval.reports.gate import check_threshold
lazy from trajeval.reports.named import build_evaluators, files_named, split_pairs
lazy from trajeval.reports.overview import describe_size, evaluator_table
lazy from trajeval.reports.pipeline import Pipeline
lazy from trajeval.reports.storage import check_replaceable
lazy from trajeval.reports.streaming import Streamed, stream_report
lazy from trajeval.reports.workers import process_pool

# Typer's tracebacks can show local variables, and so keys.
app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

_CAUSES_SHOWN = 5


class ExitCode(IntEnum):
    OK = 0
    UNDER_THRESHOLD = 1
    BAD_INPUT = 2
    UNDECIDED = 3


class Measure(StrEnum):
    PASSED = "passed"
    OUTCOME = "outcome"
    SCORE = "score"


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"trajeval {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    """Find the first wrong step of an agent's run, what it caused, and whether a right answer was luck."""


@app.command(
    epilog="Exit codes: 0 success; 1 under --fail-under; 2 bad input; 3 runs without a verdict leave the result open."
)
def run(
    files: Annotated[list[Path], Argument(help="Files or folders of runs.", metavar="FILE...", exists=True)],
    references: Annotated[
        list[Path] | None, Option(help="A file or folder of references. Repeatable.", exists=True)
    ] = None,
    evaluator: Annotated[
        list[str] | None,
        Option("--evaluator", "-e", help="A name, or your own as FILE.py:NAME. Repeatable.", show_default="trajectory"),
    ] = None,
    option: Annotated[
        list[str] | None, Option(help="An evaluator's option, as KEY=YAML or KEY=@FILE. Repeatable.")
    ] = None,
    column: Annotated[list[str] | None, Option(help="A header of yours, as KEY=HEADER. Repeatable.")] = None,
    out: Annotated[Path | None, Option("--out", "-o", help="Save the report, as JSON Lines.")] = None,
    html: Annotated[Path | None, Option(help="Write the report as one self-contained page.")] = None,
    fail_under: Annotated[float | None, Option(help="The least pass rate that succeeds, from 0 to 1.")] = None,
    measure: Annotated[Measure | None, Option(help="What --fail-under holds.", show_default="passed")] = None,
    show: Annotated[int, Option(min=0, help="Print the diffs of this many failed runs.")] = 0,
    processes: Annotated[int, Option("--processes", "-j", min=1, help="Processes that score cases.")] = 1,
    max_concurrency: Annotated[int | None, Option(min=1, help="Model calls in flight.", show_default="8")] = None,
    checkpoint: Annotated[Path | None, Option(help="Keep results here as they finish; a rerun skips them.")] = None,
) -> None:
    """Score runs, and print the pass rate and the commonest first errors."""
    with _refusing_bad_input(), ExitStack() as exits:
        if fail_under is not None and not 0 <= fail_under <= 1:
            raise ValueError(f"--fail-under is a share from 0 to 1, such as 0.9, not {fail_under:g}.")
        if measure is not None and fail_under is None:
            raise ValueError("--measure says what --fail-under holds, so it needs --fail-under.")
        names, options = evaluator or ["trajectory"], split_pairs(option or [], "--option")
        columns = split_pairs(column or [], "--column") or None
        inputs = [*files, *(references or []), *files_named(names, options)]
        _check_outputs(inputs, out, html, checkpoint)
        scorer = build_scorer(build_evaluators(names, options), references or None)
        pipeline = Pipeline(scorer=scorer, checkpoint=checkpoint, max_concurrency=max_concurrency)
        # Waiting on a model needs threads rather than processes, and the pipeline starts those itself.
        if processes > 1 and not pipeline.waits:
            pipeline.executor = exits.enter_context(process_pool(processes))
        unread: list[Path] = []
        records = _records(files, columns, unread)
        progress = sys.stderr.isatty()
        total = _count_lines(files) if progress else None
        streamed = stream_report(
            pipeline, records, out=out, html=html, keep_failed=show, progress=progress, total=total
        )
    console = _console()
    _print_summary(console, streamed)
    for path in filter(None, [out, html]):
        _say(console, f"Wrote {path}")
    code = _conclude(console, streamed, fail_under, measure)
    if unread and code == ExitCode.OK:
        _say(console, f"But {unread[0]} could not be read, and may hold any number of failed runs.", "bold red")
        code = ExitCode.UNDECIDED
    raise typer.Exit(code)


@app.command()
def demo(every: Annotated[bool, Option("--all", help="Show every example, not just the tour.")] = False) -> None:
    """Print the diffs of the bundled examples. Needs no key and no network."""
    console, evaluator = _console(), load_evaluator("trajectory")
    cases = {case["id"]: case for case in example_cases()}
    shown = dict.fromkeys([*TOUR, *cases] if every else TOUR)
    for name in shown:
        console.rule(cases[name]["title"], align="left", style="dim")
        console.print(result_diff(evaluator.invoke(cases[name])), "")
    more = "" if every else f" For {len(cases) - len(shown)} more: trajeval demo --all"
    _say(console, f"These are invented examples.{more}")
    _say(console, "Now score your own: trajeval run runs.jsonl --references references/")


@contextmanager
def _refusing_bad_input() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        typer.echo(f"Error: {printable(str(error))}", err=True)
        raise typer.Exit(ExitCode.BAD_INPUT) from None


def _check_outputs(inputs: Sequence[Path], out: Path | None, html: Path | None, checkpoint: Path | None) -> None:
    """Before any work is done."""
    outputs = [path for path in (out, html, checkpoint) if path is not None]
    for one, other in combinations(outputs, 2):
        if _is_same(one, other):
            raise ValueError(f"{one} is named for two outputs. Give each its own file.")
    for output in outputs:
        for source in inputs:
            if _is_same(output, source):
                raise ValueError(f"{output} is an input, and is never written over. Choose another name.")
            if output is not html and _is_same(output.resolve().parent, source):
                raise ValueError(f"{output} would be read as part of the folder {source}. Put it elsewhere.")
    for output in filter(None, [out, html]):
        check_replaceable(output)


def _is_same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def _records(sources: Sequence[Path], columns: dict[str, str] | None, unread: list[Path]) -> Iterator[Record]:
    """A folder's file that cannot be read at all is one error among the results, and is added to `unread`."""
    for source in sources:
        for record in iter_records(source, columns):
            if isinstance(record.content, ValueError) and (source / record.where).is_file():
                unread.append(source / record.where)
            yield record


def _count_lines(files: Sequence[Path]) -> int | None:
    """The length of the progress bar, where it is cheap to know."""
    if not all(file.suffix == ".jsonl" and file.is_file() for file in files):
        return None
    total = 0
    for file in files:
        with file.open("rb") as lines:
            total += sum(not line.isspace() for line in lines)
    return total


def _console() -> Console:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Rich's 80 columns for a log would fold the tables.
    return Console(width=None if sys.stdout.isatty() else 120)


def _say(console: Console, text: str, style: str = "") -> None:
    console.print(Text(printable(text), style), soft_wrap=True)


def _print_summary(console: Console, streamed: Streamed) -> None:
    for result in streamed.failed:
        _say(console, f"Run {result['id']}" if "id" in result else "A failed run", "bold underline")
        console.print(result_diff(result), "")
    runs_of = by_evaluator(streamed.digests)
    table = evaluator_table(runs_of)
    console.print(text_table(describe_size(next(iter(runs_of.values()))), table.columns, table.rows, table.note))
    if causes := rank_causes(streamed.digests)[:_CAUSES_SHOWN]:
        _say(console, "\nCommonest first errors", "bold")
        for cause in causes:
            owner = f" ({cause.evaluator})" if len(runs_of) > 1 else ""
            _say(console, f"{len(cause.runs):>7,}  {one_line(cause.label, 160)}{owner}")
            _say(console, f"         {one_line(cause.example, 240)}", "dim")
    for status, heading in (("error", "Errors"), ("not_evaluable", "Unscored")):
        if reasons := streamed.reasons[status]:
            _say(console, f"\n{heading}: {sum(run.status == status for run in streamed.digests):,}, such as", "bold")
            for reason in dict.fromkeys(reasons):
                _say(console, f"  {one_line(reason, 400)}")
    console.print()


def _conclude(console: Console, streamed: Streamed, threshold: float | None, measure: Measure | None) -> ExitCode:
    if threshold is None:
        statuses = {run.status for run in streamed.digests}
        return ExitCode.UNDECIDED if "error" in statuses or "scored" not in statuses else ExitCode.OK
    rulings = list(check_threshold(by_evaluator(streamed.digests), threshold, measure))
    for ruling in rulings:
        _say(console, ruling.message, "green" if ruling.verdict == "met" else "bold red")
    verdicts = {ruling.verdict for ruling in rulings}
    if "missed" in verdicts:
        return ExitCode.UNDER_THRESHOLD
    return ExitCode.UNDECIDED if "open" in verdicts else ExitCode.OK
