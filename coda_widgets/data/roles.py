"""The columns of an analysis other than its parts: whether each suits its role."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError, Remedy
from ..spec import AnalysisSpec, Spec
from ..text import listing
from .checks import refuse_rows, require_counts, require_finite
from .columns import categories, column_kind, is_identifier, numbers, require_columns
from .covariates import without_covariate
from .levels import used_levels
from .limits import MAX_CATEGORY_LEVELS, MAX_ORDINAL_LEVELS
from .row_names import RowNames, row_names
from .survival import check_time_roles

NUMERIC_ROLES = {
    "exposure": "exposure",
    "trials": "number of trials",
    "weights": "survey weight",
    "frequencies": "frequency",
    "time": "time",
    "entry": "entry time",
}
COUNTING_ROLES = ("trials", "weights", "frequencies")  # a row in which one is zero has no say
GROUPING_ROLES = {
    "cluster": "cluster",
    "strata": "stratum",
    "random": "group",
    "hazard_strata": "hazard stratum",
}


class NoResponseError(CodaError):
    """All that is missing so far is the response."""


def _refuse_shared_columns(spec: Spec) -> None:
    owners: dict[str, str] = {}
    for name, each in spec.compositions.items():
        for column in each.sources:
            if owners.setdefault(column, name) != name:
                raise CodaError(
                    f"'{column}' is a part of both {owners[column]} and {name}, but a column "
                    "belongs to one composition. Take it out of the other."
                )


def checked_design_column(values: Floats, names: RowNames, role: str, name: str) -> Floats:
    """A copy of a column in one of the `NUMERIC_ROLES`, if its values suit that role."""
    subject = f"The {NUMERIC_ROLES[role]} '{name}'"
    require_finite(values, names, subject)
    if role in ("time", "entry"):  # on any scale, such as age or days since a date
        return values.copy()
    if role in ("trials", "frequencies"):
        hint = " For sampling weights, use weights=." if role == "frequencies" else ""
        require_counts(values, names, subject, f"It must be a count.{hint}")
    advice = "It must be positive: correct those cells, or leave out the rows."
    refuse_rows(values <= 0, names, f"{subject} is zero or negative", advice)
    return values.copy()


def offset_of(table: pd.DataFrame, spec: AnalysisSpec) -> Floats | None:
    """The log of the exposure in new rows that have been `recoded`, if the analysis has one."""
    if spec.exposure is None:
        return None
    exposure = numbers(table, spec.exposure, "exposure")
    return np.log(checked_design_column(exposure, row_names(table), "exposure", spec.exposure))


def _check_roles(table: pd.DataFrame, spec: Spec) -> None:
    require_columns(table, [str(spec.response)], "response")
    check_time_roles(table, spec)
    if spec.by == spec.response or spec.by in spec.sources:
        role = "the response" if spec.by == spec.response else "a part"
        raise CodaError(
            f"'{spec.by}' is {role}, so it cannot also be the moderator. Choose another column.",
            [Remedy("Use no moderator", {"by": None})],
        )
    for name, own in spec.compositions.items():
        if spec.response not in own.sources:
            continue
        others = tuple(p for p in own.parts if spec.response not in spec.merge.get(p, [p]))
        label = f"Take {spec.response} out of the parts"
        raise CodaError(
            f"'{spec.response}' is both the response and a part, so it would explain itself. "
            "Take it out of the parts, or choose another response.",
            [Remedy(label, spec.for_composition(name, {"parts": others}))],
        )
    if spec.response in spec.covariates:
        raise CodaError(
            f"'{spec.response}' is both the response and a covariate, so it would explain itself. "
            "Take it out of the covariates.",
            [without_covariate(spec, spec.response)],
        )


def check_covariates(table: pd.DataFrame, spec: AnalysisSpec) -> None:
    require_columns(table, spec.covariates, "covariate")
    require_columns(table, [spec.by] if spec.by else [], "moderator")
    if repeated := [name for name, count in Counter(spec.covariates).items() if count > 1]:
        raise CodaError(f"The covariates list {listing(repeated)} more than once. List each once.")
    # Reading millions of levels only to count them would take many seconds.
    for name in spec.all_covariates:
        has_levels = name in spec.categorical or column_kind(table, name) == "category"
        if has_levels and is_identifier(table, name):
            raise CodaError(
                f"The covariate '{name}' has thousands of levels, and the limit is "
                f"{MAX_CATEGORY_LEVELS}. If it identifies rows or groups, leave it out or use it "
                "as cluster=.",
                [without_covariate(spec, name)],
            )


def read_response(table: pd.DataFrame, spec: Spec, notes: list[str]) -> dict[str, Any]:
    """The response's column under its name, once the columns' roles are known not to clash."""
    _refuse_shared_columns(spec)
    if (name := spec.response) is None:
        if not spec.needs_response:
            return {}
        raise NoResponseError(
            "Choose the response: the column that the composition should explain."
        )
    _check_roles(table, spec)
    if column_kind(table, name) != "category":
        return {name: numbers(table, name, "response", notes)}
    if is_identifier(table, name):
        raise CodaError(
            f"The response '{name}' has thousands of categories, and the limit is "
            f"{MAX_ORDINAL_LEVELS}. Choose another response."
        )
    return {name: categories(table, name, "response", notes)}


def checked_response(values: Any, names: RowNames, spec: Spec) -> Any:
    subject = f"The response '{spec.response}'"
    if isinstance(values, pd.Categorical):
        values = used_levels(values)
        constant = len(values.categories) == 1
    else:
        require_finite(values, names, subject)
        constant = values.min() == values.max()
    varies_otherwise = spec.time or (values[0] and (spec.exposure or spec.trials))
    if constant and len(values) > 1 and not varies_otherwise:
        raise CodaError(
            f"{subject} is {values[0]} in every row used, so there is nothing to explain. "
            "Choose another response."
        )
    return values.copy()
