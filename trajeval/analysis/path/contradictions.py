"""What a result says in the place of something that a reply claims."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from trajeval.analysis.calls.catalog import name_words
from trajeval.analysis.flow import as_quantity, leaves
from trajeval.analysis.path.cues import cue
from trajeval.analysis.path.statements import Fact, Sentence, read_sentences
from trajeval.analysis.path.texts import as_text, quoted, topic_words
from trajeval.analysis.prose.claims import compare_claims
from trajeval.analysis.prose.words import content_words

# On each line, a thing that is in one state is in none of those beyond a slash.
_STATES = [
    [content_words(side) for side in line.split("/")]
    for line in (
        "pending processing queued backordered / shipped dispatched transit / delivered / cancelled canceled",
        "pending queued running / approved accepted / rejected denied declined",
        "pending queued running / completed succeeded success successful passed finished / failed",
        "active enabled / inactive disabled suspended expired locked",
        "healthy operational online / degraded unhealthy offline",
        "open / closed resolved",
        "paid / unpaid overdue",
        "sunny clear / rain rainy raining showers stormy overcast cloudy foggy / snow snowy snowing",
    )
]
_STATE_FIELDS = frozenset("status state condition conditions weather sky result conclusion".split())
_PREDICATE = cue(
    r"""(?:\b(?:is|are|was|were|has|have|and)|'s|'re)(?: (?:been|now|already|currently|still|\w+ly))* ((?:in )?\w+)
    |\b(\w+ed)(?: \w+ly)?[.!]"""
)
_NOT_YET = cue(r"\b(?:will|once|when|until|after|before|if|as soon as)\b")
_MEASURED: dict[str | None, frozenset[str]] = dict.fromkeys(
    ("celsius", "fahrenheit", "angle"), content_words("temp temperature c f celsius fahrenheit")
)
_ANSWERS = content_words("yes cannot unfortunately sorry")
_OPENING = cue(r"^\W*(?:yes|no|unfortunately|sorry)\b\W+")
_NEAR = 40
_FIELDS_READ = 200
_LONGEST_TEXT = 2000


class Record:
    """The start of one result, read for what a reply may go against."""

    def __init__(self, output: Any) -> None:
        self._output = output
        self._fields = [(path.rpartition(".")[2], value) for path, value in islice(leaves(output), _FIELDS_READ)]
        self._sentences = {
            place: read_sentences(value)
            for place, (_, value) in enumerate(self._fields)
            if isinstance(value, str) and len(value) < _LONGEST_TEXT
        }

    def counterpart(self, fact: Fact, sentence: Sentence) -> str | None:
        """The one value of the fact's kind that the result gives for what a sentence is about."""
        alike, named, is_particular = [], [], fact.unit is not None or fact.kind != "number"
        at = sentence.text.find(fact.text.split()[0])
        near = sentence.text[max(at - _NEAR, 0) : at + len(fact.text) + _NEAR // 2]
        words = content_words(near) | _MEASURED.get(fact.dimension, frozenset())
        for place, (field, value) in enumerate(self._fields):
            is_named = bool(topic_words(field)) and topic_words(field) <= words
            if as_quantity(value) is not None:
                named += [f"{field} {value}"] if fact.kind == "number" and is_named else []
                continue
            for own in self._sentences.get(place, ()):
                texts = [other.text for other in own.facts if (other.kind, other.unit) == (fact.kind, fact.unit)]
                alike += texts
                named += texts if is_named or (is_particular and len(own.words & sentence.words) >= 2) else []
        found = named or (alike if fact.readings else [])
        # A value that the sentence also gives is not what it got wrong.
        given = {part for other in sentence.facts for part in (other.text, f"{other.value:g}")}
        return found[0] if len(found) == 1 and given.isdisjoint([found[0], found[0].rpartition(" ")[2]]) else None

    def contradictions(self, sentences: list[Sentence]) -> Iterator[tuple[Sentence, str]]:
        """Each sentence that asserts what the result rules out, with what the result says instead."""
        said = frozenset().union(*(sentence.words for sentence in sentences))
        states = list(self._ruled_out(said, any(sentence.is_negative for sentence in sentences)))
        texts = [own for listed in self._sentences.values() for own in listed if len(own.words) > 1][:_FIELDS_READ]
        for sentence in sentences:
            if not (states or texts) or not sentence.is_asserted or _NOT_YET.search(sentence.text):
                continue
            predicates = content_words(" ".join(map(" ".join, _PREDICATE.findall(sentence.text))))
            instead = [field for words, field in states if words <= predicates and not sentence.is_negative]
            if instead or (instead := _denials(sentence, texts)):
                yield sentence, instead[0]

    def _ruled_out(self, said: frozenset[str], has_denial: bool) -> Iterator[tuple[frozenset[str], str]]:
        """The states that a record's own fields exclude, unless the reply also gives the true one."""
        counts = Counter(key for key, _ in self._fields)
        for key, value in self._fields:
            if counts[key] > 1:  # In a list of records, the reply may be about any of them.
                continue
            if value is False and (field := topic_words(key) - {"is", "has"}) and not has_denial:
                yield field, f"{key} false"
            elif isinstance(value, str) and not _STATE_FIELDS.isdisjoint(name_words(key)[-1:]):
                own = content_words(value[:_LONGEST_TEXT])
                lines = [line for line in _STATES if any(own & side for side in line)]
                if lines and not any(side & said for line in lines for side in line if own & side):
                    excluded = frozenset().union(*(side for line in lines for side in line))
                    for word in excluded - content_words(as_text(self._output)):
                        yield frozenset([word]), f"{key} {quoted(value)}"


def _denials(sentence: Sentence, texts: list[Sentence]) -> list[str]:
    """The result's sentence on the very same thing, where it says the opposite and no other bears the claim out."""
    words = sentence.words - _ANSWERS
    same = [own for own in texts if len(words ^ (own.words - _ANSWERS)) <= min(len(words & own.words) // 2, 2)]
    claim = _OPENING.sub("", sentence.text)
    kinds = [{difference.kind for difference in compare_claims(claim, own.text)[1]} for own in same[:3]]
    is_denied = bool(kinds) and all(own & {"negation", "opposite"} for own in kinds)
    return [quoted(same[0].text)] if is_denied else []
