"""The reference's calculation as a route from the givens to the answer, and the other routes that it allows."""

from trajeval.analysis.prose.expressions import Expression, Operation, evaluate, worth
from trajeval.analysis.prose.numbers import Number
from trajeval.analysis.prose.working import Calculation, rounded

# A sum of products, each a tuple of factors. A divisor is held as its reciprocal.
type _Sum = list[tuple[float, ...]]

_MAX_TERMS = 6
_MAX_FACTORS = 6
_MAX_CALCULATIONS = 30


def waypoints(calculations: list[Calculation]) -> set[float]:
    """The sizes of the values that regrouping the calculations can give.

    From "6 * 14 = 84, 84 - 9 = 75, 75 * 3 = 225" come 252 and 27, since 225 = 6 * 14 * 3 - 9 * 3.
    """
    expanded: dict[float, _Sum] = {}
    found: set[float] = set()
    for calculation in calculations[:_MAX_CALCULATIONS]:
        terms = expanded[calculation.result] = _expand(calculation.expression, expanded)
        totals = {0.0}
        for factors in terms:
            products, whole = {1.0}, 1.0
            for factor in factors:
                products |= {product * factor for product in products}
                whole *= factor
            totals |= {total + whole for total in totals}
            found |= products
        found |= totals
    return {rounded(abs(value)) for value in found}


def _expand(expression: Expression, expanded: dict[float, _Sum]) -> _Sum:
    if isinstance(expression, Number):
        return expanded.get(rounded(expression.value)) or [(worth(expression),)]
    if isinstance(expression, Operation) and expression.symbol in ("+", "-", "*", "/"):
        left, right = (_expand(operand, expanded) for operand in expression.operands)
        if expression.symbol == "/":
            divisors = right[0] if len(right) == 1 else (evaluate(expression.operands[1], worth) or 0.0,)
            right = [tuple(1 / divisor if divisor else 0.0 for divisor in divisors)]
        if expression.symbol == "-":
            right = [(-factors[0], *factors[1:]) for factors in right]
        terms = left + right if expression.symbol in "+-" else [ours + theirs for ours in left for theirs in right]
        if len(terms) <= _MAX_TERMS and max(map(len, terms)) <= _MAX_FACTORS:
            return terms
    return [(evaluate(expression, worth) or 0.0,)]


def replay(calculations: list[Calculation], old: float, new: float) -> dict[float, float]:
    """What each result would become if `old` were `new`. Results that would not change are left out."""
    changed = {old: new}

    def leaf_value(leaf: object) -> float:
        assert isinstance(leaf, Number)
        return changed.get(rounded(leaf.value), leaf.value) / (100 if leaf.percent else 1)

    for calculation in calculations:
        if not changed.keys().isdisjoint(calculation.operands):
            changed[calculation.result] = evaluate(calculation.expression, leaf_value) or 0.0
    return changed
