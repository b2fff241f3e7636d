"""A linear model's likelihood, as a function of the ratio of its two variances alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, inverse_root
from .scatter import Bends, Scatter

_GRID_FACTOR = 3.0
_MOST_STEPS = 100
_PRECISION = 1e-9


@dataclass(frozen=True, eq=False)
class Profile:
    """The best coefficients and residual variance at one ratio.

    The response is the last column of `scatter`. `restricted` is REML.
    """

    scatter: Scatter
    restricted: bool
    ratio: float

    @cached_property
    def _root(self) -> Floats:
        return inverse_root(self.scatter.information(self.ratio))

    @property
    def root(self) -> Floats:
        """A root of the coefficients' inverse information, for a residual variance of 1."""
        return self._root[:-1, :-1]

    @property
    def coefficients(self) -> Floats:
        return -self._root[:-1, -1] / self._root[-1, -1]

    @property
    def df(self) -> float:
        return self.scatter.rows - (len(self.root) if self.restricted else 0)

    @property
    def residual_variance(self) -> float:
        return float(self._root[-1, -1] ** -2 / self.df)

    @property
    def total_variance(self) -> float:
        """Of the residuals and the intercepts."""
        return self.residual_variance * (1 + self.ratio)

    @property
    def deviance(self) -> float:
        """Minus twice the log-likelihood."""
        value = self.df * (np.log(2 * np.pi * self.residual_variance) + 1)
        if self.restricted:
            value -= 2 * np.log(np.diag(self.root)).sum()
        return float(value + self.scatter.log_determinant(self.ratio))

    @cached_property
    def _bends(self) -> Bends:
        return self.scatter.bends(self.ratio, self._root)

    @property
    def bends(self) -> Bends:
        """Of the coefficients' information."""
        both = self._bends
        return both._replace(first=both.first[:-1, :-1], second=both.second[:-1, :-1])

    @cached_property
    def derivatives(self) -> tuple[float, Floats]:
        """The deviance's slope in the ratio, and its Hessian in that and ln residual variance."""
        first, second, slope, curvature = self._bends
        if self.restricted:
            slope, curvature = self.bends.restricted()
        fall = self.df * first[-1, -1]
        bend = 2 * self.df * (second[-1, -1] - first[-1, :-1] @ first[-1, :-1])
        return float(slope - fall), np.array([[bend - curvature, fall], [fall, self.df]])


def best_ratio(scatter: Scatter, restricted: bool, largest: float) -> Profile:
    """The highest of the likelihood's peaks from 0 to `largest`.

    There can be two, if the slopes within groups differ from those between them.
    """
    least = 0.03 / scatter.sizes.max()
    steps = max(int(np.log(max(largest, least) / least) / np.log(_GRID_FACTOR)), 0) + 2
    grid = np.append(0, least * _GRID_FACTOR ** np.arange(steps))
    deviances = np.pad(_deviances(scatter, restricted, grid), 1, constant_values=np.inf)
    is_lowest = (deviances[1:-1] <= deviances[:-2]) & (deviances[1:-1] < deviances[2:])
    ends = np.concatenate([[0], grid, grid[-1:]])
    peaks = [
        _climb(Profile(scatter, restricted, float(grid[i])), ends[i], ends[i + 2])
        for i in np.flatnonzero(is_lowest)
    ]
    return min(peaks, key=lambda peak: peak.deviance)


def _deviances(scatter: Scatter, restricted: bool, ratios: Floats) -> Floats:
    """`Profile.deviance` up to a constant, for all ratios at once."""
    triangles = np.linalg.cholesky(np.stack([scatter.information(each) for each in ratios]))
    logs = 2 * np.log(np.diagonal(triangles, axis1=1, axis2=2))
    found = scatter.rows * logs[:, -1] + np.log1p(np.outer(ratios, scatter.sizes)) @ scatter.counts
    return found + (logs[:, :-1] - logs[:, -1:]).sum(axis=1) if restricted else found


def _climb(profile: Profile, low: float, high: float) -> Profile:
    """Newton's method, which halves the bracket where a step would leave it."""
    for _ in range(_MOST_STEPS):
        ratio, (slope, hessian) = profile.ratio, profile.derivatives
        low, high = (low, ratio) if slope >= 0 else (ratio, high)
        curvature = hessian[0, 0] - hessian[0, 1] ** 2 / hessian[1, 1]
        step = -slope / curvature if curvature > 0 else np.inf
        if min(abs(step), high - low) <= _PRECISION * ratio:
            break
        following = ratio + step if low < ratio + step < high else (low + high) / 2
        profile = Profile(profile.scatter, profile.restricted, float(following))
    return profile
