"""The distribution of a row's response, given its group's intercept."""

from copy import copy
from typing import Any

import numpy as np

from ...arrays import Floats
from ..distribution import Distribution
from ..scales import Scale
from .fit import MixedFit
from .generalised import GeneralisedFit


class NormalGivenIntercept(Distribution):
    """Its variance is what the estimated intercept leaves in the residual."""

    discrete = False

    def __init__(self, fit: MixedFit, scale: Scale, eta: Floats, rows: Any) -> None:
        super().__init__(fit, scale, eta, rows)
        self.eta = self.eta + fit.intercepts[fit.sample.grouping.codes[rows]]
        self._left = fit.scores.left_by_intercept(rows)

    @property
    def variance(self) -> Floats:
        return self._left

    @property
    def deviance(self) -> Floats:
        return (self.observed - self.eta) ** 2

    def normal_scores(self, uniform: Floats) -> Floats:
        return (self.observed - self.eta) / np.sqrt(self.variance * self.fit.dispersion)


class GivenIntercept(Distribution):
    """Of events or counts, whose family gives them the distribution `plain` in a typical group.

    Quantile residuals and the chance of a zero take the drawn intercept, the rest the likeliest.
    """

    def __init__(self, fit: GeneralisedFit, plain: Distribution) -> None:
        codes = fit.sample.grouping.codes[plain.rows]
        self._likeliest, self._drawn = copy(plain), copy(plain)
        self._likeliest.eta = plain.eta + fit.intercepts[codes]
        self._drawn.eta = plain.eta + fit.drawn_intercepts[codes]
        self.fit, self.scale, self.rows = fit, plain.scale, plain.rows
        self.eta, self.observed = self._likeliest.eta, plain.observed
        self._left = fit.scores.left_by_intercept(plain.rows)

    @property
    def variance(self) -> Floats:
        return self._likeliest.variance * self._left

    @property
    def deviance(self) -> Floats:
        return self._likeliest.deviance

    @property
    def zero_probability(self) -> Floats:
        return self._drawn.zero_probability

    def normal_scores(self, uniform: Floats) -> Floats:
        return self._drawn.normal_scores(uniform)
