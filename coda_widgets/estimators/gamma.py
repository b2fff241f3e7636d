"""Gamma regression, for positive amounts."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats
from ..data import response as responses
from ..data.response import Response
from ..data.sample import Sample
from ..spec import Spec
from .distribution import Distribution, Tailed
from .fit import Fit
from .glm import SIMULATED_SHAPE, Glm, script_file
from .handover import Handover
from .likelihoods import NO_EXTRAS, Derivatives, Likelihood, deviance
from .scales import log_scale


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
        return self.row_terms(rows, log_ratio - (ratio - 1), ratio - 1, ratio)

    def expected_curvature(self, eta: Floats) -> Floats:
        return np.ones(len(eta))

    def roughness(self, extras: Floats, dispersion: float) -> float:
        return min(dispersion, 1.0)

    def start(self) -> tuple[float, Floats]:
        return self.log_rate(), NO_EXTRAS

    def loglik(self, kernel: float) -> float:
        n = self.sample.observations
        shape = n / deviance(kernel)
        constant = shape * np.log(shape) - special.gammaln(shape) - shape
        return float(n * (constant - 0.5) - self.weighted_sum(self._log_y))


class _Gamma(Tailed):
    discrete = False

    @property
    def variance(self) -> Floats:
        return self.mean**2

    @property
    def deviance(self) -> Floats:
        ratio = self.observed / self.mean
        return 2 * (ratio - 1 - np.log(ratio))

    def tail(self, which: Any, step: int, upper: bool) -> Floats:
        shape = 1 / self.fit.dispersion
        scaled = shape * self.observed[which] * np.exp(-self.eta[which])
        return (special.gammaincc if upper else special.gammainc)(shape, scaled)


class GammaRegression(Glm):
    name, label, method = "gamma", "Gamma", "gamma regression with a log link"
    takes = frozenset({"exposure"})
    scale = log_scale("ratio of means")
    python_script, r_script = script_file("gamma.py"), script_file("gamma.R")

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        return responses.positive(sample, spec)

    def likelihood(self, y: np.ndarray, sample: Sample) -> Likelihood:
        return Gamma(y, sample)

    def distribution(self, fit: Fit, eta: Floats, rows: Any) -> Distribution:
        return _Gamma(fit, self.scale, eta, rows)

    def to_statsmodels(self, handover: Handover) -> Any:
        from statsmodels.genmod import families

        from .statsmodels_results import glm_results

        return glm_results(handover, families.Gamma(families.links.Log()))

    def draw(self, random: np.random.RandomState, effect: Floats, noise: float) -> Any:
        return random.gamma(SIMULATED_SHAPE, self.simulated_mean(effect) / SIMULATED_SHAPE)
