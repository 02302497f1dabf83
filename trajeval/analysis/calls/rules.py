"""The `args=` option: how strictly the arguments of each tool compare."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from trajeval.model.choices import unknown

MODES = ("exact", "ignore", "subset", "superset")
RULES = ("ignore", "exact", "unordered", "casefold", "prose")

# A rule is one of RULES, a tolerance, or a function of the predicted and the expected value.
type Rule = str | float | Callable[[Any, Any], bool]
type ArgsOption = str | Mapping[str, Any] | None


class ToolRules(NamedTuple):
    """The rules for one tool.

    Attributes:
        mode: One of MODES, `auto` for exact but for prose and defaults, or a function of both sets of arguments.
        by_path: Keyed by dotted paths without list indices, or `*` for every argument.
    """

    mode: str | Callable[[Any, Any], bool]
    by_path: dict[str, Rule]

    @property
    def is_plain(self) -> bool:
        return self.mode in ("auto", "exact", "ignore") and not self.by_path

    @property
    def has_function(self) -> bool:
        return callable(self.mode) or any(map(callable, self.by_path.values()))


class ArgumentRules:
    """The checked form of `args=`."""

    def __init__(self, option: ArgsOption, default_mode: str) -> None:
        if option is None or isinstance(option, str):
            option = {} if option is None else {"*": option}
        if not isinstance(option, Mapping):
            raise ValueError(f"args must be one of {', '.join(MODES)}, or a dict of rules by tool, not {option!r}.")
        self._general = _read_tool("*", option.get("*", {}), ToolRules(default_mode, {}))
        self._by_tool = {name: _read_tool(name, rules, self._general) for name, rules in option.items()}

    def of(self, tool: str) -> ToolRules:
        return self._by_tool.get(tool, self._general)


def _read_tool(name: str, rules: Any, general: ToolRules) -> ToolRules:
    if isinstance(rules, Mapping):
        own = {str(path): _read_rule(rule, f"{name}.{path}") for path, rule in rules.items()}
        return ToolRules(general.mode, general.by_path | own)
    if not callable(rules) and rules not in MODES:
        raise unknown("value of args", rules, MODES)
    return ToolRules(rules, general.by_path)


def _read_rule(rule: Any, where: str) -> Rule:
    if isinstance(rule, Mapping) and rule:
        for key in rule.keys() - {"tolerance"}:
            raise unknown(f"rule for {where}", key, ["tolerance"])
        tolerance = rule["tolerance"]
        if isinstance(tolerance, bool) or not isinstance(tolerance, int | float) or not tolerance >= 0:
            raise ValueError(f"The tolerance for {where} must be a number from 0, not {tolerance!r}.")
        return float(tolerance)
    if not callable(rule) and rule not in RULES:
        raise unknown(f"rule for {where}", rule, [*RULES, '{"tolerance": 0.1}'])
    checked: Rule = rule
    return checked
