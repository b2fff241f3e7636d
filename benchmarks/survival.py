"""A cold Cox fit with its tests, against three fits of R's coxph and a single one of lifelines."""

from functools import partial

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter

import coda_widgets as cw

from .growth import tenfold
from .measuring import Rows, ms, r_seconds, ratio, seconds, verdict
from .tables import simulated


def followed(rows: int, in_days: bool) -> pd.DataFrame:
    """Half of the rows are censored. Times in whole days have many ties."""
    table, parts, _, _ = simulated(rows, 5)
    random, eta = np.random.default_rng(0), np.log(table[parts]) @ [0.5, -0.3, 0.1, 0, 0]
    failure, end = random.exponential(1000 * np.exp(-eta)), random.uniform(0, 1600, rows)
    time = np.minimum(failure, end)
    survival = {"time": np.ceil(time) if in_days else time, "event": (failure <= end).astype(int)}
    return pd.DataFrame(survival).join(table[parts])


def with_tests(table: pd.DataFrame) -> object:
    result = cw.fit(table, list(table)[2:], "event", time="time")
    return result.coefficients, result.tests


def coxph(table: pd.DataFrame) -> float:
    return r_seconds("survival.R", table)


def lifelines(table: pd.DataFrame) -> float:
    logs = table.iloc[:, :2].join(np.log(table.iloc[:, 2:]))
    return seconds(lambda: CoxPHFitter().fit(logs, "time", "event"))


def rows() -> Rows:
    yield ["table", "ours", "against", "its figure", "ratio", "target", ""]
    for in_days in (False, True):
        times = "days" if in_days else "no ties"
        for size in (8_000, 100_000):
            table = followed(size, in_days)
            ours = seconds(partial(with_tests, table), 3)
            for peer, target in ((coxph, 4), (lifelines, 20)):
                theirs = peer(table)
                figures = [ms(ours), peer.__name__, ms(theirs), ratio(theirs / ours), f"{target}×"]
                yield [f"{size:,} × 5, {times}", *figures, verdict(theirs / ours >= target)]
        large = followed(10 * len(table), in_days)
        yield from tenfold(f"{len(large):,} × 5, {times}", with_tests, table, large)
