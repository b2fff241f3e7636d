"""What a model is told about some rows, before any term makes columns of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.covariates import Covariate
from ..data.sample import Sample
from ..geometry.totals import log_sum
from .group_means import BETWEEN, GroupMeans


@dataclass(frozen=True, eq=False)
class Inputs:
    """The log parts of each composition, and the covariates, by name."""

    log_parts: Mapping[str, Floats]
    covariates: Mapping[str, Covariate]
    means: GroupMeans | None = None  # of each row's group, if there are random intercepts

    @classmethod
    def of(cls, sample: Sample) -> "Inputs":
        log_parts = {name: each.log_parts for name, each in sample.compositions.items()}
        means = None if sample.groups is None else GroupMeans.of(sample)
        return cls(log_parts, {each.name: each for each in sample.covariates}, means)

    @classmethod
    def of_new_rows(cls, sample: Sample, table: pd.DataFrame) -> "Inputs":
        """Another table's rows, prepared as the sample's were."""
        recipes = {name: each.recipe for name, each in sample.compositions.items()}
        log_parts = {name: recipe.log_parts(table) for name, recipe in recipes.items()}
        means = None if sample.groups is None else GroupMeans.of_new_rows(sample, table, log_parts)
        return cls(log_parts, {each.name: each.on(table) for each in sample.covariates}, means)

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
            None if self.means is None else self.means[rows],
        )

    def scoped_log_parts(self, composition: str, scope: str) -> Floats:
        """The rows' own; or between groups their group's means, and within groups what is left."""
        own = self.log_parts[composition]
        if not scope or self.means is None:
            return own
        means = self.means.log_parts(composition)
        return means if scope == BETWEEN else own - means

    def scoped_log_sums(self, composition: str, scope: str) -> Floats:
        """The same for the log of the sum of the parts."""
        if not scope or self.means is None:
            return log_sum(self.log_parts[composition])
        means = self.means.log_sums(composition)
        return means if scope == BETWEEN else log_sum(self.log_parts[composition]) - means

    def changing(self, scope: str) -> "Inputs":
        """Between groups, `with_log_parts` then changes a row's whole group along with it."""
        if self.means is None:
            return self
        return replace(self, means=replace(self.means, follow=scope == BETWEEN))

    def with_log_parts(self, composition: str, log_parts: Floats) -> "Inputs":
        """The first row, once for each row of one composition's `log_parts`.

        A covariate that was computed from those parts changes with them.
        """
        repeated = self[np.zeros(len(log_parts), np.intp)]
        covariates = dict(repeated.covariates)
        for name, each in covariates.items():
            if each.formula and each.computed_from == composition:
                covariates[name] = replace(each, values=each.formula(log_parts))
        before = repeated.log_parts[composition]
        means = repeated.means and repeated.means.after(composition, before, log_parts)
        return Inputs({**repeated.log_parts, composition: log_parts}, covariates, means)
