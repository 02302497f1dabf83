"""What a report hands over to be drawn. Each `int` in a list of runs is an index into the report's results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal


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
    """First errors of one kind, and the runs that they cost."""

    label: str
    runs: Sequence[int]

    @property
    def cost(self) -> int:
        return len(self.runs)


@dataclass(frozen=True)
class Table:
    """Plain values. Floats show with two decimals and `None` as a dash."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str | None = None


@dataclass(frozen=True)
class Overview:
    """A report at a glance.

    Attributes:
        rates: The headline figures, one to a tile.
        causes: The costliest first.
        groups: Under a heading such as "Passed, by task class", one rate for each group.
    """

    title: str
    rates: Sequence[Rate]
    causes: Sequence[Cause] = ()
    groups: Mapping[str, Sequence[Rate]] = field(default_factory=dict)
    tables: Sequence[Table] = ()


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
