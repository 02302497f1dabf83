"""A result as the lines of a diff, in reading order, and which of them fold away."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from trajeval.display.text import reference_steps
from trajeval.display.verdicts import CONCERN, FAULT, STEP_BADGES, Badge, check_badge, doubt, rival_suspects
from trajeval.display.words import ResultData, counted, is_call, name_steps, role_of

_NEVER_FOLDED = 8
_SHORTEST_FOLD = 3


@dataclass
class Line:
    """One step of the run with its counterparts, or a reference step that the run lacks.

    Attributes:
        index: Into the run's steps; `None` for a missing step.
        row: Empty for a step that was not judged, such as a turn of the conversation.
        expected: The counterparts, by their index in the reference.
        probability: That the first error is here, where there is doubt.
        brought: Wrong values of later steps that first appeared here, with the step that used each.
        cited: A finding on another step points here.
    """

    index: int | None
    step: Any
    row: Mapping[str, Any] = field(default_factory=dict)
    expected: dict[int, Any] = field(default_factory=dict)
    findings: list[Mapping[str, Any]] = field(default_factory=list)
    first_error: bool = False
    probability: float | None = None
    brought: list[tuple[Any, int]] = field(default_factory=list)
    cited: bool = False

    @property
    def verdict(self) -> str | None:
        return self.row.get("verdict")

    @property
    def details(self) -> Mapping[str, Any]:
        return self.row.get("details") or {}

    @property
    def failed(self) -> bool:
        """Whether the step is a call that errored."""
        return is_call(self.step) and (self.step.get("error") is not None or self.verdict == "failed")

    @property
    def blocks(self) -> bool:
        return self.first_error or any(finding["blocking"] for finding in self.findings)

    @property
    def badge(self) -> Badge | None:
        if "dimensions" in self.details:
            return check_badge(self.details.get("status") or "not_evaluated")
        if self.verdict not in (None, "match"):
            badge = STEP_BADGES[self.verdict or ""]
            return badge._replace(tone="red") if self.blocks and self.verdict != "propagated" else badge
        if self.blocks or self.findings:
            return FAULT if self.blocks else CONCERN
        return STEP_BADGES["match"] if self.verdict else None

    @property
    def differs(self) -> bool:
        return bool(self.verdict not in (None, "match") or self.findings or self.first_error or self.probability)

    @property
    def matters(self) -> bool:
        """An extra step that no finding speaks of is a difference, but not one to keep in view."""
        if self.verdict == "extra" and not (self.findings or self.first_error or self.probability):
            return bool(self.brought or self.cited)
        return self.differs or bool(self.brought) or self.cited


@dataclass
class Fold:
    """Neighbouring lines where nothing went wrong. `start` is the place of the first among all lines."""

    start: int
    lines: Sequence[Line]

    @property
    def label(self) -> str:
        kinds = Counter(_kind(line) for line in self.lines)
        contents = ", ".join(counted(count, kind) for kind, count in kinds.items())
        indices = [line.index for line in self.lines if line.index is not None]
        if len(indices) < 2:
            return f"{name_steps(indices).capitalize()}: {contents}" if indices else contents
        return f"Steps {indices[0] + 1}–{indices[-1] + 1}: {contents}"


def _kind(line: Line) -> str:
    noun = "turn" if role_of(line.step) else "call" if is_call(line.step) else "step"
    if line.verdict is None or "dimensions" in line.details:
        return noun
    return {"match": f"matching {noun}", "extra": f"extra {noun}"}.get(line.verdict, f"differing {noun}")


def read_lines(result: ResultData) -> list[Line]:
    lines = _align(result)
    at = {line.index: line for line in reversed(lines) if line.index is not None}
    for finding in result.get("findings") or []:
        if finding["step"] in at:
            at[finding["step"]].findings.append(finding)
        for step in (finding.get("evidence") or {}).get("steps") or []:
            if isinstance(step, int) and step in at:
                at[step].cited = True
    for step, probability in rival_suspects(result).items():
        if step in at:
            at[step].probability = probability
    if (first := result.get("first_error")) in at:
        at[first].first_error, at[first].probability = True, doubt(result)
    for line in lines:
        for difference in line.row.get("differences") or []:
            source = (difference.get("origin") or {}).get("step")
            if source in at and line.index is not None and source != line.index and line.verdict != "match":
                at[source].brought.append((difference["predicted"], line.index))
    return lines


def _align(result: ResultData) -> list[Line]:
    """Every step of the run in its order, with each missing step just before the judged step that follows it."""
    steps, expected = result.get("agent_trajectory") or [], reference_steps(result)
    lines_at: dict[int, list[Line]] = defaultdict(list)
    waiting: list[Line] = []
    for row in result.get("steps") or []:
        index = row["prediction"]
        step = None if index is None else steps[index]
        waiting.append(Line(index, step, row, {place: expected[place] for place in row["reference"]}))
        if index is not None:
            lines_at[index] += waiting
            waiting = []
    return [line for index, step in enumerate(steps) for line in lines_at.get(index) or [Line(index, step)]] + waiting


def fold(lines: Sequence[Line], shown: Sequence[bool], shortest: int = _SHORTEST_FOLD) -> list[int | Fold]:
    """The places of the lines to show, with a `Fold` for each stretch of the others that is long enough."""
    blocks: list[int | Fold] = []
    for visible, stretch in groupby(range(len(lines)), shown.__getitem__):
        places = list(stretch)
        if visible or len(places) < shortest:
            blocks += places
        else:
            blocks.append(Fold(places[0], lines[places[0] : places[-1] + 1]))
    return blocks


def worth_showing(lines: Sequence[Line]) -> list[bool]:
    """What matters, with the line before each difference as its context. A short run shows whole."""
    if len(lines) <= _NEVER_FOLDED:
        return [True] * len(lines)
    shown = [line.matters for line in lines]
    for place, line in enumerate(lines[1:]):
        shown[place] = shown[place] or (line.matters and line.differs)
    if not any(shown):
        few_judged = sum(line.verdict is not None for line in lines) <= _NEVER_FOLDED
        shown = [few_judged and line.verdict is not None for line in lines]
    shown[-1] = True
    return shown


def loose_findings(result: ResultData) -> list[Mapping[str, Any]]:
    """The findings that stand on no step."""
    count = len(result.get("agent_trajectory") or [])
    return [finding for finding in result.get("findings") or [] if finding["step"] is None or finding["step"] >= count]


def is_paired(lines: Sequence[Line]) -> bool:
    """Whether there is a reference to fill a second column."""
    return any(line.expected for line in lines)
