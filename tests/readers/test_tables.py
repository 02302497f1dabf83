import csv
import io
import json

import openpyxl
import pandas as pd
import pytest

from tests.readers.samples import asks, calls_of, returns, write_lines
from trajeval import evaluate, read_cases, read_references

STEPS = [{"name": "get_order", "args": {"id": "007"}}, {"name": "refund", "args": {"amount": 5.5}, "error": "no"}]
CASES = [
    {"id": "007", "trial": 1, "question": "Refund, please", "agent_trajectory": STEPS, "reward": 0.5},
    {
        "id": "8",
        "trial": 0,
        "question": "Sum?",
        "agent_trajectory": ["2 + 2 = 4", 'So "4"'],
        "answer": "4",
        "reward": 1,
    },
]
HEADER = ["id", "trial", "question", "agent_trajectory", "answer", "reward"]
ROWS = [
    ["007", 1, "Refund, please", json.dumps(STEPS), "", 0.5],
    ["8", 0, "Sum?", '1. 2 + 2 = 4\n2. So "4"', 4, 1],
]


@pytest.fixture
def saved(tmp_path):
    def save(rows, suffix="csv", separator=",", encoding="utf-8"):
        path = tmp_path / f"table.{suffix}"
        if suffix == "xlsx":
            workbook = openpyxl.Workbook()
            for row in rows:
                workbook.active.append(row)
            workbook.save(path)
        elif isinstance(rows, str):
            path.write_text(rows, encoding)
        else:
            csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
            path.write_text(text.getvalue(), encoding, newline="")
        return path

    return save


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"separator": ";"},
        {"separator": "|"},
        {"suffix": "tsv", "separator": "\t"},
        {"encoding": "utf-8-sig"},
        {"suffix": "xlsx"},
    ],
)
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *ROWS],
        [["Runs of May; draft, unchecked"], [], ["Question"], HEADER, [], ROWS[0], [""] * 6, ROWS[1], []],
        [[" ID", "Trial", "QUESTION ", "Agent Trajectory", "Answer", "Reward"], *ROWS],
        [["", *HEADER], [0, *ROWS[0]], ["", *HEADER], [1, *ROWS[1]]],
    ],
)
def test_a_table_as_people_save_it_reads_as_the_clean_cases(saved, rows, how):
    assert read_cases(saved(rows, **how)) == read_cases(CASES)


def test_dataframes_and_what_pandas_saves(tmp_path):
    frame = pd.DataFrame(CASES)
    frame.to_csv(tmp_path / "runs.csv")
    frame.to_excel(tmp_path / "runs.xlsx")
    for source in (frame, frame.set_index("id"), frame.convert_dtypes(), tmp_path / "runs.csv", tmp_path / "runs.xlsx"):
        assert read_cases(source) == read_cases(CASES)


def test_a_gap_in_a_column_does_not_make_its_ids_decimals():
    frame = pd.DataFrame({"task_id": [7, None], "agent_trajectory": ["a", "b"]})
    assert [repr(case.get("task_id")) for case in read_cases(frame)] == ["7", "None"]


@pytest.mark.parametrize("columns", [{"agent_trajectory": "What it did"}, {"What it did": "agent_trajectory"}])
def test_other_headers(saved, columns):
    path = saved([["Title"], ["what it did", "Owner"], ["look_up", "Ops"]])
    for source in (path, [{"What it did": ["look_up"]}], pd.DataFrame({"What it did": ["look_up"]})):
        assert calls_of(read_cases(source, columns)[0]) == ["look_up"]


def test_a_dataframe_of_messages_is_one_run():
    frame = pd.DataFrame([{"role": "user", "content": "Go"}, asks(("1", "f", {}))])
    assert [calls_of(case) for case in read_cases(frame)] == [["f"]]


@pytest.mark.parametrize(
    ("columns", "reference"),
    [
        ({"reference": "007"}, {"answer": "007"}),
        ({"reference": "Add them up\nHalve it"}, {"agent_trajectory": ["Add them up", "Halve it"]}),
        ({"reference": "[]"}, {"agent_trajectory": []}),
        ({"reference": '{"answer": "4"}', "min_steps": "2"}, {"answer": "4", "min_steps": 2}),
        (
            {"Reference answer": "4", "reference.agent_trajectory": "f"},
            {"agent_trajectory": [{"name": "f"}], "answer": "4"},
        ),
        ({"Must mention": "$1,200\nTuesday"}, {"must_mention": ["$1,200", "Tuesday"]}),
    ],
)
def test_reference_columns(saved, columns, reference):
    path = saved([["agent_trajectory", *columns], ["Some step", *columns.values()]])
    assert read_cases(path)[0]["reference"] == reference


STEP_ROWS = [
    ["Task ID", "Question", "Step", "Tool", "Arguments", "Optional", "Group", "Ignore", "Must mention"],
    ["007", "Refund 7", 10, "refund", '{"order": 7, "note": "x"}', "no", "", "note", "5.50"],
    ["", "", 1, "get_order", "", "", "reads"],
    ["", "", 2, "get_policy", "{}", "Yes", "reads"],
    ["008", "Hello"],
]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_one_row_a_step(saved, suffix):
    steps = [
        {"name": "get_order", "group": 0},
        {"name": "get_policy", "args": {}, "optional": True, "group": 0},
        {"name": "refund", "args": {"order": 7, "note": "x"}, "ignore": ["note"]},
    ]
    assert read_references(saved(STEP_ROWS, suffix)) == [
        {"task_id": "007", "question": "Refund 7", "reference": {"agent_trajectory": steps, "must_mention": ["5.50"]}},
        {"task_id": "008", "question": "Hello", "reference": {}},
    ]


def test_the_steps_of_runs_may_be_interleaved(saved):
    path = saved("run_id,name,args,result,error,model\na,f,{},1,FALSE,m\nb,g,{oops,,failed,m\na,h,{},2,,m\n")
    for source in (path, pd.read_csv(path, dtype=str)):
        first, second = read_cases(source)
        assert (first["id"], first["model"], "error" in second) == ("a", "m", False)
        assert calls_of(first, "output", "error") == [("f", "1", None), ("h", "2", None)]
        assert calls_of(second, "raw_args", "error") == [("g", "{oops", "failed")]


def test_a_step_column_may_hold_the_steps_themselves(saved):
    path = saved("id,trial,step\na,0,Add them\n,,Halve it\n,1,Guess it\n")
    assert [(case["id"], case["trial"], case["agent_trajectory"]) for case in read_cases(path)] == [
        ("a", 0, ["Add them", "Halve it"]),
        ("a", 1, ["Guess it"]),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Task,Route\n1,f\n", r"\['Task', 'Route'\].*columns="),
        ("id,steps\n1,f\n", r"'steps'.*columns="),
        ("id,agent_trajectory,Agent trajectory\n1,f,g\n", "two columns"),
        ("id,agent_trajectory\n1,f\n2,Add, then halve\n", "line 3.*past the last header"),
        ('id,agent_trajectory\n1,"f\n2,g\n', "line 2: a quoted cell"),
        ("id,agent_trajectory\n1,f\n,g\n", "line 3.*'step'"),
        ("id,agent_trajectory\n1,[{“name”: “f”}]\n", "line 2.*curly quotes"),
        ("id,agent_trajectory\n1,#NAME?\n", "spreadsheet's error"),
        ("id,agent_trajectory\n1.23457E+11,f\n", "rounded"),
        ("id,step,name\na,1,f\na,1,g\n", "same step number"),
        ("id,step,name\na,1,f\na,2,\n", "line 3.*no 'name'"),
        ("id,name,answer,args\na,f,4,{}\na,g,5,{}\n", "line 3: answer"),
        ("id,step,args\na,1,{}\n", "line 2.*no 'name'"),
        ("episode,name\n1,f\n2,g\n", "'id': 'episode'"),
        ("id,name,optional\na,f,maybe\n", "yes or no"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(saved, text, cause):
    with pytest.raises(ValueError, match=rf"table\.csv.*{cause}"):
        read_cases(saved(text))


def test_arguments_that_do_not_parse_are_no_reference(saved):
    with pytest.raises(ValueError, match=r"line 2.*order=7"):
        read_references(saved("task_id,name,args\n1,refund,order=7\n"))


def test_a_misspelt_name_in_columns_is_named(saved):
    path = saved("id,steps\n1,f\n")
    with pytest.raises(ValueError, match="Did you mean 'steps'"):
        read_cases(path, {"agent_trajectory": "stepz"})
    with pytest.raises(ValueError, match="Did you mean 'agent_trajectory'"):
        read_cases(path, {"agent_trajectry": "steps"})


def test_a_bad_row_costs_no_other(saved):
    path = saved('id,agent_trajectory\n1,"f\ng"\n2,[{"name"\n3,h\n')
    results = evaluate(path, "efficiency", progress=False).results
    assert [result["status"] for result in results] == ["scored", "error", "scored"]
    assert "table.csv line 4 (row 3)" in results[1]["reasoning"]


def test_workbooks(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes for whoever fills this in"])
    for title, state in (("May", "visible"), ("Old", "hidden"), ("June", "visible")):
        sheet = workbook.create_sheet(title)
        sheet.sheet_state = state
        sheet.append(["id", "agent_trajectory", "answer"])
        sheet.append([7, title, 0.25])
        sheet["A2"].number_format, sheet["C2"].number_format = "000", "0%"
    workbook.save(path := tmp_path / "runs.xlsx")
    assert [(case["id"], calls_of(case), case["answer"]) for case in read_cases(path)] == [
        ("007", ["May"], "25%"),
        ("007", ["June"], "25%"),
    ]
    sheet["C2"] = "=1/4"
    workbook.save(path)
    with pytest.raises(ValueError, match="'June', cell C2 is a formula"):
        read_cases(path)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(ValueError, match="not a readable xlsx"):
        read_cases(path)


@pytest.mark.parametrize("key", ["id", "run_id", "task_id"])
def test_documents_and_lists_may_have_one_row_a_step(tmp_path, key):
    rows = [{key: case, "name": name, "args": {}} for case, name in ("af", "bg", "ah")]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    for source in (rows, pd.DataFrame(rows), tmp_path / "rows.json", write_lines(tmp_path / "rows.jsonl", rows)):
        assert [calls_of(case) for case in read_cases(source)] == [["f", "h"], ["g"]]


def test_a_log_of_messages_from_several_conversations_is_several_runs():
    rows = [{"session_id": "a"} | asks(("1", "f", {})), {"session_id": "b"} | asks(("1", "g", {}))]
    rows += [{"session_id": own} | returns("1", own) for own in "ab"]
    for source in (rows, pd.DataFrame(rows)):
        assert [calls_of(case, "output") for case in read_cases(source)] == [[("f", "a")], [("g", "b")]]


def test_a_name_is_a_step_where_rows_share_a_task_and_else_a_title(saved):
    (steps,) = read_references(saved("task_id,name,answer\n1,f,4\n1,g,4\n"))
    assert calls_of(steps["reference"]) == ["f", "g"]
    assert read_references(saved("task_id,name,answer\n1,Sums,4\n"))[0]["reference"] == {"answer": "4"}


def test_reference_answer_beside_a_references_own_steps(saved):
    (entry,) = read_references(saved("task_id,agent_trajectory,reference_answer\n1,f,4\n"))
    assert entry["reference"] == {"agent_trajectory": [{"name": "f"}], "answer": "4"}


def test_own_columns_are_numbers_only_where_that_is_plain(saved):
    first, second = read_cases(saved("agent_trajectory;reward;zip;size\nf;0,5;01234;1,250\ng;1;12345;2\n"))
    assert [(case["reward"], case["zip"], case["size"]) for case in (first, second)] == [
        (0.5, "01234", "1,250"),
        (1, "12345", "2"),
    ]


def test_an_arguments_column_keeps_its_spelling(tmp_path):
    (tmp_path / "a.csv").write_text("Task ID,Tool,Args.orderId,args.dry-run,Args.Item Id\nt,refund,A1,true,7\n")
    for source in (tmp_path / "a.csv", pd.read_csv(tmp_path / "a.csv")):
        (task,) = read_references(source)
        assert task["reference"]["agent_trajectory"][0]["args"] == {"orderId": "A1", "dry-run": True, "item_id": 7}


def test_a_column_that_may_be_a_references_argument_is_refused(tmp_path):
    def read(header, reader=read_references):
        (tmp_path / "table.csv").write_text(f"Task ID,Tool,{header}\n7,issue_refund,34.5\n")
        return reader(tmp_path / "table.csv")[0]

    with pytest.raises(ValueError, match=r"name it 'args\.amount'"):
        read("amount")
    assert read("args.amount")["reference"]["agent_trajectory"] == [{"name": "issue_refund", "args": {"amount": 34.5}}]
    for note in ("note_amount", "Comments", "Checked by"):
        assert read(note)["reference"]["agent_trajectory"] == [{"name": "issue_refund"}]
    assert read("amount", read_cases)["amount"] == 34.5
