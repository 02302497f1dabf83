"""Replies that credit a fact to one retrieved document when another holds it."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.path.grounding import Grounding
from trajeval.analysis.path.run import Reply, Run, as_text, shorten
from trajeval.analysis.path.sources import Passage, holds
from trajeval.analysis.path.statements import NEGATIVE, SOURCED, Statement
from trajeval.analysis.prose.words import content_words, tokenize
from trajeval.model import Finding

LABELS = frozenset("id title source url uri link path file filename name doc document page article slug".split())
_BODIES = frozenset("text content body snippet passage excerpt chunk summary abstract answer description".split())
_HEADING = re.compile(
    r"^[ ]{0,3}(?:\[(?P<bracketed>[^\]\n\"{]{1,80})\]|(?i:source|document|file|title):[ ](?P<named>[^\n]{1,120})"
    r"|(?P<file>[\w/-]{1,80}\.[a-z]{2,4}):)",
    re.M,
)
_CITES = re.compile(
    r"[\[(]|\b(?:according to|per|see|sources?|cited?|from|in|says?|states?|shows?|notes?|lists?|ref\w*)\b", re.I
)
_NUMBERED = re.compile(r"\[(\d{1,2})\]")
_MOST_DOCUMENTS = 200
_SHORTEST_BODY = 3


class Document(Struct):
    """`labels` are the ways to cite it. `rank` is its place in the result, from 1."""

    labels: list[str]
    body: Passage
    rank: int


def find_miscitations(grounding: Grounding) -> Iterator[Finding]:
    run = grounding.run
    citing = [reply for reply in run.replies if _CITES.search(reply.text)]
    retrieved: list[Document] = []
    pending = run.lookups[::-1]
    for reply in citing:
        while pending and pending[-1] < reply.at:
            retrieved += _documents(run, pending.pop())
        if len(retrieved) > 1:
            yield from _check_reply(run, reply, grounding.statements[reply.at], retrieved[-_MOST_DOCUMENTS:])


def _check_reply(run: Run, reply: Reply, statement: Statement, documents: list[Document]) -> Iterator[Finding]:
    cited = {start: _cited(sentence, documents) for start, sentence in statement.sentences()}
    everywhere = [document for found in cited.values() for document in found]
    if not everywhere:
        return
    sentences = dict(statement.sentences())
    label_words = content_words(" ".join(label for document in everywhere for label in document.labels))
    claims = {start: content_words(SOURCED.sub(" ", text)) - label_words - _FILLER for start, text in sentences.items()}
    # A line that only cites, such as "Source: faq.md", vouches for the sentences that cite nothing themselves.
    footnotes = [document for start, found in cited.items() if not claims[start] for document in found]
    for start, sentence in sentences.items():
        credited = cited[start] or footnotes
        if not credited or not claims[start] or not statement.is_asserted(start):
            continue
        labels = Passage(" ".join(label for document in credited for label in document.labels), 0)
        facts = [fact for fact in statement.facts_between(*statement.span(start)) if not holds(labels, fact)]
        lacking = [fact for fact in facts if not any(holds(document.body, fact) for document in credited)]
        others = [document for document in documents if document not in credited]
        words = claims[start]
        covered = len(words & frozenset().union(*(document.body.words for document in credited)))
        if lacking:
            holders = [other for other in others if all(holds(other.body, fact) for fact in lacking)]
            holders = [other for other in holders if len(words & other.body.words) > covered]
        elif facts or NEGATIVE.search(sentence) or covered * 3 > len(words):
            continue
        else:
            holders = [other for other in others if len(words & other.body.words) >= max(len(words) * 0.7, 2)]
        if holders:
            holder = max(holders, key=lambda other: len(words & other.body.words))
            message = (
                f'{reply.place} credits "{shorten(sentence, 160)}" to {credited[0].labels[0]}, but '
                f"{', '.join(fact.text for fact in lacking) or 'that'} is in {holder.labels[0]}, "
                f"from {run.name(holder.body.step)}."
            )
            evidence = {"quote": sentence, "cited": credited[0].labels[0], "holder": holder.labels[0]}
            yield Finding(
                "wrong_source", run.blamed_for(reply), "high", True, message, evidence | {"steps": [holder.body.step]}
            )


_FILLER = content_words("source see cite reference ref document doc page article section say state note detail more")


def _cited(sentence: str, documents: list[Document]) -> list[Document]:
    if not _CITES.search(sentence):
        return []
    spaced = f" {' '.join(tokenize(sentence))} "
    marks = _NUMBERED.findall(sentence)
    named = [
        document
        for document in documents
        if any(
            label in marks if label.isdecimal() and len(label) < 3 else _names(spaced, label)
            for label in document.labels
        )
    ]
    # A bare [2] is the second result only if there was one list of results to count in.
    if named or documents[0].body.step != documents[-1].body.step:
        return named
    return [document for document in documents if str(document.rank) in marks]


def _names(spaced: str, label: str) -> bool:
    return any(
        len(words := " ".join(tokenize(form))) > 2 and f" {words} " in spaced
        for form in (label, label.rpartition("/")[2] if "." in label.rpartition("/")[2] else "")
    )


def _documents(run: Run, step: int) -> list[Document]:
    output = run.output(step)
    found = list(_records(output))
    if not found and isinstance(output, str):
        headings = list(_HEADING.finditer(output))
        ends = [*(heading.start() for heading in headings[1:]), len(output)]
        found = [
            ([h[h.lastgroup or 0].strip()], output[h.start() : end]) for h, end in zip(headings, ends, strict=False)
        ]
    asked_for = _labels(run.calls[step].args or {})
    if len(found) == 1:
        found = [(found[0][0] + asked_for, found[0][1])]
    elif not found and asked_for and _is_body(output):
        found = [(asked_for, output)]
    elif not found and asked_for and isinstance(output, dict) and _has_body(output):
        found = [(asked_for, as_text(output))]
    return [Document(labels, Passage(body, step), rank) for rank, (labels, body) in enumerate(found, 1)]


def _records(value: Any, depth: int = 0) -> Iterator[tuple[list[str], str]]:
    if isinstance(value, dict) and _has_body(value):
        metadata = value.get("metadata")
        if labels := _labels(value) + (_labels(metadata) if isinstance(metadata, dict) else []):
            yield labels, as_text(value)
            return
    if isinstance(value, dict):
        yield from (([key], item) for key, item in value.items() if _is_body(item) and re.search(r"[.\d]", key))
    if depth < 4 and isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, dict | list):
                yield from _records(item, depth + 1)


def _labels(fields: dict[str, Any]) -> list[str]:
    named = (value for key, value in fields.items() if not LABELS.isdisjoint(name_words(key)[-1:]))
    return [str(value) for value in named if type(value) in (str, int) and 0 < len(str(value)) <= 300]


def _has_body(fields: dict[str, Any]) -> bool:
    return any(_is_body(value) and not _BODIES.isdisjoint(name_words(key)) for key, value in fields.items())


def _is_body(value: Any) -> bool:
    return isinstance(value, str) and value.count(" ", 0, 500) >= _SHORTEST_BODY - 1
