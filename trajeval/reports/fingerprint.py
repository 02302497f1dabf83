"""A digest that changes when an evaluator or an agent does, so that a checkpoint does not serve its old work.

It covers the user's code, prompts, models and settings. It leaves out whatever running them may change, such as
counters, lists and clients, since a rerun has to find its own work again.
"""

import dis
import hashlib
import re
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from functools import partial
from types import CodeType, FunctionType, LazyImportType, MethodType
from typing import Any

import msgspec
from langchain_core.load import Serializable
from langchain_core.runnables import Runnable

from trajeval.evaluators.base import Evaluator
from trajeval.evaluators.options import describe
from trajeval.model.version import __version__

_CONSTANT = (str, int, float, type(None))
_BEHAVIOUR = (FunctionType, MethodType, partial, Runnable, Serializable)
_SETTING = (*_CONSTANT, *_BEHAVIOUR, tuple, frozenset, re.Pattern)
# Where LangChain and LangGraph keep the parts of the Runnables that have no declared fields.
_PARTS = ("func", "afunc", "nodes", "bound", "tools_by_name")
_LIBRARIES = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))


def digest_of(value: Any) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=16).hexdigest()


def fingerprint(value: Any) -> str:
    survey = _Survey()
    identity = survey.identify(value)
    return digest_of([identity, [named for named in survey.constants if named[0] not in survey.assigned]])


class _Survey:
    """Named constants are set aside, since only at the end is it known which names the code assigns to."""

    def __init__(self) -> None:
        self.constants: list[tuple[str, Any]] = []
        self.assigned: set[str] = set()
        self._seen: dict[int, Any] = {}

    def identify(self, value: Any) -> Any:
        if isinstance(value, (*_CONSTANT, set, frozenset, type)):
            return describe(value)
        if isinstance(value, Mapping):
            return {str(key): self.identify(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.identify(item) for item in value]
        if isinstance(value, re.Pattern):
            return [value.pattern, value.flags]
        if isinstance(value, CodeType):
            return [value.co_code, value.co_names, self.identify(value.co_consts)]
        if id(value) in self._seen:
            return None
        self._seen[id(value)] = value
        return [describe(value), self.identify(self._parts(value))]

    def _parts(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            return [value.__code__, self._bound_to(value)]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, partial):
            return [value.func, self._settings({**dict(enumerate(value.args)), **value.keywords})]
        if isinstance(value, msgspec.Struct):
            return msgspec.structs.asdict(value)
        if hasattr(type(value), "_identifying_params"):
            # A model is what LangChain's own cache takes it to be.
            return value._identifying_params
        if isinstance(value, Serializable):
            # A message's id is drawn at random.
            return {name: getattr(value, name) for name in type(value).model_fields if name != "id"}
        own = [vars(kind).values() for kind in type(value).__mro__]
        methods = [one for group in own for one in group if isinstance(one, FunctionType) and _is_users(one)]
        attributes = self._settings(getattr(value, "__dict__", {})) if methods else []
        if isinstance(value, Evaluator):
            options = {option.name: getattr(value, option.name) for option in fields(value) if option.init}
            # A dataclass of the user's may count its calls in a field.
            options = {name: item for name, item in options.items() if not (methods and isinstance(item, _CONSTANT))}
            return [__version__, options, methods, attributes]
        return [methods, attributes] if methods else [getattr(value, name, None) for name in _PARTS]

    def _bound_to(self, function: FunctionType) -> list[Any]:
        """Defaults, what a factory closed over, and the global prompts, models and helpers that the code names."""
        values: dict[Any, Any] = dict(enumerate(function.__defaults__ or ())) | (function.__kwdefaults__ or {})
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            try:
                values[name] = cell.cell_contents
            except ValueError:
                continue
        is_constructor = function.__name__ in ("__init__", "__post_init__")
        for step in _instructions(function.__code__) if _is_users(function) else ():
            nonlocal_store = step.opname == "STORE_DEREF" and step.argval in function.__code__.co_freevars
            if nonlocal_store or (step.opname in ("STORE_ATTR", "STORE_GLOBAL") and not is_constructor):
                self.assigned.add(step.argval)
            elif step.opname == "LOAD_GLOBAL":
                found = function.__globals__.get(step.argval)
                if isinstance(found, LazyImportType):
                    with suppress(ImportError):  # The code may never come to use it.
                        found = found.resolve()
                if isinstance(found, (str, *_BEHAVIOUR)):
                    values[step.argval] = found
        return self._settings(values)

    def _settings(self, values: Mapping[Any, Any]) -> list[Any]:
        self.constants += [(name, value) for name, value in values.items() if isinstance(value, _CONSTANT)]
        return [value for value in values.values() if isinstance(value, _SETTING) and not isinstance(value, _CONSTANT)]


def _is_users(function: FunctionType) -> bool:
    ours = (function.__module__ or "").partition(".")[0] == "trajeval"
    return not ours and not function.__code__.co_filename.startswith((*_LIBRARIES, "<frozen"))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
