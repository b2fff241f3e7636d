"""Poisson regression, for counts."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats
from ..data import response as responses
from ..data.response import Response
from ..data.sample import Sample
from ..errors import Remedy
from ..spec import Spec
from .distribution import Distribution, Tailed
from .estimator import FixedVariance
from .fit import Fit
from .glm import Glm, family_block
from .handover import Handover
from .likelihoods import NO_EXTRAS, Derivatives, Likelihood
from .scales import log_scale


class Poisson(Likelihood):
    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        y, mean = self.y[rows], np.exp(eta)
        return self.row_terms(rows, y * eta - mean, y - mean, mean)

    def count_variance(self, rows: Any, eta: Floats) -> Floats:
        return np.exp(eta)

    def roughness(self, extras: Floats, dispersion: float) -> float:
        return 1 / (1 + 4 * self.mean_response())

    def start(self) -> tuple[float, Floats]:
        return self.log_rate(), NO_EXTRAS

    @cached_property
    def _constant(self) -> float:
        return -self.weighted_sum(special.gammaln(self.y + 1))

    def loglik(self, kernel: float) -> float:
        return kernel + self._constant


class _Count(Tailed):
    """Poisson's distribution, or with a finite θ the negative binomial."""

    @property
    def theta(self) -> float:
        return self.fit.theta or np.inf

    @property
    def variance(self) -> Floats:
        return self.mean * (1 + self.mean / self.theta)

    @property
    def deviance(self) -> Floats:
        y, mean, theta = self.observed, self.mean, self.theta
        rest = y - mean if theta == np.inf else (y + theta) * np.log1p((y - mean) / (mean + theta))
        return 2 * (special.rel_entr(y, mean) - rest)

    @property
    def zero_probability(self) -> Floats:
        theta = self.theta
        return np.exp(-self.mean if theta == np.inf else -theta * np.log1p(self.mean / theta))

    def tail(self, which: Any, step: int, upper: bool) -> Floats:
        above, mean = self.observed[which] + step + 1, np.exp(self.eta[which])
        shape, theta = np.maximum(above, 1), self.theta
        if theta == np.inf:
            tail = (special.gammainc if upper else special.gammaincc)(shape, mean)
        elif upper:
            tail = special.betainc(shape, theta, mean / (mean + theta))
        else:
            tail = special.betainc(theta, shape, theta / (mean + theta))
        return np.where(above > 0, tail, float(upper))


class PoissonRegression(Glm):
    name, label, method = "poisson", "Poisson", "Poisson regression with a log link"
    takes = frozenset({"exposure"})
    scale = log_scale("rate ratio")
    mean_word = "expected"
    python_script = family_block("sm.families.Poisson()")
    r_script = family_block("{{ quasi }}poisson()")

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        return responses.counts(sample, spec)

    def likelihood(self, y: np.ndarray, sample: Sample) -> Likelihood:
        return Poisson(y, sample)

    def distribution(self, fit: Fit, eta: Floats, rows: Any) -> Distribution:
        return _Count(fit, self.scale, eta, rows)

    def checks(self, response: Response, sample: Sample) -> tuple[str, ...]:
        return ("shape", "tails", "influence", "overdispersion")

    def fixed_variance(self, sample: Sample) -> FixedVariance | None:
        return FixedVariance("Poisson", (Remedy("Use negative binomial", {"family": "negbin"}),))

    def to_statsmodels(self, handover: Handover) -> Any:
        from statsmodels.genmod import families

        from .statsmodels_results import glm_results

        return glm_results(handover, families.Poisson())

    def draw(self, random: np.random.RandomState, effect: Floats, noise: float) -> Any:
        return random.poisson(self.simulated_mean(effect))
