"""What a judge is told of the alignment and the findings."""

from collections import defaultdict
from typing import NamedTuple

from trajeval.model import Assessment, Row

_OUTCOMES = {True: "The outcome is right.", False: "The outcome is wrong.", None: "The outcome could not be decided."}


class Briefing(NamedTuple):
    """Sentences to show, the steps that they are about, and the steps that the judge is to settle."""

    notes: list[str]
    focus: list[int]
    unsure: list[int]


def brief(computed: Assessment) -> Briefing:
    by_verdict: defaultdict[str, list[str]] = defaultdict(list)
    for row in computed.rows:
        by_verdict[row.verdict].append(_pairing(row))
    notes = [_OUTCOMES[computed.outcome]]
    notes += [f"Alignment, {verdict}: {'; '.join(pairs)}." for verdict, pairs in by_verdict.items()]
    for heading, blocking in (("Faults", True), ("Concerns", False)):
        if messages := [finding.message for finding in computed.findings if finding.blocking == blocking]:
            notes.append(f"{heading}: {' '.join(messages)}")
    focus = [finding.step for finding in computed.findings if finding.blocking and finding.step is not None]
    unsure = [row.prediction for row in computed.rows if row.prediction is not None and can_be_settled(row)]
    return Briefing(notes, focus, unsure)


def _pairing(row: Row) -> str:
    sides = [] if row.prediction is None else [f"step {row.prediction + 1}"]
    if row.reference:
        sides.append(f"reference step {' and '.join(str(index + 1) for index in row.reference)}")
    return " with ".join(sides)


def can_be_settled(row: Row) -> bool:
    """No model can know arguments that were not recorded."""
    return row.verdict == "unsure" and all(difference.kind != "unrecorded" for difference in row.differences)
