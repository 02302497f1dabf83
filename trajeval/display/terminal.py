"""A result, or a table, for the terminal. Users' text only ever goes in as `Text`, so it is never read as markup."""

from collections.abc import Iterable, Sequence
from io import StringIO
from typing import Any

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from trajeval.display.cells import Cell, Room, answer_cells, line_cells
from trajeval.display.checks import Check, checklists, dimensions
from trajeval.display.lines import (
    Fold,
    Line,
    count_lines,
    first_error_block,
    fold,
    is_paired,
    read_lines,
    worth_showing,
)
from trajeval.display.marks import Piece
from trajeval.display.notes import Note, answer_notes, legend, line_notes, run_notes, step_measures, summary
from trajeval.display.text import score_line
from trajeval.display.verdicts import RUN_BADGES, Badge, headline, run_verdict
from trajeval.display.words import ResultData, counted, one_line, printable, table_cell

_ROOM = Room(500, 200, 0)
_MOST_BLOCKS = 80
_GUTTER = 8
_COLOURS = {"orange": "dark_orange3", "amber": "yellow", "purple": "magenta", "grey": "default"}
_STYLES = {
    "wrong": "bold red",
    "expected": "bold green",
    "changed": "underline",
    "noted": "bold",
    "name": "bold",
    "faint": "dim",
}
# As in `git diff --word-diff`, so that the marks outlive colour in a log.
_BRACKETS = {"wrong": "[-{}-]", "expected": "{{+{}+}}"}


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style, overflow="fold")


def _badge(badge: Badge) -> Text:
    return _text(f"{badge.sign} {badge.label}", f"bold {_COLOURS.get(badge.tone, badge.tone)}")


def _marked(pieces: list[Piece]) -> Text:
    return Text.assemble(*(_text(_BRACKETS.get(mark, "{}").format(t), _STYLES.get(mark, "")) for t, mark in pieces))


def _side(cell: Cell) -> Text:
    text = Text.assemble(_text(f"{cell.role}: " if cell.role else "", "dim italic"), _marked(cell.body.pieces))
    for argument in cell.arguments:
        text.append("\n  ").append_text(_marked(argument.pieces or [Piece(f"and {argument.more}", "faint")]))
    if cell.flags:
        text.append_text(_text(("\n" if cell.arguments else " ") + f"({', '.join(cell.flags)})", "dim"))
    if cell.output:
        output = Text.assemble("\n⊘ failed: " if cell.failed else "\n→ ", _marked(cell.output.pieces))
        output.stylize("dim")
        text.append_text(output)
    return text


def _note(note: Note) -> Text:
    return Text.assemble(_badge(note.badge), "  ", _text(note.text)) if note.badge else _text(note.text)


def _check(check: Check) -> Text:
    return _note(Note(check.badge, ": ".join(filter(None, [check.name, check.reason]))))


def _columns(gutter: Text, run: Text, expected: Sequence[tuple[str, Text]] | None) -> Table:
    grid = Table.grid(expand=True)
    grid.add_column(width=_GUTTER, no_wrap=True)
    grid.add_column(ratio=1, overflow="fold")
    if expected is None:
        grid.add_row(gutter, run)
        return grid
    counterparts = Table.grid(expand=True)
    counterparts.add_column(width=6, style="dim", no_wrap=True)
    counterparts.add_column(ratio=1, overflow="fold")
    for number, text in expected:
        counterparts.add_row(f"{number:>4}", text)
    grid.add_column(ratio=1)
    grid.add_row(gutter, run, counterparts)
    return grid


def _line(result: ResultData, line: Line, paired: bool) -> Iterable[RenderableType]:
    run, expected = line_cells(line, _ROOM)
    gutter = Text(f"{'' if line.index is None else line.index + 1:>4} ")
    if badge := line.badge:
        gutter.append_text(_badge(badge._replace(label="")))
    counterparts = [(str(index + 1), _side(cell)) for index, cell in expected.items()]
    if paired and line.verdict == "extra" and not expected:
        counterparts = [("", Text("not in the reference", "dim italic"))]
    yield _columns(gutter, _side(run) if run else Text("missing from this run", "dim italic"), counterparts or None)
    notes = [_note(note) for note in line_notes(line)]
    notes += [_check(check) for check in dimensions(line.details) if check.needs_attention]
    if measures := step_measures(result, line):
        notes.append(_text("  ".join(f"{name} {value:.2f}" for name, value in measures.items()), "dim"))
    if notes:
        yield _beneath(notes)


def _beneath(notes: list[Text]) -> Padding:
    return Padding(Group(*notes), (0, 0, 1, _GUTTER))


def _steps(result: ResultData, lines: list[Line], paired: bool) -> Iterable[RenderableType]:
    blocks = fold(lines, worth_showing(lines))
    start = max(min(first_error_block(lines, blocks) - 5, len(blocks) - _MOST_BLOCKS), 0)
    before, after = blocks[:start], blocks[start + _MOST_BLOCKS :]
    yield from _left_out(before)
    for block in blocks[start : start + _MOST_BLOCKS]:
        yield from [_aside(block.label)] if isinstance(block, Fold) else _line(result, lines[block], paired)
    yield from _left_out(after)


def _aside(text: str) -> Text:
    return _text(f"{'⋯':>6}  {text}", "dim")


def _left_out(blocks: Sequence[int | Fold]) -> list[Text]:
    return [_aside(f"{counted(count_lines(blocks), 'step')} not shown")] if blocks else []


def result_diff(result: ResultData) -> RenderableType:
    """The same diff as in a notebook."""
    lines = read_lines(result)
    paired = is_paired(lines)
    verdict = _badge(RUN_BADGES[run_verdict(result)])
    parts: list[RenderableType] = [
        Text.assemble(verdict, "  ", _text(headline(result), "bold"), "  ", _text(score_line(result), "dim"))
    ]
    if reasoning := summary(result, lines):
        parts.append(_text(reasoning))
    parts += map(_note, run_notes(result))
    if result.get("question"):
        parts.append(Text.assemble(("Question: ", "dim"), _text(one_line(result["question"], 600))))
    for title, text, checks in checklists(result, reasoning):
        parts += [_text(f"\n{title}", "bold"), *([_text(text)] if text else []), *map(_check, checks)]
    if lines:
        heading = [("", Text("Reference", "underline"))] if paired else None
        parts += ["", _columns(Text("Step", "dim"), Text.assemble(("This run", "underline")), heading)]
    parts += _steps(result, lines, paired)
    if cells := answer_cells(result):
        given, expected = cells
        label = "" if paired else "expected: "
        beside = [("", Text.assemble((label, "dim"), _side(expected)))] if expected else None
        parts.append(_columns(Text("Answer", "dim"), _side(given), beside))
        if notes := answer_notes(result):
            parts.append(_beneath([_note(note) for note in notes]))
    if signs := legend(lines):
        parts.append(_text("   ".join(f"{badge.sign} {badge.label}" for badge in signs), "dim"))
    return Group(*parts)


def plain_text(drawing: RenderableType, width: int = 100) -> str:
    """A diff or a table without colour, for a log or an assertion's message."""
    written = StringIO()
    Console(file=written, width=width, color_system=None, force_jupyter=False).print(drawing)
    return "\n".join(line.rstrip() for line in written.getvalue().splitlines())


def plain_diff(result: ResultData, width: int = 100) -> str:
    return plain_text(result_diff(result), width)


def text_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]], note: str | None = None) -> Group:
    """Plain values as a table. Floats show with two decimals and `None` as a dash."""
    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, column in enumerate(columns):
        numeric = any(type(row[place]) in (int, float) for row in rows)
        table.add_column(_text(str(column)), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(_text(table_cell(value)) for value in row))
    return Group(_text(title, "bold"), table, *([_text(note, "dim")] if note else []))
