"""The eight families, one record each, and the choice among them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data import response
from ..data.response import Response
from ..data.sample import Sample
from ..errors import CodaError, Remedy
from ..spec import Spec
from ..text import did_you_mean, listing
from .likelihoods import Binomial, Gamma, Gaussian, Likelihood, Poisson
from .links import LOGISTIC, NORMAL, Latent
from .negbin import NegativeBinomial
from .ordinal import Ordinal


@dataclass(frozen=True)
class Family:
    """How a kind of response is read, and how it depends on the linear predictor."""

    name: str
    label: str
    kind: Literal["continuous", "binary", "count", "positive", "ordinal"]
    link: Literal["identity", "log", "logit", "probit"]
    likelihood: Callable[[np.ndarray, Sample], Likelihood]

    @property
    def latent(self) -> Latent:
        """The distribution behind a logit or probit link."""
        return {"logit": LOGISTIC, "probit": NORMAL}[self.link]

    def mean(self, eta: Floats) -> Floats:
        """The inverse of the link."""
        if self.link == "identity":
            return eta
        return np.exp(eta) if self.link == "log" else self.latent.cdf(eta)

    def read_response(self, sample: Sample, spec: Spec) -> Response:
        """The response as this family needs it, or a CodaError that says why it does not suit."""
        return _READERS[self.kind](sample, spec)


_READERS = {
    "continuous": response.continuous,
    "binary": response.binary,
    "count": response.counts,
    "positive": response.positive,
    "ordinal": response.ordinal,
}

FAMILIES = {
    family.name: family
    for family in [
        Family("gaussian", "Gaussian", "continuous", "identity", Gaussian),
        Family("logit", "Logit", "binary", "logit", partial(Binomial, latent=LOGISTIC)),
        Family("probit", "Probit", "binary", "probit", partial(Binomial, latent=NORMAL)),
        Family("poisson", "Poisson", "count", "log", Poisson),
        Family("negbin", "Negative binomial", "count", "log", NegativeBinomial),
        Family("gamma", "Gamma", "positive", "log", Gamma),
        Family(
            "ordered_logit", "Ordered logit", "ordinal", "logit", partial(Ordinal, latent=LOGISTIC)
        ),
        Family(
            "ordered_probit", "Ordered probit", "ordinal", "probit", partial(Ordinal, latent=NORMAL)
        ),
    ]
}


def choose_family(sample: Sample, spec: Spec) -> tuple[Family, str | None]:
    """The family that `spec` asks for and, if that is "auto", why this one was chosen."""
    name, reason = _automatic(sample, spec) if spec.family == "auto" else (spec.family, None)
    if name not in FAMILIES:
        raise CodaError(
            f"There is no family '{name}'.{did_you_mean(name, FAMILIES)} "
            f"Use {listing(['auto', *FAMILIES], most=9, last='or')}."
        )
    family = FAMILIES[name]
    if spec.exposure is not None and family.link != "log":
        raise CodaError(
            f"The {name} family cannot take the exposure '{spec.exposure}': only poisson, negbin "
            "and gamma have the log link that it needs. Choose one of them, or drop the exposure.",
            [Remedy("Drop the exposure", {"exposure": None})],
        )
    if spec.trials is not None and family.kind != "binary":
        raise CodaError(
            f"The {name} family cannot take the trials '{spec.trials}'. Choose logit or probit, "
            "or drop the trials.",
            [Remedy("Drop the trials", {"trials": None})],
        )
    return family, reason


def _automatic(sample: Sample, spec: Spec) -> tuple[str, str]:
    values = sample.response
    if spec.trials is not None:
        return "logit", "counts successes out of trials"
    if spec.exposure is not None:
        return "negbin", "comes with an exposure"
    if response.has_two_values(values):
        return "logit", "has two values"
    is_category = isinstance(values, pd.Categorical)
    if spec.levels is not None or (is_category and values.ordered):
        return "ordered_logit", "has ordered levels"
    if is_category:
        raise response.unordered_error(sample)
    return "gaussian", "is a number"
