"""Simulated tables in which every row is data, of the kinds that most resemble suspect ones."""

import numpy as np
import pandas as pd


def _sized(rng, shape, shares=0.6, size=0.7):
    return rng.lognormal(3, shares, shape) * rng.lognormal(0, size, (shape[0], 1))


def _closed(values):
    return 100 * values / values.sum(axis=1, keepdims=True)


def _by_size(values):
    return values[np.argsort(values.sum(axis=1))]


def _replicated(rng, shape):
    return np.resize(_sized(rng, (max(shape[0] // 4, 3), shape[1])).round(1), shape)


AMOUNTS = {
    "skewed": lambda rng, shape: _sized(rng, shape).round(1),
    "exact": _sized,
    "heavy tail": lambda rng, shape: np.ceil(_sized(rng, shape, 1, 2)),
    "steady shares": lambda rng, shape: np.ceil(_sized(rng, shape, 0.03, 1.5)),
    "sorted": lambda rng, shape: _by_size(_sized(rng, shape, 0.3, 2)).round(2),
    "counts": lambda rng, shape: rng.poisson(rng.choice([1, 4, 30]), shape),
    "sparse counts": lambda rng, shape: rng.negative_binomial(0.4, 0.05, shape),
    "scores": lambda rng, shape: rng.integers(1, 6, shape),
    "round numbers": lambda rng, shape: rng.choice([5, 10, 20, 25, 50, 100, 1000], shape),
    "doses": lambda rng, shape: 10 * rng.integers(1, 5, shape),
    "percentages": lambda rng, shape: _closed(_sized(rng, shape)).round(),
    "closed": lambda rng, shape: _closed(_sized(rng, shape, 0.2)).round(1),
    "top-coded": lambda rng, shape: np.minimum(np.ceil(_sized(rng, shape)), 99),
    "zero-inflated": lambda rng, shape: _sized(rng, shape).round(1) * (rng.random(shape) < 0.6),
    "smooth series": lambda rng, shape: (200 + rng.normal(0.1, 0.3, shape).cumsum(axis=0)).round(1),
    "replicates": _replicated,
}
RESPONSES = {
    "normal": lambda rng, rows: rng.normal(6, 1, rows).round(1),
    "binary": lambda rng, rows: rng.random(rows) < rng.choice([0.1, 0.5]),
    "scale": lambda rng, rows: rng.integers(1, rng.choice([4, 6, 10]), rows),
    "counts": lambda rng, rows: rng.negative_binomial(0.7, rng.choice([0.5, 0.2, 0.02]), rows),
    "changes": lambda rng, rows: rng.poisson(rng.choice([2, 8]), rows) - 2,
    "skewed": lambda rng, rows: rng.lognormal(3, 1.5, rows).round(),
    "top-coded": lambda rng, rows: np.minimum(rng.lognormal(5, 1.2, rows).round(), 999),
    "zero-inflated": lambda rng, rows: rng.poisson(9, rows) * (rng.random(rows) < 0.4),
    "of groups": lambda rng, rows: np.resize(rng.lognormal(8, 2, 6).round(), rows),
}


def honest_table(rng, amounts, response, rows, parts):
    """A table with the parts p0, p1, … and the response y."""
    table = pd.DataFrame(AMOUNTS[amounts](rng, (rows, parts))).add_prefix("p")
    return table.assign(y=RESPONSES[response](rng, rows)).astype(float)
