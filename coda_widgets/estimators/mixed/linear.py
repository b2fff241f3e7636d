"""A linear model with a random intercept, as R's lmerTest fits and tests it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...arrays import Floats
from ...design.columns import Columns
from ...inference import Reference
from ...inference.methods import TOLERATED_RATE
from ..fitted import ModelTest
from ..likelihoods import Likelihood
from ..newton import Problem
from .few_groups import KENWARD_ROGER, FewGroups, pooled_df
from .fit import MixedFit
from .ratio_search import Profile, best_ratio
from .refusals import nothing_left_within, require_enough_groups, varying_within
from .scatter import Scatter
from .working import GroupedColumns, GroupScores

_ROUNDING = 1e-11  # the share of a sum of squares


@dataclass(frozen=True, eq=False)
class LinearFit(MixedFit):
    """Estimates and tests are REML's, and the likelihood is ML's. Each is found when first read."""

    problem: Problem

    @cached_property
    def _grouped(self) -> GroupedColumns:
        return GroupedColumns.of(self.columns, self.sample.grouping)

    @cached_property
    def _plain(self) -> Floats:
        """The coefficients of least squares. Working from their residuals keeps digits."""
        return self.columns.project(self.y) / len(self.y)

    @cached_property
    def _scatter(self) -> Scatter:
        grouped, residuals = self._grouped, self.y - self.columns.times(self._plain)
        cross = self.columns.project(residuals)
        squares = max(float(residuals @ residuals), 1e-280)
        products = np.block([[grouped.products, cross[:, None]], [cross, squares]])
        means = np.column_stack([grouped.means, grouped.grouping.means(residuals)])
        return Scatter.of(products, means, grouped.sizes).condensed()

    @cached_property
    def _largest_ratio(self) -> float:
        """Well beyond what the groups' means vary, about the best fit within groups."""
        scatter, groups = self._scatter, len(self.sample.grouping)
        axes, squares = varying_within(scatter.within[:-1, :-1], scatter.rows)
        require_enough_groups(groups, self.n_coefficients - len(squares))
        combination = np.append(-axes @ (scatter.within[-1, :-1] @ axes / squares), 1)
        left = combination @ scatter.within @ combination
        df = scatter.rows - groups - len(squares)
        if df <= 0 or left <= _ROUNDING * scatter.information(0)[-1, -1]:
            raise nothing_left_within()
        return float(10 * np.square(scatter.means @ combination).sum() / (left / df))

    @cached_property
    def _reml(self) -> Profile:
        return best_ratio(self._scatter, True, self._largest_ratio)

    @cached_property
    def _ml(self) -> Profile:
        return best_ratio(self._scatter, False, self._largest_ratio)

    @cached_property
    def coefficients(self) -> Floats:
        return self._plain + self._reml.coefficients

    @property
    def loglik(self) -> float:
        return -self._ml.deviance / 2

    @property
    def kernel(self) -> float:
        return self.loglik

    @property
    def n_params(self) -> int:
        return self.n_coefficients + 2

    @property
    def is_least_squares(self) -> bool:
        return True

    @property
    def dispersion(self) -> float:
        return self._reml.residual_variance

    @property
    def deviance(self) -> float:
        """What the predictors leave of the variance, between groups and within, over all rows."""
        return self._reml.df * self._reml.total_variance

    def r2(self, baseline: Self) -> tuple[float, float]:
        """The fall in the sum of both variances (Snijders and Bosker 1994): ML's, then REML's."""
        left = [
            own.total_variance / first.total_variance
            for own, first in [(self._ml, baseline._ml), (self._reml, baseline._reml)]
        ]
        return 1 - left[0], 1 - left[1]

    @cached_property
    def intercepts(self) -> Floats:
        grouped = self._grouped
        means = grouped.grouping.means(self.y) - grouped.means @ self.coefficients
        return means * (1 - 1 / (1 + self._reml.ratio * grouped.sizes))

    @property
    def information_root(self) -> Floats:
        return self._reml.root

    @cached_property
    def scores(self) -> GroupScores:
        residuals = self.y - self.linear_predictor() - self.intercepts[self.sample.grouping.codes]
        return GroupScores(
            self._grouped, self.clusters, self._reml.ratio, residuals, self._reml.root
        )

    @cached_property
    def textbook(self) -> FewGroups:
        reml = self._reml
        return FewGroups.satterthwaite(reml.bends, reml.derivatives[1], reml.ratio == 0)

    @property
    def ratio_variance(self) -> float:
        """Of the estimated ratio of the two variances; NaN where that is zero."""
        return float(2 * self.textbook.wobble[0, 0]) or np.nan

    @cached_property
    def few_groups(self) -> FewGroups:
        return FewGroups.kenward_roger(KENWARD_ROGER, self._reml.bends, self._reml.df)

    def gain(self, inner: Self, tested: Floats) -> float:
        return self.tested(tested).wald()

    def test(self, inner: Self, tested: Floats) -> ModelTest:
        principal = np.linalg.svd(self.tested(tested).root, full_matrices=False)[2]
        reference = Reference(pooled_df(self.textbook.df(principal)))
        return ModelTest(self.gain(inner, tested) / self.dispersion, reference, "F")

    def corrected_test(
        self, inner: Self, tested: Floats, usual: ModelTest, dimensions: int
    ) -> tuple[float, str] | None:
        if self.few_groups.is_ample(dimensions):
            return None
        axes = self.few_groups.axes(self.tested(tested).root)
        reference = Reference(pooled_df(self.few_groups.df(axes)))
        widening = float(self.few_groups.widenings(axes).mean())
        critical = usual.reference.scheffe(0.95, dimensions) ** 2
        if reference.joint_p_value(critical / widening, dimensions) <= TOLERATED_RATE:
            return None
        return reference.joint_p_value(usual.chi_square / widening, dimensions), KENWARD_ROGER

    def on(self, columns: Columns) -> Self:
        return replace(self, problem=Problem(self.problem.likelihood, columns))


def fit_linear(
    likelihood: Likelihood, columns: Columns, inner: Any, tick: Callable[[], None]
) -> LinearFit:
    tick()
    return LinearFit(Problem(likelihood, columns))
