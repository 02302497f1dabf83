"""Other evaluators, each as a function from two lists of OpenAI messages to a bool.

ragas and Google ADK take their own objects, so building those is part of their work, as reading is part of ours.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

os.environ.update(LANGSMITH_TRACING="false", RAGAS_DO_NOT_TRACK="true")

Messages = list[dict[str, Any]]
type Matcher = Callable[[Messages, Messages], bool]


def agentevals(mode: str) -> Matcher:
    from agentevals.trajectory.match import create_trajectory_match_evaluator

    evaluator = create_trajectory_match_evaluator(trajectory_match_mode=mode)
    return lambda ours, theirs: bool(evaluator(outputs=ours, reference_outputs=theirs)["score"])


def ragas(ordered: bool) -> Matcher:
    from ragas.dataset_schema import MultiTurnSample
    from ragas.messages import AIMessage, ToolCall
    from ragas.metrics._tool_call_accuracy import ToolCallAccuracy

    metric = ToolCallAccuracy(strict_order=ordered)

    def calls(messages: Messages) -> list[Any]:
        return [ToolCall(name=name, args=args) for name, args in _calls(messages)]

    def match(ours: Messages, theirs: Messages) -> bool:
        turns = [AIMessage(content="", tool_calls=calls(ours))]
        return bool(metric.multi_turn_score(MultiTurnSample(user_input=turns, reference_tool_calls=calls(theirs))) == 1)

    return match


def adk(ordered: bool) -> Matcher:
    from google.adk.evaluation.eval_case import IntermediateData, Invocation
    from google.adk.evaluation.eval_metrics import EvalMetric, ToolTrajectoryCriterion
    from google.adk.evaluation.trajectory_evaluator import TrajectoryEvaluator
    from google.genai.types import Content, FunctionCall

    criterion = ToolTrajectoryCriterion(threshold=1, match_type="EXACT" if ordered else "ANY_ORDER")
    evaluator = TrajectoryEvaluator(eval_metric=EvalMetric(metric_name="trajectory", criterion=criterion))

    def invocations(messages: Messages) -> list[Any]:
        uses = [FunctionCall(name=name, args=args) for name, args in _calls(messages)]
        return [Invocation(user_content=Content(), intermediate_data=IntermediateData(tool_uses=uses))]

    return lambda ours, theirs: (
        evaluator.evaluate_invocations(invocations(ours), invocations(theirs)).overall_score == 1
    )


def installed(ordered: bool) -> dict[str, Matcher]:
    """agentevals, and each of the others that can be imported."""
    found = {"agentevals": agentevals("strict" if ordered else "unordered")}
    for build in (ragas, adk):
        with suppress(ImportError):
            found[build.__name__] = build(ordered)
    return found


def _calls(messages: Messages) -> Iterator[tuple[str, dict[str, Any]]]:
    for message in messages:
        for call in message.get("tool_calls") or ():
            yield call["function"]["name"], json.loads(call["function"]["arguments"])
