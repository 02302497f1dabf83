import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from trajeval import edit_reference, evaluate, read_references
from trajeval.examples import example_case, example_cases

TRAPS = ["007", "1.10", "tRue", "no", "null", "~", "12:30", "1e+5", "a: b", "- a", "order #12", "*a", "!b", "<<", "="]
TRAPS += [" a", "a\n", "a\r\nb", "a\x85b", "a\u2028b", "\ufeffa", "\x00", "'", '"', "---", "2026-03-12", "😀", "Done"]
texts = st.sampled_from(TRAPS) | st.text(max_size=12)
scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(scalars | texts, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=4)


def editor_of(folder, task_id="t", **fields):
    return edit_reference({"task_id": task_id, "agent_trajectory": ["2 + 2 = 4"], **fields}, folder=folder)


def test_a_saved_reference_scores_the_runs_as_the_editor_did(tmp_path):
    runs = [case | {"reference": None} for case in example_cases("refund-damaged-item")]
    editor = edit_reference(example_case("refund-good"), runs, folder=tmp_path / "new" / "references")
    editor.optional(2).any_order(1, 2).ignore(3, "note").must_mention = ["34.50"]
    path = editor.save()
    assert path == tmp_path / "new" / "references" / "refund-damaged-item.yaml"
    assert path.read_text("utf-8") == (
        "task_id: refund-damaged-item\n"
        "task_class: support\n"
        "question: The kettle in order A-1042 arrived cracked. Please refund it.\n"
        "agent_trajectory:\n"
        "  - any_order:\n"
        "      - name: get_order\n"
        "        args:\n"
        "          order_id: A-1042\n"
        "      - name: get_shipment\n"
        "        args:\n"
        "          order_id: A-1042\n"
        "        optional: true\n"
        "  - name: issue_refund\n"
        "    args:\n"
        "      order_id: A-1042\n"
        "      item_id: KT-7\n"
        "      amount: 34.5\n"
        "    ignore:\n"
        "      - note\n"
        "must_mention:\n"
        '  - "34.50"\n'
    )
    assert evaluate(runs, references=path.parent, progress=False).results == editor.rescore().results


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(texts, st.dictionaries(texts, values, max_size=3))
@example("1.10", {text: text for text in TRAPS} | {"big": 1e300, "small": 1e-300, "whole": 2.0})
def test_any_text_and_any_arguments_read_back_the_same(tmp_path_factory, text, args):
    steps = [{"text": text}, {"name": "put", "args": args}]
    editor = editor_of(tmp_path_factory.mktemp("r"), question=f"{text}?", agent_trajectory=steps).keep(1)
    editor.answer, editor.must_mention = text, [f"{text}."]
    (entry,) = read_references(editor.save())
    assert entry["question"] == f"{text}?"
    assert json.dumps(entry["reference"], sort_keys=True) == json.dumps(editor.reference, sort_keys=True)


def test_every_task_gets_its_own_file_inside_the_folder(tmp_path):
    folder = tmp_path / "a" / "references"
    tasks = [
        "../out",
        str(tmp_path / "out"),
        "..",
        "a/b",
        "a\\b",
        "a-b",
        "A-B",
        ".hidden",
        "x" * 400,
        "界" * 99,
        "007",
        7,
    ]
    paths = [editor_of(folder, task).save() for task in tasks]
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == set(paths)
    assert {path.parent for path in paths} == {folder}
    assert len({path.name.lower() for path in paths}) == len(tasks)
    assert {entry["task_id"] for entry in read_references(folder)} == set(tasks)


def test_a_file_is_replaced_only_when_asked(tmp_path):
    path = tmp_path / "t.yaml"
    path.write_text("# my notes: [")
    editor = editor_of(tmp_path)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        editor.save()
    assert path.read_text() == "# my notes: ["
    assert editor.save(overwrite=True).read_text() == editor.to_yaml()
    assert list(tmp_path.iterdir()) == [path]


def test_a_task_never_gets_a_second_file(tmp_path):
    path = tmp_path / "sums.yml"
    path.write_text("task_id: t\nanswer: 5\n")
    with pytest.raises(FileExistsError, match=r"sums\.yml"):
        editor_of(tmp_path).save()
    assert editor_of(tmp_path).save(overwrite=True) == path


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("all.yaml", "- {task_id: t, answer: 5}\n- {task_id: u, answer: 6}\n", "other tasks"),
        ("t.yaml", "task_id: u\nanswer: 6\n", "other tasks"),
        ("t.json", '{"task_id": "t", "answer": "5"}', "not YAML"),
    ],
)
def test_overwriting_never_costs_anything_but_this_reference(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        editor_of(tmp_path).save(overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_without_a_task_id_the_question_names_the_task(tmp_path):
    with pytest.raises(ValueError, match="task_id or a question"):
        editor_of(tmp_path, None).save()
    assert editor_of(tmp_path, None, question="What is 2 + 2?").save().name.startswith("what-is-2-2-")
    run = {"question": "what is 2 + 2?", "agent_trajectory": ["2 + 2 = 5"]}
    assert evaluate([run], references=tmp_path, progress=False).results[0]["passed"] is False


def test_a_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "references").write_text("")
    with pytest.raises(ValueError, match="references"):
        editor_of(tmp_path / "references").save()
