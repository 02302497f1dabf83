"""Two pictures of a result: how alike its steps are to the reference's, and how an error spread."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from trajeval.analysis.prose.similarity import similarity_matrix
from trajeval.display.lines import Line, window
from trajeval.display.templating import draw
from trajeval.display.verdicts import SOURCE, first_error_badge
from trajeval.display.words import show_value, step_text

_WINDOW = 14
_COMPARED_CHARACTERS = 1000
_MOST_NODES = 30


def _nearest(among: Sequence[int], selected: int) -> int:
    return min(range(len(among)), key=lambda place: abs(among[place] - selected))


def _is_faulty(line: Line) -> bool:
    return line.blocks or line.verdict in ("mismatch", "propagated")


def heat_map_places(lines: Sequence[Line]) -> list[int]:
    return [place for place, line in enumerate(lines) if line.index is not None and line.verdict]


def spread_places(lines: Sequence[Line]) -> list[int]:
    causes = {step for line in lines for step in line.row.get("caused_by") or ()}
    return [
        place
        for place, line in enumerate(lines)
        if line.index is not None and (_is_faulty(line) or line.brought or line.index in causes)
    ]


def draw_heat_map(lines: Sequence[Line], expected: Sequence[Any], selected: int) -> Markup:
    """The judged steps around the selected one against the reference's. Aligned pairs carry their verdict."""
    judged = heat_map_places(lines)
    if not judged or not expected:
        return draw("widgets", "empty", "There are no steps to set against a reference.")
    rows = judged[window(len(judged), _nearest(judged, selected), _WINDOW)]
    paired = sorted(index for place in rows for index in lines[place].expected)
    columns = range(len(expected))[window(len(expected), paired[len(paired) // 2] if paired else 0, _WINDOW)]
    texts = [step_text(lines[place].step)[:_COMPARED_CHARACTERS] for place in rows]
    wanted = [step_text(expected[index])[:_COMPARED_CHARACTERS] for index in columns]
    matrix = similarity_matrix(texts, wanted).tolist()
    return draw(
        "widgets",
        "heat_map",
        rows=[
            (lines[place], place == selected, *own)
            for place, *own in zip(rows, [lines[place].brief for place in rows], matrix, strict=True)
        ],
        columns=list(zip(columns, wanted, strict=True)),
        missing={index for line in lines if line.index is None for index in line.expected},
        partial=len(rows) < len(judged) or len(columns) < len(expected),
    )


def draw_spread(lines: Sequence[Line], selected: int) -> Markup:
    """The faulty steps and the sources of their wrong values, with an arrow from each cause to its effect."""
    involved = spread_places(lines)
    if not involved:
        return draw("widgets", "empty", "No step went wrong, so nothing spread.")
    shown = involved[window(len(involved), _nearest(involved, selected), _MOST_NODES)]
    row_of = {lines[place].index: row for row, place in enumerate(shown)}
    arrows: dict[tuple[int, int], bool] = {}
    nodes = []
    for row, place in enumerate(shown):
        line = lines[place]
        arrows |= {(row, row_of[user]): False for _, user in line.brought if user in row_of}
        arrows |= {(row_of[cause], row): True for cause in line.row.get("caused_by") or () if cause in row_of}
        badge = line.badge if _is_faulty(line) or not line.brought else SOURCE
        if line.first_error:
            badge = first_error_badge(line.probability)
        nodes.append((line.index, badge or SOURCE, line.brief, _what_happened(line), place == selected))
    return draw("widgets", "spread", nodes, arrows, len(involved) - len(shown))


def _what_happened(line: Line) -> str:
    if line.findings:
        return str(max(line.findings, key=lambda finding: finding["blocking"])["message"])
    values = dict.fromkeys(show_value(value) for value, _ in line.brought)
    return f"The first place to hold {', '.join(values)}." if values else ""
