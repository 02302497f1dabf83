"""A close look at one step: all of its text, its measures, and the steps that it is tied to."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from markupsafe import Markup

from trajeval.analysis.flow import Flow
from trajeval.analysis.prose.rouge import rouge
from trajeval.display.cells import ROOMY
from trajeval.display.checks import Check, dimensions
from trajeval.display.lines import Line
from trajeval.display.notes import ROUGE_NAMES
from trajeval.display.templating import draw
from trajeval.display.verdicts import check_badge, spoiled_by
from trajeval.display.words import ResultData, as_json, as_text, clip, is_call, role_of, show_value, spoken, step_text
from trajeval.readers.case import read_case

_LONGEST_TEXT = 100_000
_LONGEST_MEASURED = 20_000
_MOST_TIES = 8


class Ties:
    """Which steps of a run rest on which."""

    def __init__(self, result: ResultData) -> None:
        self._result = result

    @cached_property
    def _flow(self) -> Flow:
        return Flow(read_case({key: self._result.get(key) for key in ("question", "agent_trajectory")}))

    def sources(self, line: Line) -> dict[int, list[Any]]:
        """The steps that a line depends on, with the values that it took from each."""
        if line.index is None:
            return {}
        sources: dict[int, list[Any]] = {step: [] for step in line.row.get("caused_by") or []}
        origins = [(d.get("predicted"), (d.get("origin") or {}).get("step")) for d in line.differences]
        origins += [(value, self._flow.origin(value, line.index).step) for value in self._flow.values(line.index)[:200]]
        for value, step in origins:
            if step is not None and step != line.index and value not in sources.setdefault(step, []):
                sources[step].append(value)
        return dict(sorted(sources.items()))

    def spoiled(self, line: Line) -> list[int]:
        return [] if line.index is None else spoiled_by(self._result, line.index)


def draw_inspection(line: Line, steps: Sequence[Any], sources: dict[int, list[Any]], spoiled: list[int]) -> Markup:
    depends = [(step, name_values(values) or step_text(steps[step])) for step, values in sources.items()]
    ties = {"Depends on": depends, "Spoiled": [(step, step_text(steps[step])) for step in spoiled[:_MOST_TIES]]}
    counts = {"Depends on": len(sources), "Spoiled": len(spoiled)}
    listed = [(title, rows[:_MOST_TIES], counts[title]) for title, rows in ties.items() if rows]
    return draw("widgets", "inspection", _measures(line), listed, _full_texts(line))


def name_values(values: Sequence[Any]) -> str:
    return ", ".join(map(show_value, values[:5]))


def _measures(line: Line) -> dict[str, Any]:
    measures: dict[str, Any] = {"verdict": line.badge.label.lower() if line.badge else "context, not judged"}
    measures["similarity"] = line.row.get("similarity")
    if line.step is not None and line.expected:
        sides = step_text(line.step), " ".join(map(step_text, line.expected.values()))
        known = "rougeL" in line.details or max(map(len, sides)) > _LONGEST_MEASURED
        scores = line.details if known else rouge(*sides)
        measures |= {label: scores.get(key) for key, label in ROUGE_NAMES.items()}
    if is_call(line.step):
        measures |= {"seconds": line.step.get("duration"), "tokens": line.step.get("tokens")}
    kinds = dict.fromkeys(f"{spoken(finding['kind'])} ({finding['severity']})" for finding in line.findings)
    measures |= {"findings": ", ".join(kinds) or None, "settled by": line.details.get("settled_by")}
    return {name: value for name, value in measures.items() if value is not None}


def _full_texts(line: Line) -> dict[str, str]:
    """Whatever the diff's own row may have shortened."""
    sides = [("", line.step), *((f" of reference step {index + 1}", step) for index, step in line.expected.items())]
    texts = {}
    for owner, step in sides:
        if is_call(step):
            texts[f"Arguments{owner}"] = _arguments(step)
        elif step is not None and (role_of(step) or len(step_text(step)) > ROOMY.judged):
            texts[f"Text{owner}"] = step_text(step)
    if is_call(line.step):
        outputs = {"Output": line.step.get("output"), "Error": line.step.get("error")}
        texts |= {title: as_text(value) for title, value in outputs.items() if value is not None}
    return {title: clip(text, _LONGEST_TEXT) for title, text in texts.items() if text}


def _arguments(call: Any) -> str:
    if call.get("args") is None:
        return str(call.get("raw_args") or "")
    return "\n".join(f"{key}: {as_json(value)}" for key, value in sorted(call["args"].items()))


def call_checks(line: Line) -> list[Check]:
    """The dimensions that `tool_calls` gave a call or else, read off its row, how it compares with the reference."""
    if "dimensions" in line.details:
        return dimensions(line.details)
    reasons = {
        "Tool": "The reference has no such call here." if line.verdict == "extra" else None,
        "Arguments": "; ".join(map(_difference, line.differences)),
        "Order": "The reference puts it elsewhere." if line.verdict == "out_of_order" else None,
        "Result": as_text(line.step.get("error") or line.step.get("output")) if line.failed else None,
    }
    judged = (
        reasons if line.expected else ("Tool", "Result") if line.verdict == "extra" and line.blocks else ("Result",)
    )
    fault = "unsure" if line.verdict == "unsure" else "fail" if line.blocks else "concern"
    return [
        Check(check_badge(fault if reasons[name] else "pass"), name, clip(reasons[name] or "", 400)) for name in judged
    ]


def _difference(difference: Mapping[str, Any]) -> str:
    name = difference.get("path") or spoken(difference["kind"])
    if difference["kind"] in ("missing_argument", "extra_argument"):
        return f"{name} is {'missing' if difference['kind'] == 'missing_argument' else 'not in the reference'}"
    return f"{name} is {show_value(difference['predicted'])}, expected {show_value(difference['expected'])}"
