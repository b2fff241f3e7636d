"""The registered estimators, by the name that `family=` takes, and the choice among them."""

import pandas as pd

from ..data import response
from ..data.sample import Sample
from ..errors import CodaError
from ..spec import Spec
from ..text import did_you_mean, listing
from .binomial import Logit, Probit
from .cox.regression import CoxRegression
from .estimator import Estimator
from .firth.estimator import FirthLogit
from .fractional import FractionalRegression
from .gamma import GammaRegression
from .gaussian import LinearRegression
from .mixed.families import LinearMixedModel, MixedLogit, MixedPoisson
from .mm.estimator import MmRegression
from .negbin import NegativeBinomialRegression
from .ordinal import OrderedLogit, OrderedProbit
from .poisson import PoissonRegression
from .support import supported_estimator

FAMILIES: dict[str, Estimator] = {}  # in the order of menus
ESTIMATORS: dict[tuple[str, str], Estimator] = {}  # by family and variant


def register(*estimators: Estimator) -> None:
    """Offer estimators to `fit`, the explorer and the simulator."""
    for estimator in estimators:
        if estimator.name == "auto" or (estimator.name, estimator.variant) in ESTIMATORS:
            raise ValueError(f"The name '{estimator.name}' is taken.")
        ESTIMATORS[estimator.name, estimator.variant] = estimator
        if estimator.variant == "ml":
            FAMILIES[estimator.name] = estimator


register(
    LinearRegression(),
    Logit(),
    Probit(),
    PoissonRegression(),
    NegativeBinomialRegression(),
    GammaRegression(),
    FractionalRegression(),
    OrderedLogit(),
    OrderedProbit(),
    CoxRegression(),
    LinearMixedModel(),
    MixedLogit(),
    MixedPoisson(),
    MmRegression(),
    FirthLogit(),
)


def choose_family(sample: Sample, spec: Spec) -> tuple[Estimator, str | None]:
    """The estimator that `spec` asks for and, if the family is "auto", why it was chosen."""
    name, reason = _automatic(sample, spec) if spec.family == "auto" else (spec.family, None)
    if name not in FAMILIES:
        raise CodaError(
            f"There is no family '{name}'.{did_you_mean(name, FAMILIES)} "
            f"Use {listing(['auto', *FAMILIES], most=len(FAMILIES) + 1, last='or')}."
        )
    return supported_estimator(ESTIMATORS, name, spec), reason


def _automatic(sample: Sample, spec: Spec) -> tuple[str, str]:
    values = sample.response
    if spec.time is not None:
        return "cox", "comes with a time to the event"
    if spec.trials is not None:
        return "logit", "counts successes out of trials"
    if spec.exposure is not None:
        return "poisson" if spec.random else "negbin", "comes with an exposure"
    if response.has_two_values(values):
        return "logit", "has two values"
    is_category = isinstance(values, pd.Categorical)
    if spec.levels is not None or (is_category and values.ordered):
        return "ordered_logit", "has ordered levels"
    if is_category:
        raise response.unordered_error(sample)
    return "gaussian", "is a number"
