import pytest
from ipywidgets import HTML, Button

from trajeval import edit_reference, read_references
from trajeval.examples import example_case, example_cases


def descendants(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


def click(widget, label):
    (found,) = [one for one in descendants(widget) if isinstance(one, Button) and one.description == label]
    found.click()


def shown(widget):
    return "".join(one.value for one in descendants(widget) if isinstance(one, HTML))


@pytest.fixture
def widget(tmp_path):
    return edit_reference(example_case("refund-good"), example_cases(), folder=tmp_path).widget()


def test_the_controls_make_the_same_edits_as_the_methods(widget):
    widget.wording.value = "Look up order A-1042"
    click(widget, "Step 2")
    widget.optional.value = True
    widget.any_order.value = True
    click(widget, "Move up")
    click(widget, "Step 3")
    assert [box.description for box in widget.arguments] == ["order_id", "item_id", "amount", "note"]
    widget.arguments[3].value = False
    widget.must_mention.value = "34.50\n\nkettle\n"

    same = edit_reference(example_case("refund-good"))
    same.reword(1, "Look up order A-1042").optional(2).any_order(1, 2).move(2, before=1).ignore(3, "note")
    same.must_mention = ["34.50", "kettle"]
    assert widget.editor.reference == same.reference


def test_looking_at_steps_changes_nothing(widget):
    before = widget.editor.optional(2).any_order(1, 2).ignore(3, "note").reference
    for number in (3, 2, 1, 3):
        click(widget, f"Step {number}")
    assert widget.editor.reference == before
    assert [box.value for box in widget.arguments] == [True, True, True, False]


def test_a_group_grows_and_is_cut_at_a_step():
    widget = edit_reference({"agent_trajectory": list("abcd")}).widget()
    assert widget.any_order.disabled
    for number, tied in ((2, True), (4, True), (3, True), (2, False)):
        click(widget, f"Step {number}")
        widget.any_order.value = tied
    assert widget.editor.reference["agent_trajectory"] == [{"name": "a"}, {"any_order": [{"name": n} for n in "bcd"]}]


def test_runs_rescore_after_each_edit_and_open_their_diff(widget):
    assert "1 of 5 runs passed" in shown(widget)
    click(widget, "Step 3")
    widget.arguments[3].value = False
    click(widget, "Step 2")
    widget.keep.value = False
    assert "2 of 5 runs passed" in shown(widget)
    assert shown(widget).count("was lucky before this edit") == 1
    click(widget, "Run 2")
    assert "82.9" in widget.diff.value


def test_saving_asks_before_it_replaces_a_file(widget, tmp_path):
    click(widget, "Save")
    assert "Saved" in widget.status.value
    first = read_references(tmp_path)
    widget.keep.value = False
    click(widget, "Save")
    assert "exists" in widget.status.value
    assert widget.overwrite.layout.display is None
    assert read_references(tmp_path) == first

    widget.task_id.value = "another"
    assert widget.overwrite.layout.display == "none"
    widget.task_id.value = "refund-damaged-item"
    click(widget, "Save")
    click(widget, "Replace the file")
    assert len(read_references(tmp_path)[0]["reference"]["agent_trajectory"]) == 2


def test_an_empty_run_opens_and_a_refusal_is_shown(tmp_path):
    widget = edit_reference({"agent_trajectory": []}, folder=tmp_path).widget()
    assert "change nothing" in shown(widget)
    click(widget, "Save")
    assert "task_id or a question" in widget.status.value


def test_markup_stays_text(tmp_path):
    attack = "<img src=x onerror=alert(1)>"
    case = {"id": attack, "task_id": attack, "question": attack, "agent_trajectory": [attack], "answer": attack}
    widget = edit_reference(case, folder=tmp_path / attack).widget()
    click(widget, "Run 1")
    click(widget, "Save")
    assert "<img" not in shown(widget)
    assert "&lt;img" in widget.status.value
