"""What the Python and R scripts of a `CompositionsRegression` need to know about it."""

import math
from typing import Any

from ...data.columns import categories, numbers
from ...data.covariates import read_covariate
from ...interpret.evidence import correction
from ...models.compositions.regression import CompositionsRegression
from ..citations import NO_SECOND_OPINION
from ..escaping import variable_names
from ..preparation import covariate_steps, part_columns, parts_steps, table_as_read
from ..script_data import ScriptData


def columns_used(result: CompositionsRegression) -> dict[str, Any]:
    """Every column of the analysis over all rows of the table, as the fit read it."""
    table, spec = table_as_read(result), result.spec
    columns: dict[str, Any] = {}
    for composition in result.compositions.values():
        columns |= part_columns(table, composition)
    for name in spec.covariates:
        columns[name] = read_covariate(table, name, name in spec.categorical)
    if spec.weights:
        columns.setdefault(spec.weights, numbers(table, spec.weights, "survey weight"))
    if spec.cluster:
        columns.setdefault(spec.cluster, categories(table, spec.cluster, "cluster"))
    return columns


def script_context(result: CompositionsRegression, data: ScriptData) -> dict[str, Any]:
    """The values that the templates for compositional responses read."""
    table, sample, spec = table_as_read(result), result.sample, result.spec
    variables = variable_names([*sample.compositions, *spec.covariates], ["Y", "row"])
    response = parts_steps("v", table, sample.response, data)
    response |= {"sbp": result.sbp, "total": result.totals[""]}
    predictors = [
        parts_steps(f"u{number}", table, composition, data)
        | {"name": name, "prefix": variables[name], "sbp": result.sbps[name]}
        | {"total": result.totals[name]}
        for number, (name, composition) in enumerate(sample.compositions.items(), 1)
    ]
    terms = [term.term for term in result.grid.terms] if result.grid else []
    return {
        "response": response,
        "predictors": predictors,
        "compositions": [response, *predictors],
        "covariates": covariate_steps(sample.covariates, terms, variables, data),
        "effects": [
            {"name": name, "first": rows.start, "last": rows.stop - 1}
            for name, rows in result.problem.places.items()
            if not math.isnan(result.solution.tests(calibrated=False)[name]["p_value"])
        ],
        "cluster": spec.cluster and data.name(spec.cluster),
        "weights": spec.weights and data.name(spec.weights),
        "zero_weights": spec.weights and (numbers(table, spec.weights, "weight") == 0).any(),
        "cr2": result.is_calibrated and result.problem.sampling.has_cr2,
        "not_repeated": _not_repeated(result),
        "has_q2": not math.isnan(result.q2),
    }


def _not_repeated(result: CompositionsRegression) -> list[str]:
    if not result.is_calibrated:
        return []
    lines = [NO_SECOND_OPINION]
    corrections = {correction(test) for test in result.test_rows.values()}
    if result.problem.sampling.has_cr2:
        if any("jackknife" in each for each in corrections):
            lines.append("the coefficients' corrected p-values and intervals (cluster jackknife)")
        if result.model == "matrix":
            lines.append("the joint tests' corrected p-values")
    elif result.model == "scalar" or result.spec.weights:
        lines.append("Satterthwaite's correction, where few rows carry an estimate")
    return lines
