import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from tests.reports.runs import quietly, refund, task, values
from tests.reports.scripted import issue_refund, refund_once, scripted_agent


def right(question):
    return refund(5)


async def right_later(question):
    await asyncio.sleep(0)
    return {"agent_trajectory": refund(5)}


@tool("issue_refund")
async def issue_refund_later(amount: int) -> str:
    """Refund an amount."""
    return "Done"


def test_the_agent_sees_each_question_once_a_trial_and_nothing_else():
    asked = []

    def agent(*arguments):
        asked.append(arguments)
        return refund(5)

    report = quietly(agent=agent, references=[task("a"), task("b", amount=9, task_class="large")], trials=2)
    assert asked == [("Refund order a.",)] * 2 + [("Refund order b.",)] * 2
    assert [(r["id"], r["task_id"], r["trial"], r["passed"]) for r in report.results] == [
        ("a-0", "a", 0, True),
        ("a-1", "a", 1, True),
        ("b-0", "b", 0, False),
        ("b-1", "b", 1, False),
    ]
    assert values(report, "task_class") == [None, None, "large", "large"]
    assert report.reliability()["pass^2"] == 0.5


@pytest.mark.parametrize(
    "agent",
    [
        right,
        right_later,
        RunnableLambda(right),
        RunnableLambda(right_later),
        RunnableLambda(str.strip) | right_later,
        scripted_agent(refund_once, issue_refund),
        scripted_agent(refund_once, issue_refund_later),
    ],
)
def test_kinds_of_agent(agent):
    report = quietly(agent=agent, references=[task(1)])
    assert (values(report, "passed"), values(report, "error")) == ([True], [None])


def test_an_async_agent_runs_inside_a_notebooks_loop():
    async def cell():
        return quietly(agent=right_later, references=[task(1)])

    assert values(asyncio.run(cell()), "passed") == [True]


def test_a_graph_with_a_memory_starts_each_trial_afresh():
    agent = scripted_agent(refund_once, issue_refund, checkpointer=InMemorySaver())
    first, second = values(quietly(agent=agent, references=[task(1)], trials=2), "agent_trajectory")
    assert first == second


@pytest.mark.parametrize("refunder", [issue_refund, issue_refund_later])
def test_a_crash_fails_the_run_and_keeps_the_steps_before_it(refunder):
    def policy(question, results):
        if results:
            raise RuntimeError("overloaded")
        return refund_once(question, results)

    report = quietly(agent=scripted_agent(policy, refunder), references=[task(1)])
    (result,) = report.results
    assert (result["passed"], result["error"]) == (False, "RuntimeError: overloaded")
    assert result["agent_trajectory"][-1]["name"] == "issue_refund"
    assert report.summary()["crashed"].tolist() == [1]


def test_a_recorded_run_never_stands_in_for_the_agents():
    recorded = task(1, answer="Refunded.", reference=refund(5))
    (result,) = quietly([recorded], agent=lambda question: []).results
    assert (result["agent_trajectory"], result["answer"], result["passed"]) == ([], None, False)


def test_plain_questions_pick_their_references():
    report = quietly(["Refund order 2."], agent=right, references=[task(1), task(2, amount=9)])
    assert (values(report, "task_id"), values(report, "passed")) == ([2], [False])


def test_an_empty_selection_of_tasks_runs_none():
    with pytest.raises(ValueError, match="no questions"):
        quietly([], agent=right, references=[task(1)])


@pytest.mark.parametrize(
    ("agent", "reference", "cause"),
    [(lambda question: {"result": 5}, task(1), "no steps"), (right, task(1, question=None), "no 'question'")],
)
def test_what_cannot_be_asked_or_read_is_an_error(agent, reference, cause):
    (result,) = quietly(agent=agent, references=[reference]).results
    assert result["status"] == "error" and cause in result["reasoning"]


def test_trials_overlap_when_asked_to():
    together = Barrier(3, timeout=20)

    def agent(question):
        together.wait()
        return refund(5)

    assert values(quietly(agent=agent, references=[task(1)], trials=3, max_concurrency=3), "passed") == [True] * 3
    with ThreadPoolExecutor(3) as threads:
        assert values(quietly(agent=agent, references=[task(1)], trials=3, executor=threads), "passed") == [True] * 3


def test_tasks_come_from_a_spreadsheet_with_its_own_headers(tmp_path):
    (tmp_path / "tasks.csv").write_text("Prompt,Gold\nWhat is 2 + 2?,4\nWhat is 2 + 3?,5\n")
    columns = {"question": "Prompt", "reference": "Gold"}
    for source in ("cases", "references"):
        report = quietly(agent=lambda question: "The answer is 4.", columns=columns, **{source: tmp_path / "tasks.csv"})
        assert values(report, "passed") == [True, False]


def test_a_key_in_an_agents_error_stays_out_of_the_report(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key-1234")

    def agent(question):
        raise RuntimeError("Refused made-up-key-1234 and sk-another-one.")

    (error,) = values(quietly(agent=agent, references=[task(1)]), "error")
    assert "Refused" in error and "1234" not in error and "another" not in error


def test_a_sheet_of_questions_and_answers_scores_the_agent(tmp_path):
    sheet = tmp_path / "tasks.csv"
    sheet.write_text("question,answer\nWhat is 2 + 3?,5\nWhat is 2 * 3?,6\n", encoding="utf-8")
    report = quietly(sheet, agent=lambda question: {"agent_trajectory": ["2 + 3 = 5"], "answer": "5"})
    assert values(report, "passed") == [True, False]


def test_an_earlier_run_is_not_taken_for_the_reference():
    report = quietly([{"question": "Refund 5.", "agent_trajectory": refund(5), "answer": "Done."}], agent=right)
    assert values(report, "status") == ["not_evaluable"]


def test_must_mention_is_checked_for_a_task_and_refused_beside_a_run():
    demand = {"question": "Refund 5.", "must_mention": ["receipt"]}
    assert values(quietly([demand], agent=right), "passed") == [False]
    (result,) = quietly([demand | {"agent_trajectory": refund(5), "reference": refund(5)}]).results
    assert result["status"] == "error" and "Put it in 'reference'" in result["reasoning"]
