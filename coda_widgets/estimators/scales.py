"""How the linear predictor gives the outcome, and the words for its effects."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from .links import LOGISTIC, NORMAL, Latent


@dataclass(frozen=True)
class Scale:
    """Coefficients can be compared between estimators with the same `link`."""

    link: str
    mean: Callable[[Floats], Floats]  # the inverse of the link, increasing
    slope: Callable[[Floats], Floats]  # its derivative
    unit: str  # of the coefficients, with {} for the response's name
    ratio: str | None = None  # what the exponential of a coefficient is called, if anything
    multiplies: str | None = None  # what that ratio is of, if not the mean: "odds"
    is_linear: bool = False  # the linear predictor is the mean
    is_log: bool = False  # it is the log of the mean
    is_probability: bool = False
    is_proportion: bool = False  # the "probability" is the mean of a share, and of no event
    is_relative: bool = False  # there is no intercept, and the mean is a ratio to another row's
    latent: Latent | None = None  # of the unseen number whose cuts are the outcomes

    @property
    def unseen(self) -> Latent:
        """`latent`, for those who know that there is one."""
        assert self.latent is not None
        return self.latent

    @property
    def has_constant_effects(self) -> bool:
        """Whether an effect, as a difference or a ratio, is the same from every start."""
        return self.is_linear or self.ratio is not None


def log_scale(ratio: str) -> Scale:
    return Scale("log", np.exp, np.exp, "log of expected {}", ratio, is_log=True)


def _cuts_of(latent: Latent, link: str, unit: str) -> Scale:
    return Scale(link, latent.cdf, latent.density, unit, is_probability=True, latent=latent)


IDENTITY = Scale("identity", np.asarray, np.ones_like, "{}", is_linear=True)
LOGIT = replace(
    _cuts_of(LOGISTIC, "logit", "log odds of {}"), ratio="odds ratio", multiplies="odds"
)
PROBIT = _cuts_of(NORMAL, "probit", "probit of {}")
PROPORTION = Scale(
    "logit", LOGIT.mean, LOGIT.slope, "logit of mean {}", is_probability=True, is_proportion=True
)
HAZARD = replace(
    log_scale("hazard ratio"),
    link="log hazard",
    unit="log hazard of {}",
    multiplies="hazard",
    is_relative=True,
)
