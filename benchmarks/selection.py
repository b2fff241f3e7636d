"""One cross-validated path against glmnet on all pairs, and whole searches of wide tables."""

import multiprocessing
import os
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import coda_widgets as cw
from coda_widgets.arrays import Floats
from coda_widgets.selection.losses import LogisticLoss, SquaredLoss
from coda_widgets.selection.validation import Columns, Problem, cross_validate, finished

from .measuring import Rows, ms, ratio, verdict

_LOSSES = {"binomial": LogisticLoss, "gaussian": SquaredLoss}
_MOST_MB = 1000


def rows() -> Rows:
    yield "Job", "CPU time", "Against", "Target", ""
    for name, logs, y, family, target in _cases():
        ours = median(_cpu_seconds(partial(_one_path, logs, y, family)) for _ in range(3))
        theirs = _glmnet_seconds(logs, y, family)
        against = f"{ratio(theirs / ours)} as fast as glmnet's {ms(theirs)}"
        job = f"One path with 10 folds: {name}, {family}"
        yield job, ms(ours), against, f"{target}×", verdict(theirs >= target * ours)
    for rows, parts, zeros in ((500, 5000, None), (500, 5000, "czm"), (100, 20_000, None)):
        # A spawned process would inherit this one's peak of memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as fresh:
            duration, peak = fresh.submit(_whole_search, rows, parts, zeros).result()
        job = f"`cw.select`: {rows} × {parts:,}, {'read counts' if zeros else 'no zeros'}"
        memory = f"{peak:.0f} MB at the process's peak"
        yield job, ms(duration), memory, "1 GB", verdict(peak < _MOST_MB)


def _cases() -> Iterator[tuple[str, Floats, Floats, str, int]]:
    if folder := os.environ.get("CODA_REFERENCE"):
        crohn = pd.read_csv(Path(folder) / "data" / "crohn.csv").to_numpy(float)
        yield "Crohn, 975 × 48", np.log(crohn[:, :-1]), crohn[:, -1], "binomial", 2
    for rows, parts, target in ((975, 48, 2), (100, 300, 10)):
        logs, latent = _simulated(rows, parts)
        yield f"simulated {rows} × {parts}", logs, (latent > 0).astype(float), "binomial", target
    yield f"simulated {rows} × {parts}", logs, latent, "gaussian", target


def _simulated(rows: int, parts: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(0)
    logs = random.normal(size=(rows, parts))
    return logs, random.logistic(logs[:, :4] @ [1, 1, -1, -1])


def _cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def _one_path(logs: Floats, y: Floats, family: str) -> None:
    columns, rows = Columns(logs, logs[:, :0]), len(y)
    problem = Problem(_LOSSES[family](y), lambda _: columns, np.arange(rows))
    finished(cross_validate(problem, np.ones(rows, bool), np.random.default_rng(0)))


def _glmnet_seconds(logs: Floats, y: Floats, family: str) -> float:
    """Without starting R, reading, or forming the pairs."""
    with TemporaryDirectory() as folder:
        pd.DataFrame(np.column_stack([y, logs])).to_csv(f"{folder}/table.csv", index=False)
        command = ["Rscript", Path(__file__).with_suffix(".R"), f"{folder}/table.csv", family]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def _whole_search(rows: int, parts: int, zeros: str | None) -> tuple[float, float]:
    logs, latent = _simulated(rows, parts)
    amounts = np.exp(logs + np.linspace(5, -3, parts))
    if zeros:
        amounts = np.random.default_rng(1).poisson(amounts)
    table = pd.DataFrame(amounts).add_prefix("part").assign(ill=latent > 0)
    duration = _cpu_seconds(lambda: cw.select(table, table.columns[:-1], "ill", zeros=zeros))
    return duration, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
