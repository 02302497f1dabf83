"""A result as the lines of a diff, in reading order, and which of them fold away."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from trajeval.analysis.calls.catalog import looks_like_error
from trajeval.display.verdicts import (
    CONCERN,
    FAULT,
    STEP_BADGES,
    Badge,
    check_badge,
    doubt,
    main_finding,
    rival_suspects,
)
from trajeval.display.words import (
    ResultData,
    counted,
    is_call,
    name_steps,
    reference_steps,
    role_of,
    show_value,
    step_indices,
    step_text,
)

_NEVER_FOLDED = 8
_SHORTEST_FOLD = 3
_MOST_REPEATS = 2
_ABOUT_THE_ANSWER = frozenset({"wrong_answer", "unsure_answer", "missing_mention", "unsure_mention"})


@dataclass
class Line:
    """One step of the run with its counterparts, or a reference step that the run lacks.

    Attributes:
        index: Into the run's steps; `None` for a missing step.
        row: Empty for a step that was not judged, such as a turn of the conversation.
        expected: The counterparts, by their index in the reference.
        probability: That the first error is here, where there is doubt.
        brought: Wrong values of later steps that first appeared here, with the step that used each.
        cited: The findings on other steps that point here.
        failed: The step is a call that errored.
        repeat: The same faulty call has been shown twice already, as in a loop.
    """

    index: int | None
    step: Any
    row: Mapping[str, Any] = field(default_factory=dict)
    expected: dict[int, Any] = field(default_factory=dict)
    findings: list[Mapping[str, Any]] = field(default_factory=list)
    first_error: bool = False
    probability: float | None = None
    brought: list[tuple[Any, int]] = field(default_factory=list)
    cited: list[Mapping[str, Any]] = field(default_factory=list)
    failed: bool = False
    repeat: bool = False

    @property
    def verdict(self) -> str | None:
        return self.row.get("verdict")

    @property
    def details(self) -> Mapping[str, Any]:
        return self.row.get("details") or {}

    @property
    def differences(self) -> list[Mapping[str, Any]]:
        return [] if self.verdict == "match" else self.row.get("differences") or []

    @property
    def brief(self) -> str:
        """The step for a narrow place. Of a call with wrong arguments, only those."""
        if self.step is None:
            return step_text(next(iter(self.expected.values()), ""))
        wrong = [d for d in self.differences if d.get("path") and d["kind"] != "missing_argument"]
        if not (wrong and is_call(self.step)):
            return step_text(self.step)
        arguments = ", ".join(f"{difference['path']}={show_value(difference['predicted'])}" for difference in wrong)
        return f"{self.step['name']}({arguments}{', …' if len(self.step.get('args') or ()) > len(wrong) else ''})"

    @property
    def blocks(self) -> bool:
        findings = self.findings if self.index is not None else self.findings + self.cited
        return self.first_error or any(finding["blocking"] for finding in findings)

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
        """A repeat, or an extra step that no finding speaks of, is a difference, but not one to keep in view."""
        if self.first_error or self.probability or self.brought or self.cited:
            return True
        return self.differs and not self.repeat and (self.verdict != "extra" or bool(self.findings))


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
    if line.repeat:
        return "repeated call"
    if line.verdict is None or "dimensions" in line.details:
        return noun
    return {"match": f"matching {noun}", "extra": f"extra {noun}"}.get(line.verdict, f"differing {noun}")


def read_lines(result: ResultData) -> list[Line]:
    lines = _align(result)
    at = {line.index: line for line in reversed(lines) if line.index is not None}
    _attach_findings(result, lines, at)
    for step, probability in rival_suspects(result).items():
        if step in at:
            at[step].probability = probability
    if (first := result.get("first_error")) in at:
        at[first].first_error, at[first].probability = True, doubt(result)
    # A user's own `is_error=` cannot be run from a stored result, so then only the verdict tells.
    plainly = not (result.get("settings") or {}).get("is_error")
    for line in lines:
        if is_call(step := line.step):
            marked = step.get("error") is not None or line.verdict == "failed"
            line.failed = marked or (plainly and looks_like_error(step.get("output")))
        for difference in line.differences:
            source = (difference.get("origin") or {}).get("step")
            if source in at and line.index is not None and source != line.index:
                at[source].brought.append((difference["predicted"], line.index))
    _find_repeats(lines)
    return lines


def _find_repeats(lines: Sequence[Line]) -> None:
    seen: Counter[tuple[Any, ...]] = Counter()
    for line in lines:
        if line.findings and is_call(line.step):
            fault = (step_text(line.step), *line.expected, *(finding["kind"] for finding in line.findings))
            seen[fault] += 1
            line.repeat = seen[fault] > _MOST_REPEATS


def _attach_findings(result: ResultData, lines: Sequence[Line], at: Mapping[int, Line]) -> None:
    """A finding stands by what it speaks of, such as a missing step. The one behind the first error stays there."""
    missing = {index: line for line in lines if line.index is None for index in line.expected}
    main = main_finding(result)
    for finding in result.get("findings") or []:
        evidence = finding.get("evidence") or {}
        if finding["step"] in at and not _stands_by_answer(finding, main):
            omitted = missing.get(index) if isinstance(index := evidence.get("reference"), int) else None
            is_main = finding is main
            (omitted if omitted and not is_main else at[finding["step"]]).findings.append(finding)
            if omitted and is_main:
                omitted.cited.append(finding)
        for step in step_indices(evidence.get("steps")):
            if step in at and step != finding["step"]:
                at[step].cited.append(finding)


def _stands_by_answer(finding: Mapping[str, Any], main: Mapping[str, Any] | None) -> bool:
    return finding["kind"] in _ABOUT_THE_ANSWER and (finding is not main or finding["step"] is None)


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


def fold(lines: Sequence[Line], shown: Sequence[bool], *, keep_short: bool = True) -> list[int | Fold]:
    """The places of the lines to show, with a `Fold` for each stretch of the others, or each that is long enough."""
    blocks: list[int | Fold] = []
    for visible, stretch in groupby(range(len(lines)), shown.__getitem__):
        places = list(stretch)
        if visible or (keep_short and len(places) < _SHORTEST_FOLD):
            blocks += places
        else:
            blocks.append(Fold(places[0], lines[places[0] : places[-1] + 1]))
    return blocks


def window(count: int, centre: int, size: int) -> slice:
    """At most `size` of `count` places, around `centre` as far as the ends allow."""
    start = max(min(centre - size // 2, count - size), 0)
    return slice(start, start + size)


def count_lines(blocks: Sequence[int | Fold]) -> int:
    return sum(len(block.lines) if isinstance(block, Fold) else 1 for block in blocks)


def first_error_block(lines: Sequence[Line], blocks: Sequence[int | Fold]) -> int:
    return next((at for at, block in enumerate(blocks) if isinstance(block, int) and lines[block].first_error), 0)


def is_short(lines: Sequence[Line]) -> bool:
    return len(lines) <= _NEVER_FOLDED


def worth_showing(lines: Sequence[Line]) -> list[bool]:
    """What matters, with the line before each difference as its context. A short run shows whole."""
    if is_short(lines):
        return [True] * len(lines)
    shown = [line.matters for line in lines]
    for place, line in enumerate(lines[1:]):
        shown[place] = shown[place] or (line.matters and line.differs)
    if not any(shown):
        few_judged = sum(line.verdict is not None for line in lines) <= _NEVER_FOLDED
        shown = [few_judged and line.verdict is not None for line in lines]
    shown[-1] = True
    return shown


def answer_findings(result: ResultData) -> list[Mapping[str, Any]]:
    main = main_finding(result)
    return [finding for finding in result.get("findings") or [] if _stands_by_answer(finding, main)]


def loose_findings(result: ResultData) -> list[Mapping[str, Any]]:
    """The findings that stand neither on a step nor by the answer."""
    steps, main = range(len(result.get("agent_trajectory") or [])), main_finding(result)
    findings = result.get("findings") or []
    return [
        one
        for one in findings
        if (one["step"] is None or one["step"] not in steps) and not _stands_by_answer(one, main)
    ]


def is_paired(lines: Sequence[Line]) -> bool:
    """Whether there is a reference to fill a second column."""
    return any(line.expected for line in lines)
