"""A draft as static HTML and as text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from trajeval.display.templating import draw
from trajeval.display.verdicts import RUN_BADGES, gist, run_verdict
from trajeval.display.words import ResultData, counted, name_steps, one_line, printable, run_name, step_text
from trajeval.editor.draft import DraftStep, blocks

_MOST_STEPS = 100
_MOST_RUNS = 12


class StepView(NamedTuple):
    """One line of the draft. `notes` say how it differs from a plain, required step."""

    step: DraftStep
    text: str
    notes: list[str]
    grouped: bool


def view_step(step: DraftStep, found: Sequence[list[DraftStep]]) -> StepView:
    """`found` are the draft's blocks."""
    written = step.written()
    if not step.kept:
        return StepView(step, step_text(written), [f"dropped: {step.doubt}" if step.doubt else "dropped"], False)
    notes = ["optional"] if step.optional else []
    group = next((block for block in found if len(block) > 1 and step in block), [])
    if group:
        notes.append(f"any order: {name_steps(member.number - 1 for member in group)}")
    if step.is_call and "args" not in written:
        notes.append("any arguments")
    elif step.is_call and step.ignored:
        notes.append(f"may differ: {', '.join(written['ignore'])}")
    return StepView(step, step_text(written), notes, bool(group))


def _first_steps(draft: Sequence[DraftStep]) -> list[StepView]:
    found = blocks(draft)
    return [view_step(step, found) for step in draft[:_MOST_STEPS]]


def tally(results: Sequence[ResultData]) -> str:
    return f"{sum(result['passed'] is True for result in results):,} of {counted(len(results), 'run')} passed"


def draw_run(result: ResultData, place: int, before: ResultData | None = None) -> Markup:
    """A run's verdict against the draft, with its verdict `before` the last edit if that was another."""
    about = [] if place else ["the good run"]
    if before is not None and run_verdict(before) != run_verdict(result):
        about.append(f"was {RUN_BADGES[run_verdict(before)].label.lower()} before this edit")
    return draw("overview", "run", RUN_BADGES[run_verdict(result)], run_name(result, place), about, gist(result))


def render_editor(
    draft: Sequence[DraftStep], reference: Mapping[str, Any], question: str | None, results: Sequence[ResultData]
) -> str:
    steps = _first_steps(draft)
    runs = [draw_run(result, place) for place, result in enumerate(results[:_MOST_RUNS])]
    left_out = len(draft) - len(steps), len(results) - len(runs)
    return str(
        draw("parts", "card", draw("editor", "whole", question, steps, reference, tally(results), runs, *left_out))
    )


def summarise_editor(draft: Sequence[DraftStep], reference: Mapping[str, Any], results: Sequence[ResultData]) -> str:
    lines = ["Reference draft"]
    for step, text, notes, _ in _first_steps(draft):
        lines.append(f"{step.number:>3}  {one_line(text, 120)}" + "".join(f"  [{note}]" for note in notes))
    if len(draft) > _MOST_STEPS:
        lines.append(f"     and {counted(len(draft) - _MOST_STEPS, 'more step')}")
    lines += [f"{key}: {one_line(str(reference[key]), 120)}" for key in ("answer", "must_mention") if key in reference]
    lines.append(tally(results))
    for place, result in enumerate(results[:_MOST_RUNS]):
        badge = RUN_BADGES[run_verdict(result)]
        lines.append(f"  {badge.sign} {badge.label}  {run_name(result, place)}: {one_line(gist(result), 160)}")
    return printable("\n".join(lines))
