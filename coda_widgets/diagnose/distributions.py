"""What a fit says about the response of each row: its mean, variance and tails."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats
from ..estimators.ordinal import between, padded
from ..models.nested import NestedModels

_UPPER_TAIL = 0.999  # beyond this, 1 − cdf starts to lose digits


class Distribution(ABC):
    """The fitted distribution of some rows, whose linear predictors are `eta`."""

    discrete = True

    def __init__(self, nested: NestedModels, eta: Floats, rows: Any) -> None:
        self.nested, self.fit, self.rows = nested, nested.main, rows
        self.eta = eta[rows]
        self.observed: Floats = nested.response.values[rows]

    @property
    def mean(self) -> Floats:
        return self.nested.family.mean(self.eta)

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


class _Normal(Distribution):
    discrete = False

    @property
    def variance(self) -> Floats:
        return np.ones(len(self.eta))

    @property
    def deviance(self) -> Floats:
        return (self.observed - self.eta) ** 2

    def normal_scores(self, uniform: Floats) -> Floats:
        return (self.observed - self.eta) / np.sqrt(self.fit.dispersion)


class _Tailed(Distribution):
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


class _Gamma(_Tailed):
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


class Count(_Tailed):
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


class _Binomial(_Tailed):
    """`observed` is the share of a row's trials that were events."""

    @property
    def trials(self) -> Floats:
        trials = self.fit.likelihood.sample.trials
        return np.ones(len(self.eta)) if trials is None else trials[self.rows]

    @property
    def variance(self) -> Floats:
        return self.mean * self.nested.family.mean(-self.eta) / self.trials

    @property
    def deviance(self) -> Floats:
        y, log_cdf = self.observed, self.nested.family.latent.log_cdf_terms
        fitted = y * log_cdf(self.eta)[0] + (1 - y) * log_cdf(-self.eta)[0]
        return -2 * self.trials * (fitted + special.entr(y) + special.entr(1 - y))

    def tail(self, which: Any, step: int, upper: bool) -> Floats:
        trials, eta = self.trials[which], self.eta[which]
        above = np.round(self.observed[which] * trials) + step + 1
        rest = trials - above + 1
        tail = self.nested.family.mean(eta if upper else -eta)
        if self.fit.likelihood.sample.trials is not None:
            shapes = np.maximum([above, rest] if upper else [rest, above], 1)
            tail = special.betainc(*shapes, tail)
        return np.select([above < 1, rest < 1], [float(upper), float(not upper)], tail)


class _Levels(_Tailed):
    """An ordinal response, whose mean and variance are those of the ranks 1, 2, …"""

    def __init__(self, nested: NestedModels, eta: Floats, rows: Any) -> None:
        super().__init__(nested, eta, rows)
        self.codes = nested.response.values[rows]
        self.observed = self.codes + 1.0
        self.cuts = padded(thresholds(nested))

    @property
    def mean(self) -> Floats:
        return expected_response(self.nested, self.eta)

    @property
    def variance(self) -> Floats:
        above = exceedance(self.nested, self.eta)
        return above @ (2 * np.arange(above.shape[1]) + 1) - above.sum(axis=1) ** 2

    @property
    def deviance(self) -> Floats:
        lower, upper = self.cuts[self.codes] - self.eta, self.cuts[self.codes + 1] - self.eta
        return -2 * np.log(np.maximum(between(self.nested.family.latent, lower, upper), 1e-320))

    def tail(self, which: Any, step: int, upper: bool) -> Floats:
        cut = self.cuts[self.codes[which] + step + 1] - self.eta[which]
        return self.nested.family.latent.cdf(-cut if upper else cut)


_BY_KIND: dict[str, type[Distribution]] = {
    "continuous": _Normal,
    "positive": _Gamma,
    "count": Count,
    "binary": _Binomial,
    "ordinal": _Levels,
}


def distribution(nested: NestedModels, eta: Floats, rows: Any = slice(None)) -> Distribution:
    """The fitted distribution of some rows, given the `linear_predictor` of all."""
    return _BY_KIND[nested.family.kind](nested, eta, rows)


def linear_predictor(nested: NestedModels) -> Floats:
    """Of every row, offset included, as `predict(scale="link")` gives it."""
    fit = nested.main
    return fit.problem.predictor(fit.point.parameters) - _hidden_intercept(nested)


def thresholds(nested: NestedModels) -> Floats:
    """An ordinal fit's cut points on the scale of `linear_predictor`."""
    return nested.main.extras - _hidden_intercept(nested)


def exceedance(nested: NestedModels, eta: Floats) -> Floats:
    """Rows × cut points: the probability that an ordinal response lies above each."""
    return nested.family.latent.cdf(eta[:, None] - thresholds(nested))


def expected_response(nested: NestedModels, eta: Floats) -> Floats:
    """The mean of the response; of an ordinal one, its mean rank."""
    if nested.family.kind == "ordinal":
        return 1 + exceedance(nested, eta).sum(axis=1)
    return nested.family.mean(eta)


def _hidden_intercept(nested: NestedModels) -> float:
    """What centring an ordinal model's columns added to its predictor and its thresholds."""
    fit, columns = nested.main, nested.main.problem.columns
    if fit.likelihood.has_intercept:
        return 0.0
    return float(columns.to_features[0] @ fit.point.parameters[: columns.width])
