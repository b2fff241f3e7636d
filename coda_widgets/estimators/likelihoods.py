"""A log-likelihood that sums over rows, with its derivatives by row.

Constants and information follow R, so that AIC, BIC and standard errors agree with it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.sample import Sample

NO_EXTRAS = np.empty(0)


@dataclass
class Derivatives:
    """A block of rows' weighted log-likelihood, less its constant, and its derivatives.

    Extras are parameters beside the linear predictor η: thresholds, or ln θ.
    """

    kernel: float
    score: Floats  # ∂/∂η, by row
    curvature: Floats  # −∂²/∂η², by row, and never negative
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

    @property
    def can_be_separated(self) -> bool:
        """Whether a response at the end of its range can draw the estimates to infinity."""
        return not self.has_dispersion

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
        terms = self.derivatives(rows, eta, extras)
        if (expected := self.expected_curvature(eta)) is not None:
            (terms.curvature,) = self.weighted(rows, expected)
        return terms

    def expected_curvature(self, eta: Floats) -> Floats | None:
        """Of each row. None if standard errors rest on the observed curvature."""
        return None

    def count_variance(self, rows: Any, eta: Floats) -> Floats:
        """The variance of each case's count of events; infinite if it counts none."""
        return np.full(len(eta), np.inf)

    def roughness(self, extras: Floats, dispersion: float) -> float:
        """How much overfitting misleads: from 0, for least squares, to 1, for single events."""
        return 1.0

    def theta(self, extras: Floats) -> float | None:
        """θ, if the variance is μ + μ²/θ."""
        return None

    def weighted(self, rows: Any, *terms: Floats) -> tuple[Floats, ...]:
        """Terms by row, times the rows' weights."""
        weights = self.sample.weights
        return terms if weights is None else tuple(weights[rows] * term for term in terms)

    def row_terms(self, rows: Any, *terms: Floats) -> Derivatives:
        kernel, score, curvature = self.weighted(rows, *terms)
        return Derivatives(float(kernel.sum()), score, curvature)

    def weighted_sum(self, values: Floats) -> float:
        return float(self.weighted(slice(None), values)[0].sum())

    def mean_response(self) -> float:
        return float(np.average(self.y, weights=self.sample.weights))

    def log_rate(self) -> float:
        offset = self.sample.offset
        exposure = np.ones(len(self.y)) if offset is None else np.exp(offset)
        return float(np.log(self.weighted_sum(self.y) / self.weighted_sum(exposure)))


def deviance(kernel: float) -> float:
    """The deviance of a family with a dispersion: never quite zero, so that it has a log."""
    return max(-2 * kernel, 1e-280)
