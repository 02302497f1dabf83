"""What `calibrate` returns."""

from typing import Any

lazy from pandas import DataFrame

from trajeval.reports.statistics import Estimate
lazy from trajeval.display.html import render_table
lazy from trajeval.display.terminal import plain_text, text_table

_HEADINGS = {
    "decided": "Labelled runs that got a verdict",
    "agreement": "Agreement with the labels",
    "kappa": "Cohen's kappa",
    "misses": "Misses (bad runs passed)",
    "false_alarms": "False alarms (good runs failed)",
    "first_error": "First error at the labelled step",
    "originals_passed": "Originals that pass",
    "caught": "Broken copies caught",
    "located": "First error at the planted step",
    "stability": "Same verdict on every repeat",
    "errors": "Evaluations that ended in an error",
    "tokens": "Tokens in all",
    "tokens_per_run": "Tokens an evaluation",
}


class Calibration(dict[str, dict[str, Estimate]]):
    """Evaluator to measure to `Estimate(value, low, high, size)`. In a notebook it shows as a table.

    Attributes:
        disagreements: For each evaluator, the results to read: those that contradict their label, and the broken
            copies that were not caught, which say under `planted` what was done to them.
        notes: What the figures rest on.
    """

    def __init__(self) -> None:
        super().__init__()
        self.disagreements: dict[str, list[dict[str, Any]]] = {}
        self.notes: list[str] = []

    def to_pandas(self) -> DataFrame:
        """One row to an evaluator and a measure."""
        rows = [(name, measure, *found) for name, measures in self.items() for measure, found in measures.items()]
        return DataFrame(rows, columns=["evaluator", "measure", *Estimate._fields])

    def _table(self) -> tuple[str, list[str], list[list[str]], str]:
        rows = [
            [_heading(measure), *(_cell(measure, own[measure]) for own in self.values())]
            for measure in next(iter(self.values()), ())
            if any(own[measure].size for own in self.values())
        ]
        return "Calibration", ["Measure", *self], rows, " ".join(["In brackets: 95% intervals.", *self.notes])

    def _repr_html_(self) -> str:
        return render_table(*self._table())

    def __str__(self) -> str:
        return plain_text(text_table(*self._table()), width=120)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def _heading(measure: str) -> str:
    return _HEADINGS.get(measure) or f"Caught: {measure.removeprefix('caught_').replace('_', ' ')}"


def _cell(measure: str, found: Estimate) -> str:
    if found.value is None:
        return "n/a"
    if measure.startswith("tokens"):
        return f"{found.value:,.0f}"
    form = ".2f" if measure == "kappa" else ".1%"
    interval = "" if found.low is None else f" [{found.low:{form}}, {found.high:{form}}]"
    return f"{found.value:{form}}{interval}, n={found.size:,}"
