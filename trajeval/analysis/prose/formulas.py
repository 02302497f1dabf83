"""Pick the mathematics out of a sentence: plain, with units between the operands, or LaTeX."""

import math
import re
from collections.abc import Iterator

from msgspec import Struct, structs

from trajeval.analysis.prose.expressions import (
    FUNCTIONS,
    TRIGONOMETRY,
    Expression,
    Token,
    Variable,
    evaluate,
    parse,
    worth,
)
from trajeval.analysis.prose.numbers import Number


class Formula(Struct):
    """An expression that stands in a text, such as one side of an equation.

    Attributes:
        value: With unknowns, its value at the fixed point of `worth`.
        relation: "=" or "≈" if that joins it to the formula before.
        certain: Nothing around it suggests that it is a fragment, or is meant in another way.
        units: The words among and after its operands.
    """

    expression: Expression
    value: float
    numbers: list[Number]
    unknowns: frozenset[str]
    start: int
    end: int
    relation: str | None
    certain: bool
    units: list[str]


_WORD = r"(?:[^\W\d_π²³]{2,}+|[aI](?=[ ][^\W\d_]{2}))(?:['’]s)?"
_GREEK = "alpha|beta|gamma|delta|theta|phi|lambda|mu|omega|rho|sigma"
_PIECE = re.compile(
    rf"""(?![ ](?<!^[ ]))(?:
      (?P<bracketing>\\left\||\\lfloor|\\lceil) | (?P<close>[)}}\]]|\\right\||\\rfloor|\\rceil)
    | (?P<skip>\\(?:left|right|[bB]igg?|displaystyle|boxed)(?![a-z])|\\[,;!$ ]|[&~€£¥°]|\*\*(?![\d(]|[ ]\d)
        |\^(?:\\circ|\{{\\circ\}}))
    | (?P<relation>(?:(?:\n|\\\\)(?:[\s&$]|\\[()\[\]]){{0,20}}+)?(?:=(?![>=])|≈|\\approx))
    | (?P<edge>\$|\\[()\[\]])
    | (?P<stop>[,;\n?<>≤≥≠\#"]|\.(?!\.)|:(?!\d|$)|:(?<!\d:)|\\\\|^[ ]{{0,8}}[-*•][ ]|=>|->|[→⇒]
        |\\(?:q?quad|implies|[rR]ightarrow|[lgn]eq?(?![a-z])|begin\{{\w{{1,20}}\*?\}}|end\{{\w{{1,20}}\*?\}}))
    | (?P<function>\\[dt]?(?:frac|binom)|(?:\\sec|(?:\\|\b)(?:sqrt|sin|cos|tan|csc|cot|ln))(?![a-z\[])|√)
    | (?P<pi>\\pi(?![a-z])|π|\bpi\b)
    | (?P<words>(?:\\(?:text|mathrm|mbox|textbf)\{{[^{{}}\d]{{0,80}}\}}
        | \((?=[^()]{{0,60}}[a-z]{{3}})[a-zA-Z '’]{{3,60}}\)
        | (?:/[ ]?|-)(?=[^\W\d_]{{3}}|(?:hr|kg|lb|oz|ft|km|cm|ml|mi)\b)(?!sqrt|sin|cos|tan)[^\W\d_]++
        | (?<=[^\W\d_]{{2}})/[hsLgm]\b | {_WORD}(?:[ -](?!(?:sqrt|sin|cos|tan|pi)\b){_WORD})*+)(?:\^\{{?[23]\}}?|[²³])?)
    | (?P<symbol>[-+*/^!−–×·⋅÷]|\\(?:times|cdot|div)(?![a-z]))
    | (?P<open>[({{\[])
    | (?P<variable>(?:[a-zA-Zα-ω]|\\(?:{_GREEK}))
        (?:_(?:\{{[\w ]{{1,30}}\}}|\{{\\text\{{[\w ]{{1,30}}\}}\}}|\w{{1,30}}))?'?)
    | (?P<power>[²³])
    | (?P<other>\\[a-zA-Z]+|\.+|\S))""",
    re.VERBOSE | re.MULTILINE,
)
_SYMBOLS = {"−": "-", "–": "-", "÷": "/", "\\div": "/"} | dict.fromkeys(("×", "·", "⋅", "\\times", "\\cdot"), "*")
_SPOKEN = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/"}
_SPOKEN |= dict.fromkeys(("equals", "is equal to", "which equals"), "=")
_SPOKEN_ENDINGS = tuple(_SPOKEN)
_MATHEMATICAL = re.compile(r"[=≈+*/^×÷·\\√]|[-−–x] ?[\d$(]|(?:plus|minus|times|by|of) \$?\d")
_OPERAND_AHEAD = re.compile(r" ?\\?[$€£]?\(?\.?\d")
# Words that make the number after them part of a larger quantity: "half of 8", "$5 for 2 pens", "2 hours and 30".
_BINDING = re.compile(r"\b(?:of|for|per|every|each|in|and|than|by|to|from|at|with|over|on)$")
_OPENING = re.compile(r"\b(?:is|are|was|were|be|so|or|then|has|have|had|gets?|gives?|that|thus|total)\b")
_NEW_CLAUSE = re.compile(r"\b(?:and|so|then|but|while)\b")
_UNIT_LETTERS = frozenset("mgLlshNJVWKC")
_SHORT_WORDS = frozenset({"am", "an", "as", "at", "by", "cm", "ft", "hr", "hrs", "in", "is", "km", "no", "or", "oz"})


def find_formulas(text: str, numbers: list[Number]) -> list[Formula]:
    """The expressions in `text`, whose numbers are given."""
    if not _MATHEMATICAL.search(text):
        return []
    collector = _Collector(text)
    collector.read(_pieces(text, numbers))
    collector.stop()
    return collector.formulas


def _pieces(text: str, numbers: list[Number]) -> Iterator[Number | re.Match[str]]:
    start = 0
    for number in numbers:
        if number.start > start:
            yield from _PIECE.finditer(text, start, number.start)
        yield number
        start = number.end
    yield from _PIECE.finditer(text, start)


class _Collector:
    """Gathers tokens for as long as they can belong to one expression."""

    def __init__(self, text: str) -> None:
        self.formulas: list[Formula] = []
        self._text = text
        self._tokens: list[Token] = []
        self._units: list[str] = []
        self._start = self._end = 0
        self._relation: str | None = None
        self._certain = True
        self._complete = False  # The last token ends an operand.
        self._gap = ""  # The words or delimiter since that operand.

    def read(self, pieces: Iterator[Number | re.Match[str]]) -> None:
        for piece in pieces:
            if isinstance(piece, Number):
                self._number(piece)
                continue
            kind, written = piece.lastgroup, piece[0]
            if kind == "symbol":
                self._operator(_SYMBOLS.get(written, written), *piece.span())
            elif kind == "words":
                self._words(written, *piece.span())
            elif kind == "relation":
                self._relate("=" if written.endswith("=") else "≈")
            elif kind == "stop":
                self.stop()
            elif kind == "edge":
                self._edge(piece.end())
            elif kind == "variable":
                self._letter(written, *piece.span())
            elif kind != "skip":
                self._notation(kind, written, *piece.span())

    def stop(self, next_is_certain: bool = True) -> bool:
        """End the current formula, and say whether it could be read."""
        formula = None
        if self._tokens:
            if formula := self._formula():
                self.formulas.append(formula)
            self._tokens, self._units, self._gap, self._complete = [], [], "", False
        self._relation, self._certain = None, next_is_certain
        return formula is not None

    def _formula(self) -> Formula | None:
        tokens = self._tokens
        if len(tokens) > 1 and (unclosed := tokens.count("(") - tokens.count(")")):  # "(so 3 + 4 = 7)"
            # The end of a list in brackets may equal another list: "(1, 2 + 3) = (1, 5)".
            self._certain = self._certain and (unclosed > 0) != bool(self._relation)
            if all(token in ("(", ")") for token in (tokens[:unclosed] if unclosed > 0 else tokens[unclosed:])):
                tokens = tokens[unclosed:] if unclosed > 0 else tokens[:unclosed]
        if (expression := parse(tokens)) is None or (value := evaluate(expression, worth)) is None:
            return None
        numbers = [token for token in tokens if isinstance(token, Number)]
        unknowns = frozenset([token.name for token in tokens if isinstance(token, Variable)])
        if len(tokens) > 1 and not unknowns and any(token in TRIGONOMETRY for token in tokens if type(token) is str):
            self._certain &= any(number.value == math.pi for number in numbers)  # Otherwise it may be in degrees.
        place = (self._start, self._end)
        return Formula(expression, value, numbers, unknowns, *place, self._relation, self._certain, self._units)

    def _add(self, token: Token, start: int, end: int, complete: bool) -> None:
        if not self._tokens:
            self._start = start
        self._tokens.append(token)
        self._end, self._complete, self._gap = end, complete, ""

    def _operand(self, token: Token, start: int, end: int, complete: bool = True) -> None:
        is_digits = isinstance(token, Number) and token.value != math.pi
        if self._complete and (self._gap or (is_digits and isinstance(self._tokens[-1], Number))):
            gap = self._gap.strip()
            bound = not _OPENING.search(gap) and bool(_BINDING.search(gap) or " " not in gap)
            if self._relation and (gap == "and" or (self._gap and not gap)):  # One equation after another.
                bound = False
            if bound and " " not in gap and not _BINDING.match(gap):  # "2 hours 30 minutes"
                self._certain = False
            self.stop(next_is_certain=not bound)
        self._add(token, start, end, complete)

    def _number(self, number: Number) -> None:
        if number.spelling == "ordinal":
            self._words("nth", number.start, number.end)
            return
        if number.value < 0 and (self._complete or self._text.startswith("^", number.end)):  # "x -3", "-3^2"
            self._operator("-", number.start, number.start)
            number = structs.replace(number, value=-number.value)
        self._operand(number, number.start, number.end)

    def _operator(self, symbol: str, start: int, end: int) -> None:
        if symbol == "!" and (self._gap or (self._relation and len(self._tokens) == 1 and end == len(self._text))):
            self.stop()
        elif not self._tokens and not self._relation and (symbol != "-" or self._text.startswith(" ", end)):
            self._certain = False  # "price + 3 + 4": the first operand is a word.
        else:
            self._add(symbol, start, end, complete=symbol == "!")

    def _edge(self, end: int) -> None:
        """A LaTeX delimiter, or a dollar sign."""
        if self._gap.strip() and self._text[end : end + 1].isalpha():
            self.stop()
        elif self._complete:
            self._gap += " "

    def _relate(self, relation: str) -> None:
        renamed = self._relation and _NEW_CLAUSE.search(self._gap)  # "a = 3 + 4 and its double = 14"
        self._relation = relation if self.stop() and not renamed else None

    def _words(self, words: str, start: int, end: int) -> None:
        if words.endswith(_SPOKEN_ENDINGS) and _OPERAND_AHEAD.match(self._text, end):
            self._spoken(words, start, end)
        elif words == "of" and self._is_share() and _OPERAND_AHEAD.match(self._text, end):
            self._operator("*", start, end)
        elif len(words) <= 3 and self._is_product(words, start, end):
            for letter in words:
                self._operand(Variable(letter), start, end)
        elif self._complete:
            self._gap = f"{self._gap[-200:]} {words}"
            self._units.append(words)
        elif self._relation and not self._tokens and words in ("approximately", "about", "roughly"):
            self._relation = "≈"
        else:
            self._certain = False
            # A name that touches a bracket is a function: "gcd(4 + 2)".
            self.stop(next_is_certain=not self._text.startswith(("(", "_"), end) and not words.endswith("root of"))

    def _spoken(self, words: str, start: int, end: int) -> None:
        """Words that end in an operator: "3 apples plus 4"."""
        spoken = max((ending for ending in _SPOKEN if words.endswith(ending)), key=len)
        units = words.removesuffix(spoken).split()
        if not self._complete or len(units) > 1:
            self.stop(next_is_certain=_SPOKEN[spoken] == "=")
            return
        self._units += units
        if _SPOKEN[spoken] == "=":
            self._relate("=")
        else:
            self._operator(_SPOKEN[spoken], start, end)

    def _is_share(self) -> bool:
        last = self._tokens[-1] if self._complete and not self._gap else None
        return last == ")" or (isinstance(last, Number) and (last.percent or last.value < 1))

    def _is_product(self, letters: str, start: int, end: int) -> bool:
        """Whether a short word is unknowns side by side, as in "2ab" or "{xy}"."""
        before, after = self._text[start - 1 : start], self._text[end : end + 1]
        touches = before.isdigit() or before in ("{", "(", ")") or after in ("^", "}", ")")
        operates = self._text[start - 2 : start] in ("+ ", "- ", "= ") or self._text[end : end + 2] in (" +", " -")
        in_formula = touches or (operates and not self._complete)
        return in_formula and letters.isalpha() and list(letters) == sorted(letters) and letters not in _SHORT_WORDS

    def _letter(self, name: str, start: int, end: int) -> None:
        spaced, bracketed = self._text[start - 1 : start] == " ", self._text.startswith(("(", "\\left("), end)
        if name in "xX" and self._complete and _OPERAND_AHEAD.match(self._text, end) and (spaced or not bracketed):
            self._operator("*", start, end)
        elif self._complete and (self._gap.strip() or spaced) and name in _UNIT_LETTERS:
            self._words(name, start, end)
        elif bracketed and name in "fghpPFTC":  # More likely a function than a product.
            self._operand("?", start, end, complete=False)
        else:
            self._operand(Variable(name), start, end)

    def _notation(self, kind: str | None, written: str, start: int, end: int) -> None:
        if kind == "open":
            aside = self._complete and not self._gap and written == "(" and self._text[start - 1] == " "
            if aside and self._relation and len(self._tokens) == 1:  # "= 12 (3 * 4)"
                self._certain = False
            self._operand("(", start, end, complete=False)
        elif kind == "close":
            self._add(")", start, end, complete=True)
        elif kind == "function":
            name = "sqrt" if written == "√" else next(name for name in FUNCTIONS if written.endswith(name))
            self._operand(name, start, end, complete=False)
        elif kind == "bracketing":
            self._operand("abs" if written.endswith("|") else written[2:], start, end, complete=False)
            self._add("(", start, end, complete=False)
        elif kind == "pi":
            self._operand(Number(math.pi, start, end, "words", 0.0), start, end)
        elif kind == "power":
            self._operator("^", start, end)
            self._operand(Number(2.0 if written == "²" else 3.0, start, end), start, end)
        else:
            self._add("?", start, end, complete=False)
