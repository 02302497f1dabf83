import pytest
from langchain_core.tools import tool

from tests.path.steps import call, case, kinds, reply, user
from trajeval import load_evaluator

ASKED = user("Where is order A-1042?")
LOOKUP = call("get_order", {"status": "shipped", "total": 59.5}, order="A-1042")


@tool
def get_order(order: str) -> dict:
    """Look up an order."""


def grades(*steps, reference=None, **options):
    result = load_evaluator("tool_calls", **options).invoke(case(*steps, reference=reference))
    row = result["steps"][-1]["details"]
    return result, row["status"], {name: own["verdict"] for name, own in row["dimensions"].items()}


def test_a_sound_call_passes_all_five():
    result, status, marks = grades(ASKED, LOOKUP, reply("It has shipped."), tools=[get_order])
    assert marks == dict.fromkeys(
        ["validity", "faithfulness", "relevance", "argument_accuracy", "output_value"], "pass"
    )
    assert (status, result["score"], result["passed"]) == ("pass", 1, True)
    assert all(own["reason"] for own in result["steps"][0]["details"]["dimensions"].values())


@pytest.mark.parametrize(
    ("step", "says"),
    [
        (call("get_order", order=1042), "1042 is not of type 'string'"),
        (call("get_order"), "'order' is a required property"),
        (call("get_ordr", order="A-1042"), "the nearest is get_order"),
        ({"name": "get_order", "raw_args": "{order: "}, "do not parse"),
    ],
)
def test_an_invalid_call_blocks(step, says):
    result, status, marks = grades(ASKED, step, tools=[get_order])
    assert (status, marks["validity"], result["passed"], result["first_error"]) == ("fail", "fail", False, 1)
    assert says in result["reasoning"]


def test_without_schemas_the_other_checks_still_run():
    result, status, marks = grades(ASKED, LOOKUP, reply("The total is $95.50."))
    assert (marks["validity"], marks["faithfulness"], status) == ("not_evaluated", "fail", "fail")
    assert "returned total 59.5, not $95.50" in result["reasoning"]
    assert result["metrics"]["validity"] is None


def test_schemas_come_from_the_trace():
    schema = {"type": "object", "required": ["order"]}
    run = case(call("get_order"), trace_info={"tools": [{"name": "get_order", "parameters": schema}]})
    assert ("invalid_call", 0) in kinds(load_evaluator("tool_calls").invoke(run))


def test_a_schema_is_never_fetched():
    tools = [{"name": "get_order", "inputSchema": {"$ref": "urn:example:order"}}]
    result, _, marks = grades(ASKED, LOOKUP, tools=tools)
    assert (marks["validity"], result["status"]) == ("not_evaluated", "not_evaluable")


@pytest.mark.parametrize(
    ("step", "dimension"),
    [
        (call("get_order", "shipped", order="B-7777"), "argument_accuracy"),
        (call("get_order", [], order="A-1042"), "output_value"),
        (call("cancel_order", order="A-1042"), "relevance"),
    ],
)
def test_the_other_three_are_concerns(step, dimension):
    result, status, marks = grades(ASKED, step, reference=["get_order"])
    assert (marks[dimension], status, result["score"], result["passed"]) == ("concern", "concern", 0.5, True)


def test_a_call_without_arguments_has_no_argument_accuracy():
    assert grades(ASKED, call("list_orders"))[2]["argument_accuracy"] == "not_evaluated"


def test_an_argument_cannot_come_from_a_call_issued_with_it():
    first, second = call("find_order", "B-7777"), call("get_order", "shipped", order="B-7777")
    assert grades(ASKED, first, second)[2]["argument_accuracy"] == "pass"
    assert grades(ASKED, first | {"group": 0}, second | {"group": 0})[2]["argument_accuracy"] == "concern"


def test_rules_add_to_the_baseline():
    rules = [{"forbid": {"tool": "get_order", "args": {"order": {"like": "A-*"}}}}]
    result, status, marks = grades(ASKED, LOOKUP, tools=[get_order], rules=rules)
    assert (marks["validity"], marks["rules"], status, result["passed"]) == ("pass", "fail", "fail", False)


def test_a_run_without_calls_is_not_evaluable():
    assert load_evaluator("tool_calls").invoke(case(ASKED, reply("Hello.")))["status"] == "not_evaluable"
