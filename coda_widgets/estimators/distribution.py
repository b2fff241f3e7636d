"""What a fit says about the response of each row: its mean, variance and tails."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats
from .fitted import Fitted
from .scales import Scale

_UPPER_TAIL = 0.999  # beyond this, 1 − cdf starts to lose digits


class Distribution(ABC):
    """The fitted distribution of some rows, whose linear predictors are `eta`."""

    discrete = True
    has_quantiles = True  # or else only its mean is modelled, and no residual need be normal

    def __init__(self, fit: Fitted, scale: Scale, eta: Floats, rows: Any) -> None:
        self.fit, self.scale, self.rows = fit, scale, rows
        self.eta = eta[rows]
        self.observed: Floats = fit.y[rows]

    @property
    def mean(self) -> Floats:
        return self.scale.mean(self.eta)

    @property
    @abstractmethod
    def variance(self) -> Floats:
        """Without the dispersion of a family that has one."""

    @property
    @abstractmethod
    def deviance(self) -> Floats:
        """Each row's share of the deviance."""

    @abstractmethod
    def normal_scores(self, uniform: Floats) -> Floats:
        """Quantile residuals, infinite where a tail probability underflows."""

    @property
    def zero_probability(self) -> Floats:
        """Of a count. A continuous response is never exactly zero."""
        return np.zeros(len(self.eta))

    @property
    def deviance_residuals(self) -> Floats:
        return np.sign(self.observed - self.mean) * np.sqrt(np.maximum(self.deviance, 0))

    def quantile_residuals(self, uniform: Floats) -> Floats:
        """Standard normal if the model is right (Dunn and Smyth 1996).

        `uniform` places each discrete outcome within its step of the distribution function.
        """
        scores = self.normal_scores(uniform)
        if (far := ~np.isfinite(scores)).any():
            # Some 38 standard deviations out, the deviance residual is the same to a few percent.
            scores[far] = self.deviance_residuals[far] / np.sqrt(self.fit.dispersion)
        return scores


class Tailed(Distribution):
    """A distribution known by its two tails, each exact where it is small."""

    @abstractmethod
    def tail(self, which: Any, step: int, upper: bool) -> Floats:
        """P(Y ≤ y + step), or its complement, for some of the rows."""

    def normal_scores(self, uniform: Floats) -> Floats:
        def probability(which: Any, upper: bool) -> Floats:
            at = self.tail(which, 0, upper)
            if not self.discrete:
                return at
            return uniform[which] * at + (1 - uniform[which]) * self.tail(which, -1, upper)

        below = probability(slice(None), False)
        scores = special.ndtri(below)
        high = below > _UPPER_TAIL
        scores[high] = -special.ndtri(probability(high, True))
        return scores
