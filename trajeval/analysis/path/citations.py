"""Replies that credit a fact to one retrieved document when another holds it."""

import re
from collections.abc import Iterator
from typing import Any

from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.path.cues import SOURCED, cue
from trajeval.analysis.path.grounding import Grounding
from trajeval.analysis.path.run import Reply, Run
from trajeval.analysis.path.sources import Passage
from trajeval.analysis.path.statements import Fact, Sentence
from trajeval.analysis.path.texts import as_text, quoted, spaced
from trajeval.analysis.prose.words import content_words
from trajeval.model import Finding

_LABELS = frozenset("id title source url uri link path file filename name doc document page article slug".split())
_BODIES = frozenset("text content body snippet passage excerpt chunk summary abstract answer description".split())
_HEADING = re.compile(
    r"^[ ]{0,3}(?:\[(?P<bracketed>[^\]\n\"{]{1,80})\]|(?i:source|document|file|title):[ ](?P<named>[^\n]{1,120})"
    r"|(?P<file>[\w/-]{1,80}\.[a-z]{2,4}):)",
    re.M,
)
_CITES = cue(
    r"""[\[(]|\b(?:according to|per|see|sources?|cited?|from|in|under|says?|states?|shows?|notes?|lists?|ref\w*|allows
    |requires|specifies|explains|describes|covers|mentions|reports)\b"""
)
_CITED_FILE = cue(r"(?:according to|per|sources?:|\[)\W{0,3}([\w/-]{1,80}\.(?:md|pdf|txt|docx?|html?|rst))\b")
_FILLER = content_words("source see cite reference ref document doc page article section say state note detail more")
_NUMBERED = re.compile(r"\[(\d{1,2})\]")
_MOST_DOCUMENTS = 200
_SHORTEST_BODY = 3


class Document:
    """`labels` are the ways to cite it. `rank` is its place in the result, from 1."""

    def __init__(self, labels: list[str], body: Passage, rank: int) -> None:
        self.labels, self.body, self.rank = labels, body, rank
        files = (name for label in labels if "." in (name := label.rpartition("/")[2]))
        self.forms = [form for form in map(spaced, [*labels, *files]) if len(form.strip()) > 2]


def find_miscitations(grounding: Grounding) -> Iterator[Finding]:
    run = grounding.run
    retrieved: list[Document] = []
    pending = run.lookups[::-1]
    for reply in run.replies:
        if not _CITES.search(reply.text):
            continue
        while pending and pending[-1] < reply.at:
            retrieved += _documents(run, pending.pop())
        if retrieved:
            yield from _check_reply(grounding, reply, retrieved[-_MOST_DOCUMENTS:])


def _check_reply(grounding: Grounding, reply: Reply, documents: list[Document]) -> Iterator[Finding]:
    run, sentences = grounding.run, grounding.sentences[reply.at]
    cited = [_cited(one.text, documents) or _never_retrieved(one, grounding, reply.at) for one in sentences]
    label_words = content_words(" ".join(label for found in cited for document in found for label in document.labels))
    if not any(cited):
        return
    claims = [content_words(SOURCED.sub(" ", sentence.text)) - label_words - _FILLER for sentence in sentences]
    # A line that only cites, such as "Source: faq.md", vouches for the sentences that cite nothing themselves.
    footnotes = [document for found, words in zip(cited, claims, strict=True) if not words for document in found]
    for sentence, found, words in zip(sentences, cited, claims, strict=True):
        credited = found or footnotes
        if not credited or not words or not sentence.is_asserted:
            continue
        labels = Passage(" ".join(label for document in credited for label in document.labels), 0)
        facts = [fact for fact in sentence.facts if not labels.holds(fact)]
        lacking = [fact for fact in facts if not any(document.body.holds(fact) for document in credited)]
        covered = sum(any(word in document.body.words for document in credited) for word in words)
        if not lacking and (facts or sentence.is_negative or covered * 3 > len(words)):
            continue
        least = covered + 1 if lacking else max(len(words) * 0.7, 2)
        holders = [
            other
            for other in documents
            if other not in credited and len(words & other.body.words) >= least and all(map(other.body.holds, lacking))
        ]
        if holders:
            holder = max(holders, key=lambda other: len(words & other.body.words))
            message = (
                f"{reply.place} credits {quoted(sentence.text)} to {credited[0].labels[0]}, but "
                f"{', '.join(fact.text for fact in lacking) or 'that'} is in {holder.labels[0]}, "
                f"from {run.name(holder.body.step)}."
            )
            evidence = {"quote": sentence.text, "cited": credited[0].labels[0], "holder": holder.labels[0]}
            yield Finding(
                "wrong_source", run.blamed_for(reply), "high", True, message, evidence | {"steps": [holder.body.step]}
            )


def _cited(sentence: str, documents: list[Document]) -> list[Document]:
    if not _CITES.search(sentence):
        return []
    words, marks = spaced(sentence), _NUMBERED.findall(sentence)
    named = [
        document
        for document in documents
        if any(label in marks for label in document.labels) or any(form in words for form in document.forms)
    ]
    # A bare [2] is the second result only if there was one list of results to count in.
    if named or documents[0].body.step != documents[-1].body.step:
        return named
    return [document for document in documents if str(document.rank) in marks]


def _never_retrieved(sentence: Sentence, grounding: Grounding, at: int) -> list[Document]:
    """A file that is cited as a source, though nothing in the run names it."""
    names = _CITED_FILE.findall(sentence.text)
    unseen = (name for name in names if not grounding.sources.shows(Fact("identifier", name), at))
    return [Document([name], Passage("", at), 0) for name in unseen]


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
    named = (value for key, value in fields.items() if not _LABELS.isdisjoint(name_words(key)[-1:]))
    return [str(value) for value in named if type(value) in (str, int) and 0 < len(str(value)) <= 300]


def _has_body(fields: dict[str, Any]) -> bool:
    return any(_is_body(value) and not _BODIES.isdisjoint(name_words(key)) for key, value in fields.items())


def _is_body(value: Any) -> bool:
    return isinstance(value, str) and value.count(" ", 0, 500) >= _SHORTEST_BODY - 1
