import pytest

from tests.path.steps import call, case, kinds, reply
from trajeval import evaluate, load_evaluator

READ = call("get_order", {"total": 59.9}, order="A-1042")
TOLD = reply("The total is 59.9.")


def measure(*steps, options=None, **keys):
    return load_evaluator("efficiency", **(options or {})).invoke(case(*steps, **keys))


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ({"min_steps": 1, "agent_trajectory": ["get_a", "get_b"]}, 0.5),
        (["get_a", {"name": "get_b", "optional": True}], 0.5),
        (["get_a", "get_b", "get_c"], 1),
        (None, None),
    ],
)
def test_step_efficiency(reference, expected):
    assert measure(call("get_a"), call("get_b"), reference=reference)["metrics"]["step_efficiency"] == expected


def test_a_repeat_is_redundant_only_without_a_change_between():
    assert measure(READ, READ, TOLD)["metrics"]["redundant_call_rate"] == 0.5
    assert measure(READ, call("update_order", order="A-1042"), READ, TOLD)["metrics"]["redundant_call_rate"] == 0
    assert measure(READ, call("update_order", error="refused"), READ, TOLD)["metrics"]["redundant_call_rate"] == 1 / 3


def test_a_read_that_the_reference_asks_for_is_not_redundant():
    steps = call("get_banner", "Summer sale"), READ, TOLD
    assert kinds(measure(*steps)) == [("redundant_call", 0)]
    assert kinds(measure(*steps, reference=["get_banner", "get_order"])) == []


def test_it_only_measures_unless_it_has_a_budget():
    assert measure(READ, TOLD)["passed"] is None
    assert measure(READ, TOLD, options={"max_steps": 1})["passed"] is True


@pytest.mark.parametrize("budget", [{"max_steps": 1}, {"max_tokens": 999}, {"max_cost": 0.01}, {"max_latency": 2}])
def test_each_budget_blocks(budget):
    spent = {"tokens": 1000, "cost": 0.02, "latency": 2.5}
    result = measure(call("get_a"), call("get_b"), options=budget, trace_info=spent)
    assert (result["passed"], kinds(result)) == (False, [("over_budget", 1)])


def test_a_budget_for_what_the_trace_lacks_is_not_a_pass():
    result = measure(READ, TOLD, options={"max_tokens": 10})
    assert (result["status"], result["passed"]) == ("not_evaluable", None)


def test_calls_issued_together_overlap_in_time():
    steps = [call(name) | {"duration": 2.0, "group": 0} for name in ("get_a", "get_b")]
    assert measure(*steps)["metrics"]["latency"] == 2


@pytest.mark.parametrize("options", [{"max_cost": -1}, {"max_steps": "3"}, {"prices": [1]}, {"prices": {"a": "x"}}])
def test_a_bad_budget_is_refused(options):
    with pytest.raises(ValueError, match="must"):
        load_evaluator("efficiency", **options)


def test_summaries_give_step_efficiency_per_task_class_only():
    runs = [case(READ, READ, task_class=name, reference={"min_steps": n}) for name, n in (("a", 1), ("b", 2))]
    report = evaluate(runs, ["efficiency"], progress=False)
    assert list(report.summary(by="task_class")["step_efficiency"]) == [0.5, 1]
    assert 0.75 not in report.summary().iloc[0].tolist()
