"""One of the nested models, read through the partitions: its coefficients and thresholds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.design import Design
from ..design.terms import Balances, Coefficient, Partitions, Size
from ..estimators.fitted import Fitted
from ..inference import Estimates, Reference
from ..inference.methods import Method
from ..names import UNLABELLED, Names
from .nested import NestedModels

Terms = Mapping[str, Any]  # a coefficient table as plain lists and arrays
_FOR_VIEWS = {"term", "kind", "key", "composition", "searched", "log_parts", "doubt"}
_FOR_VIEWS |= {"scope", "p_robust_scheffe"}


def as_table(terms: Terms, index: str) -> pd.DataFrame:
    """The columns that are for users, by term."""
    columns = {name: each for name, each in terms.items() if name not in _FOR_VIEWS}
    return pd.DataFrame(columns, index=pd.Index(terms["term"], name=index), copy=True)


def read_only(terms: Terms) -> Terms:
    """A table that is kept, and so must not be written to."""
    for column in terms.values():
        if isinstance(column, np.ndarray):
            column.setflags(write=False)
    return MappingProxyType({k: tuple(v) if isinstance(v, list) else v for k, v in terms.items()})


def rows_of(terms: Terms, rows: Sequence[int]) -> dict[str, Any]:
    """Some rows of a table."""
    return {
        name: column[list(rows)] if isinstance(column, np.ndarray) else [column[i] for i in rows]
        for name, column in terms.items()
    }


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted model, such as full, composition_only or null."""

    name: str
    nested: NestedModels
    partitions: Partitions
    confidence: float
    names: Names = UNLABELLED

    def __repr__(self) -> str:
        measure = "" if np.isnan(self.loglik) else f": log-likelihood {self.loglik:.3f}"
        return f"<{self.name} model, {self.nested.family.name}{measure}>"

    @property
    def fit(self) -> Fitted:
        return self.nested.fits[self.name]

    @property
    def design(self) -> Design:
        return self.nested.hierarchy.designs[self.name]

    @cached_property
    def estimates(self) -> Estimates:
        """The coefficient of each of the design's columns, followed by any thresholds."""
        return self.nested.errors.estimates(self.fit)

    @property
    def cuts(self) -> Estimates:
        """An ordinal model's thresholds; otherwise empty."""
        return self.estimates[self.design.width :]

    @property
    def reference(self) -> Reference:
        """The textbook's distributions."""
        return self.nested.errors.reference(self.fit)

    @property
    def method(self) -> Method:
        """What gives the p-values and intervals."""
        return self.nested.calibration(self.name).method

    def columns(self, estimates: Estimates, searched: Any = 0) -> dict[str, Any]:
        """The numeric columns of a coefficient table.

        `searched` is the dimension of the space from which each estimate may have been picked.
        """
        searched = np.broadcast_to(searched, estimates.values.shape).astype(int)
        inference = self.nested.calibration(self.name).inference
        return {**inference.columns(estimates, self.confidence, searched), "searched": searched}

    def table(self, rows: Sequence[Coefficient], weights: Floats) -> dict[str, Any]:
        """These coefficients, which `weights` reads off the fit, in the form of `terms`."""
        names = {name: [getattr(row, name) for row in rows] for name in Coefficient._fields}
        searched = [self.nested.searched(row.search_kind, row.composition) for row in rows]
        return names | self.columns(self.estimates.combine(weights), searched)

    @property
    def loglik(self) -> float:
        return self.fit.loglik

    @property
    def theta(self) -> float | None:
        """θ of a negative binomial model, whose variance is μ + μ²/θ; otherwise None."""
        return self.fit.theta

    @property
    def dispersion(self) -> float:
        """The residual variance (gaussian), Pearson's dispersion (gamma), or 1."""
        return self.fit.dispersion

    @cached_property
    def terms(self) -> Terms:
        """`coefficients` as plain arrays, with the fields of each row's `Coefficient`."""
        return read_only(self.table(*self._reading))

    @property
    def coefficients(self) -> pd.DataFrame:
        """Estimates with standard errors, tests and intervals. Scheffé's are for balances only."""
        return as_table(self.terms, "term")

    @property
    def weights(self) -> Floats:
        """Terms × the design's columns: what reads each of `terms` off a fit."""
        return self._reading[1]

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariance of the coefficients."""
        terms = list(self.terms["term"])
        return pd.DataFrame(self.estimates.combine(self.weights).covariance, terms, terms)

    @property
    def with_thresholds(self) -> Estimates:
        """The coefficients, followed by any thresholds."""
        slopes, cuts = self.estimates.combine(self.weights), self.cuts
        return Estimates(np.append(slopes.values, cuts.values), np.vstack([slopes.root, cuts.root]))

    @property
    def thresholds(self) -> pd.DataFrame | None:
        """An ordinal model's cut points, where P(y ≤ level) = F(threshold − xβ); otherwise None."""
        if not self.nested.family.has_thresholds:
            return None
        names = [f"{low}|{high}" for low, high in pairwise(self.nested.response.levels or ())]
        return as_table({"term": names, "label": names, **self.columns(self.cuts)}, "threshold")

    @cached_property
    def _reading(self) -> tuple[list[Coefficient], Floats]:
        rows, weights = self.design.read(self.partitions, self.names)
        if self.name == "classical":
            rows, weights = self._by_log_part(rows, weights)
        return (rows, weights) if self.fit.has_intercept else (rows[1:], weights[1:])

    def _by_log_part(
        self, rows: list[Coefficient], weights: Floats
    ) -> tuple[list[Coefficient], Floats]:
        """The balances and the geometric total are a rotation of the log parts."""
        shares, size = (self.design.factor(kind, "") for kind in (Balances, Size))
        assert shares is not None
        assert size is not None
        count = len(shares.parts)
        logs = [f"ln({part})" for part in shares.parts]
        rows[1 : count + 1] = [
            Coefficient(log, "part", log, f"ln({self.names(part)})", "")
            for log, part in zip(logs, shares.parts, strict=True)
        ]
        weights[1 : count + 1] = self.design.placed(shares, np.eye(count) - 1 / count)
        weights[1 : count + 1, self.design.places[size]] = count**-0.5
        return rows, weights


def frame_of(rows: Mapping[str, Mapping[str, Any]], index: str) -> pd.DataFrame:
    """A line for each of `rows`, under its key. `index` is what the keys are called."""
    return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name=index))
