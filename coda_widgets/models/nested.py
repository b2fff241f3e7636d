"""The nested models of one total: their tests and measures of fit, which no partition changes."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..data.response import Response
from ..data.sample import Sample
from ..design.design import Design
from ..design.terms import Balances
from ..estimators.dispersion import Dispersion
from ..estimators.estimator import Estimator
from ..estimators.fit import Fit
from ..estimators.fitted import Fitted
from ..geometry.totals import Total
from .calibration import Calibration
from .covariance import StandardErrors
from .hierarchy import Hierarchy

Table = dict[str, dict[str, Any]]  # row name -> column name -> value
Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class NestedModels:
    """The fit of each model of a `hierarchy`, by name."""

    family: Estimator
    response: Response
    hierarchy: Hierarchy
    totals: dict[str, Total]  # by composition
    errors: StandardErrors
    fits: dict[str, Fitted]
    baseline: Fitted  # without covariates either: what R² is measured against
    dropped_parts: int  # how many were tried in a search, and taken out again
    _known: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def remember(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Something small that no partition changes, made at most once."""
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    @property
    def sample(self) -> Sample:
        return self.baseline.sample

    @property
    def has_size(self) -> bool:
        """Whether any composition has a total."""
        return any(total.kind != "none" for total in self.totals.values())

    @property
    def fits_exactly(self) -> bool:
        """Whether the residuals are no more than rounding, which then decides every test."""
        main, baseline = self.main, self.baseline
        return main.deviance is not None and main.deviance <= 1e-14 * (baseline.deviance or 0)

    @property
    def main_name(self) -> str:
        return self.hierarchy.main

    @property
    def main(self) -> Fitted:
        return self.fits[self.main_name]

    @property
    def design(self) -> Design:
        """Of the main model."""
        return self.hierarchy.designs[self.main_name]

    @property
    def checks(self) -> tuple[str, ...]:
        """The names of the diagnostic findings that suit the family."""
        return self.family.checks(self.response, self.sample)

    @property
    def r2_name(self) -> str:
        """What the comparison's `r2` is."""
        return self.main.r2_name

    @cached_property
    def tests(self) -> Table:
        return {name: self._test(name) for name in self.hierarchy.against}

    @cached_property
    def comparison(self) -> Table:
        return {name: self._measures(fit) for name, fit in self.fits.items()}

    @cached_property
    def dispersion(self) -> Dispersion:
        """Of counts around the main model."""
        return Dispersion.of(Fit.of(self.main.conditional))

    def calibration(self, model: str) -> Calibration:
        """The inference on one of the models."""

        def make() -> Calibration:
            design = self.hierarchy.designs[model]
            shares = [term for term in design.terms if isinstance(term, Balances)]
            # A model without balances has nothing to search, and any term will do.
            searched = [design.placed(x, x.basis.T) for x in shares or design.terms[-1:]]
            return Calibration(self.fits[model], self.baseline, self.errors, np.vstack(searched))

        return self.remember(("calibration", model), make)

    @property
    def has_dropped_parts(self) -> bool:
        return self.dropped_parts > 0

    @property
    def parts_tried(self) -> int:
        return sum(len(x.parts) for x in self.sample.compositions.values()) + self.dropped_parts

    def searched(self, kind: str, composition: str | None) -> int:
        """The dimension of the space from which a kind of term may have been picked, or 0."""
        if composition is None:
            return 0
        parts = len(self.sample.compositions[composition].parts) + self.dropped_parts
        if kind == "total":
            return parts if self.has_dropped_parts else 0
        if kind == "move":  # of a balance by a finite amount, which also runs along any curve
            return parts - 1 + (parts * (parts - 1) // 2 if self._is_curved else 0)
        return parts - 1 if kind in ("balance", "contrast", "moderation") else 0

    @property
    def _is_curved(self) -> bool:
        return "curvature" in self.hierarchy.against

    def _test(self, name: str) -> dict[str, Any]:
        is_searched = self.has_dropped_parts and self.errors.calibrated
        inner, tested = self.fits[self.hierarchy.against[name]], self.design.tested(name)
        searched = self._df_with_every_part(name) if is_searched else 0
        return self.calibration(self.main_name).test(inner, tested, searched)

    def _df_with_every_part(self, test: str) -> int:
        """The df that a test would have, had the dropped parts stayed in its composition."""
        composition, _, aspect = test.rpartition(":")
        df = len(self.design.tested(test))
        if aspect == "total":  # of whichever parts were kept: any direction among them all
            shares = f"{composition}:composition".removeprefix(":")
            return df + self._df_with_every_part(shares)
        straight = self.design.without("moderation", "curvature")
        coordinates = len(straight.tested(test if aspect == "composition" else "global"))
        growth = 1 + self.dropped_parts / coordinates
        return math.ceil(df * growth ** (2 if self._is_curved else 1) - 1e-9)

    def _measures(self, fit: Fitted) -> dict[str, Any]:
        n = fit.size_in_bic
        # A survey's weighted likelihood is no likelihood, so criteria built on it would mislead.
        misfit = np.nan if self.errors.kind == "survey" else -2 * fit.loglik
        r2, adjusted = fit.r2(self.baseline)
        return {
            "loglik": fit.loglik,
            "aic": misfit + 2 * fit.n_params,
            "bic": misfit + float(np.log(n)) * fit.n_params,
            "n_params": fit.n_params,
            "df_resid": fit.df_resid,
            "r2": r2,
            "adj_r2": adjusted,
        }
