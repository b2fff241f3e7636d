"""The cumulative link likelihood: P(y ≤ level j) = F(threshold j − η)."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.sample import Sample
from .likelihoods import Derivatives, Likelihood
from .links import Latent

_FAR = 1e6  # stands for the infinite outer thresholds: the density there is exactly zero


def padded(thresholds: Floats) -> Floats:
    """Thresholds with the outer ones added: level j lies between entries j and j + 1."""
    return np.concatenate([[-_FAR], thresholds, [_FAR]])


def between(latent: Latent, lower: Floats, upper: Floats) -> Floats:
    """The probability between two points, taken in the nearer tail so that no digits cancel."""
    side = np.where(lower + upper > 0, -1.0, 1.0)
    return side * (latent.cdf(side * upper) - latent.cdf(side * lower))


class Ordinal(Likelihood):
    """`y` holds level codes 0, 1, …; the extras are the thresholds, which replace the intercept."""

    has_intercept = False

    def __init__(self, y: np.ndarray, sample: Sample, latent: Latent) -> None:
        super().__init__(y, sample)
        self.latent = latent

    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        y, cuts = self.y[rows], padded(extras)
        lower, upper = cuts[y] - eta, cuts[1:][y] - eta
        probability = between(self.latent, lower, upper)
        up = self.latent.density(upper) / probability
        down = self.latent.density(lower) / probability
        kernel, up, down, up_up, down_down, up_down = self.weighted(
            rows,
            np.log(probability),
            up,
            down,
            up * (up - self.latent.log_slope(upper)),
            down * (down + self.latent.log_slope(lower)),
            up * down,
        )
        levels = len(extras) + 1
        own = np.bincount(y, up_up, levels)[:-1] + np.bincount(y, down_down, levels)[1:]
        neighbours = np.diag(np.bincount(y, up_down, levels)[1:-1], 1)
        return Derivatives(
            float(kernel.sum()),
            down - up,
            np.maximum(up_up + down_down - 2 * up_down, 0),
            _by_threshold(y, levels, -down, up),
            _by_threshold(y, levels, up_down - down_down, up_down - up_up),
            np.diag(own) - neighbours - neighbours.T,
        )

    def start(self) -> tuple[float, Floats]:
        counts = np.bincount(self.y, self.sample.weights)
        return 0.0, self.latent.quantile(np.cumsum(counts)[:-1] / counts.sum())

    def loglik(self, kernel: float) -> float:
        return kernel


def _by_threshold(y: np.ndarray, levels: int, at_lower: Floats, at_upper: Floats) -> Floats:
    """Rows × thresholds, with each row's two values under the thresholds around its level."""
    rows = len(y)
    cells = np.zeros((levels + 1) * rows)
    lower = y * rows + np.arange(rows)
    cells[lower] = at_lower
    cells[lower + rows] = at_upper
    return cells[rows:-rows].reshape(levels - 1, rows).T
