"""An evaluator in the shape that `langsmith.evaluate` calls."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any

from langchain_core.runnables import Runnable
from langsmith import get_tracing_context, tracing_context

from trajeval.evaluators.result import Result
from trajeval.readers.case import REFERENCE_KEYS
from trajeval.readers.outputs import stated_run

_QUESTION_KEYS = ("question", "input", "query")
_METADATA_KEYS = ("status", "passed", "outcome", "first_error", "suspects", "findings", "metrics", "settings")


def as_langsmith(evaluator: Runnable[Mapping[str, Any], Result]) -> Callable[..., dict[str, Any]]:
    """LangSmith fills the function's arguments by their names."""

    def feedback(
        inputs: Mapping[str, Any] | None = None,
        outputs: Any = None,
        reference_outputs: Any = None,
        run: Any = None,
    ) -> dict[str, Any]:
        # With upload_results=False tracing is "local", yet LangChain would still upload the runs of any Runnable.
        is_local = get_tracing_context()["enabled"] == "local"
        try:
            with tracing_context(enabled=False) if is_local else nullcontext():
                result = evaluator.invoke(_case(inputs or {}, outputs, reference_outputs, run))
        except ValueError as error:
            metadata = {"status": "error", "passed": None}
            return {"key": evaluator.name, "score": None, "comment": str(error), "metadata": metadata}
        metadata = {key: result[key] for key in _METADATA_KEYS}
        return {"key": evaluator.name, "score": result["score"], "comment": result["reasoning"], "metadata": metadata}

    feedback.__name__ = evaluator.get_name()
    return feedback


def _case(inputs: Mapping[str, Any], outputs: Any, reference_outputs: Any, run: Any) -> dict[str, Any]:
    case = stated_run(outputs)
    error = getattr(run, "error", None) or (outputs.get("error") if isinstance(outputs, Mapping) else None)
    if "agent_trajectory" not in case:
        if not getattr(run, "child_runs", None) and not error:
            raise ValueError("The target returned no 'messages' or 'agent_trajectory', and its trace has no steps.")
        case["agent_trajectory"] = run if getattr(run, "child_runs", None) else []
    question = next((inputs[key] for key in _QUESTION_KEYS if isinstance(inputs.get(key), str)), None)
    return case | {"question": question, "reference": _reference(reference_outputs), "error": error}


def _reference(outputs: Any) -> Any:
    if not isinstance(outputs, Mapping):
        return outputs
    if "reference" in outputs:
        return outputs["reference"]
    return {key: outputs[key] for key in REFERENCE_KEYS if key in outputs} | stated_run(outputs) or None
