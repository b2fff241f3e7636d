"""Logit and probit regression, for two outcomes or successes out of trials."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats
from ..data import response as responses
from ..data.response import Response
from ..data.sample import Sample
from ..errors import Remedy
from ..spec import Spec
from .distribution import Distribution, Tailed
from .estimator import FixedVariance, Trouble
from .fit import Fit
from .glm import Glm, family_block
from .handover import Handover
from .likelihoods import NO_EXTRAS, Derivatives, Likelihood
from .links import LOGISTIC, Latent
from .scales import LOGIT, PROBIT
from .variants import is_plain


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
            return self.row_terms(rows, kernel, sign * slope, curvature)
        event, other = self.latent.log_cdf_terms(eta), self.latent.log_cdf_terms(-eta)
        return self.row_terms(
            rows,
            y * event[0] + (1 - y) * other[0],
            y * event[1] - (1 - y) * other[1],
            y * event[2] + (1 - y) * other[2],
        )

    def expected_curvature(self, eta: Floats) -> Floats:
        return self.latent.log_cdf_terms(eta)[1] * self.latent.log_cdf_terms(-eta)[1]

    def count_variance(self, rows: Any, eta: Floats) -> Floats:
        trials = 1 if self.sample.trials is None else self.sample.trials[rows]
        return trials * self.latent.cdf(eta) * self.latent.cdf(-eta)

    def roughness(self, extras: Floats, dispersion: float) -> float:
        if self.sample.trials is None:
            return 1.0
        trials = float(np.average(self.sample.trials, weights=self.sample.case_weights))
        rarer = min(self.mean_response(), 1 - self.mean_response())
        return 1 / (1 + 4 * rarer * (trials - 1))

    def start(self) -> tuple[float, Floats]:
        return float(self.latent.quantile(np.clip(self.mean_response(), 1e-9, 1 - 1e-9))), NO_EXTRAS

    def loglik(self, kernel: float) -> float:
        trials = self.sample.trials
        if trials is None:
            return kernel
        events = self.y * trials
        log_ways = -np.log1p(trials) - special.betaln(events + 1, trials - events + 1)
        return kernel + self.weighted_sum(log_ways / trials)


class _Binomial(Tailed):
    """`observed` is the share of a row's trials that were events."""

    @property
    def trials(self) -> Floats:
        trials = self.fit.sample.trials
        return np.ones(len(self.eta)) if trials is None else trials[self.rows]

    @property
    def variance(self) -> Floats:
        return self.mean * self.scale.mean(-self.eta) / self.trials

    @property
    def deviance(self) -> Floats:
        y, log_cdf = self.observed, self.scale.unseen.log_cdf_terms
        fitted = y * log_cdf(self.eta)[0] + (1 - y) * log_cdf(-self.eta)[0]
        return -2 * self.trials * (fitted + special.entr(y) + special.entr(1 - y))

    @property
    def zero_probability(self) -> Floats:
        return self.scale.mean(-self.eta) ** self.trials

    def tail(self, which: Any, step: int, upper: bool) -> Floats:
        trials, eta = self.trials[which], self.eta[which]
        above = np.round(self.observed[which] * trials) + step + 1
        rest = trials - above + 1
        tail = self.scale.mean(eta if upper else -eta)
        if self.fit.sample.trials is not None:
            shapes = np.maximum([above, rest] if upper else [rest, above], 1)
            tail = special.betainc(*shapes, tail)
        return np.select([above < 1, rest < 1], [float(upper), float(not upper)], tail)


class _BinomialRegression(Glm):
    takes = frozenset({"trials", "event"})

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        return responses.binary(sample, spec)

    def likelihood(self, y: np.ndarray, sample: Sample) -> Likelihood:
        return Binomial(y, sample, self.scale.unseen)

    def distribution(self, fit: Fit, eta: Floats, rows: Any) -> Distribution:
        return _Binomial(fit, self.scale, eta, rows)

    def checks(self, response: Response, sample: Sample) -> tuple[str, ...]:
        always = ("shape", "tails", "influence")
        return always if sample.trials is None else (*always, "overdispersion")

    def fixed_variance(self, sample: Sample) -> FixedVariance | None:
        return None if sample.trials is None else FixedVariance("binomial")

    def remedies(self, trouble: Trouble, sample: Sample) -> tuple[Remedy, ...]:
        if trouble != "separation" or not is_plain(sample):
            return ()
        changes = {"family": "logit", "estimator": "firth", "cov_type": "model"}
        return (Remedy("Use Firth's logit", changes),)

    def to_statsmodels(self, handover: Handover) -> Any:
        from .statsmodels_results import glm_results

        return glm_results(handover, *self.for_statsmodels(handover))

    def for_statsmodels(self, handover: Handover) -> tuple[Any, pd.DataFrame | None]:
        """Its family and, with trials, the successes and failures."""
        from statsmodels.genmod import families

        y, trials, counts = handover.y, handover.trials, None
        if trials is not None:
            successes = (y * trials).round()
            counts = pd.DataFrame({y.name: successes, "failures": trials - successes})
        link = getattr(families.links, self.scale.link.title())
        return families.Binomial(link()), counts

    def draw(self, random: np.random.RandomState, effect: Floats, noise: float) -> Any:
        return (random.uniform(size=len(effect)) < self.scale.mean(effect)).astype(int)


class Logit(_BinomialRegression):
    name, label, method = "logit", "Logit", "logistic regression"
    scale = LOGIT
    python_script = family_block("sm.families.Binomial()")
    r_script = family_block("{{ quasi }}binomial()")


class Probit(_BinomialRegression):
    name, label, method = "probit", "Probit", "probit regression"
    scale = PROBIT
    python_script = family_block("sm.families.Binomial(sm.families.links.Probit())")
    r_script = family_block('{{ quasi }}binomial("probit")')
