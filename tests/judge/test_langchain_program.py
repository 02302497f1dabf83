"""A program for LangChain's own trajectory evaluator runs with only its import changed."""

import json

PROGRAM = '''
import asyncio
from enum import Enum

from langchain.evaluation import load_evaluator
from langchain_core.agents import AgentAction, AgentActionMessageLog
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI


class EvaluatorType(str, Enum):
    AGENT_TRAJECTORY = "trajectory"


@tool
def atlas(place: str) -> str:
    """Looks a place up in the atlas."""
    return "Paris"


llm = ChatOpenAI(model="small", temperature=0)
usage = UsageMetadataCallbackHandler()
steps = [
    (AgentAction("atlas", "France", "I will look."), "Paris"),
    (AgentActionMessageLog(tool="atlas", tool_input={"place": "Paris"}, log="", message_log=[]), {"river": "Seine"}),
]
run = {"input": "What is the capital of France?", "prediction": "It is Paris.", "agent_trajectory": steps}
as_text = "Step 1:\\nTool used: atlas\\nTool input: France\\nTool output: Paris"

evaluator = load_evaluator("trajectory", llm=llm)
with_tools = load_evaluator(EvaluatorType.AGENT_TRAJECTORY, llm=llm, agent_tools=[atlas])
results = [
    evaluator.evaluate_agent_trajectory(**run),
    evaluator.evaluate_agent_trajectory(**run, reference="Paris", callbacks=[usage], tags=["a"], metadata={"b": 1}),
    evaluator.evaluate_agent_trajectory(**run, reference="", include_run_info=False),
    evaluator.evaluate_agent_trajectory(**run | {"agent_trajectory": []}),
    evaluator.evaluate_agent_trajectory(**run | {"agent_trajectory": as_text}),
    asyncio.run(evaluator.aevaluate_agent_trajectory(**run)),
    evaluator.invoke({"question": run["input"], "answer": run["prediction"], "agent_trajectory": as_text}),
    with_tools.evaluate_agent_trajectory(**run),
]
'''


def test_it_gets_score_and_reasoning(serve, monkeypatch):
    server, program = serve({"reasoning": "A sound lookup.", "score": 4}), {}
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    exec(PROGRAM.replace("from langchain.evaluation import", "from trajeval import"), program)

    assert len(program["results"]) == len(server.requests) == 8
    for result in program["results"]:
        assert result["score"] == 0.75 and "A sound lookup." in result["reasoning"]
        assert result["passed"] is not False
    assert program["usage"].usage_metadata["small"]["total_tokens"] == 120
    assert all(word in json.dumps(server.requests[0]) for word in ("capital of France", "Seine", "It is Paris."))
    assert "Looks a place up in the atlas." in json.dumps(server.requests[-1])
