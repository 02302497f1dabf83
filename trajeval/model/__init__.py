"""Typed data that every other folder shares."""

from trajeval.model.assessment import (
    Assessment,
    Comparison,
    Difference,
    Finding,
    Origin,
    Row,
    Severity,
    Source,
    Status,
    Suspect,
    Verdict,
)
from trajeval.model.case import Case, Reference, Tool, TraceInfo
from trajeval.model.steps import Call, Prose, Role, Step, Turn

__all__ = [
    "Assessment",
    "Call",
    "Case",
    "Comparison",
    "Difference",
    "Finding",
    "Origin",
    "Prose",
    "Reference",
    "Role",
    "Row",
    "Severity",
    "Source",
    "Status",
    "Step",
    "Suspect",
    "Tool",
    "TraceInfo",
    "Turn",
    "Verdict",
]
