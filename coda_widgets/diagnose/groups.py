"""Rows in groups of about equal size along some value, and the weighted means within them."""

import numpy as np

from ..arrays import Floats

_SMALLEST_GROUP = 10
_ENOUGH_FOR_EDGES = 100_000


def weighted_quantiles(values: Floats, weights: Floats, probabilities: Floats) -> Floats:
    """Interpolated between the midpoints of the weighted distribution's steps."""
    order = np.argsort(values)
    return np.interp(probabilities, plotting_positions(weights[order]), values[order])


def plotting_positions(weights: Floats) -> Floats:
    """(i − ½)/n, for sorted values with these weights."""
    reached = np.cumsum(weights)
    return (reached - weights / 2) / reached[-1]


def evenly_picked(values: Floats) -> Floats:
    """Enough of the values to place the edges of groups by."""
    return values[:: len(values) // _ENOUGH_FOR_EDGES + 1]


class Groups:
    """At most `most` groups, each of ten rows or more if there are ten. Ties stay together.

    `cases` is how many independent cases each row stands for, if not one.
    """

    def __init__(
        self, values: Floats, weights: Floats, cases: Floats | None = None, most: int = 10
    ) -> None:
        count = int(np.clip(len(values) // _SMALLEST_GROUP, 1, most))
        some = np.sort(evenly_picked(values))
        edges = _spaced(some, some[np.arange(1, count) * len(some) // count])
        self.codes = np.searchsorted(edges, values, side="right")
        self.weights = weights
        self._squares = weights**2 if cases is None else weights**2 / cases
        self.rows = np.bincount(self.codes)
        self.total = self.sum(weights)
        # Kish's effective size: the number of equally weighted cases that would tell as much.
        self.effective = self.total**2 / self.sum(self._squares)

    def sum(self, values: Floats) -> Floats:
        return np.bincount(self.codes, values).astype(float)

    def mean(self, values: Floats) -> Floats:
        return self.sum(values * self.weights) / self.total

    def std_error(self, values: Floats) -> Floats:
        """Of each group's mean, from the spread within the group."""
        spread = self.sum(self._squares * (values - self.mean(values)[self.codes]) ** 2)
        return np.sqrt(spread * self.effective / np.maximum(self.effective - 1, 1)) / self.total


def _spaced(ordered: Floats, edges: Floats) -> list[float]:
    """The edges that leave no group too small, as ties otherwise could."""
    kept, start = [], 0
    for edge, below in zip(edges, np.searchsorted(ordered, edges), strict=True):
        if below - start >= _SMALLEST_GROUP:
            kept.append(edge)
            start = below
    return kept
