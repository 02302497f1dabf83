"""What a result says in the place of something that a reply claims."""

import re
from collections.abc import Iterator
from typing import Any

from trajeval.analysis.flow import as_quantity, leaves
from trajeval.analysis.path.run import as_text, topic_words
from trajeval.analysis.path.statements import NEGATIVE, Fact, Statement
from trajeval.analysis.prose.words import content_words

# On each line, a thing that is in one state is in none of those beyond a slash.
_STATES = [
    [content_words(side) for side in line.split("/")]
    for line in (
        "pending processing queued backordered / shipped dispatched transit / delivered / cancelled canceled",
        "pending queued running / approved accepted / rejected denied declined",
        "pending queued running / completed succeeded success passed finished / failed",
        "active enabled / inactive disabled suspended expired locked",
        "open / closed resolved",
        "paid / unpaid overdue",
    )
]
_PREDICATE = re.compile(
    r"(?:\b(?:is|are|was|were|has|have)|['’]s|['’]re)(?: (?:been|now|already|currently|still|\w+ly))* ((?:in )?\w+)"
)
_LONGEST_TEXT = 2000


def counterpart(fact: Fact, words: frozenset[str], output: Any) -> str | None:
    """The one value of the fact's kind that a result gives for what a sentence, of these words, is about."""
    found = []
    for path, value in leaves(output):
        field = topic_words(path.rpartition(".")[2])
        is_named = bool(field) and field <= words
        if as_quantity(value) is not None:
            found += [f"{path} {value}"] if fact.number and is_named else []
        elif isinstance(value, str) and len(value) < _LONGEST_TEXT and (is_named or " " in value):
            text = Statement(value)
            found += [
                other.text
                for other in text.facts
                if (other.kind, other.unit) == (fact.kind, fact.unit)
                and (is_named or len(content_words(text.sentence(other.start)) & words) >= 2)
            ]
        if len(found) > 1:
            return None
    return found[0] if found else None


def contradicted_state(statement: Statement, output: Any) -> Iterator[tuple[int, str]]:
    """Where a reply first asserts a state that a record rules out, and the field that does."""
    if not isinstance(output, dict):
        return
    for key, value in output.items():
        if value is False and (field := topic_words(key)) and not NEGATIVE.search(statement.text):
            claims = [field]
        elif isinstance(value, str) and key.lower().endswith(("status", "state")):
            own = content_words(value)
            sides = [side for line in _STATES if any(own & side for side in line) for side in line if not own & side]
            if not sides or own & content_words(statement.text):
                continue
            claims = [frozenset([word]) for side in sides for word in side - content_words(as_text(output))]
        else:
            continue
        for start, sentence in statement.sentences():
            said = content_words(" ".join(_PREDICATE.findall(sentence)))
            if (
                any(claim <= said for claim in claims)
                and not NEGATIVE.search(sentence)
                and statement.is_asserted(start)
            ):
                yield start, f"{key} {as_text(value)}"
                return
