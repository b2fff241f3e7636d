"""Negative binomial regression, with variance μ + μ²/θ and ln θ as its extra parameter."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..data.sample import Sample
from ..design.columns import Columns
from ..text import number
from .estimator import FixedVariance
from .fit import Fit, starting_point
from .glm import SIMULATED_SHAPE, script_file
from .handover import Handover
from .likelihoods import Derivatives, Likelihood
from .newton import maximise, rough_maximum
from .peaks import highest_peak, safe_start
from .poisson import Poisson, PoissonRegression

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

    def theta(self, extras: Floats) -> float | None:
        return float(np.exp(extras[0])) if len(extras) else np.inf

    def log_theta_guess(self, eta: Floats) -> float | None:
        """A moment estimate from a Poisson fit; None if the counts vary no more than Poisson's."""
        mean = np.exp(eta)
        excess = self.weighted_sum((self.y - mean) ** 2 - self.y)
        if excess <= 1e-7 * self.weighted_sum(mean):
            return None
        return float(np.log(self.weighted_sum(mean**2) / excess))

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


class NegativeBinomialRegression(PoissonRegression):
    name, label = "negbin", "Negative binomial"
    method = "negative binomial regression with a log link and a dispersion estimated in each model"
    python_script, r_script = script_file("negbin.py"), script_file("negbin.R")

    def likelihood(self, y: np.ndarray, sample: Sample) -> Likelihood:
        return NegativeBinomial(y, sample)

    def fit(
        self, likelihood: Likelihood, columns: Columns, inner: Fit | None, tick: Callable[[], None]
    ) -> Fit:
        """Poisson's fit comes first, and stands if the counts are not overdispersed."""
        assert isinstance(likelihood, NegativeBinomial)
        problem, coefficients, _ = starting_point(likelihood, columns, safe_start(inner))
        point = maximise(problem, rough_maximum(problem, coefficients), tick)
        log_theta = likelihood.log_theta_guess(problem.predictor(point.parameters))
        if log_theta is not None:
            point = maximise(problem, np.append(point.parameters, log_theta), tick)
        return highest_peak(Fit(problem, point), tick)

    def fixed_variance(self, sample: Sample) -> FixedVariance | None:
        return None

    def other_parameters(self, fit: Fit) -> list[str]:
        return [f"θ = {number(fit.theta or np.inf, 4)}, for the variance μ + μ²/θ."]

    def notes(self, fit: Fit) -> list[str]:
        if fit.theta != np.inf:
            return []
        return ["The counts are not overdispersed, so the negative binomial fit is Poisson's."]

    def script_values(self, fits: Iterable[Fit]) -> dict[str, Any]:
        """Where in ln θ to look for peaks, and whether any model is at Poisson's limit."""
        logs = [math.log(fit.theta or math.inf) for fit in fits]
        finite = [each for each in logs if math.isfinite(each)]
        low, high = math.floor(min(finite, default=0)), math.ceil(max(finite, default=0))
        return {"poisson_limit": len(finite) < len(logs), "theta_range": (low - 2, high + 2)}

    def to_statsmodels(self, handover: Handover) -> Any:
        from statsmodels.genmod import families

        from .statsmodels_results import glm_results

        theta = handover.fit.theta
        if theta is None or theta == np.inf:
            return super().to_statsmodels(handover)
        return glm_results(handover, families.NegativeBinomial(alpha=1 / theta))

    def draw(self, random: np.random.RandomState, effect: Floats, noise: float) -> Any:
        mean = self.simulated_mean(effect)
        return random.poisson(random.gamma(SIMULATED_SHAPE, mean / SIMULATED_SHAPE))
