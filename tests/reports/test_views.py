from math import exp, sqrt

import pandas as pd
import pytest

from tests.reports.runs import quietly, refund, run
from trajeval import Assessment, Report
from trajeval.examples import example_case


def calls(*names):
    return [{"name": name, "args": {"at": place}, "output": "Done"} for place, name in enumerate(names)]


def test_the_summary_counts_what_no_mean_holds():
    def undecided(case):
        return Assessment()

    lucky = example_case("coat-lucky")
    cases = [run(1), run(1, amount=9), lucky, run(2, reference=None), run(3, agent_trajectory=5), run(4, error="Cut.")]
    main, other = quietly(cases, ["trajectory", undecided]).summary().to_dict("records")
    wanted = {"runs": 6, "tasks": 5, "passes": 1, "failures": 3, "unscored": 1, "errors": 1, "crashed": 1}
    assert main | wanted == main and main["lucky"] >= 1
    assert main["pass_rate_low"] < main["pass_rate"] == 0.25 < main["pass_rate_high"]
    assert other["undecided"] == 5 and pd.isna(other["pass_rate"])


def test_the_summary_groups_by_any_column_and_keeps_runs_without_one():
    report = quietly([run(1, model="b"), run(2, amount=9, model="a", label={"hard": True}), run(3)])
    summary = report.summary(by="model")
    assert summary["model"].fillna("none").tolist() == ["a", "b", "none"]
    assert summary["pass_rate"].tolist() == [0, 1, 1]
    assert report.summary(by=["label.hard", "passed"])["runs"].tolist() == [1, 2]
    with pytest.raises(ValueError, match="model"):
        report.summary(by="modle")


def test_repeating_the_trials_does_not_narrow_the_summary():
    cases = [run(number, amount=5 + number % 2) for number in range(10)]
    once, often = (quietly(cases * trials).summary()["pass_rate_low"][0] for trials in (1, 4))
    assert once == pytest.approx(often)


def test_step_efficiency_is_never_averaged_across_task_classes():
    cases = [
        {"task_id": n, "task_class": kind, "agent_trajectory": calls(*"abcd"), "reference": {"min_steps": fewest}}
        for n, (kind, fewest) in enumerate([("short", 1), ("short", 2), ("long", 4)])
    ]
    report = quietly(cases, "efficiency")
    whole = report.summary()
    assert "step_efficiency" not in whole and whole["score"].isna().all() and "score" not in repr(report)
    assert report.summary(by="task_class")["step_efficiency"].tolist() == [1, 0.375]
    with pytest.raises(ValueError, match="one task class"):
        report.compare(report)


def test_a_crash_gives_no_pass_rate_to_an_evaluator_that_only_measures():
    report = quietly([run(1), run(2, error="Cut.")], ["efficiency", "trajectory"])
    assert report.summary()["pass_rate"].isna().tolist() == [True, False]
    assert report.overview().title.startswith("trajectory")


def test_tables_by_case_step_and_finding():
    report = quietly([run("a", label={"ok": True}), run("b", amount=9), run("c", agent_trajectory=5)])
    cases, steps, findings = (report.to_pandas(by) for by in ("case", "step", "finding"))
    assert cases["status"].tolist() == ["scored", "scored", "error"] and cases["label.ok"][0] is True
    assert cases["first_error"].tolist() == [pd.NA, 0, pd.NA] and pd.isna(cases["score"][2])
    assert steps[["task_id", "verdict"]].values.tolist() == [["a", "match"], ["b", "mismatch"]]
    assert findings[["task_id", "kind", "step", "result"]].values.tolist() == [["b", "wrong_argument", 0, 1]]
    with pytest.raises(ValueError, match="finding"):
        report.to_pandas("findings")


def test_views_follow_a_change_to_the_results():
    report = quietly([run(1)])
    assert report.summary()["pass_rate"][0] == 1
    report.results += quietly([run(2, amount=9)]).results
    assert report.summary()["pass_rate"][0] == 0.5


def test_root_causes_single_out_a_value_only_where_it_repeats():
    cases = [run(n, amount) for n, amount in enumerate([5, 9, 9, 9, 1, 2])] + [run(6, agent_trajectory=[])]
    causes = quietly(cases).root_causes().fillna("")
    assert causes[["kind", "tool", "argument", "value", "runs", "results"]].values.tolist() == [
        ["wrong_argument", "issue_refund", "amount", "9", 3, [1, 2, 3]],
        ["wrong_argument", "issue_refund", "amount", "", 2, [4, 5]],
        ["missing_step", "issue_refund", "", "", 1, [6]],
    ]
    assert causes["share"].sum() == pytest.approx(1)


def test_one_wrong_date_is_behind_about_60_workbench_failures(labelled):
    causes = quietly(labelled("calls/workbench")).root_causes().head(3)
    (found,) = causes[causes["argument"] == "time_max"].to_dict("records")
    assert (found["tool"], found["value"]) == ("analytics.create_plot", "2023-11-30") and 55 <= found["runs"] <= 70


def test_compare_names_the_fixed_and_broken_tasks(tmp_path):
    baseline = quietly([run(1, 9), run(2), run(3), run(4, 9), run(4, 9), run(5), run(6)])
    current = quietly([run("4"), run("4", 9), run("3"), run("2", 9), run("1"), run("5", agent_trajectory=5), run("7")])
    change = current.compare(baseline)
    assert (change.fixed, change.broken, sorted(change.unpaired)) == (["1", "4"], ["2"], ["5", "6", "7"])
    assert (change.before, change.after, change.difference) == (0.5, 0.625, 0.125)
    assert change.interval[0] < 0 < change.interval[1]
    assert change.to_pandas()["change"].tolist() == ["fixed", "same", "broken", "fixed"]
    assert "2 fixed, 1 broken" in repr(change) and "3 tasks" in change._repr_html_()
    baseline.save(tmp_path / "baseline.jsonl")
    assert repr(current.compare(tmp_path / "baseline.jsonl")) == repr(change)


def test_pairing_shows_a_gain_that_two_separate_intervals_hide():
    baseline, current = (quietly([run(n, 5 if n < passes else 9) for n in range(100)]) for passes in (45, 55))
    assert baseline.summary()["pass_rate_high"][0] > current.summary()["pass_rate_low"][0]
    assert current.compare(baseline).interval[0] > 0


def test_reports_with_nothing_in_common_are_refused():
    with pytest.raises(ValueError, match="no task"):
        quietly([run(1)]).compare(quietly([run(2)]))
    with pytest.raises(ValueError, match="no results"):
        quietly([run(1)]).compare(Report([]))


def test_pass_k_is_tau_benchs_published_one(labelled):
    measures = quietly(labelled("calls/tau_airline"), "trajectory_match").reliability(success="label.success")
    assert [round(measures[f"pass^{k}"], 3) for k in (1, 2, 3, 4)] == [0.420, 0.273, 0.220, 0.200]


def test_each_measure_of_reliability_on_a_worked_example():
    cases = [
        {"task_id": 1, "agent_trajectory": calls("a", "b"), "won": True, "confidence": 1},
        {"task_id": 1, "agent_trajectory": calls("a", "c"), "won": "TRUE", "confidence": 0.5},
        {"task_id": 1, "agent_trajectory": calls(*"aaaaa"), "won": 0},
        *({"task_id": 1, "agent_trajectory": calls("a"), "won": won, "fault": "timeout"} for won in (1, 0, 0)),
    ]
    resource = exp(-sqrt(3) / 3)
    consistency = (1 / 9 + 0.5 + resource) / 3
    assert quietly(cases).reliability("won") == pytest.approx(
        {
            "pass^1": 2 / 3,
            "pass^2": 1 / 3,
            "pass^3": 0,
            "outcome_consistency": 1 / 9,
            "distribution_consistency": 0.5,
            "sequence_consistency": 0.5,
            "resource_consistency": resource,
            "consistency": consistency,
            "predictability": 0.875,
            "robustness": 0.5,
            "reliability": (consistency + 0.875 + 0.5) / 3,
        }
    )


def test_what_single_runs_cannot_show_is_none_and_unscored_runs_are_no_failures():
    measures = quietly([run(1), {"task_id": 2, "agent_trajectory": refund(5)}]).reliability()
    assert {name: value for name, value in measures.items() if value is not None} == {"pass^1": 1}
    assert "Left out for want of a verdict: 1" in str(measures) and "1.000" in str(measures)


@pytest.mark.parametrize(("success", "message"), [("mark", "true or false"), ("note", "neither"), ("mrk", "mark")])
def test_a_column_that_is_no_verdict_is_refused(success, message):
    with pytest.raises(ValueError, match=message):
        quietly([run(1, mark=0.5, note="so-so")]).reliability(success)
