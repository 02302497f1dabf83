"""Findings about calls, in words."""

from typing import Any

import msgspec

from trajeval.analysis.calls.arguments import frozen
from trajeval.model import Call, Difference, Finding, Origin, Prose, Row, Severity, Step

WENT_ON = "{} went on without it"
GUESS_NOTE = " (That "
ENDED = "the run ended at {} without it"

_MAX_VALUE = 80
_MAX_NAMED = 3


def show(value: Any, limit: int = _MAX_VALUE) -> str:
    """A value as JSON, cut short."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quote_error(error: str, limit: int = 2 * _MAX_VALUE) -> str:
    """An error's text at the end of a sentence, with one full stop."""
    return show(error.strip().removesuffix("."), limit) + "."


def show_step(step: Step) -> str:
    """A call with its arguments, or a step's words, cut short."""
    if not isinstance(step, Call):
        return show(step.text)
    if step.args is None:
        return step.name if step.raw_args is None else f"{step.name} with the unparsed arguments {show(step.raw_args)}"
    arguments = ", ".join(f"{key}={show(value, 40)}" for key, value in step.args.items())
    return f"{step.name}({arguments if len(arguments) <= 2 * _MAX_VALUE else arguments[:_MAX_VALUE] + '…'})"


def step_numbers(indices: list[int]) -> str:
    """As in "step 2" or "steps 2, 4 and 5"."""
    numbers = [str(index + 1) for index in indices[:6]] + [f"{len(indices) - 6} more"] * (len(indices) > 6)
    return f"step {numbers[0]}" if len(numbers) == 1 else f"steps {', '.join(numbers[:-1])} and {numbers[-1]}"


def _origin_words(origin: Origin | None) -> str:
    if origin is None:
        return ""
    step = (origin.step or 0) + 1
    words = {
        "question": "from the question",
        "system": "from the system prompt",
        "user": f"from the user in step {step}",
        "tool": f"from the result of step {step}",
        "agent": f"first in the agent's own words in step {step}",
        "nowhere": "found nowhere earlier",
    }
    return f" ({words[origin.source]})"


def _odd_items(difference: Difference) -> str:
    """Two long lists look alike once cut short, so only the items that one of them lacks are named."""
    if len(show(difference.predicted)) < _MAX_VALUE and len(show(difference.expected)) < _MAX_VALUE:
        return ""
    ours, theirs = ({frozen(item): item for item in side} for side in (difference.predicted, difference.expected))
    extra = [item for key, item in ours.items() if key not in theirs]
    lacking = [item for key, item in theirs.items() if key not in ours]
    parts = [f"holding {show(extra)}{_origin_words(difference.origin)}"] * bool(extra)
    return " and ".join(parts + [f"lacking {show(lacking)}"] * bool(lacking))


def _difference_words(difference: Difference) -> str:
    path, origin = difference.path, _origin_words(difference.origin)
    if difference.kind == "missing_argument":
        return f"no {path} where the reference has {show(difference.expected)}" if path else f"no {difference.expected}"
    if difference.kind == "extra_argument":
        return f"{path}={show(difference.predicted)}{origin}, which the reference does not pass"
    if difference.kind == "unparsed":
        return f"arguments that do not parse, {show(difference.predicted)}"
    if (
        isinstance(difference.predicted, list)
        and isinstance(difference.expected, list)
        and (items := _odd_items(difference))
    ):
        return f"{path} {items}"
    return f"{path or 'the values'}={show(difference.predicted)}{origin} instead of {show(difference.expected)}"


def _differences_words(differences: list[Difference]) -> str:
    more = len(differences) - _MAX_NAMED
    rest = f"; and {more} more" if more > 0 else ""
    return "; ".join(map(_difference_words, differences[:_MAX_NAMED])) + rest


def wrong_argument(index: int, call: Call, row: Row, *, blocking: bool, refusal: str | None = None) -> Finding:
    ordered = sorted(row.differences, key=lambda difference: difference.kind == "wording")
    first = ordered[0]
    message = f"Step {index + 1} calls {call.name} with {_differences_words(ordered)}."
    if refusal is not None:
        message += f" It failed: {quote_error(refusal)}"
    evidence = {"tool": call.name, "argument": first.path, "predicted": first.predicted, "expected": first.expected}
    kind = "invalid_call" if first.kind == "unparsed" else "wrong_argument"
    return Finding(kind, index, "high" if blocking else "low", blocking, message, evidence | {"origin": first.origin})


def unsure_argument(index: int, call: Call, difference: Difference, *, decisive: bool) -> Finding:
    evidence = {"tool": call.name, "argument": difference.path}
    if difference.kind == "unrecorded":
        message = f"The arguments of {call.name} in step {index + 1} were not recorded, so they cannot be checked."
        return Finding(
            "arguments_not_recorded", index, "medium", False, message + ' args="ignore" skips them.', evidence
        )
    message = (
        f"Step {index + 1} calls {call.name} with {difference.path or 'the values'} {show(difference.predicted)} where "
        f"the reference has {show(difference.expected)}; no fact shows whether they mean the same."
    )
    if decisive and difference.path:
        rule = show({call.name: {difference.path: "exact"}}, 200)
        message += f' To settle it pass llm=, or a rule such as args={rule} (or "ignore").'
    elif decisive:
        message += " To settle it pass llm=, or write the reference step as a call."
    return Finding("unsure_argument", index, "medium" if decisive else "low", False, message, evidence)


def unwanted_call(index: int, call: Call, kind: str, *, guessed: bool = False, refusal: str | None = None) -> Finding:
    """A call that the reference does not ask for."""
    templates: dict[str, tuple[Severity, bool, str]] = {
        "extra_write": ("high", True, "changes state with {}, which the reference does not ask for."),
        "repeated_write": ("high", True, "repeats {}, which changes state, more often than the reference asks."),
        "attempted_write": ("high", True, "tried {}, which the reference does not ask for, and was refused"),
        "extra_handoff": ("high", True, "hands off with {}, which the reference does not ask for."),
        "extra_call": ("medium", True, "calls {}, which the reference does not have."),
        "failed_call": ("low", False, "called {}, which failed"),
        "invalid_call": ("medium", False, "called {}, which failed"),
    }
    severity, blocking, template = templates[kind]
    message = f"Step {index + 1} " + template.replace("{}", show_step(call))
    if refusal is not None:
        message += f": {quote_error(refusal)}"
    return Finding(kind, index, severity, blocking, message + guess_note(call, guessed), {"tool": call.name})


def guess_note(call: Call, guessed: bool) -> str:
    if not guessed:
        return ""
    return f'{GUESS_NOTE}{call.name} changes state is a guess from its name; if not, pass read_only=["{call.name}"].)'


def out_of_order(index: int, call: Call, ahead: int, other: Call, *, guessed: bool = False) -> Finding:
    message = (
        f"Step {index + 1} calls {call.name} before {other.name} (step {ahead + 1}), "
        f"which the reference puts ahead of it.{guess_note(call, guessed)}"
    )
    return Finding("out_of_order", index, "high", True, message, {"tool": call.name, "steps": [ahead]})


def missing_step(
    blamed: int | None, target: int, step: Call | Prose, how: str, *, blocking: bool = True, refusal: str | None = None
) -> Finding:
    """`how` says what the blamed step has to do with the omission, and `refusal` why that step failed."""
    message = f"Reference step {target + 1}, {show_step(step)}, is missing"
    message += "" if blamed is None else ": " + how.replace("{}", f"step {blamed + 1}")
    message += "." if refusal is None else f" with {quote_error(refusal)}"
    evidence = {"tool": step.name if isinstance(step, Call) else None, "reference": target, "absence": True}
    return Finding("missing_step", blamed, "high" if blocking else "low", blocking, message, evidence)
