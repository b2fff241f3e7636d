"""Whether rows add up to a constant: up to the rounding of their cells, or nearly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import ROWS_TO_GLANCE_AT, Floats, Ints, spread_out

_SHARE_ON_SUM = 0.95
_LARGEST_ROUNDING = 0.1  # beside the sum; coarser rounding proves nothing
_FLOAT_NOISE = 1e-6  # single precision, which some file formats store
_DIGITS = 8
_USUAL_WHOLES = (1.0, 100.0, 1e3, 1e6)
_WIDEST_REACH = 0.15
_FEWEST_ROWS = 5


@dataclass(frozen=True, eq=False)
class Closure:
    """The constant to which rows add up, and the positions of the few that do not."""

    constant: float
    exceptions: Ints


def find_closure(columns: Sequence[Floats]) -> Closure | None:
    """The closure of these complete, non-negative columns, or None if their sum is free."""
    sampled = np.column_stack([column[spread_out(len(column))] for column in columns])
    sums = sampled.sum(axis=1)
    middle = np.median(sums)
    if middle <= 0 or np.mean(np.abs(sums - middle) <= _LARGEST_ROUNDING * middle) < 0.8:
        return None
    steps = _rounding_steps(sampled)
    is_fine = _rounding_of_sum(steps, deviations=3) <= _LARGEST_ROUNDING * middle
    # In a short table, two rows beyond 3 standard deviations are no rarity, and are over 5%.
    tolerance = _rounding_of_sum(steps, deviations=3.5) if is_fine else 0.0
    sums = sum(columns[1:], columns[0])
    constant = float(np.median(sums))
    off = np.abs(sums - constant) > tolerance + _FLOAT_NOISE * constant
    return Closure(constant, np.flatnonzero(off)) if 1 - off.mean() >= _SHARE_ON_SUM else None


@dataclass(frozen=True)
class NearClosure:
    """Nine rows in ten add up to within the fraction `reach` of `middle`."""

    middle: float
    reach: float


def find_near_closure(amounts: Floats) -> NearClosure | None:
    """Whether these rows are shares of a whole, with a remainder or an error in their sum.

    A steady sum does not show it: a cubic metre of concrete always weighs about the same. The
    parts must also make up for each other, or their geometric mean must say little about the sum.
    """
    cells = amounts[spread_out(len(amounts))]
    cells = cells[cells.any(axis=1)]
    if len(cells) < _FEWEST_ROWS:
        return None
    middle = float(np.median(cells.sum(axis=1)))
    cells = cells / middle
    distance = np.abs(cells.sum(axis=1) - 1)
    reach = float(np.quantile(distance, 0.9))
    if reach > _WIDEST_REACH:
        return None
    cells = cells[distance <= 3 * reach]  # a mistyped row would swamp the variances
    of_sum, if_unrelated = cells.sum(axis=1).var(), cells.var(axis=0).sum()
    # Percentages with a small remainder need less evidence, and those within 2% of 100 none.
    are_percentages = usual_whole(middle, 0.85, 1.05) in (1, 100, 1e6)
    if (
        of_sum < (0.25 if are_percentages else 0.05) * if_unrelated
        or (reach <= 0.02 and usual_whole(middle, 0.97, 1.02) in (1, 100))
        or _total_measures_evenness(cells[cells.all(axis=1)])
    ):
        return NearClosure(middle, reach)
    return None


def usual_whole(middle: float, low: float, high: float) -> float | None:
    """The one of 1, 100, 1,000 and a million of which a sum is between `low` and `high` times."""
    return next((whole for whole in _USUAL_WHOLES if low < middle / whole < high), None)


def _total_measures_evenness(cells: Floats) -> bool:
    """Whether the sum is under a quarter of what the geometric total adds to the balances."""
    if len(cells) < cells.shape[1] + 10:
        return False
    logs = np.log(cells)
    shares = np.column_stack([np.ones(len(logs)), logs[:, 1:] - logs[:, :1]])
    both = np.column_stack([np.log(cells.sum(axis=1)), logs.mean(axis=1)])
    size, added = (both - shares @ np.linalg.lstsq(shares, both)[0]).T
    return bool(size @ size < 0.25 * (added @ added))


def find_complement(table: pd.DataFrame, parts: Sequence[str]) -> list[str]:
    """Other columns with which these parts add up to a constant, if the table has any."""
    rows = table if len(table) <= ROWS_TO_GLANCE_AT else table.take(spread_out(len(table)))
    columns = {name: cells for name, cells in rows.items() if cells.dtype.kind in "fiu"}
    numeric = list(columns)
    is_part = np.array([name in parts for name in numeric], dtype=bool)
    if is_part.sum() < len(parts) or is_part.all():
        return []
    values = np.array([np.asarray(cells.array, np.float64) for cells in columns.values()]).T
    valid = np.isfinite(values) & (values >= 0)
    others = ~is_part & (valid.mean(axis=0) > 0.8)
    values = values[valid[:, others | is_part].all(axis=1)]
    if len(values) < 5 or not others.any():
        return []
    sums = values[:, is_part].sum(axis=1)
    candidates = values[:, others] - values[:, others].mean(axis=0)
    # What completes the sum falls one for one as the parts rise.
    slopes = np.linalg.lstsq(candidates, sums - sums.mean())[0]
    for chosen in (np.abs(slopes + 1) < 0.3, np.ones(len(slopes), dtype=bool)):
        added = np.flatnonzero(others)[chosen]
        whole = values[:, [*np.flatnonzero(is_part), *added]]
        if _spread(whole.sum(axis=1)) < 0.5 * _spread(sums) and find_closure(list(whole.T)):
            return [str(numeric[column]) for column in added]
    return []


def _spread(values: Floats) -> float:
    middle = len(values) // 2
    return float(np.sort(np.abs(values - np.sort(values)[middle]))[middle])


def _rounding_steps(cells: Floats) -> Floats:
    steps = np.maximum(decimal := _decimal_steps(cells), _grid_step(cells))
    if _are_rounded_sixtieths(cells, float(np.median(decimal))):
        return np.hypot(decimal, 1 / 60)
    return steps


def _rounding_of_sum(steps: Floats, deviations: float) -> float:
    """How far rounding can move a row's sum: so many standard deviations, or the worst case."""
    # The median sum is itself off by up to half as much as a row can be.
    worst = 1.5 * steps.sum(axis=1) / 2
    reach = np.minimum(worst, deviations * np.sqrt((steps**2).sum(axis=1) / 12))
    return float(np.quantile(reach, 0.9))


def _decimal_steps(cells: Floats) -> Floats:
    """Each cell's rounding step, whether its column keeps decimals or significant digits."""
    positive = cells > 0
    safe = np.where(positive, cells, 1.0)
    leading = np.floor(np.log10(safe) + 1e-9)
    mantissa = safe / 10.0**leading
    digits = np.full(cells.shape, float(_DIGITS))
    for count in range(_DIGITS - 1, 0, -1):
        shifted = mantissa * 10.0 ** (count - 1)
        digits[np.abs(shifted - np.round(shifted)) <= 1.2e-7 * shifted] = count
    # A few cells may be more exact than the rest, as when someone has filled in a mean.
    last = np.where(positive, leading - digits + 1, np.inf)
    decimals = np.quantile(last, 0.03, axis=0, method="lower")
    significant = np.quantile(digits, 0.97, axis=0, method="higher")
    exponent = np.maximum(decimals, np.where(positive, leading - significant + 1, -np.inf))
    return np.where(np.isfinite(exponent), 10.0**exponent, 0.0)


def _grid_step(cells: Floats) -> float:
    """A step of which every cell is a multiple, such as 1/60 for minutes turned into hours."""
    gaps = np.diff(np.unique(cells))
    gaps = gaps[gaps > 1e-9 * cells.max()]
    if not len(gaps):
        return 0.0
    multiples = cells / gaps.min()
    return float(gaps.min()) if np.abs(multiples - np.round(multiples)).max() < 1e-3 else 0.0


def _are_rounded_sixtieths(cells: Floats, step: float) -> bool:
    """Whole minutes that were turned into hours, and then rounded a second time."""
    off = np.abs(cells - np.round(60 * cells) / 60)
    return bool(step < 1 / 60 and off.max() <= 0.501 * step)
