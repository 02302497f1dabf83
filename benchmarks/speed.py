"""Times trajeval beside its peers and beside itself."""

import gc
import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import peers
import workloads
from labelled import data_parser, read_set

from trajeval import evaluate, load_evaluator, read_cases

type Work = Callable[[], object]
ROUNDS = 5
TURN = 20


def seconds(works: Mapping[str, Work], rounds: int = ROUNDS) -> dict[str, float]:
    """The least processor time of each work. They take turns, so that a slow spell of the machine hits them all."""
    best = dict.fromkeys(works, float("inf"))
    for _ in range(rounds):
        for name, work in works.items():
            gc.collect()
            count, start = 0, time.process_time()
            while (spent := time.process_time() - start) < 0.05:
                work()
                count += 1
            best[name] = min(best[name], spent / count)
    return best


def report(label: str, times: Mapping[str, float], cases: int = 1) -> None:
    """Prints our time, which is the first, and each other as a multiple of it."""
    (_, ours), *others = times.items()
    ratios = "".join(f"  {name} {spent / ours:.2f}x" for name, spent in others)
    print(f"{label:<44}{ours / cases * 1000:>10.3f} ms{ratios}", flush=True)


def matching(data: Path) -> None:
    """trajectory_match from OpenAI messages; the others' time over ours"""
    for ordered in (True, False):
        evaluator = load_evaluator("trajectory_match", mode="exact" if ordered else "unordered")
        matchers = peers.installed(ordered)
        for size in (20, 200, 2000):
            steps = workloads.calls(size)
            ours = workloads.messages(steps if ordered else Random(1).sample(steps, size))
            theirs = workloads.messages(steps)
            case = {"agent_trajectory": ours, "reference": theirs}
            assert evaluator.invoke(case)["passed"] and all(match(ours, theirs) for match in matchers.values())
            works = {name: partial(match, ours, theirs) for name, match in matchers.items()}
            times = seconds({"trajeval": partial(evaluator.invoke, case), **works}, 2 if size > 200 else ROUNDS)
            report(f"{size} calls, {'in order' if ordered else 'shuffled'}", times)


def agents(data: Path) -> None:
    """The full trajectory evaluator on real agent runs, a case; agentevals' bare boolean over ours"""
    evaluator, match = load_evaluator("trajectory"), peers.agentevals("superset")

    def match_all(pairs: list[tuple[peers.Messages, peers.Messages]]) -> None:
        for pair in pairs:
            # agentevals raises on the few runs whose arguments are no JSON object.
            with suppress(ValueError):
                match(*pair)

    for name in ("tau_airline", "workbench"):
        cases = read_set(data / "calls", name)
        pairs = [(case["agent_trajectory"], _one_message(case["reference"]["agent_trajectory"])) for case in cases]
        works = {
            "trajeval": partial(evaluator.batch, cases),
            "agentevals": partial(match_all, pairs),
        }
        report(name, seconds(works), len(cases))


def _one_message(steps: list[dict[str, Any]]) -> peers.Messages:
    """A reference in the form that agentevals reads quickest."""
    calls = [call for message in workloads.messages(steps) for call in message.get("tool_calls", ())]
    return [{"role": "assistant", "content": "", "tool_calls": calls}]


def prose(data: Path) -> None:
    """The full trajectory evaluator on reasoning, a case; rouge-score on all pairs of steps over ours"""
    from rouge_score.rouge_scorer import RougeScorer

    evaluator, scorer = load_evaluator("trajectory"), RougeScorer(["rouge1", "rouge2", "rougeL"])

    def all_pairs(cases: list[dict[str, Any]]) -> None:
        for case in cases:
            for step in case["agent_trajectory"]:
                for expected in case["reference"]["agent_trajectory"]:
                    scorer.score(expected, step)

    evaluator.invoke(workloads.reasoning(5))
    # Each case is scored once, since a second time would find its texts in our caches. The two take turns.
    works = {"trajeval": evaluator.batch, "rouge-score": all_pairs}
    for name in ("mr_gsm8k", "processbench_math"):
        cases, times = read_set(data / "reasoning", name), dict.fromkeys(works, 0.0)
        for first in range(0, len(cases), TURN):
            for label, work in works.items():
                begun = time.process_time()
                work(cases[first : first + TURN])
                times[label] += time.process_time() - begun
        report(name, times, len(cases))
    report("1,000 steps against 1,000", seconds({"trajeval": partial(evaluator.invoke, workloads.reasoning(1000))}, 1))


def start(data: Path) -> None:
    """From the start of a process to a first result on calls, by the clock; agentevals over ours"""
    steps = workloads.calls(5)
    ours, theirs = workloads.messages(workloads.with_faults(steps)), workloads.messages(steps)
    programs = {
        "trajeval": "from trajeval import load_evaluator\n"
        f"load_evaluator('trajectory').invoke({{'agent_trajectory': {ours}, 'reference': {theirs}}})",
        "agentevals": "from agentevals.trajectory.match import create_trajectory_match_evaluator\n"
        f"create_trajectory_match_evaluator()(outputs={ours}, reference_outputs={theirs})",
    }
    best = dict.fromkeys(programs, float("inf"))
    for _ in range(ROUNDS):
        for name, program in programs.items():
            begun = time.perf_counter()
            subprocess.run([sys.executable, "-c", program], check=True)
            best[name] = min(best[name], time.perf_counter() - begun)
    report("first result", best)


def interfaces(data: Path) -> None:
    """Each way in, on the airline runs, a case; its time over that of a loop of invoke"""
    from typer.testing import CliRunner

    from trajeval.cli import app

    path = data / "calls" / "tau_airline.jsonl"
    cases, evaluator = read_set(path.parent, path.stem), load_evaluator("trajectory")
    results = evaluator.batch(cases)
    works: dict[str, Work] = {
        "invoke": lambda: [evaluator.invoke(case) for case in cases],
        "batch": partial(evaluator.batch, cases),
        "evaluate": partial(evaluate, cases, progress=False),
        "command line": partial(CliRunner().invoke, app, ["run", str(path)], catch_exceptions=False),
        "read_cases": partial(read_cases, path),
        "HTML": lambda: [result._repr_html_() for result in results],
        "widget": lambda: [result.widget().close() for result in results],
    }
    for name in ("step_similarity", "rouge", "grounding", "tool_calls", "efficiency", "recovery"):
        works[name] = partial(load_evaluator(name).batch, cases)
    times = seconds(works, 3)
    for name, spent in times.items():
        print(f"{name:<44}{spent / len(cases) * 1000:>10.3f} ms  {spent / times['invoke']:.2f}x")


def growth(data: Path) -> None:
    """Ten times the input: the time and the peak memory over those of the smaller"""

    def run(size: int) -> dict[str, Any]:
        steps = workloads.calls(size)
        return {"agent_trajectory": workloads.messages(workloads.with_faults(steps)), "reference": steps}

    def trace(size: int) -> Work:
        path = Path(folder, f"{size}.json")
        path.write_text(json.dumps(workloads.spans(workloads.calls(size))), encoding="utf-8")
        return partial(read_cases, path)

    builders: dict[str, Callable[[int], Work]] = {
        f"calls, {name}": lambda size, name=name: partial(load_evaluator(name).invoke, run(size))
        for name in ("trajectory", "trajectory_match", "grounding", "tool_calls", "efficiency", "recovery")
    }
    builders["calls, HTML"] = lambda size: load_evaluator("trajectory").invoke(run(size))._repr_html_
    builders["spans, read_cases"] = trace
    builders["cases, evaluate"] = lambda size: partial(evaluate, [run(5)] * size, progress=False)
    with tempfile.TemporaryDirectory() as folder:
        for name, build in builders.items():
            works = {"small": build(400), "large": build(4000)}
            times = seconds(works, 3)
            memory = _peak(works["large"]) / _peak(works["small"])
            print(f"{name + ', 400 to 4,000':<44}time {times['large'] / times['small']:.1f}x  memory {memory:.1f}x")


def _peak(work: Work) -> int:
    gc.collect()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


SECTIONS = {section.__name__: section for section in (matching, agents, prose, start, interfaces, growth)}

if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    arguments = parser.parse_args()
    for chosen in arguments.only:
        print(f"\n{SECTIONS[chosen].__doc__}")
        SECTIONS[chosen](arguments.data)
