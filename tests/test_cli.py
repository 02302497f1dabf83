import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.reports.runs import quietly, refund, run, task, values, write_lines
from trajeval import __version__, load_report
from trajeval.cli import app
from trajeval.examples import TOUR, example_cases, examples_folder

RIGHT, WRONG, UNSCORED, BROKEN = run(1), run(2, amount=9), run(3, reference=None), "{not json"
CRASHED = run(4, error="Cut off.")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


def trajeval(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def score(lines, options=""):
    return trajeval("run", write_lines(Path("runs.jsonl"), lines), *options.split())


def test_the_demo_shows_the_tour_and_with_all_the_rest():
    titles = {case["id"]: case["title"] for case in example_cases()}
    tour, everything = trajeval("demo"), trajeval("demo", "--all")
    assert (tour.exit_code, everything.exit_code) == (0, 0)
    assert {name for name, title in titles.items() if title in tour.output} == set(TOUR)
    assert "First error" in tour.output and "--all" in tour.output
    assert all(everything.output.count(title) == 1 for title in titles.values())


def test_the_module_runs_on_a_terminal_without_unicode(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = subprocess.run([sys.executable, "-m", "trajeval", "demo"], capture_output=True, text=True, check=True)
    assert "First error" in done.stdout


def test_version():
    assert trajeval("--version").output == f"trajeval {__version__}\n"


@pytest.mark.parametrize("processes", [1, 2])
def test_the_saved_report_is_that_of_evaluate(processes):
    runs, references = examples_folder() / "runs", examples_folder()
    options = f"-e trajectory -e efficiency -j {processes} --out report.jsonl --html report.html".split()
    done = trajeval("run", runs, "--references", references, *options)
    assert done.exit_code == 0 and "Commonest first errors" in done.output
    expected = quietly(runs, ["trajectory", "efficiency"], references=references)
    assert load_report("report.jsonl").results == expected.results
    expected.to_html("expected.html")
    assert Path("report.html").read_bytes() == Path("expected.html").read_bytes()


def test_a_page_needs_no_saved_report_and_text_stays_text():
    done = score([run("<script>[/bold]\x1b[2J", amount=9, id="<script>[/bold]\x1b[2J")], "--html page.html --show 1")
    assert "[/bold]" in done.output and "[-9-]" in done.output and "\x1b" not in done.output
    assert "&lt;script&gt;[/bold]" in Path("page.html").read_text("utf-8")
    assert sorted(path.name for path in Path().iterdir()) == ["page.html", "runs.jsonl"]


@pytest.mark.parametrize(
    ("lines", "options", "code"),
    [
        ([RIGHT, WRONG], "", 0),
        ([RIGHT, BROKEN], "", 3),
        ([UNSCORED], "", 3),
        ([RIGHT] * 9 + [WRONG], "--fail-under 0.9", 0),
        ([RIGHT] * 8 + [WRONG], "--fail-under 0.9", 1),
        ([RIGHT, UNSCORED], "--fail-under 0.9", 3),
        ([RIGHT, BROKEN], "--fail-under 0.9", 3),
        ([UNSCORED], "--fail-under 0.9", 3),
        ([RIGHT, WRONG, BROKEN], "--fail-under 0.9", 1),
        ([RIGHT] * 9 + [UNSCORED], "--fail-under 0.9", 0),
        ([RIGHT, CRASHED], "--fail-under 0.9", 1),
        ([RIGHT, CRASHED], "--fail-under 0.9 --measure score", 3),
        ([RIGHT, UNSCORED], "--fail-under 0.9 --measure score", 3),
        ([RIGHT, WRONG], "--fail-under 0.9 --measure outcome", 1),
        ([RIGHT], "-e rouge --fail-under 0.9", 0),
        ([RIGHT, UNSCORED], "-e rouge --fail-under 0.9", 3),
        ([RIGHT] * 9 + [CRASHED], "-e trajectory -e efficiency --fail-under 0.9", 0),
        ([WRONG], "-e trajectory -e trajectory_match --option trajectory.args=ignore --fail-under 1", 1),
        ([WRONG], "-e trajectory -e trajectory_match --option args=ignore --fail-under 1", 0),
    ],
)
def test_exit_codes(lines, options, code):
    assert score(lines, options).exit_code == code


def test_errors_are_printed_with_their_place():
    assert "runs.jsonl line 2" in score([RIGHT, BROKEN]).output


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ([], "", "runs.jsonl|no cases"),
        ([BROKEN], "", "runs.jsonl"),
        ([run(1, agent_trajectory=5)], "", "Every case ended in an error"),
        ([{"format": "trajeval-report", "version": 1}, RIGHT], "", "load_report"),
        ([RIGHT], "--fail-under 90", "from 0 to 1"),
        ([RIGHT], "--fail-under nan", "from 0 to 1"),
        ([RIGHT], "--measure score", "needs --fail-under"),
        ([RIGHT], "-e trajectry", "trajectory"),
        ([RIGHT], "-e missing.py:check", "could not be imported"),
        ([RIGHT], "--option ordr=any", "order"),
        ([RIGHT], "--option order", "KEY=VALUE"),
        ([RIGHT], "--option tools=@missing.json", "missing.json"),
        ([RIGHT], "--references missing", "does not exist"),
        ([RIGHT], "--html report.jsonl", "two outputs"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_the_earlier_report(lines, options, message):
    quietly([RIGHT]).save(out := Path("report.jsonl"))
    before, done = out.read_bytes(), score(lines, f"--out report.jsonl {options}")
    assert done.exit_code == 2 and any(part in done.output for part in message.split("|"))
    assert out.read_bytes() == before and len(list(Path().iterdir())) == 2


@pytest.mark.parametrize("flag", ["--out", "--html", "--checkpoint"])
@pytest.mark.parametrize("target", ["runs/a.jsonl", "runs/../runs/a.jsonl", "link", "tasks/t.jsonl", "tools.json"])
def test_no_output_replaces_an_input(flag, target):
    Path("runs").mkdir(), Path("tasks").mkdir()
    Path("link").symlink_to(write_lines(Path("runs/a.jsonl"), [RIGHT]))
    write_lines(Path("tasks/t.jsonl"), [task(1)])
    write_lines(Path("tools.json"), [[{"name": "issue_refund"}]])
    before = Path(target).read_bytes()
    done = trajeval("run", "runs", "--references", "tasks", "--option", "tools=@tools.json", flag, target)
    assert done.exit_code == 2 and Path(target).read_bytes() == before


def test_a_report_is_not_put_where_the_next_run_would_read_it():
    write_lines(Path("runs.jsonl"), [RIGHT])
    assert "part of the folder" in trajeval("run", ".", "--out", "report.jsonl").output


CHECKS = """
from pathlib import Path

def small(case):
    if case.task_id == 2 and Path("stop").exists():
        raise KeyboardInterrupt
    with open("calls", "a") as calls:
        print(case.task_id, file=calls)
    return case.steps[0].args["amount"] < 7
"""


def test_a_users_own_evaluator_runs_in_other_processes():
    Path("checks.py").write_text(CHECKS)
    score([RIGHT, WRONG], "-e checks.py:small -j 2 --out report.jsonl")
    assert values(load_report("report.jsonl"), "passed") == [True, False]


def test_an_interrupt_fails_keeps_the_earlier_report_and_resumes():
    Path("checks.py").write_text(CHECKS), Path("stop").touch(), Path("report.jsonl").write_text("earlier")
    options = "-e checks.py:small --checkpoint kept --out report.jsonl"
    assert score([RIGHT, WRONG], options).exit_code == 130
    assert Path("report.jsonl").read_text() == "earlier" and not list(Path().glob(".*"))
    Path("stop").unlink()
    assert score([RIGHT, WRONG], options).exit_code == 0
    assert Path("calls").read_text().split() == ["1", "2"]


def test_other_headers():
    lines = [{"Trace": refund(5), "Gold": refund(5)}]
    assert score(lines, "--column agent_trajectory=Trace --column reference=Gold --fail-under 1").exit_code == 0


def test_a_file_that_could_not_be_read_keeps_the_gate_open():
    write_lines(Path("good.jsonl"), [RIGHT] * 20)
    Path("cut.json").write_text('[{"task_id": 1}, {"task')
    done = trajeval("run", ".", "--fail-under", "0.5")
    assert done.exit_code == 3 and "cut.json" in done.output and "21 runs" in done.output


def test_every_file_of_references_counts():
    write_lines(Path("a.jsonl"), [task(1, amount=9)])
    write_lines(Path("b.jsonl"), [task(2)])
    score([run(1, reference=None), run(2, reference=None)], "--references a.jsonl --references b.jsonl -o out.jsonl")
    assert values(load_report("out.jsonl"), "passed") == [False, True]


def test_json_lines_are_not_saved_under_the_name_of_a_table():
    done = score([RIGHT], "-o report.csv")
    assert (done.exit_code, Path("report.csv").exists()) == (2, False) and "to_csv" in done.output
