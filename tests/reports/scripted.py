"""A real LangChain agent that needs no model."""

from langchain.agents import create_agent
from langchain_core.tools import tool

from trajeval.examples.scripted import ScriptedModel


@tool
def issue_refund(amount: int) -> str:
    """Refund an amount."""
    return "Done"


def refund_once(question, results):
    return "Refunded." if results else ("issue_refund", {"amount": 5})


def scripted_agent(script, *tools, **options):
    return create_agent(ScriptedModel(script=script), tools, **options)
