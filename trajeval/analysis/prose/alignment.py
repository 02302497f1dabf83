"""Which steps belong together, through paraphrase, reordering, merging and splitting."""

from collections import defaultdict
from collections.abc import Hashable

from msgspec import Struct
lazy import numpy as np
lazy from numpy.typing import NDArray

from trajeval.analysis.prose.working import Working

_MIN_SIMILARITY = 0.2
_SHARED_RESULT = 0.4
_DISTANCE = 0.15
_CANDIDATES = 12
_CONTAINED = 0.6


class Alignment(Struct):
    """Positions count among the prose steps of each side.

    Attributes:
        partners: A predicted step's one-to-one counterpart.
        covers: For each predicted step, every reference step that it stands for, merged or in part.
        missing: Reference steps that nothing stands for.
    """

    partners: dict[int, int]
    covers: list[list[int]]
    missing: list[int]


def align(steps: list[Working], expected: list[Working], similarity: NDArray[np.float64]) -> Alignment:
    if not steps or not expected:
        return Alignment({}, [[] for _ in steps], list(range(len(expected))))
    partners = _pair(steps, expected, similarity)
    covers = [[partners[index]] if index in partners else [] for index in range(len(steps))]
    owners = {theirs: ours for ours, theirs in partners.items()}
    missing: list[int] = []
    for theirs, step in enumerate(expected):
        if theirs not in owners:
            host = _host(step, steps, similarity[:, theirs], expected, partners)
            (missing if host is None else covers[host]).append(theirs)
    for ours, step in enumerate(steps):
        if not covers[ours] and (host := _host(step, expected, similarity[ours], steps, owners)) is not None:
            covers[ours].append(host)
    return Alignment(partners, [sorted(covered) for covered in covers], missing)


def _pair(steps: list[Working], expected: list[Working], similarity: NDArray[np.float64]) -> dict[int, int]:
    """The surest pairs first. A best total would give up one sure pair for two doubtful ones."""
    height, width = similarity.shape
    merit = similarity.copy()
    producers: dict[Hashable, list[int]] = defaultdict(list)
    for theirs, step in enumerate(expected):
        for result in set(step.results):
            producers[result].append(theirs)
    for ours, step in enumerate(steps):
        if step.results and step.results[-1] in producers:
            merit[ours, producers[step.results[-1]]] += _SHARED_RESULT
    eligible = (merit >= _MIN_SIMILARITY) & (similarity > 0)
    merit -= _DISTANCE * np.abs(np.arange(0.5, height)[:, None] / height - np.arange(0.5, width) / width)
    # Nothing may outbid a step's own words.
    merit[similarity >= 1] += 1
    if width > _CANDIDATES:
        eligible &= merit >= np.partition(merit, -_CANDIDATES, axis=1)[:, -_CANDIDATES, None]
    cells = np.flatnonzero(eligible)
    partners: dict[int, int] = {}
    taken = set()
    for cell in cells[np.argsort(-merit.ravel()[cells], kind="stable")].tolist():
        ours, theirs = divmod(cell, width)
        if ours not in partners and theirs not in taken:
            partners[ours] = theirs
            taken.add(theirs)
    return partners


def _host(
    part: Working, others: list[Working], similarity: NDArray[np.float64], side: list[Working], paired: dict[int, int]
) -> int | None:
    """The step on the other side that says what `part` says, beside what its own partner in `side` says."""
    for index in (-similarity).argsort(kind="stable")[:3].tolist():
        if similarity[index] <= 0:
            break
        other = others[index]
        partner = side[paired[index]] if index in paired else None
        if part.results or (part.mentions and not part.words):
            if other.values.issuperset(part.results[-1:] or part.mentions):
                return int(index)
        elif _is_within(part, other, partner):
            return int(index)
    return None


def _is_within(part: Working, other: Working, partner: Working | None) -> bool:
    if not other.values.issuperset(part.mentions):
        return False
    # "Switch the breaker on" is not inside "Switch the breaker off": only words of its own count.
    own = part.words - partner.words if partner else part.words
    if not own:
        return bool(part.mentions)
    return len(own & other.words) >= _CONTAINED * len(own)
