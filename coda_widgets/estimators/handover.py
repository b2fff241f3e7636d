"""A fitted model as an estimator gets it to make a statsmodels object."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..arrays import Floats
from ..inference import Estimates, Reference
from .fitted import Fit


@dataclass(frozen=True, eq=False)
class Handover:
    """The data, with a row for each case, and what the analysis found.

    statsmodels is slow to import, so an estimator imports it, and `statsmodels_results`, on demand.
    """

    y: pd.Series  # the values of the `Response`
    levels: tuple[Any, ...] | None
    design: pd.DataFrame
    offset: Floats | None
    trials: Floats | None
    weights: Floats | None  # of a survey
    fit: Fit
    estimates: Estimates  # of the design's columns, then of any thresholds
    reference: Reference
    cov_type: str
    errors: str  # in words
    aic: float
    bic: float
