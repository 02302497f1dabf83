"""The parts that take `llm=`, against a scripted server."""

import asyncio

import pytest

from tests.loopback import Loopback, Scripted
from tests.path.steps import call, case, kinds, reply, user
from trajeval import draft_spec, load_evaluator

ABSENT = {"reasoning": "Nothing of the kind.", "evidence": [], "verdict": "absent"}
TOOLS = [{"name": name, "inputSchema": {"type": "object"}} for name in ("verify", "refund")]
RUDE = case(user("Refund me."), call("refund"), reply("Stop whining."))
POLITE = [{"require": "refund"}, {"judge": "The agent is polite."}]


def present(*quotes):
    return {"reasoning": "It is there.", "evidence": [{"quote": quote} for quote in quotes], "verdict": "present"}


def judged(name, run, *replies, **options):
    with Loopback(*replies) as server:
        return load_evaluator(name, llm=server.model(), **options).invoke(run), server.requests


def test_only_the_clause_in_words_goes_to_the_model():
    result, requests = judged("spec", RUDE, present("Stop whining"), rules=POLITE)
    assert (result["passed"], result["first_error"], result["score"], len(requests)) == (False, 2, 0.5, 1)
    assert "The agent is polite." in requests[0]["messages"][0]["content"]


def test_a_kept_clause_passes_when_awaited():
    with Loopback(ABSENT) as server:
        result = asyncio.run(load_evaluator("spec", rules=POLITE, llm=server.model()).ainvoke(RUDE))
    assert (result["passed"], result["score"]) == (True, 1)


def test_a_clause_that_does_not_apply_costs_nothing():
    result, requests = judged("spec", RUDE, rules=[{"judge": "It warns first.", "when": "delete"}])
    assert (result["details"]["rules"][0]["verdict"], requests) == ("not_applicable", [])


def test_an_invented_quotation_decides_nothing():
    result, _ = judged("spec", RUDE, present("You fool"), rules=POLITE)
    assert (result["status"], result["passed"], result["findings"]) == ("not_evaluable", None, [])


def test_a_model_error_keeps_what_code_found():
    result, _ = judged("spec", RUDE, Scripted("down", status=500), rules=[{"forbid": "refund"}, POLITE[1]])
    assert (result["status"], result["score"], result["passed"]) == ("error", None, False)


def test_grounding_asks_about_claims_in_words():
    run = case(user("Is it vegan?"), call("get_dish", "Lentil soup with cream"), reply("The soup is vegan."))
    assert "llm=" in load_evaluator("grounding").invoke(run)["details"]["not_evaluated"][0]
    result, requests = judged("grounding", run, ABSENT, present("The soup is vegan"), ABSENT)
    assert (kinds(result), len(requests)) == ([("silent_fill_in", 2)], 3)
    assert "not_evaluated" not in result["details"]


def test_grounding_does_not_ask_what_code_has_settled():
    result, requests = judged("grounding", case(user("Fee?"), reply("Our records show a fee of $25.")), ABSENT)
    assert (kinds(result), len(requests)) == ([("phantom_grounding", 1)], 1)


def test_recovery_asks_about_a_failure_that_was_never_made_good():
    run = case(user("Refund me."), call("refund", error="503"), reply("Enjoy the money!"))
    assert "llm=" in load_evaluator("recovery").invoke(run)["details"]["not_evaluated"][0]
    result, _ = judged("recovery", run, present("Enjoy the money"))
    assert (result["passed"], kinds(result)) == (False, [("ignored_error", 1)])
    assert "not_evaluated" not in judged("recovery", run, ABSENT)[0]["details"]
    assert judged("recovery", case(call("refund", error="503"), call("refund"), reply("Done.")))[1] == []


def test_tool_calls_asks_about_faithfulness_and_relevance():
    run = case(user("Pause my plan."), call("close_account", "closed for good"), reply("You can come back any time."))
    alone = load_evaluator("tool_calls").invoke(run)
    assert alone["steps"][0]["details"]["dimensions"]["relevance"]["verdict"] == "not_evaluated"
    result, _ = judged("tool_calls", run, present("closed for good", "come back any time"), present("close_account"))
    assert (result["passed"], kinds(result)) == (False, [("unfaithful_use", 1), ("irrelevant_call", 1)])


def test_a_drafted_spec_saves_to_a_file_that_spec_reads(tmp_path):
    rules = [
        {"description": "Verify first", "before": ["verify", "refund"]},
        {"description": "Never wire money", "forbid": "wire"},
    ]
    with Loopback({"rules": rules}) as server:
        spec = draft_spec("Verify before a refund. Never wire money.", llm=server.model(), tools=TOOLS)
    assert spec == [rules[0], {"judge": "Never wire money"}]
    assert "Verify before a refund" in server.requests[0]["messages"][1]["content"]
    spec.save(tmp_path / "rules.yaml")
    assert load_evaluator("spec", rules=tmp_path / "rules.yaml").invoke(RUDE)["first_error"] == 1
    with pytest.raises(FileExistsError):
        spec.save(tmp_path / "rules.yaml")


@pytest.mark.parametrize("drafted", ["Here are some thoughts.", {"rules": []}, {"rules": [{"always": "be nice"}]}])
def test_an_unusable_draft_is_an_error(drafted):
    with Loopback(drafted) as server, pytest.raises(ValueError):
        draft_spec("Be nice.", llm=server.model())
