"""Time and memory of `trajeval run` on a large JSON Lines file, in one process and in two.

The cases are real ones, tool calls and prose mixed, repeated under new ids up to the size asked for.
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from labelled import Labelled, data_parser, print_table, read_set, unlabelled

from trajeval import evaluate, load_evaluator

SETS = ("calls/workbench", "calls/tau_airline", "reasoning/mr_gsm8k")


class Cost(NamedTuple):
    """`megabytes` is the peak resident memory of all processes together."""

    seconds: float
    megabytes: float
    main_cpu_seconds: float


def write_cases(path: Path, cases: list[Labelled], count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, case in enumerate(islice(cycle(cases), count)):
            names = {"id": number, "task_id": f"{case['task_id']}-{number // len(cases)}"}
            print(json.dumps(case | names), file=file)


def run_command(runs: Path, out: Path, processes: int) -> Cost:
    command = [sys.executable, "-m", "trajeval", "run", str(runs), "--out", str(out), "--processes", str(processes)]
    start, peak, cpu = time.perf_counter(), 0, 0.0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as main:
        while main.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in (main, *main.children(recursive=True))))
                cpu = sum(main.cpu_times()[:2])
            time.sleep(0.1)
    if main.returncode:
        raise SystemExit(f"trajeval run exited with {main.returncode}.")
    return Cost(time.perf_counter() - start, peak / 1e6, cpu)


def evaluate_over_invoke(cases: list[Labelled]) -> float:
    """The ratio of their processor times, each the best of three."""
    evaluator = load_evaluator("trajectory")
    ways = (lambda: evaluate(cases, evaluator, progress=False), lambda: [evaluator.invoke(case) for case in cases])
    best = [float("inf")] * 2
    for _ in range(3):
        for place, way in enumerate(ways):
            start = time.process_time()
            way()
            best[place] = min(best[place], time.process_time() - start)
    return best[0] / best[1]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--cases", type=int, default=100_000)
    options = parser.parse_args()
    cases = [unlabelled(case) for name in SETS for case in read_set(options.data, name)]
    Random(0).shuffle(cases)
    fewer, count = options.cases // 4, options.cases

    costs = {}
    with TemporaryDirectory() as folder:
        for size, processes in ((fewer, 1), (count, 1), (count, 2)):
            write_cases(runs := Path(folder, "runs.jsonl"), cases, size)
            costs[size, processes] = run_command(runs, Path(folder, "report.jsonl"), processes)
    print_table(
        "trajeval run, start-up included",
        ["Cases", "Processes", "Seconds", "ms a case", "Peak MB", "Main process, CPU seconds"],
        [
            [f"{size:,}", str(processes), f"{seconds:.1f}", f"{1000 * seconds / size:.2f}", f"{peak:.0f}", f"{cpu:.1f}"]
            for (size, processes), (seconds, peak, cpu) in costs.items()
        ],
    )
    print(f"Four times the cases take {costs[count, 1].seconds / costs[fewer, 1].seconds:.2f} times as long.")
    print(f"Two processes are {costs[count, 1].seconds / costs[count, 2].seconds:.2f} times as fast as one.")
    print(f"evaluate takes {evaluate_over_invoke(cases[:500]):.2f} times as long as a loop of invoke.")


if __name__ == "__main__":
    main()
