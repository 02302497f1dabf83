"""The few plain sentences behind a verdict."""

from trajeval.analysis.calls.messages import GUESS_NOTE, step_numbers
from trajeval.model import Assessment, Finding

_MAX_QUOTED = 2
_WORTH_NAMING = 0.2
_ENDINGS = ("wrong_answer", "missing_mention", "wrong_outcome")
_HARMLESS = {"match": "matching", "unsure": "unconfirmed", "extra": "extra", "failed": "failed", "missing": "skipped"}


def explain(assessment: Assessment) -> str:
    """The first error, what inherited it, what else blocks, and how the run ended."""
    blocking = [finding for finding in assessment.findings if finding.blocking]
    if not blocking:
        return _explain_no_fault(assessment)
    first = assessment.suspects[0].step if assessment.suspects else None
    ending = [finding for finding in blocking if finding.kind in _ENDINGS][:_MAX_QUOTED]
    crash = [finding for finding in blocking if finding.kind == "run_error"]
    faults = [finding for finding in blocking if finding.kind not in (*_ENDINGS, "run_error")]
    own = _one_of_each_kind([finding for finding in faults if finding.step == first])[:_MAX_QUOTED] or faults[:1]
    sentences = _messages(crash + own)

    heirs: dict[int | None, None] = {}
    for row in assessment.rows:
        if row.verdict == "propagated" and any(cause == first or cause in heirs for cause in row.caused_by):
            heirs[row.prediction] = None
    if inherited := [step for step in heirs if step is not None]:
        sentences.append(f"That carries into {step_numbers(inherited)}.")
        for message in _messages([finding for finding in faults if finding.step in heirs][-1:]):
            sentences.append(f"So step{message[4:]}" if message.startswith("Step ") else message)
    if rivals := [suspect.step for suspect in assessment.suspects[1:] if suspect.probability >= _WORTH_NAMING]:
        sentences.append(f"The first error is possibly in {step_numbers(rivals).replace(' and ', ' or ')} instead.")
    others = [finding for finding in faults if finding.step not in heirs and not any(finding is one for one in own)]
    told = [finding for finding in others if all(finding.step != one.step for one in own)][:1]
    sentences += _messages(told)
    if untold := len(others) - len(told):
        sentences.append("There is 1 more fault." if untold == 1 else f"There are {untold} more faults.")
    sentences += _messages(ending)
    if assessment.outcome and len(blocking) > len(crash):
        sentences.append("The outcome is right all the same, so the run was lucky.")
    # A guess about a tool is told once, after the story.
    parts = [
        sentence.rpartition(GUESS_NOTE) if sentence.endswith('"].)') else (sentence, "", "") for sentence in sentences
    ]
    return " ".join(told for told, _, _ in parts) + "".join(dict.fromkeys(mark + note for _, mark, note in parts))


def _explain_no_fault(assessment: Assessment) -> str:
    if assessment.passed is None:
        doubts = [finding for finding in assessment.findings if finding.severity != "low"][:_MAX_QUOTED]
        return " ".join(["No step is shown to be wrong, but the run cannot be decided.", *_messages(doubts)])
    verdicts = [row.verdict for row in assessment.rows]
    if verdicts and set(verdicts) == {"match"}:
        sentence = "Every step matches the reference"
    else:
        counts = [f"{verdicts.count(verdict)} {label}" for verdict, label in _HARMLESS.items() if verdict in verdicts]
        sentence = f"No step is at fault ({', '.join(counts)})" if counts else "No step is at fault"
    return sentence + (", and the outcome is right." if assessment.outcome else ".")


def _one_of_each_kind(findings: list[Finding]) -> list[Finding]:
    firsts: dict[str, Finding] = {}
    for finding in findings:
        firsts.setdefault(finding.kind, finding)
    return list(firsts.values())


def _messages(findings: list[Finding]) -> list[str]:
    return [finding.message for finding in findings]
