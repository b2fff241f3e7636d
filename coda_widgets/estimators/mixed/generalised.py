"""A logit or Poisson model with a random intercept, as R's glmer fits it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...arrays import Floats, inverse_root
from ...design.columns import Columns
from ...inference import Reference
from ...inference.methods import Textbook, is_accurate
from ..fit import Fit
from ..fitted import ModelTest
from ..likelihoods import Likelihood
from ..newton import Point, maximise
from .few_groups import FEW_GROUPS, FewGroups
from .fit import MixedFit
from .quadrature import Cumulant, Marginal
from .refusals import require_enough_groups, varying_within
from .working import GroupedColumns, GroupScores

_LEAST_SIGMA = 1e-5  # below this it is zero, but for the search's tolerance
_LEAST_START = 0.3  # at zero, the slope in σ is zero too
_ROUGH = 1e-3
_PRECISION = 1e-7
_MOST_STEPS = 200


class _ByRowAndGroup(NamedTuple):
    row_scores: Floats
    row_weights: Floats
    sigma_scores: Floats
    modes: Floats


@dataclass(frozen=True, eq=False)
class GeneralisedFit(MixedFit):
    """The maximum of the likelihood with the intercepts integrated out."""

    problem: Marginal
    point: Point

    @property
    def coefficients(self) -> Floats:
        return self.point.parameters[:-1]

    @property
    def _sigma(self) -> float:
        sigma = float(self.point.parameters[-1])
        return sigma if abs(sigma) > _LEAST_SIGMA else 0.0

    @property
    def kernel(self) -> float:
        return self.point.kernel

    @cached_property
    def loglik(self) -> float:
        return self.problem.likelihood.loglik(self.kernel)

    @property
    def n_params(self) -> int:
        return self.n_coefficients + 1

    @property
    def has_latent_scale(self) -> bool:
        return self.problem.likelihood.has_latent_scale

    @cached_property
    def inflation(self) -> float:
        return self.given_intercepts.inflation

    def is_near_separation(self, baseline: Self) -> bool:
        return self.given_intercepts.is_near_separation(baseline.given_intercepts)

    @property
    def is_rough(self) -> bool:
        """Whether more points of quadrature might change the estimates by some percent."""
        return self.problem.summed(self.point.parameters)[1] > _ROUGH

    @cached_property
    def _found(self) -> _ByRowAndGroup:
        by_row, by_group = np.empty((2, len(self.sample))), []
        for rows, found in self.problem.integrated(self.point.parameters):
            by_row[:, rows] = found.row_scores, np.maximum(found.row_weights, 1e-300)
            by_group.append((found.sigma_scores, found.modes))
        return _ByRowAndGroup(*by_row, *np.hstack(by_group))

    @cached_property
    def intercepts(self) -> Floats:
        return self._sigma * self._found.modes

    @cached_property
    def drawn_intercepts(self) -> Floats:
        """The likeliest intercepts lie too near their rows. Drawn ones are like the true ones."""
        draws = np.random.default_rng(0).standard_normal(len(self.intercepts))
        return self.intercepts + self.intercept_errors * draws

    @cached_property
    def conditional(self) -> Fit:
        return self.given(self.drawn_intercepts)

    @cached_property
    def scores(self) -> GroupScores:
        found, grouping, curvature = self._found, self.sample.grouping, self.point.curvature
        grouped = GroupedColumns.of(self.columns, grouping, found.row_weights)
        following = curvature[-1, :-1] / curvature[-1, -1]
        profiled = curvature[:-1, :-1] - np.outer(following, curvature[-1, :-1])
        working = inverse_root(grouped.scatter.information(self._sigma**2))
        spreads, axes = np.linalg.eigh(working.T @ profiled @ working)
        root = working @ (axes / np.sqrt(spreads)) @ axes.T
        return GroupScores(
            grouped,
            self.clusters,
            self._sigma**2,
            found.row_scores,
            root,
            turn=working @ np.linalg.inv(root),
            shared=np.outer(found.sigma_scores / grouping.sizes, following),
            given_intercepts=self.given_intercepts.scores,
        )

    @property
    def textbook(self) -> Textbook:
        return Textbook(Reference())

    @cached_property
    def few_groups(self) -> FewGroups:
        """Kenward and Roger's, on the working model, once the bias of ML's variance is undone."""
        scores = self.scores
        scatter, ratio = scores.grouped.scatter.condensed(), scores.ratio
        for _ in range(_MOST_STEPS):
            root = inverse_root(scatter.information(ratio))
            bends = scatter.bends(ratio, root)
            step = scores.ratio + np.trace(bends.first) / bends.curvature - ratio
            if abs(step) <= 1e-3 * ratio:
                break
            ratio += step
        method = FewGroups.kenward_roger(FEW_GROUPS, bends, None)
        growth = np.linalg.solve(inverse_root(scatter.information(scores.ratio)), root)
        return replace(
            method.grown(growth.astype(float)),
            inflation=self.inflation,
            exaggeration=self.inflation if self.has_latent_scale else 1.0,
        )

    def corrected_test(
        self, inner: Self, tested: Floats, usual: ModelTest, dimensions: int
    ) -> tuple[float, str] | None:
        """Bartlett's factor, as a linear model with the same leverages would have it."""
        axes = self.few_groups.axes(self.tested(tested).root)
        df = self.few_groups.df(axes)
        factor = float(np.mean(self.few_groups.widenings(axes) * df / (df - 0.5)))
        factor *= (self.inflation + inner.inflation) / 2
        if is_accurate(factor, len(tested)):
            return None
        return usual.reference.joint_p_value(usual.chi_square / factor, dimensions), FEW_GROUPS

    def on(self, columns: Columns) -> Self:
        return replace(self, problem=replace(self.problem, columns=columns))


def fit_generalised(
    cumulant: Cumulant,
    likelihood: Likelihood,
    columns: Columns,
    inner: GeneralisedFit | None,
    tick: Callable[[], None],
) -> GeneralisedFit:
    """Fit a model, starting from `inner`, the fit of its leading columns."""
    grouping = likelihood.sample.grouping
    _, within = varying_within(GroupedColumns.of(columns, grouping).scatter.within, len(columns))
    require_enough_groups(len(grouping), columns.width - len(within))
    start = np.zeros(columns.width + 1)
    if inner is None:
        start[0], start[-1] = likelihood.start()[0] * columns.leading[0, 0], 1.0
    else:
        start[: inner.n_coefficients] = inner.coefficients
        start[-1] = max(abs(inner.point.parameters[-1]), _LEAST_START)
    problem = Marginal(likelihood, columns, grouping=grouping, cumulant=cumulant)
    return GeneralisedFit(problem, maximise(problem, start, tick, _PRECISION))
