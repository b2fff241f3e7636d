"""One model at its maximum, independent of any partition."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.sample import Sample
from ..design.columns import Columns
from ..inference import Estimates
from ..inference.sandwich import Sandwich
from ..inference.scores import Tally
from ..inference.units import Units
from .fit_scores import FitScores
from .likelihoods import Likelihood, deviance
from .newton import Point, Problem, maximise, rough_maximum


@dataclass(frozen=True, eq=False)
class Fit:
    """A maximised likelihood, and the measures of fit that follow from it."""

    problem: Problem
    point: Point
    cache: dict[str, Any] = field(default_factory=dict)  # what each kind of errors found

    @property
    def likelihood(self) -> Likelihood:
        return self.problem.likelihood

    @property
    def sample(self) -> Sample:
        return self.likelihood.sample

    @property
    def extras(self) -> Floats:
        """Centred thresholds, or ln θ, or nothing."""
        return self.point.parameters[self.problem.columns.width :]

    @cached_property
    def loglik(self) -> float:
        return self.likelihood.loglik(self.point.kernel)

    @property
    def n_coefficients(self) -> int:
        """Coefficients and thresholds."""
        thresholds = 0 if self.likelihood.has_intercept else len(self.extras)
        return self.problem.columns.width + thresholds

    @property
    def n_params(self) -> int:
        """The count in AIC and BIC, which includes a dispersion or θ."""
        has_scale = self.likelihood.has_dispersion or self.theta is not None
        return self.n_coefficients + has_scale

    @property
    def df_resid(self) -> int:
        return self.likelihood.sample.observations - self.n_coefficients

    @property
    def theta(self) -> float | None:
        """A negative binomial's θ: infinite if the counts are not overdispersed."""
        return self.likelihood.theta(self.extras)

    @property
    def deviance(self) -> float | None:
        return deviance(self.point.kernel) if self.likelihood.has_dispersion else None

    def linear_predictor(self) -> Floats:
        """Of every row, offset included, as `predict(scale="link")` gives it."""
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
    def _expected_scores(self) -> FitScores:
        return self.scores if self.likelihood.canonical else replace(self.scores, expected=True)

    @property
    def information_root(self) -> Floats:
        """A root of the inverse information of the coefficients and thresholds."""
        return self._expected_scores.root

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self.scores)

    @cached_property
    def robust(self) -> Sandwich:
        """The variance behind second opinions."""
        return Sandwich.guarded(self._units)

    @cached_property
    def _units(self) -> Units:
        return Units.of(self.scores, self.tally)

    @cached_property
    def cr2(self) -> Sandwich:
        if self.likelihood.canonical:
            return Sandwich.unbiased(self._units)
        return Sandwich.unbiased(Units.of(self._expected_scores, self.tally))

    @cached_property
    def inflation(self) -> float:
        """How much too small the model's variances are, for its having fitted noise."""
        if not (roughness := self.likelihood.roughness(self.extras, self.dispersion)):
            return 1.0
        return (1 - min(self.scores.averages.leverage, 0.99)) ** -roughness

    def on(self, columns: Columns) -> "Fit":
        """The same maximum, for equal columns that come from another design."""
        own = columns if self.likelihood.has_intercept else columns.without_constant()
        return Fit(Problem(self.likelihood, own), self.point)

    def over_features(self, root: Floats) -> Estimates:
        """The estimates for the features, then any thresholds, given their covariance's root."""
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
