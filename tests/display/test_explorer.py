import re

import pytest

from tests.display.runs import shop_runs
from tests.display.screen import Markup, click, html_of, screen
from trajeval import Report, evaluate
from trajeval.examples import example_cases


@pytest.fixture(scope="module")
def report():
    return evaluate(shop_runs(wrong_amount={1, 2, 3}, no_refund={4}), progress=False)


@pytest.fixture(scope="module")
def comparison(report):
    return report.compare(evaluate(shop_runs(no_refund={4, 7}), progress=False))


def ids(widget):
    return [result["id"] for result in widget.shown]


def test_the_overview_has_rates_with_intervals_verdicts_and_causes(report):
    shown = Markup(report._repr_html_()).visible
    assert re.search(r"Passed 75\.0% 12 of 16 \(95% interval [\d.]+% to [\d.]+%", shown)
    assert "✓ 12 passed ✗ 4 failed" in shown
    assert "Where in the run first errors fall 0 0 1 3 0" in shown
    assert re.search(r"3 Wrong argument: issue_refund.* 1 Missing step: issue_refund", shown)


def test_the_overview_counts_lucky_and_unscored_runs():
    cases = [*example_cases("coat-discount"), {"agent_trajectory": ["No reference for this."]}]
    shown = Markup(evaluate(cases, progress=False)._repr_html_()).visible
    assert "1 lucky" in shown
    assert "1 not scored" in shown


def test_mean_scores_are_not_percentages():
    shown = Markup(evaluate(shop_runs(), ["rouge"], progress=False)._repr_html_()).visible
    assert "kettles 1.00" in shown


def test_one_click_leads_from_a_cause_to_its_step_and_value(report):
    widget = report.widget()
    click(widget, "Cause 2")
    assert ids(widget) == ["order4-0"]
    click(widget, "Cause 1")
    assert ids(widget) == ["order1-0", "order2-0", "order3-0"]
    assert "82.9 first appears here; used at step 2" in screen(widget)
    click(widget, "Cause 1")
    assert len(widget.shown) == 16


@pytest.mark.parametrize(
    ("chosen", "text", "expected"),
    [
        ({"Verdict": "Failed", "Task class": "kettles"}, "", ["order1-0", "order3-0"]),
        ({"Finding": "missing step"}, "", ["order4-0"]),
        ({"Model": "large"}, "a-1005", ["order5-1"]),
        ({}, "DAMAGED  A-1002", ["order2-0", "order2-1"]),
    ],
)
def test_filters_combine(report, chosen, text, expected):
    widget = report.widget()
    for name, value in chosen.items():
        widget.filters[name].value = value
    widget.search.value = text
    assert ids(widget) == expected
    assert widget.diff.result["id"] == expected[0]


def test_a_filter_that_is_set_back_keeps_its_name(report):
    widget = report.widget()
    choice = widget.filters["Verdict"]
    choice.index = 1
    choice.index = 0
    assert (choice.label, len(widget.shown)) == ("Verdict: any", 16)


def test_a_search_that_finds_nothing_says_so_and_shows_no_diff(report):
    widget = report.widget()
    widget.search.value = "zeppelin"
    assert screen(widget).endswith("0 of 16 runs")


def test_failures_come_first_and_the_list_turns_by_pages(report):
    widget = report.widget()
    assert ids(widget)[:4] == ["order1-0", "order2-0", "order3-0", "order4-0"]
    assert "1–6 of 16" in screen(widget)
    click(widget, "›")
    click(widget, "›")
    assert "13–16 of 16" in screen(widget)
    click(widget, "order7-1")
    assert widget.diff.result["id"] == "order7-1"
    assert "13–16 of 16" in screen(widget)


def test_trials_stand_side_by_side_and_open_their_diffs(report):
    widget = report.widget()
    widget.view.value = "Trials side by side"
    assert re.search(r"order1-0 ✗ Failed.*issue_refund\(amount=82.9, …\).*order1-1 ✓ Passed", screen(widget))
    click(widget, "Open order1-1")
    assert (widget.view.value, widget.diff.result["id"]) == ("Diff", "order1-1")


def test_what_is_drawn_does_not_grow_with_the_report(report):
    assert len(html_of(Report(report.results * 100).widget())) < 1.1 * len(html_of(report.widget()))


def test_a_comparison_lists_broken_and_fixed_tasks(comparison):
    assert "3 tasks broken, 1 fixed, 4 unchanged" in Markup(comparison._repr_html_()).visible
    widget = comparison.widget()
    assert ids(widget) == ["order1-0", "order2-0", "order3-0", "order7-0"]
    assert "↑ Fixed order7 kettles Was: Reference step 2" in screen(widget)
    widget.view.value = "Before and after"
    assert re.search(r"Baseline: order1-0 ✓ Passed.*Now: order1-0 ✗ Failed", screen(widget))


def test_a_report_without_runs_and_a_comparison_without_changes_draw(report, tmp_path):
    for shown, words in ((Report([]), "No runs"), (report.compare(report), "No change")):
        shown.to_html(tmp_path / "page.html")
        assert words in Markup(shown._repr_html_()).visible
        assert words in screen(shown.widget())
        assert words in Markup((tmp_path / "page.html").read_text(encoding="utf-8")).visible


def test_the_page_holds_every_diff_and_points_nowhere(report, tmp_path):
    report.to_html(tmp_path / "page.html")
    html = (tmp_path / "page.html").read_text(encoding="utf-8")
    page = Markup(html)
    assert page.text.count("This run") == 16
    assert not page.attributes & {"src", "href", "action"}
    assert not re.search(r"url\(|@import|https?:", html)
