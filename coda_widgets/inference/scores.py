"""What inference needs to know of a fit, and the one pass over its rows."""

from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from ..arrays import Floats, Ints, row_blocks

# Beyond this many rows, their leverages are ranked by a guess, which saves a matrix product.
MANY_ROWS = 50_000


class Scores(Protocol):
    """A fit as a sum over its rows. `which` is a slice, or the positions of some rows."""

    @property
    def root(self) -> Floats:
        """A root of the inverse of the curvature."""

    @property
    def clusters(self) -> Ints | None: ...

    @property
    def frequencies(self) -> Floats | None: ...

    @property
    def survey_weights(self) -> Floats | None: ...

    def __len__(self) -> int: ...

    def columns(self, which: Any) -> Floats:
        """A row for each, whose products add up to the curvature."""

    def rows(self, which: Any) -> tuple[Floats, Floats]:
        """The `columns` and the scores, as new arrays."""

    def kurtosis(self, which: Any) -> Floats:
        """The excess kurtosis of each case's score under the model: large for a rare event."""


@dataclass(frozen=True, eq=False)
class Tally:
    """The scores added up by independent unit, which is a cluster or else a row."""

    meat: Floats  # the sum of the products of the units' scores
    weight: Floats  # how much each unit weighs on the fit, roughly
    cluster_scores: Floats | None

    @classmethod
    def of(cls, scores: Scores) -> Self:
        clusters, frequencies, size = scores.clusters, scores.frequencies, len(scores.root)
        meat, weight = np.zeros((size, size)), np.empty(len(scores))
        totals = None if clusters is None else np.zeros((clusters.max() + 1, size), order="F")
        for rows in row_blocks(len(scores), size):
            columns, row_scores = scores.rows(rows)
            if len(scores) <= MANY_ROWS:
                columns = columns @ scores.root
            weight[rows] = np.einsum("ij,ij->i", columns, columns)
            if clusters is not None and totals is not None:
                add_by_cluster(totals, clusters[rows], row_scores)
                continue
            if frequencies is not None:
                row_scores /= np.sqrt(frequencies[rows, None])
            meat += row_scores.T @ row_scores
        if scores.survey_weights is not None:
            weight *= scores.survey_weights
        if clusters is None or totals is None:
            return cls(meat, weight, None)
        return cls(totals.T @ totals, np.bincount(clusters, weight).astype(float), totals)


def add_by_cluster(totals: Floats, clusters: Ints, scores: Floats) -> None:
    """Add each row of `scores` to its cluster's row of `totals`."""
    for total, score in zip(totals.T, scores.T, strict=True):
        np.add.at(total, clusters, score)
