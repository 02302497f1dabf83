"""How an agent holds up over repeated runs: pass^k from tau-bench, and the measures of Rabanser et al."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from math import comb, exp, fsum, log2, sqrt
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from trajeval.analysis.calls.catalog import Catalog
from trajeval.display.words import counted, is_call
from trajeval.model import Call
from trajeval.reports.columns import as_number, shares
from trajeval.reports.digest import Digest, positions_by, task_keys
from trajeval.reports.statistics import mean
lazy from trajeval.display.html import render_table
lazy from trajeval.display.terminal import plain_text, text_table

_CATALOG = Catalog()


class Reliability(dict[str, float | None]):
    """Measure to value, with `None` where one is undefined. `note` says which runs they rest on."""

    note = ""

    def _table(self) -> tuple[str, list[str], list[list[Any]], str]:
        rows: list[list[Any]] = [[name, None if value is None else f"{value:.3f}"] for name, value in self.items()]
        return "Reliability", ["Measure", "Value"], rows, self.note

    def _repr_html_(self) -> str:
        return render_table(*self._table())

    def __str__(self) -> str:
        return plain_text(text_table(*self._table()))


class _Trial(NamedTuple):
    success: float | None
    tools: tuple[str, ...]
    resources: tuple[float | None, ...]


def measure_reliability(results: Sequence[Mapping[str, Any]], digests: Sequence[Digest], success: str) -> Reliability:
    """Of one evaluator's results. Runs with a `fault` count towards robustness only."""
    verdicts = shares(results, success)
    if (partial := next((verdict for verdict in verdicts if verdict not in (None, 0, 1)), None)) is not None:
        raise ValueError(f"{success} holds {partial:g}, but a run's success must be true or false.")
    faulted = [bool(result.get("fault")) for result in results]
    # Where every run had a fault there is nothing to set them against, so they are measured as they are.
    clean = [position for position, fault in enumerate(faulted) if not fault] or range(len(results))
    keys = task_keys(digests)
    tasks = [
        [_trial(results[clean[at]], verdicts[clean[at]]) for at in group]
        for group in positions_by(keys[position] for position in clean).values()
    ]
    decided = [own for task in tasks if (own := [trial.success for trial in task if trial.success is not None])]

    measures = Reliability()
    for k in range(1, max(map(len, decided), default=1) + 1):
        measures[f"pass^{k}"] = mean(comb(int(sum(own)), k) / comb(len(own), k) for own in decided if len(own) >= k)
    outcome = mean((2 * sum(own) / len(own) - 1) ** 2 for own in decided if len(own) > 1)
    distribution = mean(_pairwise(task, _distribution_similarity) for task in tasks)
    sequence = mean(_pairwise(task, Levenshtein.normalized_similarity) for task in tasks)
    resource = mean(map(_resource_consistency, tasks))
    consistency = mean([outcome, mean([distribution, sequence]), resource])
    predictability = _predictability([results[at] for at in clean], [verdicts[at] for at in clean])
    robustness = _robustness(verdicts, faulted)
    measures.update(
        outcome_consistency=outcome,
        distribution_consistency=distribution,
        sequence_consistency=sequence,
        resource_consistency=resource,
        consistency=consistency,
        predictability=predictability,
        robustness=robustness,
        reliability=mean([consistency, predictability, robustness]),
    )
    known = sum(map(len, decided))
    measures.note = f"Success is {success}, over {counted(known, 'run')} of {counted(len(decided), 'task')}."
    if known < len(clean):
        measures.note += f" Left out for want of a verdict: {len(clean) - known:,}."
    measures.note += " Only pass^k measures success: an agent that always fails alike is consistent, and so reliable."
    return measures


def _trial(result: Mapping[str, Any], success: float | None) -> _Trial:
    calls = [step for step in result["agent_trajectory"] if is_call(step)]
    if result["status"] == "error" and not result["agent_trajectory"]:
        # The case could not be read, so nothing is known of its calls.
        return _Trial(success, (), (None,) * 4)
    failures = sum(_CATALOG.failure(Call(**call)) is not None for call in calls)
    stated = {**result, **(result.get("trace_info") or {})}
    seconds, cost = (as_number(stated.get(name), name) for name in ("latency", "cost"))
    if seconds is None and any("duration" in call for call in calls):
        seconds = fsum(call.get("duration", 0) for call in calls)
    return _Trial(success, tuple(call["name"] for call in calls), (len(calls), failures, seconds, cost))


def _pairwise(task: list[_Trial], similarity: Callable[[tuple[str, ...], tuple[str, ...]], float]) -> float | None:
    """The mean over pairs of successful runs. Runs with the same calls are compared once, as trials often agree."""
    paths = Counter(trial.tools for trial in task if trial.success and trial.resources[0] is not None)
    if paths.total() < 2 or not any(trial.tools for trial in task):
        return None
    alike = sum(comb(count, 2) for count in paths.values())
    unlike = fsum(paths[one] * paths[other] * similarity(one, other) for one, other in combinations(paths, 2))
    return (alike + unlike) / comb(paths.total(), 2)


def _distribution_similarity(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """1 minus the Jensen-Shannon divergence of the tools' frequencies."""
    if not one or not other:
        return 0.0
    left, right = ({name: count / len(tools) for name, count in Counter(tools).items()} for tools in (one, other))
    return 1 - fsum(
        share * log2(2 * share / (share + opposite.get(name, 0))) / 2
        for own, opposite in ((left, right), (right, left))
        for name, share in own.items()
    )


def _resource_consistency(task: list[_Trial]) -> float | None:
    variation = mean(_variation(amounts) for amounts in zip(*(trial.resources for trial in task), strict=True))
    return None if variation is None else exp(-variation)


def _variation(amounts: Sequence[float | None]) -> float | None:
    """The coefficient of variation, which is undefined for what no run used."""
    known = [amount for amount in amounts if amount is not None]
    centre = mean(known)
    if len(known) < 2 or not centre:
        return None
    return sqrt(fsum((amount - centre) ** 2 for amount in known) / (len(known) - 1)) / abs(centre)


def _predictability(results: Sequence[Mapping[str, Any]], verdicts: Sequence[float | None]) -> float | None:
    if not any("confidence" in result for result in results):
        return None
    pairs = zip(shares(results, "confidence"), verdicts, strict=True)
    return mean(1 - (stated - verdict) ** 2 for stated, verdict in pairs if stated is not None and verdict is not None)


def _robustness(verdicts: Sequence[float | None], faulted: Sequence[bool]) -> float | None:
    without, under = (
        mean(verdict for verdict, fault in zip(verdicts, faulted, strict=True) if fault is kind)
        for kind in (False, True)
    )
    return min(under / without, 1.0) if without and under is not None else None
