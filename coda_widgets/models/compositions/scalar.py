"""The scalar model, V = a ⊕ β₁⊗U₁ ⊕ … ⊕ β_p⊗U_p ⊕ ε (after Wang et al. 2013)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, row_blocks
from ...design.columns import LEAST_LOG_SPREAD, constant_combination
from ...errors import CodaError, Remedy
from ...inference.clusters import orthogonal_axes
from ...inference.estimates import Estimates, invertible_root
from ...inference.methods import Method, Satterthwaite, Textbook
from ...inference.sandwich import JointTest, Sandwich
from ...inference.scores import Tally
from ...inference.units import Units, most_units, representatives
from ...inference.verdicts import Inference
from ...text import listing
from .least_squares import LeastSquaresScores
from .left_out import left_out_residuals, without_share
from .problem import Problem
from .solution import Solution, Test, triangle_of

# For some rows: rows × coordinates × predictors, weighted, and orthonormal once stacked.
Stacked = Callable[[Any], Floats]


class _Spread(NamedTuple):
    """What the residuals say of the errors. The slopes are the first of the units' coordinates."""

    units: Units
    meat: Floats  # of the slopes, before any correction
    loo_residuals: Floats


@dataclass(frozen=True, eq=False)
class ScalarSolution(Solution):
    """One coefficient a predictor. Errors are clustered by row, unless rows form clusters."""

    betas: Estimates  # with the root of the inverse of their Gram matrix
    units: Units
    meat: Floats

    def terms(self, confidence: float, calibrated: bool) -> dict[str, Any]:
        """The coefficient table, as plain lists and arrays."""
        root, count = invertible_root(self._meat(calibrated)), len(self.meat)
        to_directions = np.linalg.solve(root, np.eye(count, len(self.units.root))).astype(float)
        inference = Inference(self._method(calibrated, to_directions), self._robust, to_directions)
        estimates = Estimates(self.betas.values, self.betas.root @ root)
        names = list(self.problem.tested)
        return {"term": names, "label": names, **inference.columns(estimates, confidence)}

    def tests(self, calibrated: bool) -> dict[str, Test]:
        """Each coefficient's Wald test."""
        terms, usual = self.terms(0.95, calibrated), self.terms(0.95, False)
        corrected, differs = f"Wald, {self._calibration[0]}", terms["p_value"] != usual["p_value"]
        return {
            name: {
                "statistic": float(usual["statistic"][j] ** 2),
                "df": 1,
                "df_resid": self.problem.sampling.reference(self.n_params).df,
                "p_value": float(terms["p_value"][j]),
                "kind": corrected if calibrated and differs[j] else "Wald",
                "p_robust": float(terms["p_robust"][j]),
            }
            for j, name in enumerate(self.problem.tested)
        }

    def covariance(self, calibrated: bool) -> Floats:
        """Of the coefficients."""
        return self.betas.root @ self._meat(calibrated) @ self.betas.root.T

    def _meat(self, calibrated: bool) -> Floats:
        if calibrated and self.problem.sampling.has_cr2:
            return self._cr2.covariance[: len(self.meat), : len(self.meat)]
        return self.meat

    def second_opinion(self, name: str) -> JointTest:
        return self._joint(self._robust, list(self.problem.tested).index(name))

    def _joint(self, sandwich: Sandwich, place: int) -> JointTest:
        root = self.betas.root @ np.eye(len(self.meat), len(self.units.root))
        return JointTest.of(sandwich, Estimates(self.betas.values, root)[[place]])

    @cached_property
    def _robust(self) -> Sandwich:
        return Sandwich.guarded(self.units)

    @cached_property
    def _cr2(self) -> Sandwich:
        return Sandwich.unbiased(self.units)

    @cached_property
    def _calibration(self) -> tuple[str, Sandwich]:
        name = self.problem.sampling.calibration(self.units)
        return name, self._cr2 if name == "CR2" else self._robust

    def _method(self, calibrated: bool, to_directions: Floats) -> Method:
        sampling = self.problem.sampling
        textbook = Textbook(sampling.reference(self.n_params))
        if not calibrated:
            return textbook
        (name, sandwich), kept = self._calibration, None if sampling.has_cr2 else textbook
        return Satterthwaite(name, sandwich, to_directions, self._joint(sandwich, 0), kept)


def fit_scalar(problem: Problem) -> ScalarSolution:
    """Least squares on the stacked coordinates, with an intercept for each coordinate."""
    sampling, logs, contrasts = problem.sampling, problem.inputs.log_parts, problem.contrasts
    n, p, m = sampling.rows, len(logs), contrasts.shape[1]
    # The row scores sum to zero, so p + 1 rows are needed to give them a full covariance.
    y, y_means, y_squares = problem.centred_response(p + 2)
    centres = (problem.x_means[1:].reshape(p, -1) @ contrasts).T

    def predictors(rows: Any) -> Floats:
        """Rows × coordinates × predictors, centred and weighted."""
        values = np.stack([each[rows] @ contrasts for each in logs.values()], axis=2) - centres
        return sampling.weighted(values.reshape(-1, m * p), rows).reshape(-1, m, p)

    factor, y = np.zeros((p + 1, p + 1)), sampling.weighted(y)
    for rows in row_blocks(n, m * p * p):
        stacked = np.column_stack([predictors(rows).reshape(-1, p), y[rows].ravel()])
        factor = triangle_of(factor, stacked)
    _refuse_collinear(factor[:p, :p] / np.sqrt(n), problem)
    whiten = np.linalg.inv(factor[:p, :p]).astype(float)
    beta = whiten @ factor[:p, p]

    def orthonormal(rows: Any) -> Floats:
        return (predictors(rows).reshape(-1, p) @ whiten).reshape(-1, m, p)

    if sampling.is_simple:
        units, meat, loo = _by_row(orthonormal, y, factor[:p, p])
    else:
        units, meat, loo = _as_sampled(orthonormal, y, factor[:p, p], problem)
        y, loo = sampling.unweighted(y), sampling.unweighted(loo)
    coefficients = np.vstack([y_means - centres @ beta, np.kron(beta[:, None], contrasts)])
    meat = meat * sampling.correction(n * m, m + p)
    shared = problem, coefficients, y_squares, y, loo, m + p
    return ScalarSolution(*shared, Estimates(beta, whiten), units, meat)


def _refuse_collinear(triangle: Floats, problem: Problem) -> None:
    spreads = np.maximum(np.linalg.norm(triangle, axis=0), LEAST_LOG_SPREAD)
    if (weights := constant_combination(triangle / spreads)) is None:
        return
    parts = {name: each.parts for name, each in problem.sample.compositions.items()}
    guilty = [name for name, weight in zip(parts, weights, strict=True) if abs(weight) > 1e-4]
    trouble = (
        "collinear: one follows exactly from the others" if guilty[1:] else "the same in every row"
    )
    others = {name: each for name, each in parts.items() if name != guilty[-1]}
    raise CodaError(
        f"The shares of {listing(guilty)} are {trouble}. Leave out {guilty[-1]}.",
        [Remedy(f"Leave out {guilty[-1]}", {"predictors": others})] if others else [],
    )


def _by_row(columns: Stacked, y: Floats, slopes: Floats) -> _Spread:
    """For independent rows that weigh alike. It leaves the residuals in `y`.

    Leaving out a row and centring again takes n / (n − 1) times its own terms from the Gram system.
    """
    (n, m), p = y.shape, len(slopes)
    loo, meat, leverages, stretch = np.empty_like(y), np.zeros((p, p)), np.empty(n), n / (n - 1)
    for rows in row_blocks(n, m * p * p):
        u = columns(rows)
        y[rows] -= u @ slopes
        scores = np.einsum("imp,im->ip", u, y[rows])
        meat += scores.T @ scores
        leverages[rows] = np.einsum("imp,imp->i", u, u)
        shift = without_share(stretch * (u.transpose(0, 2, 1) @ u), stretch * scores[..., None])
        loo[rows] = stretch * (y[rows] + (u @ shift)[..., 0])

    kept, counts = representatives(leverages, most_units(n, p))
    # Each row also weighs on the intercepts, which the columns leave out.
    u = columns(kept) * np.sqrt(stretch)
    scores, ones = np.einsum("imp,im->ip", u, y[kept]), np.ones(len(kept))
    shapes = orthogonal_axes(u), scores, counts, ones, 0 * ones
    return _Spread(Units(np.eye(p), *shapes, meat * stretch, are_clusters=True), meat, loo)


def _as_sampled(columns: Stacked, y: Floats, slopes: Floats, problem: Problem) -> _Spread:
    """For clusters or weights: the stacked fit, with its intercepts. It leaves residuals in `y`."""
    (n, m), p, sampling = y.shape, len(slopes), problem.sampling
    stacked = np.empty((n, m, p))
    for rows in row_blocks(n, m * p):
        stacked[rows] = columns(rows)
    y -= stacked @ slopes
    constant, places = np.sqrt(sampling.weights_of(slice(None)) / n), np.arange(n * m)

    def with_intercepts(which: Any) -> Floats:
        row, coordinate = np.divmod(places[which], m)
        matrix = np.zeros((len(row), p + m))
        matrix[:, :p] = stacked.reshape(-1, p)[which]
        matrix[np.arange(len(row)), p + coordinate] = constant[row]
        return matrix

    groups, residuals = np.repeat(sampling.unit_of_rows, m), y.reshape(-1, 1)
    weights = None if sampling.weights is None else np.repeat(sampling.weights, m)
    scores = LeastSquaresScores(with_intercepts, residuals, groups, weights)
    units = Units.of(scores, Tally.of(scores))
    loo = left_out_residuals(with_intercepts, residuals, groups).reshape(n, m)
    return _Spread(units, units.meat[:p, :p], loo)
