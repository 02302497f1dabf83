"""Every limit on input, each well above what real runs need. Past one, the refusal is quick."""

from typing import Any

MAX_STEPS = 200_000
"""Steps, messages or spans in one trajectory."""
MAX_TEXT = 10_000_000
"""Characters in one step's text, or in one call's arguments or output."""
MAX_DEPTH = 100
"""Levels of lists and objects in one value."""
MAX_ALTERNATIVES = 1_000
"""References in one `any_of`."""
MAX_DOCUMENT_BYTES = 500_000_000
"""A file that is read whole, or one line of JSON Lines. JSON Lines of cases may have any number of lines."""
MAX_LITERAL = 250_000
"""Characters of steps that are written as Python prints them, whose parser needs far more memory than JSON's."""
MAX_ALIAS_EXPANSION = 5_000_000
"""What YAML aliases may add to a file, counting each value and each character."""
MAX_WORKBOOK_BYTES = 200_000_000
"""An xlsx file, unpacked."""
MAX_CELLS = 10_000_000
"""Cells in a worksheet, with the empty ones between them."""


def past_limit(what: str, limit: int, unit: str) -> ValueError:
    return ValueError(f"{what} is past the limit of {limit:,} {unit}.")


def too_deep(what: str) -> ValueError:
    return past_limit(what, MAX_DEPTH, "levels of nesting")


def check_text(text: str, what: str) -> str:
    if len(text) > MAX_TEXT:
        raise past_limit(what, MAX_TEXT, "characters")
    return text


def check_count(count: int, what: str) -> None:
    if count > MAX_STEPS:
        raise past_limit(what, MAX_STEPS, "steps")


def check_value(value: Any, written: str, what: str) -> None:
    """Refuse parsed JSON that is too long, or deep enough to exhaust the stack of the code that walks it."""
    check_text(written, what)
    if written.count("{") + written.count("[") <= MAX_DEPTH:
        return
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if type(item) is dict or type(item) is list]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if type(item) is dict else item)]
    raise too_deep(what)
