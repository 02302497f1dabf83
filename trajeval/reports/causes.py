"""First errors that are alike, ranked by the runs that they cost."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from trajeval.reports.digest import Digest, positions_by

# A wrong value is a cause of its own when it is this common, or explains this much of its argument's failures.
# Without a bar, two trials of every task would break one large cause into many pairs.
_COMMON_RUNS = 10
_COMMON_SHARE = 0.25


@dataclass(frozen=True)
class RootCause:
    """`runs` are indices into the report's results, and `example` is the finding of the first."""

    evaluator: str
    kind: str
    tool: str | None
    argument: str | None
    value: str | None
    runs: list[int]
    example: str

    @property
    def label(self) -> str:
        argument = self.argument and (self.argument if self.value is None else f"{self.argument}={self.value}")
        subject = f"{self.tool or ''}({argument})" if argument else " ".join(filter(None, (self.tool, self.value)))
        return self.kind.replace("_", " ").capitalize() + (f": {subject}" if subject else "")


def rank_causes(digests: Sequence[Digest], among: Iterable[int] | None = None) -> list[RootCause]:
    """The causes behind all failed runs, or behind those at the indices `among`."""
    faults = [
        (index, fault) for index in (range(len(digests)) if among is None else among) if (fault := digests[index].fault)
    ]
    places = [(digests[index].evaluator, fault.kind, fault.tool, fault.argument) for index, fault in faults]
    at_place = Counter(places)
    valued = [(place, fault.value) for place, (_, fault) in zip(places, faults, strict=True)]
    common = {
        (place, value)
        for (place, value), runs in Counter(valued).items()
        if runs >= min(_COMMON_RUNS, max(2, _COMMON_SHARE * at_place[place]))
    }
    groups = positions_by((*place, value if (place, value) in common else None) for place, value in valued)
    causes = [
        RootCause(label, kind, tool, argument, value, [faults[at][0] for at in group], faults[group[0]][1].message)
        for (label, kind, tool, argument, value), group in groups.items()
    ]
    return sorted(causes, key=lambda cause: -len(cause.runs))
