import csv
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reports.runs import quietly, run, values, write_lines
from trajeval import load_report
from trajeval.examples import example_cases
from trajeval.reports.storage import REPORT_VERSION

FIXTURES = Path(__file__).parent / "fixtures"


def csv_cells(report, path, by="case"):
    report.to_csv(path, by)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_a_report_survives_its_file_which_is_plain_json_lines(tmp_path):
    cases = [*example_cases(), run("日本\u2028", big=10**30, gap=float("nan")), run(2, agent_trajectory=5)]
    report = quietly(cases, ["trajectory", "efficiency"])
    report.save(path := tmp_path / "new" / "report.jsonl")
    header, *lines = map(json.loads, path.read_bytes().splitlines())
    assert (header["format"], header["version"]) == ("trajeval-report", 1)
    assert lines == load_report(path).results == report.results


def test_half_a_character_does_not_cost_the_report(tmp_path):
    report = quietly([run(1, note="cut \ud83d")])
    report.save(tmp_path / "report.jsonl")
    report.to_csv(tmp_path / "report.csv")
    report.to_html(tmp_path / "report.html")
    assert values(load_report(tmp_path / "report.jsonl"), "passed") == [True]


@pytest.mark.parametrize("version", range(1, REPORT_VERSION + 1))
def test_a_report_of_every_version_still_loads_and_shows(version, tmp_path):
    """The fixtures are what those versions wrote. Never write them again."""
    report = load_report(FIXTURES / f"report-v{version}.jsonl")
    main = report.filter(evaluator="trajectory")
    assert values(main, "passed") == [False, True, False, None, None]
    assert values(main, "status")[3:] == ["not_evaluable", "error"]
    assert report.summary()["runs"].tolist() == [5, 5] and report.root_causes()["runs"].sum() == 2
    assert report.reliability()["pass^1"] == 0.25 and report.compare(report).difference == 0
    assert all(len(report.to_pandas(by)) for by in ("case", "step", "finding"))
    assert all(str(result) and result._repr_html_() for result in report.results)
    report.to_html(tmp_path / "page.html")


def test_a_report_that_git_or_an_editor_touched_still_loads(tmp_path):
    original = FIXTURES / "report-v1.jsonl"
    (tmp_path / "r.jsonl").write_bytes(b"\xef\xbb\xbf" + original.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert load_report(tmp_path / "r.jsonl").results == load_report(original).results


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "not a saved report"),
        ([run(1)], "not a saved report"),
        ([{"format": "trajeval-report", "version": 99}], "version 99"),
        ([{"format": "trajeval-report", "version": 1}, '{"evaluator": "tr'], "line 2 is damaged"),
        ([{"format": "trajeval-report", "version": 1}, run(1)], "line 2 is not a result"),
    ],
)
def test_other_files_are_refused_by_cause(tmp_path, lines, message):
    with pytest.raises(ValueError, match=message):
        load_report(write_lines(tmp_path / "file.jsonl", lines))


def test_a_save_that_fails_midway_leaves_the_earlier_file_and_no_other(tmp_path):
    report, path = quietly([run(1), run(2)]), tmp_path / "report.jsonl"
    report.save(path)
    before = path.read_bytes()
    report.results[1]["note"] = object()
    with pytest.raises(TypeError):
        report.save(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("method", "name"), [("save", "r.jsonl"), ("to_csv", "r.csv"), ("to_html", "r.html")])
def test_earlier_output_is_replaced_but_runs_and_checkpoints_never_are(tmp_path, method, name):
    runs = write_lines(tmp_path / "runs.jsonl", [run("first")])
    getattr(quietly(runs, checkpoint=tmp_path / "kept"), method)(tmp_path / name)
    write = getattr(quietly([run("second")]), method)
    write(tmp_path / name)
    assert "second" in (tmp_path / name).read_text("utf-8")
    for precious in (runs, tmp_path / "kept"):
        with pytest.raises(ValueError, match="would be lost"):
            write(precious)
        assert "first" in precious.read_text()


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1", "\r=1", " \n=1", "\u200b=1", "＝1"])
def test_no_cell_or_header_starts_a_formula(tmp_path, text):
    case = {"id": text, text: text, "question": text, "agent_trajectory": [{"text": text}], "reference": ["It is 2."]}
    report = quietly([case])
    for by in ("case", "step", "finding"):
        header, first, *rest = csv_cells(report, tmp_path / "table.csv", by)
        assert f"'{text}" in header and first[header.index("id")] == f"'{text}"
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in (header, first, *rest) for cell in row)


@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1).filter(str.strip))
def test_text_stays_in_its_cell_and_numbers_stay_numbers(tmp_path, text):
    header, row = csv_cells(quietly([run(1, note=text, change=-2.5)]), tmp_path / "table.csv")
    assert row[header.index("note")] in (text, f"'{text}") and row[header.index("change")] == "-2.5"
