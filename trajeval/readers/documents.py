"""JSON and YAML files as plain values."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from trajeval.readers.limits import MAX_DOCUMENT_BYTES, past_limit, too_deep

YAML_SUFFIXES = (".yaml", ".yml")
_SPACE = re.compile(r"\s*")


def load_document(path: str | os.PathLike[str]) -> Any:
    """The value in a JSON or YAML file; a list of them where the file holds several."""
    with naming(str(path)):
        documents = load_documents(Path(path))
    return documents[0] if len(documents) == 1 else documents


def load_documents(path: Path) -> list[Any]:
    text = read_text(path)
    if path.suffix.lower() in YAML_SUFFIXES:
        from trajeval.readers.yaml_text import parse_yaml

        documents = parse_yaml(text)
    else:
        documents = parse_json(text)
    if not documents:
        raise ValueError("the file is empty.")
    return documents


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise past_limit("the file", MAX_DOCUMENT_BYTES, "bytes; JSON Lines has none")
    return decode(path.read_bytes())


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
