"""Finding the numbers of a step that can be changed, and changing them."""

import re

from trajeval.analysis.prose.numbers import Number, find_numbers

_LAST_NUMBER = re.compile(r"(?<!\d)(\d++)(?:\.\d++)?+\D*+$")
_STEP_LABEL = re.compile(r"\W*+(?:step\s*+\d++|\d++[.)]\s)", re.I)
_EQUALS = re.compile(r"=[\s\\$€£]*+$")
_GOES_ON = re.compile(r"\s*+(?:[-+*/×÷^]|x\s|\\(?:times|cdot|div))")


def is_result(text: str, number: Number) -> bool:
    """Whether the number is all that stands on the right of an equals sign."""
    return bool(_EQUALS.search(text, max(0, number.start - 8), number.start)) and not _GOES_ON.match(text, number.end)


def split_label(text: str) -> tuple[str, str]:
    """A leading "Step 3" or "3.", and the rest."""
    end = label.end() if (label := _STEP_LABEL.match(text)) else 0
    return text[:end], text[end:]


def numerals(text: str) -> list[Number]:
    """Numbers in digits, other than those that name a step."""
    start = len(split_label(text)[0])
    return [
        number
        for number in find_numbers(text)
        if number.spelling == "digits"
        and number.start >= start
        and not text[max(0, number.start - 6) : number.start].lower().endswith(("step ", "steps "))
    ]


def shift_digit(text: str, shift: int) -> str:
    """Changes the units of the last number, since a change in its decimals may pass as rounding."""
    if not (number := _LAST_NUMBER.search(text)):
        return text
    units = number.end(1) - 1
    return f"{text[:units]}{(int(text[units]) + shift) % 10}{text[units + 1 :]}"
