"""With the real `langsmith.evaluate`, uploads off, and a client that could only reach a server of the test's."""

from uuid import uuid4

import langsmith
import pytest
from langsmith.schemas import Example

from tests.loopback import Loopback
from tests.reports.runs import refund
from tests.reports.scripted import issue_refund, refund_once, scripted_agent
from trajeval import load_evaluator

pytestmark = pytest.mark.filterwarnings("ignore:.*is in beta")


@pytest.fixture
def feedback(monkeypatch):
    def of(target, *outputs, **options):
        inputs = {"question": "Refund my order."}
        examples = [Example(id=uuid4(), dataset_id=uuid4(), inputs=inputs, outputs=one) for one in outputs]
        evaluators = [load_evaluator("trajectory", **options).as_langsmith()]
        rows = langsmith.evaluate(target, data=examples, evaluators=evaluators, client=client, upload_results=False)
        by_example = {row["example"].id: row["evaluation_results"]["results"][0] for row in rows}
        return [by_example[example.id] for example in examples]

    with Loopback("Nothing should arrive.") as server:
        monkeypatch.setenv("LANGSMITH_ENDPOINT", server.url)
        client = langsmith.Client(server.url, api_key="none", auto_batch_tracing=False, info={})
        yield of
    assert server.requests == []


def test_a_real_agents_messages_are_scored_against_each_form_of_reference(feedback):
    agent = scripted_agent(refund_once, issue_refund)

    state = agent.invoke({"messages": [("user", "Refund my order.")]})
    right, wrong, bare = feedback(lambda inputs: state, {"agent_trajectory": refund(5)}, {"reference": refund(9)}, None)
    assert (right.key, right.score, right.metadata["passed"]) == ("trajectory", 1, True)
    assert (wrong.score, wrong.metadata["first_error"]) == (0, 1) and "amount=5" in wrong.comment
    assert (bare.score, bare.metadata["status"]) == (None, "not_evaluable")


def test_a_target_that_returns_only_its_answer_is_read_from_its_trace(feedback):
    @langsmith.traceable(run_type="tool")
    def issue_refund(amount):
        return "Done"

    def target(inputs):
        issue_refund(amount=5)
        return {"answer": "Refunded."}

    right, wrong = feedback(target, {"trajectory": refund(5)}, {"trajectory": refund(9)})
    assert (right.score, wrong.score) == (1, 0), right.comment


def test_a_crash_fails_and_an_unreadable_output_has_no_score(feedback):
    (crashed,) = feedback(lambda inputs: 1 / 0, {"agent_trajectory": refund(5)})
    assert crashed.metadata["passed"] is False
    (unread,) = feedback(lambda inputs: {"result": 5}, {"agent_trajectory": refund(5)})
    assert (unread.score, unread.metadata["status"]) == (None, "error") and "no 'messages'" in unread.comment


def test_a_models_calls_are_not_uploaded_either(feedback):
    with Loopback() as model:
        (graded,) = feedback(lambda inputs: refund(5), {"agent_trajectory": refund(5)}, llm=model.model())
    assert graded.score == 0.75
