"""Digests that change when an evaluator or an agent does, so that a checkpoint never serves a stale result."""

import dis
import hashlib
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any

import msgspec
from langchain_core.runnables import Runnable, RunnableLambda

from trajeval.evaluators.base import Evaluator
from trajeval.evaluators.options import describe

_ADDRESS = re.compile(r"0x[0-9a-f]+")
_LIBRARIES = ("trajeval", "langchain_core", "builtins", "abc", "typing")
_DEEPEST = 12
_CONSTANT = (str, int, float, type(None))


def digest_of(value: Any) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=16).hexdigest()


def fingerprint_evaluator(evaluator: Evaluator) -> str:
    """Its settings, and the code of a user's function or subclass, which settings record only by name."""
    if "_fingerprint" not in vars(evaluator):
        options = {option.name: getattr(evaluator, option.name) for option in fields(evaluator) if option.init}
        parts = [evaluator.name, evaluator.settings, _identify(options), _identify_object(evaluator, 0)]
        # Taken once, like the settings, so that an attribute which counts calls does not make it another evaluator.
        vars(evaluator)["_fingerprint"] = digest_of(parts)
    return str(vars(evaluator)["_fingerprint"])


def fingerprint_agent(agent: Any) -> str:
    if isinstance(agent, RunnableLambda):
        agent = getattr(agent, "func", None) or agent.afunc
    if not isinstance(agent, Runnable):
        return digest_of(_identify(agent))
    # A chain's repr shows its prompts and models. A graph's shows nothing, so its nodes stand for it.
    nodes = {name: getattr(getattr(node, "bound", None), "func", None) for name, node in _nodes(agent).items()}
    return digest_of([agent.get_name(), _ADDRESS.sub("", repr(agent)), _identify(nodes)])


def _nodes(agent: Any) -> Mapping[str, Any]:
    nodes = getattr(agent, "nodes", None)
    return nodes if isinstance(nodes, Mapping) else {}


def _identify(value: Any, depth: int = 0) -> Any:
    if isinstance(value, _CONSTANT) or depth > _DEEPEST:
        return describe(value) if isinstance(value, _CONSTANT) else None
    depth += 1
    if isinstance(value, Mapping):
        return {str(key): _identify(item, depth) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_identify(item, depth) for item in value]
    if isinstance(value, partial):
        return _identify([value.func, value.args, value.keywords], depth)
    if isinstance(value, MethodType):
        return _identify([value.__func__, describe(value.__self__)], depth)
    if isinstance(value, FunctionType):
        return _identify([value.__name__, value.__code__, _bound_values(value)], depth)
    if isinstance(value, CodeType):
        return [value.co_code.hex(), value.co_names, _identify(value.co_consts, depth)]
    if isinstance(value, msgspec.Struct):
        return _identify(msgspec.structs.asdict(value), depth)
    if isinstance(value, re.Pattern):
        return [value.pattern, value.flags]
    if is_dataclass(value) and not isinstance(value, type):
        return _identify({field.name: getattr(value, field.name, None) for field in fields(value)}, depth)
    if callable(value) and not isinstance(value, Runnable | type):
        return _identify_object(value, depth)
    return describe(value)


def _bound_values(function: FunctionType) -> list[Any]:
    """Defaults, and what a factory closed over. Whatever the function can change is state, not a setting."""
    rebound = {step.argval for step in dis.get_instructions(function) if step.opname == "STORE_DEREF"}
    values = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            values.append(None if name in rebound else cell.cell_contents)
        except ValueError:
            continue
    return [_without_state(value) for value in values if value is not function]


def _without_state(value: Any) -> Any:
    if isinstance(value, FunctionType):
        return value.__code__
    if isinstance(value, tuple):
        return [_without_state(item) for item in value]
    if isinstance(value, Runnable):
        return describe(getattr(value, "bound", value))
    return value if isinstance(value, (*_CONSTANT, frozenset, re.Pattern)) else None


def _identify_object(value: Any, depth: int) -> list[Any]:
    """The methods that the user wrote, and for their own class, its plain attributes."""
    classes = [kind for kind in type(value).__mro__ if kind.__module__.partition(".")[0] not in _LIBRARIES]
    methods = [method for kind in classes for method in vars(kind).values() if isinstance(method, FunctionType)]
    attributes = getattr(value, "__dict__", {}) if classes else {}
    plain = {name: _without_state(item) for name, item in attributes.items() if name != "settings"}
    return [describe(value), _identify(methods, depth), _identify(plain, depth)]
