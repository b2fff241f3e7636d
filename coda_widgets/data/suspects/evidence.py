"""How likely an ordinary row is to equal some summary of other rows by luck."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints, Mask, spread_out

_STEPS = 10.0 ** -np.arange(7)
_NEARBY = 200
_FINEST = 1e-7  # beside the value: single precision
_COARSEST = 0.002  # beside the value: a total printed to three digits


def rounding_steps(values: Floats) -> Floats:
    """The last decimal place that each value uses: 1 for a whole number, 0 past six places."""
    sizes = np.abs(values)
    steps, slack = np.zeros(values.shape), _FINEST * sizes
    for step in _STEPS[::-1]:
        steps[np.abs(sizes - np.rint(sizes / step) * step) <= slack] = step
    return steps


class Cells:
    """Numeric columns over all the rows of a table, NaN where there is no number.

    The first `leading` columns are amounts, most of which a summary row must match.
    """

    def __init__(self, columns: Sequence[Floats], leading: int) -> None:
        values = np.array(columns).T
        self.values = np.where(np.abs(values) < 1e150, values, np.nan)
        self.leading = leading
        self.steps = rounding_steps(self.values)
        self._sampled = spread_out(len(values))
        sampled = np.where(np.isnan(self.values), np.inf, self.steps)[self._sampled]
        # Rows of means have more decimals than the data, so the finest few do not count.
        self.column_steps = np.minimum(np.sort(sampled, axis=0)[len(sampled) // 4], 1)

    def __len__(self) -> int:
        return len(self.values)

    def tolerance(self, rows: Ints, roundings: Floats | float, columns: slice | int) -> Floats:
        """How far off these rows may be, if `roundings` steps of the column add to their own."""
        own = self.steps[rows, columns] / 2 + _COARSEST * np.abs(self.values[rows, columns])
        return own + roundings * self.column_steps[columns]

    def luck(self, rows: Ints, expected: Floats, tolerance: Floats, spread: Floats) -> Floats:
        """For each cell, the chance of so good a match, if it could fall anywhere in `spread`.

        It is NaN where the cell does not match.
        """
        values = self.values[rows]
        step = np.minimum(self.steps[rows], self.column_steps) + 4 * _FINEST * np.abs(values)
        distance = np.abs(values - expected)
        width = np.where(distance <= 0.51 * step, step, 2 * tolerance)
        room = np.fmin(spread * self._own_variation, np.abs(values) * self._ratio_variation)
        room = np.maximum(room, 1e-300)
        chance = np.maximum(np.minimum(width, room) / room, self._ties(values))
        return np.where(distance <= tolerance, np.where(spread > 0, chance, 1), np.nan)

    def has_twin(self, row: int) -> bool:
        """Whether a row nearby has the same amounts, as a replicate has."""
        amounts = self.values[max(row - _NEARBY, 0) : row + _NEARBY, : self.leading]
        same = (amounts == self.values[row, : self.leading]).mean(axis=1) > 0.6
        return bool(same.sum() > 1)

    def _ties(self, values: Floats) -> Floats:
        """The share of other rows with the same value, which is high in a designed experiment."""
        ties = np.empty(values.shape)
        for column, ordered in enumerate(self._ordered.T):
            first = ordered.searchsorted(values[:, column], "left")
            ties[:, column] = ordered.searchsorted(values[:, column], "right") - first
        return np.maximum(ties - 2, 0) / len(self._ordered)

    @cached_property
    def _ordered(self) -> Floats:
        return np.sort(self.values[self._sampled], axis=0)

    @cached_property
    def _ratio_variation(self) -> Floats:
        """How far each amount's ratio to the one before it ranges. Steady shares match together."""
        amounts = self.values[self._sampled, : self.leading]
        ratios = np.sort(np.diff(np.log(np.where(amounts > 0, amounts, np.nan))), axis=0)
        seen, columns = np.isfinite(ratios).sum(axis=0), np.arange(self.leading - 1)
        ranges = np.full(self.values.shape[1], np.nan)
        ranges[1 : self.leading] = ratios[seen * 3 // 4, columns] - ratios[seen // 4, columns]
        return 1.5 * ranges

    @cached_property
    def _own_variation(self) -> Floats:
        """The share of each column's spread that the earlier columns leave unexplained."""
        cells = np.nan_to_num(self.values[self._sampled])
        sizes = np.abs(cells[:, : self.leading]).sum(axis=1)
        cells = cells[np.argsort(sizes)[: len(cells) * 3 // 4]]  # totals would correlate them all
        cells -= cells.mean(axis=0)
        cells /= np.maximum(np.linalg.norm(cells, axis=0), 1e-300)
        # Few rows correlate by chance.
        correlation = (1 - min((cells.shape[1] / len(cells)) ** 2, 0.5)) * (cells.T @ cells)
        np.fill_diagonal(correlation, 1)
        return np.diagonal(np.linalg.cholesky(correlation))


def joint_luck(luck: Floats, given: Mask) -> Floats:
    """The chance for each row of `luck`, allowing for the choice among its `given` columns."""
    missed = (given & np.isnan(luck)).sum(axis=1)
    matched = given.sum(axis=1) - missed
    choices = (matched + missed).astype(float) ** np.minimum(matched, missed)
    return np.nanprod(luck, axis=1) * choices
