"""What the two models have in common: a linear map between centred coordinates."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, row_blocks
from ...errors import CodaError
from ...text import counted
from .design import Design, Side

# A row with a leverage this close to 1 cannot be predicted from the others.
INDISPENSABLE = 1e-9


@dataclass(frozen=True, eq=False)
class Solution:
    """A least-squares fit. Residuals are rows × the response's coordinates, then its total."""

    response: Side
    design: Design
    x_means: Floats
    y_means: Floats
    slopes: Floats
    y_squares: Floats  # each response column's sum of squares about its mean
    residuals: Floats
    loo_residuals: Floats  # each from a fit without its row; NaN if there is no such fit
    n_params: int

    @property
    def shares(self) -> slice:
        """The response's columns that are coordinates of its shares."""
        return slice(len(self.response.parts) - 1)

    @property
    def intercept(self) -> Floats:
        return self.y_means - self.x_means @ self.slopes

    def predict(self, design: Design) -> Floats:
        """The response's columns for the rows of a design."""
        predicted = np.empty((design.rows, len(self.y_means)))
        for rows in row_blocks(design.rows, design.width):
            predicted[rows] = self.y_means + (design.matrix(rows) - self.x_means) @ self.slopes
        return predicted

    @cached_property
    def fit(self) -> dict[str, float]:
        """Sums of squared Aitchison distances, R² and Q²; and those of the response's total."""
        fit = self._measures(self.shares)
        if self.response.has_total:
            fit |= {f"{name}_total": value for name, value in self._measures(-1).items()}
        return fit

    @cached_property
    def _products(self) -> Floats:
        """Sums of products of the shares' centred coordinates, residuals and left-out residuals."""
        centred = self.response.columns() - self.y_means
        columns = (x[:, self.shares] for x in (centred, self.residuals, self.loo_residuals))
        return np.array([x.T @ x for x in columns])

    def fit_along(self, directions: Floats) -> tuple[Floats, Floats]:
        """R² and Q² of each log-contrast of the response's parts (parts × contrasts)."""
        weights = self.response.basis.T @ directions
        sst, sse, press = ((self._products @ weights) * weights).sum(axis=1)
        sst = np.where(sst > 1e-14 * self.fit["sst"], sst, np.nan)
        return 1 - sse / sst, 1 - press / sst

    def _measures(self, columns: Any) -> dict[str, float]:
        sst = float(self.y_squares[columns].sum())
        sse, press = (
            float(np.einsum("ij,ij->j", errors, errors)[columns].sum())
            for errors in (self.residuals, self.loo_residuals)
        )
        return {"sst": sst, "sse": sse, "press": press, "r2": 1 - sse / sst, "q2": 1 - press / sst}


def centred_response(response: Side, least_rows: int) -> tuple[Floats, Floats, Floats]:
    """The response's centred columns, their means and their sums of squares."""
    rows = len(response.log_parts)
    if rows < least_rows:
        raise CodaError(
            f"Too few rows: the model needs at least {least_rows}, but has "
            f"{counted(rows, 'row')}. Merge parts, use fewer predictors, or add rows."
        )
    values = response.columns()
    means = values.mean(axis=0)
    values -= means
    squares = np.einsum("ij,ij->j", values, values)
    noise = 1e-20 * rows
    if squares[: len(response.parts) - 1].sum() < noise:
        raise CodaError("The response's shares are the same in every row: nothing to explain.")
    if response.has_total and squares[-1] < noise:
        raise CodaError("The response's total is the same in every row. Use no response total.")
    return values, means, squares
