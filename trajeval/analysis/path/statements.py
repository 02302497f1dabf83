"""What a reply states: its checkable values, and how each sentence frames them. The cues are English."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct

from trajeval.analysis.prose.moments import DATE, TIME, Moment, read_date, read_time
from trajeval.analysis.prose.numbers import Number, find_numbers
from trajeval.analysis.prose.units import Unit, find_unit

_RECORDS = (
    r"(?:records?|system|database|knowledge base|kb|polic(?:y|ies)|search(?:es)?|results?|lookup|logs?|docs?|data|crm"
    r"|document(?:s|ation)?|files?|reports?|handbook|manual|faq|articles?|api|output|tracking|calendar|website)"
)
# The agent says that it consulted something.
SOURCED = re.compile(
    rf"""\baccording\ to\b(?!\ (?:you|me|my|what)\b) | \b(?:based\ on|per)\ (?:the|our|your|my)\ (?:\w+\ ){{0,2}}{_RECORDS}\b
    | \b{_RECORDS}\ (?:shows?|says?|states?|indicates?|confirms?|lists?|returned|showed|reports)\b
    | \b(?:i|we)(?:['’]ve|\ have)?(?:\ just|\ also)?\ (?:checked|looked(?:\ \w+)?\ (?:up|at|into)|verified|searched
        |found|retrieved|located|pulled\ up|queried|ran|confirmed|reviewed)\b
    | \b(?:after|upon|having)\ (?:check|review|search|look)(?:ing|ed)\b | \bon\ (?:file|record)\b
    | \bin\ (?:our|the)\ (?:records|system|database|knowledge\ base)\b | \bsources?:""",
    re.I | re.X,
)
_PRESENTED = re.compile(r"\bhere(?: are| is|['’]s)\b.{0,60}\b(?:details|results|available|information|status)", re.I)
_NOT_ASSERTED = re.compile(
    r"""\b(?:assum\w+|suppos\w+|guess\w*|estimat\w+|hypothetical\w*|probabl[ey]|presumably|likely|perhaps|maybe|might
    |typically|usually|generally|normally|roughly\ speaking|would|for\ (?:example|instance)|such\ as|example
    |i\ (?:think|believe|expect|suggest|recommend|propose)|not\ (?:sure|certain)|from\ memory|unverified|placeholder
    |(?:could|can|have|did)(?:n['’]t|\ ?not)\ (?:verif|confirm|check)\w*|(?:may|could)\ (?:be|take|have|vary)
    |(?:i|we)(?:['’]ll|\ will|\ can|\ could|\ need)|let(?:\ me|['’]s)|you\ (?:could|should|may\ want)|consider)\b
    |\be\.g\.|^\W*(?:if|try|unless)\b|\?\W*$""",
    re.I | re.X,
)
NEGATIVE = re.compile(
    r"""n['’]t\b|\b(?:no|not|none|nothing|never|neither|nor|cannot|unable|without|zero|empty|lack\w*|unavailable
    |unfortunately|fail\w*|errors?|problems?|issues?\ (?:with|in|while|\w+ing)|an\ issue|trouble|invalid|unsuccessful\w*
    |time[d ]{0,2}outs?|denied|declined|rejected|refused|insufficient|missing|incorrect|wrong|difficult\w+|malformed
    |corrupt\w*|garbled|unreadable|incomplete|outage|offline|(?:is|are|was|be)\ down|try\ again|discrepancy|mistake)\b""",
    re.I | re.X,
)

_CODE = re.compile(r"```.*?(?:```|\Z)|^[ ]*\{[ ]*\n.*?(?:^\}|\Z)", re.S | re.M)
_BREAK = re.compile(
    r"\n|(?<=[.!?。])(?<!\b[A-Z]\.)(?<!\b[MD]r\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bp\.)(?<!\bNo\.)(?<!^\d\.)[ ]++(?![a-z\[(])",
    re.M,
)
_ITEM = re.compile(r"[ \t]*(?:[-*•|#]|\d{1,2}[.)][ ]|[\w ]{1,30}:[ ]\S)")
_HAS_VALUE = re.compile(r"[\d@/]")
_EXACT = re.compile(
    rf"""(?<![\w./@-])(?:(?P<marker>(?m:^)[ \t*#]*+\d{{1,2}}[.)][ ]|\[\d{{1,2}}\]|24/7|\d{{1,3}}[/]\d\d?\b(?![/]))
    | (?=[\dJFMASOND])(?:(?P<date>{DATE})(?![_\w]) | (?P<time>{TIME}))
    | (?P<identifier>(?:https?://|www\.)[^\s<>"()\[\]`*]{{0,2000}}[\w/]
      | \+?\(?\d{{1,3}}\)?(?:[-. ]\d{{3}}){{1,2}}[-.]\d{{4}}\b
      | (?=[\w.+/-]{{0,200}}?(?:[\d@]|/[\w.-]{{1,80}}\.[a-z]))\w[\w.+/@-]{{0,200}}(?<![./+-])))""",
    re.X,
)
_QUANTITY = re.compile(r"[\d.]+(?:[-/+x][\d.]+)*(?:-?[a-zA-Z]+(?:[-/][a-z]+)*)?")
_SERIAL = re.compile(r"0\d{3,}|\d{7,}|\d+(?:\.\d+){2,}|\d{3,}(?:-\d{3,})+(?<=\d{4})(?<!^\d{4}-\d{4})|\d[A-Z\d]{5,}")
_STANDARD = re.compile(r"(?:utf|sha|aes|rsa|iso|rfc|covid|base|int|uint|float|ipv|oauth|python|gpt|win|x)-?\d+", re.I)
_NAMED = re.compile(
    r"""(?:(?:[Nn]ame|[Pp]assenger|[Cc]ustomer|[Oo]wner|[Aa]uthor|[Aa]ssignee|[Mm]anager|[Cc]ontact|[Ss]ender|[Cc]arrier
        |[Rr]ecipient)s?(?:\**:\**|\ is)|(?:assigned|belongs)\ to|(?:written|signed|sent|owned|approved)\ by)
      \ \**(?P<name>[A-Z][a-z]+(?:\ [A-Z][a-z]+){1,2})\b
    | (?:titled|called|named|subject|says|reads|states):?\ ["“'](?P<title>[^"”'\n]{4,200})["”']""",
    re.X,
)
_UNIT_AFTER = re.compile(r"\**[ -]?(?:(?:business|working|calendar) )?(°?[A-Za-z]{1,12}\b|[€£%])")
_ORDINAL_LEAD = re.compile(r"\b(?:option|step|segment|leg|item|part|passenger|flight|#)\s?$", re.I)
_LONGEST_SENTENCE = 600


class Fact(Struct):
    """A checkable value, as written from `start` on."""

    kind: Literal["identifier", "date", "time", "number", "name"]
    text: str
    start: int
    readings: tuple[Moment, ...] = ()
    number: Number | None = None
    unit: Unit | None = None


class Statement:
    """The text of a reply, less any code in it."""

    def __init__(self, text: str) -> None:
        self.text = _CODE.sub(_blank, text) if "```" in text or "{" in text else text

    @cached_property
    def facts(self) -> list[Fact]:
        """In the order written."""
        facts = [
            Fact("name", match[group], match.start(group))
            for match in _NAMED.finditer(self.text)
            if (group := match.lastgroup)
        ]
        offset = 0
        for line in self.text.split("\n"):
            if _HAS_VALUE.search(line) or "ty" in line or "teen" in line:
                facts += _line_facts(line, offset)
            offset += len(line) + 1
        return sorted(facts, key=lambda fact: fact.start)

    def facts_between(self, start: int, end: int) -> list[Fact]:
        first, last = (bisect_left(self.facts, edge, key=lambda fact: fact.start) for edge in (start, end))
        return self.facts[first:last]

    @cached_property
    def starts(self) -> list[int]:
        return [0, *(match.end() for match in _BREAK.finditer(self.text)), len(self.text) + 1]

    def sentences(self) -> Iterator[tuple[int, str]]:
        """Each sentence or line, with its start."""
        for start, end in zip(self.starts, self.starts[1:], strict=False):
            if sentence := self.text[start : min(end, start + _LONGEST_SENTENCE)].strip():
                yield start, sentence

    def span(self, at: int) -> tuple[int, int]:
        """Where the sentence around a place begins and ends."""
        index = bisect_right(self.starts, at)
        reach = _LONGEST_SENTENCE // 2
        return max(self.starts[index - 1], at - reach), min(self.starts[index], at + reach)

    def sentence(self, at: int) -> str:
        return self.text[slice(*self.span(at))].strip()

    @cached_property
    def _lead_ins(self) -> dict[int, str]:
        """For each line of a list, the sentence that introduces the list."""
        leads, lead = {}, ""
        for start, sentence in self.sentences():
            if not _ITEM.match(sentence):
                lead = sentence if sentence.rstrip("*").endswith(":") else ""
            elif lead:
                leads[start] = lead
        return leads

    def frame(self, at: int) -> list[str]:
        """The sentence around a place, and the lead-in of its list."""
        return [self.sentence(at), self._lead_ins.get(self.span(at)[0], "")]

    def is_asserted(self, at: int) -> bool:
        """Whether a place is stated as so, and not asked, assumed, proposed or given as an example."""
        return not any(map(_NOT_ASSERTED.search, self.frame(at)))

    def is_sourced(self, at: int) -> bool:
        """Whether a place is presented as looked up."""
        return any(SOURCED.search(part) or _PRESENTED.search(part) for part in self.frame(at))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _line_facts(line: str, offset: int) -> list[Fact]:
    facts = []

    def take(match: re.Match[str]) -> str:
        written, start = match[0], offset + match.start()
        if match["date"]:
            facts.append(Fact("date", written.removesuffix("T"), start, read_date(written)))
        elif match["time"]:
            facts.append(Fact("time", written, start, read_time(written)))
        elif match["identifier"] and _QUANTITY.fullmatch(written) and not _SERIAL.fullmatch(written):
            return written
        elif match["identifier"] and _is_identifier(written):
            facts.append(Fact("identifier", written, start))
        return _blank(match)

    rest = _EXACT.sub(take, line)
    for number in find_numbers(rest):
        before, after = rest[max(number.start - 12, 0) : number.start], _UNIT_AFTER.match(rest, number.end)
        sign = find_unit(before[-1:]) if before[-1:] in ("$", "€", "£", "¥", "₹") else None
        unit = sign or (find_unit("%") if number.percent else after and find_unit(after[1])) or None
        # Small numbers in words are mostly figures of speech: "one moment", "the two of them".
        if number.spelling == "ordinal" or (number.spelling == "words" and (number.value < 13 or not unit)):
            continue
        if number.value < 10 and _ORDINAL_LEAD.search(before):
            continue
        start = number.start - bool(sign)
        end = after.end() if after and unit and not sign and not number.percent else number.end
        facts.append(Fact("number", line[start:end], offset + start, number=number, unit=unit))
    return facts


def _is_identifier(token: str) -> bool:
    """Whether a token is particular enough to have been looked up, unlike "2FA", "MP3" or "SHA256"."""
    if "@" in token or "/" in token:
        return "." in token
    return len(token) >= 5 and not _STANDARD.fullmatch(token)
