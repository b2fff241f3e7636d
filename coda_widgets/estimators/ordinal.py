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
    """The probability between two points."""
    return _from_tails(lower, upper, latent.tail_terms(lower)[0], latent.tail_terms(upper)[0])


def _from_tails(lower: Floats, upper: Floats, lower_tail: Floats, upper_tail: Floats) -> Floats:
    """Taken from the nearer tails, so that no digits cancel."""
    straddles = np.signbit(lower) & ~np.signbit(upper)
    return np.copysign(lower_tail, lower) - np.copysign(upper_tail, upper) + straddles


class Ordinal(Likelihood):
    """`y` holds level codes 0, 1, …; the extras are the thresholds, which replace the intercept."""

    has_intercept = False
    has_latent_scale = True

    def __init__(self, y: np.ndarray, sample: Sample, latent: Latent) -> None:
        super().__init__(y, sample)
        self.latent = latent

    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        y, cuts = self.y[rows], padded(extras)
        lower, upper = cuts[y] - eta, cuts[1:][y] - eta
        lower_tail, lower_density, lower_slope = self.latent.tail_terms(lower)
        upper_tail, upper_density, upper_slope = self.latent.tail_terms(upper)
        probability = _from_tails(lower, upper, lower_tail, upper_tail)
        up, down = upper_density / probability, lower_density / probability
        kernel, up, down, up_up, down_down, up_down = self.weighted(
            rows,
            np.log(probability),
            up,
            down,
            up * (up - upper_slope),
            down * (down + lower_slope),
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
