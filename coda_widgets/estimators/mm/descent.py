"""Downhill from given coefficients to the nearest minimum of the bisquare loss."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, weighted_products
from ..newton import NotConvergedError
from .bisquare import EFFICIENT, RESISTANT, Bisquare, ScaleEquation

_MOST_STEPS = 2_000
# Steps, in units of the scale.
_SETTLED = 1e-9
_NEAR = 0.03  # reweighting has chosen its valley, so Newton's method may finish
_LONGEST_JUMP = 0.25
RIDGE = 1e-12  # keeps a coefficient in place if all its rows have lost their weight


class Solution(NamedTuple):
    coefficients: Floats
    scale: float


@dataclass(frozen=True, eq=False)
class Rows:
    """A regression on columns whose mean squares are about 1."""

    columns: Floats
    y: Floats
    equation: ScaleEquation

    def __len__(self) -> int:
        return len(self.y)

    @property
    def counts(self) -> Floats:
        return self.equation.counts

    @property
    def width(self) -> int:
        return self.columns.shape[1]

    def residuals(self, coefficients: Floats) -> Floats:
        """Of one set of coefficients, or of each row of several."""
        return self.y - coefficients @ self.columns.T

    def products(self, weights: Floats) -> Floats:
        """The weighted sums of the columns' products."""
        return weighted_products(self.columns, weights * self.counts)

    def sums(self, values: Floats) -> Floats:
        """Of each column times the values."""
        return (values * self.counts) @ self.columns


def least_scale(rows: Rows, start: Solution, settled: float = _SETTLED) -> Solution:
    """The S-estimate nearest to `start`."""
    coefficients, scale = start
    for _ in range(_MOST_STEPS):
        residuals = rows.residuals(coefficients)
        scale = float(rows.equation.solve(residuals[None], np.array([scale]), 1e-3)[0])
        if scale <= 2 * rows.equation.floor:
            break
        step = _step(rows, residuals, scale, RESISTANT)
        coefficients = coefficients + step
        if np.linalg.norm(step) <= max(settled * scale, rows.equation.floor * 1e-3):
            break
    residuals = rows.residuals(coefficients)[None]
    return Solution(coefficients, float(rows.equation.solve(residuals, np.array([scale]), 1e-7)[0]))


def least_loss(rows: Rows, start: Solution) -> Floats:
    """The efficient M-estimate, with the scale of `start` held fixed."""
    coefficients, scale = start
    for _ in range(_MOST_STEPS):
        step = _step(rows, rows.residuals(coefficients), scale, EFFICIENT)
        coefficients = coefficients + step
        if np.linalg.norm(step) <= max(_SETTLED * scale, rows.equation.floor * 1e-3):
            return coefficients
    raise NotConvergedError


def _step(rows: Rows, residuals: Floats, scale: float, tuning: float) -> Floats:
    """One that lowers the loss. Reweighted least squares always does, but ends slowly."""
    terms = Bisquare(residuals, tuning * scale)
    pull = rows.sums(terms.weight * residuals)
    spreads, axes = np.linalg.eigh(rows.products(terms.weight))
    if spreads[0] < RIDGE * spreads[-1]:
        return _to_abandoned_rows(rows, residuals, axes[:, 0])
    step = axes @ (pull @ axes / spreads)
    if not _SETTLED < np.linalg.norm(step) / scale < _NEAR:
        return step
    spreads, axes = np.linalg.eigh(rows.products(terms.bend))
    if spreads[0] <= 0:
        return step
    jump = axes @ (pull @ axes / spreads)
    jump *= min(1, _LONGEST_JUMP * scale / float(np.linalg.norm(jump)))
    after = Bisquare(residuals - rows.columns @ jump, tuning * scale)
    return jump if (after.loss - terms.loss) @ rows.counts <= 1e-13 else step


def _to_abandoned_rows(rows: Rows, residuals: Floats, direction: Floats) -> Floats:
    """If every row of a small group has lost its weight, the step to the middle one."""
    along = rows.columns @ direction
    members = np.abs(along) > 1e-3 * np.abs(along).max()
    return direction * np.quantile(residuals[members] / along[members], 0.5, method="lower")
