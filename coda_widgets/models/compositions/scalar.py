"""The scalar model, V = a ⊕ β₁⊗U₁ ⊕ … ⊕ β_p⊗U_p ⊕ ε (after Wang et al. 2013)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, row_blocks
from ...inference.clusters import orthogonal_axes
from ...inference.estimates import Estimates, invertible_root
from ...inference.methods import Method, Satterthwaite, Textbook
from ...inference.reference import Reference
from ...inference.sandwich import JointTest, Sandwich
from ...inference.units import Units, most_units, representatives
from ...inference.verdicts import Inference
from .design import Design, Side, collinear_error, dependent_columns, triangle_of
from .solution import INDISPENSABLE, Solution, centred_response


@dataclass(frozen=True, eq=False)
class ScalarSolution(Solution):
    """One coefficient a predictor, with errors clustered by row."""

    estimates: Estimates
    sandwich: Sandwich

    def terms(self, confidence: float, calibrated: bool) -> dict[str, Any]:
        """The coefficient table, as plain lists and arrays."""
        inference = Inference(self._method(calibrated), self.sandwich, self._to_directions)
        names = list(self.design.predictors)
        return {"term": names, "label": names, **inference.columns(self.estimates, confidence)}

    def tests(self, calibrated: bool) -> dict[str, dict[str, Any]]:
        """Each coefficient's Wald test."""
        terms, usual = self.terms(0.95, calibrated), self.terms(0.95, False)["p_value"]
        return {
            name: {
                "statistic": float(terms["statistic"][j] ** 2),
                "df": 1,
                "df_resid": self.design.rows - 1,
                "p_value": float(terms["p_value"][j]),
                "kind": "Wald" if terms["p_value"][j] == usual[j] else "Wald, Satterthwaite",
                "p_robust": float(terms["p_robust"][j]),
            }
            for j, name in enumerate(self.design.predictors)
        }

    def second_opinion(self, name: str) -> JointTest:
        whitened = Estimates(self.estimates.values, self.sandwich.units.root)
        return JointTest.of(self.sandwich, whitened[[list(self.design.predictors).index(name)]])

    @cached_property
    def _to_directions(self) -> Floats:
        return self.sandwich.from_root(self.estimates.root)

    def _method(self, calibrated: bool) -> Method:
        textbook = Textbook(Reference(self.design.rows - 1, hotelling=True))
        if not calibrated:
            return textbook
        first = self.second_opinion(next(iter(self.design.predictors)))
        return Satterthwaite("Satterthwaite", self.sandwich, self._to_directions, first, textbook)


def fit_scalar(response: Side, design: Design) -> ScalarSolution:
    """Least squares on the stacked coordinates, with an intercept for each coordinate."""
    n, p, m = design.rows, len(design.predictors), len(response.parts) - 1
    # The row scores sum to zero, so p + 1 rows are needed to give them a full covariance.
    y, y_means, y_squares = centred_response(response, p + 2)
    x_means = design.means()
    blocks = list(row_blocks(n, design.width * p))

    def predictors(rows: Any) -> Floats:
        """Rows × coordinates × predictors."""
        return (design.matrix(rows) - x_means).reshape(-1, p, m).transpose(0, 2, 1)

    factor = np.zeros((p + 1, p + 1))
    for rows in blocks:
        stacked = np.column_stack([predictors(rows).reshape(-1, p), y[rows].ravel()])
        factor = triangle_of(factor, stacked)
    if guilty := dependent_columns(factor[:p, :p], np.full(p, 1e-3 * n**0.5)):
        raise collinear_error([design.effects[j] for j in guilty], design)
    whiten = np.linalg.inv(factor[:p, :p]).astype(float)
    beta = whiten @ factor[:p, p]

    loo = np.empty_like(y)
    meat, leverages = np.zeros((p, p)), np.empty(n)
    for rows in blocks:
        u = (predictors(rows).reshape(-1, p) @ whiten).reshape(-1, m, p)
        y[rows] -= u @ factor[:p, p]
        scores = np.einsum("imp,im->ip", u, y[rows])
        meat += scores.T @ scores
        leverages[rows] = np.einsum("imp,imp->i", u, u)
        loo[rows] = _left_out(u, y[rows], scores, n / (n - 1))

    # The small-sample factor of R's sandwich::vcovCL(type = "HC1"), which Stata uses too.
    correction = n / (n - 1) * (n * m - 1) / (n * m - m - p)
    estimates = Estimates(beta, whiten @ invertible_root(meat * correction))

    kept, counts = representatives(leverages, most_units(n, p))
    # Each row also weighs on the intercepts, which the columns leave out.
    u = predictors(kept) @ whiten * np.sqrt(n / (n - 1))
    scores, ones = np.einsum("imp,im->ip", u, y[kept]), np.ones(len(kept))
    shapes = orthogonal_axes(u), scores, counts, ones, 0 * ones
    sandwich = Sandwich.guarded(Units(whiten, *shapes, meat * n / (n - 1), are_clusters=True))
    slopes = (beta[:, None, None] * np.eye(m)).reshape(-1, m)
    return ScalarSolution(
        response, design, x_means, y_means, slopes, y_squares, y, loo, m + p, estimates, sandwich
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
