"""A linear mixed model as statsmodels' results, at the analysis's estimates."""

from typing import Any

import numpy as np
from scipy import linalg
from statsmodels.regression.mixed_linear_model import (
    MixedLM,
    MixedLMParams,
    MixedLMResults,
    MixedLMResultsWrapper,
)

from ..handover import Handover
from ..statsmodels_results import AsAnalysed
from .linear import LinearFit


class _Mixed(AsAnalysed, MixedLMResults):
    pass


def mixed_results(handover: Handover) -> Any:
    """Its own search can stop short, and its errors are not those of R."""
    fit = handover.fit
    assert isinstance(fit, LinearFit)
    grouping, estimates = fit.sample.grouping, handover.estimates
    model = MixedLM(handover.y, handover.design, grouping.labels[grouping.codes])
    model.reml, model.cov_pen, model.fe_pen, model._cov_sing = True, None, None, 0
    ratio = np.array([[fit.scores.ratio]])
    parameters = MixedLMParams.from_components(estimates.values, ratio)
    covariance = linalg.block_diag(estimates.covariance, fit.ratio_variance)
    results = _Mixed(model, parameters.get_packed(use_sqrt=False, has_fe=True), covariance)
    results.params_object, results.fe_params = parameters, estimates.values
    results.scale, results.cov_re_unscaled = fit.dispersion, ratio
    results.cov_re, results.vcomp = ratio * fit.dispersion, parameters.vcomp
    results.method, results.reml, results.converged = "REML", True, True
    results.k_fe, results.k_re, results.k_re2, results.k_vc = model.k_fe, 1, 1, 0
    results.use_sqrt, results.cov_pen, results.freepat = model.use_sqrt, None, None
    results.adopt(handover, covariance)
    return MixedLMResultsWrapper(results)
