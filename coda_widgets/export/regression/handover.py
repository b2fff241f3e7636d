"""A `Result` as objects of other libraries."""

import math
from typing import Any

import numpy as np
import pandas as pd

from ...api.result import Result
from ...arrays import Floats
from ...design.inputs import Inputs
from ...errors import CodaError
from ...models.model import Model
from .script import require_few_cases
from .script_terms import rows_by_term


def coordinates(result: Result) -> pd.DataFrame:
    """The balances and the total of the rows used."""
    return result.coordinates


def statsmodels_results(result: Result) -> Any:
    """See `Result.to_statsmodels`."""
    require_few_cases(result)
    sample, family = result.sample, result.nested.family
    if family.kind == "ordinal" and sample.survey_weights is not None:
        raise CodaError(
            "statsmodels has no ordinal model with survey weights. The script from to_python() "
            "builds one."
        )
    cases: Any = slice(None)
    if sample.frequencies is not None:
        cases = np.repeat(np.arange(result.n), sample.frequencies.round().astype(int))
    design = pd.DataFrame(_matrix(result.main)[cases], sample.index[cases], result.terms["term"])
    y = pd.Series(result.nested.response.values[cases], design.index, name=sample.response_name)
    build = _ordinal if family.kind == "ordinal" else _linear
    results, covariance = build(result, y, design, cases)

    # statsmodels' own robust errors differ from R's, and its ordinal ones are numerical.
    inner, df = results._results, result.main.reference.df
    inner.cov_params_default, inner.use_t = covariance, df is not None
    inner.df_resid_inference = df or inner.df_resid
    if (errors := result.nested.errors).kind != "model":
        inner.cov_type = errors.kind
        inner.cov_kwds = {"description": f"Standard errors are {errors.description}."}
    return results


def _matrix(model: Model) -> Floats:
    """The column that each coefficient multiplies."""
    inputs = Inputs.of(model.nested.sample)
    blocks = [
        term.columns(inputs) @ np.linalg.pinv(model.weights[rows, model.design.places[term]])
        for term, rows in rows_by_term(model).items()
    ]
    return np.hstack(blocks)


def _linear(result: Result, y: pd.Series, design: pd.DataFrame, cases: Any) -> tuple[Any, Any]:
    import statsmodels.api as sm

    sample, covariance = result.sample, result.main.covariance.to_numpy()
    offset, trials, weights = (
        None if values is None else values[cases]
        for values in (sample.offset, sample.trials, sample.survey_weights)
    )
    if result.family == "gaussian":
        model = sm.OLS(y, design) if weights is None else sm.WLS(y, design, weights)
        return model.fit(), covariance
    families, theta = sm.families, result.main.theta or math.inf
    if result.nested.family.kind == "binary":
        family = families.Binomial(getattr(families.links, result.family.title())())
    elif result.family == "gamma":
        family = families.Gamma(families.links.Log())
    else:
        family = (
            families.NegativeBinomial(alpha=1 / theta) if theta < math.inf else families.Poisson()
        )
    response: Any = y
    if trials is not None:
        successes = (y * trials).round()
        response = pd.DataFrame({y.name: successes, "failures": trials - successes})
    model = sm.GLM(response, design, family, offset=offset, var_weights=weights)
    return model.fit(result.terms["estimate"]), covariance


def _ordinal(result: Result, y: pd.Series, design: pd.DataFrame, cases: Any) -> tuple[Any, Any]:
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    levels = pd.Categorical.from_codes(
        y.tolist(), pd.Index(result.nested.response.levels or ()), True
    )
    model = OrderedModel(
        pd.Series(levels, y.index, name=y.name), design, distr=result.nested.family.link
    )
    # Its thresholds after the first are logs of increments.
    ours, slopes = result.main.with_thresholds, design.shape[1]
    steps = np.diff(ours.values[slopes:])
    jacobian = np.eye(len(ours.values))
    jacobian[slopes + 1 :, slopes:] = np.diff(np.eye(len(steps) + 1), axis=0) / steps[:, None]
    start = np.append(ours.values[: slopes + 1], np.log(steps))
    # It starts at the maximum and must stay there: its numerical gradient can be far from zero.
    results = model.fit(start, method="bfgs", gtol=math.inf, disp=False, skip_hessian=True)
    return results, ours.combine(jacobian).covariance
