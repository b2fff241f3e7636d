"""What inference needs to know of a fit, and the one pass over its rows."""

from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from ..arrays import Floats, Ints, row_blocks
from ..data.survey import Strata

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


class ScoreSums:
    """The variance of a sum of scores, gathered a block of rows at a time.

    Scores are added up by independent unit, which is a cluster or else a row, and centred within
    any strata.
    """

    def __init__(
        self, size: int, clusters: Ints | None, frequencies: Floats | None, strata: Strata | None
    ) -> None:
        self._clusters, self._frequencies = clusters, frequencies
        # The scores of a fit add up to zero, so a single stratum is centred already.
        self.strata = strata if strata is not None and len(strata) > 1 else None
        self._products = np.zeros((size, size))
        self._by_cluster = np.zeros(
            (0 if clusters is None else clusters.max() + 1, size), order="F"
        )
        self._by_stratum = np.zeros((len(self.strata or ()), size), order="F")

    def add(self, rows: slice, scores: Floats) -> None:
        """It overwrites the scores."""
        if self.strata is not None:
            units = rows if self._clusters is None else self._clusters[rows]
            scores *= self.strata.score_factors[units, None]
            add_by_cluster(self._by_stratum, self.strata.of_unit[units], scores)
        if self._clusters is not None:
            add_by_cluster(self._by_cluster, self._clusters[rows], scores)
            return
        if self._frequencies is not None:
            scores /= np.sqrt(self._frequencies[rows, None])
        self._products += scores.T @ scores

    @property
    def cluster_scores(self) -> Floats | None:
        return None if self._clusters is None else self._by_cluster

    @property
    def stratum_means(self) -> Floats:
        """Of the units' scores. Those that the analysis leaves out count as zero."""
        return self._by_stratum / (1 if self.strata is None else self.strata.sampled[:, None])

    @property
    def meat(self) -> Floats:
        """The sum of the products of the units' centred scores."""
        products = self._products + self._by_cluster.T @ self._by_cluster
        return products - self.stratum_means.T @ self._by_stratum


@dataclass(frozen=True, eq=False)
class Tally:
    """A fit's scores by independent unit."""

    sums: ScoreSums
    meat: Floats
    weight: Floats  # how much each unit weighs on the fit, roughly

    @classmethod
    def of(cls, scores: Scores, strata: Strata | None = None) -> Self:
        clusters, size = scores.clusters, len(scores.root)
        sums, weight = ScoreSums(size, clusters, scores.frequencies, strata), np.empty(len(scores))
        for rows in row_blocks(len(scores), size):
            columns, row_scores = scores.rows(rows)
            if len(scores) <= MANY_ROWS:
                columns = columns @ scores.root
            weight[rows] = np.einsum("ij,ij->i", columns, columns)
            sums.add(rows, row_scores)
        if scores.survey_weights is not None:
            weight *= scores.survey_weights
        if clusters is not None:
            weight = np.bincount(clusters, weight).astype(float)
        return cls(sums, sums.meat, weight)


def add_by_cluster(totals: Floats, clusters: Ints, scores: Floats) -> None:
    """Add each row of `scores` to its cluster's row of `totals`."""
    for total, score in zip(totals.T, scores.T, strict=True):
        np.add.at(total, clusters, score)
