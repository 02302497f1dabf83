"""Evaluators and their options from the words of a command line."""

import sys
from collections.abc import Sequence
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from runpy import run_path
from types import LazyImportType
from typing import Any

from trajeval.evaluators.base import Evaluator
from trajeval.evaluators.table import evaluator_class, load_evaluator
from trajeval.model.choices import unknown
from trajeval.readers.documents import load_document
from trajeval.readers.yaml_text import parse_yaml
from trajeval.reports.scoring import describe_error


def split_pairs(pairs: Sequence[str], flag: str) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise ValueError(f"{flag} takes KEY=VALUE, not {pair!r}.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in pairs)}


def files_named(names: Sequence[str], options: dict[str, str]) -> list[Path]:
    """The files that evaluators and options are read from."""
    return [Path(name.rpartition(":")[0]) for name in names if ":" in name] + [
        Path(value.removeprefix("@")) for value in options.values() if value.startswith("@") or value.endswith(".yaml")
    ]


def build_evaluators(names: Sequence[str], options: dict[str, str]) -> list[Evaluator]:
    """An option goes to every evaluator that has it, or as `NAME.KEY` to one."""
    kinds = [_import(name) if ":" in name else evaluator_class(name) for name in names]
    accepted = [_keys_of(kind) for kind in kinds]
    for key in options:
        if not any(key in keys for keys in accepted):
            raise unknown("option", key, dict.fromkeys(own for keys in accepted for own in keys.values()))
    values = {key: _read_value(key, text) for key, text in options.items()}
    return [
        load_evaluator(kind, **{option: values[key] for key, option in keys.items() if key in values})
        for kind, keys in zip(kinds, accepted, strict=True)
    ]


def _keys_of(kind: Any) -> dict[str, str]:
    if not (isinstance(kind, type) and issubclass(kind, Evaluator)):
        return {}
    names = [option.name for option in fields(kind) if option.init]
    return {name: name for name in names} | {f"{kind.name}.{name}": name for name in names}


def _read_value(key: str, text: str) -> Any:
    try:
        return load_document(Path(text[1:])) if text.startswith("@") else next(iter(parse_yaml(text)), None)
    except ValueError as error:
        raise ValueError(f"Option {key}: {error}") from None


def _import(name: str) -> Any:
    """A user's evaluator, as `checks.py:polite` or `package.module:Polite`."""
    place, _, attribute = name.rpartition(":")
    is_file = place.endswith(".py")
    sys.path.append(str(Path(place).resolve().parent if is_file else Path.cwd()))
    try:
        names = run_path(place) if is_file else vars(import_module(place))
        if isinstance(found := names.get(attribute), LazyImportType):
            return found.resolve()
    except Exception as error:
        raise ValueError(f"{place} could not be imported: {describe_error(error)}") from None
    if attribute not in names:
        raise unknown(f"name in {place}", attribute, [key for key in names if not key.startswith("_")])
    return names[attribute]
