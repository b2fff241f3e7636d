"""The products of a model's columns, within and between groups.

With one random intercept, these are all that generalised least squares needs of the rows. A ratio
is the variance of the intercepts over that of a row.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...arrays import Floats


class Bends(NamedTuple):
    """How the information falls as the ratio grows, in coordinates where it is the identity."""

    first: Floats  # minus its derivative
    second: Floats  # half of its second derivative
    slope: float  # of the log determinant of the rows' covariance
    curvature: float  # minus the second derivative of that

    def restricted(self) -> tuple[float, float]:
        """`slope` and `curvature` with the log determinant of the information added, as in REML."""
        shared = 2 * np.trace(self.second) - np.square(self.first).sum()
        return self.slope - float(np.trace(self.first)), self.curvature - float(shared)


@dataclass(frozen=True, eq=False)
class Scatter:
    """`means` has a row for each group, or a few rows with the products of all of one size."""

    within: Floats
    means: Floats
    sizes: Floats  # of the groups behind each row of `means`
    counts: Floats  # how many groups each row of `means` accounts for

    @classmethod
    def of(cls, products: Floats, means: Floats, sizes: Floats) -> Self:
        """From the products of the columns over all rows, and each group's means and size."""
        return cls(products - (means.T * sizes) @ means, means, sizes, np.ones(len(sizes)))

    def condensed(self) -> "Scatter":
        """The same, with no more rows for groups of one size than there are columns."""
        width = len(self.within)
        sizes, counts = np.unique(self.sizes, return_counts=True)
        is_common = counts > 4 * width
        rare = np.isin(self.sizes, sizes[~is_common])
        pieces = [(self.means[rare], self.sizes[rare], self.counts[rare])]
        for size, count in zip(sizes[is_common], counts[is_common], strict=True):
            own = self.means if len(sizes) == 1 else self.means[self.sizes == size]
            rows = np.asarray(np.linalg.qr(own, mode="r"))
            pieces.append((rows, np.full(width, size), np.full(width, count / width)))
        return Scatter(self.within, *map(np.concatenate, zip(*pieces, strict=True)))

    @cached_property
    def rows(self) -> float:
        return float(self.counts @ self.sizes)

    def precisions(self, ratio: float) -> Floats:
        """Of a group's mean, beside that of one row about it."""
        return self.sizes / (1 + ratio * self.sizes)

    def information(self, ratio: float) -> Floats:
        return self.within + (self.means.T * self.precisions(ratio)) @ self.means

    def log_determinant(self, ratio: float) -> float:
        """Of the rows' covariance."""
        return float(self.counts @ np.log1p(ratio * self.sizes))

    def bends(self, ratio: float, root: Floats) -> Bends:
        """`root` is a root of the inverse of the `information`."""
        precisions = self.precisions(ratio)
        pulls = self.means @ root * precisions[:, None]
        sums = float(self.counts @ precisions), float(self.counts @ precisions**2)
        return Bends(pulls.T @ pulls, (pulls.T * precisions) @ pulls, *sums)
