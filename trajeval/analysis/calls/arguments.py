"""What differs between the arguments of two calls to one tool."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from trajeval.analysis.calls.catalog import Catalog
from trajeval.analysis.calls.free_text import is_prose
from trajeval.analysis.calls.rules import ArgumentRules, Rule
from trajeval.analysis.flow import leaves
from trajeval.model import Call, Difference
lazy from trajeval.analysis.prose.claims import compare_claims
lazy from trajeval.analysis.prose.words import content_words

_INDICES = re.compile(r"\[\d+\]")
_ABSENT: Any = object()
# Differences that leave a pair open instead of refuting it.
DOUBTS = ("wording", "unrecorded")


class Fit(NamedTuple):
    """How well a call serves a reference step. `closeness` runs from 0 to 1."""

    verdict: Literal["match", "unsure", "mismatch"]
    closeness: float
    differences: list[Difference]

    def settled(self, is_right: bool) -> Fit:
        """An `unsure` fit once a model has judged its wording. No model can know what was not recorded."""
        if any(difference.kind == "unrecorded" for difference in self.differences):
            return self
        faults = [replace(difference, kind="argument") for difference in self.differences]
        return PERFECT if is_right else Fit("mismatch", self.closeness, faults)


PERFECT = Fit("match", 1.0, [])


def frozen(value: Any) -> Hashable:
    """A key that is equal for equal JSON values: 1 is 1.0, true is not 1, and key order is free."""
    if isinstance(value, dict):
        return frozenset((key, frozen(item)) for key, item in value.items())
    if isinstance(value, list):
        return tuple(map(frozen, value))
    return (bool, value) if isinstance(value, bool) else value


def same_value(a: Any, b: Any) -> bool:
    """Equality of JSON values."""
    return bool(a == b) and frozen(a) == frozen(b)


def fit_call(predicted: Call, expected: Call, rules: ArgumentRules, catalog: Catalog) -> Fit:
    """Compare the arguments of two calls to one tool."""
    mode, by_path = rules.of(expected.name)
    if mode == "ignore" or (expected.args is None and expected.raw_args in (None, predicted.raw_args)):
        return PERFECT
    if predicted.raw_args is not None or expected.args is None:
        given = predicted.args if predicted.raw_args is None else predicted.raw_args
        return Fit("mismatch", 0.0, [Difference("unparsed", given, expected.args or expected.raw_args)])
    if predicted.args is None:
        return Fit("unsure", 0.5, [Difference("unrecorded", None, expected.args)])
    if callable(mode) and mode(predicted.args, expected.args):
        return PERFECT

    walk = _Walk(predicted, mode, by_path | dict.fromkeys(expected.ignore or (), "ignore"), catalog)
    defaults = catalog.defaults(expected.name) if mode != "exact" else {}
    walk.objects(predicted.args, expected.args, "", None, defaults)
    differences = walk.differences
    if callable(mode) and not differences:
        differences = [Difference("argument", predicted.args, expected.args, "arguments")]
    if not differences:
        return PERFECT
    doubts = sum(difference.kind in DOUBTS for difference in differences)
    size = max(sum(1 for _ in leaves(expected.args)), len(differences))
    # The tool's name counts as one more agreeing part.
    closeness = (size + 1 - len(differences) + doubts / 2) / (size + 1)
    return Fit("unsure" if doubts == len(differences) else "mismatch", closeness, differences)


class _Walk:
    """One descent through two sets of arguments. A rule holds for everything beneath its path."""

    def __init__(self, call: Call, mode: Any, by_path: dict[str, Rule], catalog: Catalog) -> None:
        self.call, self.mode, self.by_path, self.catalog = call, mode, by_path, catalog
        self.differences: list[Difference] = []

    def objects(
        self, predicted: dict[str, Any], expected: dict[str, Any], path: str, rule: Rule | None, defaults: Any = None
    ) -> None:
        for key in expected | predicted:
            inner = f"{path}.{key}" if path else key
            own = self._rule_at(inner, rule)
            if own == "ignore":
                continue
            mine, theirs = predicted.get(key, _ABSENT), expected.get(key, _ABSENT)
            if mine is not _ABSENT and theirs is not _ABSENT:
                self.values(mine, theirs, inner, own)
            elif defaults and same_value(theirs if mine is _ABSENT else mine, defaults.get(key, _ABSENT)):
                continue
            elif mine is _ABSENT and self.mode != "subset":
                self.differences.append(Difference("missing_argument", None, theirs, inner))
            elif theirs is _ABSENT and self.mode != "superset":
                self.differences.append(Difference("extra_argument", mine, None, inner))

    def _rule_at(self, path: str, inherited: Rule | None) -> Rule | None:
        if not self.by_path:
            return None
        general = self.by_path.get("*") if inherited is None else inherited
        return self.by_path.get(path, self.by_path.get(_INDICES.sub("", path), general))

    def values(self, predicted: Any, expected: Any, path: str, rule: Rule | None) -> None:
        kind: str | None = "argument"
        if callable(rule):
            kind = None if rule(predicted, expected) else kind
        elif isinstance(predicted, dict) and isinstance(expected, dict):
            return self.objects(predicted, expected, path, rule)
        elif isinstance(predicted, list) and isinstance(expected, list) and len(predicted) == len(expected):
            if rule != "unordered":
                for index, (mine, theirs) in enumerate(zip(predicted, expected, strict=True)):
                    self.values(mine, theirs, f"{path}[{index}]", rule)
                return None
            kind = None if Counter(map(frozen, predicted)) == Counter(map(frozen, expected)) else kind
        elif predicted == expected and isinstance(predicted, bool) == isinstance(expected, bool):
            kind = None
        elif isinstance(predicted, str) and isinstance(expected, str):
            kind = self._texts(predicted, expected, path, rule)
        elif isinstance(rule, float) and type(predicted) in (int, float) and type(expected) in (int, float):
            # The slack keeps 4.1 within 0.1 of 4.0, which binary floats alone would not.
            kind = None if abs(predicted - expected) <= rule * (1 + 1e-9) else kind
        if kind is not None:
            self.differences.append(Difference(kind, predicted, expected, path))
        return None

    def _texts(self, predicted: str, expected: str, path: str, rule: Rule | None) -> str | None:
        if rule == "casefold":
            return None if predicted.casefold() == expected.casefold() else "argument"
        if rule != "prose":
            if rule is not None or self.mode != "auto" or self.catalog.is_enumerated(self.call.name, path):
                return "argument"
            reading = not self.catalog.changes_state(self.call)
            if not is_prose(self.call.name, _INDICES.sub("", path), predicted, expected, reading=reading):
                return "argument"
        verdict, _ = compare_claims(predicted, expected)
        if verdict != "unsure":
            return None if verdict == "match" else "argument"
        # A search that shares no word with the reference's is another search, not a rewording.
        unrelated = content_words(predicted).isdisjoint(content_words(expected))
        return "argument" if unrelated and self.catalog.role(self.call) == "read" else "wording"
