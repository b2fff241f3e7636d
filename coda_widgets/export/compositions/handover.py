"""A fit with a composition as response, as objects of other libraries."""

from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design.terms import named
from ...estimators.handover import Findings
from ...inference.estimates import Estimates, invertible_root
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
    import statsmodels.api as sm

    sampling, m, p = result.problem.sampling, len(result.sbp.ids), len(result.spec.predictors)
    basis = result.sbp.contrasts(result.spec.response)
    y, *slopes = ((each.log_parts @ basis).ravel() for each in result.compositions.values())
    names = [*result.spec.predictors, *(f"intercept of {name}" for name in result.sbp.ids)]
    design = pd.DataFrame(
        np.column_stack([*slopes, np.tile(np.eye(m), (result.n, 1))]), None, names
    )
    weights = None if sampling.weights is None else np.repeat(sampling.weights, m)
    model = sm.OLS(y, design) if weights is None else sm.WLS(y, design, weights)
    groups = {"groups": np.repeat(sampling.unit_of_rows, m)}
    results = model.fit(cov_type="cluster", cov_kwds=groups, use_t=True)
    if sampling.is_simple:
        return results
    # The slopes get our covariance. The intercepts keep statsmodels', as near as can be.
    root = invertible_root(np.asarray(results.cov_params()))
    ours = invertible_root(solution.covariance(result.is_calibrated))
    left, _, right = np.linalg.svd(ours.T @ root[:p], full_matrices=False)
    root[:p] = ours @ left @ right
    return _as_analysed(result, results, pd.Series(y), design, weights, root)


def _of_matrix(result: CompositionsRegression, solution: MatrixSolution) -> dict[str, Any]:
    import statsmodels.api as sm

    assert result.grid is not None
    table, responses, cells = coordinates(result), len(result.grid.responses), result.grid.cells
    covariates = [covariate.columns(slice(None)) for covariate in result.sample.covariates]
    matrix = np.hstack([np.ones((result.n, 1)), table.iloc[:, responses:].to_numpy(), *covariates])
    design = pd.DataFrame(matrix, table.index, [term.term for term in result.grid.terms])
    found, weights = {}, result.sample.survey_weights
    for name, response in zip(table.columns[:responses], cells.responses, strict=True):
        y = table[name]
        found[name] = (sm.OLS(y, design) if weights is None else sm.WLS(y, design, weights)).fit()
        if isinstance(solution.errors, SampledErrors):
            root = cells.directions @ (solution.errors.root(result.is_calibrated) @ response).T
            found[name] = _as_analysed(result, found[name], y, design, weights, root)
    return found


def _as_analysed(
    result: CompositionsRegression,
    plain: Any,
    y: pd.Series,
    design: pd.DataFrame,
    weights: Floats | None,
    root: Floats,
) -> Any:
    """statsmodels' `plain` results, with this root of the covariance."""
    from ...estimators.statsmodels_results import least_squares_results

    # Survey weights leave no true likelihood.
    deviance, count = -2 * plain.llf if weights is None else np.nan, design.shape[1] + 1
    findings = Findings(
        y=y,
        design=design,
        weights=weights,
        estimates=Estimates(np.asarray(plain.params), root),
        reference=result.problem.sampling.reference(design.shape[1]),
        cov_type="cluster" if weights is None else "survey",
        errors=str(errors_description(result.solution, result.spec)),
        aic=deviance + 2 * count,
        bic=deviance + np.log(len(y)) * count,
    )
    return least_squares_results(findings)
