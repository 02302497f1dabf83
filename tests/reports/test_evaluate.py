import copy
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from tests.loopback import Loopback
from tests.reports.runs import quietly, refund, run, task, values, write_lines
from trajeval import evaluate, load_evaluator
from trajeval.examples import example_cases


def test_results_are_those_of_invoke_with_the_cases_own_columns():
    cases = example_cases()
    untouched, evaluator = copy.deepcopy(cases), load_evaluator("trajectory")
    assert quietly(cases).results == [evaluator.invoke(case) | {"title": case["title"]} for case in cases]
    assert cases == untouched


def test_evaluators_are_names_objects_or_functions_and_follow_each_case():
    def short(case):
        return len(case.steps) < 2

    report = quietly([run("a"), run("b")], ["trajectory", load_evaluator("trajectory_match"), short])
    assert values(report, "evaluator") == ["trajectory", "trajectory_match", "short"] * 2
    assert values(report, "task_id") == ["a"] * 3 + ["b"] * 3


def test_namesakes_are_told_apart():
    exact, subset = (load_evaluator("trajectory_match", mode=mode) for mode in ("exact", "subset"))
    assert quietly([run(1)], [exact, subset]).evaluators == [
        "trajectory_match(mode=exact)",
        "trajectory_match(mode=subset)",
    ]
    assert quietly([run(1)], ["rouge", "rouge"]).evaluators == ["rouge", "rouge#2"]
    assert quietly([run(1)], {"strict": exact}).evaluators == ["strict"]


def test_a_column_named_like_a_verdict_changes_no_verdict():
    (result,) = quietly([run(1, amount=9, passed=True, score=1.0, label={"success": True})]).results
    assert (result["passed"], result["case.passed"], result["label"]) == (False, True, {"success": True})


@pytest.mark.parametrize(("ours", "theirs"), [(7, "7"), ("7", 7), (7.0, "7"), (" 7", 7), (0, "0")])
def test_task_ids_join_whatever_their_type(ours, theirs):
    case = {"task_id": ours, "agent_trajectory": refund(5)}
    assert values(quietly([case], references=[task(theirs), task(8, amount=9)]), "passed") == [True]


def test_padded_identifiers_are_different_tasks():
    cases = [{"task_id": name, "agent_trajectory": refund(5)} for name in ("007", 7)]
    assert values(quietly(cases, references=[task("007"), task(7, amount=9)]), "passed") == [True, False]


def test_without_a_task_id_the_question_joins_and_brings_the_task():
    cases = [
        {"question": " refund  ORDER 1. ", "agent_trajectory": refund(5)},
        {"agent_trajectory": [{"role": "user", "text": "Refund order 1."}, *refund(5)]},
    ]
    report = quietly(cases, references=[task(1, task_class="support"), task(2, amount=9)])
    assert [(r["passed"], r["task_id"], r["task_class"]) for r in report.results] == [(True, 1, "support")] * 2


def test_the_task_id_outranks_the_question():
    case = {"task_id": 2, "question": "Refund order 1.", "agent_trajectory": refund(9)}
    assert values(quietly([case], references=[task(1), task(2, amount=9)]), "passed") == [True]


def test_a_question_with_two_references_is_an_error_not_a_guess():
    references = [task(1, question="Refund it."), task(2, amount=9, question="Refund it.")]
    (result,) = quietly([{"question": "Refund it.", "agent_trajectory": refund(5)}], references=references).results
    assert result["status"] == "error" and "2 different references" in result["reasoning"]


def test_a_task_with_two_references_is_refused():
    with pytest.raises(ValueError, match="two different references"):
        quietly([run(7)], references=[task(7), task("7", amount=9)])


def test_a_case_keeps_its_own_reference_but_an_earlier_result_takes_the_new_one():
    report = quietly([run(1)], references=[task(1, amount=9)])
    assert values(report, "passed") == [True]
    assert values(quietly(report.results, references=[task(1, amount=9)]), "passed") == [False]


def test_a_case_with_no_reference_is_unscored_and_in_no_mean():
    report = quietly([{"task_id": name, "agent_trajectory": refund(5)} for name in (1, 2)], references=[task(1)])
    assert [(r["status"], r["score"], r["passed"]) for r in report.results] == [
        ("scored", 1, True),
        ("not_evaluable", None, None),
    ]
    (row,) = report.summary().to_dict("records")
    assert (row["score"], row["pass_rate"], row["unscored"]) == (1, 1, 1)


def test_bad_cases_name_their_file_and_line_and_the_rest_go_on(tmp_path):
    lines = [run(1), '{"task_id": 2, "agent_tra', "", {"task_id": 3, "model": "m", "agent_trajectory": 5}, "17", run(4)]
    report = quietly(write_lines(tmp_path / "runs.jsonl", lines))
    assert values(report, "status") == ["scored", "error", "error", "error", "scored"]
    for result, line in zip(report.results[1:4], (2, 4, 5), strict=True):
        assert f"runs.jsonl line {line}" in result["reasoning"]
        assert (result["score"], result["passed"]) == (None, None)
    assert (report.results[2]["task_id"], report.results[2]["model"]) == (3, "m")
    json.dumps(report.results)


def test_a_broken_evaluator_costs_only_its_own_result():
    def fragile(case):
        return 1 / case.task_id == 1

    report = quietly([run(0), run(1)], ["trajectory", fragile])
    assert values(report, "status") == ["scored", "error", "scored", "scored"]
    assert "ZeroDivisionError" in report.results[1]["reasoning"]


def test_a_data_frame_or_a_generator_gives_the_same_as_a_list():
    cases = [run(1, model="a"), run(2, amount=9)]
    assert quietly(pd.DataFrame(cases)).results == quietly(iter(cases)).results == quietly(cases).results


def test_model_calls_overlap_and_keep_their_order():
    with Loopback(delay=0.1) as server:
        report = quietly([run(n) for n in range(12)], load_evaluator("rubric", llm=server.model()), max_concurrency=4)
    assert values(report, "task_id") == list(range(12)) and set(values(report, "status")) == {"scored"}
    assert 1 < server.most_in_flight <= 4


def test_the_progress_bar_can_be_turned_off(capsys):
    evaluate([run(1)])
    assert "Evaluating" in capsys.readouterr().err
    quietly([run(1)])
    assert capsys.readouterr() == ("", "")


def test_an_empty_data_set_gives_empty_views():
    report = quietly([])
    assert report.summary().empty and report.to_pandas().empty and report.root_causes().empty
    assert "no results" in repr(report) and report._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cases": None}, "nothing to evaluate"),
        ({"evaluators": ["trajectry"]}, "trajectory"),
        ({"evaluators": []}, "at least one evaluator"),
        ({"trials": 3}, "needs agent="),
        ({"agent": str, "trials": 0}, "whole number"),
        ({"agent": "gpt"}, "Runnable or a function"),
        ({"executor": ThreadPoolExecutor}, "concurrent.futures.Executor"),
        ({"cases": "nowhere.jsonl"}, "nowhere.jsonl"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        quietly(**{"cases": [run(1)], **options})


@pytest.mark.parametrize("evaluator", ["trajectory", "trajectory_match", "rouge"])
def test_a_case_that_found_no_reference_says_why(evaluator):
    cases = [{"agent_trajectory": refund(5)}, {"task_id": 2, "agent_trajectory": refund(5)}]
    report = quietly(cases, evaluator, references=[task(1)])
    nameless, stray = values(report, "reasoning")
    assert "no task_id or question" in nameless and "None of the references has the task_id '2'" in stray
    with pytest.raises(ValueError, match="no task_id or question"):
        report.compare(report)


def test_a_spreadsheets_rows_join_by_number_and_a_bad_row_is_named(tmp_path):
    (tmp_path / "runs.csv").write_text('Task,Steps\n7,2 + 2 = 4\n7,"[{""name"": 5"\n')
    references = [{"task_id": 7, "agent_trajectory": ["2 + 2 = 4"]}]
    columns = {"task_id": "Task", "agent_trajectory": "Steps"}
    good, bad = quietly(tmp_path / "runs.csv", references=references, columns=columns).results
    assert good["passed"] and bad["status"] == "error" and re.search(r"runs.csv (row|line) 3", bad["reasoning"])


def test_a_reference_that_no_run_could_find_is_refused():
    with pytest.raises(ValueError, match="Rename 'id' to 'task_id'"):
        quietly([run(1, reference=None)], references=[{"id": 1, "answer": "4"}])


def test_ids_filter_as_they_join():
    report = quietly([run("7"), run(7), run("007"), run(None)])
    assert values(report.filter(task_id=7), "task_id") == values(report.filter(task_id="7"), "task_id") == ["7", 7]
    assert len(report.filter(task_id=None)) == 1


def test_what_is_no_path_is_named():
    with pytest.raises(ValueError, match="checkpoint must be"):
        quietly([run(1)], checkpoint=True)
    with pytest.raises(ValueError, match="baseline must be"):
        quietly([run(1)]).compare([run(1)])
