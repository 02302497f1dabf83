"""Reading the labelled sets, and the measures that the accuracy benchmarks share."""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import harmonic_mean
from typing import Any

from rich.console import Console
from rich.table import Table

type Labelled = dict[str, Any]

GSM8K_TYPE = ("mr_gsm8k", "processbench_gsm8k", "stepverify")
PARC = ("parc_gsm8k", "parc_math")
REASONING = (*GSM8K_TYPE, "processbench_math", "mr_ben", "bbm_tracking", *PARC)


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds reasoning/ and calls/")
    return parser


def read_set(folder: Path, name: str) -> list[Labelled]:
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def unlabelled(case: Labelled) -> dict[str, Any]:
    return {key: value for key, value in case.items() if key != "label"}


def share(hits: Iterable[bool]) -> float:
    listed = list(hits)
    return sum(listed) / len(listed) if listed else float("nan")


def first_error_measures(cases: Sequence[Labelled], blamed: Sequence[int | None]) -> tuple[float, float, float]:
    """Exact, accepted, and their harmonic mean."""
    pairs = list(zip((case["label"] for case in cases), blamed, strict=True))
    exact = share(step == label["first_error"] for label, step in pairs if not label["correct"])
    accepted = share(step is None for label, step in pairs if label["correct"])
    return exact, accepted, harmonic_mean([exact, accepted])


def calibration_error(forecasts: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """Expected calibration error of probabilities beside what came true, over bins of equal width."""
    gaps = [0.0] * bins
    for probability, happened in forecasts:
        gaps[min(int(probability * bins), bins - 1)] += probability - happened
    return sum(map(abs, gaps)) / len(forecasts)


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Floats are shown as percentages."""
    table = Table(*columns, title=title, box=None, title_justify="left")
    for row in rows:
        table.add_row(*(f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in row))
    Console(width=120).print(table, "")
