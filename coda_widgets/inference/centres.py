"""Whether groups have the same mean vector, each group with a covariance of its own.

Groups that are large beside the number of coordinates get Wald's statistic, read as Hotelling's T²
on estimated degrees of freedom. For two groups that is Krishnamoorthy and Yu's (2004) test, and for
one coordinate Welch's. Smaller groups cannot show their covariance, so the statistic is then the
squared distance between the means over what chance would give, with Box's approximation.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import linalg, sparse, special

from ..arrays import Floats, Ints

FEWEST_UNITS = 3  # rows or clusters in a group
MOST_MEANS = 3_000  # groups times coordinates, whose covariance is held whole
_DF_PER_COORDINATE = 2  # that Wald's statistic needs in every group
_FEWEST_DF_TO_UNBIAS = 4
# A skewed group whose mean is off also looks less variable than it is. That raises Wald's statistic
# by about 2γ²/df, which the second opinion takes off for a skewness γ above an exponential's 2.
_SKEW_ALLOWANCE = 12


class CentresTest(NamedTuple):
    statistic: float
    df: float
    df_resid: float
    p_value: float
    p_robust: float
    kind: str


class _Piece(NamedTuple):
    """A part of the differences' covariance that is estimated apart from the others."""

    loadings: Floats  # its means' weights in each difference
    covariance: Floats
    df: float


@dataclass(frozen=True, eq=False)
class GroupMeans:
    """Each group's `means`, and their covariance as groups × coordinates, twice over.

    `df` are those of each group's covariance. Groups are `crossed` if some share a cluster.
    """

    means: Floats
    covariance: Floats
    sizes: Floats  # as many equal, independent rows as would tell as much
    df: Floats
    crossed: bool

    @classmethod
    def of(
        cls, values: Floats, groups: Ints, weights: Floats, cases: Floats, clusters: Ints | None
    ) -> Self:
        """`groups` run from 0. A row stands for so many `cases`, each with its weight."""
        count, width = int(groups.max()) + 1, values.shape[1]
        means = np.empty((count, width))
        sizes, df = np.empty((2, count))
        covariance = np.zeros((count, width, count, width))
        by_cluster = []
        for group in range(count):
            rows = np.flatnonzero(groups == group)
            shares, repeats = weights[rows] / (weights[rows] @ cases[rows]), cases[rows]
            scores = values[rows]
            means[group] = (shares * repeats) @ scores
            scores -= means[group]
            if clusters is None:
                scores *= shares[:, None]
            else:
                members = sparse.csr_array(
                    (shares * repeats, (clusters[rows], np.arange(len(rows)))),
                    shape=(int(clusters.max()) + 1, len(rows)),
                )
                scores, shares = members @ scores, members.sum(axis=1)
                repeats = np.ones(len(shares))
            squares = repeats @ shares**2
            # A unit pulls the mean towards itself, which hides this much of its variance.
            scores *= np.sqrt(repeats / np.maximum(1 - 2 * shares + squares, 1e-12))[:, None]
            sizes[group], df[group] = (
                1 / squares,
                np.maximum(squares**2 / (repeats @ shares**4) - 1, 1),
            )
            covariance[group, :, group] = scores.T @ scores
            if clusters is not None:
                by_cluster.append(sparse.csr_array(scores))
        crossed = clusters is not None and _are_crossed(groups, clusters)
        if crossed:
            stacked = sparse.hstack(by_cluster, format="csr")
            covariance = (stacked.T @ stacked).toarray().reshape(covariance.shape)
        return cls(means, covariance, sizes, df, crossed)

    def test(self) -> CentresTest | None:
        """None if nothing varies within the groups."""
        if np.trace(self._of_differences) < 1e-24 * self.sizes.sum():
            return None
        has_df = all(x.df >= _DF_PER_COORDINATE * len(x.covariance) for x in self._pieces)
        found = self._hotelling() if has_df or len(self._differences) == 1 else None
        statistic, df, df_resid, exposure = found or self._distance()
        p_value = float(special.fdtrc(df, df_resid, statistic))
        p_robust = special.fdtrc(df, df_resid, statistic / (1 + _SKEW_ALLOWANCE * exposure))
        kind = "Welch–Hotelling" if found else "Welch–Box"
        return CentresTest(statistic, df, df_resid, p_value, float(p_robust), kind)

    @cached_property
    def _contrasts(self) -> Floats:
        """Their squares add up to the groups' sizes times their squared distances from the mean."""
        roots = np.sqrt(self.sizes)
        return linalg.null_space(roots[None]).T * roots

    @cached_property
    def _differences(self) -> Floats:
        return (self._contrasts @ self.means).ravel()

    @cached_property
    def _of_differences(self) -> Floats:
        contrasts, size = self._contrasts, len(self._differences)
        found = np.einsum("ag,gihj,bh->aibj", contrasts, self.covariance, contrasts, optimize=True)
        return found.reshape(size, size)

    @cached_property
    def _pieces(self) -> list[_Piece]:
        if self.crossed:
            return [_Piece(np.ones(1), self._of_differences, float(self.df.min()))]
        return [
            _Piece(loadings, self.covariance[group, :, group], float(self.df[group]))
            for group, loadings in enumerate(self._contrasts.T)
        ]

    def _hotelling(self) -> tuple[float, float, float, float] | None:
        """F, its two degrees of freedom, and its exposure to skew: 1/df of a typical variance."""
        variances, axes = np.linalg.eigh(self._of_differences)
        if variances[0] < 1e-12 * variances[-1]:
            return None
        size, inverse = len(variances), axes / variances @ axes.T
        spread = spread_along = 0.0
        for loadings, covariance, df in self._pieces:
            blocks = inverse.reshape(len(loadings), len(covariance), len(loadings), -1)
            share = np.einsum("a,aibj,b->ij", loadings, blocks, loadings) @ covariance
            squares = float(np.sum(share * share.T))
            spread += (squares + np.trace(share) ** 2) / df
            spread_along += squares / df
        df_wishart = size * (size + 1) / spread
        df_resid = df_wishart - size + 1
        chi_square = float(self._differences @ inverse @ self._differences)
        return chi_square * df_resid / (df_wishart * size), size, df_resid, spread_along / size

    def _distance(self) -> tuple[float, float, float, float]:
        """As `_hotelling`. One variance serves all dimensions, so skew matters less."""
        expected = float(np.trace(self._of_differences))
        squares, spread, spread_along = float(np.square(self._of_differences).sum()), 0.0, 0.0
        for loadings, covariance, df in self._pieces:
            weight = loadings @ loadings
            trace, own = weight * np.trace(covariance), weight**2 * np.square(covariance).sum()
            spread_along += own / df
            if df >= _FEWEST_DF_TO_UNBIAS:
                # With many parts, a sample's covariance looks far less even than it is.
                unbiased = df**2 / ((df + 2) * (df - 1)) * (own - trace**2 / df)
                unbiased = max(unbiased, trace**2 / len(covariance))
                squares, own = squares + unbiased - own, unbiased
            spread += own / df
        statistic = float(self._differences @ self._differences) / expected
        dimensions = min(expected**2 / squares, len(self._differences))
        exposure = spread_along / np.square(self._of_differences).sum()
        exposure *= min(np.sqrt(2 / dimensions), 1)
        return statistic, dimensions, expected**2 / spread, exposure


def units_in_groups(groups: Ints, cases: Floats, clusters: Ints | None) -> Floats:
    """How many independent cases or clusters each group has."""
    if clusters is None:
        return np.bincount(groups, cases).astype(float)
    count = int(groups.max()) + 1
    return np.bincount(np.unique(clusters * count + groups) % count).astype(float)


def _are_crossed(groups: Ints, clusters: Ints) -> bool:
    group_of_cluster = np.zeros(clusters.max() + 1, groups.dtype)
    group_of_cluster[clusters] = groups
    return bool((group_of_cluster[clusters] != groups).any())
