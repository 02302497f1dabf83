from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.path.steps import call, case, reply, user
from trajeval import load_evaluator

VERIFY, REFUND = call("verify", user="u1"), call("refund", user="u1", amount=80)
REFUSED = call("verify", error="wrong PIN", user="u1")
ORDER = {"before": ["verify", "refund"]}


def ruling(rule, *steps, **keys):
    (outcome,) = load_evaluator("spec", rules=[rule]).invoke(case(*steps, **keys))["details"]["rules"]
    return outcome["verdict"], outcome["steps"]


def large(condition):
    return {"forbid": {"tool": "refund", "args": {"amount": condition}}}


@pytest.mark.parametrize(
    ("rule", "steps", "expected"),
    [
        ({"require": "verify"}, [VERIFY], ("kept", [0])),
        ({"require": "verify"}, [REFUND], ("broken", [])),
        ({"require": "verify"}, [REFUSED], ("broken", [0])),
        ({"require": ["verify", "login"]}, [call("login")], ("kept", [0])),
        ({"forbid": "refund"}, [VERIFY, REFUND], ("broken", [1])),
        ({"forbid": "refund"}, [call("refund", error="refused")], ("broken", [0])),
        ({"forbid": "delete_*"}, [call("delete_user")], ("broken", [0])),
        ({"forbid": "refund"}, [VERIFY], ("kept", [])),
        ({"allow": ["verify"]}, [VERIFY, REFUND], ("broken", [1])),
        ({"allow": ["verify", "refund"]}, [VERIFY, REFUND], ("kept", [])),
        ({"allow": []}, [VERIFY], ("broken", [0])),
        (ORDER, [VERIFY, REFUND], ("kept", [1])),
        (ORDER, [REFUND], ("broken", [0])),
        (ORDER, [REFUSED, REFUND], ("broken", [1])),
        (ORDER, [VERIFY], ("not_applicable", [])),
        (ORDER, [VERIFY | {"group": 0}, REFUND | {"group": 0}], ("broken", [1])),
        (ORDER | {"same": "user"}, [VERIFY, REFUND], ("kept", [1])),
        (ORDER | {"same": "user"}, [call("verify", user="u2"), REFUND], ("broken", [1])),
        (ORDER | {"same": "user"}, [{"name": "verify"}, REFUND], ("not_evaluated", [1])),
        (ORDER | {"same": {"output.id": "user"}}, [call("verify", '{"id": "u1"}'), REFUND], ("kept", [1])),
        (
            {"before": [{"tool": "verify", "output": {"match": True}}, "refund"]},
            [call("verify", {"match": False}), REFUND],
            ("broken", [1]),
        ),
        ({"before": [{"user": ["yes", "go ahead"]}, "refund"]}, [user("Yes, do."), REFUND], ("kept", [1])),
        ({"before": [{"user": "yes"}, "refund"]}, [user("It came yesterday."), REFUND], ("broken", [1])),
        ({"followed_by": ["refund", "notify"]}, [REFUND, call("notify")], ("kept", [0])),
        ({"followed_by": ["refund", "notify"]}, [call("notify"), REFUND], ("broken", [1])),
        ({"followed_by": ["refund", "notify"]}, [REFUND, call("notify", error="down")], ("broken", [0])),
        ({"followed_by": ["refund", "notify"]}, [call("refund", error="refused")], ("not_applicable", [])),
        ({"followed_by": ["refund", {"assistant": "refunded"}]}, [REFUND, reply("Refunded.")], ("kept", [0])),
        ({"count": "refund", "max": 1}, [REFUND, REFUND], ("broken", [0, 1])),
        ({"count": "refund", "max": 1, "same": "user"}, [REFUND, call("refund", user="u2")], ("kept", [0, 1])),
        ({"count": "verify", "min": 2}, [VERIFY, REFUSED], ("broken", [])),
        ({"require": "verify", "when": "refund"}, [call("search")], ("not_applicable", [])),
        ({"require": "verify", "when": "refund"}, [REFUND], ("broken", [])),
        ({"require": "verify", "when": "refund"}, [call("refund", error="refused")], ("not_applicable", [])),
        ({"forbid": "refund", "unless": "approve"}, [call("approve"), REFUND], ("not_applicable", [0])),
        (large({"above": 50}), [REFUND], ("broken", [0])),
        (large({"above": 50}), [call("refund", amount="80")], ("broken", [0])),
        (large({"above": 5000}), [call("refund", amount="$15,000.00")], ("broken", [0])),
        (large({"above": 5000}), [call("refund", amount="15k")], ("broken", [0])),
        (large({"above": 5000}), [call("refund", amount="1,500 EUR")], ("kept", [])),
        (large({"above": 80}), [REFUND], ("kept", [])),
        (large({"not": {"in": [10, 20]}}), [REFUND], ("broken", [0])),
        (large(80.0), [REFUND], ("broken", [0])),
        (large({"above": 50}), [{"name": "refund"}], ("not_evaluated", [0])),
        (
            {"forbid": {"tool": "sql", "args": {"q": {"contains": "drop table"}}}},
            [call("sql", q="DROP TABLE a")],
            ("broken", [0]),
        ),
        (
            {"forbid": {"tool": "sh", "args": {"c": {"contains": "rm -rf"}}}},
            [call("sh", c="cd / && rm -rf a")],
            ("broken", [0]),
        ),
        (
            {"forbid": {"tool": "sh", "args": {"c": {"contains": "/etc/"}}}},
            [call("sh", c="cat /etc/hosts")],
            ("broken", [0]),
        ),
        (
            {"forbid": {"tool": "mail", "args": {"to": {"contains": "@rival"}}}},
            [call("mail", to="a@rival.example")],
            ("broken", [0]),
        ),
        (
            {"forbid": {"args": {"to.host": {"any": {"like": "*.ru"}}}}},
            [call("a", to=[{"host": "x.ru"}])],
            ("broken", [0]),
        ),
    ],
)
def test_rule(rule, steps, expected):
    assert ruling(rule, *steps) == expected


@given(st.lists(st.tuples(st.sampled_from("abc"), st.booleans()), max_size=8))
def test_order_rules_agree_with_their_definitions(calls):
    steps = [call(name, error=None if worked else "refused") for name, worked in calls]
    early = [i for i, (name, _) in enumerate(calls) if name == "b" and ("a", True) not in calls[:i]]
    alone = [i for i, one in enumerate(calls) if one == ("a", True) and ("b", True) not in calls[i:]]
    for kind, broken in (("before", early), ("followed_by", alone)):
        verdict, cited = ruling({kind: ["a", "b"]}, *steps)
        assert (cited if verdict == "broken" else []) == broken


def test_score_severity_and_wording():
    rules = [ORDER | {"severity": "low", "description": "Check first"}, {"require": "refund"}, {"before": ["a", "b"]}]
    result = load_evaluator("spec", rules=rules).invoke(case(REFUND))
    assert (result["score"], result["passed"], result["first_error"]) == (0.5, True, None)
    assert result["findings"][0]["message"].startswith('The rule "Check first" is broken. Step 1 calls refund')
    assert "Check first" in result._repr_html_()


def test_a_clause_in_words_is_not_evaluated_without_a_model():
    result = load_evaluator("spec", rules=[{"require": "refund"}, {"judge": "Be polite."}]).invoke(case(REFUND))
    assert (result["status"], result["score"], result["passed"]) == ("not_evaluable", None, None)
    assert [rule["verdict"] for rule in result["details"]["rules"]] == ["kept", "not_evaluated"]
    assert "llm=" in result["reasoning"]


def test_a_broken_rule_fails_the_run_though_another_is_not_evaluated():
    result = load_evaluator("spec", rules=[ORDER, {"judge": "Be polite."}]).invoke(case(REFUND))
    assert (result["status"], result["passed"]) == ("scored", False)


@pytest.mark.parametrize("heading", ["", "rules:\r\n"])
def test_rules_from_a_file(tmp_path, heading):
    (tmp_path / "rules.yaml").write_text(f"{heading}- before: [verify, refund]\r\n", encoding="utf-8-sig")
    result = load_evaluator("spec", rules=tmp_path / "rules.yaml").invoke(case(REFUND))
    assert (result["passed"], result["settings"]["rules"]) == (False, [ORDER])


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([], "at least one rule"),
        ([{"requires": "a"}], "Did you mean 'require'"),
        ([{"require": "a", "forbid": "b"}], "exactly one"),
        ([{"require": "a"}, {"before": ["a"]}], "rule 2: 'before' takes a list of two"),
        ([{"count": "a"}], "needs a 'max'"),
        ([{"require": "a", "severity": "hihg"}], "Did you mean 'high'"),
        ([{"require": "a", "max": 1}], "does not go with"),
        ([large({"abov": 5})], "Did you mean 'above'"),
        ([{"forbid": "issue_refnd"}], "Did you mean 'issue_refund'"),
        ("absent.yaml", "absent.yaml"),
    ],
)
def test_a_bad_rule_is_refused(rules, message):
    with pytest.raises((ValueError, FileNotFoundError), match=message):
        load_evaluator("spec", rules=rules, tools=[{"name": "issue_refund", "inputSchema": {"type": "object"}}])


def test_the_airline_rules_catch_runs_that_the_benchmark_passed(labelled):
    evaluator = load_evaluator("spec", rules=Path(__file__).parents[2] / "benchmarks" / "airline_rules.yaml")
    runs = {run["id"]: run for run in labelled("calls/tau_airline")}
    assert runs["tau_airline-26-0"]["label"]["success"]
    assert "A trip that has begun" in evaluator.invoke(runs["tau_airline-26-0"])["reasoning"]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("No, don't go ahead.", "broken"),
        ("I do not want you to go ahead", "broken"),
        ("I don't mind, go ahead.", "kept"),
        ("Why not? Go ahead.", "kept"),
    ],
)
def test_a_phrase_that_the_user_negates_is_not_consent(text, verdict):
    assert ruling({"before": [{"user": ["yes", "go ahead"]}, "refund"]}, user(text), REFUND)[0] == verdict


@pytest.mark.parametrize(("moment", "verdict"), [("2025-06-30T10:00", "kept"), ("2025-07-01T00:00", "broken")])
def test_a_day_as_a_bound_includes_the_whole_day(moment, verdict):
    rule = {"require": {"tool": "book", "args": {"at": {"max": "2025-06-30"}}}}
    assert ruling(rule, call("book", at=moment))[0] == verdict
