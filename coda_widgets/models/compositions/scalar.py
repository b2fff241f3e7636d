"""The scalar model, V = a ⊕ β₁⊗U₁ ⊕ … ⊕ β_p⊗U_p ⊕ ε (after Wang et al. 2013)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, row_blocks
from ..inference import Estimates, Reference
from .design import Design, Side, collinear_error, dependent_columns, triangle_of
from .solution import INDISPENSABLE, Solution, centred_response


@dataclass(frozen=True, eq=False)
class ScalarSolution(Solution):
    """One coefficient a predictor, with errors clustered by row."""

    estimates: Estimates

    @property
    def reference(self) -> Reference:
        return Reference(self.design.rows - 1, clustered=True)

    @cached_property
    def tests(self) -> dict[str, dict[str, Any]]:
        """Each coefficient's Wald test."""
        columns = self.reference.columns(self.estimates, 0.95)
        return {
            name: {
                "statistic": float(columns["statistic"][j] ** 2),
                "df": 1,
                "df_resid": self.design.rows - 1,
                "p_value": float(columns["p_value"][j]),
                "kind": "Wald",
            }
            for j, name in enumerate(self.design.predictors)
        }


def fit_scalar(response: Side, design: Design) -> ScalarSolution:
    """Least squares on the stacked coordinates, with an intercept for each coordinate."""
    n, p, m = design.rows, len(design.predictors), len(response.parts) - 1
    # The row scores sum to zero, so p + 1 rows are needed to give them a full covariance.
    y, y_means, y_squares = centred_response(response, p + 2)
    x_means = design.means()
    blocks = list(row_blocks(n, design.width * p))

    def predictors(rows: slice) -> Floats:
        """Rows × coordinates × predictors."""
        return (design.matrix(rows) - x_means).reshape(-1, p, m).transpose(0, 2, 1)

    factor = np.zeros((p + 1, p + 1))
    for rows in blocks:
        stacked = np.column_stack([predictors(rows).reshape(-1, p), y[rows].ravel()])
        factor = triangle_of(factor, stacked)
    if guilty := dependent_columns(factor[:p, :p], np.full(p, 1e-3 * n**0.5)):
        raise collinear_error([design.effects[j] for j in guilty], design)
    whiten = np.linalg.inv(factor[:p, :p])
    beta = whiten @ factor[:p, p]

    loo = np.empty_like(y)
    meat = np.zeros((p, p))
    for rows in blocks:
        u = (predictors(rows).reshape(-1, p) @ whiten).reshape(-1, m, p)
        y[rows] -= u @ factor[:p, p]
        scores = np.einsum("imp,im->ip", u, y[rows])
        meat = triangle_of(meat, scores)
        loo[rows] = _left_out(u, y[rows], scores, n / (n - 1))

    # The small-sample factor of R's sandwich::vcovCL(type = "HC1"), which Stata uses too.
    correction = n / (n - 1) * (n * m - 1) / (n * m - m - p)
    estimates = Estimates(beta, whiten @ meat.T * correction**0.5)
    slopes = (beta[:, None, None] * np.eye(m)).reshape(-1, m)
    return ScalarSolution(
        response, design, x_means, y_means, slopes, y_squares, y, loo, m + p, estimates
    )


def _left_out(u: Floats, residuals: Floats, scores: Floats, stretch: float) -> Floats:
    """Each row's residual from the fit without it, where the Gram matrix of `u` is the identity.

    Leaving out a row and centring again takes `stretch` times its own terms from the Gram system.
    """
    identity = np.eye(u.shape[2])
    gram = identity - stretch * (u.transpose(0, 2, 1) @ u)
    suspects = np.flatnonzero(len(identity) - np.trace(gram, axis1=1, axis2=2) > 0.99)
    needed = suspects[np.linalg.eigvalsh(gram[suspects])[:, 0] < INDISPENSABLE]
    gram[needed] = identity
    shift = np.linalg.solve(gram, stretch * scores[..., None])
    left_out = stretch * (residuals + (u @ shift)[..., 0])
    left_out[needed] = np.nan
    return left_out
