"""The options shared by the evaluators that align a run with its reference."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from trajeval.analysis.calls.align import Order
from trajeval.analysis.calls.rules import ArgsOption, ArgumentRules
from trajeval.analysis.compare import Options, compare
from trajeval.evaluators.base import ToolAware
from trajeval.model import Assessment, Case, Reference


@dataclass(kw_only=True)
class Comparing(ToolAware):
    """An evaluator that is a view of the alignment.

    Attributes:
        args: `"exact"`, `"ignore"`, `"subset"`, `"superset"`, or rules by tool and argument.
        order: `"writes"` holds state-changing calls behind what the reference puts ahead of them, `"strict"` holds
            every call to its place, and `"any"` none.
        outcome: `outcome(case, reference)` says whether the end state is right, in place of the built-in checks.
        embeddings: Any LangChain `Embeddings`, to help pair prose steps.
    """

    args: ArgsOption = None
    order: Order = "writes"
    outcome: Callable[[Case, Reference], bool | None] | None = None
    embeddings: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.outcome is not None and not callable(self.outcome):
            raise ValueError(f"outcome must be a function of a case and its reference, not {self.outcome!r}.")
        if self.embeddings is not None and not hasattr(self.embeddings, "embed_documents"):
            raise ValueError(f"embeddings must be a LangChain Embeddings, not {type(self.embeddings).__name__}.")
        self._rules = ArgumentRules(self.args, "auto")

    def compare(self, case: Case, settled: Mapping[int, bool] | None = None) -> Assessment:
        """The offline analysis. `settled` says, for steps that were `unsure`, whether a model found them right."""
        options = Options(self.catalog(case), self._rules, self.order, self.outcome, self.embeddings, settled or {})
        return compare(case, options)
