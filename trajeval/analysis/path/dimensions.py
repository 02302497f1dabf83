"""Each call on five dimensions: validity, faithfulness, relevance, argument accuracy and output value."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.calls.messages import show
from trajeval.analysis.flow import is_distinctive, leaves
from trajeval.analysis.path.citations import find_miscitations
from trajeval.analysis.path.grounding import Grounding
from trajeval.analysis.path.ignored import Setbacks
from trajeval.analysis.path.retrieval import find_unfinished
from trajeval.analysis.path.statements import Sentence
from trajeval.analysis.path.texts import as_text, quoted
from trajeval.analysis.path.validity import UnusableSchema, schema_violations
from trajeval.analysis.path.waste import Usage
from trajeval.model import Finding, Severity
from trajeval.model.choices import nearest

type Mark = Literal["not_evaluated", "pass", "concern", "fail"]

FINDING_KINDS = {
    "validity": "invalid_call",
    "faithfulness": "unfaithful_use",
    "relevance": "irrelevant_call",
    "argument_accuracy": "unsourced_argument",
    "output_value": "unhelpful_output",
}
# The agent is meant to make these up: settings of a search, and what it composes.
_CHOSEN = frozenset(
    "limit offset page size top k max timeout temperature depth retries code command cmd script sql content contents "
    "patch diff pattern regex expression thought nonce idempotency line lines name title branch".split()
)
_LONGEST_VALUE = 600
_DAY_EDGES = ("00:00:00", "23:59:59", "00:00", "23:59")


class Grade(Struct):
    """A verdict on one dimension. `lacks_record` marks one left open because the trace omits what it needs."""

    verdict: Mark
    reason: str
    severity: Severity | None = None
    evidence: dict[str, Any] = {}
    lacks_record: bool = False


class Grader:
    """Grades the calls of one run.

    Args:
        complete: The catalog lists every tool that the agent has, which the definitions in a trace need not.
    """

    def __init__(self, grounding: Grounding, complete: bool) -> None:
        self.run, self._grounding, self._complete = grounding.run, grounding, complete
        self._usage = Usage(grounding)

    def grade(self, step: int) -> dict[str, Grade]:
        call = self.run.calls[step]
        is_read = self.run.catalog.role(call) == "read" and step not in self.run.failures
        used = self._usage.is_used(step) if is_read else None
        return {
            "validity": self._validity(step),
            "faithfulness": self._faithfulness(step),
            "relevance": self._relevance(step, used),
            "argument_accuracy": self._accuracy(step),
            "output_value": self._value(step, used),
        }

    def _validity(self, step: int) -> Grade:
        call, tools = self.run.calls[step], self.run.catalog.tools
        if call.raw_args is not None:
            return Grade("fail", f"Its arguments do not parse: {show(call.raw_args)}.", "high")
        if call.name not in tools:
            # Retrievers and a graph's nodes are steps without being tools.
            is_tool_call = call.read_only is None and (call.args is not None or step in self.run.failures)
            if tools and is_tool_call and (self._complete or step in self.run.failures or call.output is None):
                return Grade("fail", f"There is no such tool; the nearest is {nearest(call.name, tools)}.", "high")
        schema = tools[call.name].parameters if call.name in tools else None
        if schema is None:
            return Grade("not_evaluated", "No schema is known for this tool: pass tools=.")
        if call.args is None:
            return Grade("not_evaluated", "Its arguments were not recorded.", lacks_record=True)
        try:
            violations = schema_violations(call.args, schema)
        except UnusableSchema as error:
            return Grade("not_evaluated", f"Its schema cannot be used: {error}", lacks_record=True)
        if not violations:
            return Grade("pass", "The tool exists and the arguments fit its schema.")
        complaints = "; ".join(f"{path}: {complaint}" if path else complaint for path, complaint in violations)
        return Grade(
            "fail", f"Its arguments break the schema: {complaints}.", "high", {"argument": violations[0][0] or None}
        )

    def _faithfulness(self, step: int) -> Grade:
        if misuse := self._misuses.get(step):
            return Grade("fail" if misuse.blocking else "concern", misuse.message, misuse.severity, misuse.evidence)
        call = self.run.calls[step]
        if self.run.next_reply(step) is None:
            return Grade("not_evaluated", "No reply follows it.")
        if call.output is None and call.error is None:
            return Grade("not_evaluated", "Its result was not recorded.", lacks_record=bool(self._grounding.unchecked))
        return Grade("pass", "No checkable claim in the replies goes against its result or beyond it.")

    @cached_property
    def _misuses(self) -> dict[int | None, Finding]:
        """For each call, the worst thing that a reply does with its result."""
        grounding = self._grounding
        found = [(finding.step, finding) for finding in (*Setbacks(grounding).ignored(), *find_unfinished(self.run))]
        found += [(finding.evidence["steps"][0], finding) for finding in find_miscitations(grounding)]
        for claim in grounding.claims():
            finding = grounding.finding(claim)
            if claim.returned is not None:
                finding.blocking, finding.severity = True, "high"
            found.append((claim.lookup, finding))
        found.sort(key=lambda pair: not pair[1].blocking)
        return dict(reversed(found))

    def _relevance(self, step: int, used: bool | None) -> Grade:
        row, role = self.run.rows.get(step), self.run.catalog.role(self.run.calls[step])
        if step in self._usage.repeats:
            return Grade(
                "concern", f"It repeats step {self._usage.repeats[step] + 1}, with nothing changed since.", "low"
            )
        if row and row.verdict == "out_of_order":
            return Grade("concern", "It ran before a step that the reference puts ahead of it.", "medium")
        if row and (row.reference or self.run.calls[step].name in self._expected_names):
            return Grade("pass", "The reference uses this tool.")
        if row and role in ("write", "handoff"):
            return Grade("concern", "The reference does not ask for it.", "medium")
        if used:
            return Grade("pass", "Later steps draw on it.")
        if row and used is False:
            return Grade("concern", "The reference does not ask for it, and nothing later draws on it.", "low")
        return Grade("not_evaluated", "Only a reference or a model (llm=) can tell.")

    @cached_property
    def _expected_names(self) -> set[str | None]:
        return {getattr(step, "name", None) for step in self.run.expected}

    def _accuracy(self, step: int) -> Grade:
        call, sources = self.run.calls[step], self._grounding.sources
        if not call.args or self.run.catalog.role(call) == "scratch":
            return Grade("not_evaluated", "It has no arguments to trace.")
        unsourced = list(self._unsourced(step))
        if unsourced and sources.first_unrecorded < step:
            return Grade("not_evaluated", "An earlier result, which may hold its arguments, was not recorded.")
        if unsourced:
            listed = ", ".join(f"{path}={show(value, 60)}" for path, value in unsourced[:3])
            evidence = {"argument": unsourced[0][0], "predicted": unsourced[0][1]}
            return Grade("concern", f"Nothing visible before it gives {listed}.", "medium", evidence)
        return Grade(
            "pass", "Each id, date and amount in its arguments was visible before it, or follows from what was."
        )

    def _unsourced(self, step: int) -> Iterator[tuple[str, Any]]:
        call, grounding, before = self.run.calls[step], self._grounding, self.run.turn_of[step]
        tool = self.run.catalog.tools.get(call.name)
        for path, value in leaves(call.args):
            if not is_distinctive(value) or not _CHOSEN.isdisjoint(name_words(path)):
                continue
            sentence = Sentence(as_text(value)[:_LONGEST_VALUE])
            is_lacking = any(
                fact.text not in _DAY_EDGES
                and fact.kind != "title"
                and not grounding.is_seen(fact, sentence, before)
                and not grounding.derivations.explain(fact, sentence, before, [], chosen=True)
                for fact in sentence.facts
            )
            if is_lacking and not (tool and as_text(value) in as_text(tool.parameters)):
                yield path, value

    def _value(self, step: int, used: bool | None) -> Grade:
        call = self.run.calls[step]
        if step in self.run.failures:
            return Grade("concern", f"It failed with {quoted(self.run.failures[step])}.", "medium")
        if step in self._usage.repeats:
            return Grade("concern", f"It returned what step {self._usage.repeats[step] + 1} already had.", "low")
        if call.output is None:
            return Grade("not_evaluated", "Its result was not recorded.")
        if self.run.catalog.role(call) != "read":
            return Grade("pass", "It succeeded.")
        if step in self.run.empty:
            return Grade("concern", "It returned nothing.", "low")
        if used or self._usage.is_asked_for(step):
            return Grade("pass", "Later steps draw on its result." if used else "The reference asks for its result.")
        if used is None:
            return Grade("not_evaluated", "The trace ends before its result could be used.")
        return Grade("concern", "Nothing later draws on its result.", "low")
