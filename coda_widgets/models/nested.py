"""The nested models of one total: their tests and measures of fit, which no partition changes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..data.response import Response
from ..geometry.totals import Total
from .covariance import Errors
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

    def _test(self, name: str) -> dict[str, Any]:
        inner = self.fits[_AGAINST[name]]
        df = self.main.n_coefficients - inner.n_coefficients
        reference = self.errors.reference(self.main)
        if self.errors.kind == "model":
            gain = max(self.main.point.kernel - inner.point.kernel, 0.0)
            chi_square = 2 * gain / self.main.dispersion
            kind = "LR" if reference.df is None else "F"
        else:
            chi_square, kind = self._wald(name), "Wald"
        factor, df_resid = reference.as_f(df)
        return {
            "statistic": chi_square * factor,
            "df": df,
            "df_resid": df_resid,
            "p_value": float(reference.joint_p_value(chi_square, df)),
            "kind": kind,
        }

    def _wald(self, name: str) -> float:
        restricted = []
        if name != "total":
            contrasts = any_contrasts(len(self.features.parts))
            restricted.append(self.features.balance_coefficients(contrasts, self.total))
        if name != "composition" and self.total.kind != "none":
            restricted.append(self.features.total_coefficient(self.total)[None])
        return self.errors.estimates(self.main).combine(np.vstack(restricted)).wald()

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
