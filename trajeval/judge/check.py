"""The scoped check: is one described failure present in one run?"""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct, to_builtins

from trajeval.judge.client import Dialogue
from trajeval.judge.inquiry import Inquiry
from trajeval.judge.quotes import Quote
from trajeval.judge.recipe import Recipe
from trajeval.model import Finding

type Presence = Literal["present", "absent", "unclear"]

_TASK = """\
Decide whether ONE failure is present in an AI agent's run. Ignore every other fault.

{recipe}

Reply with one JSON object and nothing else:
{{"reasoning": "<two or three sentences>", "evidence": [{{"step": <its number, or null for the answer>, \
"quote": "<words copied exactly from it>"}}], "verdict": "present" or "absent" or "unclear"}}
"present" needs at least one quotation; put first the one from the place where the failure happens. Quotations are \
checked against the run, and one that is not there voids your verdict."""


class Citation(Struct):
    quote: str
    step: Any = None


class CheckReply(Struct, kw_only=True):
    reasoning: str
    evidence: list[Citation | str] | None = None
    verdict: Presence


class Checked(Struct, frozen=True):
    """A verdict whose quotations were checked.

    Attributes:
        verdict: `unclear` also where the model's verdict does not count; `reasoning` then says why.
        step: Where the failure is, when it is present.
        not_found: Quotations that are not in the trace.
    """

    verdict: Presence
    reasoning: str
    step: int | None = None
    quotes: list[Quote] = []
    not_found: list[str] = []

    def finding(self, recipe: Recipe) -> Finding:
        """For a verdict of `present`."""
        first = self.quotes[0]
        place = "the run" if self.step is None else f"step {self.step + 1}"
        place = "the answer" if first.in_answer and first.step is None else place
        message = f'The model finds {recipe.name.replace("_", " ")} in {place}: "{first.quote}". {self.reasoning}'
        evidence = {"judged_by": "model", "quote": first.quote, "quotes": to_builtins(self.quotes)}
        return Finding(recipe.name, self.step, recipe.severity, recipe.blocking, message.strip(), evidence)


def check(inquiry: Inquiry, recipe: Recipe, focus: Iterable[int] = (), notes: Iterable[str] = ()) -> Dialogue[Checked]:
    """Ask whether the recipe's failure is present. `focus` and `notes` are as for `Inquiry.ask`."""
    references = inquiry.case.references if recipe.show_reference else ()
    instructions = _TASK.format(recipe=_describe(recipe))
    reply = yield from inquiry.ask(instructions, CheckReply, focus=focus, notes=notes, references=references)

    citations = [Citation(item) if isinstance(item, str) else item for item in reply.evidence or ()]
    citations = [item for item in citations if item.quote.strip()]
    found = [inquiry.quotable.find(item.quote, item.step - 1 if type(item.step) is int else None) for item in citations]
    quotes = [quote for quote in found if quote]
    if not_found := [item.quote for item, quote in zip(citations, found, strict=True) if quote is None]:
        reasoning = (
            f'The verdict "{reply.verdict}" does not count: it quotes "{not_found[0]}", which is not in the trace.'
        )
        return Checked("unclear", reasoning, None, quotes, not_found)
    if reply.verdict != "present":
        return Checked(reply.verdict, reply.reasoning, None, quotes)
    if not quotes:
        return Checked("unclear", 'The verdict "present" does not count: it quotes nothing from the trace.')
    return Checked("present", reply.reasoning, _blamed_step(quotes, len(inquiry.case.steps)), quotes)


def _describe(recipe: Recipe) -> str:
    parts = {
        "The failure": recipe.match,
        "Not this failure": recipe.not_a_match,
        "Often mistaken for it": "".join(f"\n- {item}" for item in recipe.false_positives),
        "Evidence to quote": recipe.evidence,
        "When it is unclear": recipe.when_unclear or 'Answer "unclear" rather than guess.',
    }
    return "\n".join(f"{heading}: {text.rstrip()}" for heading, text in parts.items() if text)


def _blamed_step(quotes: list[Quote], step_count: int) -> int | None:
    """The first quotation's step. An answer that is no step of its own is blamed on the last one."""
    placed = next((quote for quote in quotes if quote.step is not None or quote.in_answer), None)
    if placed is not None and placed.step is not None:
        return placed.step
    return step_count - 1 if step_count else None
