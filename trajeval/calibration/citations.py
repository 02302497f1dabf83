"""The documents that a lookup returned, by the names under which an answer would cite them."""

import re
from collections.abc import Iterator
from typing import Any

from trajeval.readers.values import parsed_if_json

_NAMING_FIELDS = frozenset("doc doc_id document document_id file filename path url".split())
# These name a document only beside its text: a payment also has a source, and a job a title.
_NAMING_BESIDE_TEXT = frozenset(("id", "source", "title"))
_TEXT_FIELDS = frozenset("text content page_content snippet body excerpt summary".split())
_NAME_IN_TEXT = re.compile(
    r"(?P<url>https?://[^\s\"'<>)\]]{1,300}(?<![.,;:]))"
    r"|(?<![\w/.-])(?P<file>[\w/-]{1,100}+\.(?:md|pdf|txt|html?|docx?|rst|csv))\b"
    r"|\[(?P<tag>[A-Za-z][\w-]{0,40}\d)\]"
)


def documents_in(output: Any, in_document: bool = False) -> Iterator[tuple[str, str]]:
    """Each name, after the field or the form that held it. Only names of one kind can stand in for each other."""
    if isinstance(output, str) and output[:1] in ("[", "{"):
        output = parsed_if_json(output)
    if isinstance(output, str):
        yield from ((str(match.lastgroup), match[match.lastgroup or 0]) for match in _NAME_IN_TEXT.finditer(output))
    elif isinstance(output, list):
        for item in output:
            yield from documents_in(item)
    elif isinstance(output, dict):
        in_document = in_document or not _TEXT_FIELDS.isdisjoint(output)
        naming = _NAMING_FIELDS | _NAMING_BESIDE_TEXT if in_document else _NAMING_FIELDS
        for field, value in output.items():
            if field in naming and isinstance(value, str) and value.strip():
                yield field, value
            else:
                yield from documents_in(value, in_document and field == "metadata")
