"""Scoring a whole data set in one call."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from typing import Any

lazy from tqdm.auto import tqdm

from trajeval.evaluators.result import Result
from trajeval.readers.sources import Record, iter_records, read_references
from trajeval.reports.pipeline import Pipeline
from trajeval.reports.references import ReferenceIndex
from trajeval.reports.report import Report
from trajeval.reports.scoring import Evaluators, Scorer, label_evaluators
from trajeval.reports.storage import PathLike
lazy from trajeval.reports.agents import check_agent


def evaluate(
    cases: Any = None,
    evaluators: Evaluators = ("trajectory",),
    *,
    references: Any = None,
    executor: Executor | None = None,
    progress: bool = True,
    agent: Any = None,
    trials: int = 1,
    checkpoint: PathLike | None = None,
    max_concurrency: int | None = None,
    columns: Mapping[str, str] | None = None,
) -> Report:
    """Score every case with every evaluator. A bad case becomes an `error` result, and the rest go on.

    Args:
        cases: Whatever `read_cases` takes. With `agent`, the tasks; by default, those of `references`.
        evaluators: Whatever `load_evaluator` takes, as a list, or as a dict from the label that each should have.
        references: Whatever `read_references` takes. They join by `task_id`, else by question.
        executor: Any `concurrent.futures.Executor`. It is left open.
        progress: Whether to show a progress bar.
        agent: A Runnable, or a function of the question, that produces the runs.
        trials: How many times the agent runs each task.
        checkpoint: A file that keeps agent runs and results as they finish. A rerun skips what is in it.
        max_concurrency: Calls in flight. By default 8 for evaluators that wait on a model, and 1 for an agent.
        columns: The header for each of our names, as for `read_cases`. It is of `cases`, or without any, `references`.
    """
    if cases is None and references is not None and columns:
        references = read_references(references, columns)
    scorer = build_scorer(evaluators, references)
    pipeline = Pipeline(
        scorer=scorer,
        executor=executor,
        checkpoint=checkpoint,
        agent=agent,
        trials=trials,
        max_concurrency=max_concurrency,
    )
    if agent is not None:
        records = _tasks(agent, cases, columns, scorer.references)
    elif cases is None:
        raise ValueError("There is nothing to evaluate: give cases, or agent= with references=.")
    else:
        records = list(iter_records(cases, columns))
    with closing(pipeline.stream(records, _unchanged)) as stream:
        runs = with_progress(stream, len(records) * trials) if progress else stream
        return Report([result for results in runs for result in results])


def build_scorer(evaluators: Evaluators, references: Any) -> Scorer:
    labelled = label_evaluators(evaluators)
    return Scorer(labelled, ReferenceIndex(() if references is None else read_references(references)))


def with_progress[Item](runs: Iterable[Item], total: int | None) -> Iterator[Item]:
    # A notebook's bar is a widget, which a saved notebook cannot show, so a quick run goes without.
    delay = 1 if "ipykernel" in sys.modules else 0
    with tqdm(runs, "Evaluating", total, leave=False, unit="run", delay=delay) as bar:
        yield from bar


def _tasks(agent: Any, cases: Any, columns: Mapping[str, str] | None, references: ReferenceIndex) -> list[Record]:
    check_agent(agent)
    if isinstance(cases, list | tuple):
        cases = [{"question": case} if isinstance(case, str) else case for case in cases]
    if cases is None:
        records = [Record(f"reference {number}", task) for number, task in enumerate(references.tasks, 1)]
    else:
        records = list(iter_records(cases, columns))
    if not records:
        raise ValueError("The agent has no questions: give it cases, or leave them out to take those of references=.")
    return records


def _unchanged(result: Result) -> Result:
    return result
