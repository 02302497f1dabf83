"""Following wrong values forward through a run's calls."""

from collections.abc import Hashable
from itertools import islice
from typing import Any

from msgspec.structs import replace

from trajeval.analysis.calls.arguments import DOUBTS, frozen
from trajeval.analysis.flow import Flow, is_distinctive, leaves
from trajeval.model import Call, Difference, Row

_MAX_APPEARANCES = 20


def propagate(calls: dict[int, Call], rows: dict[int, Row], failed: set[int], flow: Flow) -> None:
    """Give each wrong value its origin, and mark the rows whose faults all come from earlier wrong steps."""
    spoiled: set[int] = set()
    # A wrong value that an earlier call passed, and the first call to pass it.
    passed: dict[Hashable, int] = {}
    for index, row in rows.items():
        call = calls[index]
        faults = [difference for difference in row.differences if difference.kind not in DOUBTS]
        if faults:
            row.differences = [_with_origin(difference, index, flow) for difference in row.differences]
            causes = [
                _cause_of(difference, call, index, spoiled, passed, flow) for difference in faults if spoiled or passed
            ]
            row.caused_by = sorted({cause for cause in causes if cause is not None})
            if causes and None not in causes and row.verdict == "mismatch":
                row.verdict = "propagated"
            spoiled.add(index)
            for difference in faults:
                # A slip is repeated by a retry of the refused call. Two writes that succeed each make their own.
                if index in failed:
                    passed.setdefault((call.name, difference.path, frozen(difference.predicted)), index)
                if is_distinctive(difference.predicted):
                    passed.setdefault(difference.predicted, index)
        elif spoiled and row.verdict == "extra":
            causes = [_source(value, index, spoiled, flow) for value in flow.values(index)]
            if caused_by := sorted({cause for cause in causes if cause is not None}):
                row.verdict, row.caused_by = "propagated", caused_by
                spoiled.add(index)


def _with_origin(difference: Difference, index: int, flow: Flow) -> Difference:
    value = difference.predicted
    if difference.kind not in ("argument", "extra_argument") or not is_distinctive(value):
        return difference
    return replace(difference, origin=flow.origin(value, index))


def _cause_of(
    difference: Difference, call: Call, index: int, spoiled: set[int], passed: dict[Hashable, int], flow: Flow
) -> int | None:
    if (retried := passed.get((call.name, difference.path, frozen(difference.predicted)))) is not None:
        return retried
    right = {value for _, value in leaves(difference.expected)}
    for _, value in leaves(difference.predicted):
        if value in right or not is_distinctive(value):
            continue
        source = _source(value, index, spoiled, flow)
        if source is not None or value in passed:
            return passed[value] if source is None else source
    return None


def _source(value: Any, index: int, spoiled: set[int], flow: Flow) -> int | None:
    """The wrong step whose result brought a value in, unless the value was known from somewhere sound."""
    for origin in islice(flow.appearances(value, index), _MAX_APPEARANCES):
        if origin.source != "agent":
            return origin.step if origin.source == "tool" and origin.step in spoiled else None
    return None


def root_causes(rows: dict[int, Row]) -> dict[int, int]:
    """For each step that inherits a fault, the earliest step from which it descends."""
    roots: dict[int, int] = {}
    for index, row in rows.items():
        if row.caused_by:
            roots[index] = min(roots.get(cause, cause) for cause in row.caused_by)
    return roots
