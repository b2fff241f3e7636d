"""statsmodels' results, with the analysis's covariance, reference distributions, AIC and BIC.

Its own robust errors differ from R's, its ordinal ones are numerical, and its criteria leave out a
dispersion that was estimated.
"""

from typing import Any

import numpy as np
from statsmodels.base.model import LikelihoodModelResults
from statsmodels.genmod.generalized_linear_model import GLM, GLMResults, GLMResultsWrapper
from statsmodels.miscmodels.ordinal_model import OrderedResults, OrderedResultsWrapper
from statsmodels.regression.linear_model import (
    OLS,
    WLS,
    OLSResults,
    RegressionResults,
    RegressionResultsWrapper,
)
from statsmodels.robust.norms import TukeyBiweight
from statsmodels.robust.robust_linear_model import RLM, RLMResults, RLMResultsWrapper
from statsmodels.stats.contrast import ContrastResults

from ..arrays import Floats
from .handover import Findings, Handover


class AsAnalysed(LikelihoodModelResults):
    def adopt(self, handover: Findings, covariance: Floats) -> None:
        self.reference, self.criteria = handover.reference, (handover.aic, handover.bic)
        self.cov_params_default, self.use_t = covariance, self.reference.df is not None
        self.df_resid_inference = self.reference.df or self.df_resid
        if handover.cov_type != "model":
            self.cov_type = handover.cov_type
        self.cov_kwds = {
            "description": f"Standard errors are {handover.errors}. "
            "AIC and BIC count any dispersion, as in R."
        }

    @property
    def aic(self) -> float:
        return self.criteria[0]

    @property
    def bic(self) -> float:
        return self.criteria[1]

    bic_llf = bic

    def wald_test(self, *arguments: Any, **options: Any) -> Any:
        """Under clusters, an F test is Hotelling's: its df fall as more is tested."""
        test = super().wald_test(*arguments, **options)
        if not self.reference.hotelling or test.distribution != "F":
            return test
        count = int(test.df_num)
        factor, df_resid = self.reference.as_f(count)
        return ContrastResults(F=test.fvalue * count * factor, df_denom=df_resid, df_num=count)


class _Ordinary(AsAnalysed, OLSResults):
    pass


class _Weighted(AsAnalysed, RegressionResults):
    pass


class _Generalised(AsAnalysed, GLMResults):
    pass


class _Ordered(AsAnalysed, OrderedResults):
    pass


class _Resistant(AsAnalysed, RLMResults):
    @property
    def bse(self) -> Floats:
        return np.sqrt(np.diag(self.cov_params()))

    @property
    def pvalues(self) -> Floats:
        return self.reference.p_value(self.params / self.bse)


def least_squares_results(handover: Findings) -> Any:
    y, design, weights = handover.y, handover.design, handover.weights
    model = OLS(y, design) if weights is None else WLS(y, design, weights)
    kind = _Ordinary if weights is None else _Weighted
    results = kind(model, model.fit().params.to_numpy(), model.normalized_cov_params)
    results.adopt(handover, handover.estimates.covariance)
    return RegressionResultsWrapper(results)


def glm_results(handover: Handover, family: Any, response: Any = None) -> Any:
    """`response` stands in for the handover's `y`, if statsmodels needs it in another form."""
    y = handover.y if response is None else response
    model = GLM(y, handover.design, family, offset=handover.offset, var_weights=handover.weights)
    own = model.fit(handover.estimates.values)
    covariance = own.normalized_cov_params.to_numpy()
    results = _Generalised(model, own.params.to_numpy(), covariance, own.scale)
    for name in ("method", "mle_settings", "fit_history", "converged"):
        setattr(results, name, getattr(own, name))
    results.adopt(handover, handover.estimates.covariance)
    return GLMResultsWrapper(results)


def held_glm_results(handover: Handover, family: Any, response: Any = None) -> Any:
    """As `glm_results`, at estimates that are not the maximum of statsmodels' likelihood."""
    model = GLM(handover.y if response is None else response, handover.design, family)
    ours = handover.estimates
    results = _Generalised(model, ours.values, ours.covariance, 1.0)
    results.method, results.fit_history = "penalised", {"iteration": 0}
    results.adopt(handover, ours.covariance)
    return GLMResultsWrapper(results)


def bisquare_results(handover: Handover, tuning: float, scale: float) -> Any:
    """The analysis's M-estimate, whose scale statsmodels would not find."""
    model = RLM(handover.y, handover.design, TukeyBiweight(tuning))
    values = handover.estimates.values
    model.weights = model.M.weights((model.endog - model.predict(values)) / scale)
    results = _Resistant(model, values, model.normalized_cov_params, scale)
    results.fit_history = {"iteration": 0}
    results.fit_options = {"norm": "TukeyBiweight", "scale_est": "S-estimate", "cov": "sandwich"}
    results.adopt(handover, handover.estimates.covariance)
    return RLMResultsWrapper(results)


def ordered_results(handover: Handover, model: Any) -> Any:
    """At the analysis's maximum, since an `OrderedModel`'s numerical gradient would leave it."""
    ours, slopes = handover.estimates, handover.design.shape[1]
    # Its thresholds after the first are logs of increments.
    steps = np.diff(ours.values[slopes:])
    jacobian = np.eye(len(ours.values))
    jacobian[slopes + 1 :, slopes:] = np.diff(np.eye(len(steps) + 1), axis=0) / steps[:, None]
    parameters = np.append(ours.values[: slopes + 1], np.log(steps))
    results = _Ordered(model, LikelihoodModelResults(model, parameters))
    results.hasconst = 0
    results.adopt(handover, ours.combine(jacobian).covariance)
    return OrderedResultsWrapper(results)
