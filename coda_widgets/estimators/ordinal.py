"""Cumulative link regression: P(y ≤ level j) = F(threshold j − η)."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data import response as responses
from ..data.response import Response
from ..data.sample import Sample
from ..errors import CodaError
from ..spec import Spec
from .distribution import Distribution, Tailed
from .fit import Fit
from .glm import Glm, script_file
from .handover import Handover
from .likelihoods import Derivatives, Likelihood
from .links import Latent
from .scales import LOGIT, PROBIT, Scale

_SIMULATED_CUTS = np.array([0.1, 0.35, 0.65, 0.9])  # as quantiles
_FAR = 1e6  # stands for the infinite outer thresholds: the density there is exactly zero


def padded(thresholds: Floats) -> Floats:
    """Thresholds with the outer ones added: level j lies between entries j and j + 1."""
    return np.concatenate([[-_FAR], thresholds, [_FAR]])


def between(latent: Latent, lower: Floats, upper: Floats) -> Floats:
    """The probability between two points."""
    return _from_tails(lower, upper, latent.tail_terms(lower)[0], latent.tail_terms(upper)[0])


def _from_tails(lower: Floats, upper: Floats, lower_tail: Floats, upper_tail: Floats) -> Floats:
    """Taken from the nearer tails, so that no digits cancel."""
    straddles = np.signbit(lower) & ~np.signbit(upper)
    return np.copysign(lower_tail, lower) - np.copysign(upper_tail, upper) + straddles


class Ordinal(Likelihood):
    """`y` holds level codes 0, 1, …; the extras are the thresholds, which replace the intercept."""

    has_intercept = False
    has_latent_scale = True

    def __init__(self, y: np.ndarray, sample: Sample, latent: Latent) -> None:
        super().__init__(y, sample)
        self.latent = latent

    def derivatives(self, rows: Any, eta: Floats, extras: Floats) -> Derivatives:
        y, cuts = self.y[rows], padded(extras)
        lower, upper = cuts[y] - eta, cuts[1:][y] - eta
        lower_tail, lower_density, lower_slope = self.latent.tail_terms(lower)
        upper_tail, upper_density, upper_slope = self.latent.tail_terms(upper)
        probability = _from_tails(lower, upper, lower_tail, upper_tail)
        up, down = upper_density / probability, lower_density / probability
        kernel, up, down, up_up, down_down, up_down = self.weighted(
            rows,
            np.log(probability),
            up,
            down,
            up * (up - upper_slope),
            down * (down + lower_slope),
            up * down,
        )
        levels = len(extras) + 1
        own = np.bincount(y, up_up, levels)[:-1] + np.bincount(y, down_down, levels)[1:]
        neighbours = np.diag(np.bincount(y, up_down, levels)[1:-1], 1)
        return Derivatives(
            float(kernel.sum()),
            down - up,
            np.maximum(up_up + down_down - 2 * up_down, 0),
            _by_threshold(y, levels, -down, up),
            _by_threshold(y, levels, up_down - down_down, up_down - up_up),
            np.diag(own) - neighbours - neighbours.T,
        )

    def start(self) -> tuple[float, Floats]:
        counts = np.bincount(self.y, self.sample.weights)
        return 0.0, self.latent.quantile(np.cumsum(counts)[:-1] / counts.sum())

    def loglik(self, kernel: float) -> float:
        return kernel


def _by_threshold(y: np.ndarray, levels: int, at_lower: Floats, at_upper: Floats) -> Floats:
    """Rows × thresholds, with each row's two values under the thresholds around its level."""
    rows = len(y)
    cells = np.zeros((levels + 1) * rows)
    lower = y * rows + np.arange(rows)
    cells[lower] = at_lower
    cells[lower + rows] = at_upper
    return cells[rows:-rows].reshape(levels - 1, rows).T


def exceedance(fit: Fit, scale: Scale, eta: Floats) -> Floats:
    """Rows × cut points: the probability that the response lies above each."""
    return scale.mean(eta[:, None] - fit.thresholds)


class _Levels(Tailed):
    """An ordinal response, whose mean and variance are those of the ranks 1, 2, …"""

    def __init__(self, fit: Fit, scale: Scale, eta: Floats, rows: Any) -> None:
        super().__init__(fit, scale, eta, rows)
        self.codes = fit.likelihood.y[rows]
        self.observed = self.codes + 1.0
        self.cuts = padded(fit.thresholds)

    @property
    def mean(self) -> Floats:
        return 1 + exceedance(Fit.of(self.fit), self.scale, self.eta).sum(axis=1)

    @property
    def variance(self) -> Floats:
        above = exceedance(Fit.of(self.fit), self.scale, self.eta)
        return above @ (2 * np.arange(above.shape[1]) + 1) - above.sum(axis=1) ** 2

    @property
    def deviance(self) -> Floats:
        lower, upper = self.cuts[self.codes] - self.eta, self.cuts[self.codes + 1] - self.eta
        return -2 * np.log(np.maximum(between(self.scale.unseen, lower, upper), 1e-320))

    def tail(self, which: Any, step: int, upper: bool) -> Floats:
        cut = self.cuts[self.codes[which] + step + 1] - self.eta[which]
        return self.scale.unseen.cdf(-cut if upper else cut)


class _OrdinalRegression(Glm):
    takes = frozenset({"levels"})
    has_thresholds = True
    python_script, r_script = script_file("ordinal.py"), script_file("ordinal.R")

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        return responses.ordinal(sample, spec)

    def likelihood(self, y: np.ndarray, sample: Sample) -> Likelihood:
        return Ordinal(y, sample, self.scale.unseen)

    def distribution(self, fit: Fit, eta: Floats, rows: Any) -> Distribution:
        return _Levels(fit, self.scale, eta, rows)

    def checks(self, response: Response, sample: Sample) -> tuple[str, ...]:
        always = ("shape", "tails", "influence")
        return (*always, "proportional_odds") if len(response.levels or ()) > 2 else always

    def to_statsmodels(self, handover: Handover) -> Any:
        from statsmodels.miscmodels.ordinal_model import OrderedModel

        from .statsmodels_results import ordered_results

        if handover.weights is not None:
            raise CodaError(
                "statsmodels has no ordinal model with survey weights. The script from to_python() "
                "builds one."
            )
        codes, levels = handover.y, pd.Index(handover.levels or ())
        values = pd.Categorical.from_codes(codes.tolist(), levels, ordered=True)
        y = pd.Series(values, codes.index, name=codes.name)
        return ordered_results(handover, OrderedModel(y, handover.design, distr=self.scale.link))

    def draw(self, random: np.random.RandomState, effect: Floats, noise: float) -> Any:
        quantile = self.scale.unseen.quantile
        unseen = effect + quantile(random.uniform(size=len(effect)))
        codes = np.searchsorted(quantile(_SIMULATED_CUTS), unseen)
        levels = pd.RangeIndex(1, len(_SIMULATED_CUTS) + 2)
        return pd.Categorical.from_codes(codes, levels, ordered=True)


class OrderedLogit(_OrdinalRegression):
    name, label = "ordered_logit", "Ordered logit"
    method = "cumulative logit (proportional odds) regression"
    scale = LOGIT


class OrderedProbit(_OrdinalRegression):
    name, label, method = "ordered_probit", "Ordered probit", "cumulative probit regression"
    scale = PROBIT
