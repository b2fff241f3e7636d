"""A mixed model as weighted least squares: exact if it is linear, and otherwise near its peak."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...arrays import Floats, Ints, row_blocks
from ...data.repeated import Grouping
from ...design.columns import Columns
from ...inference.scores import Scores
from .scatter import Scatter


@dataclass(frozen=True, eq=False)
class GroupedColumns:
    """A model's columns, with each group's weighted means. Without `weights`, all are 1."""

    columns: Columns
    grouping: Grouping
    weights: Floats | None
    sizes: Floats  # each group's sum of the weights
    means: Floats

    @classmethod
    def of(cls, columns: Columns, grouping: Grouping, weights: Floats | None = None) -> Self:
        if weights is None:
            sizes = grouping.sizes.astype(float)
            sums = np.hstack([grouping.sums(columns.leading), grouping.sums(columns.added)])
        else:
            sizes, sums = grouping.sums(weights), grouping.sums(columns.scaled(weights))
        return cls(columns, grouping, weights, sizes, sums / sizes[:, None])

    @cached_property
    def products(self) -> Floats:
        """Of the columns with each other, over all rows."""
        products = np.zeros((self.columns.width, self.columns.width))
        for rows in row_blocks(len(self.columns), self.columns.width):
            block = self._weighted(self.columns.matrix(rows), rows)
            products += block.T @ block
        return products

    @cached_property
    def scatter(self) -> Scatter:
        return Scatter.of(self.products, self.means, self.sizes)

    def less_means(self, shares: Floats, rows: Any) -> Floats:
        """Some rows, less a share of their group's means, times the root of their weight."""
        codes = self.grouping.codes[rows]
        matrix = self.columns.matrix(rows)
        matrix -= self.means[codes] * shares[codes, None]
        return self._weighted(matrix, rows)

    def _weighted(self, matrix: Floats, rows: Any) -> Floats:
        return matrix if self.weights is None else matrix * np.sqrt(self.weights[rows, None])


@dataclass(frozen=True, eq=False)
class GroupScores:
    """The `Scores` of a mixed model's coefficients. Its groups are the clusters, or lie in them.

    `turn` takes the working model's curvature to the likelihood's. `shared` is what each row of a
    group takes off its scores, for the variance's having been estimated too.
    """

    grouped: GroupedColumns
    clusters: Ints
    ratio: float
    residuals: Floats  # given the group's intercept
    root: Floats
    turn: Floats | None = None
    shared: Floats | None = None
    given_intercepts: Scores | None = None  # of events or counts

    frequencies = None
    survey_weights = None

    def __len__(self) -> int:
        return len(self.residuals)

    @cached_property
    def shrinkage(self) -> Floats:
        """How much of each group's mean residual its intercept takes up."""
        return 1 - 1 / (1 + self.ratio * self.grouped.sizes)

    @cached_property
    def _whitening(self) -> Floats:
        return 1 - np.sqrt(1 - self.shrinkage)

    def columns(self, which: Any) -> Floats:
        columns = self.grouped.less_means(self._whitening, which)
        return columns if self.turn is None else columns @ self.turn

    def rows(self, which: Any) -> tuple[Floats, Floats]:
        scores = self.grouped.columns.scaled(self.residuals[which], which)
        if self.shared is not None:
            scores -= self.shared[self.grouped.grouping.codes[which]]
        return self.columns(which), scores

    def kurtosis(self, which: Any) -> Floats:
        if self.given_intercepts is None:
            return np.zeros(len(self.residuals[which]))
        return self.given_intercepts.kurtosis(which)

    def left_by_intercept(self, which: Any) -> Floats:
        """The share of a row's variance that is left in its residual."""
        weights = 1 if self.grouped.weights is None else self.grouped.weights[which]
        codes = self.grouped.grouping.codes[which]
        return 1 - weights * self.shrinkage[codes] / self.grouped.sizes[codes]

    def deletions(self, which: Any) -> tuple[Floats, Floats]:
        """Like `rows`, but what the fit loses with one row, since its group's intercept moves."""
        roots = np.sqrt(np.maximum(self.left_by_intercept(which), 1e-300))[:, None]
        columns = self.grouped.less_means(self.shrinkage, which) / roots
        weights = 1 if self.grouped.weights is None else self.grouped.weights[which]
        scores = columns * (self.residuals[which] / np.sqrt(weights))[:, None] / roots
        return columns if self.turn is None else columns @ self.turn, scores
