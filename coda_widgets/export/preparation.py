"""How a script gets from its file to the rows, parts and covariates that the fit used."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.accounting import Accounting
from ..data.columns import measurements
from ..data.composition import Composition
from ..data.covariates import Covariate
from ..data.exclusions import without_excluded_text
from ..data.parts import read_parts
from ..data.survey import OUTSIDE
from ..data.zeros.replacement import COUNT_METHODS
from ..models.compositions.regression import CompositionsRegression
from ..models.regression import Regression
from .script_data import ScriptData


def dropped_rows(accounting: Accounting) -> list[int]:
    """The rows that a script must list. It finds a subpopulation, gaps and zeros by itself."""
    found = ("with ", OUTSIDE)
    listed = [each.rows for each in accounting.omissions if not each.reason.startswith(found)]
    return np.sort(np.concatenate(listed)).tolist() if listed else []


def row_status(accounting: Accounting) -> "pd.Categorical[Any]":
    """For each row of the table, "used" or why it was left out."""
    codes = np.zeros(accounting.total, dtype=np.int8)
    reasons = {"used": 0}
    for omission in accounting.omissions:
        codes[omission.rows] = reasons.setdefault(f"left out: {omission.reason}", len(reasons))
    return pd.Categorical.from_codes(codes, dtype=pd.CategoricalDtype(list(reasons)))


def table_as_read(result: Regression | CompositionsRegression) -> pd.DataFrame:
    """The result's table, without any spoiled cells in its excluded rows."""
    return without_excluded_text(result.fitter.table, result.spec)


def part_columns(table: pd.DataFrame, composition: Composition) -> dict[str, Any]:
    """The columns behind a composition. A cell such as `<0.05` is a zero, with its limit apart."""
    spec = composition.recipe.spec
    names = [*spec.sources, *composition.recipe.other_reads, *filter(None, [spec.size])]
    columns = {name: measurements(table, name, "part")[0] for name in names}
    limits = _limits(table, composition).items()
    return columns | {_limit_column(part): each for part, each in limits if np.ndim(each)}


def parts_steps(
    variable: str, table: pd.DataFrame, composition: Composition, data: ScriptData
) -> dict[str, Any]:
    """What the templates need to make one composition, and keep it under `variable`."""
    recipe = composition.recipe
    spec, imputed = recipe.spec, bool(composition.imputed)
    closed = bool(recipe.replacement and recipe.replacement.closed)
    helper = None
    if imputed and spec.zeros in ("lrem", "censored"):
        helper = "expected_zeros"
    elif imputed and (closed or spec.zeros in COUNT_METHODS):
        helper = "with_shares"
    merged = [part for part in spec.parts if part in spec.merge]
    return {
        "variable": variable,
        "plain": data.names([part for part in spec.parts if part not in merged]),
        "merged": {data.name(part): data.names(spec.merge[part]) for part in merged},
        "zeros": spec.zeros,
        "imputed": imputed,
        "closed": closed,
        "helper": helper,
        "limits": {
            data.name(part): data.name(_limit_column(part)) if np.ndim(limit) else limit
            for part, limit in _limits(table, composition).items()
        },
        "by_row_sum": recipe.by_row_sum,
        "other_reads": data.names(recipe.other_reads),
        "size": spec.size and data.name(spec.size),
        "whole": f"{recipe.whole:.15g}",
    }


def covariate_steps(
    covariates: Sequence[Covariate],
    terms: Sequence[str],
    variables: Mapping[str, str],
    data: ScriptData,
) -> list[dict[str, Any]]:
    """What the templates need to add covariates. `terms` are the model's, with theirs last."""
    position = len(terms) - sum(len(each.terms) for each in covariates)
    steps = []
    for each in covariates:
        steps.append(
            {
                "column": data.name(each.name),
                "variable": variables[each.name],
                "term": terms[position],
                "levels": each.levels and data.levels(each.name, each.levels),
            }
        )
        position += len(each.terms)
    return steps


def _limit_column(part: str) -> str:
    return f"detection limit of {part}"


def _limits(table: pd.DataFrame, composition: Composition) -> dict[str, float | Floats]:
    """For each part with replaced zeros its limit, or a column of them if its cells differ."""
    replacement = composition.recipe.replacement
    if replacement is None or replacement.method in COUNT_METHODS:
        return {}
    parts = read_parts(table, composition.recipe.spec)
    limits: dict[str, float | Floats] = {}
    for part in composition.imputed:
        limits[part] = usual = float(replacement.limits[composition.parts.index(part)])
        if (stated := parts.cell_limits.get(part)) is not None:
            cells = np.where(stated > 0, stated, usual)
            distinct = np.unique(cells[parts.amounts[part] == 0])
            limits[part] = float(distinct[0]) if len(distinct) == 1 else cells
    return limits
