"""Find the first wrong step of a trajectory, what it caused, and whether a right answer was luck."""

from trajeval.evaluators.base import Evaluator
from trajeval.evaluators.result import Result
from trajeval.evaluators.table import load_evaluator
from trajeval.model import Assessment, Call, Case, Finding, Prose, Turn
from trajeval.model.version import __version__
lazy from trajeval.calibration import calibrate
lazy from trajeval.editor import edit_reference
lazy from trajeval.evaluators.recipe import draft_recipe
lazy from trajeval.evaluators.spec import draft_spec
lazy from trajeval.faults import evaluate_faults, inject_fault
lazy from trajeval.readers.sources import read_cases, read_references
lazy from trajeval.reports.evaluate import evaluate
lazy from trajeval.reports.report import Report, load_report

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
