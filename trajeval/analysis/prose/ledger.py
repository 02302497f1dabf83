"""The flow of values through a run: what each step brings in, and which earlier steps it builds on."""

from msgspec import Struct

from trajeval.analysis.prose.working import Working


class Entry(Struct):
    """One step's part in the flow.

    Attributes:
        produces: Its results, and values that neither the question nor an earlier step has.
        takes: Each value that it has from an earlier step, with that step.
    """

    produces: list[float]
    takes: dict[float, int]


def trace_values(question: Working, steps: list[Working]) -> list[Entry]:
    seen = set(question.values)
    producers: dict[float, int] = {}
    entries = []
    for index, step in enumerate(steps):
        operands = {operand for calculation in step.calculations for operand in calculation.operands}
        solved = step.results[len(step.calculations) :]
        takes = {
            value: producers[value]
            for value in (*step.mentions, *solved)
            if value in producers and (value in operands or value in solved or value not in step.results)
        }
        fresh = [value for value in step.mentions if not step.is_among(value, seen)]
        produces = list(dict.fromkeys(value for value in (*fresh, *step.results) if value not in takes))
        entries.append(Entry(produces, takes))
        producers.update(dict.fromkeys(produces, index))
        seen |= step.values
    return entries
