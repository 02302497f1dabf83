"""JSON and YAML files as plain values."""

import ast
import json
import os
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from warnings import catch_warnings, simplefilter

from trajeval.readers.limits import MAX_DOCUMENT_BYTES, MAX_LITERAL, past_limit, too_deep
lazy from trajeval.readers.yaml_text import parse_yaml

YAML_SUFFIXES = (".yaml", ".yml")
SHAPE_ERRORS = (AttributeError, TypeError, LookupError, OverflowError, RecursionError)
_SPACE = re.compile(r"\s*")
_WRITTEN_OUT = re.compile(r"""\s*+(?:\[\s*+(?:[]\[{("'“‘]|\w++\(\w++=)|\{\s*+[}"'“‘])""")


def load_document(path: str | os.PathLike[str]) -> Any:
    """The value in a JSON or YAML file; a list of them where the file holds several."""
    with naming(str(path)):
        documents = load_documents(Path(path))
    return documents[0] if len(documents) == 1 else documents


def load_documents(path: Path) -> list[Any]:
    text = read_text(path)
    documents = parse_yaml(text) if path.suffix.lower() in YAML_SUFFIXES else parse_json(text)
    if not documents:
        raise ValueError("the file is empty.")
    return documents


def read_text(path: Path) -> str:
    return decode(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise past_limit("the file", MAX_DOCUMENT_BYTES, "bytes; JSON Lines has none")
    return path.read_bytes()


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number."""
    with path.open("rb") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_DOCUMENT_BYTES + 1), b""), 1):
            if len(line) > MAX_DOCUMENT_BYTES:
                raise past_limit(f"line {number}", MAX_DOCUMENT_BYTES, "bytes")
            if not line.isspace() and line.rstrip() != BOM_UTF8:
                yield number, line


def parse_line(line: bytes) -> Any:
    """The value on a line of JSON Lines; a list of them where line breaks were lost."""
    values = parse_json(decode(line))
    return values[0] if len(values) == 1 else values


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"byte {error.start + 1} is not UTF-8 text. Save the file as UTF-8.") from None


def parse_json(text: str) -> list[Any]:
    """Each JSON value in the text. Exporters write several, one after another."""
    values, end = [], 0
    try:
        while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = _DECODER.raw_decode(text, start)
            values.append(value)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text.rstrip() else ""
        raise ValueError(f"not valid JSON at {line}column {error.colno}: {error.msg}.") from None
    except RecursionError:
        raise too_deep("the JSON") from None
    return values


def parse_typed(text: str) -> Any:
    """The list or dict that someone wrote out in a cell or a string, as JSON or as Python prints it; else the text."""
    if not _WRITTEN_OUT.match(text):
        return text
    try:
        values = parse_json(text)
    except ValueError as error:
        if len(text) <= MAX_LITERAL:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), catch_warnings():
                simplefilter("ignore")
                return ast.literal_eval(text.strip())
        hint = " Replace its curly quotes with straight ones." if "“" in text else ""
        raise ValueError(f"it starts like JSON but is {str(error).removeprefix('the JSON is ')}{hint}") from None
    return values[0] if len(values) == 1 else values


def misshapen(error: Exception) -> str:
    """Why input that raised one of `SHAPE_ERRORS` is refused."""
    if isinstance(error, RecursionError):
        return str(too_deep("it"))
    cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
    return f"a field is not what its format prescribes ({cause})."


@contextmanager
def shaped() -> Iterator[None]:
    """Around the reading of other programs' formats, any field of which may be missing or of the wrong type."""
    try:
        yield
    except SHAPE_ERRORS as error:
        raise ValueError(misshapen(error)) from None


@contextmanager
def naming(where: str) -> Iterator[None]:
    """Put the place in front of any complaint about the input."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{where}: {error}") from None
    except OSError as error:
        raise ValueError(f"{where}: {error.strerror or error}.") from None


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        if any(value != fields[name] for name, value in pairs):
            raise ValueError(f"the key {key!r} is repeated, which would lose the first.")
    return fields


# Not msgspec, which refuses the NaN that Python writes and cannot tell of a repeated key.
_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=lambda _: None, strict=False)
