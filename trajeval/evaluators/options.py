"""Checking an evaluator's options, and recording them as plain data."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from trajeval.model.choices import choices_of, unknown
from trajeval.model.version import __version__


def check_literals(evaluator: Any) -> None:
    """Refuse a value outside the choices of a `Literal` field, or a switch that is not a bool."""
    for option in fields(evaluator):
        value = getattr(evaluator, option.name)
        if (choices := choices_of(option.type)) and value not in choices:
            raise unknown(f"value of {option.name}", value, map(str, choices))
        if option.type is bool and not isinstance(value, bool):
            raise ValueError(f"{option.name} must be True or False, not {value!r}.")


def describe(value: Any) -> Any:
    """An option as JSON. Functions, models and tools go by name, so that no key or secret is recorded."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): describe(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [describe(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((describe(item) for item in value), key=str)
    for attribute in ("model_name", "model", "name", "__qualname__"):
        if isinstance(name := getattr(value, attribute, None), str):
            return name
    return type(value).__name__


def settings_of(evaluator: Any) -> dict[str, Any]:
    """The package version and every option that is set."""
    options = {option.name: getattr(evaluator, option.name) for option in fields(evaluator) if option.init}
    return {"version": __version__} | {name: describe(value) for name, value in options.items() if value is not None}
