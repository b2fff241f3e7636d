"""A fitted model as an estimator gets it to make a statsmodels object."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..arrays import Floats
from ..inference import Estimates, Reference


@dataclass(frozen=True, eq=False)
class Findings:
    """The data, with a row for each case, and what the analysis found."""

    y: pd.Series  # the values of the `Response`
    design: pd.DataFrame
    weights: Floats | None  # of a survey
    estimates: Estimates  # of the design's columns, then of any thresholds
    reference: Reference
    cov_type: str
    errors: str  # in words
    aic: float
    bic: float


@dataclass(frozen=True, eq=False)
class Handover(Findings):
    """With what only some estimators need.

    statsmodels is slow to import, so an estimator imports it, and `statsmodels_results`, on demand.
    """

    levels: tuple[Any, ...] | None
    offset: Floats | None
    trials: Floats | None
    fit: Any  # the estimator's own kind of `Fitted`
