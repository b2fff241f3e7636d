"""A sandwich for all of the matrix model's slopes at once.

Every response has the same columns, and so the same leverages and degrees of freedom. Scores are
held as units × columns × the response's coordinates.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, row_blocks
from ...errors import CodaError
from ...inference.clusters import Shapes, cluster_shapes
from ...inference.estimates import invertible_root
from ...inference.sandwich import JointTest, Sandwich
from ...inference.units import Units, most_units, representatives
from .block import Block, Cells, residual_sizes
from .least_squares import LeastSquaresScores

_MOST_SCORES = 20_000_000
_MOST_SLOPES = 2_000  # of a covariance that is held whole


@dataclass(frozen=True, eq=False)
class UnitScores:
    """The `scores` of the units that stand for all; and the `meat` of all, if they are more."""

    units: Units  # with scores as large as those of a typical response
    scores: Floats
    meat: Floats | None

    @classmethod
    def of(cls, fit: LeastSquaresScores, leverages: Floats, error_factor: Floats) -> Self:
        root, clusters, responses = fit.root, fit.clusters, fit.residuals.shape[1]
        whitener, sizes = residual_sizes(fit.residuals, error_factor)
        weights = np.ones(len(fit)) if fit.survey_weights is None else fit.survey_weights
        weight = leverages * (weights + sizes**2)
        if clusters is not None:
            weight = np.bincount(clusters, weight).astype(float)
        slopes = len(root) * responses
        most = min(most_units(len(fit), len(root)), _MOST_SCORES // slopes)
        if slopes > _MOST_SLOPES:
            most = _require_few_units(len(weight), slopes)
        kept, counts = representatives(weight, most)
        if clusters is None:
            columns, scores = fit.rows(kept)
            shapes = Shapes(columns[:, None, :], weights[kept], np.zeros(len(kept)))
            blocks = (fit.rows(rows)[1] for rows in row_blocks(len(fit), slopes))
        else:
            shapes = cluster_shapes(fit, clusters, kept)
            members = _Members(clusters)
            scores = members.scores(fit, kept)
            every = np.arange(len(weight))
            blocks = (members.scores(fit, every[some]) for some in row_blocks(len(every), slopes))
        meat = None
        if len(kept) < len(weight):
            meat = sum((block.T @ block for block in blocks), np.zeros((slopes, slopes)))
        scores = scores.reshape(len(kept), len(root), responses)
        typical = _typical(scores @ whitener)
        own = (typical.T * counts) @ typical
        units = Units(
            root,
            shapes.axes,
            typical,
            counts,
            shapes.variances,
            shapes.kurtosis,
            own,
            clusters is not None,
        )
        return cls(units, scores, meat)

    def corrected(self, power: Floats | float) -> Floats:
        """The scores, stretched for leverage as `Units.corrected_scores` does."""
        each = (
            replace(self.units, scores=self.scores[..., j]) for j in range(self.scores.shape[2])
        )
        return np.stack([units.corrected_scores(power) for units in each], axis=2)

    def root(self, scores: Floats) -> Floats:
        """Few stand-ins for all units, whose products add up to the covariance of these scores."""
        after = scores.reshape(len(scores), -1)
        if self.meat is None and len(after) <= after.shape[1]:
            return scores
        covariance = (after.T * self.units.counts) @ after
        if self.meat is not None:
            before = self.scores.reshape(after.shape)
            covariance += self.meat - (before.T * self.units.counts) @ before
        return invertible_root(covariance).T.reshape(-1, *scores.shape[1:])


def cell_errors(root: Floats, cells: Cells) -> Floats:
    """The standard errors of some cells, from a `UnitScores.root`."""
    return np.linalg.norm(cells.directions @ root @ cells.responses.T, axis=0)


@dataclass(frozen=True, eq=False)
class CellSandwich:
    """The scores of every response, corrected as this `sandwich` corrects a typical one's."""

    source: UnitScores
    sandwich: Sandwich

    @cached_property
    def scores(self) -> Floats:
        return self.source.corrected(self.sandwich.power)

    @cached_property
    def root(self) -> Floats:
        return self.source.root(self.scores)

    def errors(self, cells: Cells) -> Floats:
        """Infinite where a cell rests on a unit with no residual."""
        is_alone = np.isinf(self.sandwich.errors(cells.directions))[:, None]
        return np.where(is_alone, np.inf, cell_errors(self.root, cells))

    def joint(self, block: Block) -> "BlockTest":
        values = np.zeros(block.shape) if block.values is None else block.values
        root, scores = (
            block.restricted(block.space @ each @ block.whitener)
            for each in (self.root, self.scores)
        )
        sizes = np.square(scores).sum(axis=1)
        flat = block.restricted(values)[0]
        return BlockTest(self.sandwich, block.space, flat, block.dimensions, root, sizes)


@dataclass(frozen=True, eq=False)
class BlockTest(JointTest):
    """The `values` cover every response. Their covariance is the transposed `root` times itself."""

    restrictions: int
    root: Floats
    variance_of_units: Floats

    @property
    def size(self) -> int:
        return self.restrictions

    @cached_property
    def covariance(self) -> Floats:
        """Of a wide block, a small matrix with the same eigenvalues. It has no Wald's statistic."""
        is_wide = self.restrictions > len(self.root)
        return self.root @ self.root.T if is_wide else self.root.T @ self.root

    @cached_property
    def unit_variances(self) -> Floats:
        return self.variance_of_units

    @property
    def chi_square(self) -> float:
        return wald_statistic(self.values, self.root, self.restrictions)


def wald_statistic(values: Floats, root: Floats, restrictions: int) -> float:
    """NaN if the covariance has a lower rank than the number of restrictions."""
    if not 0 < restrictions <= len(root):
        return np.nan
    solution, _, rank, _ = np.linalg.lstsq(root.T, values, rcond=1e-9)
    return float(solution @ solution) if rank == restrictions else np.nan


class _Members:
    """The rows of each cluster."""

    def __init__(self, clusters: Ints) -> None:
        rows = np.arange(len(clusters))
        self._matrix = sparse.csr_array((np.ones(len(rows)), (clusters, rows)))

    def scores(self, fit: LeastSquaresScores, clusters: Ints) -> Floats:
        """Some clusters' sums of their rows' scores."""
        cells = self._matrix[clusters].tocoo()
        totals = np.zeros((len(clusters), fit.rows(slice(1))[1].shape[1]))
        for some in row_blocks(cells.nnz, totals.shape[1]):
            owners, starts = np.unique(cells.row[some], return_index=True)
            totals[owners] += np.add.reduceat(fit.rows(cells.col[some])[1], starts)
        return totals


def _typical(scores: Floats) -> Floats:
    """Each unit's longest score, stretched to the length of all together."""
    squares = np.square(scores).sum(axis=1)
    longest = np.take_along_axis(scores, squares.argmax(axis=1)[:, None, None], axis=2)[..., 0]
    return longest * np.sqrt(squares.sum(axis=1) / np.maximum(squares.max(axis=1), 1e-300))[:, None]


def _require_few_units(units: int, slopes: int) -> int:
    if units > (most := min(_MOST_SLOPES, _MOST_SCORES // slopes)):
        raise CodaError(
            f"With clusters or survey weights, a matrix model of {slopes:,} slopes can have at "
            f"most {most:,} clusters or rows, but has {units:,}. Merge parts, until there are "
            f"{_MOST_SLOPES:,} slopes or fewer."
        )
    return units
