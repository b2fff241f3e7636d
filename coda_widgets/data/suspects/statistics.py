"""Rows of other statistics, such as those that stand under a total."""

import numpy as np

from ...arrays import Floats, Ints
from .evidence import Cells, joint_luck

_ALL = slice(None)


def luck_as_statistic(cells: Cells, rows: Ints, members: Ints) -> Floats:
    """For each row, the chance that it would match a statistic of `members` as well as it does."""
    expected = _statistics(cells.values[members], cells.leading)
    each = np.repeat(rows, len(expected))
    expected = np.tile(expected, (len(rows), 1))
    tolerance = cells.tolerance(each, 0.0, _ALL)
    luck = cells.luck(each, expected, tolerance, np.abs(expected))
    given = ~np.isnan(cells.values[each])
    matched = (~np.isnan(luck))[:, : cells.leading].sum(axis=1)
    enough = 2 * matched >= np.maximum(given[:, : cells.leading].sum(axis=1), 1)
    chance = np.where(enough, joint_luck(luck, given), np.inf)
    return chance.reshape(len(rows), -1).min(axis=1)


def _statistics(values: Floats, leading: int) -> Floats:
    """Statistics × columns."""
    values = np.where(np.isnan(values).all(axis=0), 0, values)
    count = (~np.isnan(values)).sum(axis=0)
    sums, quartiles = np.nansum(values, axis=0), np.nanquantile(values, np.arange(5) / 4, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean, variance = sums / count, np.nanvar(values, axis=0) * count / (count - 1)
        deviation = np.sqrt(variance)
        fractions = [deviation / mean, sums / sums[:leading].sum(), sums / sums.sum(), sums / sums]
        found = [sums, mean, count, *quartiles, quartiles[4] - quartiles[0], variance, deviation]
        found += [deviation * np.sqrt(1 - 1 / count), deviation / np.sqrt(count)]
    found += [*fractions, *(100 * fraction for fraction in fractions)]
    return np.where(np.isfinite(found), found, np.nan)
