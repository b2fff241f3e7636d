"""What the Python and R scripts of a `CompositionsResult` need to know about it."""

import math
from typing import Any

from ...data.covariates import read_covariate
from ...models.compositions.result import CompositionsResult
from ..citations import NO_SECOND_OPINION
from ..escaping import variable_names
from ..preparation import covariate_steps, part_columns, parts_steps, table_as_read
from ..script_data import ScriptData


def columns_used(result: CompositionsResult) -> dict[str, Any]:
    """Every column of the analysis over all rows of the table, as the fit read it."""
    table, spec = table_as_read(result), result.spec
    columns: dict[str, Any] = {}
    for composition in (result.sample.response, *result.sample.predictors.values()):
        columns |= part_columns(table, composition)
    for name in spec.covariates:
        columns[name] = read_covariate(table, name, name in spec.categorical)
    return columns


def script_context(result: CompositionsResult, data: ScriptData) -> dict[str, Any]:
    """The values that the templates for compositional responses read."""
    table, sample, solution = table_as_read(result), result.sample, result.solution
    variables = variable_names([*sample.predictors, *result.spec.covariates], ["Y", "row"])
    response = parts_steps("v", table, sample.response, data)
    response |= {"sbp": result.sbp, "total": solution.response.total}
    predictors = [
        parts_steps(f"u{number}", table, composition, data)
        | {"name": name, "prefix": variables[name], "sbp": result.sbps[name]}
        | {"total": solution.design.predictors[name].total}
        for number, (name, composition) in enumerate(sample.predictors.items(), 1)
    ]
    terms = [term.name for term in result.grid.terms] if result.grid else []
    return {
        "response": response,
        "predictors": predictors,
        "compositions": [response, *predictors],
        "covariates": covariate_steps(sample.covariates, terms, variables, data),
        "effects": [
            {"name": effect.name, "first": effect.columns.start + 1, "last": effect.columns.stop}
            for effect in solution.design.effects
            if not math.isnan(result.test_rows[effect.name]["p_value"])
        ],
        "not_repeated": _not_repeated(result),
        "has_q2": not math.isnan(result.q2),
    }


def _not_repeated(result: CompositionsResult) -> list[str]:
    if not result.is_calibrated:
        return []
    if result.model == "scalar":
        return [NO_SECOND_OPINION, "Satterthwaite's correction, where few rows carry an estimate"]
    return [NO_SECOND_OPINION]
