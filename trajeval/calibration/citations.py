"""The documents that a lookup returned, by the names under which an answer would cite them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

_NAMING_FIELDS = frozenset("source doc doc_id document document_id file filename path url title".split())
_TEXT_FIELDS = frozenset("text content page_content snippet".split())
_NAME_IN_TEXT = re.compile(
    r"(?P<url>https?://[^\s\"'<>)\]]{1,300}(?<![.,;:]))"
    r"|(?<![\w/.-])(?P<file>[\w/-]{1,100}+\.(?:md|pdf|txt|html?|docx?|rst|csv))\b"
    r"|\[(?P<tag>[A-Za-z][\w-]{0,40}\d)\]"
)


def documents_in(output: Any) -> Iterator[tuple[str, str]]:
    """Each name, after the field or the form that held it. Only names of one kind can stand in for each other."""
    if isinstance(output, str) and output[:1] in ("[", "{"):
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            output = msgspec.json.decode(output)
    if isinstance(output, str):
        yield from ((str(match.lastgroup), match[match.lastgroup or 0]) for match in _NAME_IN_TEXT.finditer(output))
    elif isinstance(output, list):
        for item in output:
            yield from documents_in(item)
    elif isinstance(output, dict):
        is_document = not _TEXT_FIELDS.isdisjoint(output)
        for field, value in output.items():
            if (
                isinstance(value, str)
                and value.strip()
                and (field in _NAMING_FIELDS or (field == "id" and is_document))
            ):
                yield field, value
            else:
                yield from documents_in(value)
