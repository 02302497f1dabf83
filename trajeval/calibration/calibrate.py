"""Running evaluators on labelled runs and on broken copies of good ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from trajeval.calibration import measures
from trajeval.calibration.labels import Label, label_in
from trajeval.calibration.measures import Reading
from trajeval.calibration.plants import WAYS, Plant, check_kinds, plant_errors
from trajeval.calibration.table import Calibration
from trajeval.evaluators.base import Evaluator, ToolAware
from trajeval.model.choices import choices_of, unknown
from trajeval.readers.canonical import case_to_dict
from trajeval.readers.sources import iter_records
from trajeval.reports.digest import task_of
from trajeval.reports.evaluate import build_scorer, evaluate
from trajeval.reports.scoring import Evaluators, Run
from trajeval.reports.statistics import Estimate, estimate

type Basis = Literal["auto", "passed", "outcome", "score"]
type _Result = Mapping[str, Any]


class _Known(NamedTuple):
    run: Run
    case: dict[str, Any]
    task: str | int
    label: Label | None


def calibrate(
    evaluators: Evaluators,
    cases: Any,
    *,
    references: Any = None,
    repeats: int = 1,
    breaks: bool | Iterable[str] | str | None = None,
    verdict: Basis = "auto",
    threshold: float = 0.75,
    seed: int = 0,
    max_concurrency: int | None = None,
    progress: bool = True,
) -> Calibration:
    """Measure how far an evaluator, or each of several, can be trusted on your runs.

    Args:
        evaluators: As for `evaluate`, and so are `cases`, `references`, `max_concurrency` and `progress`.
        cases: A case's `label` is a bool, or a dict with `correct` (or `success`) and optionally `first_error`.
        repeats: How often each case is evaluated. From 2 on, stability is measured.
        breaks: Whether to break the runs that pass, or in which ways. By default, only when no case has a label.
        verdict: The key of a result that is its verdict. `"auto"` is `passed`, or the score for an evaluator that
            passes no run although it scores some, as one does that only measures.
        threshold: The lowest score that counts as a pass.
        seed: Picks the places where runs are broken.

    Raises:
        ValueError: An option, a case or a label cannot be read. Nothing has been evaluated by then.
    """
    if type(repeats) is not int or repeats < 1:
        raise ValueError(f"repeats must be a whole number from 1, not {repeats!r}.")
    if verdict not in choices_of(Basis):
        raise unknown("value of verdict", verdict, choices_of(Basis))
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise ValueError(f"threshold is a score from 0 to 1, not {threshold!r}.")
    scorer = build_scorer(evaluators, references)
    known = [_know(scorer.read(record), index) for index, record in enumerate(iter_records(cases, None))]
    if not known:
        raise ValueError("There are no cases to calibrate on.")
    if breaks is None:
        breaks = not any(item.label for item in known)
    kinds = check_kinds(WAYS if breaks is True else breaks or ())

    trial = _Trial(known, kinds, repeats, verdict, threshold, seed, max_concurrency, progress)
    calibration = Calibration()
    for name, evaluator in scorer.evaluators.items():
        calibration[name], calibration.disagreements[name], notes = trial.measure(evaluator)
        calibration.notes += [f"{name}: {note}" for note in notes]
    return calibration


def _know(run: Run, index: int) -> _Known:
    if run.problem is not None:
        raise ValueError(f"{run.where}: {run.problem}")
    case = case_to_dict(run.case)
    return _Known(run, case, task_of(case) or index, label_in(run.columns, run.where))


@dataclass
class _Trial:
    """The cases and options that every evaluator meets."""

    known: list[_Known]
    kinds: list[str]
    repeats: int
    verdict: Basis
    threshold: float
    seed: int
    max_concurrency: int | None
    progress: bool

    def measure(self, evaluator: Evaluator) -> tuple[dict[str, Estimate], list[dict[str, Any]], list[str]]:
        """The measures, the results that are worth reading, and notes."""
        order = list(range(len(self.known))) * self.repeats
        results = self._evaluate(evaluator, [self.known[index].case for index in order])
        basis = self._basis(results)
        readings = [
            self._read(result, basis, index, self.known[index].label)
            for index, result in zip(order, results, strict=True)
        ]
        originals = [one for one in readings[: len(self.known)] if self.kinds and (not one.label or one.label.correct)]
        plants = [(one.case, plant) for one in originals if one.passed for plant in self._plants(one.case, evaluator)]
        broken = self._evaluate(evaluator, [plant.case for _, plant in plants])
        copies = [
            self._read(result, basis, index, Label(False, plant.step), plant.kind)
            for (index, plant), result in zip(plants, broken, strict=True)
        ]

        every = [*results, *broken]
        found = measures.against_labels(readings) | measures.against_plants(originals, copies, self.kinds)
        found["stability"] = measures.stability(readings)
        tasks = [reading.task for reading in (*readings, *copies)]
        found["errors"] = estimate([result["status"] == "error" for result in every], tasks)
        found |= measures.cost([result["metrics"].get("judge_tokens") for result in every])
        for reading, result in zip(readings, results, strict=True):
            result.update(self.known[reading.case].run.columns)
        for (_, plant), result in zip(plants, broken, strict=True):
            result["planted"] = {"kind": plant.kind, "step": plant.step, "description": plant.description}
        disagreements = [
            result
            for reading, result in zip([*readings, *copies], every, strict=True)
            if reading.label and reading.passed != reading.label.correct
        ]
        return found, disagreements, self._notes(basis, results, readings, bool(plants))

    def _evaluate(self, evaluator: Evaluator, cases: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if not cases:
            return []
        return list(evaluate(cases, [evaluator], max_concurrency=self.max_concurrency, progress=self.progress).results)

    def _basis(self, results: list[dict[str, Any]]) -> str:
        if self.verdict != "auto":
            return self.verdict
        scored = [result for result in results if result["status"] == "scored"]
        # A crashed run fails whatever the evaluator, so it does not show that this one gives verdicts.
        judges = any(result["passed"] is not None and not result.get("error") for result in scored)
        # Where an alignment leaves every run undecided, its score is no verdict either.
        undecided = any(row["verdict"] == "unsure" for result in scored for row in result["steps"])
        return "passed" if judges or not scored or (undecided and "f1" in scored[0]["metrics"]) else "score"

    def _read(self, result: _Result, basis: str, index: int, label: Label | None, kind: str | None = None) -> Reading:
        passed = None if result["status"] == "error" else result[basis]
        if basis == "score" and passed is not None:
            passed = passed >= self.threshold
        # A concern does not block, so its step is no first error. It is still where the evaluator points.
        pointed = [finding["step"] for finding in result["findings"] if basis == "score" and not passed]
        first = result["first_error"]
        first = min((step for step in pointed if step is not None), default=None) if first is None else first
        return Reading(index, self.known[index].task, label, passed, first, kind)

    def _plants(self, index: int, evaluator: Evaluator) -> list[Plant]:
        item = self.known[index]
        catalog = evaluator.catalog(item.run.case) if isinstance(evaluator, ToolAware) else None
        return plant_errors(item.case, self.kinds, seed=self.seed, catalog=catalog)

    def _notes(self, basis: str, results: list[dict[str, Any]], readings: list[Reading], planted: bool) -> list[str]:
        notes = []
        if basis != "passed":
            notes.append(
                f"a run passes with {f'a score from {self.threshold:g}' if basis == 'score' else 'a right outcome'}."
            )
        if open_ := [result for result, one in zip(results, readings, strict=True) if one.passed is None]:
            notes.append(f"{len(open_)} of {len(results)} gave no verdict. The first: {open_[0]['reasoning'][:200]}")
        if self.kinds and not planted:
            notes.append("no run both passed and could be broken.")
        return notes
