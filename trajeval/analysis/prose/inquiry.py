"""What is read from a run and its reference before any step is judged."""

import re
from functools import cached_property

lazy from langchain_core.embeddings import Embeddings

from trajeval.analysis.limits import MAX_PROSE_PAIRS, check_pairs
from trajeval.analysis.prose.alignment import align
from trajeval.analysis.prose.layout import tidy
from trajeval.analysis.prose.ledger import Entry, trace_values
from trajeval.analysis.prose.route import waypoints
from trajeval.analysis.prose.similarity import similarity_matrix
from trajeval.analysis.prose.words import content_words
from trajeval.analysis.prose.working import Calculation, Working, read_working, rounded
from trajeval.model import Case, Prose, Reference, Step, Turn

# Capitalised words, unless they only open a sentence.
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d_]{2,}+(?: [A-Z][^\W\d_]++)*+")


class Inquiry:
    """Positions count among the prose steps of each side; `places` turn them into indices of the trajectories.

    The flow of values is worked out only when it is asked for, which for a sound run is seldom.
    """

    def __init__(self, case: Case, reference: Reference, embeddings: Embeddings | None = None) -> None:
        self.case, self.reference = case, reference
        self.places, texts = _prose(case.steps)
        self.expected_places, expected_texts = _prose(reference.steps or [])
        check_pairs(len(texts), "prose steps", len(expected_texts), MAX_PROSE_PAIRS)
        self.steps, self.expected = list(map(read_working, texts)), list(map(read_working, expected_texts))
        self.similarity = similarity_matrix(
            texts, expected_texts, embeddings, [step.numbers for step in self.steps + self.expected]
        )
        self.alignment = align(self.steps, self.expected, self.similarity)

    def number(self, position: int) -> int:
        """A step's number as people count them."""
        return self.places[position] + 1

    @cached_property
    def question(self) -> Working:
        """With whatever else the agent was told."""
        told = [step.text for step in self.case.steps if isinstance(step, Turn) and step.role != "assistant"]
        return read_working("\n".join(dict.fromkeys([self.case.question or "", *told])))

    @cached_property
    def flow(self) -> list[Entry]:
        return trace_values(self.question, self.steps)

    @cached_property
    def expected_flow(self) -> list[Entry]:
        return trace_values(self.question, self.expected)

    @cached_property
    def stated(self) -> set[float]:
        """The values of the run."""
        return {value for step in self.steps for value in step.values}

    @cached_property
    def known(self) -> set[float]:
        """The values of the question and the reference."""
        return self.question.values.union(*(step.values for step in self.expected))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The content words of the reference."""
        return frozenset().union(*(step.words for step in self.expected))

    @cached_property
    def new_names(self) -> list[list[str]]:
        """For each step, the names that it brings in and neither the question nor the reference has."""
        seen = set(self.vocabulary | self.question.words)
        found = []
        for step in self.steps:
            unseen = step.words - seen
            found.append(
                [name for name in _NAME.findall(step.text) if not unseen.isdisjoint(content_words(name))]
                if unseen
                else []
            )
            seen |= unseen
        return found

    @cached_property
    def milestones(self) -> set[float]:
        """The values that the reference works out."""
        return {value for entry in self.expected_flow for value in entry.produces}

    @cached_property
    def missed(self) -> dict[int, float]:
        """The reference steps whose result the run never has, with that result."""
        results = {position: entry.produces[-1] for position, entry in enumerate(self.expected_flow) if entry.produces}
        return {position: result for position, result in results.items() if result not in self.stated}

    @cached_property
    def strays(self) -> list[list[float]]:
        """For each step, the values that it brings in and neither the question nor the reference has."""
        return [
            [value for value in entry.produces if not step.is_among(value, self.known)]
            for step, entry in zip(self.steps, self.flow, strict=True)
        ]

    @cached_property
    def off_route(self) -> list[list[float]]:
        """The strays that regrouping the reference's calculation would not give either."""
        return [[value for value in strays if not self.is_on_route(value)] for strays in self.strays]

    def is_on_route(self, value: float) -> bool:
        """Whether the reference's calculation gives a value, as it stands or regrouped."""
        return value in self.milestones or abs(value) in self._waypoints

    @cached_property
    def _waypoints(self) -> set[float]:
        return waypoints(self.expected_calculations)

    @cached_property
    def expected_calculations(self) -> list[Calculation]:
        return [calculation for step in self.expected for calculation in step.calculations]

    def is_calculated(self, value: float) -> bool:
        """Whether the run works a value out, and does not only use it."""
        return value in self._results

    @cached_property
    def _results(self) -> set[float]:
        return {result for step in self.steps for result in step.results}

    @cached_property
    def calculates(self) -> bool:
        """Whether the reference works something out, and does not only state or instruct."""
        return any(step.results for step in self.expected)

    @cached_property
    def rejoins(self) -> list[bool]:
        """For each step, whether later ones calculate a milestone from it."""
        rejoins = [False] * len(self.steps)
        for position in reversed(range(len(self.steps))):
            results, entry = self.steps[position].results, self.flow[position]
            arrives = results and results[-1] in self.milestones and results[-1] in entry.produces
            if rejoins[position] or (arrives and results[-1] not in self.question.values):
                for source in entry.takes.values():
                    rejoins[source] = True
        return rejoins

    @cached_property
    def final(self) -> float | None:
        """The value that the run ends on."""
        return _last_value(self.case.answer, self.steps)

    @cached_property
    def expected_final(self) -> float | None:
        return _last_value(self.reference.answer, self.expected)


def _last_value(answer: str | None, steps: list[Working]) -> float | None:
    if not answer and not steps:
        return None
    working = read_working(answer) if answer else steps[-1]
    return working.results[-1] if working.results else rounded(working.numbers[-1].value) if working.numbers else None


def _prose(steps: list[Step]) -> tuple[list[int], list[str]]:
    texts = {place: tidy(step.text) for place, step in enumerate(steps) if isinstance(step, Prose)}
    return list(texts), list(texts.values())
