"""Sums over spans of risk sets that subtract nothing, for risks of very different sizes.

Each span is cut at the roundest binary number within it. It is then the end of one block of sets
and the start of the next, and spans with blocks of one length are summed together.
"""

import numpy as np

from ...arrays import Floats, Ints


class Spans:
    """Each of `rows`, among `size` rows in all, is in the sets from its `first` to its `last`."""

    def __init__(self, size: int, sets: int, rows: Ints, first: Ints, last: Ints) -> None:
        self._size, self._sets, self._padded = size, sets, 1 << sets.bit_length()
        levels = np.frexp(first ^ last)[1]
        self._by_level = [
            (int(level), rows[own], first[own], last[own])
            for level in np.unique(levels)
            for own in [levels == level]
        ]

    def totals(self, values: Floats) -> Floats:
        """As `RiskSets.totals`."""
        found = np.zeros(self._padded)
        for level, rows, first, last in self._by_level:
            found += _onwards(np.bincount(first, values[rows], self._padded), level)
            if level:
                found += _backwards(np.bincount(last, values[rows], self._padded), level)
        return found[: self._sets]

    def while_at_risk(self, values: Floats) -> Floats:
        """As `RiskSets.while_at_risk`."""
        found, values = np.zeros(self._size), np.append(values, np.zeros(self._padded - self._sets))
        for level, rows, first, last in self._by_level:
            found[rows] = _backwards(values, level)[first]
            if level:
                found[rows] += _onwards(values, level)[last]
        return found


def _onwards(values: np.ndarray, level: int) -> Floats:
    """Running sums within each block."""
    return values.reshape(-1, 1 << max(level - 1, 0)).cumsum(axis=1).ravel()


def _backwards(values: np.ndarray, level: int) -> Floats:
    return _onwards(values[::-1], level)[::-1]
