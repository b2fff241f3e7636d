"""What the Python and R scripts of a `Regression` need to know about it."""

import math
from typing import Any

import pandas as pd

from ...data.columns import categories, numbers
from ...data.covariates import read_covariate
from ...data.frames import unique_names
from ...data.survey import read_subpopulation
from ...errors import CodaError
from ...interpret.evidence import correction
from ...models.regression import Regression
from ..citations import NO_SECOND_OPINION
from ..preparation import part_columns, parts_steps, table_as_read
from ..rendering import with_blocks
from ..script_data import ScriptData
from .script_terms import Column, ScriptColumns

MOST_CASES = 20_000_000


def columns_used(result: Regression) -> dict[str, Any]:
    """Every column of the analysis over all rows of the table, as the fit read it."""
    table, spec = table_as_read(result), result.spec
    columns: dict[str, Any] = {}
    for composition in result.sample.compositions.values():
        columns |= part_columns(table, composition)
    response = result.sample.response_name
    is_category = isinstance(result.sample.response, pd.Categorical)
    read = categories if is_category and result.nested.response.levels else numbers
    columns[response] = read(table, response, "response")
    for name in (each.name for each in result.sample.covariates):
        columns[name] = read_covariate(table, name, name in spec.categorical)
    amounts = spec.exposure, spec.trials, spec.weights, spec.frequencies, spec.time, spec.entry
    for other in filter(None, amounts):
        columns.setdefault(other, numbers(table, other, "column"))
    groups = spec.cluster, spec.strata, spec.subpopulation_column, spec.hazard_strata, spec.random
    for other in filter(None, groups):
        columns.setdefault(other, categories(table, other, "column"))
    return columns


def require_few_cases(result: Regression) -> None:
    """Other software gets one row per case, since it reads weights in too many ways."""
    if result.sample.observations > max(MOST_CASES, result.n):
        raise CodaError(
            f"The frequencies add up to {result.sample.observations:,} cases. This export gives "
            f"each case a row, and its limit is {MOST_CASES:,}. Export the tables instead."
        )


def script_context(result: Regression, data: ScriptData) -> dict[str, Any]:
    """The values that the regression templates read."""
    require_few_cases(result)
    spec, nested, sample = result.spec, result.nested, result.sample
    table = table_as_read(result)
    roles: tuple[str, ...] = ("exposure", "trials", "weights", "frequencies", "cluster")
    roles += ("time", "entry", "hazard_strata", "random")
    named = {role: (name := getattr(spec, role)) and data.name(name) for role in roles}
    response, levels = sample.response_name, nested.response.levels
    columns = ScriptColumns.of(result.main, data)
    estimator = nested.family
    return named | {
        **_survey(result, data),
        "nonzero": [name for role in roles[1:4] if (name := named[role]) and _zeros(result, role)],
        "compositions": [
            parts_steps(columns.parts_variables[name], table, composition, data)
            for name, composition in sample.compositions.items()
        ],
        "columns": columns,
        "term_steps": columns.steps,
        "estimator": estimator,
        "estimator_templates": {
            "py": with_blocks("model.py", estimator.python_script),
            "R": with_blocks("model.R", estimator.r_script),
        },
        "own": estimator.script_values(nested.fits.values()),
        "response": data.name(response),
        "levels": levels and data.levels(response, levels),
        "errors": nested.errors.kind,
        "cr2": nested.errors.is_cr2,
        "not_repeated": _not_repeated(result),
        "searched": _searched(result, columns),
        "canonical": nested.main.expected_scores is nested.main.scores,
        "uses_t": result.main.reference.df is not None,
        "tests": [name for name, test in nested.tests.items() if not math.isnan(test["p_value"])],
    }


def _survey(result: Regression, data: ScriptData) -> dict[str, Any]:
    """Strata without weights get a column of ones."""
    spec, subpopulation = result.spec, None
    if column := spec.subpopulation_column:
        level = read_subpopulation(table_as_read(result), spec).level
        subpopulation = {"column": data.name(column), "level": data.levels(column, [level])[0]}
    design = filter(None, [spec.strata, spec.cluster, spec.weights, spec.frequencies])
    ones = unique_names([*data.columns, "weight"])[-1] if spec.strata else None
    return {
        "strata": spec.strata and data.name(spec.strata),
        "subpopulation": subpopulation,
        "design_columns": data.names([*dict.fromkeys(design)]) if spec.is_survey else [],
        "weights": data.name(spec.weights) if spec.weights else ones,
        "has_equal_weights": spec.is_survey and not spec.weights,
    }


def _searched(result: Regression, columns: ScriptColumns) -> dict[int, list[Column]]:
    """The columns that have Scheffé's p-value, by the dimension that it allows for."""
    found: dict[int, list[Column]] = {}
    terms = result.main.terms
    for column, dimension, p in zip(
        columns.all, terms["searched"], terms["p_scheffe"], strict=True
    ):
        if not result.nested.errors.is_cr2 and not math.isnan(p):
            found.setdefault(int(dimension), []).append(column)
    return found


def _not_repeated(result: Regression) -> list[str]:
    nested, method = result.nested, result.main.method.name
    if not nested.errors.calibrated:
        return []
    lines = [NO_SECOND_OPINION]
    if method == "CR2":
        lines.append("Scheffé's bounds, or the lowering of the degrees of freedom for rare events")
    elif method:
        lines.append(f"the coefficients' corrected p-values and intervals ({method})")
    if corrections := {correction(test) for test in nested.tests.values()} - {""}:
        lines.append(f"the tests' corrected p-values ({'; '.join(sorted(corrections))})")
    return lines


def _zeros(result: Regression, role: str) -> bool:
    return bool((numbers(table_as_read(result), getattr(result.spec, role), role) == 0).any())
