"""Small inputs with their right results, from cases.json."""

import json
from pathlib import Path

import pytest

from trajeval import load_evaluator

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))["cases"]


def assert_number(actual, expected):
    if isinstance(expected, list):
        assert expected[0] <= actual <= expected[1]
    else:
        assert actual == pytest.approx(expected)


@pytest.mark.parametrize("example", CASES, ids=[example["name"] for example in CASES])
def test_known_result(example):
    def run():
        return load_evaluator(example["evaluator"], **example.get("options", {})).invoke(example["case"])

    expect = dict(example["expect"])
    if "raises" in expect:
        with pytest.raises(ValueError) as raised:
            run()
        assert all(part in str(raised.value) for part in expect["raises"])
        return

    result = run()
    rows = {str(row["prediction"]): row for row in result["steps"]}
    kinds = {finding["kind"] for finding in result["findings"]}
    if "score" in expect:
        assert_number(result["score"], expect.pop("score"))
    for name, value in expect.pop("metrics", {}).items():
        assert_number(result["metrics"][name], value)
    for step, allowed in expect.pop("verdicts", {}).items():
        assert rows[step]["verdict"] in (allowed if isinstance(allowed, list) else [allowed])
    for step, cause in expect.pop("caused_by", {}).items():
        assert cause in rows[step]["caused_by"]
    if "missing" in expect:
        missing = [index for row in result["steps"] if row["verdict"] == "missing" for index in row["reference"]]
        assert missing == expect.pop("missing")
    assert kinds.issuperset(expect.pop("findings", []))
    assert kinds.isdisjoint(expect.pop("no_findings", []))
    assert all(part in result["reasoning"] for part in expect.pop("says", []))
    assert {key: result[key] for key in expect} == expect
