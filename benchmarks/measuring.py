"""Timing, and how times and ratios are printed."""

import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd

from coda_widgets.text import number

Rows = Iterator[Sequence[str]]  # a table, its header first

_ENOUGH_SECONDS = 1.5
_MOST_RUNS = 25


def once(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def seconds(call: Callable[[], object], least_runs: int = 1) -> float:
    """The median of the runs that fit in a second and a half. The first of several warms up."""
    times = [once(call)]
    while len(times) < least_runs or (sum(times) < _ENOUGH_SECONDS and len(times) < _MOST_RUNS):
        times.append(once(call))
    return median(times[1:] or times)


def r_seconds(script: str, table: pd.DataFrame) -> float:
    """What a script here prints for a CSV file. It leaves out starting R and reading."""
    with TemporaryDirectory() as folder:
        table.to_csv(f"{folder}/table.csv", index=False)
        command = ["Rscript", Path(__file__).with_name(script), f"{folder}/table.csv"]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def ms(duration: float) -> str:
    return f"{number(1000 * duration, 2)} ms"


def ratio(value: float) -> str:
    return f"{number(value, 3 if value < 3 else 2)}×"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"
