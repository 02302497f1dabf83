"""A user's own code may import lazily, which leaves a stand-in among its globals until first use."""

import subprocess
import sys

import pytest

from trajeval import load_report

CHECKS = """
lazy from absent_library import unused
lazy from settings import WANTED, always

def wanted(case):
    return case.answer == WANTED

def with_unused_import(case):
    return unused() if case.answer is None else case.answer == WANTED
"""


@pytest.fixture
def passes(tmp_path):
    (tmp_path / "checks.py").write_text(CHECKS)
    (tmp_path / "runs.jsonl").write_text('{"agent_trajectory": ["Add"], "answer": "four"}\n')

    def run(options, wanted="four"):
        (tmp_path / "settings.py").write_text(f"WANTED = {wanted!r}\ndef always(case): return True\n")
        command = [sys.executable, "-B", "-m", "trajeval", "run", "runs.jsonl", "--out", "report.jsonl"]
        subprocess.run([*command, *options.split()], cwd=tmp_path, check=True)
        return load_report(tmp_path / "report.jsonl").results[0]["passed"]

    return run


def test_a_checkpoint_sees_a_change_behind_a_lazy_import(passes):
    options = "-e checks.py:with_unused_import --checkpoint kept"
    assert [passes(options), passes(options, wanted="five")] == [True, False]


def test_it_reaches_other_processes(passes):
    assert passes("-e checks.py:wanted -j 2") is True


def test_the_evaluator_itself_may_be_imported_lazily(passes):
    assert passes("-e checks.py:always") is True
