"""Real exports: one run in 25 formats, and other people's traces."""

import copy
import json

import pytest

from tests.readers.samples import SAME_RUN, SAME_RUN_FILES, calls_of, canonical
from trajeval import load_evaluator, read_cases
from trajeval.readers.documents import load_document

REFUND = {"order_id": "A-1042", "amount": 59.9}
CALLS = [
    ("get_order", {"order_id": "A-1042"}),
    ("get_policy", {"topic": "refunds"}),
    ("issue_refund", REFUND),
    ("issue_refund", REFUND),
]
REFERENCE = [{"name": name, "args": args} for name, args in CALLS[:3]]
every_file = pytest.mark.parametrize("path", SAME_RUN_FILES, ids=lambda path: path.name)


@every_file
def test_every_format_reads_as_the_same_calls(path):
    (case,) = read_cases(path)
    assert calls_of(case, "group") == [("get_order", 0), ("get_policy", 0), *[("issue_refund", None)] * 2]
    assert "unmapped" not in case.get("trace_info", {})
    assert "error" not in case
    errors = [error is not None for _, error in calls_of(case, "error")]
    # These two formats have no way to mark a failure.
    assert errors == [False, False, path.stem not in ("openai_chat", "openai_responses"), False]
    if "no_content" in path.name:
        assert calls_of(case, "args") == [(name, None) for name, _ in CALLS]
        return
    assert calls_of(case, "args") == CALLS
    assert calls_of(case, "output")[1][1] == "Broken items are refunded in full within 30 days."
    assert "R-77" in str(calls_of(case, "output")[3])
    assert case["question"] == "Refund order A-1042, it arrived broken."
    assert case["answer"] == "I refunded $59.90 for order A-1042."


@every_file
def test_invoke_takes_the_same_data_and_leaves_it_unchanged(path):
    data = load_document(path)
    before = copy.deepcopy(data)
    result = load_evaluator("trajectory").invoke({"agent_trajectory": data, "reference": REFERENCE})
    assert (
        result["agent_trajectory"] == read_cases(path)[0]["agent_trajectory"] == read_cases(data)[0]["agent_trajectory"]
    )
    assert (result["status"], result["passed"]) == (
        ("not_evaluable", None) if "no_content" in path.name else ("scored", True)
    )
    assert load_evaluator("efficiency").invoke(data)["agent_trajectory"] == result["agent_trajectory"]
    assert data == before


@every_file
def test_canonical_form_reads_back(path):
    cases = read_cases(path)
    assert read_cases(json.loads(json.dumps(cases))) == cases


@pytest.mark.parametrize("path", [path for path in SAME_RUN_FILES if "otlp" in path.name], ids=lambda path: path.name)
def test_spans_bring_times_and_tokens(path):
    (case,) = read_cases(path)
    assert case["trace_info"]["tokens"] == 780
    assert all(
        span_id and 0 < took < case["trace_info"]["latency"]
        for _, span_id, took in calls_of(case, "span_id", "duration")
    )


def test_a_folder_gives_a_case_for_each_file():
    assert len(read_cases(SAME_RUN)) == 25


def test_public_traces_read_as_their_index_says(shared):
    folder = shared / "traces" / "public"
    for entry in json.loads((folder / "index.json").read_text()):
        cases = {case["id"]: case for case in read_cases(folder / entry["file"])}
        assert cases.keys() == {trace["id"] for trace in entry["traces"]}, entry["file"]
        for trace in entry["traces"]:
            case = cases[trace["id"]]
            assert [name for name, only in calls_of(case, "read_only") if not only] == trace["tool_calls"]
            assert "unmapped" not in case.get("trace_info", {}), entry["file"]
        if len(cases) == 1 and "adk" not in entry["format"]:
            direct = canonical(load_document(folder / entry["file"]))
            assert direct["agent_trajectory"] == case["agent_trajectory"]


def test_a_public_retriever_is_a_read_only_step(shared):
    (case,) = read_cases(shared / "traces" / "public" / "otlp_langchain_rag.json")
    assert calls_of(case, "args", "read_only") == [("VectorStoreRetriever", {"query": case["question"]}, True)]
