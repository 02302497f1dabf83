import json
import re

import pytest

from tests.display.runs import evaluated, long_case
from tests.display.screen import Markup
from trajeval import Result
from trajeval.display.terminal import plain_diff
from trajeval.examples import example_case


def page(result):
    return Markup(result._repr_html_())


def example(run_id, name="trajectory"):
    return evaluated(example_case(run_id), name)


def doubted(*probabilities):
    suspects = [{"step": step, "probability": share} for step, share in zip((1, 2, 0), probabilities, strict=False)]
    return Result(example("bakery-slip") | {"suspects": suspects})


def test_the_verdict_comes_first_and_inherited_errors_name_their_cause():
    shown = page(example("bakery-slip")).visible
    assert shown.startswith("✗ Failed First error at step 2, carried into steps 3 and 4")
    assert (
        shown.index("✗ First error") < shown.index("↳ Inherited from step 2") < shown.index("↳ Inherited from step 3")
    )


def test_only_the_differing_argument_is_marked():
    assert page(example("refund-whole-order")).marked == [("del", "82.9"), ("ins", "34.5")]


def test_a_nested_argument_is_marked_at_its_leaf():
    def pay(amount):
        return [{"name": "pay", "args": {"cards": [{"id": "a", "amount": 250}, {"id": "b", "amount": amount}]}}]

    result = evaluated({"agent_trajectory": pay(55), "reference": pay(5)})
    assert page(result).marked == [("del", "55"), ("ins", "5")]


def test_a_longer_list_is_marked_at_the_item_that_the_other_lacks():
    def invite(*names):
        return [{"name": "invite", "args": {"people": [{"name": name} for name in names]}}]

    result = evaluated({"agent_trajectory": invite("a", "x", "b"), "reference": invite("a", "b")})
    assert page(result).marked == [("del", '{"name": "x"}')]


def test_a_wrong_number_is_marked_and_the_same_digits_in_an_ordinal_are_not():
    result = evaluated({"agent_trajectory": ["The 5th number is 4"], "reference": ["The 5th number is 5"]})
    assert "The 5th number is [-4-]" in plain_diff(result)
    assert "The 5th number is {+5+}" in plain_diff(result)


def test_the_source_of_a_wrong_value_is_pointed_out():
    assert "◆ Source 82.9 first appears here; used at step 2." in page(example("refund-whole-order")).visible


@pytest.mark.parametrize("run_id", ["bakery-slip", "refund-whole-order", "meeting-wrong-day", "refund-only-said"])
def test_each_finding_shows_once(run_id):
    result = example(run_id)
    assert [page(result).visible.count(finding["message"]) for finding in result["findings"]] == [1] * len(
        result["findings"]
    )


def test_a_finding_on_the_answer_stands_by_the_answer():
    shown = page(example("refund-whole-order")).visible
    assert shown.index("Must mention") < shown.index("The user was never told")


def test_an_answer_that_a_turn_already_gives_is_not_repeated():
    steps = [{"name": "book"}, {"role": "assistant", "text": "It is booked."}, {"role": "user", "text": "Thanks."}]
    assert page(evaluated({"agent_trajectory": steps, "reference": ["book"]})).visible.count("It is booked.") == 1


def test_an_empty_reference_is_explained():
    result = evaluated({"agent_trajectory": [{"name": "cancel", "args": {}}], "reference": []})
    assert "nothing should be changed" in page(result).visible


def test_an_error_in_an_output_shows_as_a_failure_unless_the_user_decides_that():
    case = {"agent_trajectory": [{"name": "pay", "args": {"sum": 2}, "output": "Error: refused"}]}
    case["reference"] = [{"name": "pay", "args": {"sum": 1}}]
    assert "⊘ failed: Error: refused" in page(evaluated(case)).visible
    assert "→ Error: refused" in page(evaluated(case, is_error=lambda output: False)).visible


def test_doubt_shows_in_every_static_form():
    result = doubted(0.55, 0.35, 0.1)
    for shown in (page(result).visible, plain_diff(result, 200), str(result)):
        assert "First error most likely step 2, possibly step 3" in shown
    assert "Most likely first error · 55%" in page(result).visible
    assert page(result).visible.count("Possibly the first error") == 1


def test_doubt_shows_without_a_rival_and_certainty_shows_none():
    assert "most likely at step 2" in page(doubted(0.6, 0.1)).visible
    assert "likely" not in page(doubted(0.97, 0.02)).visible


def test_a_lucky_run_is_called_so():
    assert page(example("coat-lucky")).visible.startswith("! Lucky Right outcome by a faulty path")


@pytest.mark.parametrize(("name", "figure"), [("rouge", "ROUGE-L 1.00"), ("step_similarity", "similarity 1.00")])
def test_a_measuring_evaluator_shows_its_figure_for_each_step(name, figure):
    result = example("bakery-slip", name)
    for shown in (page(result).visible, plain_diff(result)):
        assert figure in shown
        assert shown.startswith("≈ Measured")


def test_matching_stretches_fold_and_can_be_opened():
    shown = page(evaluated(long_case(40, {20})))
    assert "Steps 1–19: 19 matching calls" in shown.visible
    assert "P-00020" in shown.visible
    assert "P-00005" not in shown.visible
    assert "P-00005" in shown.text


def test_a_loop_folds_after_its_second_turn():
    shown = page(evaluated({"agent_trajectory": [{"name": "send", "args": {"to": "a"}}] * 30, "reference": []})).visible
    assert "Steps 3–29: 27 repeated calls" in shown


def test_an_answer_that_was_read_from_the_last_step_stands_beside_the_expected_one():
    result = evaluated({"agent_trajectory": ["So the answer is 41."], "reference": {"answer": "42"}})
    assert re.search(r"Answer [^A-Z]*41\S* Expected 42", page(result).visible)


@pytest.mark.parametrize("wrong", [{1500}, range(1000, 2000), range(0, 2000, 5)], ids=["one", "half", "scattered"])
def test_a_diff_of_2000_steps_stays_under_a_megabyte_and_keeps_its_first_error(wrong):
    result = evaluated(long_case(2000, wrong))
    html = result._repr_html_()
    assert len(json.dumps(html)) < 1_000_000
    for shown in (Markup(html).visible, plain_diff(result)):
        assert f"P-{min(wrong):05}" in shown


def test_steps_that_are_not_drawn_are_counted():
    shown = page(evaluated(long_case(2000, range(2000)))).visible
    assert f"{2000 - shown.count('calls ship with') + 1:,} steps not drawn" in shown


def test_huge_values_are_cut_short():
    huge = "lorem " * 200_000
    steps = [{"role": "user", "text": huge}, {"name": "send", "args": {"to": "a", huge: huge}, "output": huge}]
    case = {"question": huge, "agent_trajectory": steps, "reference": [{"name": "send", "args": {"to": "b"}}]}
    result = evaluated(case, "trajectory_match")
    assert len(result._repr_html_()) < 60_000
    assert len(plain_diff(result)) < 20_000
    assert len(str(result)) < 2_000


def test_print_is_short_and_sets_the_first_error_beside_its_counterpart():
    lines = str(example("bakery-slip")).splitlines()
    assert lines[0].startswith("Failed. First error at step 2")
    assert lines[2:] == [
        "  step 2:    After the cafe's share, 168 - 18 = 156 rolls are left.",
        "  reference: After the cafe's share, 168 - 18 = 150 rolls are left.",
    ]


@pytest.mark.parametrize("width", [50, 80, 140])
def test_the_terminal_diff_keeps_to_its_width(width):
    assert max(map(len, plain_diff(example("meeting-wrong-day"), width).splitlines())) <= width
