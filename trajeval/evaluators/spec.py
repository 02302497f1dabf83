"""Did the run keep these rules?"""

from collections import Counter
from dataclasses import dataclass
from os import PathLike
from typing import Any

import msgspec
lazy import yaml

from trajeval.analysis.path.compliance import Ruling
from trajeval.analysis.path.rules import read_rules
from trajeval.analysis.path.run import Run, share
from trajeval.evaluators.model_aware import ModelAware
from trajeval.evaluators.rulebook import Rulebook
from trajeval.evaluators.verdict import sum_up
from trajeval.judge import Dialogue, Inquiry, draft
from trajeval.model import Assessment, Case
from trajeval.readers.tools import read_tools

_VERDICTS = ("kept", "broken", "not_applicable", "not_evaluated")
_DRAFT = """\
Turn an AI agent's instructions into rules that a program can check against a record of its tool calls. Write one rule \
for each obligation, and invent none. Use only the tools and arguments that the material defines. A rule is one of:
{"require": STEP}, {"forbid": STEP}, {"allow": [STEP, ...]}, {"before": [EARLIER_STEP, LATER_STEP]}, \
{"followed_by": [EARLIER_STEP, LATER_STEP]}, {"count": STEP, "max": N}, or, only where none of those can say it, \
{"judge": "the obligation in plain words"}.
A STEP is a tool's name, a list of STEPs of which any will do, or {"tool": NAME, "args": {ARGUMENT: CONDITION}, \
"output": {FIELD: CONDITION}}. A CONDITION is a value, or an object with some of: "in", "like" (a pattern with *), \
"contains", "min", "max", "above", "below", "not", "length", "any", "every".
Give each rule a "description" of one sentence. A rule may have "when" or "unless" (a STEP), and "severity" (low, \
medium, high or critical). "before", "followed_by" and "count" may have "same": an argument on which the calls agree."""


@dataclass(kw_only=True)
class SpecEvaluator(ModelAware):
    """Scores the share of rules kept, among those kept or broken.

    Attributes:
        rules: A list of rules, or the path of a YAML file that holds one.
    """

    name = "spec"

    rules: Any

    def __post_init__(self) -> None:
        super().__post_init__()
        self._book = Rulebook(self.rules, self._catalog.tools)
        self.rules = self._book.written

    def compute(self, case: Case) -> Assessment:
        run = Run(case, self.catalog(case))
        return self._assessment(run, self._book.check(run))

    def consult(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        run = Run(case, self.catalog(case))
        return self._assessment(run, (yield from self._book.consult(run, inquiry)))

    def _assessment(self, run: Run, rulings: list[Ruling]) -> Assessment:
        counts = Counter[str](ruling.verdict for ruling in rulings)
        tally = ", ".join(f"{counts[verdict]} {verdict.replace('_', ' ')}" for verdict in _VERDICTS if counts[verdict])
        return sum_up(
            run.case,
            self._book.findings(rulings, run),
            f"Rules: {tally}.",
            self._book.gap(rulings),
            score=1 - (share(counts["broken"], counts["kept"] + counts["broken"]) or 0.0),
            metrics={f"rules_{verdict}": counts[verdict] for verdict in _VERDICTS},
            details={"rules": self._book.outcomes(rulings, run)},
        )


class Spec(list[dict[str, Any]]):
    """Drafted rules: a list that `rules=` takes, and that shows and saves as YAML."""

    def to_yaml(self) -> str:
        return yaml.safe_dump(list(self), sort_keys=False, allow_unicode=True, width=100)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a new file. One that exists may hold a person's edits, so it is never replaced."""
        with open(path, "x", encoding="utf-8") as file:
            file.write(f"# Drafted by a model. Check each rule against the instructions.\n{self.to_yaml()}")

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.to_yaml())


class SpecDraft(msgspec.Struct):
    rules: list[dict[str, Any]]


def draft_spec(instructions: str, *, llm: Any, tools: Any = None) -> Spec:
    """Have a model turn a system prompt into rules. Read them, edit them, then `save` them.

    A drafted rule that is malformed or names an unknown tool is kept as a `judge` clause with the same wording.

    Raises:
        ValueError: The model's reply cannot be used.
    """
    if not isinstance(instructions, str) or not instructions.strip():
        raise ValueError(f"instructions must be the text of a system prompt, not {instructions!r}.")
    defined = read_tools(tools or ())
    drafted = draft(llm, _DRAFT, {"instructions": instructions, "tools": msgspec.to_builtins(defined)}, SpecDraft).rules
    if not drafted:
        raise ValueError("The model drafted no rules from these instructions.")
    return Spec(_usable(rule, [tool.name for tool in defined]) for rule in drafted)


def _usable(rule: dict[str, Any], tool_names: list[str]) -> dict[str, Any]:
    try:
        read_rules([rule], tool_names, only_these=bool(tool_names))
    except ValueError as error:
        if not isinstance(wording := rule.get("description"), str) or not wording.strip():
            raise ValueError(f"The model drafted a rule that cannot be used, {rule}. {error}") from None
        return {"judge": wording}
    return rule
