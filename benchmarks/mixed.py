"""A cold `cw.fit` with a random intercept and its tests, against one fit of lmerTest with its."""

import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import coda_widgets as cw

from .growth import tenfold
from .measuring import Rows, ms, ratio, seconds, verdict

PARTS = [f"x{number}" for number in range(5)]
_ROWS_IN_A_GROUP = 10
_TARGET = 10


def repeated(rows: int) -> pd.DataFrame:
    """Groups of uneven sizes, whose rows lie all over the table."""
    rng, groups = np.random.default_rng(0), rows // _ROWS_IN_A_GROUP
    group = rng.integers(groups, size=rows)
    logs = rng.normal(2, 0.5, (groups, len(PARTS)))[group] + rng.normal(0, 0.5, (rows, len(PARTS)))
    y = logs @ [0.5, -0.3, 0.1, 0, 0] + rng.normal(size=groups)[group] + rng.normal(size=rows)
    return pd.DataFrame({"y": y, "group": group, **dict(zip(PARTS, np.exp(logs).T, strict=True))})


def with_tests(table: pd.DataFrame) -> object:
    result = cw.fit(table, PARTS, "y", random="group")
    return result.coefficients, result.tests


def lmer_test(table: pd.DataFrame) -> float:
    """Its time, which leaves out starting R and reading."""
    with TemporaryDirectory() as folder:
        table.to_numpy(float).T.tofile(f"{folder}/table")
        shape = str(len(table)), str(len(PARTS))
        command = ["Rscript", Path(__file__).with_suffix(".R"), folder, *shape]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def rows() -> Rows:
    yield ["table", "ours", "against", "its figure", "ratio", "target", ""]
    for size in (8_000, 100_000):
        table = repeated(size)
        ours, theirs = seconds(partial(with_tests, table), 3), lmer_test(table)
        times = [ms(ours), "lmerTest", ms(theirs), ratio(theirs / ours)]
        yield [f"{size:,} × 5", *times, f"{_TARGET}×", verdict(theirs / ours >= _TARGET)]
    large = repeated(10 * len(table))
    yield from tenfold(f"{len(large):,} × 5", with_tests, table, large)
