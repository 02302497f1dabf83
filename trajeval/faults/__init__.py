"""Break an agent's tools on purpose, since recovery cannot be scored on runs in which nothing failed."""

from trajeval.faults.injection import FAULTS, InjectedFault, inject_fault
from trajeval.faults.sweep import FaultReport, evaluate_faults

__all__ = ["FAULTS", "FaultReport", "InjectedFault", "evaluate_faults", "inject_fault"]
