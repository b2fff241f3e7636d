"""The two distributions behind binary and ordinal models. Both are symmetric about zero."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..arrays import Floats


@dataclass(frozen=True)
class Latent:
    """A distribution, with what a likelihood needs of it. Arguments are finite."""

    cdf: Callable[[Floats], Floats]
    quantile: Callable[[Floats], Floats]
    # The probability beyond x in the nearer tail, the density, and the derivative of its log.
    tail_terms: Callable[[Floats], tuple[Floats, Floats, Floats]]
    # ln cdf, its derivative, and minus its second derivative: all exact far into the lower tail.
    log_cdf_terms: Callable[[Floats], tuple[Floats, Floats, Floats]]

    def density(self, x: Floats) -> Floats:
        return self.tail_terms(x)[1]


def _logistic_tail(x: Floats) -> tuple[Floats, Floats, Floats]:
    decay = np.exp(-np.abs(x))
    larger = 1 / (1 + decay)
    smaller = decay * larger
    return smaller, smaller * larger, np.copysign(larger - smaller, -x)


def _logistic_terms(x: Floats) -> tuple[Floats, Floats, Floats]:
    decay = np.exp(-np.abs(x))
    larger = 1 / (1 + decay)
    # These two forms take half the time of `np.where` and `np.log1p`.
    above = np.maximum(decay, x <= 0) * larger
    return np.minimum(x, 0) + np.log(larger), above, decay * larger * larger


def _normal_tail(x: Floats) -> tuple[Floats, Floats, Floats]:
    return special.ndtr(-np.abs(x)), np.exp(-0.5 * x * x) / np.sqrt(2 * np.pi), -x


def _normal_terms(x: Floats) -> tuple[Floats, Floats, Floats]:
    log_cdf = special.log_ndtr(x)
    ratio = np.exp(-0.5 * x * x - log_cdf) / np.sqrt(2 * np.pi)
    return log_cdf, ratio, np.maximum(ratio * (ratio + x), 0)


LOGISTIC = Latent(special.expit, special.logit, _logistic_tail, _logistic_terms)
NORMAL = Latent(special.ndtr, special.ndtri, _normal_tail, _normal_terms)
