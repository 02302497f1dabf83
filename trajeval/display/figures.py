"""What a report hands over to be drawn. Each `int` in a list of runs is an index into the report's results."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from trajeval.display.verdicts import RunVerdict, run_verdict
from trajeval.display.words import ResultData


@dataclass(frozen=True)
class Rate:
    """A share or a mean from 0 to 1, with its 95% interval. `note` is a few words, such as "84 of 200"."""

    label: str
    value: float | None
    low: float | None = None
    high: float | None = None
    note: str = ""


@dataclass(frozen=True)
class Cause:
    """First errors of one kind, and the runs that they cost. `count` is needed only where `runs` is a sample."""

    label: str
    runs: Sequence[int]
    count: int | None = None

    @property
    def cost(self) -> int:
        return len(self.runs) if self.count is None else self.count


@dataclass(frozen=True)
class Table:
    """Plain values. Floats show with two decimals and `None` as a dash."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str | None = None


@dataclass
class Tally:
    """Each evaluator's verdicts, and how many first errors fall in each fifth of a run."""

    verdicts: dict[str, Counter[RunVerdict]] = field(default_factory=dict)
    places: list[int] = field(default_factory=lambda: [0] * 5)

    def add(self, result: ResultData) -> None:
        evaluator = result.get("evaluator") or ""
        if evaluator not in self.verdicts:
            self.verdicts[evaluator] = Counter()
        self.verdicts[evaluator][run_verdict(result)] += 1
        if (first := result.get("first_error")) is not None and (steps := result.get("agent_trajectory")):
            self.places[min(int((first + 0.5) / len(steps) * len(self.places)), len(self.places) - 1)] += 1


@dataclass(frozen=True)
class Overview:
    """A report at a glance.

    Attributes:
        rates: The headline figures, one to a tile.
        causes: The costliest first.
        groups: Under a heading such as "Passed, by task class", one rate for each group.
        tally: Needed only where the results to draw are a sample; otherwise it is counted from them.
    """

    title: str
    rates: Sequence[Rate]
    causes: Sequence[Cause] = ()
    groups: Mapping[str, Sequence[Rate]] = field(default_factory=dict)
    tables: Sequence[Table] = ()
    tally: Tally | None = None


@dataclass(frozen=True)
class Change:
    """A task whose pass rate moved. `before` points into the baseline's results and `after` into the new ones."""

    task: str
    kind: Literal["fixed", "broken"]
    before: Sequence[int]
    after: Sequence[int]


@dataclass(frozen=True)
class Contrast:
    """Two reports set against each other.

    Attributes:
        difference: New minus baseline, from -1 to 1, with its paired interval.
        causes: Behind the broken tasks; they point into the new results.
        note: What was left out, such as tasks that only one side ran.
    """

    baseline: Rate
    current: Rate
    difference: Rate
    changes: Sequence[Change]
    unchanged: int
    causes: Sequence[Cause] = ()
    note: str = ""
