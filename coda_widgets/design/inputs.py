"""What a model is told about some rows, before any term makes columns of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.covariates import Covariate
from ..data.sample import Sample


@dataclass(frozen=True, eq=False)
class Inputs:
    """The log parts of each composition, and the covariates, by name."""

    log_parts: Mapping[str, Floats]
    covariates: Mapping[str, Covariate]

    @classmethod
    def of(cls, sample: Sample) -> "Inputs":
        log_parts = {name: each.log_parts for name, each in sample.compositions.items()}
        return cls(log_parts, {each.name: each for each in sample.covariates})

    @classmethod
    def of_new_rows(cls, sample: Sample, table: pd.DataFrame) -> "Inputs":
        """Another table's rows, prepared as the sample's were."""
        recipes = {name: each.recipe for name, each in sample.compositions.items()}
        log_parts = {name: recipe.log_parts(table) for name, recipe in recipes.items()}
        return cls(log_parts, {each.name: each.on(table) for each in sample.covariates})

    def __len__(self) -> int:
        if self.log_parts:
            return len(next(iter(self.log_parts.values())))
        return len(next(iter(self.covariates.values())).values)

    def __getitem__(self, rows: Any) -> "Inputs":
        """A slice of the rows, or those at some positions."""
        covariates = self.covariates.items()
        return Inputs(
            {name: logs[rows] for name, logs in self.log_parts.items()},
            {name: replace(each, values=each.values[rows]) for name, each in covariates},
        )

    def with_log_parts(self, composition: str, log_parts: Floats) -> "Inputs":
        """The first row, once for each row of one composition's `log_parts`.

        A covariate that was computed from those parts changes with them.
        """
        repeated = self[np.zeros(len(log_parts), np.intp)]
        covariates = dict(repeated.covariates)
        for name, each in covariates.items():
            if each.formula and each.computed_from == composition:
                covariates[name] = replace(each, values=each.formula(log_parts))
        return Inputs({**repeated.log_parts, composition: log_parts}, covariates)
