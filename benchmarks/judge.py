"""How much sooner 50 cases are judged with 16 requests in flight, against a loopback server that takes 200 ms a reply.

From the repository's root: python -m benchmarks.judge
"""

import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection
from time import perf_counter
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_openai import ChatOpenAI

from tests.loopback import Loopback
from trajeval import Result, evaluate, load_evaluator

SECONDS_A_REPLY = 0.2
CONCURRENCY = 16
GOAL = 8
ROUNDS = 5

CASES = [
    {
        "question": f"What do {count} pens cost at 3 dollars each?",
        "agent_trajectory": ["Each pen costs 3 dollars.", f"So they cost {count} * 3 = {count * 3} dollars."],
        "reference": ["A pen is 3 dollars.", f"The total is {count} * 3 = {count * 3} dollars."],
    }
    for count in range(2, 52)
]

CONFIG = RunnableConfig(max_concurrency=CONCURRENCY)


def serve(parent: Connection) -> None:
    """In a process of its own, as a real server is, so that it takes no turns at our interpreter."""
    with Loopback(delay=SECONDS_A_REPLY) as server:
        parent.send(server.environment)
        parent.recv()


def scored(results: Sequence[Result]) -> None:
    if [result["status"] for result in results] != ["scored"] * len(CASES):
        sys.exit("Not every case was scored, so the time means nothing.")


def seconds(work: Callable[[], Any]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def main() -> None:
    ours, theirs = Pipe()
    Process(target=serve, args=(theirs,), daemon=True).start()
    os.environ.update(ours.recv(), LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")
    llm, loop = ChatOpenAI(model="scripted"), asyncio.Runner()
    evaluator = load_evaluator("trajectory", llm=llm)
    ways: dict[str, Callable[[], Any]] = {
        "batch": lambda: scored(evaluator.batch([*CASES], CONFIG)),
        "abatch": lambda: scored(loop.run(evaluator.abatch([*CASES], CONFIG))),
        "evaluate": lambda: scored(evaluate(CASES, [evaluator], max_concurrency=CONCURRENCY, progress=False).results),
    }
    # What this machine allows with no evaluator at all.
    controls: dict[str, Callable[[], Any]] = {
        "the model's batch": lambda: llm.batch([str(case) for case in CASES], CONFIG),
        "the model's abatch": lambda: loop.run(llm.abatch([str(case) for case in CASES], CONFIG)),
    }
    with loop:
        rounds = [{name: seconds(work) for name, work in (ways | controls).items()} for _ in range(ROUNDS)]
    serial = seconds(lambda: scored([evaluator.invoke(case) for case in CASES]))
    best = {name: min(times[name] for times in rounds) for name in rounds[0]}
    print(f"{'one by one':20}{serial:6.2f} s")
    for name, elapsed in best.items():
        print(f"{name:20}{elapsed:6.2f} s {serial / elapsed:5.1f} times faster")
    if any(serial / best[name] < GOAL for name in ways):
        sys.exit(f"The goal of {GOAL} times faster was missed.")


if __name__ == "__main__":
    main()
