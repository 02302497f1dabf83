"""Parse and evaluate a mathematical expression. Nothing is executed, and size and depth are capped."""

import math
import operator
import zlib
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from trajeval.analysis.prose.numbers import Number

MAX_TOKENS = 300
_MAX_DEPTH = 40


class Variable(Struct, frozen=True):
    name: str


class Operation(Struct):
    symbol: str
    operands: tuple[Expression, ...]


type Expression = Number | Variable | Operation
type Token = Number | Variable | str


def _whole(value: float) -> int:
    if not (value.is_integer() and 0 <= value <= 1000):
        raise ValueError("Not a small whole number.")
    return int(value)


_UNARY: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "sec": lambda angle: 1 / math.cos(angle),
    "csc": lambda angle: 1 / math.sin(angle),
    "cot": lambda angle: 1 / math.tan(angle),
    "ln": math.log,
    "abs": abs,
    "floor": lambda value: float(math.floor(value + 1e-9)),
    "ceil": lambda value: float(math.ceil(value - 1e-9)),
}
_OPERATIONS: dict[str, Callable[..., float]] = _UNARY | {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "neg": operator.neg,
    "!": lambda count: float(math.factorial(_whole(count))),
    "binom": lambda count, chosen: float(math.comb(_whole(count), _whole(chosen))),
}
FUNCTIONS = frozenset({*_UNARY, "frac", "binom"})
TRIGONOMETRY = frozenset({"sin", "cos", "tan", "sec", "csc", "cot"})


def parse(tokens: list[Token]) -> Expression | None:
    """The expression that the tokens spell, if they spell exactly one."""
    if len(tokens) == 1:
        return None if isinstance(tokens[0], str) else tokens[0]
    if len(tokens) > MAX_TOKENS:
        return None
    parser = _Parser(tokens)
    try:
        expression = parser.sum(0)
    except ValueError:
        return None
    return expression if parser.finished() else None


def evaluate(expression: Expression, leaf_value: Callable[[Number | Variable], float]) -> float | None:
    """The value when each number and variable is worth `leaf_value`; `None` where it is undefined or overflows."""

    def value_of(node: Expression) -> float:
        if isinstance(node, Operation):
            return _OPERATIONS[node.symbol](*map(value_of, node.operands))
        return leaf_value(node)

    try:
        value = value_of(expression)
    except ArithmeticError, ValueError:
        return None
    return value if math.isfinite(value) else None


def worth(leaf: Number | Variable, known: Mapping[str, float] | None = None, point: int = 0) -> float:
    """A leaf's usual value. An unknown takes an arbitrary one, fixed by its name and `point`.

    Two expressions that agree at such a point are, all but surely, the same expression.
    """
    if isinstance(leaf, Number):
        return leaf.value / 100 if leaf.percent else leaf.value
    if known and leaf.name in known:
        return known[leaf.name]
    return 1.1 + zlib.crc32(f"{leaf.name}{point}".encode()) * 0.6180339887 % 1.7


def leaves(expression: Expression) -> Iterator[Number | Variable]:
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from leaves(operand)
    else:
        yield expression


class _Parser:
    """Recursive descent. Each method raises ValueError where the tokens do not fit."""

    def __init__(self, tokens: list[Token]) -> None:
        self._rest: list[Token] = ["", *reversed(tokens)]

    def finished(self) -> bool:
        return len(self._rest) == 1

    def sum(self, depth: int) -> Expression:
        left = self._product(depth)
        while (symbol := self._rest[-1]) in ("+", "-"):
            self._rest.pop()
            left = Operation(str(symbol), (left, self._product(depth)))
        return left

    def _product(self, depth: int) -> Expression:
        left, divided = self._signed(depth), False
        while True:
            symbol = self._rest[-1]
            if symbol in ("*", "/"):
                self._rest.pop()
                left, divided = Operation(str(symbol), (left, self._signed(depth))), symbol == "/"
            elif not isinstance(symbol, str) or symbol == "(" or symbol in FUNCTIONS:
                if divided:
                    raise ValueError("6 / 2(3) is read in two ways.")
                left = Operation("*", (left, self._power(depth)))
            else:
                return left

    def _signed(self, depth: int) -> Expression:
        if self._rest[-1] == "-":
            self._rest.pop()
            return Operation("neg", (self._power(depth),))
        return self._power(depth)

    def _power(self, depth: int) -> Expression:
        base = self._atom(depth + 1)
        if self._rest[-1] == "!":
            self._rest.pop()
            base = Operation("!", (base,))
        if self._rest[-1] == "^":
            self._rest.pop()
            exponent = self._signed(depth + 1) if self._rest[-1] == "-" else self._atom(depth + 1)
            return Operation("^", (base, exponent))
        return base

    def _atom(self, depth: int) -> Expression:
        if depth > _MAX_DEPTH or self.finished():
            raise ValueError("Too deep, or cut short.")
        token = self._rest.pop()
        if not isinstance(token, str):
            return token
        if token == "(":
            inner = self.sum(depth)
            if self._rest[-1] != ")":
                raise ValueError("A bracket is left open.")
            self._rest.pop()
            return inner
        if token in ("frac", "binom"):
            return Operation("/" if token == "frac" else token, (self._atom(depth + 1), self._atom(depth + 1)))
        if token in _UNARY:
            return self._function(token, depth + 1)
        raise ValueError("An operand is missing.")

    def _function(self, name: str, depth: int) -> Expression:
        if self._rest[-1] == "^":  # sin^2 x
            self._rest.pop()
            exponent = self._atom(depth)
            if not isinstance(exponent, Number):
                raise ValueError("An inverse function.")
            return Operation("^", (self._function(name, depth + 1), exponent))
        argument = self._atom(depth)
        if name in TRIGONOMETRY and isinstance(argument, Number) and isinstance(self._rest[-1], Variable):  # sin 2x
            argument = Operation("*", (argument, self._atom(depth)))
        return Operation(name, (argument,))
