"""Which calls ran before a step that the reference puts ahead of them."""

from collections.abc import Callable, Sequence
from itertools import groupby

from trajeval.model import Call, Prose


def blocks(steps: Sequence[Call | Prose]) -> list[int]:
    """Each step's place in the order. Neighbours that share a group share a place."""
    places: list[int] = []
    previous = None
    for index, step in enumerate(steps):
        places.append(places[-1] if step.group is not None and step.group == previous else index)
        previous = step.group
    return places


def early_calls(
    calls: Sequence[Call],
    ranks: dict[int, int],
    *,
    held: Callable[[int], bool] | None = None,
    across_tools: bool = False,
) -> dict[int, int]:
    """Maps each call that ran too early to a later call that should have preceded it.

    Args:
        ranks: For each paired call, the place of its counterpart in the reference.
        held: The calls that must keep their place; all of them by default.
        across_tools: Calls to one tool may swap.
    """
    in_run_order = sorted(ranks)
    listed = [ranks[index] for index in in_run_order]
    if listed == sorted(listed):
        return {}
    early: dict[int, int] = {}
    later: list[int] = []
    for _, members in groupby(reversed(in_run_order), blocks(calls).__getitem__):
        batch = list(members)
        # Calls issued together may swap, except that a held call may not lead a free one, such as its own check.
        free_in_batch: list[int] = []
        for index in batch:
            if held is not None and not held(index):
                free_in_batch = _leaders([index, *free_in_batch], calls, ranks)
                continue
            for other in later + free_in_batch:
                if ranks[other] < ranks[index] and not (across_tools and calls[other].name == calls[index].name):
                    early.setdefault(index, other)
        later = _leaders(batch + later, calls, ranks)
    return early


def _leaders(indices: list[int], calls: Sequence[Call], ranks: dict[int, int]) -> list[int]:
    """The call that the reference puts first, and the first of any other tool: no others can matter."""
    ordered = sorted(indices, key=ranks.__getitem__)
    return ordered[:1] + [index for index in ordered if calls[index].name != calls[ordered[0]].name][:1]
