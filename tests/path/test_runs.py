"""Small runs from several domains. One without `finds` is sound; `finds` gives what each evaluator must report."""

from pathlib import Path

import pytest
import yaml

from trajeval import load_evaluator

FILES = sorted(Path(__file__).with_name("runs").glob("*.yaml"))
RUNS = {f"{file.stem}: {run['id']}": run for file in FILES for run in yaml.safe_load(file.read_text(encoding="utf-8"))}
EVALUATORS = {name: load_evaluator(name) for name in ("grounding", "recovery", "efficiency", "tool_calls")}


def findings(name, run):
    return EVALUATORS[name].invoke({key: value for key, value in run.items() if key != "finds"})["findings"]


@pytest.mark.parametrize("title", [title for title, run in RUNS.items() if "finds" not in run])
def test_a_sound_run_raises_no_alarm(title):
    found = [finding for name in EVALUATORS for finding in findings(name, RUNS[title])]
    # A call that failed or came back empty is a concern for `tool_calls` however well the agent went on.
    assert [finding["message"] for finding in found if finding["kind"] != "unhelpful_output"] == []


@pytest.mark.parametrize("title", [title for title, run in RUNS.items() if "finds" in run])
def test_a_fault_is_found(title):
    for name, expected in RUNS[title]["finds"].items():
        found = findings(name, RUNS[title])
        kinds = {finding["kind"] for finding in found}
        assert expected in kinds if expected else not kinds, (name, [finding["message"] for finding in found])
