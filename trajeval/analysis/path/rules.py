"""The rules of a spec as typed data, checked as they are read."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from trajeval.analysis.path.conditions import WHOLE, check_condition
from trajeval.model import Severity
from trajeval.model.choices import choices_of, nearest, unknown

_COMMON_KEYS = ("description", "severity", "blocking", "when", "unless")
_OWN_KEYS = {
    "require": (),
    "forbid": ("same",),
    "allow": (),
    "before": ("same",),
    "followed_by": ("same",),
    "count": ("min", "max", "same"),
    "judge": (),
}
_RULE_KEYS = (*_OWN_KEYS, *_COMMON_KEYS, "same", "min", "max")
_SPEAKERS = ("user", "assistant")
_PATTERN_KEYS = ("tool", "name", "args", "output", "succeeded", *_SPEAKERS)


class Pattern(Struct, frozen=True):
    """Calls by name, arguments and output; or, with a `speaker`, turns that say one of the `names`."""

    names: tuple[str, ...]
    args: dict[str, Any] = {}
    output: dict[str, Any] = {}
    succeeded: bool | None = None
    speaker: str | None = None


type Selector = tuple[Pattern, ...]


class Rule(Struct, frozen=True):
    """One rule. A selector picks the steps that fit any of its patterns.

    Attributes:
        selectors: Two for `before` and `followed_by`, else one.
        same: Pairs of fields, on the first call and on the second, that must hold one value.
    """

    kind: str
    wording: str
    selectors: tuple[Selector, ...]
    severity: Severity
    blocking: bool
    when: Selector = ()
    unless: Selector = ()
    same: tuple[tuple[str, str], ...] = ()
    least: int = 0
    most: int | None = None
    clause: str = ""


def read_rules(data: Any, tool_names: list[str], only_these: bool = False) -> list[Rule]:
    """Read a list of rules. A tool's name that is nearly one of `tool_names` is taken for a slip and refused."""
    if not isinstance(data, list) or not data:
        raise ValueError(f"expected a list of at least one rule, or the path of a YAML file, not {data!r}.")
    rules = []
    for number, written in enumerate(data, 1):
        try:
            rules.append(_read_rule(written))
            for name in _tool_names(rules[-1]):
                if name not in tool_names and "*" not in name and (only_these or nearest(name, tool_names, 0.85)):
                    raise unknown("tool", name, tool_names)
        except ValueError as error:
            raise ValueError(f"rule {number}: {error}") from None
    return rules


def describe(selector: Selector) -> str:
    """A selector in words."""
    return " or ".join(map(_describe_pattern, selector))


def _describe_pattern(pattern: Pattern) -> str:
    if pattern.speaker:
        return f"the {pattern.speaker} saying {' or '.join(map(repr, pattern.names))}"
    parts = [" or ".join(pattern.names)]
    for lead, fields in (("with", pattern.args), ("returning", pattern.output)):
        shown = [f"{path} {msgspec.json.encode(condition).decode()}" for path, condition in fields.items()]
        parts += [lead, ", ".join(shown).removeprefix(f"{WHOLE} ")] if fields else []
    return " ".join(parts) + (" (failing)" if pattern.succeeded is False else "")


def _tool_names(rule: Rule) -> Iterator[str]:
    for selector in (*rule.selectors, rule.when, rule.unless):
        yield from (name for pattern in selector if not pattern.speaker for name in pattern.names)


def _read_rule(written: Any) -> Rule:
    kind = _kind_of(written)
    severity = written.get("severity", "high")
    if severity not in choices_of(Severity):
        raise unknown("severity", severity, choices_of(Severity))
    blocking = written.get("blocking", severity in ("high", "critical"))
    if not isinstance(blocking, bool):
        raise ValueError(f"'blocking' must be true or false, not {blocking!r}.")
    least, most = _read_limits(written) if kind == "count" else (0, None)
    rule = Rule(
        kind,
        _text(written["description"], "description") if "description" in written else "",
        _read_subjects(kind, written[kind]),
        severity,
        blocking,
        when=_read_selector(written["when"]) if "when" in written else (),
        unless=_read_selector(written["unless"]) if "unless" in written else (),
        same=_read_same(written["same"]) if "same" in written else (),
        least=least,
        most=most,
        clause=_text(written[kind], kind) if kind == "judge" else "",
    )
    if kind == "forbid" and rule.same and not (rule.when or rule.unless):
        raise ValueError("'same' ties a forbidden call to its 'when' or 'unless', and this rule has neither.")
    return rule if rule.wording else msgspec.structs.replace(rule, wording=_word(rule))


def _kind_of(written: Any) -> str:
    if not isinstance(written, Mapping):
        raise ValueError(f"A rule is a mapping such as {{'require': 'tool'}}, not {written!r}.")
    for key in written:
        if key not in _RULE_KEYS:
            raise unknown("rule key", key, _RULE_KEYS)
    kinds = [kind for kind in _OWN_KEYS if kind in written]
    if len(kinds) != 1:
        raise ValueError(f"A rule needs exactly one of {', '.join(_OWN_KEYS)}; this one has {', '.join(written)}.")
    for key in written:
        if key not in (kinds[0], *_COMMON_KEYS, *_OWN_KEYS[kinds[0]]):
            raise ValueError(f"{key!r} does not go with {kinds[0]!r}.")
    return kinds[0]


def _read_subjects(kind: str, subject: Any) -> tuple[Selector, ...]:
    if kind == "judge" or (kind == "allow" and subject == []):
        return ((),)
    if kind not in ("before", "followed_by"):
        return (_read_selector(subject),)
    if not isinstance(subject, list) or len(subject) != 2:
        raise ValueError(f"{kind!r} takes a list of two, the earlier step and the later, not {subject!r}.")
    return tuple(map(_read_selector, subject))


def _read_selector(written: Any) -> Selector:
    if isinstance(written, list) and written:
        return tuple(pattern for choice in written for pattern in _read_selector(choice))
    if not isinstance(written, Mapping):
        return (Pattern((_text(written, "A tool's name"),)),)
    for key in written:
        if key not in _PATTERN_KEYS:
            raise unknown("key of a step", key, _PATTERN_KEYS)
    if speaker := next((speaker for speaker in _SPEAKERS if speaker in written), None):
        if len(written) > 1:
            raise ValueError(f"{speaker!r} picks a turn, so it stands alone; this step has {', '.join(written)}.")
        return (Pattern(_texts(written[speaker], speaker), speaker=speaker),)
    succeeded, output = written.get("succeeded"), written.get("output", {})
    if not written or not isinstance(succeeded, bool | None):
        raise ValueError(f"A step needs a 'tool', and 'succeeded' is true or false; got {written!r}.")
    if not isinstance(output, Mapping):
        output = {WHOLE: {"contains": output} if isinstance(output, str) else output}
    names = _texts(written.get("tool", written.get("name", "*")), "tool")
    return (Pattern(names, _read_fields(written.get("args", {})), _read_fields(output), succeeded),)


def _read_fields(fields: Any) -> dict[str, Any]:
    if not isinstance(fields, Mapping):
        raise ValueError(f"'args' must map each argument to a value or a condition, not {fields!r}.")
    for condition in fields.values():
        check_condition(condition)
    return dict(fields)


def _read_same(same: Any) -> tuple[tuple[str, str], ...]:
    if isinstance(same, Mapping):
        return tuple((first, _text(second, "same")) for first, second in same.items())
    return tuple((field, field) for field in _texts(same, "same"))


def _read_limits(written: Mapping[str, Any]) -> tuple[int, int | None]:
    limits = {key: written[key] for key in ("min", "max") if key in written}
    if not limits or any(type(limit) is not int or limit < 0 for limit in limits.values()):
        raise ValueError(f"'count' needs a 'max' or a 'min', each a whole number from 0; got {limits or 'neither'}.")
    if limits.get("min", 0) > limits.get("max", float("inf")):
        raise ValueError(f"No count is at least {limits['min']} and at most {limits['max']}.")
    if "min" in limits and "same" in written:
        raise ValueError("'same' goes with 'max' only.")
    return limits.get("min", 0), limits.get("max")


def _text(value: Any, what: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{what} must be text, not {value!r}. In YAML, put quotes around yes, no and numbers.")
    return value.strip()


def _texts(value: Any, what: str) -> tuple[str, ...]:
    return tuple(_text(item, what) for item in (value if isinstance(value, list) and value else [value]))


def _word(rule: Rule) -> str:
    first, last = describe(rule.selectors[0]), describe(rule.selectors[-1])
    limits = [f"at least {rule.least}"] * bool(rule.least) + [f"at most {rule.most}"] * (rule.most is not None)
    wording = {
        "require": f"{first} is required",
        "forbid": f"{first} is forbidden",
        "allow": f"Only {first} may be called" if first else "No tool may be called",
        "before": f"{first} must come before {last}",
        "followed_by": f"{first} must be followed by {last}",
        "count": f"Calls of {first} must number {' and '.join(limits) or 'at least 0'}",
        "judge": rule.clause,
    }[rule.kind]
    if rule.same:
        wording += f", for the same {' and '.join(second for _, second in rule.same)}"
    for lead, selector in (("given", rule.when), ("except given", rule.unless)):
        wording += f", {lead} {describe(selector)}" if selector else ""
    return wording
