"""Evaluators by name."""

from collections.abc import Callable
from dataclasses import MISSING, fields
from importlib import import_module
from typing import Any

from trajeval.evaluators.base import Evaluator
from trajeval.evaluators.function import FunctionEvaluator
from trajeval.model import Case
from trajeval.model.choices import unknown

# Each lives in the module of its name, which is imported on first use to keep start-up short.
EVALUATORS = {
    "trajectory": "TrajectoryEvaluator",
    "step_similarity": "StepSimilarityEvaluator",
    "rouge": "RougeEvaluator",
    "error_propagation": "ErrorPropagationEvaluator",
    "trajectory_match": "TrajectoryMatchEvaluator",
    "efficiency": "EfficiencyEvaluator",
    "recovery": "RecoveryEvaluator",
    "grounding": "GroundingEvaluator",
    "tool_calls": "ToolCallsEvaluator",
    "spec": "SpecEvaluator",
    "rubric": "RubricEvaluator",
    "recipe": "RecipeEvaluator",
}


def evaluator_class(name: str) -> type[Evaluator]:
    if not isinstance(name, str) or name not in EVALUATORS:
        raise unknown("evaluator", name, EVALUATORS)
    found: type[Evaluator] = getattr(import_module(f"trajeval.evaluators.{name}"), EVALUATORS[name])
    return found


def load_evaluator(evaluator: str | Evaluator | type[Evaluator] | Callable[[Case], Any], **options: Any) -> Evaluator:
    """Build an evaluator from its name, from a subclass of `Evaluator`, or from a function of a case.

    Raises:
        ValueError: The name, an option or an option's value is unknown. The message names the nearest valid one.
    """
    if isinstance(evaluator, type) and issubclass(evaluator, Evaluator):
        return _build(evaluator, options)
    if not isinstance(evaluator, Evaluator) and not callable(evaluator):
        return _build(evaluator_class(getattr(evaluator, "value", evaluator)), options)
    if options:
        raise ValueError(f"Options ({', '.join(options)}) go with a name or a class, not with a ready evaluator.")
    return evaluator if isinstance(evaluator, Evaluator) else FunctionEvaluator(function=evaluator)


def _build(kind: type[Evaluator], options: dict[str, Any]) -> Evaluator:
    valid = {option.name: option for option in fields(kind) if option.init}
    for name in options:
        if name not in valid:
            raise unknown(f"option of {kind.name}", name, valid)
    for name, option in valid.items():
        if name not in options and option.default is MISSING and option.default_factory is MISSING:
            raise ValueError(f"The {kind.name} evaluator needs the option {name}=.")
    return kind(**options)
