"""Covariates that were computed from the parts, and so cannot stay fixed when the parts change."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..geometry.simplex import shares_of
from ..geometry.totals import with_log_sum
from .suspects.evidence import rounding_steps

_SPARE_ROWS = 5
_MOST_TERMS = 240
# What is left unexplained, beside the covariate's spread: always exact, and at most by rounding.
_EXACT, _ROUNDED = 1e-6, 0.02


def _amounts(logs: Floats) -> Floats:
    return np.exp(logs)


def _quadratic(logs: Floats) -> Floats:
    first, second = np.triu_indices(logs.shape[1])
    return np.column_stack([logs, logs[:, first] * logs[:, second]])


@dataclass(frozen=True, eq=False)
class Formula:
    """A covariate, or its logarithm if `logged`, as a linear function of `terms` of the parts."""

    terms: Callable[[Floats], Floats]
    logged: bool
    origin: Floats
    weights: Floats  # the constant first

    @property
    def is_quadratic(self) -> bool:
        return self.terms is _quadratic

    def __call__(self, log_parts: Floats) -> Floats:
        """The covariate's value in each row of log parts."""
        linear = self.weights[0] + self.terms(log_parts - self.origin) @ self.weights[1:]
        return np.exp(linear) if self.logged else linear


def find_formula(values: Floats, logs: Floats) -> Formula | None:
    """How `values` follow from the log parts, if they do up to their rounding.

    This finds sums of amounts or of shares, the log of the sum, ratios and products of parts, and
    squares and products of balances and totals.
    """
    if len(np.unique(values)) <= _SPARE_ROWS:
        return None
    origin, parts = np.full(logs.shape[1], logs.mean()), logs.shape[1]
    step = np.sort(rounding_steps(values))[len(values) // 4]
    allowed = np.clip(step, _EXACT * values.std(), _ROUNDED * values.std())
    distinct = len(np.unique(logs.sum(axis=1)))
    for terms, count, logged in (
        (_amounts, parts, False),
        (shares_of, parts, False),
        (with_log_sum, parts + 1, False),
        (with_log_sum, parts + 1, True),
        (_quadratic, parts * (parts + 3) // 2, False),
    ):
        if count > min(distinct - _SPARE_ROWS, _MOST_TERMS) or (logged and values.min() <= 0):
            continue
        columns = np.column_stack([np.ones(len(logs)), terms(logs - origin)])
        # Rounding moves the logarithm of a small value most, so those rows count least.
        scale, target = (values, np.log(values)) if logged else (np.ones(len(values)), values)
        weights = np.linalg.lstsq(columns * scale[:, None], target * scale)[0]
        if np.abs((columns @ weights - target) * scale).max() <= allowed:
            return Formula(terms, logged, origin, weights)
    return None
