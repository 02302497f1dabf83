"""What a reply states: its sentences, how each is framed, and the values in them that can be checked."""

import re
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from trajeval.analysis.path import cues
from trajeval.analysis.prose.facts import read_terms
from trajeval.analysis.prose.moments import Moment
from trajeval.analysis.prose.terms import Term
from trajeval.analysis.prose.units import Unit, find_unit
from trajeval.analysis.prose.words import content_words, fold_accents

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
# The end of a range that has no month of its own: "3 to 7 July", "July 3-7".
DAY_RANGE = re.compile(
    rf"\b(\d\d?) ?(?:[-–]|to|and) ?(?=\d\d? {_MONTH})|(?P<dated>{_MONTH} \d\d?) ?(?:[-–]|to) ?(\d\d?)\b(?![:.]\d)"
)
# Code, and a call that the agent wrote out as text.
_CODE = re.compile(
    r"""```.*?(?:```|\Z)|(?<!`)`[^`\n=(]{0,80}[=(][^`\n]{0,200}`"""
    r"""|\{\s{0,20}"(?:action|tool|function)":.*?(?:\n\}|\Z)""",
    re.S,
)
_BREAK = re.compile(
    r"\n|(?<=[.!?。])(?<!\b[A-Z]\.)(?<!\b[MD]r\.)(?<!e\.g\.)(?<!i\.e\.)(?<!\bp\.)(?<!\bNo\.)(?<!^\d\.)"
    r"[ ]++(?![a-z\[(])",
    re.M,
)
# An overlong sentence is cut at a comma, else at a space, which bounds the work on each.
_PIECE = re.compile(r".{1,600}$|.{1,600}, |.{1,600} |.{1,600}")
_QUOTATION = re.compile(r"""(?<=\w )["“'][^"”\n]{3,300}?["”'](?!\w)""")
_ITEM = re.compile(r"[-*•|#]|\d{1,2}[.)][ ]|[\w ]{1,30}:[ ]\S")
_HAS_VALUE = re.compile(r"[\d@]|://|(?:ty|teen)\b")
# Digits that state nothing: list markers, citations, positions, status codes, and the 100 of a percentage.
_NO_VALUE = cues.cue(
    r"""^[ *#]*+\d{1,2}[.)] |\[\d{1,2}\]|(?<![\w/])\d{1,3}/\d\d?\b(?!/)
    |\b\d+[- ](?:digits?|bit|step|way|factor|character)\b|#\d\b|\blines? \d+(?:-\d+)?|\b[1-9]0'?s\b
    |(?-i:\b(?!ID|USD|EUR|GBP)[A-Z]{3,4} \d\d?\b(?![.,:/-]\d))
    |\b(?:option|step|segment|leg|item|part|passenger|flight|point|phase) #?\d\b(?![.,:-]\d)
    |\bhttp \d{3}(?:(?:,| or| and) \d{3})*|(?:[*×x]|\\times) ?100\b
    |\b(?:business|working|calendar) (?=day)|(?<=:\d\d:\d\d)[+-]\d\d:\d\d"""
)
# What `read_terms` would take apart: paths, and codes. A number that is a label cannot be calculated.
_OPAQUE = re.compile(
    r"(?<![\w./@:-])(?:(?=[\w./-]{0,200}?\d)[\w.-]{1,80}(?:/[\w.-]{1,80}){1,20}\.[a-z]{2,4}|\d[A-Z][A-Z\d]{4,}"
    r"|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b"
    r"|(?:(?<=ending in )|(?<=ID )|(?<=ID: )|(?<=#))\d{3,}\b(?![.,:-]\d)"
)
_HOURS_AND_MINUTES = re.compile(r"(?<=\d) ?h ?(\d\d?) ?m\b")
_STANDARD = re.compile(r"(?:utf|sha|aes|rsa|iso|rfc|covid|base|int|uint|float|ipv|oauth|python|gpt|win|x)-?\d+", re.I)
_NAME = r"(?!The |An? )[A-Z][a-z]+(?: [A-Z][a-z]+){1,2}\b"
_NAMED = re.compile(
    r"(?:\b(?i:name|passenger|customer|owner|author|assignee|manager|contact|sender|carrier|recipient|organi[sz]er"
    rf"|ceo|founder|director)s?(?:\**:\**| is| was)|\b(?:assigned|belongs|reports) to|\bby) \**({_NAME})"
    r"""|(?:titled|called|named|subject|says|reads|states):? ["“']([^"”'\n]{4,200})["”']"""
)
# Places are left out, as an agent may rightly spell out a code such as JFK, and so are headings and labels.
_TITLE = re.compile(
    r"\b(?i:in|at|of|to|from|via|origin|destination|route|location|city)\b[*: ]{1,6}(?:[A-Z]\w++[ ,]{0,2}){1,4}"
    r"|(?:(?<=[a-z,] )(?<!\ba )(?<!\ban )|(?<=^[-*•] )|(?<=^\d\. )|^(?=(?:\w+ ){2,3}(?:is|was|has|will|\w+ed)\b))"
    r"((?:[A-Z][a-z-]+ ){1,5}[A-Z][a-z]+)\b(?![*\w]*:| \(| [A-Z])"
    r"""|(?<=[\w,] )["“']([A-Za-z][\w-]*(?: [\w-]+){1,7})[.,]?["”'](?!\w)"""
)
_ROUGHLY = frozenset("about around approximately roughly nearly almost over under ~ ≈".split())
# After one of these, even a short code picks out one thing: "gate C14".
_LABELS = frozenset("gate seat room terminal platform flight bay aisle shelf locker rack order ticket invoice".split())
_SHORT_SENTENCE = 36


class Fact(Struct, frozen=True):
    """A checkable value: an `identifier`, `date`, `time`, `number`, `name`, or `title` (it only looks like a name).

    Attributes:
        value: A number's size, without its sign.
        slack: How far the true number may lie from `value`, given how it is rounded.
        is_result: It stands after an equals sign.
    """

    kind: str
    text: str
    readings: tuple[Moment, ...] = ()
    value: float = 0
    slack: float = 0
    unit: Unit | None = None
    is_result: bool = False

    @property
    def key(self) -> Hashable:
        return self.value if self.kind == "number" else self.readings or self.text

    @property
    def words(self) -> frozenset[str]:
        return content_words(fold_accents(self.text))

    @property
    def dimension(self) -> str | None:
        return self.unit.dimension if self.unit else None


class Sentence:
    """A sentence or a line. For an item of a list, `lead` is the sentence that introduces the list."""

    def __init__(self, text: str, lead: str = "") -> None:
        self.text, self.lead = text, lead

    @cached_property
    def words(self) -> frozenset[str]:
        return content_words(self.text)

    @cached_property
    def facts(self) -> list[Fact]:
        named = [Fact("name", name or title) for name, title in _NAMED.findall(self.text)]
        if not self.text.startswith("#"):
            titles = {name or quoted for name, quoted in _TITLE.findall(self.text)} - {"", *(one.text for one in named)}
            named += [Fact("title", title) for title in sorted(titles)]
        return named + ([*_values(self.text)] if _HAS_VALUE.search(self.text) else [])

    def has(self, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self.text) or (self.lead and cue.search(self.lead)))

    @cached_property
    def is_asserted(self) -> bool:
        own_words = (_QUOTATION.sub(" it ", text) for text in (self.text, self.lead))
        return not any(map(cues.NOT_ASSERTED.search, own_words)) and not cues.ILLUSTRATION.search(self.lead)

    @cached_property
    def is_sourced(self) -> bool:
        """Whether it is presented as looked up."""
        return self.has(cues.SOURCED) or self.has(cues.PRESENTED)

    @cached_property
    def is_negative(self) -> bool:
        return cues.is_negative(self.text)


def read_sentences(text: str) -> list[Sentence]:
    """The sentences of a text, less any code. All that follows "an example:" is part of the example."""
    sentences: list[Sentence] = []
    lead, is_example = "", False
    for line in filter(None, map(str.strip, _BREAK.split(_CODE.sub(" ", text)))):
        for piece in _PIECE.findall(line):
            if is_example or _ITEM.match(piece):
                sentences.append(Sentence(piece, lead))
                continue
            # "I looked it up." says nothing itself, and vouches for what comes next.
            last = sentences[-1].text if sentences else ""
            vouches = len(last) < _SHORT_SENTENCE and cues.SOURCED.match(last) and not _HAS_VALUE.search(last)
            sentences.append(Sentence(piece, last if vouches else ""))
            lead = piece if piece.rstrip("*").endswith(":") else ""
            is_example = cues.ILLUSTRATION.search(lead) is not None
    return sentences


def _values(text: str) -> Iterator[Fact]:
    yield from (Fact("identifier", token) for token in _OPAQUE.findall(text))
    text = _HOURS_AND_MINUTES.sub(r" h \1 min", _OPAQUE.sub(" ", text))
    terms = read_terms(_NO_VALUE.sub(" ", DAY_RANGE.sub(lambda days: days["dated"] or "", text)))
    for before, term in pairwise([Term("pause", "", ""), *terms]):
        if term.kind in ("date", "time"):
            yield Fact(term.kind, term.text, term.readings)
        elif term.kind == "identifier" and (_is_particular(term.text) or before.text.lower() in _LABELS):
            yield Fact("identifier", term.text)
        elif fact := _number(before, term):
            yield fact


def _number(before: Term, term: Term) -> Fact | None:
    number, unit = term.number, term.unit
    if number is None or number.spelling == "ordinal" or number.parts:
        return None
    # Small numbers in words are mostly figures of speech: "one moment", "the two of them".
    if number.spelling == "words" and (number.value < 13 or not unit):
        return None
    scale, unit = (1e6, None) if unit == find_unit("M") else (1, unit)  # Millions are likelier than molars.
    value, slack = abs(number.value) * scale, number.precision * scale / 2
    if before.kind == "comparison" and before.key != "=":
        slack = max(slack, value * (0.1 if value >= 1 else 1))
    elif before.text.lower() in _ROUGHLY:
        slack = max(slack, value * 0.05)
    return Fact("number", term.text, (), value, slack + 1e-9, unit, before.key in ("=", "≈"))


def _is_particular(token: str) -> bool:
    """Whether a token is particular enough to have been looked up, unlike "MP3", "SHA256" or "package.json"."""
    if "@" in token or "/" in token:
        return True
    return len(token) >= 5 and any(map(str.isdigit, token)) and not _STANDARD.fullmatch(token)
