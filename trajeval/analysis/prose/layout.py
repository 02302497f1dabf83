"""A step in one spelling: no label, calculator markup, wide characters, decimal commas or repeated left sides."""

import re

# "Step 3:", "**3.**" and the like, whose numbers are no part of the reasoning.
_LABEL = re.compile(r"\A[\s*#]{0,9}(?:step ?\d{1,4}\b[*:.)]{0,4}|\d{1,3}[.)]\*{0,2}(?= +[^\W\d]))\s*", re.IGNORECASE)
_CALCULATOR = re.compile(r"<<([^<>=]{1,300})=[^<>]{0,40}>>")
_WRITTEN_OUT = re.compile(r"[-+*/x×÷–] ?[$(]?\.?\d[^=]{0,40}= ?\$? ?\Z")
_LINE_BREAK = re.compile(r"(\n\s*|(?<=\\\])\s*(?=\\\[)|(?<=\$) (?=\$))")
_DELIMITERS = " $&\\[("
_DIGITS = re.compile(r"\d+")
_WIDE = {ord(sign) + 0xFEE0: sign for sign in "0123456789+-*/=%()."}
_COMMA = re.compile(r",\d\d?(?!\d)")
# Beside an operator or before a unit, "2,5" is one number. In "(2,5)", "1,2,5" and "2,5 and 7" it is not.
_DECIMAL_COMMA = re.compile(
    r"(?<![\w,.\[{(])\d{1,15}+,\d\d?(?= ?[-+*/×·÷=%€]| (?!(?:and|or|are)\b)[^\W\d])"
    r"|(?:(?<=[*/×·÷+])|(?<=[*/×·÷+-] ))\d{1,15}+,\d\d?(?![\w,])"
)
_ANY_DECIMAL_COMMA = re.compile(r"(?<![\w,.])(\d{1,15}+),(?=\d++(?!,\d))")


def without_label(text: str) -> str:
    return _LABEL.sub("", text) or text


def tidy(text: str) -> str:
    text = without_label(text)
    if not text.isascii():
        text = text.translate(_WIDE)
    if _COMMA.search(text) and "\\" not in text:
        text = _with_decimal_points(text)
    if "<<" in text:
        text = _CALCULATOR.sub(_without_markup, text)
    return _with_lines_chained(text) if text.count("=") > 1 else text


def _with_decimal_points(text: str) -> str:
    """One sure decimal comma settles the others."""
    return _ANY_DECIMAL_COMMA.sub(r"\1.", text) if _DECIMAL_COMMA.search(text) else text


def _without_markup(match: re.Match[str]) -> str:
    """ "3 * 4 = <<3*4=12>>12" says everything twice, and "makes <<3*4=12>>12" only once."""
    is_repeated = _WRITTEN_OUT.search(match.string, max(match.start() - 50, 0), match.start())
    return "" if is_repeated or match[1].replace(".", "").isdigit() else f"{match[1]} = "


def _with_lines_chained(text: str) -> str:
    """ "Total = 3 + 4" over "Total = 7" becomes "Total = 3 + 4" over "= 7", which is one chain of equals."""
    parts = _LINE_BREAK.split(text)
    above_left = above_right = ""
    for place in range(0, len(parts), 2):
        left, sign, right = parts[place].partition("=")
        name = left.strip(_DELIMITERS)
        if sign and name and name == above_left and _is_simpler(right, above_right):
            parts[place - 1 : place + 1] = "\n", f"={right}"
        above_left, above_right = name, right
    return "".join(parts)


def _is_simpler(side: str, before: str) -> bool:
    """Unlike "x = 2" over "x = -3", which are two solutions."""
    return "=" not in before + side and 0 < len(_DIGITS.findall(side)) < len(_DIGITS.findall(before))
