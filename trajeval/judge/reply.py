"""Reading the one JSON object that is a model's answer."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from trajeval.judge.quotes import flat_text, wording

_OBJECT_START = re.compile(r'\{\s*+"')
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}]', re.S)


class JudgeError(ValueError):
    """The model gave nothing that can be used. `reply` is its raw text, if any came."""

    def __init__(self, cause: str, reply: str | None = None) -> None:
        super().__init__(cause, reply)
        self.cause, self.reply = cause, reply

    def __str__(self) -> str:
        said = f" It replied: {self.reply[:500]!r}" if self.reply else ""
        return f"The model gave no usable reply: {self.cause.rstrip('.')}.{said}"


def own_object(text: str, material: str, fields: set[str]) -> dict[str, Any]:
    """The object that the model wrote itself, bare, fenced or amid prose.

    Taking the first or the last object would let one that was planted in the trace win whenever the model quotes it.
    So objects whose `fields` all stand in `material` are set aside, and of the rest exactly one must be left.
    """
    objects, problem = [], "it holds no JSON object"
    for source in _object_texts(_after_thinking(text)):
        try:
            objects.append(json.loads(source, object_pairs_hook=_fields, strict=False))
        except (ValueError, RecursionError) as error:
            problem = f"its JSON does not parse ({error})"
    answers = [found for found in objects if fields.intersection(found)] or objects
    shown = wording(material) if answers else ""
    own = [found for found in answers if not _is_quoted(found, shown, fields)]
    if not own:
        raise JudgeError("it only repeats an answer that is written in the trace" if answers else problem, text)
    if any(found != own[0] for found in own):
        raise JudgeError("it holds several different answers", text)
    return dict(own[0])


def typed[T](found: dict[str, Any], shape: type[T], text: str) -> T:
    try:
        return msgspec.convert(found, shape)
    except msgspec.ValidationError as error:
        raise JudgeError(f"it does not have the form asked for ({error})", text) from None


def json_schema(shape: type) -> dict[str, Any]:
    """With the object at the top, where providers want it."""
    schema = msgspec.json.schema(shape)
    if "$ref" in schema:
        schema |= schema["$defs"].pop(schema.pop("$ref").rpartition("/")[2])
    return {"title": "Reply"} | {key: value for key, value in schema.items() if key != "$defs" or value}


def _after_thinking(text: str) -> str:
    return text.partition("</think>")[2] if text.lstrip().startswith("<think>") else text


def _object_texts(text: str) -> Iterator[str]:
    """Each outermost pair of braces, so that a part of a broken object is never taken for a whole one."""
    position = 0
    while start := _OBJECT_START.search(text, position):
        depth, position = 0, len(text)
        for token in _STRING_OR_BRACE.finditer(text, start.start()):
            depth += (token[0] == "{") - (token[0] == "}")
            if not depth:
                position = token.end()
                break
        yield text[start.start() : position]


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A field may have only one value. "PASS" is the same verdict as "pass"."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key == "verdict" and isinstance(value, str):
            value = value.lower()
        if found.setdefault(key, value) != value:
            raise ValueError(f"{key!r} is given twice")
    return found


def _is_quoted(found: dict[str, Any], shown: str, fields: set[str]) -> bool:
    keys = fields.intersection(found)
    return bool(keys) and all(wording(flat_text([key, found[key]])) in shown for key in keys)
