"""One record in, a result from each evaluator out. Whatever goes wrong becomes an `error` result."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from trajeval.analysis.compare import NO_REFERENCE
from trajeval.evaluators.base import Evaluator
from trajeval.evaluators.result import Result, build_result
from trajeval.evaluators.table import load_evaluator
from trajeval.judge.keys import hide_in_error, hide_in_reply, keys_of
from trajeval.model import Assessment, Case
from trajeval.readers.case import IDENTITY_KEYS, read_case
from trajeval.readers.sources import Record
from trajeval.reports.columns import own_columns
from trajeval.reports.references import ReferenceIndex

type EvaluatorLike = str | Evaluator | type[Evaluator] | Callable[[Case], Any]
type Evaluators = EvaluatorLike | Iterable[EvaluatorLike] | Mapping[str, EvaluatorLike]

_LONGEST_LABEL = 60


@dataclass(frozen=True, slots=True)
class Run:
    """A case that is ready to be scored, or with `problem`, what is known of one that could not be read."""

    where: str
    case: Case
    columns: dict[str, Any]
    problem: str | None = None


def describe_error(error: BaseException) -> str:
    """The text ends up in saved reports, and a server's error may echo the key that an agent sent it."""
    text = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}".removesuffix(": ")
    return hide_in_error(hide_in_reply(text, keys_of(None)), [])


def unreadable(where: str, data: Mapping[str, Any], problem: str) -> Run:
    """Keeps whatever says which task the run was of, so that it is counted in the right group."""
    known: dict[str, Any] = {key: data[key] for key in IDENTITY_KEYS if isinstance(data.get(key), str | int)}
    question = data.get("question")
    return Run(where, Case([], question if isinstance(question, str) else None, **known), own_columns(data), problem)


def label_evaluators(evaluators: Evaluators) -> dict[str, Evaluator]:
    """The evaluators under distinct labels. Those of one name are told apart by their options, else by number."""
    if isinstance(evaluators, Mapping):
        labelled = {str(label): load_evaluator(evaluator) for label, evaluator in evaluators.items()}
    else:
        listed = [evaluators] if isinstance(evaluators, str) or not isinstance(evaluators, Iterable) else evaluators
        loaded = [load_evaluator(evaluator) for evaluator in listed]
        labelled, uses = {}, Counter[str]()
        for evaluator in loaded:
            label = _label(evaluator, [other for other in loaded if other.name == evaluator.name])
            uses[label] += 1
            labelled[label if uses[label] == 1 else f"{label}#{uses[label]}"] = evaluator
    if not labelled:
        raise ValueError("Name at least one evaluator, such as 'trajectory'.")
    return labelled


def _label(evaluator: Evaluator, namesakes: list[Evaluator]) -> str:
    own = ", ".join(
        f"{option}={value}"
        for option, value in evaluator.settings.items()
        if any(other.settings.get(option) != value for other in namesakes)
    )
    return f"{evaluator.name}({own})" if 0 < len(own) <= _LONGEST_LABEL else evaluator.name


@dataclass(frozen=True)
class Scorer:
    """Everything that a worker needs."""

    evaluators: dict[str, Evaluator]
    references: ReferenceIndex

    def read(self, record: Record | Run) -> Run:
        if isinstance(record, Run):
            return record
        data: dict[str, Any] = {}
        try:
            data = record.load()
            data = self.references.join(data)
            return Run(record.where, read_case(data), own_columns(data))
        except Exception as error:
            return unreadable(record.where, data, describe_error(error))

    def assess(self, run: Run, label: str) -> Result:
        """The evaluator's result. It is given the case alone, never the user's columns."""
        evaluator, problem = self.evaluators[label], run.problem
        if problem is None:
            try:
                return build_result(run.case, evaluator.assess(run.case), evaluator.name, evaluator.settings)
            except Exception as error:
                problem = f"{label} failed: {describe_error(error)}"
        assessment = Assessment(status="error", reasoning=f"{run.where}: {problem}", details={"where": run.where})
        return build_result(run.case, assessment, evaluator.name, evaluator.settings)

    def complete(self, result: Result, run: Run, label: str) -> Result:
        """Add what belongs to this report rather than to the evaluator: its label, and the user's columns."""
        if self.references.tasks and NO_REFERENCE in result["reasoning"]:
            result["reasoning"] += f" {self.references.explain_miss(run.case)}"
        if label != result["evaluator"]:
            result.update(evaluator=label, settings=result["settings"] | {"evaluator": result["evaluator"]})
        result.update(run.columns)
        return result

    def score(self, record: Record | Run) -> list[Result]:
        run = self.read(record)
        return [self.complete(self.assess(run, label), run, label) for label in self.evaluators]
