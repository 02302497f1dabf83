"""Which later steps inherit an error, and which are wrong in their own right."""

from itertools import islice

from trajeval.analysis.prose.agreement import SHORT_STEP, Check, values_in
from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.analysis.prose.words import content_words
from trajeval.analysis.prose.working import rounded

_RECENT = 3


def spread(inquiry: Inquiry, checks: list[Check], first: int | None) -> dict[int, list[int]]:
    """Each wrong step with its direct sources, which are none if the fault is its own.

    `first` is a step held to be wrong although nothing proves it.
    """
    causes: dict[int, list[int]] = {}
    wrong_values: dict[float, int] = {}
    wrong_words: dict[str, int] = {}
    for position, check in enumerate(checks):
        is_faulty = position == first or bool(check.slips)
        if not (causes or is_faulty or check.standing == "conflict"):
            continue
        step, entry = inquiry.steps[position], inquiry.flow[position]
        sources = {source for value, source in entry.takes.items() if wrong_values.get(value) == source}
        sources |= {wrong_words[word] for word in step.words & wrong_words.keys() if check.standing != "same"}
        if is_faulty or (check.standing == "conflict" and not _is_inherited(inquiry, position, check, sources)):
            causes[position] = []
        elif check.standing == "same" or (check.standing == "agrees" and not entry.takes.keys() & wrong_values):
            continue
        elif sources:
            causes[position] = sorted(sources)
        elif first is not None and position > first and (source := _carried_on(inquiry, position, causes)) is not None:
            causes[position] = [source]
        else:
            continue
        wrong_values |= dict.fromkeys(_wrong_values(inquiry, position, check), position)
        if not inquiry.calculates and len(step.words) <= SHORT_STEP:
            wrong_words |= dict.fromkeys(
                content_words(" ".join(inquiry.new_names[position])) - inquiry.vocabulary, position
            )
        for difference in check.differences if check.standing == "conflict" else []:
            if not values_in(difference):
                wrong_words |= dict.fromkeys(content_words(str(difference.predicted)) - inquiry.vocabulary, position)
    return causes


def _is_inherited(inquiry: Inquiry, position: int, check: Check, sources: set[int]) -> bool:
    """Whether the wrong values that a step takes explain all its conflicts."""
    explained = {*inquiry.flow[position].takes, *inquiry.steps[position].results}
    if not inquiry.steps[position].results:
        explained.update(inquiry.flow[position].produces)
    return bool(sources) and all(values_in(difference) <= explained for difference in check.differences)


def _carried_on(inquiry: Inquiry, position: int, causes: dict[int, list[int]]) -> int | None:
    """The wrong step whose idea or equation this one carries on, which leaves no new number to follow."""
    step, entry = inquiry.steps[position], inquiry.flow[position]
    if step.results and inquiry.milestones.issuperset(step.results):
        return None
    if sources := [source for source in entry.takes.values() if source in causes]:
        return max(sources)
    inputs = step.calculations[0].operands if step.calculations else step.mentions
    is_fresh = inputs and inquiry.question.values.issuperset(inputs)
    if is_fresh and position < len(inquiry.steps) - 1 and not any(formula.unknowns for formula in step.formulas):
        return None
    for source in islice(reversed(causes), _RECENT):
        other = inquiry.steps[source]
        if not (step.words.isdisjoint(other.words) and step.values.isdisjoint(other.values)):
            return source
    return next(reversed(causes)) if position == len(inquiry.steps) - 1 else None


def _wrong_values(inquiry: Inquiry, position: int, check: Check) -> list[float]:
    produces = inquiry.flow[position].produces
    proven = {rounded(slip.stated) for slip in check.slips}.union(*map(values_in, check.differences))
    last = produces[-1:]
    return [
        value
        for value in produces
        if value in inquiry.strays[position] or (value not in inquiry.milestones and (value in proven or value in last))
    ]
