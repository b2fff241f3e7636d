"""Rows of detection limits or of units, which belong to a table's heading but hold numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...arrays import Floats, Mask
from ..closed import spread_out
from .evidence import rounding_steps
from .labels import Labels

_FEWEST_ROWS = 6
_OUTER_ROWS = 3
_ENDS = 20
_BY_LUCK = 1e-4
# What "$000", "1000 €" or "per 100" are read as.
_UNITS = np.r_[0, 10.0 ** np.arange(2, 10)]


def find_headings(
    table: pd.DataFrame, amounts: Sequence[Floats], others: Sequence[Floats], kept: Mask
) -> dict[int, str]:
    """Which of the first and last of the `kept` rows hold "detection limits" or "units"."""
    sampled = spread_out(len(kept))
    if len(sampled) < len(kept):
        sampled = np.unique(np.r_[:_ENDS, sampled, len(kept) - _ENDS : len(kept)])
    sampled = sampled[kept[sampled]]
    if len(sampled) < _FEWEST_ROWS:
        return {}
    reach = min(_OUTER_ROWS, len(sampled) // 4)
    outer, inner = np.append(sampled[:reach], sampled[-reach:]), sampled[reach:-reach]
    rows, rest = (np.array([column[at] for column in amounts]).T for at in (outer, inner))
    ordered = np.sort(np.where(rest > 0, rest, np.inf), axis=0)
    seen = np.isfinite(ordered[0])
    if not seen.any() or not np.isfinite(rows).all() or not np.isfinite(rest).all():
        return {}
    middle = ordered[np.isfinite(ordered).sum(axis=0) // 2, np.arange(len(amounts))]
    low = ((rows > 0) & (rows <= 0.8 * middle)).all(axis=1) & (
        (rows <= ordered[0]).mean(axis=1) >= 0.5
    )
    plain = (rows[..., None] == _UNITS).any(axis=2).all(axis=1) | (rows == rows[:, :1]).all(axis=1)
    if not (low | plain).any():
        return {}
    found = {}
    # Limits may fill several rows, but in a sorted table the next rows are small too.
    measured = np.vstack([rest, rows[~(low & _are_round(np.where(rows > 0, rows, 1)).all(axis=1))]])
    for i in np.flatnonzero(low | plain).tolist():
        row = int(outer[i])
        if low[i] and (
            Labels(table.iloc[[row]]).limits[0] or _are_limits(rows[i, seen], measured[:, seen])
        ):
            found[row] = "detection limits"
        elif plain[i] and i < reach and _are_units(rows[i], rest, [each[row] for each in others]):
            found[row] = "units"
    return found


def _leading_place(values: Floats) -> Floats:
    return 10.0 ** np.floor(np.log10(values) + 1e-9)


def _are_round(values: Floats) -> Mask:
    """Like 0.02, 5 or 250."""
    halves = 2 * values / _leading_place(values)
    return np.abs(halves - np.rint(halves)) < 1e-6


def _steps(rest: Floats) -> Floats:
    return np.sort(rounding_steps(rest), axis=0)[len(rest) // 4]


def _are_limits(row: Floats, rest: Floats) -> bool:
    """Round numbers below all the rest: far below, or rounder than measurements ever are."""
    positive = np.where(rest > 0, rest, np.nan)
    smallest = np.nanmin(positive, axis=0)
    if not (_are_round(row) & (row <= smallest)).all() or (row == _steps(rest)).all():
        return False
    logs = np.log(positive)
    distance = np.log(smallest / row) / np.maximum(np.nanstd(logs, axis=0), 0.1)
    if np.median(distance) > 3 + 20 / len(rest) and np.median(smallest / row) > 4:
        return True
    by_rounding = np.minimum(2 * _steps(rest) / _leading_place(row), 1)
    return bool(np.maximum(by_rounding, _are_round(positive).mean(axis=0)).prod() < _BY_LUCK)


def _are_units(row: Floats, rest: Floats, others: list[float]) -> bool:
    """Powers of ten, or one number all the way across, such as no other row has."""
    across = (
        bool(others)
        and row[0].is_integer()
        and row[0] > 100
        and all(value == row[0] for value in others)
    )
    if (rest == row).any() or not (across or np.isin(row, _UNITS).all()):
        return False
    if (row == 100).all() and (np.abs(rest[0] / 100 - 1) < 0.25).all():
        return False  # the base of an index
    room = np.maximum(np.abs(row), np.abs(rest).min(axis=0))
    chances = np.minimum(_steps(rest) / np.maximum(room, 1e-300), 1)
    chances = np.maximum(chances, _are_round(np.where(rest > 0, rest, 1)).mean(axis=0))
    return bool(chances.prod() < _BY_LUCK * (100 if across else 1))
