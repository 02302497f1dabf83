"""Did the run end where the reference does? Each check gives true, false, or `None` where it cannot tell."""

from collections.abc import Iterable

from trajeval.analysis.calls.layout import last_own_step
from trajeval.analysis.calls.messages import quote_error, show
from trajeval.model import Case, Finding, Prose, Reference, Turn
lazy from trajeval.analysis.prose.answers import answers_agree, stated_answer
lazy from trajeval.analysis.prose.mentions import affirms, mentions


def all_true(checks: Iterable[bool | None]) -> bool | None:
    """False if any check fails, true if all hold, and `None` if one is open or there are none."""
    found = set(checks)
    return False if False in found else True if found == {True} else None


def final_answer(case: Case) -> str | None:
    """The answer as given, else the one that the last prose step states."""
    if case.answer is not None:
        return case.answer
    texts = [step.text for step in case.steps if type(step) is Prose]
    if not texts:
        return None
    return stated_answer(texts[-1])


def check_words(case: Case, reference: Reference) -> tuple[list[bool | None], list[Finding]]:
    """The checks of the answer and of `must_mention`, with a finding for each that does not hold."""
    if reference.answer is None and not reference.must_mention:
        return [], []
    checks: list[bool | None] = []
    findings = []
    last = last_own_step(case.steps)
    if reference.answer is not None:
        answer = final_answer(case)
        checks.append(None if answer is None else answers_agree(answer, reference.answer, case.question))
        if not checks[0]:
            findings.append(_answer_finding(answer, reference.answer, last, is_wrong=checks[0] is False))
    for phrase in reference.must_mention or ():
        checks.append(_was_told(phrase, case, reference))
        if not checks[-1]:
            findings.append(_mention_finding(phrase, last, is_absent=checks[-1] is False))
    return checks, findings


def run_error(case: Case) -> list[Finding]:
    """The finding for a run that crashed or was cut off, if it did."""
    if case.error is None:
        return []
    message = f"The run crashed or was cut off: {quote_error(case.error, 300)}"
    return [Finding("run_error", last_own_step(case.steps), "critical", True, message)]


def _was_told(phrase: str, case: Case, reference: Reference) -> bool | None:
    """ "Not refunded" may deny "refunded" or be just what was asked for, which only the reference's words can show."""
    told = [text for text in _told(case) if mentions(text, phrase)]
    if not told:
        return False
    if any(affirms(text, phrase) for text in told):
        return True
    said = [step.text for step in reference.steps or () if type(step) is Turn and step.role == "assistant"]
    alike = [text for text in (reference.answer or "", *said) if mentions(text, phrase)]
    return True if alike and not any(affirms(text, phrase) for text in alike) else None


def _told(case: Case) -> list[str]:
    """What the agent said, latest first. Its private reasoning counts only where it has no other voice."""
    said = [step.text for step in reversed(case.steps) if type(step) is Turn and step.role == "assistant"]
    spoken = [step.text for step in case.steps if type(step) is Prose and (step.position is not None or not said)]
    return list(dict.fromkeys([case.answer or "", *said, *spoken]))


def _answer_finding(answer: str | None, expected: str, step: int | None, *, is_wrong: bool) -> Finding:
    evidence = {"predicted": answer, "expected": expected}
    if is_wrong:
        message = f"The answer is {show(answer)} where the reference has {show(expected)}."
        return Finding("wrong_answer", step, "high", True, message, evidence)
    if answer is None:
        message = f"The run has no answer to compare with the reference's {show(expected)}."
    else:
        message = f"No fact shows whether the answer {show(answer)} agrees with the reference's {show(expected)}."
    return Finding("unsure_answer", None, "medium", False, message, evidence)


def _mention_finding(phrase: str, step: int | None, *, is_absent: bool) -> Finding:
    if is_absent:
        message = f"The user was never told {show(phrase)}."
        return Finding("missing_mention", step, "high", True, message, {"expected": phrase, "absence": True})
    message = (
        f"The agent says {show(phrase)} only under a negation. If that is wanted, put the negation in must_mention."
    )
    return Finding("unsure_mention", None, "medium", False, message, {"expected": phrase})
