"""Estimates with their uncertainty, and the intervals and tests that follow from them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from ..arrays import Floats


@dataclass(frozen=True, eq=False)
class Estimates:
    """Values whose covariance is root × rootᵀ.

    Keeping the root, not the covariance, keeps small errors exact beside huge ones.
    """

    values: Floats
    root: Floats

    def __getitem__(self, which: Any) -> "Estimates":
        return Estimates(self.values[which], self.root[which])

    def combine(self, weights: Floats) -> "Estimates":
        """One linear combination per row of `weights`, which may cover only the first values."""
        used = self[: weights.shape[1]]
        return Estimates(weights @ used.values, weights @ used.root)

    @property
    def std_error(self) -> Floats:
        return np.sqrt(np.einsum("ij,ij->i", self.root, self.root))

    @property
    def covariance(self) -> Floats:
        return self.root @ self.root.T

    def wald(self) -> float:
        """The χ² statistic for all the values being zero; NaN if their covariance is singular."""
        scale = self.std_error
        solution, _, rank, _ = np.linalg.lstsq(self.root / scale[:, None], self.values / scale)
        return float(solution @ solution) if rank == len(self.values) else np.nan


@dataclass(frozen=True)
class Reference:
    """The distributions against which statistics are read: t and F, or normal and χ²."""

    df: float | None = None
    clustered: bool = False  # `df` is then the number of clusters less one

    def critical(self, confidence: float) -> float:
        """The half-width of an ordinary interval, in standard errors."""
        upper = (1 + confidence) / 2
        return float(special.ndtri(upper) if self.df is None else special.stdtrit(self.df, upper))

    def p_value(self, statistic: Floats) -> Floats:
        """Two-sided, for an estimate over its standard error."""
        tail = -np.abs(statistic)
        return 2 * (special.ndtr(tail) if self.df is None else special.stdtr(self.df, tail))

    def as_f(self, restrictions: int) -> tuple[float, float]:
        """What turns a χ² statistic into F, and F's residual df. NaN if no test is possible."""
        if self.df is None:
            return 1.0, np.nan
        if not self.clustered:
            return 1 / restrictions, self.df
        # Hotelling's T²: the covariance itself rests on only df + 1 cluster totals.
        residual = self.df - restrictions + 1
        return (residual / (restrictions * self.df), residual) if residual > 0 else (np.nan, np.nan)

    def joint_p_value(self, chi_square: Any, restrictions: int) -> Any:
        """For several restrictions at once. Of one squared statistic, it is Scheffé's p."""
        if self.df is None:
            return special.chdtrc(restrictions, chi_square)
        factor, residual = self.as_f(restrictions)
        return special.fdtrc(restrictions, residual, chi_square * factor)

    def scheffe(self, confidence: float, dimensions: int) -> float:
        """The half-width of intervals that hold for every combination of `dimensions` at once."""
        if self.df is None:
            return float(np.sqrt(special.chdtri(dimensions, 1 - confidence)))
        factor, residual = self.as_f(dimensions)
        return float(np.sqrt(special.fdtri(dimensions, residual, confidence) / factor))

    def columns(
        self, estimates: Estimates, confidence: float, dimensions: int = 0, searched: Any = True
    ) -> dict[str, Floats]:
        """The numeric columns of a coefficient table.

        Scheffé's are filled for the `searched` rows, taken from a space of `dimensions`.
        """
        estimate, error = estimates.values, estimates.std_error
        with np.errstate(divide="ignore", invalid="ignore"):
            statistic = estimate / error
        margin = self.critical(confidence) * error
        only_searched = np.where(np.logical_and(searched, dimensions > 0), 1.0, np.nan)
        wide = self.scheffe(confidence, max(dimensions, 1)) * error * only_searched
        return {
            "estimate": estimate,
            "std_error": error,
            "statistic": statistic,
            "p_value": self.p_value(statistic),
            "ci_low": estimate - margin,
            "ci_high": estimate + margin,
            "p_scheffe": self.joint_p_value(statistic**2, max(dimensions, 1)) * only_searched,
            "scheffe_low": estimate - wide,
            "scheffe_high": estimate + wide,
        }
