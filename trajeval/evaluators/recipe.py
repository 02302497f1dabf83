"""Is one described failure present?"""

import hashlib
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar

import msgspec

from trajeval.evaluators.base import conclude
from trajeval.evaluators.model_aware import ModelAware
from trajeval.judge import Dialogue, Inquiry, Recipe, check, load_recipe
from trajeval.judge.client import Client
from trajeval.judge.inquiry import DEFAULT_TOKEN_BUDGET
from trajeval.model import Assessment, Case
from trajeval.readers.case import read_case

_Text = Annotated[str, msgspec.Meta(pattern=r"\S")]

_DRAFT = """\
A person has confirmed that this run of an AI agent failed. Write a recipe by which another reader could recognise the \
same kind of failure in other runs. Describe one failure in general terms, without this run's names or numbers.{failure}

Reply with one JSON object and nothing else:
{{"name": "<snake_case>", "match": "<what the failure is>", "not_a_match": "<what is close to it and fine>", \
"false_positives": ["<what could be mistaken for it>"], "evidence": "<what to quote>", \
"when_unclear": "<what to answer when the run does not decide it>"}}"""


@dataclass(kw_only=True)
class RecipeEvaluator(ModelAware):
    """Scores 1 where the failure is absent and 0 where it is present.

    Attributes:
        recipe: A shipped recipe's name, a YAML file, a dict or a `Recipe`.
    """

    name = "recipe"
    needs_model: ClassVar[bool] = True

    recipe: Any

    def __post_init__(self) -> None:
        self.recipe = load_recipe(self.recipe)
        super().__post_init__()

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The digest tells one wording of a recipe from another."""
        return super().settings | {"recipe_digest": hashlib.sha256(msgspec.json.encode(self.recipe)).hexdigest()[:12]}

    def compute(self, case: Case) -> Assessment:
        return Assessment(status="not_evaluable")

    def consult(self, case: Case, computed: Assessment, inquiry: Inquiry) -> Dialogue[Assessment]:
        checked = yield from check(inquiry, self.recipe)
        details = {"judge": msgspec.to_builtins(checked)}
        if checked.verdict == "unclear":
            return Assessment(status="not_evaluable", reasoning=checked.reasoning, details=details)
        findings = [checked.finding(self.recipe)] if checked.verdict == "present" else []
        reasoning = findings[0].message if findings else checked.reasoning
        return conclude(findings, score=float(not findings), reasoning=reasoning, details=details)


class RecipeDraft(msgspec.Struct):
    name: _Text
    match: _Text
    not_a_match: str = ""
    false_positives: list[str] | str = []
    evidence: str = ""
    when_unclear: str = ""


def draft_recipe(
    case: Mapping[str, Any], *, llm: Any, failure: str | None = None, token_budget: int = DEFAULT_TOKEN_BUDGET
) -> Recipe:
    """Have a model write a recipe from a run that is known to have failed. Read it, edit it, then `save` it.

    Args:
        case: The run. If it is a result, the model also sees its findings.
        failure: What went wrong, in your own words.

    Raises:
        ValueError: The model's reply cannot be used.
    """
    run = read_case(case)
    findings = (case.get("findings") or ()) if "evaluator" in case else ()
    inquiry = Inquiry(run, token_budget=token_budget)
    dialogue = inquiry.ask(
        _DRAFT.format(failure=f" The person says: {failure}" if failure else ""),
        RecipeDraft,
        focus=[finding["step"] for finding in findings],
        notes=[finding["message"] for finding in findings],
        references=run.references,
    )
    drafted = Client(llm).run(dialogue)
    if inquiry.abridged():
        warnings.warn(inquiry.abridgement_note(), stacklevel=2)
    return load_recipe(msgspec.structs.asdict(drafted))
