import json

import pytest

from tests.display.runs import evaluated, long_case
from tests.display.screen import buttons, click, parts, screen
from trajeval import calibrate
from trajeval.examples import example_case


def example(run_id, name="trajectory"):
    return evaluated(example_case(run_id), name).widget()


@pytest.fixture
def bakery(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return example("bakery-slip")


def labels(path):
    return [json.loads(line)["label"] for line in path.read_text().splitlines()]


def test_it_opens_on_the_first_error_and_steps_to_both_ends(bakery):
    visited = [bakery.selected_step]
    for label in ("↓ Next", "↓ Next", "First error", "↑ Previous"):
        click(bakery, label)
        visited.append(bakery.selected_step)
    assert visited == [1, 2, 3, 1, 0]
    assert "↑ Previous" not in [button.description for button in buttons(bakery)]


def test_a_selected_step_shows_its_measures_and_its_ties(bakery):
    assert "↑ Spoiled by step 2" in screen(bakery)
    click(bakery, "Step 3")
    shown = screen(bakery)
    assert all(part in shown for part in ("verdict inherited", "similarity 0.", "ROUGE-L 0."))
    assert "Depends on Step 2: 156" in shown
    assert "Spoiled Step 4" in shown


def test_a_selected_call_shows_its_whole_output():
    widget = example("refund-whole-order")
    assert "Toaster" not in screen(widget)
    click(widget, "Step 1")
    assert "Toaster" in screen(widget)


def test_only_differences_hides_and_skips_the_rest():
    widget = evaluated(long_case(6, {1, 4})).widget()
    widget.only_differences.value = True
    assert "P-00002" not in screen(widget)
    click(widget, "↓ Next")
    assert widget.selected_step == 4


def test_a_fold_opens_on_a_click():
    widget = evaluated(long_case(20, {15})).widget()
    assert "P-00003" not in screen(widget)
    click(widget, "Unfold Steps 1–14: 14 matching calls")
    assert "P-00003" in screen(widget)


def test_stepping_through_a_long_run_keeps_the_step_near_the_buttons_and_draws_one_page():
    widget = evaluated(long_case(300, range(300))).widget()
    for _ in range(30):
        widget.step(1)
    rows = [button.description for button in buttons(widget.children[4])]
    assert rows.index("Step 31") <= 4
    assert len(list(parts(widget))) < 120


def test_the_heat_map_outlines_the_alignment(bakery):
    bakery.view.value = "Heat map"
    assert all(cell in screen(bakery) for cell in ("✓ 1.00", "✗ 0.", "↳ 0."))


def test_the_spread_holds_only_the_steps_that_the_error_touched(bakery):
    bakery.view.value = "Spread"
    assert screen(bakery).count("↳ Inherited") == 2
    assert "14 * 12" not in screen(bakery)


def test_calls_stand_under_their_turns_and_lead_back_to_the_conversation():
    steps = [
        {"role": "user", "text": "Find order A-1."},
        {"name": "get_order", "args": {"id": "A-1"}, "output": "A kettle"},
        {"role": "user", "text": "Refund it."},
        {"name": "refund", "args": {"amount": 9}, "output": "done"},
    ]
    reference = [{"name": "get_order"}, {"name": "refund", "args": {"amount": 5}}]
    widget = evaluated({"agent_trajectory": steps, "reference": reference}).widget()
    widget.view.value = "Calls"
    shown = screen(widget)
    order = ["User, step 1", "✓ Match", "User, step 3", "✗ First error refund", "Arguments: amount is 9, expected 5"]
    assert sorted(order, key=shown.index) == order
    assert "✓ Pass" not in shown
    click(widget, "↑ Previous")
    assert widget.selected_step == 1
    click(widget, "↓ Next")
    click(widget, "Show step 2 in the conversation")
    assert (widget.view.value, widget.selected_step) == ("Diff", 1)


def test_the_calls_pane_opens_the_dimensions_that_fail():
    tools = [{"name": "pay", "inputSchema": {"type": "object", "required": ["amount"]}}]
    widget = evaluated({"agent_trajectory": [{"name": "pay", "args": {}}]}, "tool_calls", tools=tools).widget()
    widget.view.value = "Calls"
    assert "✗ Fail Validity:" in screen(widget)


def test_a_corrected_blame_replaces_the_earlier_one_and_calibrate_reads_it(bakery, tmp_path):
    click(bakery, "The run is correct")
    assert labels(tmp_path / "labels.jsonl") == [{"correct": True, "first_error": None}]
    click(bakery, "↓ Next")
    click(bakery, "Step 3 is the first error")
    assert "Saved: first error at step 3" in screen(bakery)
    click(example("refund-whole-order"), "Step 2 is the first error")
    assert [label["first_error"] for label in labels(tmp_path / "labels.jsonl")] == [2, 1]
    found = calibrate("trajectory", tmp_path / "labels.jsonl")["trajectory"]
    assert (found["agreement"].value, found["first_error"].value) == (1, 0.5)


@pytest.mark.parametrize("content", [b"my notes\n", b'{"agent_trajectory": []}\n', b"\xff\xfe\x00"])
def test_a_file_that_holds_something_else_is_left_alone(bakery, tmp_path, content):
    (tmp_path / "labels.jsonl").write_bytes(content)
    click(bakery, "The run is correct")
    assert "Not saved" in screen(bakery)
    assert (tmp_path / "labels.jsonl").read_bytes() == content


def test_a_folder_that_is_not_there_is_reported(bakery):
    bakery.labels.value = "nowhere/labels.jsonl"
    click(bakery, "The run is correct")
    assert "Not saved There is no folder" in screen(bakery)
