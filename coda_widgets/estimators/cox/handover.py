"""A Cox model as statsmodels' PHReg."""

from typing import Any

import numpy as np
from statsmodels.base.model import LikelihoodResultsWrapper
from statsmodels.duration.hazard_regression import PHReg, PHRegResults

from ..handover import Handover
from .events import survival_of


def hazard_results(handover: Handover) -> Any:
    """At the analysis's estimates and covariance, since PHReg takes no weights."""
    sample = handover.fit.sample
    survival, cases = survival_of(sample), np.arange(len(sample))
    if sample.frequencies is not None:
        cases = np.repeat(cases, sample.frequencies.round().astype(int))
    # PHReg counts a row as at risk at its entry time, and wants no time below zero.
    entry, origin = survival.entry, 0.0
    if entry is not None:
        origin = min(float(entry.min()), 0.0)
        entry = np.nextafter(entry[cases] - origin, np.inf)
    model = PHReg(
        survival.time[cases] - origin,
        handover.design,
        status=handover.y.to_numpy(),
        entry=entry,
        strata=None if survival.strata is None else survival.strata.codes[cases],
        ties="efron",
    )
    covariance_type = "naive" if handover.cov_type == "model" else "robust"
    estimates = handover.estimates
    results = PHRegResults(model, estimates.values, estimates.covariance, 1.0, covariance_type)
    results.use_t, results.df_resid_inference = (
        handover.reference.df is not None,
        handover.reference.df,
    )
    return LikelihoodResultsWrapper(results)
