"""Following wrong values forward through a run's calls."""

from collections.abc import Hashable
from itertools import islice
from typing import Any

from msgspec.structs import replace

from trajeval.analysis.calls.arguments import DOUBTS, frozen
from trajeval.analysis.calls.catalog import CallRole
from trajeval.analysis.flow import NOWHERE, Flow, as_quantity, is_distinctive, leaves
from trajeval.model import Call, Difference, Row

# Each wrong step, and whether its own words are spoiled too, as those of scratch work on a wrong value are.
type Spoiled = dict[int | None, bool]

_MAX_APPEARANCES = 20


def propagate(
    calls: dict[int, Call], roles: dict[int, CallRole], rows: dict[int, Row], failed: set[int], flow: Flow
) -> None:
    """Give each wrong value its origin, and mark the rows whose faults all come from earlier wrong steps."""
    spoiled: Spoiled = {}
    # A wrong value that an earlier call passed, and the first call to pass it.
    passed: dict[Hashable, int] = {}
    refused: dict[Hashable, int] = {}
    # A value that a matching call passed is right, whichever wrong step also showed it.
    right: set[Hashable] = set()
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
            spoiled[index] = False
            for difference in faults:
                # A slip is repeated by a retry of the refused call. Two writes that succeed each make their own.
                if index in failed:
                    passed.setdefault((call.name, difference.path, frozen(difference.predicted)), index)
                if is_distinctive(difference.predicted):
                    passed.setdefault(difference.predicted, index)
        elif row.verdict == "match" and spoiled:
            right.update(flow.values(index))
        elif row.verdict == "extra":
            values = [value for value in flow.values(index) if value not in right] if spoiled else []
            causes = [_source(value, index, spoiled, flow) for value in values]
            if roles[index] == "write":
                causes += _refused_before(call, index, index in failed, refused)
            if caused_by := sorted({cause for cause in causes if cause is not None}):
                row.verdict, row.caused_by = "propagated", caused_by
                spoiled[index] = roles[index] == "scratch"


def _refused_before(call: Call, index: int, is_refused: bool, refused: dict[Hashable, int]) -> list[int]:
    """The refused, unwanted write that this one tries again: the same tool, with most of the same values."""
    marks = [(call.name, *leaf) for leaf in leaves(call.args)]
    earlier = [refused[mark] for mark in marks if mark in refused]
    if is_refused:
        refused.update({mark: index for mark in marks if mark not in refused})
    return [min(earlier)] if 2 * len(earlier) > len(marks) else []


def _with_origin(difference: Difference, index: int, flow: Flow) -> Difference:
    values = _wrong_values(difference) if difference.kind in ("argument", "extra_argument") else []
    for value in values:
        if is_distinctive(value):
            return replace(difference, origin=flow.origin(value, index))
    # A small number turns up everywhere, so it has an origin only where there is one place that it can be from.
    if values and as_quantity(values[0]) is not None:
        places = list(islice(flow.appearances(values[0], index), _MAX_APPEARANCES))
        if len([place for place in places if place.source != "agent"]) <= 1:
            return replace(difference, origin=places[0] if places else NOWHERE)
    return difference


def _wrong_values(difference: Difference) -> list[Any]:
    right = {value for _, value in leaves(difference.expected)}
    return [value for _, value in leaves(difference.predicted) if value not in right]


def _cause_of(
    difference: Difference, call: Call, index: int, spoiled: Spoiled, passed: dict[Hashable, int], flow: Flow
) -> int | None:
    if (retried := passed.get((call.name, difference.path, frozen(difference.predicted)))) is not None:
        return retried
    for value in _wrong_values(difference):
        source = _source(value, index, spoiled, flow)
        if source is not None and (is_distinctive(value) or flow.is_brief(source)):
            return source
        if value in passed:
            return passed[value]
    return None


def _source(value: Any, index: int, spoiled: Spoiled, flow: Flow) -> int | None:
    """The wrong step that returned a value or worked it out, unless the value was known from somewhere sound."""
    worked_out = None
    for origin in islice(flow.appearances(value, index), _MAX_APPEARANCES):
        if origin.source != "agent":
            return origin.step if origin.source == "tool" and origin.step in spoiled else None
        if worked_out is None and spoiled.get(origin.step):
            worked_out = origin.step
    return worked_out


def root_causes(rows: dict[int, Row]) -> dict[int, int]:
    """For each step that inherits a fault, the earliest step from which it descends."""
    roots: dict[int, int] = {}
    for index, row in rows.items():
        if row.caused_by:
            roots[index] = min(roots.get(cause, cause) for cause in row.caused_by)
    return roots
