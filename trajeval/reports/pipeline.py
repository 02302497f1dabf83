"""From records to results, as a stream: run the agent, join references, score, and keep what is finished."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from msgspec import to_builtins

from trajeval.evaluators.result import Result
from trajeval.readers.case import REFERENCE_KEYS
from trajeval.readers.sources import Record
from trajeval.reports.checkpoint import Checkpoint
from trajeval.reports.fingerprint import digest_of, fingerprint
from trajeval.reports.references import task_name
from trajeval.reports.scoring import Run, Scorer, describe_error, unreadable
from trajeval.reports.storage import PathLike
from trajeval.reports.workers import Workers
lazy from trajeval.reports.agents import ask, with_run

_WAITING_CALLS = 8
_KILLED = "The process that scored this case died, twice. It may have run out of memory."


@dataclass(frozen=True, slots=True)
class _Job:
    """One evaluator's work on one run. `key` is its place in the checkpoint."""

    run: Run
    label: str
    key: str | None


@dataclass(frozen=True, slots=True)
class _Trial:
    where: str
    task: dict[str, Any]
    key: str


@dataclass(kw_only=True)
class Pipeline:
    """The arguments of `evaluate`, checked."""

    scorer: Scorer
    executor: Executor | None = None
    checkpoint: PathLike | None = None
    agent: Any = None
    trials: int = 1
    max_concurrency: int | None = None

    def __post_init__(self) -> None:
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise ValueError(
                f"executor must be a concurrent.futures.Executor, not {type(self.executor).__name__}. "
                "For Dask, pass client.get_executor()."
            )
        if not isinstance(self.checkpoint, str | os.PathLike | None):
            raise ValueError(f"checkpoint must be the path of a file, not {self.checkpoint!r}.")
        concurrency = 1 if self.max_concurrency is None else self.max_concurrency
        for name, count in (("trials", self.trials), ("max_concurrency", concurrency)):
            if type(count) is not int or count < 1:
                raise ValueError(f"{name} must be a whole number from 1, not {count!r}.")
        if self.agent is None and self.trials != 1:
            raise ValueError("trials= repeats the runs of an agent, so it needs agent=.")

    @property
    def waits(self) -> bool:
        return any(evaluator.waits for evaluator in self.scorer.evaluators.values())

    def stream[Finished](
        self, records: Iterable[Record], finish: Callable[[Result], Finished]
    ) -> Generator[list[Finished]]:
        """For each run in order, `finish` of each evaluator's result. Where it can, `finish` runs in the workers."""
        with ExitStack() as exits:
            kept = None if self.checkpoint is None else exits.enter_context(closing(Checkpoint(self.checkpoint)))
            runs: Iterable[Record | Run] = records
            if self.agent is not None:
                runs = exits.enter_context(closing(self._run_agent(records, kept)))
            if kept is None and not self.waits:
                score, lost = partial(_score, self.scorer, finish), partial(_score_lost, self.scorer, finish)
                scored = Workers(score, lost, self.executor, self.max_concurrency or 1).map(runs)
                yield from (finished for _, finished in exits.enter_context(closing(scored)))
                return
            results = exits.enter_context(closing(self._assess_singly(runs, kept)))
            for of_one_run in zip(*[results] * len(self.scorer.evaluators), strict=True):
                yield [finish(result) for result in of_one_run]

    def _assess_singly(self, runs: Iterable[Record | Run], kept: Checkpoint | None) -> Generator[Result]:
        """Each evaluator's work on a run is a job of its own, so that calls overlap and each is kept at once."""

        def recall(job: _Job) -> Result | None:
            return Result(kept.get(job.key)) if kept and job.key and job.key in kept else None

        def keep(job: _Job, result: Result) -> None:
            if kept and job.key and result["status"] != "error":
                kept.put(job.key, result)

        assess, lost = partial(_assess, self.scorer), partial(_assess_lost, self.scorer)
        threads = self.max_concurrency or (_WAITING_CALLS if self.waits else 1)
        workers = Workers(assess, lost, self.executor, threads, singly=True, recall=recall, keep=keep)
        with closing(workers.map(self._jobs(runs, keyed=kept is not None))) as results:
            for job, result in results:
                # A copy, since another thread may still be writing the result to the checkpoint.
                yield self.scorer.complete(Result(result), job.run, job.label)

    def _jobs(self, runs: Iterable[Record | Run], keyed: bool) -> Iterator[_Job]:
        marks, uses = {}, Counter[str]()
        for label, evaluator in self.scorer.evaluators.items():
            mark = fingerprint(evaluator) if keyed else ""
            uses[mark] += 1
            marks[label] = f"{mark}-{uses[mark]}"
        for run in map(self.scorer.read, runs):
            content = digest_of(to_builtins(run.case, order="sorted")) if keyed and not run.problem else None
            for label, mark in marks.items():
                yield _Job(run, label, content and digest_of([content, mark]))

    def _run_agent(self, records: Iterable[Record], kept: Checkpoint | None) -> Generator[Record | Run]:
        def attempt(trial: _Trial | Run) -> Record | Run:
            if isinstance(trial, Run):
                return trial
            if kept is not None and trial.key in kept:
                return Record(trial.where, with_run(trial.task, kept.get(trial.key)))
            try:
                run = ask(self.agent, trial.task.get("question"))
            except ValueError as error:
                return unreadable(trial.where, trial.task, describe_error(error))
            if kept is not None and "error" not in run:
                kept.put(trial.key, run)
            return Record(trial.where, with_run(trial.task, run))

        # One at a time unless asked: tools that share state would spoil each other's runs.
        threads = self.executor if isinstance(self.executor, ThreadPoolExecutor) else None
        workers = Workers(attempt, attempt, threads, self.max_concurrency or 1, singly=True)
        with closing(workers.map(self._trials(records, fingerprint(self.agent) if kept else ""))) as attempts:
            yield from (run for _, run in attempts)

    def _trials(self, records: Iterable[Record], agent_mark: str) -> Iterator[_Trial | Run]:
        uses = Counter[str]()
        for number, record in enumerate(records, 1):
            task: dict[str, Any] = {}
            try:
                task = record.load()
                task = _with_stated_reference(self.scorer.references.join(task))
            except ValueError as error:
                yield from [unreadable(record.where, task, describe_error(error))] * self.trials
                continue
            if task.get("task_id") is None and task.get("id") is not None:
                task = task | {"task_id": task["id"]}
            name = task_name(task.get("task_id", number))
            # The reference is no part of the key: correcting one must not cost the agent's runs.
            mark = digest_of([agent_mark, task.get("question"), task.get("task_id")])
            for _ in range(self.trials):
                trial = uses[mark]
                uses[mark] += 1
                identity = {"id": f"{name}-{trial}", "trial": trial}
                yield _Trial(f"{record.where}, trial {trial}", task | identity, f"{mark}-{trial}")


def _with_stated_reference(task: dict[str, Any]) -> dict[str, Any]:
    """An answer without steps belongs to no run, so it is what the agent should reach."""
    stated = {key: task[key] for key in REFERENCE_KEYS if key in task}
    if not stated or "agent_trajectory" in stated or "reference" in task:
        return task
    return {key: value for key, value in task.items() if key not in stated} | {"reference": stated}


def _score[Finished](scorer: Scorer, finish: Callable[[Result], Finished], record: Record | Run) -> list[Finished]:
    return [finish(result) for result in scorer.score(record)]


def _score_lost[Finished](scorer: Scorer, finish: Callable[[Result], Finished], record: Record | Run) -> list[Finished]:
    return _score(scorer, finish, replace(scorer.read(record), problem=_KILLED))


def _assess(scorer: Scorer, job: _Job) -> Result:
    return scorer.assess(job.run, job.label)


def _assess_lost(scorer: Scorer, job: _Job) -> Result:
    return scorer.assess(replace(job.run, problem=_KILLED), job.label)
