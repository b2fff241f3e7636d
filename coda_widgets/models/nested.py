"""The nested models of one total: their tests and measures of fit, which no partition changes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.response import Response
from ..geometry.totals import Total
from .calibration import Calibration
from .covariance import Errors
from .dispersion import Dispersion
from .families import Family
from .features import Features, any_contrasts
from .fitted import Fit
from .likelihoods import deviance

Table = dict[str, dict[str, Any]]  # row name -> column name -> value

_AGAINST = {"global": "null", "total": "composition_only", "composition": "total_only"}


@dataclass(frozen=True, eq=False)
class Nested:
    """The fits by name: all five, or only composition_only and null if there is no total."""

    family: Family
    response: Response
    features: Features
    total: Total
    errors: Errors
    fits: dict[str, Fit]
    baseline: Fit  # without covariates either: what R² is measured against
    parts_tried: int  # in a search that ended in these parts; at least as many as they are

    @property
    def main_name(self) -> str:
        return "full" if "full" in self.fits else "composition_only"

    @property
    def main(self) -> Fit:
        return self.fits[self.main_name]

    @property
    def r2_name(self) -> str:
        """What the comparison's `r2` is."""
        if not self.main.likelihood.has_dispersion:
            return "McFadden R²"
        return "R²" if self.main.likelihood.quadratic else "deviance R²"

    @cached_property
    def tests(self) -> Table:
        names = list(_AGAINST) if "full" in self.fits else ["global"]
        return {name: self._test(name) for name in names}

    @cached_property
    def comparison(self) -> Table:
        return {name: self._measures(fit) for name, fit in self.fits.items()}

    @cached_property
    def dispersion(self) -> Dispersion:
        """Of counts around the main model."""
        return Dispersion.of(self.main)

    def calibration(self, model: str) -> Calibration:
        """The inference on one of the models."""
        return self._calibrations[model]

    @cached_property
    def _calibrations(self) -> dict[str, Calibration]:
        shares = self.tested("composition")
        # A model without balances has only its intercept or total to speak of.
        searched = {"null": np.eye(1, self.features.count)}
        if self.total.kind != "none":
            searched["total_only"] = self.tested("total")
        return {
            name: Calibration(fit, self.baseline, self.errors, searched.get(name, shares))
            for name, fit in self.fits.items()
        }

    @property
    def has_dropped_parts(self) -> bool:
        return self.parts_tried > len(self.features.parts)

    def searched(self, kind: str) -> int:
        """The dimension of the space from which a kind of term may have been picked."""
        if kind in ("balance", "contrast"):
            return self.parts_tried - 1
        return self.parts_tried if kind == "total" and self.has_dropped_parts else 0

    def _test(self, name: str) -> dict[str, Any]:
        searched = 0
        if self.has_dropped_parts and self.errors.calibrated:
            is_of_shares = name == "composition" or self.total.kind == "none"
            searched = self.searched("balance" if is_of_shares else "total")
        calibration = self.calibration(self.main_name)
        return calibration.test(self.fits[_AGAINST[name]], self.tested(name), searched)

    def tested(self, name: str) -> Floats:
        """The weights that read off the features what a test sets to zero."""
        tested = []
        if name != "total":
            contrasts = any_contrasts(len(self.features.parts))
            tested.append(self.features.balance_coefficients(contrasts, self.total))
        if name != "composition" and self.total.kind != "none":
            tested.append(self.features.total_coefficient(self.total)[None])
        return np.vstack(tested)

    def _measures(self, fit: Fit) -> dict[str, Any]:
        n = fit.likelihood.sample.observations
        # A survey's weighted likelihood is no likelihood, so criteria built on it would mislead.
        misfit = np.nan if self.errors.kind == "survey" else -2 * fit.loglik
        if fit.likelihood.has_dispersion:
            unexplained = deviance(fit.point.kernel) / deviance(self.baseline.point.kernel)
            adjusted = unexplained * self.baseline.df_resid / fit.df_resid
        else:
            unexplained = fit.loglik / self.baseline.loglik
            added = fit.n_params - self.baseline.n_params
            adjusted = (fit.loglik - added) / self.baseline.loglik
        return {
            "loglik": fit.loglik,
            "aic": misfit + 2 * fit.n_params,
            "bic": misfit + float(np.log(n)) * fit.n_params,
            "n_params": fit.n_params,
            "df_resid": fit.df_resid,
            "r2": 1 - unexplained,
            "adj_r2": 1 - adjusted,
        }
