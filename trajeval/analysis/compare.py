"""A case against its reference: the one analysis of which every score, finding and picture is a view."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from trajeval.analysis.calls.align import CallAlignment, Order
from trajeval.analysis.calls.blame import judge_calls
from trajeval.analysis.calls.catalog import Catalog
from trajeval.analysis.calls.layout import last_own_step
from trajeval.analysis.calls.rules import ArgumentRules
from trajeval.analysis.explain import explain
from trajeval.analysis.outcome import all_true, check_words, run_error
from trajeval.analysis.scores import step_scores
from trajeval.model import Assessment, Call, Case, Comparison, Finding, Prose, Reference, Suspect, Turn
lazy from trajeval.analysis.prose.compare import compare_prose

NO_REFERENCE = "The case has no reference to compare with."


class Options(NamedTuple):
    """How to compare.

    Attributes:
        outcome: The user's own check of the end state, in place of the built-in ones.
        settled: For steps that were `unsure`, whether a model found them right.
    """

    catalog: Catalog = Catalog()
    rules: ArgumentRules = ArgumentRules(None, "auto")
    order: Order = "writes"
    outcome: Callable[[Case, Reference], bool | None] | None = None
    embeddings: Any = None
    settled: Mapping[int, bool] = {}


def compare(case: Case, options: Options) -> Assessment:
    """Align the run with each reference, and keep the best match."""
    return best_match(case, lambda reference: _compare_with(case, reference, options))


def best_match(case: Case, assess: Callable[[Reference], Assessment]) -> Assessment:
    """The assessment of the reference that the run comes closest to."""
    if not case.references:
        return Assessment(status="not_evaluable", reasoning=NO_REFERENCE)
    return max(map(assess, case.references), key=_merit)


def _merit(assessment: Assessment) -> tuple[float, ...]:
    rank = {True: 2, None: 1, False: 0}
    closeness = sum(row.similarity or 0 for row in assessment.rows)
    return (
        rank[assessment.passed],
        rank[assessment.outcome],
        assessment.score or 0,
        assessment.metrics.get("f1") or 0,
        closeness,
    )


def _compare_with(case: Case, reference: Reference, options: Options) -> Assessment:
    checks, findings = check_words(case, reference) if options.outcome is None else ([], [])
    calls = _align_calls(case, reference, options)
    if options.outcome is not None:
        checks, findings = _own_check(case, reference, options.outcome)
    elif calls is not None:
        checks.append(calls.state_is_right())
    if reference.steps is None and not checks:
        return Assessment(status="not_evaluable", reasoning="The reference has no steps and no answer to compare with.")
    outcome = all_true(checks)

    comparison = Comparison([], [], []) if calls is None else judge_calls(calls, outcome)
    if (worded := _worded_part(case, reference, calls)) is not None:
        comparison = _joined(comparison, _compare_prose(case, worded, outcome, options))
    findings = comparison.findings + findings + run_error(case)

    blocking = [finding for finding in findings if finding.blocking]
    undecided = comparison.undecided or (bool(checks) and outcome is None)
    unrecorded = not blocking and undecided and any(finding.kind == "arguments_not_recorded" for finding in findings)
    metrics = step_scores(comparison.rows) if reference.steps is not None else {}
    score = metrics["f1"] if metrics else None if outcome is None else float(outcome)
    last_resort = [Suspect(finding.step, 1.0) for finding in blocking if finding.step is not None][:1]
    assessment = Assessment(
        status="not_evaluable" if unrecorded or score is None else "scored",
        score=score,
        outcome=outcome,
        passed=False if blocking else None if undecided else True,
        suspects=comparison.suspects or last_resort,
        rows=comparison.rows,
        findings=findings,
        metrics=metrics,
        reference=reference,
    )
    assessment.reasoning = explain(assessment)
    return assessment


def _own_check(
    case: Case, reference: Reference, check: Callable[[Case, Reference], bool | None]
) -> tuple[list[bool | None], list[Finding]]:
    verdict = check(case, reference)
    if verdict not in (True, False, None):
        raise ValueError(f"outcome= must return True, False or None, not {verdict!r}.")
    if verdict is None or verdict:
        return [None if verdict is None else True], []
    return [False], [Finding("wrong_outcome", last_own_step(case.steps), "high", True, "The outcome= check failed.")]


def _align_calls(case: Case, reference: Reference, options: Options) -> CallAlignment | None:
    """`None` where the path is unchecked or is all prose."""
    if reference.steps is None:
        return None
    expected = {index: step for index, step in enumerate(reference.steps) if not isinstance(step, Turn)}
    ours, theirs = set(map(type, case.steps)), set(map(type, expected.values()))
    if expected and Call not in ours | theirs:
        return None
    # Where both sides mix words and calls, words answer to words. Otherwise the reference's words describe calls.
    if Prose in ours and Call in theirs:
        expected = {index: step for index, step in expected.items() if type(step) is Call}
    return CallAlignment(case, expected, options.rules, options.catalog, options.order, options.settled)


def _worded_part(case: Case, reference: Reference, calls: CallAlignment | None) -> Reference | None:
    """The reference against which the run's prose is judged, or `None` where it is only narration."""
    if calls is None:
        return reference if reference.steps or any(type(step) is Prose for step in case.steps) else None
    steps = reference.steps or []
    if not any(type(step) is Prose and index not in calls.expected for index, step in enumerate(steps)):
        return None
    # Calls become empty turns, which are never aligned, so that indices hold.
    return replace(reference, steps=[step if type(step) is Prose else Turn("system", "") for step in steps])


def _compare_prose(case: Case, reference: Reference, outcome: bool | None, options: Options) -> Comparison:
    comparison = compare_prose(case, reference, outcome, options.embeddings)
    for row in comparison.rows:
        if row.verdict == "unsure" and (step := row.prediction) is not None and step in options.settled:
            row.verdict = "match" if options.settled[step] else "mismatch"
            if row.verdict == "mismatch":
                message = f"The model judged step {step + 1} wrong."
                comparison.findings.append(Finding("judged_wrong", step, "high", True, message))
                if not comparison.suspects or step < comparison.suspects[0].step:
                    comparison.suspects = [Suspect(step, 1.0)]
    comparison.undecided &= any(row.verdict == "unsure" for row in comparison.rows) or not options.settled
    return comparison


def _joined(calls: Comparison, prose: Comparison) -> Comparison:
    if not calls.rows:
        return prose
    # A missing step sorts with the predicted step that follows it.
    placed = []
    for rows in (calls.rows, prose.rows):
        following = float("inf")
        for order, row in reversed(list(enumerate(rows))):
            following = following if row.prediction is None else row.prediction
            placed.append((following, order, row))
    rows = [row for *_, row in sorted(placed, key=lambda entry: entry[:2])]
    suspects = calls.suspects or prose.suspects
    if prose.suspects and prose.suspects[0].probability == 1 and prose.suspects[0].step < suspects[0].step:
        suspects = prose.suspects
    return Comparison(rows, calls.findings + prose.findings, suspects, calls.undecided or prose.undecided)
