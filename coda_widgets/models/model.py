"""One of the nested models, read through a partition: its coefficients and thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..geometry.sbp import SBP
from .fitted import Fit
from .inference import Estimates, Reference
from .inference.methods import Method
from .nested import Nested

Terms = dict[str, Any]  # a coefficient table as plain lists and arrays
_FOR_VIEWS = ("term", "kind", "key", "log_parts", "doubt", "p_robust_scheffe")


def as_table(terms: Terms, index: str) -> pd.DataFrame:
    """The columns that are for users, by term."""
    columns = {name: each for name, each in terms.items() if name not in _FOR_VIEWS}
    return pd.DataFrame(columns, index=pd.Index(terms["term"], name=index))


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted model: classical, full, composition_only, total_only or null."""

    name: str
    nested: Nested
    sbp: SBP
    confidence: float

    def __repr__(self) -> str:
        return f"<{self.name} model, {self.nested.family.name}: log-likelihood {self.loglik:.3f}>"

    @property
    def fit(self) -> Fit:
        return self.nested.fits[self.name]

    @cached_property
    def estimates(self) -> Estimates:
        """The coefficient of each feature (see `Features`), followed by any thresholds."""
        return self.nested.errors.estimates(self.fit)

    @property
    def reference(self) -> Reference:
        """The textbook's distributions."""
        return self.nested.errors.reference(self.fit)

    @property
    def method(self) -> Method:
        """What gives the p-values and intervals."""
        return self.nested.calibration(self.name).method

    def columns(self, estimates: Estimates, kinds: Sequence[str]) -> Terms:
        """The numeric columns of a coefficient table, for estimates of these kinds of term."""
        dimensions = [self.nested.searched(kind) for kind in kinds]
        inference = self.nested.calibration(self.name).inference
        return inference.columns(estimates, self.confidence, np.array(dimensions, dtype=int))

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
        """`coefficients` as plain lists and arrays, with each row's `term`, `kind` and `key`."""
        rows, weights = self._rows
        term, kind, key, label = map(list, zip(*rows, strict=True)) if rows else ([], [], [], [])
        numbers = self.columns(self.estimates.combine(weights), kind)
        return {"term": term, "kind": kind, "key": key, "label": label, **numbers}

    @property
    def coefficients(self) -> pd.DataFrame:
        """Estimates with standard errors, tests and intervals. Scheffé's are for balances only."""
        return as_table(self.terms, "term")

    @property
    def weights(self) -> np.ndarray:
        """Terms × features: what reads each of `terms` off a fit."""
        return self._rows[1]

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariance of the coefficients."""
        terms = self.terms["term"]
        return pd.DataFrame(self.estimates.combine(self.weights).covariance, terms, terms)

    @property
    def with_thresholds(self) -> Estimates:
        """The coefficients, followed by any thresholds."""
        slopes = self.estimates.combine(self.weights)
        cuts = self.estimates[self.nested.features.count :]
        return Estimates(np.append(slopes.values, cuts.values), np.vstack([slopes.root, cuts.root]))

    @property
    def thresholds(self) -> pd.DataFrame | None:
        """An ordinal model's cut points, where P(y ≤ level) = F(threshold − xβ); otherwise None."""
        if self.nested.family.kind != "ordinal":
            return None
        names = [f"{low}|{high}" for low, high in pairwise(self.nested.response.levels or ())]
        cuts = self.estimates[self.nested.features.count :]
        numbers = self.columns(cuts, ["threshold"] * len(names))
        return as_table({"term": names, "label": names, **numbers}, "threshold")

    @cached_property
    def _rows(self) -> tuple[list[tuple[str, str, str, str]], np.ndarray]:
        """Each term's (index, kind, key, label), and the weights that read it off the fit."""
        features, total, sbp = self.nested.features, self.nested.total, self.sbp
        identity = np.eye(features.count)
        logs = [f"ln({part})" for part in features.parts]
        rows, weights = [], []
        if self.fit.likelihood.has_intercept:
            rows.append(("intercept", "intercept", "intercept", "intercept"))
            weights.append(identity[:1])
        if self.name == "classical":
            rows += [(log, "part", log, log) for log in logs]
            weights.append(identity[features.part_columns])
        if self.name in ("full", "composition_only"):
            named = zip(sbp.ids, sbp.balances, sbp.labels, strict=True)
            rows += [(term, "balance", balance.key, label) for term, balance, label in named]
            weights.append(features.balance_coefficients(sbp.contrasts(features.parts), total))
        if self.name in ("full", "total_only"):
            rows.append(("t", "total", "t", total.label))
            weights.append(features.total_coefficient(total)[None])
        taken = {"intercept", "t", *sbp.ids, *logs}
        labels = [label for covariate in features.covariates for label in covariate.labels]
        for term, label in zip(features.covariate_terms, labels, strict=True):
            while term in taken:
                term += " (covariate)"
            taken.add(term)
            rows.append((term, "covariate", term, label))
        weights.append(identity[features.covariate_columns])
        return rows, np.vstack(weights)
