"""Judge prose steps against a reference: a verdict for each, findings, and the likely first error."""

lazy from langchain_core.embeddings import Embeddings

from trajeval.analysis.outcome import final_answer
from trajeval.analysis.prose import evidence
from trajeval.analysis.prose.agreement import Check, check_steps
from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.analysis.prose.propagation import spread
from trajeval.analysis.prose.ranker import candidates, rank_steps
from trajeval.analysis.prose.sequence import bypassed, omissions, premature_steps
from trajeval.analysis.prose.signs import read_signs
from trajeval.model import Case, Comparison, Finding, Reference, Row, Suspect, Verdict

# How often the first proven fault is also the first error: an unprovable one may come before it.
_PROVEN = 0.9
_MIN_PROBABILITY = 0.02
_VERDICTS: dict[str, Verdict] = {"same": "match", "agrees": "match", "unsure": "unsure", "extra": "extra"}


def compare_prose(
    case: Case, reference: Reference, outcome: bool | None, embeddings: Embeddings | None = None
) -> Comparison:
    """Judge the `Prose` steps of a case. Without reference steps, only their own arithmetic is checked."""
    inquiry = Inquiry(case, reference, embeddings)
    checks = check_steps(inquiry, outcome)
    gaps = omissions(inquiry)
    premature = premature_steps(inquiry) if outcome is None else {}
    needed = gaps.keys() - bypassed(inquiry) if gaps and outcome is not True else set()
    signs = read_signs(inquiry, checks, gaps, final_answer(case)) if _went_astray(inquiry, outcome, needed) else []
    ranking = rank_steps(signs, candidates(checks, gaps)) if signs else []
    first = ranking[0][0] if ranking else None
    # A step that is right in itself is blamed only for going on without another.
    omits = first is not None and checks[first].standing == "same" and not checks[first].slips
    causes = spread(inquiry, checks, None if omits else first)

    findings = [
        finding for position in causes if not causes[position] for finding in _proven(inquiry, checks, position)
    ]
    findings += [evidence.out_of_order(inquiry, position, theirs) for position, theirs in premature.items()]
    findings += [evidence.missing_step(inquiry, theirs, at, theirs in needed) for theirs, at in gaps.items()]
    if first is not None:
        explained = {
            finding.step for finding in findings if finding.blocking and (omits or finding.kind != "missing_step")
        }
        if inquiry.places[first] not in explained:
            findings.insert(
                0, evidence.likely_error(inquiry, first, checks[first], signs[first], round(ranking[0][1], 3))
            )
    findings.sort(key=lambda finding: finding.step or 0)

    rows = _rows(inquiry, checks, causes, premature, gaps)
    suspects = _suspects(inquiry, ranking, findings)
    undecided = outcome is None and not suspects and any(row.verdict == "unsure" for row in rows)
    return Comparison(rows, findings, suspects, undecided)


def _went_astray(inquiry: Inquiry, outcome: bool | None, lacking: set[int]) -> bool:
    """Whether some step must be wrong: the outcome is, or the run calculates its way past the reference's result."""
    if outcome is not None or not inquiry.steps:
        return outcome is False and bool(inquiry.steps)
    if inquiry.reference.answer is not None and len(lacking) > 1:  # It took its own way, and has no answer to show.
        return True
    calculating = [position for position, step in enumerate(inquiry.expected) if step.results]
    if not calculating or calculating[-1] not in inquiry.missed:
        return False
    return any(inquiry.off_route[position] and step.results for position, step in enumerate(inquiry.steps))


def _proven(inquiry: Inquiry, checks: list[Check], position: int) -> list[Finding]:
    check = checks[position]
    if check.slips:
        return [evidence.false_arithmetic(inquiry, position, check.slips[0])]
    return [evidence.wrong_fact(inquiry, position, check.differences)] if check.standing == "conflict" else []


def _suspects(inquiry: Inquiry, ranking: list[tuple[int, float]], findings: list[Finding]) -> list[Suspect]:
    if ranking:
        return [
            Suspect(inquiry.places[position], round(probability, 3))
            for rank, (position, probability) in enumerate(ranking[:3])
            if not rank or probability >= _MIN_PROBABILITY
        ]
    blamed = [finding.step for finding in findings if finding.blocking and finding.step is not None]
    return [Suspect(min(blamed), _PROVEN)] if blamed else []


def _rows(
    inquiry: Inquiry, checks: list[Check], causes: dict[int, list[int]], premature: dict[int, int], gaps: dict[int, int]
) -> list[Row]:
    placed = [((at, 0), Row(None, [inquiry.expected_places[theirs]], "missing")) for theirs, at in gaps.items()]
    for position, (check, covered) in enumerate(zip(checks, inquiry.alignment.covers, strict=True)):
        row = Row(inquiry.places[position], [inquiry.expected_places[theirs] for theirs in covered], "mismatch")
        row.differences = check.differences
        if covered:
            row.similarity = max(inquiry.similarity.item(position, theirs) for theirs in covered)
        if position not in causes:
            row.verdict = "out_of_order" if position in premature else _VERDICTS[check.standing]
        else:
            if check.standing != "conflict":
                row.differences = evidence.value_differences(inquiry, position) or check.differences
            if causes[position]:
                row.verdict, row.caused_by = "propagated", [inquiry.places[source] for source in causes[position]]
        placed.append(((position, 1), row))
    return [row for _, row in sorted(placed, key=lambda pair: pair[0])]
