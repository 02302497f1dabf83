"""How long the explorer takes to open and to answer a click, and how large a long diff is.

Times are the kernel's CPU time for one action. They leave out the messages to the browser, and its drawing.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from ipywidgets import Button

from trajeval import Report, Result, evaluate, load_evaluator, read_cases
from trajeval.examples import example_cases

_TRIALS = 4
_REPEATS = 9
_STEPS = 2000


def milliseconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


def repeated(results: list[Result], count: int) -> list[Result]:
    """The same runs again and again under new ids, as tasks of a few trials each."""
    return [
        Result(result | {"id": f"run-{place}", "task_id": place // _TRIALS, "model": f"model-{place % 3}"})
        for place, result in enumerate(islice(cycle(results), count))
    ]


def buttons(widget: Any) -> Iterator[Button]:
    if isinstance(widget, Button):
        yield widget
    for child in getattr(widget, "children", ()):
        yield from buttons(child)


def press(widget: Any, start: str, turn: int = 0) -> None:
    found = [button for button in buttons(widget) if button.description.startswith(start)]
    found[turn % len(found)].click()


def choose(control: Any, turn: int) -> None:
    control.index = (turn + 1) % len(control.options)


def time_clicks(actions: dict[str, Callable[[int], object]]) -> None:
    for name, action in actions.items():
        times = [milliseconds(lambda action=action, turn=turn: action(turn)) for turn in range(_REPEATS)]
        print(f"  {name:<34} {median(times):6.0f} ms median, {max(times):4.0f} at worst")


def time_explorer(results: list[Result]) -> None:
    print(f"{len(results):,} runs")
    opened = []
    for name in ("Open the explorer, with imports", "Open it on another report"):
        print(f"  {name:<34} {milliseconds(lambda: opened.append(Report(results).widget())):6.0f} ms")
    print(f"  {'Draw the overview':<34} {milliseconds(Report(results)._repr_html_):6.0f} ms")
    explorer = opened[-1]
    time_clicks(
        {
            "Select a run": lambda turn: press(explorer, "run-", turn + 1),
            "Turn a page": lambda turn: press(explorer, "›", 1),
            "Choose a filter": lambda turn: choose(explorer.filters["Model"], turn),
            "Search": lambda turn: setattr(explorer.search, "value", ("order", "step 2", "")[turn % 3]),
            "Select a root cause": lambda turn: press(explorer, "Cause", turn),
            "Switch to the trials and back": lambda turn: choose(explorer.view, turn),
        }
    )
    with TemporaryDirectory() as folder:
        path = Path(folder) / "report.html"
        took = milliseconds(lambda: Report(results).to_html(path))
        print(f"  {'Write the HTML file':<34} {took:6.0f} ms, {path.stat().st_size / 1e6:.1f} MB")


def time_long_diff(title: str, wrong: range) -> None:
    def call(index: int, bay: str) -> dict[str, Any]:
        return {"name": "ship", "args": {"parcel": f"P-{index:05}", "bay": bay}, "output": {"ticket": f"T-{index}"}}

    steps = [call(index, "south" if index in wrong else "north") for index in range(_STEPS)]
    reference = [call(index, "north") for index in range(_STEPS)]
    result = load_evaluator("trajectory").invoke({"agent_trajectory": steps, "reference": reference})
    size = len(json.dumps(result._repr_html_(), ensure_ascii=False).encode())
    print(f"{_STEPS:,} steps, {title}")
    print(f"  {'Draw the diff':<34} {milliseconds(result._repr_html_):6.0f} ms, {size / 1e6:.2f} MB in a notebook")
    print(f"  {'Open the widget':<34} {milliseconds(result.widget):6.0f} ms")
    widget = result.widget()
    time_clicks(
        {"Next step": lambda turn: press(widget, "↓ Next"), "Switch the view": lambda turn: choose(widget.view, turn)}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, help="runs with references; by default the bundled examples")
    parser.add_argument("--runs", type=int, default=10_000)
    options = parser.parse_args()
    cases = read_cases(options.cases) if options.cases else example_cases()
    time_explorer(repeated(evaluate(cases, progress=False).results, options.runs))
    time_long_diff("one wrong", range(1500, 1501))
    time_long_diff("every fifth wrong", range(0, _STEPS, 5))


if __name__ == "__main__":
    main()
