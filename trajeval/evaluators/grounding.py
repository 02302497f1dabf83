"""Did the facts in the answer come from the trace?"""

from dataclasses import dataclass
from typing import Any

from trajeval.analysis.path.citations import find_miscitations
from trajeval.analysis.path.grounding import Grounding
from trajeval.analysis.path.retrieval import find_substitutes, find_unfinished
from trajeval.evaluators.replying import ReplyAware
from trajeval.evaluators.rulebook import Rulebook
from trajeval.evaluators.verdict import sum_up
from trajeval.judge import Dialogue, Inquiry, check, load_recipe
from trajeval.model import Assessment, Case, Finding

_JUDGED_KINDS = ("phantom_grounding", "silent_fill_in", "wrong_source")
_NEEDS_MODEL = (
    "Claims without a number, date, name or identifier are checked only in plain cases; llm= checks the rest."
)


@dataclass(kw_only=True)
class GroundingEvaluator(ReplyAware):
    """Scores the share of checkable facts in the agent's replies that have the right source.

    Attributes:
        rules: A spec. Its `require` rules on lookups say where facts must come from.
    """

    name = "grounding"

    rules: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        book = None if self.rules is None else Rulebook(self.rules, self._catalog.tools)
        self.rules, self._rules = (book.written, book.rules) if book else (None, [])
        self._recipes = [load_recipe(kind) for kind in _JUDGED_KINDS if self.llm is not None]

    def compute(self, case: Case) -> Assessment:
        return self._assessment(self.grounding(case), [], [_NEEDS_MODEL])

    def consult(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        grounding = self.grounding(case)
        settled = {finding.kind for finding in computed.findings}
        if len(grounding.run.lookups) == 0:
            settled.add("wrong_source")
        judged, unclear = [], []
        for recipe in self._recipes if grounding.run.replies else ():
            if recipe.name not in settled:
                checked = yield from check(inquiry, recipe, notes=self.prompt_notes())
                judged += [checked.finding(recipe)] if checked.verdict == "present" else []
                unclear += [f"{recipe.name}: {checked.reasoning}"] if checked.verdict == "unclear" else []
        return self._assessment(grounding, judged, unclear)

    def _assessment(self, grounding: Grounding, judged: list[Finding], not_evaluated: list[str]) -> Assessment:
        run, claims = grounding.run, grounding.claims()
        others = [*find_miscitations(grounding), *find_substitutes(run, self._rules), *find_unfinished(run), *judged]
        # A document that is cited but was never retrieved is one fault, not two.
        cited = {(other.evidence.get("cited"),) for other in others}
        claims = [claim for claim in claims if tuple(claim.values) not in cited]
        unsupported = len({value for claim in claims for value in claim.values or [claim.sentence.text]})
        checked = grounding.count_sound() + unsupported
        faults = unsupported + len(others)
        gap = None
        if not run.replies:
            gap = "The run has no answer and no reply to check."
        elif grounding.unchecked:
            unrecorded = run.name(grounding.sources.first_unrecorded)
            gap = f"The result of {unrecorded} was not recorded, and {grounding.unchecked[0]} may have come from it."
        return sum_up(
            run.case,
            [*map(grounding.finding, claims), *others],
            _tally(checked, unsupported) if run.replies else "",
            gap,
            score=1 - faults / max(checked, faults, 1),
            metrics={"facts": checked, "unsupported_facts": unsupported},
            details={"not_evaluated": not_evaluated} if not_evaluated else {},
        )


def _tally(checked: int, unsupported: int) -> str:
    if not checked:
        return "The replies state no number, date, name or identifier."
    if checked == 1:
        return "" if unsupported else "The one checkable fact has a source."
    return f"Of {checked} checkable facts, {checked - unsupported or 'none'} can be traced to a source."
