"""Telling an argument that holds prose from a command, a query language, code or an identifier."""

import re
from functools import lru_cache

from trajeval.analysis.calls.catalog import name_words

_LITERAL_ARGUMENTS = frozenset(
    "address argv args cmd code command commands cypher diff dir directory expr expression file filename filter "
    "formula glob gql graphql id ids jql key name password patch path pattern regex script secret selector source "
    "sparql sql statement token uri url username xpath".split()
)
_LITERAL_TOOLS = frozenset(
    "bash cli cmd code command cypher eval exec execute file glob graphql grep interpreter powershell python regex "
    "repl script sh shell sql ssh terminal".split()
)
# A few words are a search only under such a name. Under `city` or `product` they are the name of one thing.
_SEARCH_ARGUMENTS = frozenset(
    "description input keyword keywords phrase prompt q queries query question search string subject term terms text "
    "topic".split()
)
_CODE = re.compile(
    r"""[{}|`]|\\(?!n)|&&|==|!=|->|=>|\$\(|\w\(|\w\[|\w=|\s=\s|;\s*+$|(?:^|\s)--?[a-zA-Z]|</|\s\*(?:\s|$)
    |(?:^|\s)[.~]{0,2}/\w|\b[a-z_]{2,20}:[a-z"*]|\s(?:AND|OR|NOT)\s
    |^\s*+(?i:select\s.{0,500}?\sfrom\s|insert\sinto\s|delete\sfrom\s|update\s\S++\sset\s|grant\s\w++\son\s
        |(?:drop|create|alter|truncate)\s(?:table|index|database|view)\s)
    |^\s*+(?:sudo|git|rm|cp|mv|ls|cd|cat|echo|curl|ssh|kill|chmod|chown|docker|kubectl|helm|npm|pip|python3?|make
        |systemctl|terraform|aws|gcloud|import|def)\s""",
    re.X | re.S,
)
_SENTENCE = re.compile(
    r"^\s*+[A-Z]\S*+\s+[a-z]|[a-z][.,!?](?:\s|$)|[^\x00-\x7f]"
    r"|\b(?:an?|the|is|are|was|of|to|for|in|on|at|and|with|you|your|please|not|has|have)\s"
)
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{6}")


@lru_cache(maxsize=4096)
def _may_hold_prose(tool: str, argument: str) -> bool:
    return _LITERAL_TOOLS.isdisjoint(name_words(tool)) and _LITERAL_ARGUMENTS.isdisjoint(name_words(argument)[-1:])


def is_prose(tool: str, argument: str, predicted: str, expected: str, *, reading: bool) -> bool:
    """Whether two values of an argument are both prose. A search's few keywords count; a write needs a sentence."""
    if not _may_hold_prose(tool, argument) or _CODE.search(predicted) or _CODE.search(expected):
        return False
    if _UNSPACED_SCRIPT.search(expected):
        return True
    words = max(len(predicted.split(maxsplit=3)), len(expected.split(maxsplit=3)))
    if reading and not _SEARCH_ARGUMENTS.isdisjoint(name_words(argument)):
        return words >= 2
    return words >= 3 and bool(_SENTENCE.search(expected) or _SENTENCE.search(predicted))
