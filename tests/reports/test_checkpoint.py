import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_core.prompts import ChatPromptTemplate

from tests.loopback import Loopback, Scripted, default_reply
from tests.reports.runs import quietly, refund, run, task, values, write_lines
from tests.reports.scripted import issue_refund, refund_once, scripted_agent
from trajeval import Assessment, Evaluator, load_evaluator, load_report
from trajeval.reports.fingerprint import fingerprint

CASES = [run(number) for number in range(6)]

SCRIPT = """
import os, sys, time
from trajeval import evaluate

def agent(question):
    with open("paid", "a") as paid:
        print(question, file=paid)
    if question == os.environ.get("STOP_AT"):
        print("stalled", flush=True)
        time.sleep(60)
    return ["2 + 2 = 4"]

tasks = [{"question": f"q{number}", "agent_trajectory": ["2 + 2 = 4"]} for number in range(6)]
evaluate(agent=agent, references=tasks, checkpoint="kept.jsonl", progress=False).save("report.jsonl")
"""


def counting(calls):
    def paid(case):
        calls.append(case.task_id)
        return True

    return paid


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_process_that_is_interrupted_and_then_killed_loses_no_finished_run(tmp_path, monkeypatch):
    (tmp_path / "script.py").write_text(SCRIPT)
    for question, stop in (("q2", signal.SIGINT), ("q4", signal.SIGKILL), ("", None)):
        monkeypatch.setenv("STOP_AT", question)
        # A shell's background jobs inherit an ignored SIGINT.
        listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        command = [sys.executable, "script.py"]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, preexec_fn=listen) as process:
            if stop:
                assert process.stdout.readline() == b"stalled\n"
                process.send_signal(stop)
    assert (tmp_path / "paid").read_text().split() == ["q0", "q1", "q2", "q2", "q3", "q4", "q4", "q5"]
    assert values(load_report(tmp_path / "report.jsonl"), "passed") == [True] * 6


def test_calls_in_flight_at_an_interrupt_are_kept(tmp_path):
    calls, stops = [], [2]

    def paid(case):
        if case.task_id in stops:
            raise KeyboardInterrupt
        calls.append(case.task_id)
        return True

    with pytest.raises(KeyboardInterrupt):
        quietly(CASES, paid, checkpoint=tmp_path / "kept", max_concurrency=3)
    stops.clear()
    assert values(quietly(CASES, paid, checkpoint=tmp_path / "kept"), "passed") == [True] * 6
    assert sorted(calls) == list(range(6))


@pytest.mark.parametrize(("cut", "redone"), [(1, []), (2, [5]), (40, [5])])
def test_a_torn_last_line_costs_that_line_alone(tmp_path, cut, redone):
    path, calls = tmp_path / "kept", []
    whole = quietly(CASES, counting(calls), checkpoint=path)
    path.write_bytes(path.read_bytes()[:-cut])
    for _ in range(2):
        assert quietly(CASES, counting(calls), checkpoint=path).results == whole.results
    assert calls[6:] == redone


def test_a_torn_header_starts_afresh(tmp_path):
    (tmp_path / "kept").write_text('{"format":"traj')
    assert quietly(CASES, checkpoint=tmp_path / "kept").results == quietly(CASES).results


def test_work_is_found_by_content_and_gets_todays_columns(tmp_path):
    calls = []
    quietly([run(1, label="old"), run(2), run(3)], counting(calls), checkpoint=tmp_path / "kept")
    changed = [run(0), run(3, amount=9), run(2, reference=refund(9)), run(1, label="new")]
    report = quietly(changed, ["rouge", counting(calls)], checkpoint=tmp_path / "kept")
    assert calls[3:] == [0, 3, 2]
    assert report.results == quietly(changed, ["rouge", counting([])]).results


def test_a_rerun_asks_the_model_only_what_failed(tmp_path):
    with Loopback(default_reply, Scripted("Down.", status=500), default_reply) as server:
        statuses = [
            values(
                quietly(CASES, load_evaluator("rubric", llm=server.model()), checkpoint=tmp_path / "kept"), "status"
            ).count("scored")
            for _ in range(3)
        ]
    assert (statuses, len(server.requests)) == ([5, 6, 6], 7)


def test_more_trials_or_a_corrected_reference_reuse_the_agents_runs(tmp_path):
    class Agent:
        def __init__(self):
            self.calls = 0

        def __call__(self, question):
            self.calls += 1
            return refund(5)

    agent = Agent()
    quietly(agent=agent, references=[task(1, amount=9)], trials=2, checkpoint=tmp_path / "kept")
    report = quietly(agent=agent, references=[task(1)], trials=3, checkpoint=tmp_path / "kept")
    assert (agent.calls, values(report, "passed")) == (3, [True] * 3)


def test_results_from_other_processes_are_kept(tmp_path):
    with ProcessPoolExecutor(2) as pool:
        first = quietly(CASES, executor=pool, checkpoint=tmp_path / "kept")
    # The pool is shut, so nothing can be computed again.
    assert quietly(CASES, executor=pool, checkpoint=tmp_path / "kept").results == first.results


def test_another_file_is_never_taken_for_a_checkpoint(tmp_path):
    before = write_lines(tmp_path / "runs.jsonl", CASES).read_bytes()
    with pytest.raises(ValueError, match="not a checkpoint"):
        quietly(CASES, checkpoint=tmp_path / "runs.jsonl")
    assert (tmp_path / "runs.jsonl").read_bytes() == before


def from_source(source):
    names = {}
    exec(source, names)
    return names["agent"]


class Limit(Evaluator):
    def __init__(self, most):
        self.most = most

    def assess(self, case):
        return Assessment(passed=len(case.steps) <= self.most)


@pytest.mark.parametrize(
    "build",
    [
        lambda n: from_source(f"agent = lambda question: {n}"),
        lambda n: from_source(
            f"PROMPT = 'v{n}'\ndef helper(q): return [PROMPT for _ in q]\nagent = lambda q: helper(q)"
        ),
        lambda n: lambda question: n,
        lambda n: partial(round, ndigits=n),
        lambda n: ChatPromptTemplate([f"v{n}: {{question}}"]) | FakeListChatModel(responses=["4"]),
        lambda n: scripted_agent(refund_once, system_prompt=f"v{n}"),
        lambda n: Limit(n),
        lambda n: load_evaluator("efficiency", max_steps=n),
        lambda n: load_evaluator("trajectory", outcome=lambda case, reference: n == 1),
        lambda n: load_evaluator(
            "spec", rules=[{"judge": f"The agent says {n}."}], llm=FakeListChatModel(responses=[])
        ),
    ],
)
def test_a_changed_agent_or_evaluator_gets_none_of_the_old_work(build):
    assert fingerprint(build(1)) == fingerprint(build(1)) != fingerprint(build(2))


def test_a_models_settings_count_and_its_key_does_not():
    with Loopback() as server:
        cold, other_key, warm = (
            fingerprint(load_evaluator("rubric", llm=server.model(**options)))
            for options in ({"temperature": 0}, {"temperature": 0, "api_key": "other"}, {"temperature": 1})
        )
    assert cold == other_key != warm


@pytest.mark.parametrize(
    "agent",
    [
        from_source("LAST = ''\ndef agent(question):\n global LAST\n LAST = LAST + question\n return [LAST]"),
        ChatPromptTemplate(["{question}"]) | FakeListChatModel(responses=["4", "5", "6"]),
        scripted_agent(refund_once, issue_refund),
    ],
)
def test_running_does_not_make_it_another_agent(agent):
    before = fingerprint(agent)
    assert values(quietly(agent=agent, references=[task(1)]), "error") == [None]
    assert fingerprint(agent) == before
