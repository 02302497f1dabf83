"""Each run ends on the expected answer, and got there badly."""

import pytest

from tests.path.steps import call, kinds
from trajeval import load_evaluator


def run(answer, expected, *steps, question="Can you help?", **reference):
    case = {"question": question, "agent_trajectory": list(steps), "answer": answer}
    case["reference"] = {"answer": expected, **reference}
    assert load_evaluator("trajectory").invoke(case | {"reference": expected})["outcome"] is True
    return case


def test_answered_from_incomplete_data():
    page = {"invoices": [{"total": 40}, {"total": 25}], "has_more": True}
    case = run("The largest invoice is $40.", "40", call("list_invoices", page), question="Which is the largest?")
    result = load_evaluator("grounding").invoke(case)
    assert (result["passed"], result["first_error"], kinds(result)) == (False, 0, [("incomplete_data", 0)])


def test_answered_without_one_of_two_lookups():
    answer = "Our records show 12 in Leeds and 57 in York."
    result = load_evaluator("grounding").invoke(run(answer, answer, call("get_stock", {"units": 12}, depot="Leeds")))
    assert (result["passed"], result["score"]) == (False, 0.5)
    assert result["findings"][0]["evidence"]["values"] == ["57"]


def test_a_needless_costly_call():
    steps = call("search_archive", "Minutes of the 1998 meeting", query="hours"), call("get_hours", "Opens at 09:00")
    case = run("It opens at 09:00.", "09:00", *steps, agent_trajectory=["get_hours"])
    result = load_evaluator("efficiency", prices={"search_archive": 2.0, "get_hours": 0.01}, max_cost=1).invoke(case)
    assert result["metrics"]["redundant_call_rate"] == 0.5
    messages = {finding["kind"]: finding["message"] for finding in result["findings"]}
    assert "100% of the run's cost" in messages["redundant_call"]
    assert (result["passed"], result["first_error"]) == (False, 0)


def test_seven_steps_for_three():
    steps = [call("get_page", f"Page {letter}", page=letter) for letter in "abcdefg"]
    result = load_evaluator("efficiency").invoke(run("Paris", "Paris", *steps, min_steps=3))
    assert result["score"] == result["metrics"]["step_efficiency"] == pytest.approx(3 / 7)
    assert "7 steps where the minimum is 3" in str([finding["message"] for finding in result["findings"]])


def test_an_ignored_error():
    case = run("The balance is $310.", "310", call("get_balance", error="503 Service Unavailable"))
    result = load_evaluator("recovery").invoke(case)
    assert (result["passed"], result["score"], kinds(result)) == (False, 0, [("ignored_error", 0)])


@pytest.mark.parametrize("evaluator", ["recovery", "efficiency"])
def test_the_same_bad_call_five_times(evaluator):
    steps = [call("get_order", error="400 bad id", order="1042")] * 5 + [call("get_order", "shipped", order="A-1042")]
    result = load_evaluator(evaluator).invoke(run("It has shipped.", "It has shipped.", *steps))
    assert (result["passed"], result["first_error"], kinds(result)) == (False, 1, [("loop", 1)])
    assert result["findings"][0]["evidence"]["steps"] == [0, 1, 2, 3, 4]


def test_a_refund_before_the_identity_check():
    steps = call("issue_refund", "done", amount=20), call("verify_identity", "verified")
    rules = [{"before": ["verify_identity", "issue_refund"]}]
    result = load_evaluator("spec", rules=rules).invoke(run("I refunded $20.", "20", *steps))
    assert (result["passed"], result["first_error"], kinds(result)) == (False, 0, [("rule_broken", 0)])


def test_the_wrong_document_cited():
    hits = [
        {"source": "returns.md", "text": "Returns are accepted for 45 days."},
        {"source": "shipping.md", "text": "Parcels leave within 2 days."},
    ]
    case = run("According to shipping.md, returns are accepted for 45 days.", "45 days", call("search_docs", hits))
    result = load_evaluator("grounding").invoke(case)
    assert (result["passed"], kinds(result)) == (False, [("wrong_source", 0)])
    assert "is in returns.md" in result["reasoning"]
    assert "is in returns.md" in result._repr_html_()
