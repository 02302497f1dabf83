"""Plain JSON values from whatever Python objects a trajectory holds."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from math import isfinite
from typing import Any

import msgspec

from trajeval.readers.limits import MAX_DEPTH, MAX_TEXT, check_text, check_value, too_deep

# JSON of this length cannot be past any limit.
_SHORT = 2 * MAX_DEPTH


def _describe(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if is_absent(value):
        return None
    if hasattr(value, "tolist"):
        return value.tolist()
    return str(value)


_encode = msgspec.json.Encoder(enc_hook=_describe, order=None).encode
_decode = msgspec.json.Decoder().decode


def plain(value: Any, where: str) -> Any:
    """A copy of `value` made of JSON types, so that a result never shares or changes the caller's objects."""
    if type(value) is str:
        return value if value.isascii() and len(value) <= MAX_TEXT else _whole_characters(value, where)
    if value is None:
        return None
    try:
        try:
            written = _encode(value)
        except UnicodeEncodeError, TypeError:
            # The standard library also writes half characters, and keys such as True and None.
            written = json.dumps(value, default=_describe, ensure_ascii=False).encode(errors="replace")
        copy = _decode(written)
    except RecursionError:
        raise too_deep(where) from None
    except (TypeError, ValueError, OverflowError, msgspec.MsgspecError) as error:
        raise ValueError(f"{where} cannot be written as JSON: {error}.") from None
    if len(written) > _SHORT:
        check_value(copy, written.decode(), where)
    return copy


def _whole_characters(text: str, where: str) -> str:
    """Text that was cut in the middle of an emoji cannot be saved until the half is replaced."""
    return check_text(text, where).encode(errors="replace").decode()


def as_text(value: Any, where: str) -> str:
    """Text as it is, and any other value as JSON."""
    value = plain(value, where)
    return value if isinstance(value, str) else _encode(value).decode()


def as_mapping(value: Any, where: str) -> Mapping[str, Any]:
    """The fields of a dict or of a library's object."""
    if isinstance(value, dict | Mapping):
        return value
    if hasattr(value, "lc_secrets"):
        # LangChain's objects hold plain fields, and dumping them takes ten times as long as reading them.
        fields: dict[str, Any] = vars(value)
        return fields
    if hasattr(value, "model_dump"):
        return dict(value.model_dump())
    raise ValueError(f"{where} must be a dict, not {type(value).__name__}.")


def first_of(fields: Mapping[str, Any], *keys: str) -> Any:
    """The value under the first of the keys that has one."""
    for key in keys:
        if (value := fields.get(key)) is not None:
            return value
    return None


def read_arguments(arguments: Any) -> tuple[dict[str, Any] | None, str | None]:
    """A call's `args` and `raw_args`. Arguments that do not parse are the agent's fault, not bad input."""
    if isinstance(arguments, str):
        try:
            parsed = _decode(arguments)
        except msgspec.DecodeError, UnicodeError:
            return (None, plain(arguments, "args")) if arguments.strip() else ({}, None)
        except RecursionError:
            raise too_deep("args") from None
        if len(arguments) > _SHORT:
            check_value(parsed, arguments, "args")
        return (parsed, None) if type(parsed) is dict else (None, arguments)
    parsed = plain(arguments, "args")
    return (parsed, None) if parsed is None or type(parsed) is dict else (None, as_text(parsed, "args"))


def parsed_if_json(value: Any) -> Any:
    """The list or dict that a string holds as JSON. Any other value stays as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            return _decode(value)
    return value


_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,99}")
_DECIMAL = re.compile(r"-?(?:(?:0|[1-9][0-9]{0,99})?\.[0-9]{1,99}(?:[eE][-+]?[0-9]{1,3})?|[1-9][eE][-+][0-9]{1,3})")
_BOOLEANS = {"true": True, "false": False}
_YES, NO = frozenset({"true", "yes", "y", "x", "1", "1.0"}), frozenset({"false", "no", "n", "0", "0.0"})


def read_scalar(text: str) -> Any:
    """Typed text as a number or a boolean where it plainly is one. `007`, `+44`, `12:30` and `no` stay text."""
    if _WHOLE.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text) and isfinite(number := float(text)):
        return number
    return _BOOLEANS.get(text.lower(), text)


def read_flag(value: Any, where: str) -> bool:
    """Yes or no, as people type it. An empty one is no."""
    if value is not None and str(value).casefold() not in _YES | NO:
        raise ValueError(f"{where} is {value!r}; write yes or no.")
    return str(value).casefold() in _YES


def is_absent(value: Any) -> bool:
    """Whether a value is `None`, or the NaN, NA or NaT that pandas puts in an empty cell."""
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ in _PANDAS_BLANKS


_PANDAS_BLANKS = ("NAType", "NaTType")
