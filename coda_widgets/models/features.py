"""The columns in which every model is expressed, whatever its partition and total.

They are 1, the covariates' columns, the log parts and the log of their sum. A fit is a vector
over them, and a partition or a total is only another way to read that vector.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.composition import Recipe
from ..data.covariates import Covariate
from ..data.sample import Sample
from ..geometry.totals import Total, log_sum


@dataclass(frozen=True, eq=False)
class Features:
    """The features of some rows, and where each stands among them."""

    parts: tuple[str, ...]
    log_parts: Floats
    covariates: Sequence[Covariate]
    recipe: Recipe

    @classmethod
    def of(cls, sample: Sample) -> "Features":
        composition = sample.composition
        return cls(composition.parts, composition.log_parts, sample.covariates, composition.recipe)

    def on(self, table: pd.DataFrame) -> "Features":
        """The same features of new rows."""
        covariates = [covariate.on(table) for covariate in self.covariates]
        return replace(self, log_parts=self.recipe.log_parts(table), covariates=covariates)

    @cached_property
    def covariate_terms(self) -> list[str]:
        return [term for covariate in self.covariates for term in covariate.terms]

    @property
    def covariate_columns(self) -> slice:
        return slice(1, 1 + len(self.covariate_terms))

    @property
    def part_columns(self) -> slice:
        return slice(self.covariate_columns.stop, self.count - 1)

    @property
    def count(self) -> int:
        return len(self.covariate_terms) + len(self.parts) + 2

    def matrix(self, rows: Any = slice(None), *, with_sum: bool = True) -> Floats:
        """Rows × features. `with_sum=False` leaves the last column zero, which saves time."""
        log_parts = self.log_parts[rows]
        matrix = np.empty((len(log_parts), self.count), order="F")
        matrix[:, 0] = 1
        start = 1
        for covariate in self.covariates:
            columns = covariate.columns(rows)
            matrix[:, start : start + columns.shape[1]] = columns
            start += columns.shape[1]
        matrix[:, self.part_columns] = log_parts
        matrix[:, -1] = log_sum(log_parts) if with_sum else 0
        return matrix

    def over_parts(self, weights: Floats) -> Floats:
        """Rows of weights over the log parts, as rows over all features."""
        rows = np.zeros((len(weights), self.count))
        rows[:, self.part_columns] = weights
        return rows

    def total_column(self, total: Total) -> Floats:
        """The weights that make a total out of the features."""
        if total.kind == "sum":
            return np.eye(1, self.count, self.count - 1)[0]
        return self.over_parts(total.weights(self.parts)[None])[0]

    def total_coefficient(self, total: Total) -> Floats:
        """The weights that read the total's coefficient off a fit."""
        if total.kind == "sum":
            return self.total_column(total)
        return self.over_parts(np.full((1, len(self.parts)), len(total.parts) ** -0.5))[0]

    def balance_coefficients(self, contrasts: Floats, total: Total) -> Floats:
        """The weights that read off each balance's coefficient. `contrasts` is parts × balances."""
        weights = self.over_parts(contrasts.T)
        if total.kind == "subset":
            # A subset total is not orthogonal to the balances, so its share is taken out first.
            overlap = weights @ self.total_column(total)
            weights -= np.outer(overlap, self.total_coefficient(total))
        return weights


def any_contrasts(parts: int) -> Floats:
    """An orthonormal basis of log-contrasts (Helmert's), for where the choice does not matter."""
    size = np.arange(1, parts)
    contrasts = np.triu(np.ones((parts, parts - 1)))
    contrasts[size, size - 1] = -size
    return contrasts / np.sqrt(size * (size + 1))
