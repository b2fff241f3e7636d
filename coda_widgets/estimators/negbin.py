"""The negative binomial likelihood, with variance μ + μ²/θ and ln θ as its extra parameter."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..data.sample import Sample
from .likelihoods import Derivatives, Poisson

_SUMMED_TERMS = 1024


class NegativeBinomial(Poisson):
    """Without an extra it is Poisson's likelihood, which is its limit as θ grows.

    Its kernel is the whole log-likelihood: for huge counts, the constant would drown the rest.
    """

    canonical = False

    def __init__(self, y: np.ndarray, sample: Sample) -> None:
        super().__init__(y, sample)
        self._codes, self._counts = pd.factorize(y)
        log_factorials = special.gammaln(self._counts + 1)[self._codes]
        (self._log_factorials,) = self.weighted(slice(None), log_factorials)
        self._tabulated: tuple[float, Floats] = (np.nan, np.empty(0))

    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        if not len(extras):
            terms = super().derivatives(rows, eta, extras)
            terms.kernel -= float(self._log_factorials[rows].sum())
            return terms
        theta = float(np.exp(extras[0]))
        y, mean = self.y[rows], np.exp(eta)
        log_ways, first, second = self._count_terms(theta).take(self._codes[rows], axis=1)
        log_inflation = np.log1p(mean / theta)
        shrink = theta / (theta + mean)
        share = mean / (theta + mean)
        score = (y - mean) * shrink
        theta_score = first - theta * log_inflation - score
        kernel, score, curvature, theta_score, cross, theta_curvature = self.weighted(
            rows,
            log_ways - y * np.log1p(theta / mean) - theta * log_inflation,
            score,
            (y + theta) * share * shrink,
            theta_score,
            -score * share,
            second - theta * share - score * shrink - theta_score,
        )
        return Derivatives(
            float(kernel.sum()),
            score,
            curvature,
            theta_score[:, None],
            cross[:, None],
            np.array([[theta_curvature.sum()]]),
        )

    def information(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        """Expected information with θ held fixed, as R's `glm.nb` reports it."""
        mean = np.exp(eta)
        shrink = 1 / (1 + mean / np.exp(extras[0])) if len(extras) else 1.0
        score, curvature = self.weighted(rows, (self.y[rows] - mean) * shrink, mean * shrink)
        return Derivatives(np.nan, score, curvature)

    def roughness(self, extras: Floats, dispersion: float) -> float:
        return 1.0 if len(extras) else super().roughness(extras, dispersion)

    def loglik(self, kernel: float) -> float:
        return kernel

    def log_theta_guess(self, eta: Floats) -> float | None:
        """A moment estimate from a Poisson fit; None if the counts vary no more than Poisson's."""
        mean = np.exp(eta)
        excess = self._sum((self.y - mean) ** 2 - self.y)
        if excess <= 1e-7 * self._sum(mean):
            return None
        return float(np.log(self._sum(mean**2) / excess))

    def _count_terms(self, theta: float) -> Floats:
        """For each distinct count y, sums over j < y: ln((θ + j)/(1 + j)), θ/(θ + j), its square.

        Summing stays exact for large θ, where differences of gamma functions lose every digit.
        """
        if self._tabulated[0] != theta:
            summed = np.minimum(self._counts, _SUMMED_TERMS).astype(np.intp)
            j = np.arange(summed.max())
            ratio = theta / (theta + j)
            sums = np.zeros((3, len(j) + 1))
            sums[:, 1:] = np.cumsum([np.log((theta + j) / (1 + j)), ratio, ratio**2], axis=1)
            terms = sums[:, summed]
            if (large := self._counts > _SUMMED_TERMS).any():
                low, high = theta + _SUMMED_TERMS, theta + self._counts[large]
                terms[0, large] = -special.betaln(theta, self._counts[large] + 1) - np.log(high)
                terms[1:, large] += [
                    theta * (special.digamma(high) - special.digamma(low)),
                    theta**2 * (special.zeta(2, low) - special.zeta(2, high)),
                ]
            self._tabulated = (theta, terms)
        return self._tabulated[1]
