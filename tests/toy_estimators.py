"""Estimators that the package does not have, written as docs/contributing.md says."""

import numpy as np
from scipy import special, stats

from coda_widgets.data import response as responses
from coda_widgets.estimators.distribution import Tailed
from coda_widgets.estimators.gamma import GammaRegression
from coda_widgets.estimators.glm import Glm, family_block
from coda_widgets.estimators.likelihoods import NO_EXTRAS, Likelihood, deviance
from coda_widgets.estimators.scales import Scale, log_scale


class GammaAgain(GammaRegression):
    name, label, method = "again", "Again", "a second gamma regression"


class _WaldLikelihood(Likelihood):
    has_dispersion = True
    canonical = False

    def derivatives(self, rows, eta, extras):
        y, mean = self.y[rows], np.exp(eta)
        kernel, curvature = -((y / mean - 1) ** 2) / y / 2, np.maximum(2 * y - mean, 0) / mean**2
        return self.row_terms(rows, kernel, (y - mean) / mean**2, curvature)

    def expected_curvature(self, eta):
        return np.exp(-eta)

    def start(self):
        return self.log_rate(), NO_EXTRAS

    def loglik(self, kernel):
        n = self.sample.observations
        constant = -1.5 * self.weighted_sum(np.log(self.y))
        return constant - n / 2 * (np.log(2 * np.pi * deviance(kernel) / n) + 1)


class _Wald(Tailed):
    discrete = False

    @property
    def variance(self):
        return self.mean**3

    @property
    def deviance(self):
        return (self.observed / self.mean - 1) ** 2 / self.observed

    def tail(self, which, step, upper):
        dispersion = self.fit.dispersion
        law = stats.invgauss(self.mean[which] * dispersion, scale=1 / dispersion)
        return (law.sf if upper else law.cdf)(self.observed[which])


class InverseGaussian(Glm):
    name, label, method = "wald", "Inverse Gaussian", "inverse Gaussian regression"
    takes = frozenset({"exposure"})
    scale = log_scale("ratio of means")
    python_script = family_block("sm.families.InverseGaussian(sm.families.links.Log())")
    r_script = family_block('inverse.gaussian("log")')

    def read_response(self, sample, spec):
        return responses.positive(sample, spec)

    def likelihood(self, y, sample):
        return _WaldLikelihood(y, sample)

    def distribution(self, fit, eta, rows):
        return _Wald(fit, self.scale, eta, rows)

    def to_statsmodels(self, handover):
        from statsmodels.genmod import families

        from coda_widgets.estimators.statsmodels_results import glm_results

        return glm_results(handover, families.InverseGaussian(families.links.Log()))

    def draw(self, random, effect, noise):
        return random.wald(self.simulated_mean(effect), 200)


def _chance(eta):
    return -np.expm1(-np.exp(eta))


class _HazardLikelihood(Likelihood):
    canonical = False

    def derivatives(self, rows, eta, extras):
        y, hazard, chance = self.y[rows], np.exp(eta), _chance(eta)
        kernel = special.xlogy(y, chance) - (1 - y) * hazard
        pull = y * hazard * np.exp(-hazard) / chance
        curvature = pull * (hazard / chance - 1) + (1 - y) * hazard
        return self.row_terms(rows, kernel, pull - (1 - y) * hazard, curvature)

    def expected_curvature(self, eta):
        return np.exp(2 * eta - np.exp(eta)) / _chance(eta)

    def start(self):
        return float(np.log(-np.log1p(-self.y.mean()))), NO_EXTRAS

    def loglik(self, kernel):
        return kernel


class _Event(Tailed):
    @property
    def variance(self):
        return self.mean * (1 - self.mean)

    @property
    def deviance(self):
        return -2 * np.log(np.where(self.observed, self.mean, 1 - self.mean))

    def tail(self, which, step, upper):
        law = stats.bernoulli(self.mean[which])
        return (law.sf if upper else law.cdf)(self.observed[which] + step)


class ComplementaryLogLog(Glm):
    """Its link is new, and unlike logit and probit it is not symmetric."""

    name, label, method = "cloglog", "Log-log", "complementary log-log regression"
    takes = frozenset({"event"})
    scale = Scale(
        "cloglog",
        mean=_chance,
        slope=lambda eta: np.exp(eta - np.exp(eta)),
        unit="log hazard of {}",
        ratio="hazard ratio",
        multiplies="hazard",
        is_probability=True,
    )
    python_script = family_block("sm.families.Binomial(sm.families.links.CLogLog())")
    r_script = family_block('{{ quasi }}binomial("cloglog")')

    def read_response(self, sample, spec):
        return responses.binary(sample, spec)

    def likelihood(self, y, sample):
        return _HazardLikelihood(y, sample)

    def distribution(self, fit, eta, rows):
        return _Event(fit, self.scale, eta, rows)

    def checks(self, response, sample):
        return ("shape", "tails", "influence")

    def to_statsmodels(self, handover):
        from statsmodels.genmod import families

        from coda_widgets.estimators.statsmodels_results import glm_results

        return glm_results(handover, families.Binomial(families.links.CLogLog()))

    def draw(self, random, effect, noise):
        return (random.uniform(size=len(effect)) < _chance(effect - 0.5)).astype(int)


TOYS = [GammaAgain(), InverseGaussian(), ComplementaryLogLog()]
