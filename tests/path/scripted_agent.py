"""Real LangChain agents whose model is a function of the tool results so far."""

from collections.abc import Callable

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult


class ScriptedModel(BaseChatModel):
    """`policy` takes the tool results, and returns the reply's text or the next call as `(name, args)`."""

    policy: Callable

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        move = self.policy([message.text for message in messages if isinstance(message, ToolMessage)])
        if isinstance(move, str):
            reply = AIMessage(move)
        else:
            reply = AIMessage("", tool_calls=[{"name": move[0], "args": move[1], "id": f"call-{len(messages)}"}])
        return ChatResult(generations=[ChatGeneration(message=reply)])


def builder(policy, **options):
    return lambda tools: create_agent(ScriptedModel(policy=policy), tools, **options).with_config(recursion_limit=12)
