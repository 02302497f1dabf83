"""From aligned calls to findings, and to the step that takes the blame."""

from functools import cached_property

from trajeval.analysis.calls import messages
from trajeval.analysis.calls.align import CallAlignment
from trajeval.analysis.calls.arguments import frozen
from trajeval.analysis.calls.layout import last_own_step, reading_order
from trajeval.analysis.calls.propagation import root_causes
from trajeval.analysis.flow import is_distinctive, leaves
from trajeval.model import Call, Comparison, Finding, Row, Suspect


def judge_calls(alignment: CallAlignment, outcome: bool | None) -> Comparison:
    """Blame goes to the fault that led to a wrong outcome; where there is none, to the first that blocks."""
    judging = _Judging(alignment)
    roots = root_causes(alignment.rows)
    faults = judging.decisive if outcome is False and judging.decisive else judging.blocking_steps()
    # Several faults that do not descend from one another are all real, so only the first is a suspect.
    suspects = [Suspect(min(roots.get(step, step) for step in faults), 1.0)] if faults else []
    for suspect in suspects:
        judging.make_blocking(suspect.step)
    findings = sorted(judging.findings, key=lambda finding: (finding.step is None, finding.step))
    return Comparison(reading_order(alignment.rows.values(), alignment.missing), findings, suspects, judging.undecided)


class _Judging:
    def __init__(self, alignment: CallAlignment) -> None:
        self.alignment = alignment
        self.findings: list[Finding] = []
        # Steps whose fault explains a wrong outcome, unlike a differing read or a refused write.
        self.decisive: list[int] = []
        self.undecided = False
        for index, row in alignment.rows.items():
            if row.verdict != "match":
                self._judge_call(index, row)
        # Of the omissions at one step, a write is told first, since it is what spoils the outcome.
        for target in sorted(alignment.missing, key=lambda target: alignment.role_of_target(target) != "write"):
            self._judge_omission(target, alignment.missing[target])

    def blocking_steps(self) -> list[int]:
        return [finding.step for finding in self.findings if finding.blocking and finding.step is not None]

    def make_blocking(self, step: int) -> None:
        """A slip that looked harmless blocks once the failure is traced back to it."""
        own = [finding for finding in self.findings if finding.step == step]
        if own and not any(finding.blocking for finding in own):
            own[0].blocking, own[0].severity = True, "high"
            if self.alignment.rows[step].differences:
                self.alignment.rows[step].verdict = "mismatch"

    def _judge_call(self, index: int, row: Row) -> None:
        alignment = self.alignment
        call, role, failure = alignment.calls[index], alignment.roles[index], alignment.failures.get(index)
        guessed = alignment.is_guessed(index)
        if index in alignment.early:
            ahead = alignment.early[index]
            self.findings.append(messages.out_of_order(index, call, ahead, alignment.calls[ahead], guessed=guessed))
        if index in alignment.pairs:
            verdict = alignment.pairs[index][1].verdict
            if verdict == "unsure":
                matters = role == "write" or (row.differences[0].kind == "unrecorded" and role != "scratch")
                self.undecided |= matters
                self.findings.append(messages.unsure_argument(index, call, row.differences[0], decisive=matters))
            elif verdict == "mismatch":
                self.findings.append(messages.wrong_argument(index, call, row, blocking=role != "scratch"))
                self.decisive += [index] * (role == "write")
        elif failure is None:
            if role in ("write", "handoff"):
                kind = (
                    "extra_handoff" if role == "handoff" else "repeated_write" if self._repeats(call) else "extra_write"
                )
                self.findings.append(messages.unwanted_call(index, call, kind, guessed=guessed))
                self.decisive.append(index)
        elif any(difference.kind not in ("wording", "unrecorded") for difference in row.differences):
            blocking = row.verdict != "failed" and role != "scratch"
            self.findings.append(messages.wrong_argument(index, call, row, blocking=blocking, refusal=failure))
        elif role == "write" and not row.reference:
            self.findings.append(
                messages.unwanted_call(index, call, "attempted_write", guessed=guessed, refusal=failure)
            )
        else:
            kind = "failed_call" if call.raw_args is None else "invalid_call"
            self.findings.append(messages.unwanted_call(index, call, kind, refusal=failure))

    def _repeats(self, call: Call) -> bool:
        return (call.name, frozen(call.args)) in self._referenced

    @cached_property
    def _referenced(self) -> set[tuple[str, object]]:
        calls = self.alignment.calls
        return {(calls[index].name, frozen(calls[index].args)) for index in self.alignment.pairs}

    def _judge_omission(self, target: int, successor: int | None) -> None:
        alignment = self.alignment
        role = alignment.role_of_target(target)
        if (blamed := self._first_tries.get(target)) is not None:
            how = "{} tried it and failed"
        elif (blamed := self._misdirected_read(target)) is not None:
            how = "{} looked up something else"
        elif successor is not None:
            blamed, how = successor, messages.WENT_ON
        elif (blamed := self._dead_end) is not None:
            how = "the run ended after {} " + ("failed" if blamed in alignment.failures else "found nothing")
        else:
            blamed, how = last_own_step(alignment.case.steps), messages.ENDED
        refusal = alignment.failures[blamed] if blamed is not None and how.endswith("failed") else None
        step, blocking = alignment.expected[target], role != "scratch"
        self.findings.append(messages.missing_step(blamed, target, step, how, blocking=blocking, refusal=refusal))
        if role == "write" and blamed is not None:
            self.decisive.append(blamed)

    @cached_property
    def _first_tries(self) -> dict[int, int]:
        rows = self.alignment.rows
        return {target: index for index in reversed(self.alignment.failures) for target in rows[index].reference}

    def _misdirected_read(self, target: int) -> int | None:
        """A read that should have asked about a value which the missing call needed."""
        step = self.alignment.expected[target]
        if not isinstance(step, Call):
            return None
        reads = [self._unasked[value] for _, value in leaves(step.args) if value in self._unasked]
        return min(reads, default=None)

    @cached_property
    def _unasked(self) -> dict[object, int]:
        return {
            difference.expected: index
            for index, row in reversed(self.alignment.rows.items())
            if self.alignment.roles[index] == "read" and row.verdict != "failed"
            for difference in row.differences
            if is_distinctive(difference.expected)
        }

    @cached_property
    def _dead_end(self) -> int | None:
        """The first of the failed or empty calls with which the run ends."""
        alignment, found = self.alignment, None
        for index, call in reversed(alignment.calls.items()):
            role = alignment.roles[index]
            if role in ("scratch", "handoff"):
                continue
            if index not in alignment.failures and not (role == "read" and alignment.catalog.is_empty(call)):
                break
            found = index
        return found
