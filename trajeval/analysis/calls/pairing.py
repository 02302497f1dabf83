"""Pairing a run's calls with a reference's, one to one.

Equal calls pair by hashing, so a run that mostly matches takes linear time. The rest go to an assignment.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, product

import msgspec
from rapidfuzz.distance import LCSseq

from trajeval.analysis.calls.arguments import PERFECT, Fit, fit_call, frozen
from trajeval.analysis.calls.assignment import assign
from trajeval.analysis.calls.catalog import Catalog
from trajeval.analysis.calls.order import blocks, early_calls
from trajeval.analysis.calls.rules import ArgumentRules
from trajeval.analysis.flow import leaves
from trajeval.model import Call

# A predicted call's index -> its counterpart's index, and how well they fit.
type Pairs = dict[int, tuple[int, Fit]]

_encode = msgspec.json.Encoder(order="sorted").encode
_MAX_FULL_COMPARISONS = 400
_NEIGHBOURS = 2


def pair_calls(
    calls: Sequence[Call], expected: Sequence[Call], rules: ArgumentRules, catalog: Catalog, *, ordered: bool
) -> Pairs:
    """Match as many required calls as possible, then pair what is left of each tool by closeness.

    With `ordered`, a pairing that keeps the reference's order wins over one that does not.
    """
    pairing = _Pairing(calls, expected, rules, catalog)
    pairs = pairing.solve({}, ordered)
    if ordered and pairing.has_choices() and not pairing.is_in_order(pairs) and (walked := pairing.walk()):
        return pairing.solve(walked, ordered=False)
    return pairs


class _Pairing:
    def __init__(self, calls: Sequence[Call], expected: Sequence[Call], rules: ArgumentRules, catalog: Catalog) -> None:
        self.calls, self.expected, self.rules, self.catalog = calls, expected, rules, catalog
        self.fits: dict[tuple[int, int], Fit] = {}

    def fit(self, call: int, target: int) -> Fit:
        if (found := self.fits.get((call, target))) is None:
            found = self.fits[call, target] = fit_call(
                self.calls[call], self.expected[target], self.rules, self.catalog
            )
        return found

    def solve(self, pairs: Pairs, ordered: bool) -> Pairs:
        self._pair_equal(pairs, ordered)
        if len(pairs) == len(self.expected):
            return pairs
        taken = {target for target, _ in pairs.values()}
        spare = _by_tool(self.calls, (index for index in range(len(self.calls)) if index not in pairs))
        wanted = _by_tool(self.expected, (index for index in range(len(self.expected)) if index not in taken))
        loose = self._loose_tools() if wanted else set()
        for tool, targets in wanted.items():
            self._assign(pairs, self._candidates(spare.get(tool, []), targets))
            if tool in loose:
                self._rearrange(pairs, tool)
        return pairs

    def _loose_tools(self) -> set[str]:
        """Tools of which one call may satisfy two unequal reference steps."""
        return {
            call.name
            for call in self.expected
            if call.args is None or call.ignore or call.optional or not self.rules.of(call.name).is_plain
        }

    def _keys(self) -> tuple[list[Hashable], list[Hashable]]:
        """Keys that are equal only for calls that surely match."""
        specific = {call.name for call in self.expected if call.args is not None or call.raw_args is not None}
        specific = {name for name in specific if self.rules.of(name).mode != "ignore"}
        judged = {name for name in specific if self.rules.of(name).has_function}

        def keys(calls: Sequence[Call]) -> list[Hashable]:
            return [
                call.name
                if call.name not in specific
                else object()
                if call.name in judged
                else (call.name, call.raw_args or _encode(call.args))
                for call in calls
            ]

        return keys(self.calls), keys(self.expected)

    def _pair_equal(self, pairs: Pairs, ordered: bool) -> None:
        ours, theirs = self._keys()
        if not pairs and ours == theirs:
            pairs.update({index: (index, PERFECT) for index in range(len(ours))})
            return
        required = [index for index, call in enumerate(self.expected) if not call.optional]
        repeats = not pairs and len(set(theirs)) < len(theirs)
        # Order says which copy of a repeated call is which.
        if repeats or (not pairs and ordered and len(set(ours)) < len(ours)):
            codes: dict[Hashable, int] = {}
            left = [codes.setdefault(key, len(codes)) for key in ours]
            right = [codes.setdefault(theirs[index], len(codes)) for index in required]
            for block in LCSseq.editops(left, right).as_matching_blocks():
                pairs.update({block.a + k: (required[block.b + k], PERFECT) for k in range(block.size)})
        taken = {target for target, _ in pairs.values()}
        waiting: dict[Hashable, list[int]] = {}
        optional = [index for index, call in enumerate(self.expected) if call.optional]
        for target in reversed(required + optional):
            if target not in taken:
                waiting.setdefault(theirs[target], []).append(target)
        for index, key in enumerate(ours):
            if index not in pairs and (queue := waiting.get(key)):
                pairs[index] = (queue.pop(), PERFECT)
        if repeats and not ordered:
            _prefer_early_copies(pairs, ours)

    def _candidates(self, spare: list[int], targets: list[int]) -> Iterable[tuple[int, int]]:
        """Every pair of a few calls. Of many, those that share a value and stand near each other among its holders."""
        if len(spare) * len(targets) <= _MAX_FULL_COMPARISONS:
            return product(spare, targets)
        holders: dict[Hashable, list[int]] = defaultdict(list)
        for target in targets:
            for mark in _marks(self.expected[target]):
                holders[mark].append(target)
        seen: dict[Hashable, int] = defaultdict(int)
        candidates: set[tuple[int, int]] = set()
        for index in spare:
            for mark in _marks(self.calls[index]):
                if shared := holders.get(mark):
                    place = min(seen[mark], len(shared) - 1)
                    seen[mark] += 1
                    near = shared[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1]
                    candidates.update((index, target) for target in near)
        return sorted(candidates)

    def _assign(self, pairs: Pairs, candidates: Iterable[tuple[int, int]]) -> None:
        size = len(self.calls) + len(self.expected)
        listed = list(candidates)
        # Among equals the first call serves the first step, so that a repeat is the extra one.
        ours, theirs = (
            {at: turn for turn, at in enumerate(sorted({pair[side] for pair in listed}))} for side in (0, 1)
        )
        worth = {}
        for index, target in listed:
            fit, optional = self.fit(index, target), self.expected[target].optional
            if optional and fit.verdict == "mismatch":
                continue
            # Each tier outweighs any number of pairs from those below it, and position only breaks ties.
            tier = {"match": 3, "unsure": 2, "mismatch": 0}[fit.verdict] - 1.5 * optional
            drift = ((ours[index] - theirs[target]) / size) ** 2
            worth[index, target] = (size**tier if tier else 0) + 1 + fit.closeness - drift / 1000
        pairs.update({index: (target, self.fit(index, target)) for index, target in assign(worth).items()})

    def _rearrange(self, pairs: Pairs, tool: str) -> None:
        """Pair afresh every call that an unmatched step could take, directly or by displacing another."""
        own = [index for index, call in enumerate(self.calls) if call.name == tool]
        matched = {index: pairs[index][0] for index in own if index in pairs and pairs[index][1].verdict == "match"}
        served = set(matched.values())
        queue = [index for index, call in enumerate(self.expected) if call.name == tool and index not in served]
        spare = [index for index in own if index not in matched]
        if not spare and all(self.expected[target].optional for target in queue):
            return
        candidates = {(index, pairs[index][0]) for index in spare if index in pairs}
        candidates.update(self._candidates(spare, queue))
        for target in queue:
            for index in own:
                if fit_call(self.calls[index], self.expected[target], self.rules, self.catalog).verdict == "match":
                    candidates.add((index, target))
                    if index in matched:
                        queue.append(matched.pop(index))
        for index, _ in candidates:
            pairs.pop(index, None)
        self._assign(pairs, sorted(candidates))

    def has_choices(self) -> bool:
        """Whether the longest common subsequence can have missed a pairing that is in order."""
        return bool(self._loose_tools()) or any(call.group is not None for call in (*self.calls, *self.expected))

    def is_in_order(self, pairs: Pairs) -> bool:
        places = blocks(self.expected)
        return not early_calls(self.calls, {index: places[target] for index, (target, _) in pairs.items()})

    def walk(self) -> Pairs | None:
        """Serve each block of the reference from the earliest calls left, or `None` if the calls run out."""
        pairs: Pairs = {}
        starts = blocks(self.calls)
        start = 0
        for _, members in groupby(range(len(self.expected)), blocks(self.expected).__getitem__):
            targets = [target for target in members if not self.expected[target].optional]
            worth: dict[tuple[int, int], float] = {}
            chosen: dict[int, int] = {}
            for index in range(start, len(self.calls)) if targets else ():
                name = self.calls[index].name
                for target in targets:
                    if index not in pairs and self.expected[target].name == name and self.fit(index, target) is PERFECT:
                        worth[index, target] = 1.0
                if len(worth) >= len(targets) and len(chosen := assign(worth)) == len(targets):
                    start = starts[index]
                    break
            if len(chosen) < len(targets):
                return None
            pairs.update({index: (target, PERFECT) for index, target in chosen.items()})
        return pairs


def _prefer_early_copies(pairs: Pairs, keys: list[Hashable]) -> None:
    """Where a call was made more often than asked, the last copies are the extra ones."""
    copies: dict[Hashable, list[int]] = defaultdict(list)
    for index, key in enumerate(keys):
        copies[key].append(index)
    for indices in copies.values():
        served = sorted(pairs.pop(index) for index in indices if index in pairs)
        pairs.update(zip(indices, served, strict=False))


def _by_tool(calls: Sequence[Call], indices: Iterable[int]) -> dict[str, list[int]]:
    grouped: dict[str, list[int]] = {}
    for index in indices:
        grouped.setdefault(calls[index].name, []).append(index)
    return grouped


def _marks(call: Call) -> Iterator[Hashable]:
    yield None
    yield frozen(call.args)
    yield from leaves(call.args)
