"""Whatever an evaluator returns draws in every view, and users' text stays text there."""

import json

import pytest

from tests.display.runs import MARKUP, evaluated, marked_up_cases
from tests.display.screen import Markup, buttons, html_of
from tests.loopback import Loopback
from trajeval import Assessment, Finding, Report, Result, evaluate, load_evaluator
from trajeval.display.html import render_table
from trajeval.display.terminal import plain_diff, plain_text, text_table
from trajeval.evaluators.table import EVALUATORS
from trajeval.examples import example_cases

_STATIC_TAGS = set("b col colgroup del details div i ins span summary table tbody td th thead tr u wbr".split())


def assert_inert(html):
    found = Markup(html)
    assert "blink" not in found.tags
    assert not any(attribute.startswith("on") for attribute in found.attributes)
    assert "<script>window" not in html
    assert "\x1b" not in html
    return found


def widget_views(widget):
    """Each view of a result, and the close look at each of its first steps."""
    for view in widget.view.options:
        widget.view.value = view
        yield html_of(widget)
    widget.view.value = "Diff"
    for row in [button for button in buttons(widget) if button.description.startswith(("Step", "Missing"))][:6]:
        if "first error" not in row.description:
            row.click()
            yield html_of(widget)


def draw_everywhere(result):
    """Returns the static diff's text."""
    static = assert_inert(result._repr_html_())
    assert static.tags <= _STATIC_TAGS
    assert static.attributes <= {"class", "colspan", "style", "title"}
    assert "var(" not in result._repr_html_()
    assert Result(json.loads(json.dumps(result)))._repr_html_() == result._repr_html_()
    assert "\x1b" not in plain_diff(result) + str(result)
    for html in widget_views(result.widget()):
        assert_inert(html)
    return static.text


@pytest.fixture(scope="module")
def evaluators():
    def reply(request):
        if "ONE failure" in request["messages"][0]["content"]:
            return {"reasoning": MARKUP, "evidence": [], "verdict": "absent"}
        return {"reasoning": MARKUP, "score": 2}

    with Loopback(reply) as server:
        options = {
            "spec": {"rules": [{"description": MARKUP, "forbid": "send*"}]},
            "rubric": {"llm": server.model()},
            "recipe": {"llm": server.model(), "recipe": "phantom_grounding"},
        }
        yield {name: load_evaluator(name, **options.get(name, {})) for name in EVALUATORS}


@pytest.mark.parametrize("name", EVALUATORS)
def test_markup_shows_as_text_for_every_evaluator(evaluators, name):
    for case in marked_up_cases():
        result = evaluators[name].invoke(case)
        assert result["status"] != "error", result["reasoning"]
        assert "<blink onclick=1>[red]{{7*7}}\\x1b[2J</blink>" in draw_everywhere(result)
        assert "[red]{{7*7}}" in plain_diff(result, 400)


@pytest.mark.parametrize("name", EVALUATORS)
def test_an_empty_run_draws(evaluators, name):
    assert name in draw_everywhere(evaluators[name].invoke({"agent_trajectory": [], "reference": []}))


def test_markup_shows_as_text_in_reports_and_comparisons(evaluators, tmp_path):
    report = evaluate(marked_up_cases(), list(evaluators.values()), progress=False)
    mended = Report(result | {"passed": True, "findings": []} for result in report.results)
    for shown in (report, report.compare(mended), mended.compare(report)):
        shown.to_html(tmp_path / "page.html")
        widget = shown.widget()
        views = [shown._repr_html_(), (tmp_path / "page.html").read_text(encoding="utf-8"), html_of(widget)]
        widget.view.index = 1
        for html in [*views, html_of(widget)]:
            assert "<blink onclick=1>" in assert_inert(html).text


def test_markup_shows_as_text_in_tables():
    table = (MARKUP, [MARKUP, "n"], [[MARKUP, 0.5], [None, 1200]], MARKUP)
    for shown in (assert_inert(render_table(*table)).text, plain_text(text_table(*table), 300)):
        assert shown.count("[red]{{7*7}}\\x1b[2J") == 4
        assert all(cell in shown for cell in ("0.50", "1,200", "–"))


def test_a_result_that_could_not_be_scored_says_why():
    shown = draw_everywhere(evaluated({"agent_trajectory": ["One step here."]}))
    assert shown.startswith("– Not scored")
    assert "no reference" in shown


def test_a_case_that_could_not_be_read_says_why():
    report = evaluate([{"id": "broken", "agent_trajectory": 7}], progress=False)
    shown = draw_everywhere(report.results[0])
    assert shown.startswith("⊘ Error")
    assert "agent_trajectory" in shown
    assert "1 error" in Markup(report._repr_html_()).visible
    assert "broken" in Markup(html_of(report.widget())).visible


def test_a_model_that_fails_leaves_the_computed_diff():
    with Loopback(MARKUP) as server:
        shown = draw_everywhere(evaluated(marked_up_cases()[1], llm=server.model()))
    assert shown.startswith("⊘ Error")
    assert "irst error" in shown


@pytest.mark.parametrize(
    "odd", [7, MARKUP, [1, None], {"steps": 3, "quotes": [{}], "criteria": [{"steps": "x"}]}, [{"steps": [None]}]]
)
def test_a_users_evaluator_may_put_anything_in_its_details_and_evidence(odd):
    def own(case):
        evidence = dict.fromkeys(("steps", "quote", "predicted", "expected", "reference"), odd)
        findings = [Finding(MARKUP, step, "high", True, f"Bad at {step}.", evidence) for step in (0, None)]
        details = dict.fromkeys(("rules", "judge", "not_evaluated", MARKUP), odd)
        return Assessment(passed=False, score=0.0, findings=findings, metrics={MARKUP: 1}, details=details)

    shown = draw_everywhere(evaluated(marked_up_cases()[1], own))
    assert "Bad at 0." in shown
    assert "Bad at None." in shown


def test_every_example_draws():
    for result in evaluate(example_cases(), progress=False).results:
        assert result["id"] in draw_everywhere(result)


@pytest.mark.parametrize("name", ["calls/tau_airline", "calls/workbench", "reasoning/mr_gsm8k", "reasoning/mr_ben"])
def test_real_failures_show_the_finding_behind_them(labelled, name):
    cases = labelled(name)
    results = evaluate(cases[:: len(cases) // 8], progress=False).results
    failures = [result for result in results if result["passed"] is False]
    assert failures
    for result in failures:
        draw_everywhere(result)
        shown = Markup(result._repr_html_()).visible
        on_first = [one for one in result["findings"] if one["blocking"] and one["step"] == result["first_error"]]
        assert " ".join(on_first[0]["message"].split())[:200] in shown
