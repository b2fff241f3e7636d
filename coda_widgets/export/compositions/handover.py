"""A fit with a composition as response, as objects of other libraries."""

from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design.terms import named
from ...inference.estimates import invertible_root
from ...models.compositions.advice import errors_description
from ...models.compositions.clustered import SampledErrors
from ...models.compositions.matrix import MatrixSolution
from ...models.compositions.regression import CompositionsRegression
from ...models.compositions.scalar import ScalarSolution


def coordinates(result: CompositionsRegression) -> pd.DataFrame:
    """The balances and totals of the rows used: y1…, t, then those of each predictor."""
    columns: dict[str, Floats] = {}
    for name, composition in result.compositions.items():
        sbp, total = result.partitions[name], result.totals[name]
        balances = composition.log_parts @ sbp.contrasts(composition.parts)
        columns |= {named(name, y): each for y, each in zip(sbp.ids, balances.T, strict=True)}
        if total.kind != "none":
            columns[named(name, "t")] = total.values(composition.log_parts, composition.parts)
    return pd.DataFrame(columns, result.sample.index)


def statsmodels_results(result: CompositionsRegression) -> Any:
    """See `CompositionsResult.to_statsmodels`."""
    if isinstance(result.solution, ScalarSolution):
        return _of_scalar(result, result.solution)
    assert isinstance(result.solution, MatrixSolution)
    return _of_matrix(result, result.solution)


def _of_scalar(result: CompositionsRegression, solution: ScalarSolution) -> Any:
    sampling, m, p = result.problem.sampling, len(result.sbp.ids), len(result.spec.predictors)
    basis = result.sbp.contrasts(result.spec.response)
    y, *slopes = ((each.log_parts @ basis).ravel() for each in result.compositions.values())
    names = [*result.spec.predictors, *(f"intercept of {name}" for name in result.sbp.ids)]
    stacked = np.column_stack([*slopes, np.tile(np.eye(m), (result.n, 1))])
    weights = None if sampling.weights is None else np.repeat(sampling.weights, m)
    model = _least_squares(y, pd.DataFrame(stacked, None, names), weights)
    groups = {"groups": np.repeat(sampling.unit_of_rows, m)}
    results = model.fit(cov_type="cluster", cov_kwds=groups, use_t=True)
    if sampling.is_simple:
        return results
    # The slopes get our covariance. The intercepts keep statsmodels', and so their correlations.
    covariance = np.asarray(results.cov_params())
    theirs, ours = covariance[:p, :p], solution.covariance(result.is_calibrated)
    stretch = np.eye(len(covariance))
    stretch[:p, :p] = invertible_root(ours) @ np.linalg.inv(invertible_root(theirs))
    return _with_errors(results, stretch @ covariance @ stretch.T, result, solution.n_params)


def _of_matrix(result: CompositionsRegression, solution: MatrixSolution) -> dict[str, Any]:
    assert result.grid is not None
    table, responses, cells = coordinates(result), len(result.grid.responses), result.grid.cells
    covariates = [covariate.columns(slice(None)) for covariate in result.sample.covariates]
    matrix = np.hstack([np.ones((result.n, 1)), table.iloc[:, responses:].to_numpy(), *covariates])
    design = pd.DataFrame(matrix, table.index, [term.term for term in result.grid.terms])
    found = {}
    for name, response in zip(table.columns[:responses], cells.responses, strict=True):
        found[name] = _least_squares(table[name], design, result.sample.survey_weights).fit()
        if isinstance(solution.errors, SampledErrors):
            root = solution.errors.root(result.is_calibrated) @ response @ cells.directions.T
            _with_errors(found[name], root.T @ root, result, design.shape[1])
    return found


def _least_squares(y: Any, design: pd.DataFrame, weights: Floats | None) -> Any:
    import statsmodels.api as sm

    return sm.OLS(y, design) if weights is None else sm.WLS(y, design, weights)


def _with_errors(
    results: Any, covariance: Floats, result: CompositionsRegression, coefficients: int
) -> Any:
    description = errors_description(result.solution, result.spec)
    df = result.problem.sampling.reference(coefficients).df
    kind = "cluster" if result.spec.weights is None else "survey"
    inner = results._results
    inner.cov_params_default, inner.use_t, inner.df_resid_inference = covariance, True, df
    inner.cov_type, inner.cov_kwds = kind, {"description": f"Standard errors are {description}."}
    return results
