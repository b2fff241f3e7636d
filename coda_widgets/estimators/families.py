"""The registered estimators, by the name that `family=` takes, and the choice among them."""

import pandas as pd

from ..data import response
from ..data.sample import Sample
from ..errors import CodaError, Remedy
from ..spec import Spec
from ..text import did_you_mean, listing
from .binomial import Logit, Probit
from .estimator import Estimator
from .gamma import GammaRegression
from .gaussian import LinearRegression
from .negbin import NegativeBinomialRegression
from .ordinal import OrderedLogit, OrderedProbit
from .poisson import PoissonRegression

FAMILIES: dict[str, Estimator] = {}  # in the order of menus
_OPTIONAL_COLUMNS = {"exposure": "a log link", "trials": "a model of probabilities"}


def register(*estimators: Estimator) -> None:
    """Offer estimators to `fit`, the explorer and the simulator."""
    for estimator in estimators:
        if estimator.name in ("auto", *FAMILIES):
            raise ValueError(f"The name '{estimator.name}' is taken.")
        FAMILIES[estimator.name] = estimator


register(
    LinearRegression(),
    Logit(),
    Probit(),
    PoissonRegression(),
    NegativeBinomialRegression(),
    GammaRegression(),
    OrderedLogit(),
    OrderedProbit(),
)


def choose_family(sample: Sample, spec: Spec) -> tuple[Estimator, str | None]:
    """The family that `spec` asks for and, if that is "auto", why this one was chosen."""
    name, reason = _automatic(sample, spec) if spec.family == "auto" else (spec.family, None)
    if name not in FAMILIES:
        raise CodaError(
            f"There is no family '{name}'.{did_you_mean(name, FAMILIES)} "
            f"Use {_either(['auto', *FAMILIES])}."
        )
    _require_suitable_columns(FAMILIES[name], spec)
    return FAMILIES[name], reason


def _require_suitable_columns(family: Estimator, spec: Spec) -> None:
    if missing := [role for role in sorted(family.needs) if getattr(spec, role) is None]:
        raise CodaError(
            f"The {family.name} family needs a column for the {listing(missing, quote=False)}.",
            [Remedy("Choose the family for me", {"family": "auto"})],
            in_python=f"Name it with {missing[0]}=.",
        )
    for role, need in _OPTIONAL_COLUMNS.items():
        if (column := getattr(spec, role)) is not None and role not in family.takes:
            others = [name for name, each in FAMILIES.items() if role in each.takes]
            raise CodaError(
                f"The {family.name} family cannot take the {role} '{column}': that needs {need}. "
                f"Choose {_either(others, quote=False)}, or drop the {role}.",
                [Remedy(f"Drop the {role}", {role: None})],
            )


def _either(names: list[str], quote: bool = True) -> str:
    return listing(names, most=len(names), quote=quote, last="or")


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
