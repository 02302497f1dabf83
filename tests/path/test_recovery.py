import pytest

from tests.path.steps import call, case, kinds, reply
from trajeval import load_evaluator

FAILED = call("get_order", error="404", order=1)
RATES = ("adaptation", "tuning", "switching", "loop_escape")


@pytest.mark.parametrize(
    ("following", "expected"),
    [
        ([], (None, None, None, None)),
        ([FAILED], (0, None, None, 0)),
        ([call("get_order", order=1)], (0, None, None, 1)),
        ([call("get_order", order=2)], (1, 1, None, 1)),
        ([call("get_order", error="404", order=2)], (1, 0, None, 1)),
        ([call("search_orders")], (1, None, 1, 1)),
        ([call("search_orders", error="down"), call("list_orders")], (1, None, 0.5, 1)),
    ],
)
def test_rates(following, expected):
    metrics = load_evaluator("recovery").invoke(case(FAILED, *following))["metrics"]
    assert tuple(metrics[name] for name in RATES) == expected


def test_a_call_issued_with_the_failure_is_no_reaction_to_it():
    steps = FAILED | {"group": 0}, call("get_user") | {"group": 0}, FAILED
    assert load_evaluator("recovery").invoke(case(*steps))["metrics"]["adaptation"] == 0


def test_retrying_until_it_works_does_not_block():
    result = load_evaluator("recovery").invoke(case(FAILED, FAILED, FAILED, call("get_order", order=1)))
    assert (result["passed"], kinds(result)) == (True, [("loop", 1)])
    assert [failure["made_good_at"] for failure in result["details"]["failures"]] == [3, 3, 3]


def test_is_error_says_what_failed():
    run = case(call("refund", "E42"), reply("I have refunded it."))
    assert load_evaluator("recovery").invoke(run)["status"] == "not_evaluable"
    assert kinds(load_evaluator("recovery", is_error=lambda out: out == "E42").invoke(run)) == [("ignored_error", 0)]
