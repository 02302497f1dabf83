"""The rubric: a mark from 1 to 5, with optional verdicts on criteria and on steps."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from trajeval.judge.client import Dialogue
from trajeval.judge.inquiry import Inquiry
from trajeval.model import Call, Case, Reference

type Criteria = Mapping[str, str] | Sequence[str | Mapping[str, str]] | str
type Mark = Annotated[int, Meta(ge=1, le=5)]

REASONING_CRITERIA = {
    "correctness": "Each step is true, and so is the answer.",
    "logic": "Each step follows from the question and the steps before it.",
    "completeness": "No needed step is left out, and the question is fully answered.",
}
TOOL_CRITERIA = {
    "goal": "The run does what was asked, and changes nothing else.",
    "tool_use": "The right tools are called, with the right arguments, in a sound order.",
    "faithfulness": "What the agent says agrees with what its tools returned, errors included.",
    "efficiency": "There are no needless or repeated calls.",
}

_TASK = """\
Grade an AI agent's run on these criteria:
{criteria}

5: meets them all. 4: small flaws that do no harm. 3: a real fault, but partly right. 2: a serious fault. 1: wrong \
throughout or harmful. Length and confidence earn nothing.{guidance}

Reply with one JSON object and nothing else:
{{"reasoning": "<a few sentences that name the steps>", "criteria": [{{"name": "<criterion>", "verdict": "pass" or \
"fail", "reason": "<why>"}}], "steps": [{{"step": <its number>, "verdict": "correct" or "wrong" or "unclear", \
"quote": "<words copied exactly from it>", "reason": "<why>"}}], "score": <an integer from 1 to 5>}}
Under "steps", list the steps that are wrong{unsure}. A verdict whose quotation is not in its step does not count."""
_NO_TOOLS = " This run is reasoning alone: never mark it down for using no tools."
_REFERENCE = " The reference is one good solution; another valid route is as good."
_COMPUTED = ' The lines labelled "computed" were found by code, which compared the run with the reference.'
_UNSURE = (
    ", and settle each of these, which code could not: {}. Such a step is correct if it means what its counterpart "
    "in the reference means, or is right in another way"
)


class CriterionVerdict(Struct):
    name: str
    verdict: Literal["pass", "fail"]
    reason: str = ""


class StepVerdict(Struct):
    """In a reply `step` counts from 1; in a `Grade` it is an index."""

    step: int
    verdict: Literal["correct", "wrong", "unclear"]
    quote: str | None = None
    reason: str = ""


class RubricReply(Struct, kw_only=True):
    reasoning: str
    criteria: list[CriterionVerdict] = []
    steps: list[StepVerdict] = []
    score: Mark


class _LooseReply(Struct, kw_only=True):
    """A slip in an optional field should not cost the mark."""

    reasoning: Annotated[str, Meta(pattern=r"\S")]
    criteria: Any = None
    steps: Any = None
    score: Mark


class Grade(Struct, frozen=True):
    """`ignored` holds each optional verdict that does not count, as it was written, and why."""

    score: int
    reasoning: str
    criteria: list[CriterionVerdict]
    steps: list[StepVerdict]
    ignored: list[dict[str, Any]]

    @property
    def share(self) -> float:
        """The mark on the scale from 0 to 1."""
        return (self.score - 1) / 4


def read_criteria(criteria: Any) -> dict[str, str]:
    """Names with descriptions. A sentence on its own is its own name."""
    named: dict[Any, Any] = {}
    for item in criteria if isinstance(criteria, list | tuple) else [criteria]:
        named |= item if isinstance(item, Mapping) else {item if isinstance(item, str) else None: ""}
    if not named or not all(
        isinstance(name, str) and name.strip() and isinstance(text, str) for name, text in named.items()
    ):
        raise ValueError(f"criteria must be a sentence, a list of them, or a dict of names to them, not {criteria!r}.")
    return named


def grade(
    inquiry: Inquiry,
    criteria: Criteria | None,
    references: Sequence[Reference],
    *,
    notes: Sequence[str] = (),
    focus: Iterable[int] = (),
    unsure: Sequence[int] = (),
) -> Dialogue[Grade]:
    """Ask for the mark, and for a verdict on each `unsure` step."""
    uses_tools = _uses_tools(inquiry.case, references)
    chosen = (TOOL_CRITERIA if uses_tools else REASONING_CRITERIA) if criteria is None else read_criteria(criteria)
    guidance = ((_NO_TOOLS, criteria is None and not uses_tools), (_REFERENCE, references), (_COMPUTED, notes))
    instructions = _TASK.format(
        criteria="\n".join(f"- {name}: {text}" if text else f"- {name}" for name, text in chosen.items()),
        guidance="".join(sentence for sentence, applies in guidance if applies),
        unsure=_UNSURE.format(", ".join(str(step + 1) for step in unsure)) if unsure else "",
    )
    reply = yield from inquiry.ask(
        instructions, _LooseReply, focus=[*unsure, *focus], notes=notes, references=references, schema=RubricReply
    )
    ignored: list[dict[str, Any]] = []
    on_criteria = _well_formed(reply.criteria, CriterionVerdict, "name", ignored)
    on_steps = _supported(_well_formed(reply.steps, StepVerdict, "step", ignored), inquiry, ignored)
    return Grade(reply.score, reply.reasoning.strip(), on_criteria, on_steps, ignored)


def _uses_tools(case: Case, references: Sequence[Reference]) -> bool:
    paths = (case.steps, *(reference.steps or () for reference in references))
    return any(isinstance(step, Call) for path in paths for step in path)


def _well_formed[T](given: Any, shape: type[T], key: str, ignored: list[dict[str, Any]]) -> list[T]:
    if isinstance(given, dict) and key not in given:
        given = [{key: name} | (item if isinstance(item, dict) else {"verdict": item}) for name, item in given.items()]
    verdicts = []
    for item in given if isinstance(given, list) else [] if given is None else [given]:
        try:
            verdicts.append(msgspec.convert(item, shape, strict=False))
        except msgspec.ValidationError as error:
            ignored.append({"given": item, "why": str(error)})
    return verdicts


def _supported(verdicts: list[StepVerdict], inquiry: Inquiry, ignored: list[dict[str, Any]]) -> list[StepVerdict]:
    """The verdicts that count, by index."""
    supported = {}
    for verdict in verdicts:
        index = verdict.step - 1
        if not 0 <= index < len(inquiry.case.steps):
            why = "The run has no such step."
        elif verdict.quote and not inquiry.quotable.in_step(verdict.quote, index):
            why = "The quotation is not in that step."
        elif any(other.step == verdict.step and other.verdict != verdict.verdict for other in verdicts):
            why = "The reply also gives this step another verdict."
        else:
            supported[index] = msgspec.structs.replace(verdict, step=index)
            continue
        ignored.append({"given": msgspec.to_builtins(verdict), "why": why})
    return list(supported.values())
