"""What the arguments show that a call does, where one tool runs whatever it is given."""

import re
from typing import Any

_SQL_TOOL_WORDS = frozenset("query sql sqlite mysql psql postgres".split())
_NEUTRAL_WORDS = _SQL_TOOL_WORDS | frozenset("run exec execute db database statement raw tool".split())
_WRITING_METHODS = ("POST", "PUT", "PATCH", "DELETE")

_QUOTED_OR_COMMENT = re.compile(r"""'[^']*+'|"[^"]*+"|(--[^\n]*+|/\*.*?(?:\*/|\Z))""", re.S)
_CHANGE = r"""(?:(?:insert|replace|merge)\s++(?:(?:or\s++\w++|ignore)\s++)?into|delete\s++from
    |update\s++(?:\S{1,200}+\s++){1,3}?set)\s"""
_SQL_WRITE = re.compile(
    rf"""\s*+(?:{_CHANGE}|(?:with|explain\s++analyze)\s.*?\b{_CHANGE}
    |(?:drop|create|alter|truncate)\s++(?:(?:or\s++replace|unique|temp|temporary|materialized)\s++)?
        (?:table|index|database|schema|view|trigger|sequence)\s
    |(?:drop|alter)\s++(?:user|role|function)\s|truncate\s++\S++\s*+(?:cascade|$)
    |(?:grant|revoke)\s++(?:all|select|insert|update|delete)\b)""",
    re.I | re.X | re.S,
)
_SQL_READ = re.compile(r"\s*+(?:(?:explain\s++)?(?:select|with)|show|describe)\s", re.I)
# A backslash or a dollar sign may quote in a way that hides a second statement.
_SQL_DOUBT = re.compile(r"\b(?:into|insert|update|delete|merge)\b|\\|\$(?!\d)|/\*!", re.I)
_BEFORE_BRACKET = re.compile(r"\b(\w++)\s*+\(")
# Any other function may change something, as setval and pg_terminate_backend do.
_HARMLESS = frozenset(
    """select from join on using where and or not in exists any all as by over filter having when then else union
    distinct count sum avg min max round abs coalesce nullif ifnull cast lower upper length trim substr substring
    concat date year month now extract date_trunc strftime rank dense_rank row_number lag lead""".split()
)


def shows_write(words: tuple[str, ...], args: dict[str, Any]) -> bool:
    """Whether a tool, with these words in its name, is given an SQL statement or an HTTP method that writes."""
    if "url" in args and str(args.get("method")).upper() in _WRITING_METHODS:
        return "search" not in words
    if "query" not in words and not _only_runs_sql(words):
        return False
    return any(_SQL_WRITE.match(one) for text in args.values() if isinstance(text, str) for one in _statements(text))


def shows_read(words: tuple[str, ...], args: dict[str, Any]) -> bool:
    """Whether a tool that only runs SQL is given nothing but statements that plainly read."""
    if not _only_runs_sql(words):
        return False
    # A single word names a database or a format.
    texts = [value for value in args.values() if isinstance(value, str) and len(value.split(maxsplit=1)) > 1]
    return (
        bool(texts) and not any(isinstance(value, list | dict) for value in args.values()) and all(map(_reads, texts))
    )


def _only_runs_sql(words: tuple[str, ...]) -> bool:
    return not _SQL_TOOL_WORDS.isdisjoint(words) and _NEUTRAL_WORDS.issuperset(words)


def _reads(text: str) -> bool:
    return not _SQL_DOUBT.search(text) and all(
        _SQL_READ.match(one) and _HARMLESS.issuperset(_BEFORE_BRACKET.findall(one.lower())) for one in _statements(text)
    )


def _statements(text: str) -> list[str]:
    """Without their comments, and with a placeholder for whatever is quoted."""
    bare = _QUOTED_OR_COMMENT.sub(lambda match: " " if match[1] else "_", text)
    # Dialects differ on whether a backslash escapes a quote, so then the text also counts as written.
    bare += f";{text}" if "\\" in text else ""
    return [statement for statement in bare.split(";") if statement.strip()]
