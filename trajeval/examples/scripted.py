"""A chat model without a model, so that a real LangChain agent runs offline."""

from collections.abc import Callable
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult


class ScriptedModel(BaseChatModel):
    """Does what `script` says.

    Attributes:
        script: Given the question and the tool results so far, returns a reply, or the next call as `(name, args)`.
    """

    script: Callable[[str, list[str]], str | tuple[str, dict[str, Any]]]

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Any, **options: Any) -> ScriptedModel:
        return self

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        question = next(message.text for message in messages if isinstance(message, HumanMessage))
        move = self.script(question, [message.text for message in messages if isinstance(message, ToolMessage)])
        if isinstance(move, str):
            reply = AIMessage(move)
        else:
            reply = AIMessage("", tool_calls=[{"name": move[0], "args": move[1], "id": f"call-{len(messages)}"}])
        return ChatResult(generations=[ChatGeneration(message=reply)])
