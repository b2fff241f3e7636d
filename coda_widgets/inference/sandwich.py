"""Variances that rest on the scores alone, corrected for each row's or cluster's leverage."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from .estimates import Estimates, invertible_root
from .reference import Reference
from .units import ALONE, Units

# A unit whose leverage has this many times the usual odds is treated as by the jackknife.
_DOMINANT = 6.0
_NEGLIGIBLE = 0.01  # a share of a variance
# The degrees of freedom for each dimension, below which Wald's joint statistic cannot be trusted.
_LEAST_DF_OF_CLUSTERS, _LEAST_DF_OF_ROWS = 2, 6
# CR2 is too narrow if the largest cluster is this many times the average, or leverages this high.
_LOPSIDED = 3.0
_HIGH_LEVERAGE = 0.3
_MANY_DIMENSIONS = 10


def suits_cr2(sizes: np.ndarray, units: Units) -> bool:
    """Whether clusters with these numbers of rows are alike enough to need no jackknife."""
    return bool(sizes.max() <= _LOPSIDED * sizes.mean() and units.mean_leverage < _HIGH_LEVERAGE)


@dataclass(frozen=True, eq=False)
class Sandwich:
    """`power` is that of the correction for leverage, for all axes of the units or for each."""

    units: Units
    power: Floats | float

    @classmethod
    def unbiased(cls, units: Units) -> "Sandwich":
        """CR2, which for rows is HC2: exact on average if the errors are independent and alike."""
        return cls(units, 0.5)

    @classmethod
    def guarded(cls, units: Units) -> "Sandwich":
        """CR2 for ordinary units, rising to the jackknife for those that dominate the fit.

        Such a unit's residual hides its own error, which may be much the largest.
        """
        leverages = np.minimum(units.leverages, ALONE)
        largest = leverages.max(axis=1)
        usual = np.average(largest, weights=units.counts * (largest < ALONE) + 1e-300)
        odds = leverages / (1 - leverages) * (1 - usual) / max(usual, 1e-300)
        heaviness = units.variances / np.average(units.variances, weights=units.counts)
        power = odds * heaviness[:, None] / _DOMINANT
        if units.are_clusters:
            power = np.maximum(power, 0.5 + leverages)
        return cls(units.with_seen_kurtosis(), np.clip(power, 0.5, 1))

    @cached_property
    def scores(self) -> Floats:
        return self.units.corrected_scores(self.power)

    @cached_property
    def covariance(self) -> Floats:
        """In coordinates where the curvature is the identity."""
        return self.units.corrected_meat(self.scores)

    def from_root(self, root: Floats) -> Floats:
        """What turns rows of this root of the parameters' covariance into directions here."""
        return np.linalg.solve(root, self.units.root).astype(float)

    def errors(self, directions: Floats) -> Floats:
        """The standard error of each direction: infinite if it rests on a unit with no residual."""
        variances = np.einsum("ij,ij->i", directions @ self.covariance, directions)
        errors = np.sqrt(np.maximum(variances, 0))
        return np.where(self.units.rests_on_one(directions) > _NEGLIGIBLE, np.inf, errors)


@dataclass(frozen=True, eq=False)
class JointTest:
    """Several estimates at once under a sandwich. `space` is an orthonormal basis of them."""

    sandwich: Sandwich
    space: Floats
    values: Floats  # in that basis

    @classmethod
    def of(cls, sandwich: Sandwich, estimates: Estimates) -> "JointTest":
        """`estimates` have their root in the sandwich's coordinates."""
        space, triangle = np.linalg.qr(estimates.root.T)
        return cls(sandwich, space.T, np.linalg.solve(triangle.T, estimates.values))

    def p_value(self, gain: float, dimensions: int, *, pooled: bool = False) -> float:
        """From Wald's statistic if it can be trusted, unless `pooled`; else from the `gain`.

        That is twice the rise in the log-likelihood, or in least squares the sum of squares.
        """
        if self.rests_on_one:
            return 1.0
        if pooled or (hotelling := self.hotelling(dimensions)) is None:
            variance = self.mean_variance + self._hidden_variance
            return float(self.pooled.joint_p_value(gain / variance, dimensions))
        return float(hotelling.joint_p_value(self.chi_square, dimensions))

    @property
    def size(self) -> int:
        """The number of estimates."""
        return len(self.space)

    @property
    def chi_square(self) -> float:
        """Wald's statistic."""
        return Estimates(self.values, invertible_root(self.covariance)).wald()

    @property
    def df(self) -> float:
        """Of the whole covariance."""
        return self._dfs[0]

    @property
    def mean_variance(self) -> float:
        return max(float(np.trace(self.covariance)) / self.size, 1e-300)

    @property
    def rests_on_one(self) -> bool:
        """Whether some of the estimates are those of a single unit, which leaves no residual."""
        return bool(self.sandwich.units.rests_on_one(self.space).sum() > _NEGLIGIBLE)

    @property
    def largest_share(self) -> float:
        """How much of the variance comes from the unit that gives the most."""
        return float(self.unit_variances.max() / (self.mean_variance * self.size))

    @property
    def deciding_unit(self) -> int | None:
        """The position of the unit that the estimates rest on most, if positions are known."""
        units = self.sandwich.units
        if units.positions is None:
            return None
        weights = self.unit_variances
        if self.rests_on_one:
            is_alone = units.leverages >= ALONE
            weights = (np.square(units.axes @ self.space.T).sum(axis=2) * is_alone).sum(axis=1)
        return int(units.positions[weights.argmax()])

    def hotelling(self, dimensions: int) -> Reference | None:
        """The distribution of Wald's statistic, if there are units enough to trust it."""
        least = _LEAST_DF_OF_CLUSTERS if self.sandwich.units.are_clusters else _LEAST_DF_OF_ROWS
        is_trusted = dimensions == 1 or self.df >= least * dimensions
        return Reference(self.df, hotelling=True) if is_trusted else None

    @cached_property
    def pooled(self) -> Reference:
        """The distribution of a sum of squares over the mean variance (Rao and Scott 1984)."""
        # Without each unit's product with itself, which would make any covariance look uneven.
        own = float(self.sandwich.units.counts @ self.unit_variances**2)
        squares = max(float(np.square(self.covariance).sum()) - own, 1e-300)
        size, (of_covariance, of_trace) = self.size, self._dfs
        counted = float(np.clip((np.trace(self.covariance) ** 2 - own) / squares, 1, size))
        return Reference(min(of_trace, counted * of_covariance), evenness=counted / size)

    @property
    def _hidden_variance(self) -> float:
        """What `mean_variance` lacks if the noisiest rows have more leverage than the others.

        A row's error spreads over all residuals, and is then corrected by their leverage and not
        its own. Among dozens of dimensions, that small bias decides the test.
        """
        units = self.sandwich.units
        if units.are_clusters or len(self.space) < _MANY_DIMENSIONS:
            return 0.0
        leverages = np.minimum(units.leverages[:, 0], ALONE)
        is_ordinary = np.broadcast_to(self.sandwich.power, units.leverages.shape)[:, 0] <= 0.5
        counts, odds = units.counts * is_ordinary, leverages / (1 - leverages)
        usual = np.average(odds, weights=counts * leverages + 1e-300)
        variances = self.unit_variances / len(self.space)
        # A row gets the jackknife's further correction as far as the variance is its own.
        jackknifed = counts @ (odds * variances**2) / self.mean_variance
        return max(float((counts * (odds - usual)) @ variances), 0.0) + float(jackknifed)

    @cached_property
    def covariance(self) -> Floats:
        return self.space @ self.sandwich.covariance @ self.space.T

    @cached_property
    def unit_variances(self) -> Floats:
        return np.square(self.sandwich.scores @ self.space.T).sum(axis=1)

    @cached_property
    def _dfs(self) -> tuple[float, float]:
        if len(self.space) > 1:
            return self.sandwich.units.joint_df(self.space)
        df = float(self.sandwich.units.df(self.space)[0])
        return df, df
