"""P-values and intervals that allow for the variance between groups being only an estimate.

An effect within groups hardly rests on that variance, and one between groups wholly. So each
combination of the coefficients has degrees of freedom of its own. Directions are rows of a root
of the coefficients' covariance.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...arrays import Floats
from ...inference import Estimates, Reference
from ...inference.methods import TOLERATED_RATE, Assessment, Method, Overfitted
from .scatter import Bends

KENWARD_ROGER, FEW_GROUPS = "Kenward–Roger-type", "corrected for few groups"
_MOST_DF = 1e10
_AMPLE_DF = 100  # for each dimension of a test


@dataclass(frozen=True, eq=False)
class FewGroups:
    """A `Method`. The matrices are quadratic forms in a direction of length 1.

    `variance` is that at the best guess of the ratio, `slope` its rise with the ratio, and
    `widening` the variance that is used.
    `wobble` is half the covariance of the ratio and the log of the residual variance.
    `inflation` and `exaggeration` are those of `Overfitted`.
    """

    name: str
    variance: Floats
    slope: Floats
    wobble: Floats
    widening: Floats
    inflation: float = 1.0
    exaggeration: float = 1.0

    @classmethod
    def satterthwaite(cls, bends: Bends, hessian: Floats, is_zero: bool) -> Self:
        """As lmerTest, which takes a variance of zero as known. `hessian` is the deviance's."""
        wobble = (
            np.diag([0, 1 / hessian[1, 1]]) if is_zero else np.linalg.inv(hessian).astype(float)
        )
        same = np.eye(len(bends.first))
        return cls("", same, bends.first, wobble, same)

    @classmethod
    def kenward_roger(cls, name: str, bends: Bends, df: float | None) -> Self:
        """From REML's expected information. `df` is None without a residual variance."""
        cross, curvature = bends.restricted()
        if df is None:
            wobble = np.diag([1 / curvature, 0])
        else:
            wobble = np.linalg.inv([[curvature, cross], [cross, df]])
        added = 4 * wobble[0, 0] * (bends.second - bends.first @ bends.first)
        same = np.eye(len(added))
        return cls(name, same, bends.first, wobble, same + added)

    def grown(self, growth: Floats) -> Self:
        """For directions that `growth` takes to the coordinates of this one."""
        variance, slope, widening = (
            growth @ form @ growth.T for form in (self.variance, self.slope, self.widening)
        )
        return replace(self, variance=variance, slope=slope, widening=widening)

    def df(self, directions: Floats) -> Floats:
        variance = np.maximum(_along(self.variance, directions), 1e-300)
        slope, wobble = _along(self.slope, directions) / variance, self.wobble
        noise = wobble[0, 0] * slope**2 + 2 * wobble[0, 1] * slope + wobble[1, 1]
        return np.maximum(1 / np.maximum(noise, 1 / _MOST_DF), 1)

    def widenings(self, directions: Floats) -> Floats:
        """By how much each variance is multiplied, `inflation` aside."""
        return np.maximum(_along(self.widening, directions), 1)

    def axes(self, directions: Floats) -> Floats:
        """An orthonormal basis of the directions, from within groups to between them."""
        space = np.linalg.qr(directions.T)[0]
        return (space @ np.linalg.eigh(space.T @ self.slope @ space)[1]).T

    @cached_property
    def _all_axes(self) -> Floats:
        return self.axes(np.eye(len(self.slope)))

    @cached_property
    def _least_df(self) -> float:
        return float(self.df(self._all_axes).min())

    def is_ample(self, dimensions: int) -> bool:
        """Whether the groups are so many that no test of this size could need a correction."""
        return self._least_df >= _AMPLE_DF * dimensions

    def agrees_with(self, other: Method) -> bool:
        """Whether the other's 95% intervals hold their level, from within groups to between."""
        axes = self._all_axes
        margins = other.margin(Estimates(np.zeros(len(axes)), axes), 0.95)
        return bool(self.assess(Estimates(margins, axes), 0.95).p_value.max() <= TOLERATED_RATE)

    def assess(self, estimates: Estimates, confidence: float, dimensions: int = 0) -> Assessment:
        method, widened = self._for(estimates)
        return method.assess(widened, confidence, dimensions)

    def margin(self, estimates: Estimates, confidence: float) -> Floats:
        method, widened = self._for(estimates)
        return method.margin(widened, confidence)

    def _for(self, estimates: Estimates) -> tuple[Overfitted, Estimates]:
        root = estimates.root
        method = Overfitted(Reference(self.df(root)), self.inflation, self.exaggeration)
        return method, Estimates(estimates.values, root * np.sqrt(self.widenings(root))[:, None])


def pooled_df(dfs: Floats) -> float:
    """Of the F with the mean that independent squared t statistics have (Fai and Cornelius)."""
    if dfs.min() <= 2:
        return float(min(dfs.max(), 2))
    return float(2 + len(dfs) / (1 / (dfs - 2)).sum())


def _along(form: Floats, directions: Floats) -> Any:
    lengths = np.einsum("ij,ij->i", directions, directions)
    return np.einsum("ij,ij->i", directions @ form, directions) / np.maximum(lengths, 1e-300)
