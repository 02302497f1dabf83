"""How much sooner 50 cases are judged with 16 requests in flight, against a loopback server that takes 200 ms a reply.

From the repository's root: python -m benchmarks.judge
"""

import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from time import perf_counter

from tests.loopback import Loopback
from trajeval import Evaluator, Result, evaluate, load_evaluator

SECONDS_A_REPLY = 0.2
CONCURRENCY = 16
GOAL = 8
ROUNDS = 3

CASES = [
    {
        "question": f"What do {count} pens cost at 3 dollars each?",
        "agent_trajectory": ["Each pen costs 3 dollars.", f"So they cost {count} * 3 = {count * 3} dollars."],
        "reference": ["A pen is 3 dollars.", f"The total is {count} * 3 = {count * 3} dollars."],
    }
    for count in range(2, 52)
]

WAYS: dict[str, Callable[[Evaluator], Sequence[Result]]] = {
    "batch": lambda evaluator: evaluator.batch([*CASES], {"max_concurrency": CONCURRENCY}),
    "abatch": lambda evaluator: asyncio.run(evaluator.abatch([*CASES], {"max_concurrency": CONCURRENCY})),
    "evaluate": lambda evaluator: evaluate(CASES, [evaluator], max_concurrency=CONCURRENCY, progress=False).results,
}


def one_by_one(evaluator: Evaluator) -> list[Result]:
    return [evaluator.invoke(case) for case in CASES]


def seconds(way: Callable[[Evaluator], Sequence[Result]], server: Loopback) -> float:
    evaluator = load_evaluator("trajectory", llm=server.model())
    start = perf_counter()
    results = way(evaluator)
    elapsed = perf_counter() - start
    if [result["status"] for result in results] != ["scored"] * len(CASES):
        sys.exit("Not every case was scored, so the time means nothing.")
    return elapsed


def main() -> None:
    os.environ["LANGSMITH_TRACING"] = os.environ["LANGCHAIN_TRACING_V2"] = "false"
    with Loopback(delay=SECONDS_A_REPLY) as server:
        seconds(WAYS["batch"], server)  # Pays for imports.
        serial = seconds(one_by_one, server)
        best = {name: min(seconds(way, server) for _ in range(ROUNDS)) for name, way in WAYS.items()}
    print(f"{'one by one':12}{serial:6.2f} s")
    for name, elapsed in best.items():
        print(f"{name:12}{elapsed:6.2f} s {serial / elapsed:5.1f} times faster")
    if serial / max(best.values()) < GOAL:
        sys.exit(f"The goal of {GOAL} times faster was missed.")


if __name__ == "__main__":
    main()
