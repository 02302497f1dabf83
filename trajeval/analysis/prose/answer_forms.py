"""Answers written as mathematics: expressions, equations, tuples, intervals, sets and matrices, plain or in LaTeX."""

import math
import re
from collections.abc import Callable
from functools import partial

from trajeval.analysis.prose.expressions import evaluate, worth
from trajeval.analysis.prose.formulas import Formula, find_formulas
from trajeval.analysis.prose.numbers import find_numbers

_MAX_LENGTH = 2000
_MAX_ITEMS = 60
_MAX_DEPTH = 8
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\\(?:text(?:bf|it)?|math(?:rm|bf)|mbox|operatorname) ?\{([^{}]*)\}", r" \1 "),
        (r"(?<=\d), ?\\! ?|\{,\}", ","),
        (r"\^ ?\{?\\circ\}?", "°"),
        (r"\\(?:left|right|displaystyle)(?![a-z])|(?<!\\)\\[!,;()\[\]]|(?<!\w)\*\*|\*\*(?![\w(])|`", ""),
        (r"^\s*\$\$?([^$]*)\$\$?(?=\.?\s*$)", r"\1"),
        (r"(?<!\\)\\([$%{}])|(?<!\\)\\(?= )", r"\1"),
        (r"\\[dt]frac", r"\\frac"),
        (r"\*\*", "^"),
        (r"\\sqrt(\d)", r"\\sqrt{\1}"),
        (r"(?<=\d) ?(?=\\pi|π|pi\b)", "*"),
        (r"\\infty|\binf(?:inity)?\b", "∞"),
        (r"\\leq?(?![a-z])|<=", "≤"),
        (r"\\geq?(?![a-z])|>=", "≥"),
        (r"\\pm(?![a-z])|\+/-", "±"),
        (r"\\cup(?![a-z])", "∪"),
        (r"\\(?:emptyset|varnothing)|∅", "{}"),
        (r"\\begin\{[pb]matrix\}", "("),
        (r"\\end\{[pb]matrix\}", ")"),
        (r"\\\\", ";"),
        (r"(?<! )&|&(?! )|(?<=[\d}]) & ", ","),
        ("−", "-"),
    ]
]
_WORD = re.compile(r"(?<![\\a-zA-Z])(?!sqrt|sin|cos|tan|cot|csc|sec|log|and\b)[^\W\d_]{4}|\b(?:not|or|is|to|no|the)\b")
_NAMING = re.compile(r"\(?\\?[a-zA-Z]+(?:_\{?\w+\}?)?(?:\(\w\))?(?:, ?[a-zA-Z])*\)? ?(?:=|\\in\b)")
_MIRRORED = str.maketrans("<>≤≥", "><≥≤")
_THOUSANDS = re.compile(r"(?<![\d,])[1-9]\d{0,2}(?:,\d{3})++(?!,?\d)")


def plain(answer: str) -> str:
    """An answer without the markup that only affects how it looks."""
    if len(answer) <= _MAX_LENGTH and not answer.isalnum():
        for pattern, replacement in _REWRITES:
            answer = pattern.sub(replacement, answer)
    return " ".join(answer.split()).removesuffix(".").strip(" \"'“”")


def is_mathematical(answer: str) -> bool:
    """Whether a plain answer is notation and no sentence."""
    return len(answer) <= _MAX_LENGTH and not _WORD.search(answer)


def forms_agree(ours: str, theirs: str, ordered: bool | None, depth: int = 0) -> bool | None:
    """Whether two plain mathematical answers are equal. `ordered` says if the order of a bare list matters."""
    ours, theirs = ours.strip(), theirs.strip()
    if _squeezed(ours) == _squeezed(theirs):
        return True
    if depth > _MAX_DEPTH:
        return None
    agree = partial(forms_agree, ordered=ordered, depth=depth + 1)
    (our_brackets, our_items), (their_brackets, their_items) = _items(ours), _items(theirs)
    if max(len(our_items), len(their_items)) > 1 or "{}" in (our_brackets, their_brackets):
        if max(len(our_items), len(their_items)) > _MAX_ITEMS:
            return None
        brackets = {our_brackets, their_brackets} - {""}
        if len(our_items) != len(their_items):
            return False if all(map(_is_readable, our_items + their_items)) else None
        if len(brackets) > 1:  # Two numbers may be an interval, whose brackets say which ends belong to it.
            return False if len(our_items) == 2 or not all(map(agree, our_items, their_items, strict=True)) else None
        in_order = _all(list(map(agree, our_items, their_items, strict=True)))
        if in_order or (brackets and brackets <= {"()", "[]", "(]", "[)"}) or (ordered and not brackets):
            return in_order
        shuffled = _in_any_order(our_items, their_items, agree)
        return None if shuffled and not brackets and ordered is None else shuffled
    return _relations_agree(ours, theirs, agree)


def _squeezed(text: str) -> str:
    return re.sub(r"(?<!\d) | (?!\d)|\{(\w)\}", r"\1", text)


def _items(text: str) -> tuple[str, list[str]]:
    """The brackets around a list, and its items."""
    if "," in text and (name := _NAMING.match(text)) and text.count("=") <= 1:
        text = text[name.end() :].strip()
    if len(parts := _split(text, "∪")) > 1:
        return "∪", parts
    brackets = ""
    if text[:1] in ("(", "[", "{") and text[-1] in ")]}" and _encloses(text):
        brackets, text = text[0] + text[-1], text[1:-1]
    if not brackets:
        text = _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)
    text = text.replace(", and ", ",").replace(" and ", ",")
    parts = rows if len(rows := _split(text, ";")) > 1 else _split(text, ",")
    if len(rows) > 1:
        parts = [f"({row})" if "," in row else row for row in rows]
    if any("±" in part for part in parts):
        signed = [part.replace("±", sign).removeprefix("+") for part in parts for sign in "+-"]
        return brackets or "{}", list(dict.fromkeys(signed))
    return brackets, parts


def _depths(text: str) -> list[int]:
    depth = 0
    return [depth := depth + (mark in "([{") - (mark in ")]}") for mark in text]


def _encloses(text: str) -> bool:
    return all(_depths(text)[:-1])


def _split(text: str, separator: str) -> list[str]:
    cuts = [place for place, depth in enumerate(_depths(text)) if not depth and text[place] == separator]
    parts = [text[start + 1 : end].strip() for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]
    return [part for part in parts if part]


def _is_readable(item: str) -> bool:
    return "∞" in item or "," in item or _formula(item.rpartition("=")[2]) is not None


def _all(verdicts: list[bool | None]) -> bool | None:
    return False if False in verdicts else None if None in verdicts else True


def _in_any_order(ours: list[str], theirs: list[str], agree: Callable[[str, str], bool | None]) -> bool | None:
    free = list(theirs)
    for item in ours:
        verdicts = [agree(item, other) for other in free]
        if True not in verdicts:
            return None if None in verdicts else False
        del free[verdicts.index(True)]
    return True


def _relations_agree(ours: str, theirs: str, agree: Callable[[str, str], bool | None]) -> bool | None:
    left, right = re.split("([=<>≤≥])", ours), re.split("([=<>≤≥])", theirs)
    if len(left) == len(right) == 1:
        return _expressions_agree(ours, theirs)
    if min(len(left), len(right)) == 1:
        equation, value = (left, theirs) if len(left) > 1 else (right, ours)
        return agree(equation[-1], value) if set(equation[1::2]) == {"="} else None
    if len(left) == len(right) == 3 and left[1] == right[1] == "=":
        return _equations_agree(left[::2], right[::2])
    for other in (right, [part.translate(_MIRRORED) for part in reversed(right)]):
        if len(left) == len(other) and all(map(agree, left[::2], other[::2], strict=True)):
            return left[1::2] == other[1::2]
    return None


def _equations_agree(ours: list[str], theirs: list[str]) -> bool | None:
    """Two equations are one if, brought to one side, each is a multiple of the other."""
    left, right = (_formula(f"({a.strip()})-({b.strip()})") for a, b in (ours, theirs))
    if not left or not right or not left.unknowns or left.unknowns != right.unknowns:
        return None
    (a, b), (c, d) = _samples(left), _samples(right)
    return bool(a or b) and math.isclose(a * d, b * c, rel_tol=1e-9) and bool(c or d)


def _expressions_agree(ours: str, theirs: str) -> bool | None:
    left, right = _formula(ours), _formula(theirs)
    if not left or not right:
        return False if (left or right or "∞" in ours) and "∞" in ours + theirs else None
    if left.unknowns != right.unknowns and not (left.unknowns and right.unknowns):
        # "5" against "5m" may be a unit left out, and "i" is no unknown.
        return None if len(left.numbers) == len(right.numbers) == 1 or "i" in left.unknowns | right.unknowns else False
    if all(
        math.isclose(a, b, rel_tol=1e-13, abs_tol=1e-13 * (not a or not b))
        for a, b in zip(_samples(left), _samples(right), strict=True)
    ):
        return True
    if left.unknowns or right.unknowns:
        return all(math.isclose(a, b, rel_tol=1e-10) for a, b in zip(_samples(left), _samples(right), strict=True))
    decimals = [
        f.numbers[0].precision
        for f in (left, right)
        if f.expression is f.numbers[0] and "." in (ours if f is left else theirs)
    ]
    return rounding_verdict(left.value, right.value, max(decimals, default=0))


def rounding_verdict(ours: float, theirs: float, place: float) -> bool | None:
    """For two unequal values, one written to the decimal `place`: a close rounding passes, a coarse one is unclear."""
    error = abs(ours - theirs)
    if not 0 < place < 1 or error >= place * 0.999:
        return False
    return True if place <= 0.01 and error <= min(place * 0.501, 0.011 * abs(theirs)) else None


def _samples(formula: Formula) -> list[float]:
    other = evaluate(formula.expression, partial(worth, point=1))
    return [formula.value, formula.value if other is None else other]


def _formula(text: str) -> Formula | None:
    """The one expression that the whole text is."""
    text = f"= {text.strip().removesuffix('°')}"
    found = find_formulas(text, find_numbers(text))
    is_whole = (
        len(found) == 1 and not found[0].units and not (text[2 : found[0].start] + text[found[0].end :]).strip("${} ")
    )
    return found[0] if is_whole else None
