"""What a call is: a read or a write, a success or a failure."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Literal

import msgspec

from trajeval.analysis.calls.effects import shows_read, shows_write
from trajeval.model import Call, Tool

type CallRole = Literal["read", "write", "scratch", "handoff"]

READING_WORDS = frozenset(
    "get list search find read fetch lookup look retrieve retriever count query view show describe browse inspect "
    "check verify validate grep glob ls cat peek preview calculator".split()
)
WRITING_WORDS = frozenset(
    "add append apply approve archive assign buy cancel charge checkin checkout clear close commit create delete "
    "deploy destroy disable drop edit enable erase exec execute forward grant insert install kill mark merge modify "
    "move notify overwrite patch pay publish purge push put remove rename replace reply reserve reset restart revoke "
    "run save send set start stop submit sync truncate update upload upsert wipe write "
    "decrement evict flush increment invalidate prune rebuild refresh reorder restore revert rotate subscribe "
    "terminate uninstall unsubscribe withdraw".split()
)
ACTION_WORDS = (WRITING_WORDS - {"run", "exec", "execute"}) | frozenset(
    """book refund transfer issue schedule change post make place invite process register ship return exchange upgrade
    escalate deposit sell rebook reschedule turn lock unlock checkout""".split()
)
SCRATCH_TOOLS = frozenset({"think", "calculate"})
# A name that opens with such a verb acts on such a thing: share_list is no lookup, though share_price_lookup is.
_OPENING_VERBS = frozenset(
    """accept adjust attach cash change clone combine complete copy deposit detach discard dismiss duplicate empty
    export follow hide import invite join leave lock make mute pin print reject resend share shuffle sign split trash
    unfollow unlock unpin unshare void""".split()
)
_READING_NOUNS = frozenset("list view check count query search preview".split())

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HANDOFF = re.compile(r"transfer_to_(?:\w*_)?agents?", re.I)
_ERROR_START = re.compile(
    r"""\s*+(?:(?:\w*(?:error|exception)|fail(?:ed|ure)|fatal)\s*+(?:[:(!]|\d{3,5}\b(?![-/]\d)|$)
        (?!\s*+(?:0|none)\s*+(?:[,;\n]|$))
    |npm\s(?:err!|error\s)|error\sfrom\s|(?-i:FAILED)\s\S{1,150}?::|(?:unauthori[sz]ed|forbidden)\s*+(?:[:.]|$)
    |(?:command\s|process\s)?exited\swith\s(?:exit\s)?(?:code|status)\s[1-9]
    |error\s(?:-|while\s|occurred|(?:in|when|\w+ing)\b[^.:\n]{0,80}:)|traceback\s\(|an?\s(?:unexpected\s)?error\s(?:has\s)?occurred
    |failed\sto\s|unable\sto\s|could\snot\s|(?:http\s)?[45]\d\d\s(?:bad|unauth|forbid|not|too|internal|service|gateway)
    |\{\s*+["']error["']\s*+:\s*+(?!null|none|false|""|''|\[\]|\{\}|0))""",
    re.I | re.X,
)
_SHORT_ERROR = re.compile(
    r"^(?:(?:invalid|missing)\s(?!\w+ \w+ed: \d)|insufficient\s)|\bno such (?:file|table|column|host)\b"
    r"|(?:^|: )(?:connection refused|(?:rate limit|quota) exceeded)\b"
    r"|\bnot (?:found|provided|valid|a valid|allowed|permitted|authori[sz]ed)\b"
    r"|\b(?:is invalid|must be one of|does not exist|timed out|(?:permission|access) denied)\b",
    re.I,
)
_STATUS_KEY = re.compile(r'"(?:error|isError|is_error|success|ok|exit_code|exitCode|returncode)"')
# Each status, with how a call that asks for it would begin to spell it.
_REFUSALS = {"failed": "fail", "failure": "fail", "declined": "declin", "rejected": "reject", "denied": "den[yi]"}
_TOLD_STATUS = re.compile(
    rf"(?!no\b|none|nothing|zero)(?:[a-z]{{1,30}} ){{0,3}}({'|'.join(_REFUSALS)})(?:[.!]|: (?!\d)|$)", re.I
)
_SHORT_ERROR_LENGTH = 200
# The list of choices in a refusal does not make its sentence a long one.
_FIRST_SENTENCE = re.compile(r"\.\s|\n|(?<=must be one of)")
_NOTHING = re.compile(r"\s*(?:\[\s*\]|\{\s*\}|null|none|no [\w ]{0,40}?(?:found|results?|matches)\b.{0,80})?\s*", re.I)


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """The words of a tool or argument name, in snake or camel case."""
    return tuple(word.lower() for word in _NAME_WORD.findall(name))


def _own_name(name: str) -> str:
    """Without the server or module that the tool belongs to."""
    return re.split(r"[.:/]|__", name)[-1]


@lru_cache(maxsize=4096)
def _own_words(name: str) -> tuple[str, ...]:
    return name_words(_own_name(name))


@lru_cache(maxsize=4096)
def _guess_role(name: str) -> CallRole:
    own_name = _own_name(name)
    if own_name.lower() in SCRATCH_TOOLS:
        return "scratch"
    if _HANDOFF.fullmatch(own_name):
        return "handoff"
    words = name_words(own_name)
    if READING_WORDS.isdisjoint(words) or words[:2] in (("check", "in"), ("check", "out")):
        return "write"
    if words[0] in _OPENING_VERBS and _READING_NOUNS.issuperset(READING_WORDS.intersection(words)):
        return "write"
    # After a reading verb, "run" or "commit" is a noun (get_run, list_commit_files) unless a conjunction joins it.
    if words[0] in READING_WORDS and {"and", "or", "then"}.isdisjoint(words):
        return "write" if {"replace", "delete", "remove", "update", "write"}.intersection(words) else "read"
    if WRITING_WORDS.isdisjoint(words) and {"and", "or", "then"}.isdisjoint(words):
        return "read"
    return "read" if READING_WORDS.issuperset(_verbs(words)) else "write"


def _verbs(words: tuple[str, ...]) -> list[str]:
    """The first word, and each one after a conjunction."""
    return [word for index, word in enumerate(words) if index == 0 or words[index - 1] in ("and", "or", "then")]


def _writes_by_arguments(call: Call) -> bool:
    return shows_write(_own_words(call.name), call.args or {})


def _reports_failure(output: dict[str, Any]) -> bool:
    exit_code = output.get("exit_code", output.get("exitCode", output.get("returncode")))
    return (
        bool(output.get("error") or output.get("isError") or output.get("is_error"))
        or output.get("status") == "error"
        or output.get("success", output.get("ok")) is False
        or (type(exit_code) is int and exit_code != 0)
    )


def _json_object(text: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(text, type=dict)
    except msgspec.DecodeError, RecursionError, UnicodeError:
        return {}


def _is_refused(call: Call) -> bool:
    """Whether an action's result has a failing status. From a lookup, that would describe the thing looked up."""
    words, output = _own_words(call.name), call.output
    if ACTION_WORDS.isdisjoint(words) or "status" in words:
        return False
    if isinstance(output, str) and (told := _TOLD_STATUS.match(output)):
        output = {"status": told[1]}
    elif isinstance(output, str) and ('"status' in output or '"errors"' in output):
        output = _json_object(output)
    if not isinstance(output, dict):
        return False
    if output.get("errors") and sum(map(bool, output.values())) == 1:
        return True
    status = output.get("status_code", output.get("statusCode", output.get("status")))
    if type(status) is int:
        return 400 <= status < 600
    asking = _REFUSALS.get(status.lower()) if isinstance(status, str) else None
    return asking is not None and not re.search(rf"(?<![a-z])(?:{asking})", f"{words} {call.args}".lower())


def looks_like_error(output: Any) -> bool:
    """Whether a tool's output is plainly an error."""
    if isinstance(output, dict):
        return _reports_failure(output)
    if not isinstance(output, str):
        return False
    if _ERROR_START.match(output, 0, _SHORT_ERROR_LENGTH):
        return True
    if output.lstrip()[:1] in "[{":
        # JSON that breaks off in undecodable bytes is a malformed payload.
        has_status = _STATUS_KEY.search(output) is not None
        return output.endswith("\ufffd") or (has_status and _reports_failure(_json_object(output)))
    if len(output) > _SHORT_ERROR_LENGTH:
        return False
    opening = _FIRST_SENTENCE.split(output, 1)[0]
    return len(opening.split()) <= 12 and _SHORT_ERROR.search(opening) is not None


class Catalog:
    """Answers from the user's options and tool definitions, and guesses from the name where they are silent."""

    def __init__(
        self,
        tools: Iterable[Tool] = (),
        read_only: Iterable[str] = (),
        is_error: Callable[[Any], bool] | None = None,
    ) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.read_only = frozenset(read_only)
        self.is_error = is_error or looks_like_error

    def with_tools(self, tools: Iterable[Tool]) -> Catalog:
        """This catalog, with `tools` filling its gaps."""
        return Catalog([*tools, *self.tools.values()], self.read_only, self.is_error)

    def stated_read_only(self, call: Call) -> bool | None:
        """What the options, the definitions or the trace say; `None` leaves it to a guess."""
        if call.name in self.read_only:
            return True
        tool = self.tools.get(call.name)
        return call.read_only if tool is None or tool.read_only is None else tool.read_only

    def role(self, call: Call) -> CallRole:
        guess, stated = _guess_role(call.name), self.stated_read_only(call)
        if stated is None and guess == "read" and _writes_by_arguments(call):
            return "write"
        if stated is None and guess == "write" and shows_read(_own_words(call.name), call.args or {}):
            return "read"
        if stated is None or guess == "handoff" or (stated and guess == "scratch"):
            return guess
        return "read" if stated else "write"

    def is_guessed(self, call: Call) -> bool:
        """Whether only its name tells what a call does."""
        return self.stated_read_only(call) is None and not _writes_by_arguments(call)

    def changes_state(self, call: Call) -> bool:
        return self.role(call) == "write"

    def failure(self, call: Call) -> str | None:
        """Why the call failed, or `None` if nothing says that it did."""
        if call.error is not None:
            return call.error
        if call.output is not None and self.is_error(call.output):
            return str(call.output)
        if self.is_error is looks_like_error and _is_refused(call) and self.changes_state(call):
            return str(call.output)
        return None if call.raw_args is None else "its arguments do not parse"

    def is_empty(self, call: Call) -> bool:
        """Whether the call returned, and returned nothing."""
        output = call.output
        if isinstance(output, str):
            return len(output) <= _SHORT_ERROR_LENGTH and _NOTHING.fullmatch(output) is not None
        return output in ([], {})

    def defaults(self, name: str) -> dict[str, Any]:
        """The default of each argument that has one in the tool's schema."""
        return {key: spec["default"] for key, spec in self._properties(name).items() if "default" in spec}

    def is_enumerated(self, name: str, argument: str) -> bool:
        """Whether the tool's schema lists the values that an argument may take."""
        return "enum" in self._properties(name).get(argument, ())

    def _properties(self, name: str) -> dict[str, dict[str, Any]]:
        tool = self.tools.get(name)
        properties = (tool.parameters or {}).get("properties") if tool else None
        if not isinstance(properties, dict):
            return {}
        return {key: spec for key, spec in properties.items() if isinstance(spec, dict)}
