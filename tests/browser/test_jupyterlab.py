"""Each widget, driven by mouse and keyboard. Every action waits for its effect on the screen, never for a time."""

import json
import re

from nbformat.v4 import new_code_cell, new_output

from tests.display.runs import evaluated, marked_up_cases
from trajeval import evaluate, read_references
from trajeval.examples import example_case

IMPORTS = """
from tests.display.runs import evaluated, marked_up_cases, shop_runs
from trajeval import evaluate
from trajeval.examples import example_case, example_cases
"""
PRICES = {"agent_trajectory": ["It costs $5 and then $10 more"], "reference": ["It costs $5 and then $12 more"]}


def press(area, name):
    area.get_by_role("button", name=name, exact=True).click()


def press_row(area, name):
    """In the margin, since a row's middle may hold something that opens."""
    area.get_by_role("button", name=name, exact=True).click(position={"x": 12, "y": 12})


def test_the_result_widget(lab, page, expect):
    _, area = lab.run(page, IMPORTS, 'evaluated(example_case("meeting-wrong-day")).widget()')

    def expect_selected(text):
        # As a list, this waits for exactly one row: the old and the new selection arrive in separate messages.
        expect(area.locator(".trajeval-selected:visible")).to_have_text([re.compile(text)])

    expect_selected("find_rooms")
    press(area, "↓ Next")
    expect_selected("Inherited from step 2")
    press_row(area, "Step 1")
    expect_selected("get_team")
    press(area, "First error")
    expect_selected("Spoiled")
    area.get_by_label("Only differences").check()
    expect(area).to_contain_text("Step 1: 1 matching call")

    press(area, "Heat map")
    expect(area.get_by_text("Outlined cells are the alignment")).to_be_visible()
    press(area, "Spread")
    expect(area.locator("svg circle")).to_have_count(3)
    press(area, "Calls")
    press_row(area, "Show step 4 in the conversation")
    expect_selected("send_invite")

    press(area, "Step 4 is the first error")
    expect(area).to_contain_text("Saved: first error at step 4")
    assert json.loads((lab.folder / "labels.jsonl").read_text())["label"] == {"correct": False, "first_error": 3}


def test_the_explorer_and_the_comparison(lab, page, expect):
    report = "report = evaluate(shop_runs(wrong_amount={1, 2, 3}, no_refund={4}), progress=False)\nreport.widget()"
    comparison = "report.compare(evaluate(shop_runs(no_refund={7}), progress=False)).widget()"
    _, area, changes = lab.run(page, IMPORTS, report, comparison)
    diff = area.locator(".trajeval-widget .trajeval-widget")
    press_row(area, "Cause 1")
    expect(area).to_contain_text("3 of 16 runs")
    press_row(area, "order2-0")
    expect(diff).to_contain_text("order2-0")
    expect(diff.locator("del")).to_have_text("82.9")
    press(area, "Trials side by side")
    press_row(area, "Open order2-1")
    expect(diff).to_contain_text("Every step matches the reference")

    area.locator("select", has_text="Task class").select_option(label="kettles (8)")
    expect(area).to_contain_text("2 of 16 runs")
    area.get_by_placeholder("Search").fill("a-1003")
    area.get_by_placeholder("Search").press("Enter")
    expect(diff).to_contain_text("order3-0")

    expect(changes).to_contain_text("4 tasks broken, 1 fixed")
    press_row(changes, "order7")
    press(changes, "Before and after")
    expect(changes.get_by_text("Baseline: order7-0", exact=True)).to_be_visible()


def test_the_reference_editor(lab, page, expect):
    source = """
from trajeval import edit_reference
edit_reference(example_case("refund-good"), example_cases(), folder="references").widget()
"""
    _, area = lab.run(page, IMPORTS, source)
    expect(area).to_contain_text("1 of 5 runs passed")
    press_row(area, "Step 3")
    area.get_by_label("note", exact=True).uncheck()
    press_row(area, "Step 2")
    expect(area.get_by_label("note", exact=True)).to_be_hidden()
    area.get_by_label("Keep", exact=True).uncheck()
    expect(area).to_contain_text("2 of 5 runs passed")
    press(area, "Save")
    expect(area).to_contain_text("Saved")
    assert "get_shipment" not in str(saved := read_references(lab.folder / "references"))
    assert "issue_refund" in str(saved)
    press(area, "Save")
    expect(area.get_by_role("button", name="Replace the file")).to_be_visible()


def test_markup_and_prices_stay_text_in_a_trusted_notebook(lab, page, expect):
    views = [
        "evaluated(marked_up_cases()[0])",
        "evaluated(marked_up_cases()[0]).widget()",
        "evaluate(marked_up_cases(), progress=False).widget()",
        "from trajeval import edit_reference\nedit_reference(marked_up_cases()[0]).widget()",
    ]
    formula = 'from IPython.display import HTML\nHTML("$x^2$")'
    _, *areas, prices, typeset = lab.run(page, IMPORTS, *views, f"evaluated({PRICES})", formula)
    for area in areas:
        expect(area).to_contain_text("<script>window.ran=1</script>")
    expect(typeset.locator("mjx-container")).to_be_visible()
    expect(prices).to_contain_text("It costs $5 and then $10 more")
    assert prices.locator("mjx-container").count() == page.locator("blink").count() == 0
    assert page.evaluate("window.ran") is None


def test_an_untrusted_notebook_keeps_the_diff_and_the_overview(lab, page, expect):
    drawn = [evaluated(example_case("refund-whole-order")), evaluate(marked_up_cases(), progress=False)]
    pages = [*(shown._repr_html_() for shown in drawn), "<style>b {}</style><b>last</b>"]
    lab.open(page, [new_code_cell("x", outputs=[new_output("display_data", {"text/html": html})]) for html in pages])
    diff, overview, last = (page.locator(".jp-OutputArea").nth(place) for place in range(3))
    expect(last).to_have_text("last")
    assert last.locator("style").count() == 0, "JupyterLab trusted the notebook"

    wrong, expected = diff.locator("del"), diff.locator("ins")
    expect(wrong).to_have_css("background-color", "rgba(229, 72, 77, 0.3)")
    left, right = wrong.bounding_box(), expected.bounding_box()
    assert abs(left["y"] - right["y"]) < 3
    assert right["x"] - left["x"] > 300
    diff.get_by_text("show all").click()
    expect(diff.get_by_text("Toaster").last).to_be_visible()
    expect(overview).to_contain_text("<script>window.ran=1</script>")
