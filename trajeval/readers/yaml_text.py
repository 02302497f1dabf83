"""YAML as people type it.

PyYAML's loaders follow YAML 1.1, where `007` is 7, `no` is false, `12:30` is 750 and a repeated key replaces the first.
They also recurse without bound. So values are built here, from the events of its parser.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from trajeval.readers.limits import MAX_ALIAS_EXPANSION, MAX_DEPTH, past_limit, too_deep
from trajeval.readers.values import read_scalar

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_STANDARD_TAG = "tag:yaml.org,2002:"
_TAGS = frozenset(_STANDARD_TAG + name for name in ("str", "int", "float", "bool", "null", "map", "seq"))
_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
_NUMBER_SIGN = re.compile(r"[ \t]++#\w*?\d")
_NO_COLON = re.compile(r"[ \t]*+[,}]")
_THOUSANDS = re.compile(r"(?<=\d),\d{3}(?!\d)")
# Outside a call's data these hold text, where 1.10 is not 1.1.
_TEXT_KEYS = frozenset({"id", "task_id", "task_class", "question", "answer", "reference", "must_mention", "text"})
_DATA_KEYS = frozenset({"args", "arguments", "kwargs", "output"})


def parse_yaml(text: str) -> list[Any]:
    """Each document of the text that is not empty, as plain JSON values."""
    try:
        return _Builder(text).documents()
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        if "nesting depth" in str(error.problem):
            raise too_deep("the YAML") from None
        hint = "Indent with spaces, and put quotes around text that holds ': ' or starts with a symbol"
        raise ValueError(f"{place}not valid YAML: {error.problem}. {hint}.") from None
    except yaml.YAMLError as error:
        raise ValueError(f"not valid YAML: {str(error).splitlines()[0]}.") from None


class _Builder:
    def __init__(self, text: str) -> None:
        self._events: Iterator[Any] = yaml.parse(text, _LOADER)
        self._lines = _LINE_BREAK.split(text)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0
        self._expansion = 0

    def documents(self) -> list[Any]:
        values = [self._value(event, ()) for event in self._events if isinstance(event, yaml.NodeEvent)]
        return [value for value in values if value is not None]

    def _value(self, event: Any, keys: tuple[str, ...]) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if len(keys) > MAX_DEPTH:
            raise too_deep(_line(event))
        if event.tag is not None and event.tag not in _TAGS:
            raise ValueError(f"{_line(event)}: the tag {event.tag} is not read. Quote text that starts with '!'.")
        start = self._size
        self._size += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, keys)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*keys, keys[-1] if keys else "")) for item in self._members()]
        else:
            value = self._mapping(keys)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - start
        return value

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise ValueError(f"{_line(event)}: *{event.anchor} names no finished anchor. Quote text that starts so.")
        value, size = self._anchors[event.anchor]
        self._size += size
        self._expansion += size
        if self._expansion > MAX_ALIAS_EXPANSION:
            raise past_limit(f"{_line(event)}: what aliases add", MAX_ALIAS_EXPANSION, "values and characters")
        return value

    def _scalar(self, event: Any, keys: tuple[str, ...]) -> Any:
        text: str = event.value
        self._size += len(text)
        if event.tag == _STANDARD_TAG + "str" or (event.style and not event.tag):
            return text
        if self._is_followed_by(event, _NUMBER_SIGN):
            raise ValueError(
                f"{_line(event)}: YAML would drop the text from '#' on. "
                "Put quotes around the value, or a space after '#' if it starts a comment."
            )
        if "must_mention" in keys and self._is_followed_by(event, _THOUSANDS):
            raise ValueError(
                f"{_line(event)}: YAML would split the number after {text!r} at its comma. "
                "Put quotes around it, or a space after a comma between two items."
            )
        if text in _NULLS:
            return None
        value = read_scalar(text)
        if type(value) is float and keys and keys[-1] in _TEXT_KEYS and _DATA_KEYS.isdisjoint(keys):
            return text
        return value

    def _is_followed_by(self, event: Any, pattern: re.Pattern[str]) -> bool:
        end = event.end_mark
        return end.line < len(self._lines) and bool(pattern.match(self._lines[end.line], end.column))

    def _mapping(self, keys: tuple[str, ...]) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: list[Any] = []
        for event in self._members():
            if not isinstance(event, yaml.ScalarEvent):
                raise ValueError(f"{_line(event)}: a key must be text. Quote text that starts with '{{' or '['.")
            is_merge = event.value == "<<" and not event.style
            if event.value in own and not is_merge:
                raise ValueError(f"{_line(event)}: the key {event.value!r} is repeated, which would lose the first.")
            self._size += len(event.value)
            value = self._value(next(self._events), (*keys, event.value))
            if value is None and self._is_followed_by(event, _NO_COLON):
                raise ValueError(
                    f"{_line(event)}: YAML reads {event.value!r} as a key without a value. "
                    "Put a space after each ':', and quotes around a value that holds a comma."
                )
            if is_merge:
                merged += value if isinstance(value, list) else [value]
            else:
                own[event.value] = value
        for defaults in merged:
            if not isinstance(defaults, dict):
                raise ValueError(f"{_line(event)}: '<<' must name a mapping or a list of them.")
            own = defaults | own
        return own


def _line(event: Any) -> str:
    return f"line {event.start_mark.line + 1}"
