"""Covariates as columns of a design: numbers as they are, categories against a reference."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Floats, spread_out
from ..errors import Caution, CodaError, Remedy
from ..names import Names
from ..spec import AnalysisSpec, Spec
from ..text import listing
from .checks import refuse_rows, require_finite
from .columns import categories, column_kind, numbers
from .composition import Composition
from .derived import Formula, find_formula
from .levels import find_level, require_level, used_levels
from .limits import MAX_CATEGORY_LEVELS
from .row_names import RowNames, row_names


@dataclass(frozen=True, eq=False)
class Covariate:
    """Numbers, or for a category the codes into `levels`, of which the first is the reference."""

    name: str
    values: np.ndarray
    levels: tuple[Any, ...] | None = None
    formula: Formula | None = None  # its values from log parts, if it was computed from them
    computed_from: str = ""  # the composition of those parts

    @property
    def terms(self) -> list[str]:
        """The name of each column: `age`, or `sex[male]`."""
        if self.levels is None:
            return [self.name]
        return [f"{self.name}[{level}]" for level in self.levels[1:]]

    def labels(self, names: Names) -> list[str]:
        """What people see for each column."""
        if self.levels is None:
            return [names.titled(self.name)]
        return [f"{names(self.name)}: {level} vs {self.levels[0]}" for level in self.levels[1:]]

    def columns(self, rows: Any) -> Floats:
        """Its columns of the design for some rows (a slice or positions); NaN where missing."""
        values = self.values[rows, None]
        if self.levels is None:
            return values
        return np.where(values < 0, np.nan, values == np.arange(1, len(self.levels)))

    def on(self, table: pd.DataFrame) -> Self:
        """The same covariate, coded in the same way, in new rows."""
        subject = f"The covariate '{self.name}'"
        if self.levels is None:
            values = numbers(table, self.name, "covariate")
            require_finite(values, row_names(table), subject)
            return replace(self, values=values)
        new = categories(table, self.name, "covariate")
        found = [find_level(level, self.levels) for level in new.categories]
        codes = np.array([-2 if code is None else code for code in found] + [-1])[new.codes]
        if (unseen := codes == -2).any():
            problem = f"{subject} has {listing(new[unseen].unique())}, which the fit never saw,"
            advice = f"Use {listing(self.levels, last='or')}."
            refuse_rows(unseen, row_names(table), problem, advice)
        return replace(self, values=codes)


def read_covariate(
    table: pd.DataFrame, name: str, categorical: bool = False, notes: list[str] | None = None
) -> Any:
    """A covariate's column over all rows, as floats or as a Categorical."""
    if categorical or column_kind(table, name) == "category":
        return categories(table, name, "covariate", notes)
    return numbers(table, name, "covariate", notes)


def make_covariate(name: str, values: Any, names: RowNames, spec: AnalysisSpec) -> Covariate:
    """A covariate from the complete values of the rows used."""
    subject = f"The covariate '{name}'"
    remove = [without_covariate(spec, name)]
    if not isinstance(values, pd.Categorical):
        require_finite(values, names, subject)
        if name in spec.references:
            raise CodaError(
                f"{subject} holds numbers, so it has no reference level. Add it to categorical= "
                "if the numbers are codes.",
                [Remedy(f"Treat {name} as categories", {"categorical": (*spec.categorical, name)})],
            )
        return Covariate(name, values.copy())
    values = used_levels(values)
    if len(values.categories) > MAX_CATEGORY_LEVELS:
        raise CodaError(
            f"{subject} has {len(values.categories):,} levels, and the limit is "
            f"{MAX_CATEGORY_LEVELS}. If it identifies rows or groups, leave it out or use it as "
            "cluster=.",
            remove,
        )
    levels = values.categories.tolist()
    if len(levels) == 1:
        raise CodaError(f"{subject} is '{levels[0]}' in every row used. Leave it out.", remove)
    if name in spec.references:
        reference = require_level(spec.references[name], levels, name, "the reference")
        levels.insert(0, levels.pop(reference))
        values = values.reorder_categories(levels)
    return Covariate(name, values.codes, tuple(levels))


def with_formulas(
    covariates: tuple[Covariate, ...], compositions: Mapping[str, Composition], spec: AnalysisSpec
) -> tuple[tuple[Covariate, ...], list[Caution]]:
    """The covariates, those computed from the parts with their formula; and a caution for each."""
    found = [_with_formula(each, compositions) for each in covariates]
    cautions = []
    for each in (each for each in found if each.formula):
        text = (
            f"The covariate '{each.name}' is computed from the parts, so it cannot stay fixed "
            "when they change. The coefficients, their sentences and the tests leave out what "
            "acts through it. What-if recomputes it."
        )
        remedies = [without_covariate(spec, each.name)]
        if each.formula and each.formula.is_quadratic and isinstance(spec, Spec):
            curved = {**remedies[0].changes, "curved": True}
            remedies.insert(0, Remedy("Fit a curve in its place", curved))
        cautions.append(Caution(text, tuple(remedies)))
    return tuple(found), cautions


def _with_formula(covariate: Covariate, compositions: Mapping[str, Composition]) -> Covariate:
    for name, composition in compositions.items() if covariate.levels is None else ():
        # Imputed parts are not what a covariate was computed from.
        rows = spread_out(len(composition.log_parts))
        for imputed in composition.imputed_rows.values():
            rows = rows[~np.isin(rows, imputed)]
        if formula := find_formula(covariate.values[rows], composition.log_parts[rows]):
            return replace(covariate, formula=formula, computed_from=name)
    return covariate


def without_covariate(spec: AnalysisSpec, name: str) -> Remedy:
    """The remedy that takes a covariate, or the moderator, out of the model."""
    changes: dict[str, Any] = {"covariates": tuple(x for x in spec.covariates if x != name)}
    if name == spec.by:
        changes["by"] = None
    return Remedy(f"Leave out {name}", changes)
