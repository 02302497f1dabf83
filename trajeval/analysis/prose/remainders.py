"""Check stated remainders: "17 ÷ 5 = 3 remainder 2", "17 ≡ 2 (mod 5)" and "17 mod 5 = 2"."""

import re

from trajeval.analysis.prose.arithmetic import Slip, is_disowned

# A whole number that no operator or digit ties to what comes before it.
_FIRST = r"(?<![\w.,^}/*+×·−-])(?<![\w)}][ ][-+*/×·−][ ])(?<!\\cdot[ ])(?<!\\times[ ])(?P<dividend>\d{1,15})[ ]?"
_LAST = r"(?!\w|[.,]\d|[ ]?[-+*/^×·]|[ ]?\\(?:cdot|times))"
_MARKUP = r"(?:[\s${}(),]|\\[;,)(]|\\text|\\mathrm){0,9}+"
_STATEMENTS = [
    re.compile(
        rf"{_FIRST}(?:/|÷|\\div|divided by)[ ]?(?P<divisor>\d{{1,15}})[ ]?(?:=|is)[ ]?(?P<quotient>\d{{1,15}}){_MARKUP}"
        rf"(?:(?:with[ ](?:a[ ])?)?remainder(?:[ ]of)?|R){_MARKUP}(?P<rest>\d{{1,15}}){_LAST}"
    ),
    re.compile(
        rf"{_FIRST}(?:≡|\\equiv)[ ]?(?P<rest>-?\d{{1,15}}){_MARKUP}\\?[pb]?mod{_MARKUP}(?P<divisor>\d{{1,15}}){_LAST}"
    ),
    re.compile(rf"{_FIRST}\\?b?mod[ ](?P<divisor>\d{{1,15}})[ ]?=[ ]?(?P<rest>\d{{1,15}}){_LAST}"),
]


def remainder_slips(text: str) -> list[Slip]:
    if not ("remainder" in text or "mod" in text or " R " in text or "{R}" in text):
        return []
    slips = []
    for match in (match for statement in _STATEMENTS for match in statement.finditer(text)):
        dividend, divisor, rest = map(int, match.group("dividend", "divisor", "rest"))
        quotient = match.groupdict().get("quotient")
        if not divisor or is_disowned(text, match.end()):
            continue
        if (dividend - rest) % divisor:
            slips.append(Slip(f"the remainder of {dividend} / {divisor}", float(dividend % divisor), float(rest)))
        elif quotient and int(quotient) * divisor + rest != dividend:
            slips.append(Slip(f"the whole part of {dividend} / {divisor}", float(dividend // divisor), float(quotient)))
    return slips
