"""Covariates as columns of a design: numbers as they are, categories against a reference."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError, Remedy
from ..spec import Spec
from ..text import listing
from .checks import refuse_rows, require_finite
from .columns import categories, column_kind, numbers
from .levels import find_level, require_level, used_levels
from .limits import MAX_CATEGORY_LEVELS


@dataclass(frozen=True, eq=False)
class Covariate:
    """Numbers, or for a category the codes into `levels`, of which the first is the reference."""

    name: str
    values: np.ndarray
    levels: tuple[Any, ...] | None = None

    @property
    def terms(self) -> list[str]:
        """The name of each column: `age`, or `sex[male]`."""
        if self.levels is None:
            return [self.name]
        return [f"{self.name}[{level}]" for level in self.levels[1:]]

    @property
    def labels(self) -> list[str]:
        """What people see for each column."""
        if self.levels is None:
            return [self.name]
        return [f"{self.name}: {level} vs {self.levels[0]}" for level in self.levels[1:]]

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
            require_finite(values, table.index, subject)
            return replace(self, values=values)
        new = categories(table, self.name, "covariate")
        found = [find_level(level, self.levels) for level in new.categories]
        codes = np.array([-2 if code is None else code for code in found] + [-1])[new.codes]
        if (unseen := codes == -2).any():
            problem = f"{subject} has {listing(new[unseen].unique())}, which the fit never saw,"
            advice = f"Use {listing(self.levels, last='or')}."
            refuse_rows(unseen, table.index, problem, advice)
        return replace(self, values=codes)


def read_covariate(table: pd.DataFrame, name: str, categorical: bool = False) -> Any:
    """A covariate's column over all rows, as floats or as a Categorical."""
    if categorical or column_kind(table, name) == "category":
        return categories(table, name, "covariate")
    return numbers(table, name, "covariate")


def make_covariate(name: str, values: Any, index: pd.Index, spec: Spec) -> Covariate:
    """A covariate from the complete values of the rows used."""
    subject = f"The covariate '{name}'"
    remove = [without_covariate(spec, name)]
    if not isinstance(values, pd.Categorical):
        require_finite(values, index, subject)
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


def without_covariate(spec: Spec, name: str) -> Remedy:
    """The remedy that takes a covariate out of the model."""
    others = tuple(other for other in spec.covariates if other != name)
    return Remedy(f"Leave out {name}", {"covariates": others})
