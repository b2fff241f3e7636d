"""The distributions against which statistics are read."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special


@dataclass(frozen=True)
class Reference:
    """t and F on `df` degrees of freedom; without any, normal and χ².

    `df` may be an array, with a value for each statistic.
    """

    df: Any = None
    hotelling: bool = False  # the whole covariance, not one variance, rests on `df`
    evenness: float = 1.0  # the share of a joint test's dimensions that count, if they differ
    has_chi_square_tests: bool = False  # `df` is for estimates alone, as in R's lmrob

    @property
    def of_tests(self) -> "Reference":
        """For the Wald tests of nested models."""
        return Reference() if self.has_chi_square_tests else self

    def critical(self, confidence: float) -> Any:
        """The half-width of an ordinary interval, in standard errors."""
        upper = (1 + confidence) / 2
        return special.ndtri(upper) if self.df is None else special.stdtrit(self.df, upper)

    def p_value(self, statistic: Any) -> Any:
        """Two-sided, for an estimate over its standard error."""
        tail = -np.abs(statistic)
        return 2 * (special.ndtr(tail) if self.df is None else special.stdtr(self.df, tail))

    def as_f(self, restrictions: int) -> tuple[Any, Any]:
        """What turns a χ² statistic into F, and F's residual df. NaN if no test is possible."""
        if self.df is None:
            return 1.0, np.nan
        if not self.hotelling:
            return 1 / restrictions, self.df
        residual = self.df - restrictions + 1
        return (residual / (restrictions * self.df), residual) if residual > 0 else (np.nan, np.nan)

    def joint_p_value(self, chi_square: Any, restrictions: int) -> Any:
        """For several restrictions at once. Of one squared statistic, it is Scheffé's p."""
        if self.df is None:
            return special.chdtrc(restrictions, chi_square)
        factor, residual = self.as_f(restrictions)
        return special.fdtrc(restrictions * self.evenness, residual, chi_square * factor)

    def scheffe(self, confidence: float, dimensions: int) -> Any:
        """The half-width of intervals that hold for every combination of `dimensions` at once."""
        if self.df is None:
            return np.sqrt(special.chdtri(dimensions, 1 - confidence))
        factor, residual = self.as_f(dimensions)
        return np.sqrt(special.fdtri(dimensions * self.evenness, residual, confidence) / factor)
