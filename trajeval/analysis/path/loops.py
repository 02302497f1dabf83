"""Calls that went round in circles."""

from collections.abc import Hashable, Iterator

from trajeval.analysis.calls.arguments import frozen
from trajeval.analysis.calls.messages import show_step, step_numbers
from trajeval.analysis.path.run import Run
from trajeval.analysis.path.texts import quoted
from trajeval.model import Finding

_LOOP_LENGTH = 3


def find_loops(run: Run) -> Iterator[Finding]:
    """The same call with the same result, three times or more, with nothing new done to the state between.

    It blocks unless the call gave a new result in the end, as retrying and polling do.
    """
    rounds: dict[Hashable, list[int]] = {}
    writes: set[Hashable] = set()
    last_success: dict[Hashable, int] = {}
    for step, call in run.calls.items():
        if (signature := run.signature(step)) is None or len(run.by_name[call.name]) < _LOOP_LENGTH:
            signature = None
        if step not in run.failures:
            last_success[signature] = step
            if run.catalog.changes_state(call):
                writes.add(signature or step)
        if signature is not None:
            result = "failed" if step in run.failures else frozen(call.output)
            rounds.setdefault((signature, len(writes), result), []).append(step)
    for steps in rounds.values():
        if len(steps) < _LOOP_LENGTH:
            continue
        last, failure = steps[-1], run.failures.get(steps[-1])
        ended = last_success.get(run.signature(last), -1)
        got_through = ended > last and (failure is not None or run.calls[ended].output != run.calls[last].output)
        if got_through and failure is None:
            continue
        result = "with the same result" if failure is None else f"and failed each time with {quoted(failure)}"
        message = f"{show_step(run.calls[last])} was called {len(steps)} times, at {step_numbers(steps)}, {result}."
        # Equal calls whose results were not recorded may well have differed.
        blocking = not got_through and (failure is not None or run.calls[last].output is not None)
        yield Finding("loop", steps[1], "high" if blocking else "low", blocking, message, {"steps": steps})
