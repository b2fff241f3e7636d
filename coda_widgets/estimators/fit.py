"""A likelihood that sums over rows, at its maximum."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Floats
from ..data.sample import Sample
from ..design.columns import Columns
from ..inference import Estimates
from ..inference.methods import Method, Overfitted, is_accurate
from ..inference.profile import Profile
from .fit_scores import FitScores
from .fitted import Fitted
from .likelihoods import Likelihood, deviance
from .newton import Point, Problem, maximise, rough_maximum

_NEAR_SEPARATION = 0.5  # the share of the rows' curvature that the fit has left
_MOST_PROFILED_PARAMETERS = 20
_MOST_PROFILED_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Fit(Fitted):
    """A maximised likelihood, and the measures of fit that follow from it."""

    problem: Problem
    point: Point

    @classmethod
    def of(cls, fit: Fitted) -> Self:
        """For checks that only an estimator of this kind asks for."""
        assert isinstance(fit, cls)
        return fit

    @property
    def likelihood(self) -> Likelihood:
        return self.problem.likelihood

    @property
    def sample(self) -> Sample:
        return self.likelihood.sample

    @property
    def columns(self) -> Columns:
        return self.problem.columns.with_constant

    @property
    def y(self) -> Floats:
        return self.likelihood.y

    @property
    def kernel(self) -> float:
        return self.point.kernel

    @property
    def has_intercept(self) -> bool:
        return self.likelihood.has_intercept

    @property
    def is_least_squares(self) -> bool:
        return self.likelihood.quadratic

    @property
    def has_latent_scale(self) -> bool:
        return self.likelihood.has_latent_scale

    @property
    def extras(self) -> Floats:
        """Centred thresholds, or ln θ, or nothing."""
        return self.point.parameters[self.problem.columns.width :]

    @cached_property
    def loglik(self) -> float:
        return self.likelihood.loglik(self.point.kernel)

    @property
    def n_coefficients(self) -> int:
        thresholds = 0 if self.likelihood.has_intercept else len(self.extras)
        return self.problem.columns.width + thresholds

    @property
    def n_params(self) -> int:
        """The count in AIC and BIC, which includes a dispersion or θ."""
        has_scale = self.likelihood.has_dispersion or self.theta is not None
        return self.n_coefficients + has_scale

    @property
    def theta(self) -> float | None:
        return self.likelihood.theta(self.extras)

    @property
    def deviance(self) -> float | None:
        return deviance(self.point.kernel) if self.likelihood.has_dispersion else None

    def linear_predictor(self) -> Floats:
        return self.problem.predictor(self.point.parameters) - self._hidden_intercept

    @property
    def thresholds(self) -> Floats:
        """An ordinal fit's cut points on the scale of `linear_predictor`."""
        return self.extras - self._hidden_intercept

    @property
    def _hidden_intercept(self) -> float:
        """What centring an ordinal model's columns added to its predictor and its thresholds."""
        if self.likelihood.has_intercept:
            return 0.0
        columns = self.problem.columns
        return float(columns.to_features[0] @ self.point.parameters[: columns.width])

    @cached_property
    def pearson_ratio(self) -> float:
        """Pearson's χ² per residual degree of freedom."""
        if self.likelihood.quadratic:
            return deviance(self.point.kernel) / self.df_resid
        total = 0.0
        for _, terms in self.problem.blocks(self.point.parameters, expected=True):
            total += float((terms.score**2 / np.maximum(terms.curvature, 1e-300)).sum())
        return total / self.df_resid

    @property
    def dispersion(self) -> float:
        return self.pearson_ratio if self.likelihood.has_dispersion else 1.0

    @cached_property
    def scores(self) -> FitScores:
        """Under the observed curvature, which does not rest on the family's variance."""
        return FitScores(self.problem, self.point, self.n_coefficients, expected=False)

    @cached_property
    def expected_scores(self) -> FitScores:
        return self.scores if self.likelihood.canonical else replace(self.scores, expected=True)

    def derivatives(self, rows: Any) -> tuple[Floats, Floats]:
        terms = self.problem.terms(self.point.parameters, rows, expected=True)
        return terms.score, terms.curvature

    @cached_property
    def inflation(self) -> float:
        if not (roughness := self.likelihood.roughness(self.extras, self.dispersion)):
            return 1.0
        return (1 - min(self.scores.averages.leverage, 0.99)) ** -roughness

    def is_near_separation(self, baseline: Self) -> bool:
        if not self.has_latent_scale or is_accurate(self.inflation, 1):
            return False
        left, at_first = (each.scores.averages.curvature for each in (self, baseline))
        return left < _NEAR_SEPARATION * at_first

    def profile(self, overfitted: Overfitted) -> Method:
        size = self.n_coefficients
        if size > _MOST_PROFILED_PARAMETERS or size * len(self.scores) > _MOST_PROFILED_CELLS:
            return overfitted
        to_constraints = np.linalg.inv(self.information_root).astype(float)
        return Profile(self.problem.evaluate, self.point, to_constraints, overfitted)

    def on(self, columns: Columns) -> Self:
        own = columns if self.likelihood.has_intercept else columns.without_constant()
        return replace(self, problem=Problem(self.likelihood, own))

    def over_features(self, root: Floats) -> Estimates:
        to_features = self.problem.columns.to_features
        own = Estimates(self.point.parameters[: self.n_coefficients], root)
        if self.likelihood.has_intercept:
            return own.combine(to_features)
        # Centring the columns made an intercept, which belongs in the thresholds.
        (features, width), thresholds = to_features.shape, len(self.extras)
        weights = np.zeros((features + thresholds, width + thresholds))
        weights[1:features, :width] = to_features[1:]
        weights[features:, :width] = -to_features[0]
        weights[features:, width:] = np.eye(thresholds)
        return own.combine(weights)


def fit_model(
    likelihood: Likelihood, columns: Columns, inner: Fit | None, tick: Callable[[], None]
) -> Fit:
    """Fit a model, starting from `inner`, the fit of its leading columns."""
    problem, coefficients, extras = starting_point(likelihood, columns, inner)
    start = rough_maximum(problem, np.append(coefficients, extras))
    return Fit(problem, maximise(problem, start, tick))


def starting_point(
    likelihood: Likelihood, columns: Columns, inner: Fit | None
) -> tuple[Problem, Floats, Floats]:
    """The problem, and the coefficients and extras from which to search."""
    problem = Problem(
        likelihood, columns if likelihood.has_intercept else columns.without_constant()
    )
    width = problem.columns.width
    coefficients = np.zeros(width)
    intercept, extras = likelihood.start() if inner is None else (0.0, inner.extras)
    if likelihood.quadratic:
        coefficients = columns.project(likelihood.y) / len(columns)
    elif inner is not None:
        known = inner.problem.columns.width
        coefficients[:known] = inner.point.parameters[:known]
    elif likelihood.has_intercept:
        coefficients[0] = intercept * columns.leading[0, 0]  # the constant is 1 or −1
    return problem, coefficients, extras
