import json
import pickle
import tracemalloc

import pytest
import yaml
from langchain_core.messages import AIMessage, HumanMessage

from tests.readers.samples import asks, calls_of, canonical, returns, write_lines
from trajeval import evaluate, load_evaluator, read_cases, read_references
from trajeval.readers.sources import iter_records
from trajeval.readers.yaml_text import parse_yaml

CASES = [
    {"id": "007", "agent_trajectory": ["Add 2 and 2"], "reference": "4", "model": "small"},
    {"id": "008", "agent_trajectory": [{"name": "f", "args": {"zip": "01234"}}]},
]
MESSAGES = [{"role": "user", "content": "Go"}, asks(("1", "f", {})), returns("1", "ok")]
LINES = "\n".join(map(json.dumps, CASES))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps(CASES, indent=2)),
        ("a.json", LINES),
        ("a.json", json.dumps({"version": 1, "cases": CASES})),
        ("a.JSONL", "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n")),
        ("a.jsonl", LINES.replace("\n", "\r")),
        ("a.jsonl", json.dumps(CASES)),
        ("a.jsonl", json.dumps(CASES, indent=2)),
        ("a.yaml", yaml.safe_dump(CASES)),
        ("a.yml", yaml.safe_dump_all(CASES)),
    ],
)
def test_documents(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8", newline="")
    assert (
        read_cases(tmp_path / name) == read_cases(str(tmp_path)) == read_cases([tmp_path / name]) == read_cases(CASES)
    )


def test_other_keys_are_carried():
    assert read_cases(iter(CASES))[0] == {
        "id": "007",
        "question": None,
        "answer": None,
        "agent_trajectory": ["Add 2 and 2"],
        "reference": {"answer": "4"},
        "model": "small",
    }


@pytest.mark.parametrize(("lines", "runs"), [(MESSAGES, 1), ([MESSAGES] * 2, 2), ([{"messages": MESSAGES}] * 2, 2)])
def test_a_line_may_be_a_message_or_a_conversation(tmp_path, lines, runs):
    for source in (write_lines(tmp_path / "a.jsonl", lines), lines, iter(lines)):
        assert [calls_of(case, "output") for case in read_cases(source)] == [[("f", "ok")]] * runs


@pytest.mark.parametrize("bad", ['{"id": ', "[1]", "null", '{"agent_trajectory": [7]}', '{"a": 1, "a": 2}', "{"])
@pytest.mark.parametrize("place", [0, 1])
def test_a_bad_line_is_named_and_the_rest_go_on(tmp_path, bad, place):
    path = write_lines(tmp_path / "runs.jsonl", [*CASES[:place], bad, *CASES[place:]])
    with pytest.raises(ValueError, match=rf"runs\.jsonl line {place + 1}"):
        read_cases(path)
    results = evaluate(path, "efficiency", progress=False).results
    assert [index for index, result in enumerate(results) if result["status"] == "error"] == [place]
    assert len(results) == 3


def test_a_bad_file_in_a_folder_costs_no_other(tmp_path):
    for name in ("a.json", ".hidden.json", "~$lock.xlsx", "README.md"):
        (tmp_path / name).write_text("{oops")
    write_lines(tmp_path / "b.jsonl", CASES[1:])
    records = pickle.loads(pickle.dumps(list(iter_records(tmp_path))))
    assert [record.where for record in records] == ["a.json", "b.jsonl line 1"]
    assert [result["status"] for result in evaluate(tmp_path, "efficiency", progress=False).results] == [
        "error",
        "scored",
    ]


def test_json_lines_stream(tmp_path):
    path = write_lines(tmp_path / "runs.jsonl", [{"agent_trajectory": ["word " * 2000]}] * 1000)
    tracemalloc.start()
    count = sum(bool(record.load()) for record in iter_records(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < path.stat().st_size / 20) == (1000, True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", None, "No such file"),
        ("a.jsonl", b"\n", "empty"),
        ("a.jsonl", b'{"format": "trajeval-report"}', "load_report"),
        ("a.parquet", b"PAR1", "parquet files are not read"),
        ("a.json", '{"question": "é"}'.encode("cp1252"), "Save the file as UTF-8"),
        ("a.json", b'[\n{"a": 1}\n{"a": 2}]', "line 3"),
        ("a.json", b'{"sessions": {"first": 1}}', "sessions.*no known format"),
        ("a.yaml", b"agent_trajectory:\n  - Refund order #12\n", "line 2.*'#'"),
        ("a.yaml", b"agent_trajectory:\n  - First: add them\n", "quotes around a sentence"),
        ("a.yaml", b"answer: 1\nanswer: 2\n", "line 2.*repeated"),
        ("a.yaml", b"answer: !!python/name:os.getcwd\n", "tag"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        read_cases(tmp_path / name)


def test_yaml_keeps_what_was_typed():
    text = (
        "{id: 007, answer: 1.10, args: {at: 12:30, country: no, day: 2025-01-02, n: 1.0e+300, '<<': 1, <<: {k: 1.5}}}"
    )
    args = {"at": "12:30", "country": "no", "day": "2025-01-02", "n": 1e300, "<<": 1, "k": 1.5}
    assert parse_yaml(text) == [{"id": "007", "answer": "1.10", "args": args}]


@pytest.mark.parametrize(
    "source",
    [
        [{"task_id": "t", "agent_trajectory": ["f"], "answer": "4"}],
        [{"task_id": "t", "reference": ["f"], "answer": "4"}],
        [
            {
                "task_id": "t",
                "agent_trajectory": ["g"],
                "answer": "5",
                "reference": {"agent_trajectory": ["f"], "answer": 4},
            }
        ],
        {"t": {"agent_trajectory": ["f"], "answer": "4"}},
    ],
)
def test_references(source):
    assert read_references(source) == [
        {"task_id": "t", "reference": {"agent_trajectory": [{"name": "f"}], "answer": "4"}}
    ]


@pytest.mark.parametrize("key", ["agent_trajectry", "steps", "must_mentions", "Answer"])
def test_a_misspelt_reference_does_not_go_unchecked(key):
    with pytest.raises(ValueError, match=key):
        read_references([{"task_id": "t", "question": "Why?", key: ["f"]}])


@pytest.mark.parametrize("key", ["refrence", "references", "anwser", "Question"])
def test_a_slip_in_a_key_is_named(key):
    with pytest.raises(ValueError, match=f"{key}.*Did you mean"):
        canonical([], **{key: "x"})


def test_keys_that_only_resemble_ours_are_the_users():
    assert (
        read_cases([{"agent_trajectory": [], "preference": 1, "reference_id": 2, "question_id": 3}])[0]["preference"]
        == 1
    )


@pytest.mark.parametrize(
    ("trajectory", "steps"),
    [
        ("1. Add them\n   and carry\n2. Halve it", ["Add them\n   and carry", "Halve it"]),
        ("- Add them\n\n- Halve it", ["Add them", "Halve it"]),
        ("3.5 is the mean\n[1] gives more", ["3.5 is the mean", "[1] gives more"]),
        ('["Add them", "Halve it"]', ["Add them", "Halve it"]),
        (["verify", "refund"], [{"name": "verify"}, {"name": "refund"}]),
        (["Add them up", "Done"], ["Add them up", {"text": "Done"}]),
        (
            [{"any_order": ["a", "b"], "optional": True}, {"name": "c", "group": 0}],
            [*({"name": name, "optional": True, "group": 1} for name in "ab"), {"name": "c", "group": 0}],
        ),
    ],
)
def test_steps_as_people_write_them(trajectory, steps):
    assert canonical(trajectory)["agent_trajectory"] == steps


def test_half_an_emoji_does_not_cost_the_run():
    half = "cut \ud83d"
    case = {"agent_trajectory": [half, {"name": "f", "args": {"a": half}, "output": half}], "question": half}
    assert "cut ?" in json.dumps(load_evaluator("efficiency").invoke(case), ensure_ascii=False).encode().decode()


@pytest.mark.parametrize(
    "key",
    ["steps", "Tool Calls", "expected_tools", "Expected Answer", "must_include", "reference_trajectory", "ignore"],
)
def test_a_demand_that_would_go_unchecked_is_refused(key):
    task = {"task_id": "t", "answer": "4"}
    with pytest.raises(ValueError, match=key):
        read_references([task | {key: ["f"]}])
    assert read_references([task | {f"note_{key}": ["f"], "author": "Kim"}])[0]["reference"] == {"answer": "4"}


def test_results_serve_as_references():
    results = evaluate([{"task_id": "t", "agent_trajectory": ["f"], "reference": "4"}], progress=False).results
    assert read_references(results)[0]["reference"] == {"answer": "4"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("agent_trajectory:\n  - name: refund\n    amount: 5", "'amount' stands beside"),
        ("agent_trajectory:\n  - name: refund\n    args:\n    id: 7", "'id' stands beside"),
        ("agent_trajectory:\n  - {name: refund, args: {}, required: false}", "optional: true"),
        ("agent_trajectory:\n  - {name: refund, optional: maybe}", "write yes or no"),
        ("agent_trajectory:\n  - {name: refund, args: {amount: 1,250}}", "line 3.*'250' as a key"),
        ("agent_trajectory:\n  - {name: refund, args: {id:7}}", "line 3.*'id:7' as a key"),
        ("must_mention: [$1,250]", "line 2.*split the number"),
    ],
)
def test_a_reference_that_would_say_something_else_is_refused(tmp_path, text, cause):
    (tmp_path / "a.yaml").write_text(f"task_id: t\n{text}\n")
    with pytest.raises(ValueError, match=cause):
        read_references(tmp_path / "a.yaml")


def test_a_reference_files_dict_is_a_reference():
    (task,) = parse_yaml("""
        task_id: t
        question: Why?
        agent_trajectory:
          - {name: f, optional: yes, note: Seldom needed}
          - {name: g, optional: no, args: {ids: [100,200], to: }}
        must_mention: [10, 250, "$1,250"]
    """)
    assert canonical([], reference=task)["reference"] == {
        "agent_trajectory": [{"name": "f", "optional": True}, {"name": "g", "args": {"ids": [100, 200], "to": None}}],
        "must_mention": ["10", "250", "$1,250"],
    }


@pytest.mark.parametrize("text", ["look_up, pay", "look_up;pay", "look_up -> pay", "look_up → pay", "[look_up, pay]"])
def test_names_on_one_line_are_calls(text):
    assert canonical(text)["agent_trajectory"] == [{"name": "look_up"}, {"name": "pay"}]


@pytest.mark.parametrize("text", ["Yes, done", "a > b", "look it up, then pay"])
def test_a_short_sentence_is_no_list_of_names(text):
    assert canonical(text)["agent_trajectory"] == [text]


def test_printed_messages_are_not_scored_as_prose():
    messages = [HumanMessage("Go"), AIMessage("Done")]
    for printed in (str(messages), json.dumps(messages, default=str)):
        with pytest.raises(ValueError, match="messages_to_dict"):
            canonical(printed)
