"""What a reviewer would write above a diff and under each of its lines."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from trajeval.display.checks import dimensions
from trajeval.display.lines import Line, answer_findings, is_short, loose_findings
from trajeval.display.verdicts import CONCERN, FAULT, SOURCE, STEP_BADGES, Badge, first_error_badge, gist, headline
from trajeval.display.words import ResultData, clip, counted, evaluator_name, is_call, name_steps, show_value

ROUGE_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}

_MOST_NOTES = 6
_MOST_LOOSE_NOTES = 20
_NO_STEP = {"question": "first appeared in the question", "nowhere": "appears nowhere earlier in the run"}
_PLACES = {
    "tool": "the result of",
    "user": "the user's words at",
    "system": "the system prompt,",
    "agent": "the agent's own words at",
}
_MEANINGS = {
    "propagated": "inherited an error",
    "unsure": "unsure: no fact confirms or contradicts it",
    "extra": "not in the reference",
}


class Note(NamedTuple):
    badge: Badge | None
    text: str = ""
    loud: bool = False


def summary(result: ResultData, lines: Sequence[Line]) -> str:
    """The words under the headline: the reasoning, unless it only retells the headline or the findings below."""
    reasoning: str = result.get("reasoning") or ""
    retold = any(finding["message"] in reasoning for finding in result.get("findings") or [])
    if retold and result.get("status") == "scored":
        far_down = result.get("first_error") is not None and not is_short(lines)
        return clip(gist(result), 700) if far_down else ""
    return "" if reasoning.startswith(headline(result)) else clip(reasoning, 2000)


def run_notes(result: ResultData) -> list[Note]:
    notes = _finding_notes(loose_findings(result), _MOST_LOOSE_NOTES)
    if (result.get("reference") or {}).get("agent_trajectory") == [] and result.get("steps"):
        notes.append(Note(None, "The reference has no steps, which means that nothing should be changed."))
    return notes


def answer_notes(result: ResultData) -> list[Note]:
    return _finding_notes(answer_findings(result), _MOST_NOTES)


def _finding_notes(findings: Sequence[Mapping[str, Any]], most: int) -> list[Note]:
    ranked = sorted(findings, key=lambda finding: not finding["blocking"])
    notes = [
        Note(FAULT if finding["blocking"] else CONCERN, clip(finding["message"], 700)) for finding in ranked[:most]
    ]
    return notes + [Note(None, f"And {counted(len(ranked) - most, 'more finding')}.")] * (len(ranked) > most)


def line_notes(line: Line) -> list[Note]:
    """The first note bears the line's own badge. A finding that one of a call's checks spells out is left to it."""
    reasons = [check.reason for check in dimensions(line.details) if check.needs_attention and check.reason]
    findings = [finding for finding in line.findings if not any(reason in finding["message"] for reason in reasons)]
    notes = _finding_notes(findings, _MOST_NOTES)
    if lead := _lead(line):
        notes[:1] = [Note(lead, notes[0].text if notes else "", line.first_error)]
    if line.probability is not None and not line.first_error:
        notes.append(Note(Badge("?", f"Possibly the first error · {line.probability:.0%}", "amber")))
    if (reason := line.details.get("reason")) and not any(reason in note.text for note in notes):
        notes.append(Note(None, f"The model: {clip(reason, 700)}"))
    return notes + _origins(line) + _sources(line)


def _lead(line: Line) -> Badge | None:
    if line.first_error:
        return first_error_badge(line.probability)
    if "dimensions" in line.details:
        return None
    if line.verdict == "propagated" and line.row.get("caused_by"):
        return STEP_BADGES["propagated"]._replace(label=f"Inherited from {name_steps(line.row['caused_by'])}")
    if line.verdict in ("mismatch", "propagated", "out_of_order") or (line.verdict == "unsure" and line.findings):
        return line.badge
    return None


def _origins(line: Line) -> list[Note]:
    """Where each wrong value first appeared. The finding on a call says so itself."""
    if line.verdict == "match" or (is_call(line.step) and line.findings):
        return []
    sentences: dict[str, None] = {}
    for difference in line.differences:
        if (origin := difference.get("origin")) and origin["step"] not in line.row["caused_by"]:
            where = _NO_STEP.get(origin["source"]) or (
                f"first appeared in {_PLACES[origin['source']]} step {origin['step'] + 1}"
            )
            sentences[f"{show_value(difference['predicted'])} {where}."] = None
    return [Note(None, sentence) for sentence in sentences][:_MOST_NOTES]


def _sources(line: Line) -> list[Note]:
    """A wrong value that began here, unless it is the line's own fault and so is marked already."""
    own = [difference["predicted"] for difference in line.differences]
    brought = [(value, step) for value, step in line.brought if value not in own and not isinstance(value, list | dict)]
    if not brought:
        return []
    values = list(dict.fromkeys(show_value(value) for value, _ in brought))[:4]
    users = name_steps(step for _, step in brought)
    return [Note(SOURCE, f"{', '.join(values)} first {'appear' if values[1:] else 'appears'} here; used at {users}.")]


def step_measures(result: ResultData, line: Line) -> dict[str, float]:
    """A step's own figures, for the evaluators whose purpose they are."""
    if evaluator_name(result) == "step_similarity" and line.row.get("similarity") is not None:
        return {"similarity": line.row["similarity"]}
    if evaluator_name(result) == "rouge":
        return {label: line.details[key] for key, label in ROUGE_NAMES.items() if line.details.get(key) is not None}
    return {}


def legend(lines: Sequence[Line]) -> list[Badge]:
    """What the signs in the margin mean, where one of them stands without words beside it."""
    verdicts = {line.verdict for line in lines if "dimensions" not in line.details}
    if "unsure" not in verdicts and "extra" not in verdicts:
        return []
    return [
        badge._replace(label=_MEANINGS.get(verdict, badge.label.lower()))
        for verdict, badge in STEP_BADGES.items()
        if verdict in verdicts
    ]
