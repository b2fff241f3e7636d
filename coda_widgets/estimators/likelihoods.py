"""Log-likelihoods of the generalised linear models, with their derivatives by row.

Constants and information follow R, so that AIC, BIC and standard errors agree with it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats
from ..data.sample import Sample
from .links import LOGISTIC, Latent

NO_EXTRAS = np.empty(0)


@dataclass
class Derivatives:
    """A block of rows' weighted log-likelihood, less its constant, and its derivatives.

    Extras are parameters beside the linear predictor η: thresholds, or ln θ.
    """

    kernel: float
    score: Floats  # ∂/∂η, by row
    curvature: Floats  # −∂²/∂η², by row
    extra_score: Floats | None = None  # rows × extras
    cross: Floats = field(default_factory=lambda: NO_EXTRAS)  # −∂²/∂η∂extra, rows × extras
    extra_curvature: Floats = field(default_factory=lambda: NO_EXTRAS)  # extras × extras


class Likelihood(ABC):
    """A family's likelihood for one response."""

    has_intercept = True
    has_dispersion = False
    has_latent_scale = False  # the response is a cut of an unseen number, as in a logit
    quadratic = False  # one Newton step reaches the maximum
    canonical = True  # expected and observed information are the same
    tolerance = 1e-9  # a change of η that is too small to matter

    def __init__(self, y: np.ndarray, sample: Sample) -> None:
        self.y = y
        self.sample = sample

    @abstractmethod
    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        """The terms of Newton's method for some rows."""

    @abstractmethod
    def start(self) -> tuple[float, Floats]:
        """The intercept and extras of a model without predictors, or a guess at them."""

    @abstractmethod
    def loglik(self, kernel: float) -> float:
        """The log-likelihood of all rows, from the sum of their kernels."""

    def information(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        """The terms behind standard errors."""
        return self.derivatives(rows, eta, extras)

    def count_variance(self, rows: Any, eta: Floats) -> Floats:
        """The variance of each case's count of events; infinite if it counts none."""
        return np.full(len(eta), np.inf)

    def roughness(self, extras: Floats, dispersion: float) -> float:
        """How much overfitting misleads: from 0, for least squares, to 1, for single events."""
        return 1.0

    def weighted(self, rows: Any, *terms: Floats) -> tuple[Floats, ...]:
        """Terms by row, times the rows' weights."""
        weights = self.sample.weights
        return terms if weights is None else tuple(weights[rows] * term for term in terms)

    def _terms(self, rows: Any, *terms: Floats) -> Derivatives:
        kernel, score, curvature = self.weighted(rows, *terms)
        return Derivatives(float(kernel.sum()), score, curvature)

    def _sum(self, values: Floats) -> float:
        return float(self.weighted(slice(None), values)[0].sum())

    def _mean(self) -> float:
        return float(np.average(self.y, weights=self.sample.weights))

    def _log_rate(self) -> float:
        offset = self.sample.offset
        exposure = np.ones(len(self.y)) if offset is None else np.exp(offset)
        return float(np.log(self._sum(self.y) / self._sum(exposure)))


class Gaussian(Likelihood):
    """Its kernel is minus half the residual sum of squares."""

    has_dispersion = True
    quadratic = True

    def __init__(self, y: np.ndarray, sample: Sample) -> None:
        super().__init__(y, sample)
        self.tolerance = 1e-10 * float(y.std()) + 1e-13 * abs(float(y[0]))

    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        residual = self.y[rows] - eta
        return self._terms(rows, -0.5 * residual**2, residual, np.ones(len(eta)))

    def roughness(self, extras: Floats, dispersion: float) -> float:
        return 0.0

    def start(self) -> tuple[float, Floats]:
        return self._mean(), NO_EXTRAS

    def loglik(self, kernel: float) -> float:
        n = self.sample.observations
        return float(-n / 2 * (np.log(2 * np.pi * deviance(kernel) / n) + 1))


class Gamma(Likelihood):
    """With a log link. Its kernel is minus half the deviance."""

    has_dispersion = True
    canonical = False

    @cached_property
    def _log_y(self) -> Floats:
        return np.log(self.y)

    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        log_ratio = self._log_y[rows] - eta
        ratio = np.exp(log_ratio)
        return self._terms(rows, log_ratio - (ratio - 1), ratio - 1, ratio)

    def information(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        terms = self.derivatives(rows, eta, extras)
        (terms.curvature,) = self.weighted(rows, np.ones(len(eta)))
        return terms

    def roughness(self, extras: Floats, dispersion: float) -> float:
        return min(dispersion, 1.0)

    def start(self) -> tuple[float, Floats]:
        return self._log_rate(), NO_EXTRAS

    def loglik(self, kernel: float) -> float:
        n = self.sample.observations
        shape = n / deviance(kernel)
        constant = shape * np.log(shape) - special.gammaln(shape) - shape
        return float(n * (constant - 0.5) - self._sum(self._log_y))


class Poisson(Likelihood):
    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        y, mean = self.y[rows], np.exp(eta)
        return self._terms(rows, y * eta - mean, y - mean, mean)

    def count_variance(self, rows: Any, eta: Floats) -> Floats:
        return np.exp(eta)

    def roughness(self, extras: Floats, dispersion: float) -> float:
        return 1 / (1 + 4 * self._mean())

    def start(self) -> tuple[float, Floats]:
        return self._log_rate(), NO_EXTRAS

    @cached_property
    def _constant(self) -> float:
        return -self._sum(special.gammaln(self.y + 1))

    def loglik(self, kernel: float) -> float:
        return kernel + self._constant


class Binomial(Likelihood):
    """`y` is the share of events in a row, and the trials are part of its weight."""

    has_latent_scale = True

    def __init__(self, y: np.ndarray, sample: Sample, latent: Latent) -> None:
        super().__init__(y, sample)
        self.latent = latent
        self.canonical = latent is LOGISTIC

    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        y = self.y[rows]
        if self.sample.trials is None:
            sign = 2 * y - 1
            kernel, slope, curvature = self.latent.log_cdf_terms(sign * eta)
            return self._terms(rows, kernel, sign * slope, curvature)
        event, other = self.latent.log_cdf_terms(eta), self.latent.log_cdf_terms(-eta)
        return self._terms(
            rows,
            y * event[0] + (1 - y) * other[0],
            y * event[1] - (1 - y) * other[1],
            y * event[2] + (1 - y) * other[2],
        )

    def information(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        terms = self.derivatives(rows, eta, extras)
        expected = self.latent.log_cdf_terms(eta)[1] * self.latent.log_cdf_terms(-eta)[1]
        (terms.curvature,) = self.weighted(rows, expected)
        return terms

    def count_variance(self, rows: Any, eta: Floats) -> Floats:
        trials = 1 if self.sample.trials is None else self.sample.trials[rows]
        return trials * self.latent.cdf(eta) * self.latent.cdf(-eta)

    def roughness(self, extras: Floats, dispersion: float) -> float:
        if self.sample.trials is None:
            return 1.0
        trials = float(np.average(self.sample.trials, weights=self.sample.case_weights))
        rarer = min(self._mean(), 1 - self._mean())
        return 1 / (1 + 4 * rarer * (trials - 1))

    def start(self) -> tuple[float, Floats]:
        return float(self.latent.quantile(np.clip(self._mean(), 1e-9, 1 - 1e-9))), NO_EXTRAS

    def loglik(self, kernel: float) -> float:
        trials = self.sample.trials
        if trials is None:
            return kernel
        events = self.y * trials
        log_ways = -np.log1p(trials) - special.betaln(events + 1, trials - events + 1)
        return kernel + self._sum(log_ways / trials)


def deviance(kernel: float) -> float:
    """The deviance of a family with a dispersion: never quite zero, so that it has a log."""
    return max(-2 * kernel, 1e-280)
