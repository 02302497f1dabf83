"""A case as a judge sees it: one labelled line of JSON to an item, within a token budget."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from trajeval.judge.quotes import step_content
from trajeval.judge.reply import JudgeError
from trajeval.model import Case, Reference, Step, Tool, Turn

# Tokenizers differ and some need a download. Three bytes a token errs towards too many for English and for JSON.
BYTES_PER_TOKEN = 3
_SHORTEST_LINE = 64
_SKELETON_LINE = 200


class Line(Struct, frozen=True):
    """`step` is set for the run's own steps. A line that `matters` is given room before the others."""

    label: str
    content: bytes
    step: int | None = None
    matters: bool = False


class View(Struct, frozen=True):
    """The text to send, the steps that are shortened in it, and the labels of any other shortened lines."""

    text: str
    abridged_steps: list[int]
    abridged_other: list[str]


def line(label: str, value: Any, step: int | None = None, matters: bool = False) -> Line:
    """As JSON, no text can break out of its line and pose as a label or an instruction."""
    text = json.dumps(value, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, r"\n")
    return Line(label, text.encode("utf-8", "backslashreplace"), step, matters)


def case_lines(
    case: Case, tools: Iterable[Tool], references: Sequence[Reference], focus: Iterable[int], notes: Iterable[str]
) -> list[Line]:
    focused = set(focus)
    lines = [line("tool", {"name": tool.name, "description": tool.description}) for tool in tools]
    if case.question is not None:
        lines.append(line("question", case.question, matters=True))
    lines += [
        line(_label("step", index, step), step_content(step), index, index in focused)
        for index, step in enumerate(case.steps)
    ]
    if not case.steps:
        lines.append(line("steps", []))
    for label, value in (("answer", case.answer), ("run ended with error", case.error)):
        if value is not None:
            lines.append(line(label, value, matters=True))
    for number, reference in enumerate(references, 1):
        lines += _reference_lines(reference, "reference" if len(references) == 1 else f"alternative {number} reference")
    return lines + [line("computed", note, matters=True) for note in notes]


def _reference_lines(reference: Reference, name: str) -> list[Line]:
    lines = [
        line(_label(f"{name} step", index, step), step_content(step), matters=True)
        for index, step in enumerate(reference.steps or ())
    ]
    if reference.steps == []:
        lines.append(line(f"{name} steps", "none: nothing should be changed"))
    for label, value in (("answer", reference.answer), ("must mention", reference.must_mention)):
        if value is not None:
            lines.append(line(f"{name} {label}", value, matters=True))
    return lines


def _label(name: str, index: int, step: Step) -> str:
    aside = step.role if isinstance(step, Turn) else "optional" if step.optional else None
    return f"{name} {index + 1} ({aside})" if aside else f"{name} {index + 1}"


def fit(lines: list[Line], instructions: str, token_budget: int, wanted: Sequence[Sequence[int]] = ()) -> View:
    """Give every line a short form, then the room that is left to the `wanted` steps, what matters, and the rest."""
    overhead = len(instructions.encode("utf-8", "replace")) + sum(len(item.label) + 3 for item in lines)
    room = token_budget * BYTES_PER_TOKEN - overhead
    sizes = [len(item.content) for item in lines]
    widths = [min(size, _SHORTEST_LINE) for size in sizes]
    if sum(widths) > room:
        needed = -(-(overhead + sum(widths)) // BYTES_PER_TOKEN)
        raise JudgeError(
            f"it was not asked, since one short line a step takes about {needed} tokens "
            f"and token_budget is {token_budget}"
        )
    if sum(sizes) <= room:
        widths = sizes
    else:
        everything = range(len(lines))
        _widen(widths, [min(size, _SKELETON_LINE) for size in sizes], everything, room // 2)
        for steps in map(set, wanted):
            _widen(widths, sizes, [index for index in everything if lines[index].step in steps], room)
        _widen(widths, sizes, [index for index in everything if lines[index].matters], room)
        _widen(widths, sizes, everything, room)
    shortened = [item for item, width in zip(lines, widths, strict=True) if width < len(item.content)]
    return View(
        "\n".join(f"{item.label}: {_clip(item.content, width)}" for item, width in zip(lines, widths, strict=True)),
        [item.step for item in shortened if item.step is not None],
        list(dict.fromkeys(item.label for item in shortened if item.step is None)),
    )


def _widen(widths: list[int], sizes: list[int], chosen: Sequence[int], room: int) -> None:
    """Raise the chosen lines to the greatest common limit that fits, so that one huge line starves no other."""

    def growth(limit: int) -> int:
        return sum(max(0, min(sizes[index], limit) - widths[index]) for index in chosen)

    limit = bisect_right(range(min(max(sizes), room) + 1), room - sum(widths), key=growth) - 1
    for index in chosen:
        widths[index] = max(widths[index], min(sizes[index], limit))


def _clip(content: bytes, width: int) -> str:
    if len(content) <= width:
        return content.decode()
    kept = width - len(_gap(len(content)))
    tail = kept // 4 if width > _SKELETON_LINE else 0
    clipped = content[: kept - tail] + _gap(len(content) - kept) + content[len(content) - tail :]
    return clipped.decode("utf-8", "ignore")


def _gap(size: int) -> bytes:
    return b" [%d bytes left out] " % size
