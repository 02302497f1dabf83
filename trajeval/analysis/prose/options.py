"""Multiple choice: the options of a question, and what a text says of each."""

import re
from typing import Literal

type Stance = Literal["accepts", "rejects", "discusses"]

_OPTION = re.compile(r"(?:^[ \t*-]{0,8}|(?<=\s))(?:\(([A-Ja-j])\)|([A-Ja-j])\)|([A-J])[.:])\**\s", re.MULTILINE)
_LETTER = r"[(*\[]{0,3}(?-i:[A-J])(?![\w'’-])[)\]*]{0,3}"
_LETTERS = rf"{_LETTER}(?:(?:,?\s(?:and|or|nor)\s|\s?[,/&]\s?)(?:(?:choice|option)[ _]?)?{_LETTER}){{0,9}}"
_NAMED = re.compile(
    rf"""\b(?:choice|option|answer|alternative)s?(?:\\?_|[ ])(?P<named>{_LETTERS})
    | \b(?:answer|choice|option|solution)(?:[ ]is|[ ](?:would|must|should)[ ]be|:)[:\s]{{1,3}}
      (?P<stated>{_LETTERS})(?![ ](?!and|as|because|since|which|is)[a-z])
    | (?<![\w)])(?P<bracketed>\((?-i:[A-J])\))
    | ^[ *-]{{0,4}}(?P<listed>(?-i:[A-J]))(?=[:).][ ]|[ ](?:is|does|would|describes|states|says|suggests)[ ])""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
_ONLY_LETTERS = re.compile(
    rf"(?:(?:choice|option)s?[ _]?)?({_LETTERS})(?:[.:]?|(?:[.:]| -|(?<=\))| (?=\()) ?[^\W_]?.*)", re.I | re.S
)
_CAPITAL = re.compile(r"(?<![A-Za-z])[A-J](?![A-Za-z])")
_CLAUSE_END = re.compile(r"(?<=[.!?])\s+|\n+|;\s|,? (?=(?:but|while|whereas)\b)")
_EXCEPTION = re.compile(r"\b(?:not|except|least|false|incorrect)\b", re.IGNORECASE)
_FITTING = (
    r"(?:correct|right|true|valid|accurate|best|answer|likely|plausible|possible|appropriate|suitable|consistent)"
)
_REJECTS = re.compile(
    r"""\b(?:in(?:correct|valid|accurate|consistent|appropriate)|un(?:likely|true|related|suitable)|wrong|false
    |irrelevant|impossible|eliminat|exclud|discard|rul(?:e[sd]?|ing)(?:[ ]\w+)?[ ]out|less[ ]likely|contradict
    |(?:not|cannot|neither|none)\b)|n['’]t\b""",
    re.IGNORECASE | re.VERBOSE,
)
# An outright verdict outweighs a "not" in the reason given for it.
_VERDICT = re.compile(
    rf"""(?:\b(?:can)?not[ ]|n['’]t[ ]|\b(?:neither|none)\b.{{0,60}}?)?
      \b(?:is|are|be|seems?)(?:n['’]t)?[ ](?:\w+[ ]){{0,3}}?(?:in|un)?(?:{_FITTING}|wrong|false)\b
    | \b(?:correct|best|right)[ ](?:answer|choice|option)[ ]is(?:[ ]not)?""",
    re.IGNORECASE | re.VERBOSE,
)
_ACCEPTS = re.compile(
    rf"\b(?:{_FITTING}|correctly|accurately|solution:|match(?:es)?|corresponds?|closest|fits|aligns|choose|select|pick)(?!\w)",
    re.IGNORECASE,
)


def read_options(question: str | None) -> dict[str, str]:
    """Each option's text by its capital letter; empty unless the question lists at least A and B."""
    runs: list[list[re.Match[str]]] = []
    for mark in _OPTION.finditer(question or ""):
        place = ord(mark[mark.lastindex or 0].upper()) - ord("A")
        if place == 0:
            runs.append([mark])
        elif runs and place == len(runs[-1]):
            runs[-1].append(mark)
    marks = max(reversed(runs), key=len, default=[])
    if len(marks) < 2 or not question:
        return {}
    ends = [*(mark.start() for mark in marks[1:]), len(question)]
    return {
        chr(ord("A") + place): question[mark.end() : end].strip().partition("\n")[0].strip(" .,;")
        for place, (mark, end) in enumerate(zip(marks, ends, strict=True))
    }


def asks_for_exception(question: str) -> bool:
    """Whether the option that is sought is the false one, as in "All of these are true except"."""
    first = _OPTION.search(question)
    asking = split_clauses(question[: first.start()] if first else question)
    return bool(asking and _EXCEPTION.search(asking[-1]))


def bare_letters(answer: str) -> frozenset[str]:
    """The letters of an answer that is only a choice, such as "B", "(B) Paris" or "options A and C"."""
    match = _ONLY_LETTERS.fullmatch(answer.upper() if len(answer.strip("().")) == 1 else answer)
    if not match or " or " in match[1]:
        return frozenset()
    return frozenset(_CAPITAL.findall(match[1]))


def option_stances(text: str) -> dict[str, Stance]:
    """What a text says of each option that it names by letter. Its last word on an option counts."""
    stances: dict[str, Stance] = {}
    subject: list[str] = []
    for clause in split_clauses(text):
        named = [
            letter for match in _NAMED.finditer(clause) for letter in _CAPITAL.findall(match[match.lastgroup or 0])
        ]
        # "Option B says X. That is wrong." goes on about B.
        subject = named or subject
        stance = stance_of(clause) if subject else "discusses"
        for letter in subject:
            is_open = stances.get(letter, "discusses") == "discusses"
            if is_open or (stance != "discusses" and (named or _VERDICT.search(clause))):
                stances[letter] = stance
    return stances


def stance_of(clause: str) -> Stance:
    """Whether a clause speaks for or against its subject."""
    if verdict := _VERDICT.search(clause):
        clause = verdict[0]
    return "rejects" if _REJECTS.search(clause) else "accepts" if _ACCEPTS.search(clause) else "discusses"


def split_clauses(text: str) -> list[str]:
    """Sentences, cut again where they turn with "but" or "while"."""
    return [clause for clause in _CLAUSE_END.split(text) if clause]
