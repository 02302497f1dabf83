"""Findings on prose steps, with their evidence in words."""

from trajeval.analysis.prose.agreement import Check
from trajeval.analysis.prose.arithmetic import Slip
from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.analysis.prose.numbers import show_number
from trajeval.analysis.prose.signs import Signs
from trajeval.model import Difference, Finding

_QUOTE_LENGTH = 80
_MAX_LISTED = 3
_REASONS = {
    "equation_does_not_follow": "an equation in it does not follow from the one before",
    "false_rewriting": "it equates two expressions that are not the same",
    "other_operation": "it combines the reference's operands in another way",
    "leaves_reference_states": "who has what is no longer as in the reference",
    "skips_reference_state": "it skips a change that the reference makes",
    "rejects_right_option": "it rules out the right option",
    "backs_wrong_answer": "it argues for the wrong answer",
    "forgets_a_given": "it leaves out a given that the reference uses here",
}


def false_arithmetic(inquiry: Inquiry, position: int, slip: Slip) -> Finding:
    message = (
        f"Step {inquiry.number(position)} has false arithmetic: {_short(slip.expression)} is "
        f"{show_number(slip.computed)}, not {show_number(slip.stated)}."
    )
    evidence = {"quote": slip.expression, "computed": slip.computed, "stated": slip.stated}
    return Finding("false_arithmetic", inquiry.places[position], "high", True, message, evidence)


def wrong_fact(inquiry: Inquiry, position: int, differences: list[Difference]) -> Finding:
    conflicts = ", and ".join(
        f'"{_short(difference.predicted)}" where the reference has "{_short(difference.expected)}"'
        for difference in differences[:_MAX_LISTED]
    )
    message = f"Step {inquiry.number(position)} has {conflicts}."
    evidence = {"kinds": [difference.kind for difference in differences]}
    return Finding("wrong_fact", inquiry.places[position], "high", True, message, evidence)


def missing_step(inquiry: Inquiry, theirs: int, position: int, blocking: bool) -> Finding:
    """`position` is that of the step which went on without it, or the number of steps."""
    wanted = f'reference step {inquiry.expected_places[theirs] + 1}, "{_quoted(inquiry, theirs)}"'
    step: int | None
    if position < len(inquiry.steps):
        step, message = inquiry.places[position], f"Step {inquiry.number(position)} goes on without {wanted}."
    else:
        step, message = inquiry.places[-1] if inquiry.places else None, f"The run ends without {wanted}."
    evidence = {"reference": inquiry.expected_places[theirs], "absence": True}
    return Finding("missing_step", step, "high" if blocking else "low", blocking, message, evidence)


def out_of_order(inquiry: Inquiry, position: int, theirs: int) -> Finding:
    message = (
        f'Step {inquiry.number(position)} comes before "{_quoted(inquiry, theirs)}", '
        "which the reference puts ahead of it."
    )
    evidence = {"reference": inquiry.expected_places[theirs]}
    return Finding("out_of_order", inquiry.places[position], "high", True, message, evidence)


def likely_error(inquiry: Inquiry, position: int, check: Check, signs: Signs, probability: float) -> Finding:
    """The finding on a step that is blamed on the weight of the evidence, without proof."""
    reasons = [reason for sign, reason in _REASONS.items() if signs.get(sign)][:1] + _value_reasons(inquiry, position)
    reasons = reasons or [_wording_reason(inquiry, position, check)]
    message = f"Step {inquiry.number(position)} is the most likely first error: {'; '.join(reasons)}."
    evidence: dict[str, object] = {"signs": reasons, "probability": probability}
    if strays := inquiry.strays[position]:
        evidence["predicted"] = list(map(show_number, strays[-_MAX_LISTED:]))
    if (partner := inquiry.alignment.partners.get(position)) in inquiry.missed:
        evidence["expected"] = show_number(inquiry.missed[partner])
    return Finding("likely_error", inquiry.places[position], "high", True, message, evidence)


def value_differences(inquiry: Inquiry, position: int) -> list[Difference]:
    """The result of a wrong step beside the one that its counterpart has."""
    produced, partner = inquiry.flow[position].produces, inquiry.alignment.partners.get(position)
    if produced and partner in inquiry.missed:
        return [Difference("number", show_number(produced[-1]), show_number(inquiry.missed[partner]))]
    return []


def _value_reasons(inquiry: Inquiry, position: int) -> list[str]:
    step, strays = inquiry.steps[position], inquiry.strays[position]
    reasons = []
    operands = {operand for calculation in step.calculations for operand in calculation.operands}
    if invented := [value for value in strays if value in operands and value not in step.results]:
        reasons.append(f"it uses {_listed(invented)}, which nothing before it gives")
    if rest := [value for value in strays if value not in invented]:
        reasons.append(
            f"it {'arrives at' if step.results else 'brings in'} {_listed(rest)}, which the reference does not have"
        )
    reached = [i for i in range(position + 1) if inquiry.expected_final in inquiry.steps[i].results]
    if reached and inquiry.expected_final is not None and inquiry.final != inquiry.expected_final:
        answer = show_number(inquiry.expected_final)
        reasons.append(f"step {inquiry.number(reached[0])} has the expected {answer}, and the run goes on past it")
    missed = inquiry.missed
    if missed:
        partner = inquiry.alignment.partners.get(position)
        theirs = partner if partner in missed else next(iter(missed))
        calculations = inquiry.expected[theirs].calculations
        how = (
            f"{_short(calculations[-1].written)} = "
            if calculations and calculations[-1].result == missed[theirs]
            else ""
        )
        number = inquiry.expected_places[theirs] + 1
        reasons.append(f"the run never reaches {how}{show_number(missed[theirs])} (reference step {number})")
    return reasons


def _wording_reason(inquiry: Inquiry, position: int, check: Check) -> str:
    step = inquiry.steps[position]
    if names := inquiry.new_names[position]:
        return f"it brings in {' and '.join(names[:_MAX_LISTED])}, which neither the question nor the reference names"
    if check.differences and check.differences[0].predicted and check.differences[0].expected:
        difference = check.differences[0]
        return f'it says "{_short(difference.predicted)}" where the reference says "{_short(difference.expected)}"'
    if check.standing in ("same", "agrees"):
        return "the steps agree with the reference as far as they go, yet the run does not end as it does"
    if own := step.words - inquiry.vocabulary:
        return f"{len(own)} of its {len(step.words)} terms are nowhere in the reference"
    return "nothing in the reference confirms this step"


def _quoted(inquiry: Inquiry, theirs: int) -> str:
    return _short(inquiry.expected[theirs].text).removesuffix(".")


def _listed(values: list[float]) -> str:
    return " and ".join(map(show_number, values[-_MAX_LISTED:]))


def _short(text: object) -> str:
    words = " ".join(str(text)[: 4 * _QUOTE_LENGTH].split())
    return words if len(words) <= _QUOTE_LENGTH else f"{words[: _QUOTE_LENGTH - 1]}…"
