import copy

import pytest

from trajeval import edit_reference, evaluate, load_evaluator
from trajeval.examples import example_case, example_cases


def call(name, output="ok", **args):
    return {"name": name, "args": args, "output": output}


def run(*steps, **fields):
    return {"task_id": "t", "agent_trajectory": list(steps), **fields}


def passes(editor):
    return [result["passed"] for result in editor.rescore().results]


@pytest.mark.parametrize("case", [c for c in example_cases() if load_evaluator("trajectory").invoke(c)["passed"]])
def test_a_good_run_passes_against_its_own_draft(case):
    assert passes(edit_reference(case)) == [True]


def test_the_draft_has_calls_without_their_outputs_and_leaves_the_run_unchanged():
    case = run(call("get_order", id=1), call("refund", id=1, card={"last4": "4242"}), answer="Done!")
    before = copy.deepcopy(case)
    editor = edit_reference(case)
    assert editor.reference == {
        "agent_trajectory": [
            {"name": "get_order", "args": {"id": 1}},
            {"name": "refund", "args": {"id": 1, "card": {"last4": "4242"}}},
        ]
    }
    editor.reference["agent_trajectory"][1]["args"]["card"].clear()
    editor.ignore(2, "id").drop(1)
    assert case == before
    assert editor.reference["agent_trajectory"][0]["args"] == {"card": {"last4": "4242"}}


def test_what_no_other_run_need_repeat_starts_out_dropped():
    steps = [
        "I will look the order up.",
        call("get_order", "Error: timed out", id=1),
        call("get_order", id=1),
        call("get_order", id=1),
        call("think", thought="Refund it"),
        call("refund", id=1),
        call("get_order", id=1),
    ]
    editor = edit_reference(run(*steps))
    assert [step.number for step in editor.steps if step.kept] == [3, 6, 7]
    assert "dropped: the call failed" in repr(editor)
    assert len(editor.keep(4).reference["agent_trajectory"]) == 4


def test_an_answer_is_proposed_only_where_it_is_the_point_of_the_task():
    assert edit_reference(example_case("bakery-own-words")).answer == "100 dollars"
    assert "16 weeks" in edit_reference(example_case("leave-good")).answer
    assert edit_reference(example_case("refund-good")).answer is None
    assert edit_reference(example_case("memory-good")).answer is None


def test_a_conversation_gives_its_calls_or_else_the_steps_of_its_reply():
    (lookup,) = edit_reference(example_case("cancellation-declined")).steps
    assert (lookup.number, lookup.source.name) == (2, "get_order")
    talk = [
        {"role": "user", "content": "2 + 3 + 4?"},
        {"role": "assistant", "content": "2 + 3 = 5\n5 + 4 = 9\nThe answer is 9"},
    ]
    assert edit_reference({"agent_trajectory": talk}).reference == {
        "agent_trajectory": ["2 + 3 = 5", "5 + 4 = 9", "The answer is 9"],
        "answer": "9",
    }


def test_calls_issued_together_start_in_any_order():
    calls = [{"id": name, "function": {"name": name, "arguments": "{}"}} for name in ("get_a", "get_b")]
    editor = edit_reference(run({"role": "assistant", "tool_calls": calls}))
    assert editor.reference["agent_trajectory"] == [
        {"any_order": [{"name": "get_a", "args": {}}, {"name": "get_b", "args": {}}]}
    ]


@pytest.mark.parametrize(
    ("other", "edit", "undo"),
    [
        ([call("pack", box="S"), call("ship", to="Oslo")], lambda e: e.drop(1), lambda e: e.keep(1)),
        ([call("pack", box="S"), call("ship", to="Oslo")], lambda e: e.optional(1), lambda e: e.require("get_stock")),
        (
            [call("get_stock"), call("pack", box="M"), call("ship", to="Oslo")],
            lambda e: e.ignore("pack", "box"),
            lambda e: e.check(2, "box"),
        ),
        (
            [call("get_stock", depot=4), call("pack", box="S"), call("ship", to="Oslo")],
            lambda e: e.ignore(1),
            lambda e: e.check(1),
        ),
        (
            [call("get_stock"), call("pack", box="S", wrap=True), call("ship", to="Oslo")],
            lambda e: e.ignore("pack", "wrap"),
            lambda e: e.check("pack"),
        ),
        (
            [call("get_stock"), call("ship", to="Oslo"), call("pack", box="S")],
            lambda e: e.any_order(2, 3),
            lambda e: e.in_order(3),
        ),
        (
            [call("get_stock"), call("ship", to="Oslo"), call("pack", box="S")],
            lambda e: e.move("ship", before="pack"),
            lambda e: e.move(3),
        ),
        (
            [call("get_stock"), call("pack", box="S"), call("ship_parcel", city="Oslo")],
            lambda e: e.reword(3, "Ship the parcel to Oslo"),
            lambda e: e.reword(3, ""),
        ),
    ],
)
def test_each_edit_changes_the_verdict_on_another_run_and_can_be_undone(other, edit, undo):
    editor = edit_reference(run(call("get_stock"), call("pack", box="S"), call("ship", to="Oslo")), [run(*other)])
    original = editor.reference
    assert passes(editor) == [True, False]
    assert passes(edit(editor))[1] is True
    assert undo(editor).reference == original


def test_a_nested_argument_may_differ_while_its_neighbours_are_checked():
    def booking(name, seat):
        return run(call("book", flight=7, people=[{"name": name, "seat": seat}]))

    editor = edit_reference(booking("Ada", "1A"), [booking("Ada", "9C"), booking("Bo", "1A")])
    assert passes(editor.ignore("book", "people.seat")) == [True, True, False]


def test_steps_keep_their_numbers_and_groups_survive_a_drop():
    editor = edit_reference(run("a", "b", "c", "d", "e")).any_order(2, 4, 5).drop(2).optional(4).move(1)
    assert editor.reference["agent_trajectory"] == [
        {"any_order": [{"name": "d", "optional": True}, {"name": "e"}]},
        {"name": "c"},
        {"name": "a"},
    ]


def test_only_runs_of_the_task_are_rescored_and_each_once():
    cases = example_cases()
    expected = [case["id"] for case in example_cases("refund-damaged-item")]
    for runs in (cases, evaluate(cases, ["trajectory", "efficiency"], progress=False)):
        editor = edit_reference(example_case("refund-good"), runs)
        assert [result["id"] for result in editor.rescore().results] == expected
    editor.drop("get_shipment").ignore("issue_refund", "note").must_mention = ["34.50"]
    assert passes(editor) == [True, False, False, False, False]


def test_options_reach_the_evaluator():
    good, other = run(call("weigh", kg=4.0)), run(call("weigh", kg=4.05))
    assert passes(edit_reference(good, [other], args={"weigh": {"kg": {"tolerance": 0.1}}})) == [True, True]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda e: e.drop(1, 0), "no step 0 to edit. The steps are: 1, 2"),
        (lambda e: e.drop("refnd"), "'refund'"),
        (lambda e: e.ignore(2, "id", "nite"), "'note'"),
        (lambda e: e.ignore(1, "id"), "Step 1 is not a call"),
        (lambda e: e.any_order(2), "at least two"),
        (lambda e: e.reword(2, None), "must be text"),
        (lambda e: e.move(2, before=9), "no step 9"),
    ],
)
def test_a_bad_edit_names_its_cause_and_changes_nothing(edit, message):
    editor = edit_reference(run("Let me see.", call("refund", id=1, note="x"))).keep(1)
    before = editor.reference
    with pytest.raises(ValueError, match=message):
        edit(editor)
    assert editor.reference == before


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="must be a dict"):
        edit_reference("runs.jsonl")
    with pytest.raises(ValueError, match="None of the runs is of this task"):
        edit_reference(run("a"), example_cases())
    with pytest.raises(ValueError, match="read_only"):
        edit_reference(run("a"), readonly=["a"])


def test_markup_stays_text():
    attack = "<script>alert(1)</script>"
    editor = edit_reference(run(call("put", **{attack: 1, "text": attack}), id=attack, question=attack))
    editor.ignore(1, attack).must_mention = [attack]
    editor.answer = attack
    html = editor._repr_html_()
    assert "<script" not in html
    assert html.count("&lt;script&gt;") >= 5
