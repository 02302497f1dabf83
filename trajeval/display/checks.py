"""What evaluators put in `details`: rules, the dimensions of a call, a judge's opinion, and anything else."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from trajeval.display.verdicts import Badge, check_badge
from trajeval.display.words import ResultData, as_text, clip, name_steps, spoken, step_indices, table_cell

_MOST_CHECKS = 200
_QUOTE = Badge("❝", "Quote", "grey")


class Check(NamedTuple):
    badge: Badge
    name: str
    reason: str = ""

    @property
    def needs_attention(self) -> bool:
        return self.badge.tone not in ("green", "grey")


class Checklist(NamedTuple):
    title: str
    text: str
    checks: list[Check]


def _records(value: Any) -> list[Mapping[str, Any]]:
    """A user's own evaluator may put anything under these keys."""
    return [item for item in value[:_MOST_CHECKS] if isinstance(item, Mapping)] if isinstance(value, list) else []


def _check(record: Mapping[str, Any], name: str) -> Check:
    if record.get("verdict") is None and record.get("score") is not None:
        badge = Badge("≈", f"{record['score']} of 5", "grey")
    else:
        badge = check_badge(str(record.get("verdict") or "not_evaluated"))
    reason = str(record.get("reason") or "")
    if not reason and (steps := step_indices(record.get("steps"))):
        reason = f"See {name_steps(steps)}."
    return Check(badge, clip(name, 400), clip(reason, 700))


def dimensions(details: Mapping[str, Any]) -> list[Check]:
    """The checks of one call."""
    return [_check(record, spoken(name).capitalize()) for name, record in (details.get("dimensions") or {}).items()]


def checklists(result: ResultData, said_already: str) -> list[Checklist]:
    details = result.get("details") or {}
    lists = []
    if rules := [_check(rule, str(rule.get("rule"))) for rule in _records(details.get("rules"))]:
        lists.append(Checklist("Rules", "", sorted(rules, key=lambda check: not check.needs_attention)))
    if isinstance(judge := details.get("judge"), Mapping):
        lists.append(_opinion(judge, said_already))
    if isinstance(skipped := details.get("not_evaluated"), list):
        lists.append(Checklist("Not evaluated", "\n".join(map(str, skipped)), []))
    return [checklist for checklist in lists if checklist.text or checklist.checks]


def _opinion(judge: Mapping[str, Any], said_already: str) -> Checklist:
    checks = [_check(item, spoken(str(item.get("name"))).capitalize()) for item in _records(judge.get("criteria"))]
    checks += [_check(item, _place(item)) for item in _records(judge.get("steps"))]
    quotes = _records(judge.get("quotes"))
    checks += [Check(_QUOTE, _place(item), clip(str(item.get("quote")), 700)) for item in quotes]
    text = [part for key in ("error", "reasoning") if (part := str(judge.get(key) or "")) not in said_already]
    if judge.get("error") and (reply := str(judge.get("raw_reply") or "")) not in said_already:
        text.append(f"Its reply was: {clip(reply, 1000)}")
    title = "Judge" if judge.get("score") is None else f"Judge: {judge['score']} of 5"
    return Checklist(title, clip("\n".join(text), 4000), checks)


def _place(record: Mapping[str, Any]) -> str:
    return f"Step {step + 1}" if isinstance(step := record.get("step"), int) else ""


def metrics(result: ResultData) -> dict[str, str]:
    """Those that have a value come first."""
    ranked = sorted((result.get("metrics") or {}).items(), key=lambda item: item[1] is None)
    return {name: table_cell(value) for name, value in ranked[:_MOST_CHECKS]}


def small_print(result: ResultData) -> dict[str, str]:
    """The reasoning, the settings, and the details that have no place of their own."""
    details = {key: value for key, value in (result.get("details") or {}).items() if key != "not_evaluated"}
    if _records(details.get("rules")):
        del details["rules"]
    entries = {"reasoning": result.get("reasoning") or None, **(result.get("settings") or {}), **details}
    return {key: clip(as_text(value), 1500) for key, value in entries.items() if value not in (None, [], {})}
