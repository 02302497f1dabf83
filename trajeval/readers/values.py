"""Plain JSON values from whatever Python objects a trajectory holds."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec


def _describe(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "tolist"):
        return value.tolist()
    return str(value)


_encode = msgspec.json.Encoder(enc_hook=_describe, order=None).encode
_decode = msgspec.json.Decoder().decode


def plain(value: Any, where: str) -> Any:
    """A copy of `value` made of JSON types, so that a result never shares or changes the caller's objects."""
    if value is None or type(value) is str:
        return value
    try:
        return _decode(_encode(value))
    except RecursionError:
        raise ValueError(f"{where} is nested too deeply or contains itself.") from None
    except (TypeError, ValueError, OverflowError, msgspec.MsgspecError) as error:
        raise ValueError(f"{where} cannot be written as JSON: {error}.") from None


def as_text(value: Any, where: str) -> str:
    """Text as it is, and any other value as JSON."""
    value = plain(value, where)
    return value if isinstance(value, str) else _encode(value).decode()


def read_arguments(arguments: Any, where: str) -> tuple[dict[str, Any] | None, str | None]:
    """A call's `args` and `raw_args`. Arguments that do not parse are the agent's fault, not bad input."""
    if arguments is None:
        return None, None
    if not isinstance(arguments, str):
        parsed = plain(arguments, where)
        return (parsed, None) if type(parsed) is dict else (None, as_text(parsed, where))
    try:
        parsed = _decode(arguments)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return (None, arguments) if arguments.strip() else ({}, None)
    return (parsed, None) if type(parsed) is dict else (None, arguments)


_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,99}")
_DECIMAL = re.compile(r"-?(?:(?:0|[1-9][0-9]{0,99})?\.[0-9]{1,99}(?:[eE][-+]?[0-9]{1,2})?|[1-9][eE][-+][0-9]{1,2})")
_BOOLEANS = {"true": True, "false": False}


def read_scalar(text: str) -> Any:
    """Typed text as a number or a boolean where it plainly is one. `007`, `+44`, `12:30` and `no` stay text."""
    if _WHOLE.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text):
        return float(text)
    return _BOOLEANS.get(text.lower(), text)


def is_absent(value: Any) -> bool:
    """Whether a value is `None`, or the NaN, NA or NaT that pandas puts in an empty cell."""
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ in _PANDAS_BLANKS


_PANDAS_BLANKS = ("NAType", "NaTType")
