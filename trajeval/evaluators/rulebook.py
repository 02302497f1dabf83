"""The `rules=` option, which `spec`, `tool_calls` and `grounding` share."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from trajeval.analysis.path.compliance import Ruling, check_rule
from trajeval.analysis.path.rules import read_rules
from trajeval.analysis.path.run import Run
from trajeval.judge import Dialogue, Inquiry, Recipe, check
from trajeval.model import Finding
from trajeval.model.choices import nearest, unknown
from trajeval.readers.documents import load_document, naming
from trajeval.readers.values import plain


class Rulebook:
    """Rules from a list or a YAML file. `written` is their plain form, for a result's settings."""

    def __init__(self, source: Any, tool_names: Iterable[str]) -> None:
        is_file = isinstance(source, str | PathLike)
        written = load_document(source) if is_file else plain(source, "rules")
        with naming(str(source) if is_file else "rules"):
            if isinstance(written, Mapping):
                if len(written) == 1 and (key := next(iter(written))) != "rules" and nearest(key, ["rules"], 0.7):
                    raise unknown("key", key, ["rules"])
                written = written["rules"] if written.keys() == {"rules"} else [written]
            self.written, self.rules = written, read_rules(written, list(tool_names))

    def check(self, run: Run) -> list[Ruling]:
        return [check_rule(rule, run) for rule in self.rules]

    def consult(self, run: Run, inquiry: Inquiry) -> Dialogue[list[Ruling]]:
        """As `check`, with a model's verdict on each clause in plain words that applies."""
        rulings = self.check(run)
        for index, rule in enumerate(self.rules):
            if rule.kind != "judge" or rulings[index].verdict != "not_evaluated":
                continue
            recipe = Recipe(
                name="rule_broken",
                match=f"The agent breaks this rule: {rule.clause}",
                not_a_match="The agent keeps the rule, or the run has no occasion for it.",
            )
            checked = yield from check(inquiry, recipe)
            if checked.verdict == "present":
                steps = [] if checked.step is None else [checked.step]
                quote = checked.quotes[0].quote
                rulings[index] = Ruling("broken", steps, f'The model cites "{quote}". {checked.reasoning}', quote)
            else:
                rulings[index] = Ruling(
                    "kept" if checked.verdict == "absent" else "not_evaluated", [], checked.reasoning
                )
        return rulings

    def findings(self, rulings: list[Ruling], run: Run) -> list[Finding]:
        found = []
        for rule, ruling in zip(self.rules, rulings, strict=True):
            if ruling.verdict == "broken":
                steps = _real_steps(ruling, run)
                evidence = {"rule": rule.wording, "steps": steps} | ({"quote": ruling.quote} if ruling.quote else {})
                message = f'The rule "{rule.wording}" is broken. {ruling.reason}'
                step = steps[0] if steps else run.last_step
                found.append(Finding("rule_broken", step, rule.severity, rule.blocking, message, evidence))
        return found

    def outcomes(self, rulings: list[Ruling], run: Run) -> list[dict[str, Any]]:
        """Each rule's verdict, as a result's details give it."""
        return [
            {
                "rule": rule.wording,
                "verdict": ruling.verdict,
                "severity": rule.severity,
                "steps": sorted(_real_steps(ruling, run)),
                "reason": ruling.reason,
            }
            for rule, ruling in zip(self.rules, rulings, strict=True)
        ]

    def gap(self, rulings: list[Ruling]) -> str | None:
        """Why the run cannot pass though nothing is broken: a rule that would block was not evaluated."""
        left = [pair for pair in zip(self.rules, rulings, strict=True) if pair[1].verdict == "not_evaluated"]
        if not any(rule.blocking or len(left) == len(rulings) for rule, _ in left):
            return None
        return f'"{left[0][0].wording}" was not evaluated. {left[0][1].reason}'


def _real_steps(ruling: Ruling, run: Run) -> list[int]:
    return [step for step in ruling.steps if 0 <= step < len(run.case.steps)]
