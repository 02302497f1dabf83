"""What an evaluator concludes. Indices start at 0; messages number steps from 1."""

from typing import Any, Literal

from msgspec import Struct, field

from trajeval.model.case import Reference

type Status = Literal["scored", "not_evaluable", "error"]
type Severity = Literal["low", "medium", "high", "critical"]
type Verdict = Literal["match", "mismatch", "propagated", "unsure", "failed", "out_of_order", "extra", "missing"]
type Source = Literal["question", "system", "user", "tool", "agent", "nowhere"]


class Origin(Struct, frozen=True):
    """Where a value appeared. `step` is `None` for the question and for nowhere."""

    source: Source
    step: int | None = None


class Difference(Struct, frozen=True):
    """One thing in which a step differs from its counterpart.

    Attributes:
        kind: For calls `argument`, `missing_argument`, `extra_argument` or `wording`; for prose the kind of fact,
            such as `number`, `unit`, `name` or `negation`.
        path: The argument, as in `payments[1].amount`.
        origin: Where the predicted value first appeared.
    """

    kind: str
    predicted: Any = None
    expected: Any = None
    path: str | None = None
    origin: Origin | None = None


class Row(Struct):
    """One line of the alignment: a judged predicted step, or a missing reference step.

    Attributes:
        details: What one evaluator adds, such as `rouge1`, `rouge2` and `rougeL`, or a call's `dimensions`.
    """

    prediction: int | None
    reference: list[int]
    verdict: Verdict
    similarity: float | None = None
    caused_by: list[int] = []
    differences: list[Difference] = []
    details: dict[str, Any] = {}


class Finding(Struct):
    """A fault or a concern. `message` is a full sentence that names the step and the values."""

    kind: str
    step: int | None
    severity: Severity
    blocking: bool
    message: str
    evidence: dict[str, Any] = {}


class Suspect(Struct, frozen=True):
    """A candidate for the first error."""

    step: int
    probability: float


class Assessment(Struct, kw_only=True):
    """An evaluator's conclusion about one case.

    Attributes:
        suspects: Best first; the first is the first error.
        reference: The reference that `rows` point into, where the case has several.
        details: Whatever else belongs in the result, such as the rules of a spec or a judge's reply.
    """

    status: Status = "scored"
    score: float | None = None
    outcome: bool | None = None
    passed: bool | None = None
    suspects: list[Suspect] = []
    rows: list[Row] = []
    findings: list[Finding] = []
    metrics: dict[str, float | None] = field(default_factory=dict)
    reasoning: str = ""
    reference: Reference | None = None
    details: dict[str, Any] = {}


class Comparison(Struct):
    """A run's steps set against one reference, as the analysis of prose or of calls gives it.

    Attributes:
        rows: In reading order, with each missing reference step where it should have come.
        suspects: Empty unless the run is at fault. Some blocking finding stands on the first.
        undecided: The verdict hangs on an `unsure` row.
    """

    rows: list[Row]
    findings: list[Finding]
    suspects: list[Suspect]
    undecided: bool = False
