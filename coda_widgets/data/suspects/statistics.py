"""Rows of other statistics, such as those that stand under a total."""

import numpy as np

from ...arrays import Floats, Ints, Mask
from .evidence import Cells, joint_luck

_ALL = slice(None)
_QUANTILES = [0, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 1]


def luck_as_statistic(cells: Cells, rows: Ints, members: Ints, exact_in: int = 0) -> Floats:
    """For each row, the chance that it would match a statistic of `members` as well as it does.

    In the first `exact_in` columns, it must match to its last digit.
    """
    expected = _statistics(cells.values[members], cells.leading)
    each = np.repeat(rows, len(expected))
    expected = np.tile(expected, (len(rows), 1))
    tolerance = cells.tolerance(each, 0.0, _ALL)
    luck = cells.luck(each, expected, tolerance, np.abs(expected))
    given = ~np.isnan(cells.values[each])
    matched = (~np.isnan(luck))[:, : cells.leading].sum(axis=1)
    enough = 2 * matched >= np.maximum(given[:, : cells.leading].sum(axis=1), 1)
    rounding = 0.51 * cells.steps[each] + 1e-6 * np.abs(expected)
    enough &= (np.abs(cells.values[each] - expected) <= rounding)[:, :exact_in].all(axis=1)
    chance = np.where(enough, joint_luck(luck, given), np.inf)
    return chance.reshape(len(rows), -1).min(axis=1)


def resemble_statistics(rows: Floats, members: Floats) -> Mask:
    """Which rows are near one statistic in all columns: a quick test that nearly all rows fail."""
    members = members[np.isfinite(members).all(axis=1)]
    if len(members) < 5:
        return np.zeros(len(rows), bool)
    share_below = (members[:, None] < rows).mean(axis=0)
    level = np.ptp(share_below, axis=1) <= 0.1 + 2 / len(members)
    return level | (np.abs(rows - members.std(axis=0)) <= 0.2 * rows).all(axis=1)


def _statistics(values: Floats, leading: int) -> Floats:
    """Statistics × columns."""
    values = np.where(np.isnan(values).all(axis=0), 0, values)
    count = (~np.isnan(values)).sum(axis=0)
    sums, quantiles = np.nansum(values, axis=0), np.nanquantile(values, _QUANTILES, axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean, variance = sums / count, np.nanvar(values, axis=0) * count / (count - 1)
        deviation = np.sqrt(variance)
        fractions = [deviation / mean, sums / sums[:leading].sum(), sums / sums.sum(), sums / sums]
        found = [sums, mean, count, *quantiles, quantiles[-1] - quantiles[0], variance, deviation]
        found += [np.exp(np.nansum(np.log(values), axis=0) / count)]
        found += [deviation * np.sqrt(1 - 1 / count), deviation / np.sqrt(count)]
    found += [*fractions, *(100 * fraction for fraction in fractions)]
    return np.where(np.isfinite(found), found, np.nan)
