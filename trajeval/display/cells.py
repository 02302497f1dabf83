"""What stands in the two columns of a line, and the notes beneath it. The page and the terminal both draw these."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from trajeval.display.lines import Line, loose_findings
from trajeval.display.marks import Mark, Piece, changed_words, find_values, is_under, mark_json, shorten, split_at
from trajeval.display.verdicts import CONCERN, FAULT, FIRST_ERROR, SOURCE, STEP_BADGES, Badge
from trajeval.display.words import (
    ResultData,
    as_json,
    as_text,
    clip,
    counted,
    is_call,
    name_steps,
    one_line,
    role_of,
    step_text,
)

_FITS_A_LINE = 3
_MOST_ARGUMENTS = 12
_MOST_COUNTERPARTS = 8
_MOST_NOTES = 6
_NO_STEP = {"question": "first appeared in the question", "nowhere": "appears nowhere earlier in the run"}
_PLACES = {
    "tool": "the result of",
    "user": "the user's words at",
    "system": "the system prompt,",
    "agent": "the agent's own words at",
}


class Room(NamedTuple):
    """How many characters to show at once of a judged step, of context, and on request."""

    judged: int
    context: int
    on_request: int


ROOMY, TIGHT = Room(900, 260, 4000), Room(300, 120, 0)


@dataclass
class Text:
    """Marked text. Where it was shortened, `whole` holds more of it and `more` is the label that opens that."""

    pieces: list[Piece]
    whole: str = ""
    more: str = ""


@dataclass
class Cell:
    body: Text
    is_code: bool = False
    role: str | None = None
    output: Text | None = None
    failed: bool = False
    flags: list[str] = field(default_factory=list)


class Note(NamedTuple):
    badge: Badge | None
    text: str


def _fit(pieces: list[Piece], limit: int, room: Room) -> Text:
    short = shorten(pieces, limit)
    if short is pieces or not room.on_request:
        return Text(short)
    whole = "".join(piece.text for piece in pieces)
    share = "all" if len(whole) <= room.on_request else f"{room.on_request:,} of"
    return Text(short, clip(whole, room.on_request), f"{share} {len(whole):,} characters")


def _quotes(findings: Iterable[Mapping[str, Any]]) -> list[str]:
    quotes = ((finding.get("evidence") or {}).get("quote") for finding in findings)
    return [quote for quote in quotes if isinstance(quote, str)]


def line_cells(line: Line, room: Room = ROOMY) -> tuple[Cell | None, dict[int, Cell]]:
    """The run's side, and the reference's side by index."""
    differences = [] if line.verdict == "match" else line.row.get("differences") or []
    counterparts = dict(list(line.expected.items())[:_MOST_COUNTERPARTS])
    twin = next(iter(counterparts.values()), None)
    expected = {
        index: _cell(step, line.step, differences, "expected", line, room) for index, step in counterparts.items()
    }
    return None if line.step is None else _cell(line.step, twin, differences, "wrong", line, room), expected


def _cell(step: Any, twin: Any, differences: list[Mapping[str, Any]], mark: Mark, line: Line, room: Room) -> Cell:
    ours = mark == "wrong"
    brought = [value for value, _ in line.brought] if ours else []
    quotes = _quotes(line.findings) if ours else []
    flags = [] if ours else _flags(step)
    if line.verdict == "unsure":
        mark = "noted"
    if is_call(step):
        cell = Cell(_call_text(step, twin, differences, mark, room), is_code=True, flags=flags)
        output = step.get("error") or step.get("output")
        if ours and output is not None:
            cell.failed = line.failed
            text = as_text(output) or '""'
            cell.output = _fit(split_at(text, find_values(text, brought + quotes), "noted"), room.context // 2, room)
        return cell
    text = step_text(step)
    spans = find_values(text, [d.get("predicted" if ours else "expected") for d in differences] + quotes)
    if not spans and line.verdict in ("mismatch", "propagated", "unsure") and twin is not None and not is_call(twin):
        spans = changed_words(text, step_text(twin))[0]
    pieces = split_at(text, spans, mark) if spans else split_at(text, find_values(text, brought), "noted")
    role = role_of(step)
    return Cell(_fit(pieces, room.context if role and not line.differs else room.judged, room), role=role, flags=flags)


def _flags(step: Any) -> list[str]:
    if not isinstance(step, Mapping):
        return []
    flags = {
        "optional": step.get("optional"),
        "any order": step.get("group") is not None and step.get("position") is None,
        "any arguments": is_call(step) and step.get("args") is None,
        f"ignoring {', '.join(step.get('ignore') or ())}": step.get("ignore"),
    }
    return [flag for flag, applies in flags.items() if applies]


def _call_text(call: Any, twin: Any, differences: list[Mapping[str, Any]], mark: Mark, room: Room) -> Text:
    """A call on one line or, where arguments differ, those arguments a line each with the rest folded."""
    name = Piece(clip(call["name"], 120), mark if is_call(twin) and twin["name"] != call["name"] else "name")
    changed = {difference["path"] for difference in differences if difference.get("path")}
    if not changed or not call.get("args"):
        return _fit([name, Piece(step_text(call)[len(call["name"]) :])], room.context * 2 // 3, room)
    args, other = call["args"], (twin.get("args") if is_call(twin) else None) or {}
    differing = [key for key in sorted(args) if any(is_under(path, key) for path in changed)][:_MOST_ARGUMENTS]
    pieces = [name]
    for key in differing:
        value = list(mark_json(args[key], other.get(key), key, changed, mark))
        pieces += [Piece(f"\n  {clip(key, 80)}: "), *shorten(value, room.judged // 2)]
    rest = [f"{key}: {as_json(args[key])}" for key in sorted(args.keys() - differing)]
    if len(rest) <= _FITS_A_LINE:
        return Text(pieces + [Piece(f"\n  {clip(argument, room.context // 2)}", "faint") for argument in rest])
    return Text(pieces, clip("\n".join(rest), room.on_request or room.context), counted(len(rest), "other argument"))


def finding_note(finding: Mapping[str, Any]) -> Note:
    return Note(FAULT if finding["blocking"] else CONCERN, clip(finding["message"], 700))


def line_notes(line: Line) -> list[Note]:
    """What a reviewer would write under the line. The first note bears the line's own badge."""
    findings = sorted(line.findings, key=lambda finding: not finding["blocking"])
    notes = [finding_note(finding) for finding in findings[:_MOST_NOTES]]
    if len(findings) > _MOST_NOTES:
        notes.append(Note(None, f"And {counted(len(findings) - _MOST_NOTES, 'more finding')} on this step."))
    if lead := _lead(line):
        notes[:1] = [Note(lead, notes[0].text if notes else "")]
    if line.probability is not None and not line.first_error:
        notes.append(Note(Badge("?", f"Possibly the first error · {line.probability:.0%}", "amber"), ""))
    notes += [Note(None, sentence) for sentence in _origins(line)]
    return notes + _sources(line)


def _lead(line: Line) -> Badge | None:
    if line.first_error:
        likely = line.probability
        return FIRST_ERROR._replace(label=f"Likely first error · {likely:.0%}") if likely else FIRST_ERROR
    if line.verdict == "propagated" and line.row.get("caused_by"):
        return STEP_BADGES["propagated"]._replace(label=f"Inherited from {name_steps(line.row['caused_by'])}")
    if line.verdict in ("mismatch", "propagated", "unsure", "out_of_order"):
        return line.badge
    return None


def show_value(value: Any) -> str:
    return one_line(as_json(int(value) if isinstance(value, float) and value.is_integer() else value), 60)


def _origins(line: Line) -> list[str]:
    """Where each wrong value first appeared, unless a finding on the line already says."""
    if line.verdict == "match" or any("appear" in finding["message"] for finding in line.findings):
        return []
    sentences = {}
    for difference in line.row.get("differences") or []:
        if origin := difference.get("origin"):
            where = _NO_STEP.get(origin["source"]) or (
                f"first appeared in {_PLACES[origin['source']]} step {origin['step'] + 1}"
            )
            sentences[f"{show_value(difference['predicted'])} {where}."] = None
    return list(sentences)[:_MOST_NOTES]


def _sources(line: Line) -> list[Note]:
    if not line.brought:
        return []
    values = list(dict.fromkeys(show_value(value) for value, _ in line.brought))[:4]
    users = name_steps(step for _, step in line.brought)
    return [Note(SOURCE, f"{', '.join(values)} first {'appear' if values[1:] else 'appears'} here; used at {users}.")]


def answer_cells(result: ResultData) -> tuple[Cell, Cell | None] | None:
    """The run's answer beside the expected one, where there is something to compare or a finding quotes it."""
    reference, answer = result.get("reference") or {}, result.get("answer")
    wanted = [reference["answer"]] if reference.get("answer") is not None else []
    if reference.get("must_mention"):
        wanted.append(f"Must mention {', '.join(as_json(phrase) for phrase in reference['must_mention'])}")
    spans = find_values(answer or "", _quotes(loose_findings(result)))
    steps = result.get("agent_trajectory") or []
    if not (wanted or spans) and (not answer or (steps and step_text(steps[-1]) == answer)):
        return None
    given = split_at(answer, spans, "wrong") if answer else [Piece("not given", "faint")]
    expected = Cell(_fit([Piece("\n".join(wanted))], ROOMY.judged, ROOMY)) if wanted else None
    return Cell(_fit(given, 2 * ROOMY.context, ROOMY)), expected
