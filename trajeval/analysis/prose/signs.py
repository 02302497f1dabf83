"""Signs, in the working of each step, that it is where a failed run went wrong. The ranker weighs them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from trajeval.analysis.prose.agreement import SHORT_STEP, Check
from trajeval.analysis.prose.derivation import equation_signs, notation_signs
from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.analysis.prose.route import replay
from trajeval.analysis.prose.soundness import Grade, Soundness
from trajeval.analysis.prose.terms import overlap
from trajeval.analysis.prose.wording_features import wording_features
from trajeval.analysis.prose.words import content_words, stem, word_set
from trajeval.analysis.prose.working import Working, rounded

type Signs = dict[str, float]

# Each step is set against this many calculations or equations, so that the cost of a long run stays linear.
_WINDOW = 12
_CHECKABLE = word_set(
    """new_value regroups astray may_contradict new_name_carried_on new_equation first_equation backs_wrong_answer
    rejects_right_option leaves_reference_states skips_reference_state lists_part_of_state"""
)
_JUSTIFICATION = re.compile(r"[Ss]ince |[Bb]ecause ")
_NOUN = re.compile(r"\W{0,3}([a-z]{3,})")


def read_signs(inquiry: Inquiry, checks: list[Check], gaps: dict[int, int], answer: str | None) -> list[Signs]:
    """The signs of each step, mostly from 0 to 1. An absent one is 0."""
    soundness = Soundness(inquiry, checks)
    texts, expected = [step.text for step in inquiry.steps], [step.text for step in inquiry.expected]
    similarity = inquiry.similarity.tolist()
    groups = zip(
        _standing(inquiry, checks, gaps),
        _values(inquiry, soundness),
        _departure(inquiry, checks, soundness),
        _operands(inquiry, soundness),
        _subjects(inquiry, similarity),
        _explanation(inquiry),
        notation_signs(inquiry),
        equation_signs(inquiry),
        wording_features(inquiry.case.question, texts, expected, similarity, answer, inquiry.reference.answer),
        strict=True,
    )
    rows = [{name: value for group in row for name, value in group.items() if value} for row in groups]
    proven = next((position for position, check in enumerate(checks) if check.is_faulty), None)
    if proven is not None and all(map(_CHECKABLE.isdisjoint, rows[:proven])):
        rows[proven]["first_checkable_fault"] = 1
    return rows


def _standing(inquiry: Inquiry, checks: list[Check], gaps: dict[int, int]) -> Iterator[Signs]:
    last = len(checks) - 1
    went_on = {min(position, last) for position in gaps.values()}
    length = sum(len(step.text) for step in inquiry.steps) or 1
    for position, (step, check) in enumerate(zip(inquiry.steps, checks, strict=True)):
        place = position / (last or 1)
        restates = not step.results and (position == last or inquiry.final in step.values)
        yield {
            "false_arithmetic": bool(check.slips),
            "contradicts": check.standing == "conflict" and not restates,
            "contradicts_in_conclusion": check.standing == "conflict" and restates,
            "may_contradict": check.standing == "unsure" and any(each.kind != "wording" for each in check.differences),
            "new_name_carried_on": not inquiry.calculates
            and len(step.words) <= SHORT_STEP
            and _is_name_carried_on(inquiry, position),
            "goes_on_without_a_step": position in went_on,
            "in_the_middle": 4 * place * (1 - place),
            "length": math.log1p(len(step.text)) / 5,
            "share_of_length": len(step.text) / length,
        }


def _is_name_carried_on(inquiry: Inquiry, position: int) -> bool:
    """As when one hop of a question finds the wrong person, and the next looks that person up."""
    name = content_words(" ".join(inquiry.new_names[position]))
    return any(not name.isdisjoint(step.words) for step in inquiry.steps[position + 1 : position + 3])


def _values(inquiry: Inquiry, soundness: Soundness) -> Iterator[Signs]:
    used = {
        source
        for step, entry in zip(inquiry.steps, inquiry.flow, strict=True)
        if step.results
        for source in entry.takes.values()
    }
    tainted: set[float] = set()
    for position, (step, entry) in enumerate(zip(inquiry.steps, inquiry.flow, strict=True)):
        strays, grade = inquiry.strays[position], soundness.grades[position]
        yield {
            "calculations": math.log1p(len(step.results)),
            "quotes_givens": bool(step.mentions)
            and not step.results
            and inquiry.question.values >= step.mentions.keys(),
            "no_working": grade is Grade.NO_WORKING,
            "regroups": grade is Grade.REGROUPED,
            "astray": grade is Grade.ASTRAY,
            "astray_towards_answer": not soundness.needed.isdisjoint(soundness.wrong_values[position]),
            "new_value": bool(strays),
            "new_value_on_route": bool(strays) and not inquiry.off_route[position],
            "new_value_never_used": bool(strays) and position not in used and soundness.needed.isdisjoint(strays),
            "takes_a_wrong_value": not tainted.isdisjoint(entry.takes),
            "rejoins_the_reference": inquiry.rejoins[position],
            "has_the_right_answer": inquiry.expected_final in entry.produces,
            "has_its_own_answer": inquiry.final in step.values,
        }
        if not inquiry.rejoins[position]:
            tainted.update(inquiry.off_route[position])


def _departure(inquiry: Inquiry, checks: list[Check], soundness: Soundness) -> list[Signs]:
    """Where each step stands to the first value that went astray or, if none did, to the step that gives the answer."""
    rows: list[Signs] = [{} for _ in checks]
    grades, needed = soundness.grades, soundness.needed
    open_steps = [i for i, grade in enumerate(grades) if grade >= Grade.REGROUPED and not inquiry.rejoins[i]]
    astray = [i for i in open_steps if grades[i] is Grade.ASTRAY]
    telling = [i for i in astray if checks[i].slips or not needed.isdisjoint(soundness.wrong_values[i])]
    answering = [i for i, entry in enumerate(inquiry.flow) if inquiry.final in entry.produces]
    anchor = next(iter(telling or astray or answering[-1:]), None)
    if anchor is None or not inquiry.calculates:
        return rows
    name = "departure" if astray else "answer"
    for position, row in enumerate(rows):
        row[f"{'before' if position < anchor else 'after' if position > anchor else 'at'}_{name}"] = 1
    for source in inquiry.flow[anchor].takes.values():
        rows[source]["feeds_departure_or_answer"] = 1
    confirmed = [i for i, grade in enumerate(grades[: anchor if astray else None]) if grade is Grade.CONFIRMED]
    if (following := confirmed[-1] + 1 if confirmed else 0) < len(rows):
        rows[following]["follows_last_confirmed"] = 1
    unconfirmed = next((i for i in open_steps if not needed.isdisjoint(inquiry.steps[i].results)), None)
    if unconfirmed is not None:
        rows[unconfirmed]["first_unconfirmed"] = 1
        if unconfirmed and grades[unconfirmed - 1] is Grade.NO_WORKING:
            rows[unconfirmed - 1]["sets_up_first_unconfirmed"] = 1
    return rows


def _operands(inquiry: Inquiry, soundness: Soundness) -> Iterator[Signs]:
    """A calculation beside those of the reference whose result the run never has."""
    missed = [theirs for theirs in inquiry.expected_calculations if theirs.result not in inquiry.stated][:_WINDOW]
    symbols = {theirs.expression.symbol for theirs in inquiry.expected_calculations}
    used = {operand for step in inquiry.steps for ours in step.calculations for operand in ours.operands}
    for position, step in enumerate(inquiry.steps):
        row: Signs = defaultdict(bool)
        for ours in [ours for ours in step.calculations[:_WINDOW] if ours.result not in inquiry.milestones]:
            operands = set(ours.operands)
            for theirs in missed:
                is_parallel = (theirs.expression.symbol, len(theirs.operands)) == (
                    ours.expression.symbol,
                    len(ours.operands),
                )
                row["other_operation"] += operands == set(theirs.operands)
                row["fewer_operands"] += operands < set(theirs.operands)
                row["one_other_operand"] += is_parallel and len(operands.difference(theirs.operands)) == 1
            if (left_out := soundness.left_out(ours)) is not None:
                row[
                    "same_givens" if not left_out else "postpones_a_given" if left_out <= used else "forgets_a_given"
                ] = 1
            row["operation_not_in_reference"] += ours.expression.symbol not in symbols
            row["known_value_by_chance"] += ours.result in inquiry.known
            row["divides"] += ours.expression.symbol == "/"
        yield {name: min(count, 1) for name, count in row.items()} | {"only_fault": _is_only_fault(inquiry, position)}


def _is_only_fault(inquiry: Inquiry, position: int) -> bool:
    """Whether the rest of the run would give the right answer, were this step's result one that it missed."""
    produced = inquiry.flow[position].produces[-1:]
    if not produced or produced[0] in inquiry.milestones or inquiry.final in (None, produced[0]):
        return False
    later = [ours for step in inquiry.steps[position + 1 : position + _WINDOW] for ours in step.calculations[:_WINDOW]]
    replays = (replay(later, produced[0], right) for right in islice(inquiry.missed.values(), _WINDOW))
    return any(
        rounded(changed[inquiry.final]) == inquiry.expected_final for changed in replays if inquiry.final in changed
    )


def _subjects(inquiry: Inquiry, similarity: list[list[float]]) -> Iterator[Signs]:
    """Whether a step speaks of a quantity that the run gets wrong."""
    nouns = defaultdict(set)
    for step in (inquiry.question, *inquiry.expected):
        for value, noun in _counted_nouns(step):
            nouns[value].add(noun)
    missed_nouns = {noun for value in inquiry.missed.values() for noun in nouns.get(value, ())}
    first_missed = next(iter(inquiry.missed), None)
    closeness = [
        0.0 if first_missed is None else overlap(step.words, inquiry.expected[first_missed].words)
        for step in inquiry.steps
    ]
    closest = max(closeness)
    homes = {value: theirs for theirs, entry in enumerate(inquiry.expected_flow) for value in entry.produces}
    for position, step in enumerate(inquiry.steps):
        named = (
            [value for value, noun in _counted_nouns(step) if noun in missed_nouns and noun not in nouns.get(value, ())]
            if missed_nouns
            else []
        )
        home = [homes[value] for value in inquiry.flow[position].produces if value in homes]
        yield {
            "new_value_for_missed_quantity": any(value in inquiry.strays[position] for value in named),
            "old_value_for_missed_quantity": any(value in nouns for value in named),
            "like_first_missed_step": 0.0 if first_missed is None else similarity[position][first_missed],
            "most_like_first_missed_step": 0 < closeness[position] == closest,
            "describes_value_as_reference": overlap(step.words, inquiry.expected[home[-1]].words) if home else 0.0,
        }


def _explanation(inquiry: Inquiry) -> Iterator[Signs]:
    """The words around the working. A step that has to argue its way is more often wrong."""
    seen = set(inquiry.vocabulary | inquiry.question.words)
    for step in inquiry.steps:
        yield (
            {
                "explains_at_length": math.log1p(len(step.words)) / 3,
                "explains_in_new_words": math.log1p(len(step.words - seen)) / 3,
                "justifies": bool(_JUSTIFICATION.search(step.text)),
            }
            if inquiry.calculates
            else {}
        )
        seen |= step.words


def _counted_nouns(step: Working) -> Iterator[tuple[float, str]]:
    for number in step.numbers:
        if match := _NOUN.match(step.text, number.end):
            yield rounded(number.value), stem(match[1])
