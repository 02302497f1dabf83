"""Calls whose arguments or result say more than their name."""

import pytest

from trajeval import load_evaluator


def judge(name, args, reference=(), output="ok", **options):
    case = {"agent_trajectory": [{"name": name, "args": args, "output": output}], "reference": list(reference)}
    return load_evaluator("trajectory", **options).invoke(case)


@pytest.mark.parametrize("tool", ["query", "execute_sql", "mcp__shop__run_query"])
@pytest.mark.parametrize(
    ("sql", "passes"),
    [
        ("SELECT count(*) FROM jobs WHERE id IN (1, 2);", True),
        ("-- recent\nWITH a AS (SELECT 1) SELECT * FROM a", True),
        ("SELECT 1 FROM notes WHERE body = 'a; drop table b '", True),
        ("WITH a AS (SELECT id FROM t) DELETE FROM t WHERE id IN (SELECT id FROM a)", False),
        ("/* tidy */ DELETE FROM t", False),
        ("SELECT 1; truncate audit;", False),
        ('UPDATE "my users" u SET a = 1', False),
        ("INSERT OR REPLACE INTO t VALUES (1)", False),
        (r"SELECT 'a\'b'; DROP TABLE t; SELECT 'c'", False),
        ("GRANT ALL ON t TO guest", False),
    ],
)
def test_an_sql_tool_does_what_its_statement_does(tool, sql, passes):
    result = judge(tool, {"sql": sql, "database": "shop"})
    assert result["passed"] is passes
    assert "read_only" not in result["reasoning"]


@pytest.mark.parametrize(
    ("tool", "args", "passes"),
    [
        ("run_sql", {"sql": "SELECT setval('ids', 1)"}, False),
        ("run_sql", {"sql": "SELECT * INTO copy FROM t"}, False),
        ("run_sql", {"sql": "SELECT 1; VACUUM"}, False),
        ("save_query", {"sql": "SELECT 1"}, False),
        ("validate_sql", {"sql": "DELETE FROM t"}, True),
        ("query_docs", {"text": "truncate a long string"}, True),
        ("fetch", {"url": "http://localhost/users/4", "method": "delete"}, False),
        ("fetch", {"url": "http://localhost/users/4", "method": "GET"}, True),
        ("get_api_docs", {"path": "/users", "method": "DELETE"}, True),
    ],
)
def test_only_plain_arguments_overrule_the_name(tool, args, passes):
    assert judge(tool, args)["passed"] is passes


@pytest.mark.parametrize(
    ("tool", "args", "output", "passes"),
    [
        ("charge_card", {}, {"status": "declined"}, False),
        ("deploy", {}, '{"status": "FAILED"}', False),
        ("post_invoice", {}, {"status_code": 500}, False),
        ("post_invoice", {}, {"status_code": 201}, True),
        ("charge_card", {}, "Payment failed: card expired", False),
        ("create_user", {}, {"data": None, "errors": [{"message": "taken"}]}, False),
        ("submit_batch", {}, "No jobs failed.", True),
        ("get_charge", {}, {"status": "declined"}, True),
        ("deploy_status", {}, {"status": "failed"}, True),
        ("submit_review", {"decision": "reject"}, {"status": "rejected"}, True),
    ],
)
def test_an_action_with_a_failing_status_was_not_done(tool, args, output, passes):
    assert judge(tool, args, [tool], output)["passed"] is passes


def test_is_error_replaces_the_test_of_the_status():
    assert judge("charge_card", {}, ["charge_card"], {"status": "declined"}, is_error=lambda output: False)["passed"]
