"""Placing missing reference steps among a run's steps."""

from collections.abc import Iterable, Mapping, Sequence

from trajeval.analysis.calls.order import blocks
from trajeval.model import Call, Prose, Row, Step, Turn


def last_own_step(steps: Sequence[Step]) -> int | None:
    """The last thing that the agent did or said."""
    for index in range(len(steps) - 1, -1, -1):
        step = steps[index]
        if not isinstance(step, Turn) or step.role == "assistant":
            return index
    return None


def successors(expected: Mapping[int, Call | Prose], served_by: dict[int, int]) -> dict[int, int | None]:
    """For each unserved reference step, the predicted step that went on without it, or `None` at the end."""
    found: dict[int, int | None] = {}
    beyond: int | None = None
    nearest: int | None = None
    current = -1
    for target, place in reversed(list(zip(expected, blocks(list(expected.values())), strict=True))):
        if place != current:
            beyond, current = nearest, place
        if target in served_by:
            same_block = nearest is not None and nearest != beyond
            nearest = min(nearest or 0, served_by[target]) if same_block else served_by[target]
        else:
            found[target] = beyond
    return dict(sorted(found.items()))


def reading_order(rows: Iterable[Row], missing: dict[int, int | None]) -> list[Row]:
    """The predicted steps' rows, with a row for each missing step before the step that went on without it."""
    if not missing:
        return list(rows)
    before: dict[int | None, list[Row]] = {}
    for target, successor in missing.items():
        before.setdefault(successor, []).append(Row(None, [target], "missing"))
    ordered = [each for row in rows for each in (*before.pop(row.prediction, ()), row)]
    return ordered + [row for rest in before.values() for row in rest]
