"""An assertion for test suites."""

import os
from collections.abc import Mapping
from typing import Any

from trajeval.display.terminal import plain_diff
from trajeval.evaluators.result import Result
from trajeval.evaluators.table import load_evaluator
from trajeval.readers.case import read_case
from trajeval.readers.outputs import stated_run
from trajeval.readers.sources import read_references
from trajeval.reports.digest import digest
from trajeval.reports.references import ReferenceIndex
from trajeval.reports.scoring import EvaluatorLike


def assert_trajectory(
    case: Any,
    reference: Any = None,
    *,
    evaluator: EvaluatorLike | None = None,
    references: Any = None,
    min_score: float | None = None,
    **options: Any,
) -> Result:
    """Raise `AssertionError`, with the diff, unless the run passes. An unscored or undecided run does not.

    Args:
        case: A case, a trajectory, what an agent returned, or a ready result.
        reference: Takes the place of the case's own.
        evaluator: Whatever `load_evaluator` takes, with `options`. By default `trajectory`.
        references: Whatever `read_references` takes, to find the case's reference in.
        min_score: The score to reach as well. With it, an evaluator that only measures can pass a run.
    """
    __tracebackhide__ = True
    if min_score is not None and not 0 <= min_score <= 1:
        raise ValueError(f"min_score must be from 0 to 1, not {min_score!r}.")
    if isinstance(case, Result) and not options and (reference, evaluator, references) == (None, None, None):
        result = case
    else:
        result = load_evaluator(evaluator or "trajectory", **options).invoke(_as_case(case, reference, references))
    if objection := _objection(result, min_score):
        raise AssertionError(f"{objection}\n\n{plain_diff(result)}")
    return result


def _as_case(given: Any, reference: Any, references: Any) -> dict[str, Any]:
    case = {**given, **stated_run(given)} if isinstance(given, Mapping) else stated_run(given)
    if isinstance(reference, os.PathLike):
        raise ValueError(f"{reference} is a path. Pass a file or folder of references as references=.")
    if isinstance(reference, str) and reference.endswith((".yaml", ".yml")) and os.path.isfile(reference):
        raise ValueError(
            f"{reference} is a file, and would be taken for the answer. Pass it as references=, "
            "or if it is the answer, as {'answer': ...}."
        )
    if reference is not None:
        return case | {"reference": reference}
    if references is None:
        return case
    index = ReferenceIndex(read_references(references))
    if (case := index.join(case)).get("reference") is None:
        raise AssertionError(f"The run could not be scored, which is not a pass. {index.explain_miss(read_case(case))}")
    return case


def _objection(result: Result, min_score: float | None) -> str | None:
    run = digest(result)
    if run.passed is False:
        return f"The run failed {run.evaluator}. {result['reasoning']}"
    if run.status != "scored":
        return f"The run could not be scored, which is not a pass. {result['reasoning']}"
    if run.crashed:
        return f"The run did not finish: {result['error']}"
    if run.undecided:
        return f"The run is undecided, which is not a pass. {result['reasoning']}"
    if min_score is None:
        return None if run.passed else f"{run.evaluator} only measures. Say what is enough with min_score=."
    if run.score is None:
        return f"The run has no score to hold against min_score. {result['reasoning']}"
    return None if run.score >= min_score else f"The score is {run.score:.3f}, under {min_score:g}."
