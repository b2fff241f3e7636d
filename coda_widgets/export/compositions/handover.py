"""A `CompositionsResult` as objects of other libraries."""

from typing import Any

import numpy as np
import pandas as pd

from ...models.compositions.result import CompositionsResult


def coordinates(result: CompositionsResult) -> pd.DataFrame:
    """The balances and totals of the rows used: y1…, t, then those of each predictor."""
    solution = result.solution
    sides = [("", solution.response, result.sbp)]
    sides += [(f"{name}:", u, result.sbps[name]) for name, u in solution.design.predictors.items()]
    columns: dict[str, Any] = {}
    for prefix, side, sbp in sides:
        balances = side.log_parts @ sbp.contrasts(side.parts)
        columns |= {prefix + name: each for name, each in zip(sbp.ids, balances.T, strict=True)}
        if side.has_total:
            columns[f"{prefix}t"] = side.total.values(side.log_parts, side.parts)
    return pd.DataFrame(columns, result.sample.index)


def statsmodels_results(result: CompositionsResult) -> Any:
    """See `CompositionsResult.to_statsmodels`."""
    import statsmodels.api as sm

    solution, n = result.solution, result.n
    if result.grid is None:
        m = len(result.sbp.ids)
        basis = result.sbp.contrasts(solution.response.parts)
        sides = [solution.response, *solution.design.predictors.values()]
        y, *slopes = ((side.log_parts @ basis).ravel() for side in sides)
        names = [*result.spec.predictors, *(f"intercept of {name}" for name in result.sbp.ids)]
        design = pd.DataFrame(np.column_stack([*slopes, np.tile(np.eye(m), (n, 1))]), None, names)
        rows = {"groups": np.repeat(np.arange(n), m)}
        return sm.OLS(y, design).fit(cov_type="cluster", cov_kwds=rows, use_t=True)
    table, responses = coordinates(result), len(result.grid.responses)
    covariates = [covariate.columns(slice(None)) for covariate in result.sample.covariates]
    matrix = np.hstack([np.ones((n, 1)), table.iloc[:, responses:].to_numpy(), *covariates])
    design = pd.DataFrame(matrix, table.index, [term.name for term in result.grid.terms])
    return {name: sm.OLS(table[name], design).fit() for name in table.columns[:responses]}
