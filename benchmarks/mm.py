"""A cold MM fit with its tests, against one fit of R's lmrob."""

from functools import partial

import numpy as np
import pandas as pd

import coda_widgets as cw

from .growth import tenfold
from .measuring import Rows, ms, r_seconds, ratio, seconds, verdict
from .tables import simulated

_TARGET = 2


def with_outliers(rows: int) -> pd.DataFrame:
    """One response in twenty is ten standard deviations too high."""
    table, parts, response, _ = simulated(rows, 5)
    table[response] += 10 * (np.random.default_rng(0).random(rows) < 0.05)
    return table[[response, *parts]]


def with_tests(table: pd.DataFrame) -> object:
    response, *parts = table
    result = cw.fit(table, parts, response, estimator="mm")
    return result.coefficients, result.tests


def rows() -> Rows:
    yield ["table", "ours", "against", "its figure", "ratio", "target", ""]
    for table in map(with_outliers, (8_000, 100_000)):
        ours, theirs = seconds(partial(with_tests, table), 3), r_seconds("mm.R", table)
        figures = [ms(ours), "lmrob", ms(theirs), ratio(theirs / ours), f"{_TARGET}×"]
        yield [f"{len(table):,} × 5", *figures, verdict(theirs / ours >= _TARGET)]
    large = with_outliers(10 * len(table))
    yield from tenfold(f"{len(large):,} × 5", with_tests, table, large)
