"""What stands in the two columns of a line. The page and the terminal both draw these."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from trajeval.display.lines import Line, answer_findings, loose_findings
from trajeval.display.marks import Mark, Piece, Span, changed_words, find_values, is_under, mark_json, shorten, split_at
from trajeval.display.words import ResultData, as_json, as_text, clip, counted, is_call, role_of, step_text

_FITS_A_LINE = 3
_MOST_ARGUMENTS = 12
_MOST_COUNTERPARTS = 8
_FEW_CHANGES = 2
_SPACES = re.compile(r"\s+")


class Room(NamedTuple):
    """How many characters to show at once of a judged step, of context, and on request."""

    judged: int
    context: int
    on_request: int


ROOMY, TIGHT = Room(900, 220, 4000), Room(300, 120, 0)


@dataclass
class Text:
    """Marked text. Where it was shortened, `whole` holds more of it and `more` is the label that opens that."""

    pieces: list[Piece]
    whole: str = ""
    more: str = ""


@dataclass
class Cell:
    """One side of a line. A call whose arguments differ has its name as `body` and a line for each argument."""

    body: Text
    arguments: list[Text] = field(default_factory=list)
    is_code: bool = False
    role: str | None = None
    output: Text | None = None
    failed: bool = False
    flags: list[str] = field(default_factory=list)


def _fit(pieces: list[Piece], limit: int, room: Room, *, run_on: bool = False) -> Text:
    """`run_on` joins the lines, so that context takes little height."""
    flat = [Piece(_SPACES.sub(" ", text), mark) for text, mark in pieces] if run_on else pieces
    short = shorten(flat, limit)
    if short is flat or not room.on_request:
        return Text(short)
    whole = "".join(piece.text for piece in pieces)
    more = "show all" if len(whole) <= room.on_request else f"show {room.on_request:,} of {len(whole):,} characters"
    return Text(short, clip(whole, room.on_request), more)


def _evidence(findings: Iterable[Mapping[str, Any]], key: str) -> list[Any]:
    return [(finding.get("evidence") or {}).get(key) for finding in findings]


def line_cells(line: Line, room: Room = ROOMY) -> tuple[Cell | None, dict[int, Cell]]:
    """The run's side, and the reference's side by index."""
    counterparts = dict(list(line.expected.items())[:_MOST_COUNTERPARTS])
    twin = next(iter(counterparts.values()), None)
    expected = {index: _cell(step, line.step, "expected", line, room) for index, step in counterparts.items()}
    return None if line.step is None else _cell(line.step, twin, "wrong", line, room), expected


def _cell(step: Any, twin: Any, side: Mark, line: Line, room: Room) -> Cell:
    ours = side == "wrong"
    noted = [value for value, _ in line.brought] + _evidence(line.cited, "quote") if ours else []
    mark = "changed" if line.verdict == "unsure" else side
    if is_call(step):
        cell = _call_cell(step, twin, line.differences, mark, room)
        if ours and (output := step.get("error") or step.get("output")) is not None:
            text = as_text(output)
            spans = find_values(text, noted + _evidence(line.findings, "quote"))
            pieces = split_at(text, spans, "noted") or [Piece("nothing", "faint")]
            cell.output = _fit(pieces, room.context // (1 if line.failed else 3), room, run_on=True)
            cell.failed = line.failed
    else:
        text, spans = step_text(step), _named_values(step, line, ours=ours)
        reworded = line.verdict in ("mismatch", "propagated", "unsure") and not (twin is None or is_call(twin))
        if reworded and not spans and not _named_values(twin, line, ours=not ours):
            spans, others = changed_words(text, step_text(twin))
            # Of many changed words most are only rewording, so none is called wrong.
            mark = mark if max(len(spans), len(others)) <= _FEW_CHANGES else "changed"
        pieces = split_at(text, spans, mark) if spans else split_at(text, find_values(text, noted), "noted")
        context = bool(role_of(step)) and not line.differs
        cell = Cell(_fit(pieces, room.context if context else room.judged, room, run_on=context), role=role_of(step))
    cell.flags = [] if ours else _flags(step)
    return cell


def _named_values(step: Any, line: Line, *, ours: bool) -> list[Span]:
    """Where a step holds the values that the line's differences, or else its findings, speak of."""
    key = "predicted" if ours else "expected"
    values = [difference.get(key) for difference in line.differences] or _evidence(line.findings, key)
    return find_values(step_text(step), values + (_evidence(line.findings, "quote") if ours else []))


def _flags(step: Any) -> list[str]:
    if not isinstance(step, Mapping):
        return []
    flags = {
        "optional": step.get("optional"),
        "any order": step.get("group") is not None and step.get("position") is None,
        "any arguments": is_call(step) and step.get("args") is None,
        clip(f"ignoring {', '.join(step.get('ignore') or ())}", 200): step.get("ignore"),
    }
    return [flag for flag, applies in flags.items() if applies]


def _call_cell(call: Any, twin: Any, differences: list[Mapping[str, Any]], mark: Mark, room: Room) -> Cell:
    """A call on one line or, where arguments differ, those arguments a line each with the rest folded."""
    name = Piece(clip(call["name"], 120), mark if is_call(twin) and twin["name"] != call["name"] else "name")
    changed = {difference["path"] for difference in differences if difference.get("path")}
    if not changed or not call.get("args"):
        return Cell(_fit([name, Piece(step_text(call)[len(call["name"]) :])], room.context, room), is_code=True)
    args, other = call["args"], (twin.get("args") if is_call(twin) else None) or {}
    differing = [key for key in sorted(args) if any(is_under(path, key) for path in changed)][:_MOST_ARGUMENTS]
    arguments = [
        _fit([Piece(f"{key}: "), *mark_json(args[key], other.get(key), key, changed, mark)], room.judged // 2, room)
        for key in differing
    ]
    rest = [f"{key}: {as_json(args[key])}" for key in sorted(args.keys() - differing)]
    if len(rest) <= _FITS_A_LINE and all(len(argument) <= room.context // 3 for argument in rest):
        arguments += [Text([Piece(argument, "faint")]) for argument in rest]
    else:
        whole = clip("\n".join(rest), room.on_request or room.context)
        arguments.append(Text([], whole, counted(len(rest), "other argument")))
    return Cell(Text([name]), arguments, is_code=True)


def _stated_answer(result: ResultData) -> str:
    """Where a case has no answer, a finding may hold the one that was read from its last step."""
    findings = [finding for finding in result.get("findings") or [] if finding["kind"].endswith("_answer")]
    return next((answer for answer in _evidence(findings, "predicted") if isinstance(answer, str)), "")


def answer_cells(result: ResultData) -> tuple[Cell, Cell | None] | None:
    """The run's answer beside the expected one, unless there is nothing to compare and a step already says it."""
    reference, answer = result.get("reference") or {}, result.get("answer") or _stated_answer(result)
    wanted = [reference["answer"]] if reference.get("answer") is not None else []
    if reference.get("must_mention"):
        wanted.append(f"Must mention {', '.join(as_json(phrase) for phrase in reference['must_mention'])}")
    spans = find_values(answer, _evidence(loose_findings(result), "quote"))
    said = (step_text(step) == answer for step in reversed(result.get("agent_trajectory") or []) if not is_call(step))
    if not (wanted or spans or answer_findings(result)) and (not answer or any(said)):
        return None
    given = split_at(answer, spans, "wrong") or [Piece("none apart from the steps", "faint")]
    expected = Cell(_fit([Piece("\n".join(wanted))], ROOMY.judged, ROOMY)) if wanted else None
    return Cell(_fit(given, 2 * ROOMY.context, ROOMY, run_on=True)), expected
