"""What the two models have in common: a linear map from a design to the response's coordinates."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, row_blocks
from ...design.inputs import Inputs
from ...inference.sandwich import JointTest
from .problem import Problem

Test = dict[str, Any]  # a row of `tests`


@dataclass(frozen=True, eq=False)
class Solution:
    """A least-squares fit. Residuals are rows × the response's coordinates, then its total."""

    problem: Problem
    coefficients: Floats  # the design's columns × the response's coordinates
    y_squares: Floats  # each coordinate's sum of squares about its mean
    residuals: Floats
    loo_residuals: Floats  # from a fit without the row, or its cluster; NaN if there is none
    n_params: int

    def tests(self, calibrated: bool) -> dict[str, Test]:
        """Each of the problem's `tested` terms, given all the others."""
        raise NotImplementedError

    def second_opinion(self, name: str) -> JointTest:
        """What lies behind a test's `p_robust`."""
        raise NotImplementedError

    def predict(self, inputs: Inputs) -> Floats:
        """The response's coordinates for some rows."""
        design = self.problem.design
        predicted = np.empty((len(inputs), self.coefficients.shape[1]))
        for rows in row_blocks(len(inputs), design.width):
            predicted[rows] = design.matrix(inputs[rows]) @ self.coefficients
        return predicted

    @cached_property
    def fit(self) -> dict[str, float]:
        """Sums of squared Aitchison distances, R² and Q²; and those of the response's total."""
        fit = self._measures(self.problem.shares)
        if self.problem.has_total:
            fit |= {f"{name}_total": value for name, value in self._measures(-1).items()}
        return fit

    @property
    def is_exact(self) -> bool:
        """Whether the residuals are no more than rounding, which then decides every test."""
        return self.fit["sse"] <= 1e-14 * self.fit["sst"]

    @cached_property
    def _error_products(self) -> list[Floats]:
        return [self.problem.sampling.products(x) for x in (self.residuals, self.loo_residuals)]

    @cached_property
    def _products(self) -> Floats:
        """Sums of products of the shares' centred coordinates, residuals and left-out residuals."""
        problem = self.problem
        centred = problem.observed() - problem.x_means @ self.coefficients
        products = np.array([problem.sampling.products(centred), *self._error_products])
        return products[:, problem.shares, problem.shares]

    def fit_along(self, directions: Floats) -> tuple[Floats, Floats]:
        """R² and Q² of each log-contrast of the response's parts (parts × contrasts)."""
        weights = self.problem.contrasts.T @ directions
        sst, sse, press = ((self._products @ weights) * weights).sum(axis=1)
        sst = np.where(sst > 1e-14 * self.fit["sst"], sst, np.nan)
        return 1 - sse / sst, 1 - press / sst

    def _measures(self, columns: Any) -> dict[str, float]:
        sst = float(self.y_squares[columns].sum())
        sse, press = (float(each.diagonal()[columns].sum()) for each in self._error_products)
        return {"sst": sst, "sse": sse, "press": press, "r2": 1 - sse / sst, "q2": 1 - press / sst}


def triangle_of(*blocks: Floats) -> Floats:
    """R of the QR decomposition of these rows, some of which may be the R of earlier ones."""
    return np.asarray(np.linalg.qr(np.vstack(blocks), mode="r"))
