"""Signs of an error in a run's notation: equations that do not follow, and formulas that the reference lacks."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator

from trajeval.analysis.prose.algebra import Equation, share_a_solution
from trajeval.analysis.prose.expressions import Operation
from trajeval.analysis.prose.inquiry import Inquiry
from trajeval.analysis.prose.working import Working

_MAX_EQUATIONS = 12
_RECENT = 3
_SYMBOL = re.compile(r"\\(?!left|right)[a-zA-Z]++|\d++|[a-zA-Z]++|[-+*/^=<>]")


def notation_signs(inquiry: Inquiry) -> Iterator[dict[str, float]]:
    known = set().union(*map(_notation, (inquiry.question, *inquiry.expected)))
    for step in inquiry.steps:
        written = _notation(step)
        new = len(written - known)
        yield {"new_notation": math.log1p(new) / 2, "share_of_new_notation": new / (len(written) or 1)}
        known |= written


def equation_signs(inquiry: Inquiry) -> Iterator[dict[str, float]]:
    given = [inquiry.question, *inquiry.expected]
    shapes = {equation.shape for step in given for equation in step.equations}
    forms = {round(formula.value, 6) for step in given for formula in step.formulas if formula.unknowns}
    earlier = defaultdict(list, {each.unknowns: [each] for each in inquiry.question.equations if each.shape})
    for step in inquiry.steps:
        row: dict[str, float] = {"equation": bool(step.equations)}
        if algebra := [each for each in step.formulas if each.unknowns and isinstance(each.expression, Operation)]:
            row["formulas_in_reference"] = sum(round(each.value, 6) in forms for each in algebra) / len(algebra)
        for equation in step.equations[:_MAX_EQUATIONS]:
            if equation.shape is not None:
                row[_place_in_derivation(equation, earlier[equation.unknowns][-_RECENT:])] = 1
                row["known_equation" if equation.shape in shapes else "new_equation"] = 1
                earlier[equation.unknowns].append(equation)
                shapes.add(equation.shape)
        yield row


def _place_in_derivation(equation: Equation, earlier: list[Equation]) -> str:
    if not earlier:
        return "false_rewriting" if equation.is_rewriting else "first_equation"
    if any(other.shape == equation.shape or share_a_solution(other, equation) is not False for other in earlier[::-1]):
        return "equation_follows"
    is_derived = not (equation.is_definition or earlier[-1].is_definition)
    return "equation_does_not_follow" if is_derived else "another_value_for_unknown"


def _notation(step: Working) -> set[tuple[str, str, str]]:
    """Each three symbols in a row that no word interrupts."""
    symbols = ["" if len(each) > 2 and each.isalpha() else each for each in _SYMBOL.findall(step.text)]
    return set(filter(all, zip(symbols, symbols[1:], symbols[2:], strict=False)))
