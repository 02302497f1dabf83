"""A result, or a table, as static HTML."""

from collections.abc import Iterable, Sequence
from typing import Any

from markupsafe import Markup

from trajeval.display.cells import ROOMY, TIGHT, Room, answer_cells, line_cells
from trajeval.display.checks import checklists, dimensions, metrics, small_print
from trajeval.display.figures import Table
from trajeval.display.lines import (
    Fold,
    Line,
    count_lines,
    first_error_block,
    fold,
    is_paired,
    is_short,
    read_lines,
    worth_showing,
)
from trajeval.display.notes import Note, answer_notes, legend, line_notes, run_notes, step_measures, summary
from trajeval.display.templating import draw
from trajeval.display.text import score_line
from trajeval.display.verdicts import RUN_BADGES, headline, run_verdict
from trajeval.display.words import ResultData, clip, one_line, role_of, step_text

# Bytes for the lines in view, and for those inside folds. Together they keep any diff well under 1 MB.
_BYTES_IN_VIEW = 450_000
_BYTES_FOLDED = 300_000
_MANY_LINES = 150


def render_result(result: ResultData) -> str:
    """The verdict, the run beside its reference, and whatever else the evaluator reported."""
    lines = read_lines(result)
    paired = is_paired(lines)
    body = draw(
        "diff", "table", _draw_blocks(result, lines, paired) + draw_answer(result, paired), paired, heading=bool(lines)
    )
    return str(draw("parts", "card", draw_header(result, lines) + body + draw_footer(result, lines)))


def render_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]], note: str | None = None) -> str:
    """Plain values as a table. Floats show with two decimals and `None` as a dash."""
    return str(draw("parts", "card", draw("parts", "data_table", Table(title, columns, list(rows), note))))


def draw_header(result: ResultData, lines: Sequence[Line]) -> Markup:
    question = result.get("question")
    asked_in_view = any(role_of(line.step) and step_text(line.step) == question for line in lines[:2])
    said = summary(result, lines)
    return draw(
        "diff",
        "header",
        badge=RUN_BADGES[run_verdict(result)],
        headline=headline(result),
        about=" · ".join(one_line(str(part), 80) for part in (result.get("id"), score_line(result)) if part),
        reasoning=said,
        notes=run_notes(result),
        question=None if asked_in_view and is_short(lines) else question and clip(question, 1200),
        checklists=checklists(result, said),
    )


def draw_footer(result: ResultData, lines: Sequence[Line]) -> Markup:
    return draw("diff", "footer", legend(lines), list(metrics(result).items()), small_print(result))


def draw_answer(result: ResultData, paired: bool) -> Markup:
    cells = answer_cells(result)
    return draw("diff", "answer", *cells, answer_notes(result), paired) if cells else Markup()


def draw_line(result: ResultData, line: Line, paired: bool, room: Room = ROOMY, ties: Sequence[Note] = ()) -> Markup:
    """The table rows of one line: its two sides, then its notes."""
    run, expected = line_cells(line, room)
    notes = [*line_notes(line), *ties]
    return draw(
        "diff", "line", line, run, expected, notes, dimensions(line.details), step_measures(result, line), paired
    )


def _draw_blocks(result: ResultData, lines: Sequence[Line], paired: bool) -> Markup:
    """Spend the bytes from the first error onwards, then on what came before; say so where they run out."""
    blocks = fold(lines, worth_showing(lines))
    room = TIGHT if len(lines) > _MANY_LINES else ROOMY
    drawn: dict[int, Markup] = {}
    in_view, folded = _BYTES_IN_VIEW, _BYTES_FOLDED
    start = max(first_error_block(lines, blocks) - 5, 0)
    for at in [*range(start, len(blocks)), *reversed(range(start))]:
        if in_view <= 0:
            break
        if isinstance(block := blocks[at], Fold):
            inside = _draw_inside(result, block, paired, room, folded)
            folded -= len(inside.encode())
            drawn[at] = draw("diff", "fold", block.label, inside, paired)
            in_view -= len(drawn[at]) - len(inside)
        else:
            drawn[at] = draw_line(result, lines[block], paired, room)
            in_view -= len(drawn[at].encode())
    if not drawn:
        return Markup()
    before, after = (_left_out(count_lines(gap), paired) for gap in (blocks[: min(drawn)], blocks[max(drawn) + 1 :]))
    return before + Markup().join(drawn[at] for at in sorted(drawn)) + after


def _draw_inside(result: ResultData, block: Fold, paired: bool, room: Room, budget: int) -> Markup:
    rows = []
    for line in block.lines:
        if budget <= 0:
            break
        rows.append(draw_line(result, line, paired, room))
        budget -= len(rows[-1].encode())
    return Markup().join(rows) + _left_out(len(block.lines) - len(rows), paired)


def _left_out(count: int, paired: bool) -> Markup:
    return draw("diff", "left_out", count, paired) if count else Markup()
