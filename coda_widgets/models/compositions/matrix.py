"""The matrix model: multivariate least squares on coordinates (Chen, Zhang and Li 2017)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, row_blocks
from ...design.columns import Columns, constant_combination
from ...inference.sandwich import JointTest
from .block import Block, MatrixErrors
from .clustered import SampledErrors
from .least_squares import LeastSquaresScores
from .left_out import INDISPENSABLE, left_out_residuals
from .ordinary import OrdinaryErrors
from .problem import Problem
from .solution import Solution, Test, triangle_of


@dataclass(frozen=True, eq=False)
class MatrixSolution(Solution):
    """A slope from every column of the design to every coordinate of the response."""

    root: Floats  # `coefficients` are this times those of orthonormal columns
    projections: Floats  # those coefficients, of the centred response
    error_factor: Floats  # the residuals' sums of products are its transpose times itself
    errors: MatrixErrors

    @property
    def df_resid(self) -> int:
        return len(self.residuals) - len(self.projections)

    def tests(self, calibrated: bool) -> dict[str, Test]:
        """On all the response's coordinates; with a total, also on the shares and it apart."""
        if calibrated not in self._tests:
            self._tests[calibrated] = {x: self._test(x, calibrated) for x in self.problem.tested}
        return self._tests[calibrated]

    @cached_property
    def _tests(self) -> dict[bool, dict[str, Test]]:
        return {}

    def _test(self, name: str, calibrated: bool) -> Test:
        block = self.block(name, slice(None))
        test = self.errors.test(block, calibrated)
        test |= {"pillai": block.pillai, "p_robust": self.errors.p_robust(block)}
        if self.problem.has_total:
            for key, columns in ("p_shares", self.problem.shares), ("p_total", slice(-1, None)):
                test[key] = self.errors.test(self.block(name, columns), calibrated)["p_value"]
        return test

    def second_opinion(self, name: str) -> JointTest:
        return self.errors.second_opinion(self.block(name, slice(None)))

    def block(self, name: str, columns: slice, only: int | None = None) -> Block:
        """The slopes from a tested term, or `only` one of its columns, to some coordinates."""
        key = name, columns.start, columns.stop, only
        if key not in self._blocks:
            term = self.problem.tested[name]
            directions = self.problem.design.placed(term, term.basis.T) @ self.root
            directions = directions if only is None else directions[[only]]
            self._blocks[key] = self._block(np.linalg.qr(directions.T)[0].T, columns)
        return self._blocks[key]

    @cached_property
    def _blocks(self) -> dict[tuple[Any, ...], Block]:
        return {}

    def _block(self, space: Floats, columns: slice, free: Floats | None = None) -> Block:
        factor = triangle_of(self.error_factor[:, columns])
        spreads = np.maximum(np.sqrt(self.y_squares[columns]), 1e-150)
        chosen = np.eye(len(self.y_squares))[:, columns]
        if len(factor) > self.df_resid or constant_combination(factor / spreads) is not None:
            return Block(space, chosen, None)
        whitener = chosen @ np.linalg.inv(factor)
        if free is not None:
            free = np.linalg.qr((space @ free @ whitener).reshape(len(free), -1).T)[0]
        return Block(space, whitener, space @ self.projections @ whitener, free)

    def scalar_test(self, calibrated: bool) -> Test:
        """Wald's test that each predictor's matrix is a multiple of the identity."""
        if calibrated not in self._scalar_tests:
            design, to_projections = self.problem.design, np.linalg.pinv(self.root[1:, 1:])
            free = np.zeros((len(design.terms) - 1, *self.projections.shape))
            for scalar, term in zip(free, design.terms[1:], strict=True):
                scalar[1:] = to_projections @ design.placed(term, term.basis.T).T[1:]
            block = self._block(np.eye(design.rank)[1:], slice(None), free)
            self._scalar_tests[calibrated] = self.errors.test(block, calibrated)
        return self._scalar_tests[calibrated]

    @cached_property
    def _scalar_tests(self) -> dict[bool, Test]:
        return {}


def fit_matrix(problem: Problem, make_columns: Callable[[], Columns]) -> MatrixSolution:
    """`make_columns` gives the design's orthonormal columns, if there are rows enough for them."""
    sampling, rank = problem.sampling, problem.design.rank
    y, y_means, y_squares = problem.centred_response(rank + 1)
    columns, blocks = make_columns(), list(row_blocks(sampling.rows, rank + y.shape[1]))
    whiten = np.eye(rank) / np.sqrt(sampling.rows)
    if sampling.weights is not None:
        factor = np.zeros((rank, rank))
        for rows in blocks:
            factor = triangle_of(factor, sampling.weighted(columns.matrix(rows), rows))
        whiten = np.linalg.inv(factor).astype(float)

    def orthonormal(rows: Any) -> Floats:
        return sampling.weighted(columns.leading[rows] @ whiten, rows)

    y = sampling.weighted(y)
    projections = whiten.T @ columns.project(sampling.weighted(y))
    leverages, error_factor = np.empty(len(y)), np.zeros((y.shape[1], y.shape[1]))
    for rows in blocks:
        own = orthonormal(rows)
        y[rows] -= own @ projections
        leverages[rows] = np.einsum("ij,ij->i", own, own)
        error_factor = triangle_of(error_factor, y[rows])

    if sampling.clusters is None:
        loo = y / np.where(leverages < 1 - INDISPENSABLE, 1 - leverages, np.nan)[:, None]
    else:
        loo = left_out_residuals(orthonormal, y, sampling.clusters)
    scores = LeastSquaresScores(orthonormal, y, sampling.clusters, sampling.weights)
    errors: MatrixErrors
    if sampling.is_simple:
        errors = OrdinaryErrors.of(scores, leverages, error_factor)
    else:
        errors = SampledErrors.of(scores, leverages, error_factor, sampling)
    root = columns.to_features @ whiten
    coefficients = root @ projections
    coefficients[0] += y_means
    y, loo = sampling.unweighted(y), sampling.unweighted(loo)
    shared = problem, coefficients, y_squares, y, loo, projections.size
    return MatrixSolution(*shared, root, projections, error_factor, errors)
