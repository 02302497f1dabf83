"""A run's calls set beside a reference: the pairs, the failed tries, and what is missing."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from trajeval.analysis.calls.arguments import Fit, fit_call
from trajeval.analysis.calls.catalog import CallRole, Catalog
from trajeval.analysis.calls.layout import successors
from trajeval.analysis.calls.order import blocks, early_calls
from trajeval.analysis.calls.pairing import Pairs, pair_calls
from trajeval.analysis.calls.propagation import propagate
from trajeval.analysis.calls.rules import ArgumentRules
from trajeval.analysis.flow import Flow
from trajeval.analysis.limits import MAX_DESCRIBED_PAIRS, check_pairs
from trajeval.model import Call, Case, Prose, Row
lazy from trajeval.analysis.calls.described import describes_reading, pair_described

type Order = Literal["writes", "any", "strict"]

_MAX_TARGETS_TRIED = 8


class CallAlignment:
    """Indices point into the case's and the reference's whole trajectories.

    Attributes:
        failures: Why each failed call failed.
        pairs: The successful calls that have a counterpart.
        failed_alike: Each failed call that also fails in a recorded reference run, and that reference step.
        missing: Each required step that has none, and the step that went on without it.
        early: Each call that ran too early, and the later call that should have preceded it.
        rows: One for each call.
    """

    def __init__(
        self,
        case: Case,
        expected: dict[int, Call | Prose],
        rules: ArgumentRules,
        catalog: Catalog,
        order: Order,
        settled: Mapping[int, bool],
    ) -> None:
        self.case, self.expected, self.rules, self.catalog = case, expected, rules, catalog
        self.calls = {index: step for index, step in enumerate(case.steps) if type(step) is Call}
        self._described = {target: step for target, step in expected.items() if type(step) is Prose}
        check_pairs(len(self.calls), "calls", len(self._described), MAX_DESCRIBED_PAIRS)
        self.roles = {index: catalog.role(call) for index, call in self.calls.items()}
        self.failures = {
            index: failure for index, call in self.calls.items() if (failure := catalog.failure(call)) is not None
        }
        self._failed_targets = {
            target: step
            for target, step in expected.items()
            if type(step) is Call and catalog.failure(step) is not None
        }
        self.pairs = self._pair(ordered=order == "strict")
        self.failed_alike = self._pair_failures() if self._failed_targets else {}
        for index, is_right in settled.items():
            if index in self.pairs and self.pairs[index][1].verdict == "unsure":
                self.pairs[index] = (self.pairs[index][0], self.pairs[index][1].settled(is_right))
        self.served_by = {target: index for index, (target, _) in self.pairs.items()}
        unserved = successors(expected, self.served_by) if len(self.served_by) < len(expected) else {}
        excused = set(self.failed_alike.values())
        self.missing = {
            target: index
            for target, index in unserved.items()
            if target not in excused and not self.is_optional(target)
        }
        self.early = {} if order == "any" else self._early(strict=order == "strict")
        self.rows = {index: self._row(index) for index in self.calls}
        if self.failures or any(row.differences for row in self.rows.values()):
            propagate(self.calls, self.roles, self.rows, set(self.failures), self.flow)

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.case)

    def is_optional(self, target: int) -> bool:
        """A call that failed in a recorded reference run changed nothing, so it is not asked for."""
        failed = self._failed_targets.get(target)
        # Unparsed arguments with no recorded result are a typing slip, which must not quietly drop the step.
        return self.expected[target].optional or (failed is not None and (failed.output, failed.error) != (None, None))

    def role_of_target(self, target: int) -> CallRole:
        step = self.expected[target]
        if isinstance(step, Call):
            return self.catalog.role(step)
        return "read" if describes_reading(step.text) else "write"

    def is_guessed(self, index: int) -> bool:
        return self.roles[index] == "write" and self.catalog.is_guessed(self.calls[index])

    def _pair(self, ordered: bool) -> Pairs:
        sound = [index for index in self.calls if index not in self.failures]
        wanted = {
            target: step
            for target, step in self.expected.items()
            if type(step) is Call and target not in self._failed_targets
        }
        targets = list(wanted)
        local = pair_calls(
            [self.calls[index] for index in sound], list(wanted.values()), self.rules, self.catalog, ordered=ordered
        )
        pairs = {sound[index]: (targets[target], fit) for index, (target, fit) in local.items()}
        if texts := {target: step.text for target, step in self._described.items()}:
            spare, targets = [index for index in sound if index not in pairs], list(texts)
            local = pair_described([self.calls[index] for index in spare], list(texts.values()), self.catalog)
            pairs |= {spare[index]: (targets[target], fit) for index, (target, fit) in local.items()}
        return pairs

    def _pair_failures(self) -> dict[int, int]:
        indices, targets = list(self.failures), list(self._failed_targets)
        calls = [self.calls[index] for index in indices]
        local = pair_calls(calls, list(self._failed_targets.values()), self.rules, self.catalog, ordered=False)
        return {indices[index]: targets[target] for index, (target, fit) in local.items() if fit.verdict == "match"}

    def _early(self, strict: bool) -> dict[int, int]:
        if len(self.pairs) < 2:
            return {}
        places = dict(zip(self.expected, blocks(list(self.expected.values())), strict=True))
        indices = list(self.calls)
        ranks = {
            local: places[pair[0]]
            for local, index in enumerate(indices)
            if (pair := self.pairs.get(index))
            and pair[1].verdict != "mismatch"
            and self.roles[index] != "scratch"
            # A read that may be left out may also come late.
            and (strict or self.roles[index] == "write" or not self.expected[pair[0]].optional)
        }
        held = None if strict else lambda local: self.roles[indices[local]] == "write"
        early = early_calls(list(self.calls.values()), ranks, held=held, across_tools=not strict)
        return {indices[local]: indices[ahead] for local, ahead in early.items()}

    def _row(self, index: int) -> Row:
        if index in self.pairs:
            target, fit = self.pairs[index]
            verdict = "out_of_order" if index in self.early else fit.verdict
            return Row(index, [target], verdict, fit.closeness, [], list(fit.differences))
        if index not in self.failures:
            return Row(index, [], "extra")
        if index in self.failed_alike:
            return Row(index, [self.failed_alike[index]], "match", 1.0)
        if tried := self._tried(index):
            target, fit = tried
            # A wrong try that was put right is only a failed call.
            put_right = target in self.served_by and self.pairs[self.served_by[target]][1].verdict != "mismatch"
            at_fault = fit.verdict == "mismatch" and not put_right and not self.is_optional(target)
            return Row(index, [target], "mismatch" if at_fault else "failed", fit.closeness, [], list(fit.differences))
        return Row(index, [], "extra" if self.roles[index] == "write" else "failed")

    def _tried(self, index: int) -> tuple[int, Fit] | None:
        """The reference step, still to be done at that point, that a failed call was most likely a try at."""
        call = self.calls[index]
        waiting = self._waiting.get(call.name, [])
        while waiting and self.served_by.get(waiting[-1], index) < index:
            waiting.pop()
        options = [
            (target, fit_call(call, step, self.rules, self.catalog))
            for target in waiting[: -_MAX_TARGETS_TRIED - 1 : -1]
            if isinstance(step := self.expected[target], Call)
        ]
        texts = {
            target: step.text for target, step in self._described.items() if self.served_by.get(target, index) >= index
        }
        if texts:
            described = pair_described([call], list(texts.values()), self.catalog).values()
            options += [(list(texts)[target], fit) for target, fit in described]
        return max(options, key=lambda option: (option[1].verdict == "match", option[1].closeness), default=None)

    @cached_property
    def _waiting(self) -> dict[str, list[int]]:
        """The reference's calls by tool, the next to be served last."""
        never = len(self.case.steps)
        waiting: dict[str, list[int]] = {}
        for target in sorted(self.expected, key=lambda target: (self.served_by.get(target, never), target))[::-1]:
            if isinstance(step := self.expected[target], Call):
                waiting.setdefault(step.name, []).append(target)
        return waiting

    def state_is_right(self) -> bool | None:
        """Whether the successful state-changing calls equal the reference's."""
        verdicts = {
            self.pairs[index][1].verdict if index in self.pairs else "mismatch"
            for index, role in self.roles.items()
            if role == "write" and index not in self.failures
        }
        if "mismatch" in verdicts or any(self.role_of_target(target) == "write" for target in self.missing):
            return False
        return None if "unsure" in verdicts else True
