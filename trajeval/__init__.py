"""Find the first wrong step of a trajectory, what it caused, and whether a right answer was luck."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from trajeval.evaluators.base import Evaluator
from trajeval.evaluators.result import Result
from trajeval.evaluators.table import load_evaluator
from trajeval.model import Assessment, Call, Case, Finding, Prose, Turn
from trajeval.model.version import __version__

if TYPE_CHECKING:
    from trajeval.calibration import calibrate
    from trajeval.editor import edit_reference
    from trajeval.evaluators.recipe import draft_recipe
    from trajeval.evaluators.spec import draft_spec
    from trajeval.faults import evaluate_faults, inject_fault
    from trajeval.readers.sources import read_cases, read_references
    from trajeval.reports.evaluate import evaluate
    from trajeval.reports.report import Report, load_report

# Imported on first use, so that scoring one case never waits for them.
_HOMES = {
    "Report": "reports.report",
    "calibrate": "calibration",
    "draft_recipe": "evaluators.recipe",
    "draft_spec": "evaluators.spec",
    "edit_reference": "editor",
    "evaluate": "reports.evaluate",
    "evaluate_faults": "faults",
    "inject_fault": "faults",
    "load_report": "reports.report",
    "read_cases": "readers.sources",
    "read_references": "readers.sources",
}

__all__ = [
    "Assessment",
    "Call",
    "Case",
    "Evaluator",
    "Finding",
    "Prose",
    "Report",
    "Result",
    "Turn",
    "__version__",
    "calibrate",
    "draft_recipe",
    "draft_spec",
    "edit_reference",
    "evaluate",
    "evaluate_faults",
    "inject_fault",
    "load_evaluator",
    "load_report",
    "read_cases",
    "read_references",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'trajeval' has no attribute {name!r}")
    return getattr(import_module(f"trajeval.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
