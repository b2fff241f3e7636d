"""Rows of detection limits or of units, which belong to a table's heading but hold numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...arrays import Floats, Mask, spread_out
from .evidence import rounding_steps
from .labels import Labels
from .search import numeric_columns

_FEWEST_ROWS = 6
_OUTER_ROWS = 3
_ENDS = 20
_BY_LUCK = 1e-4
_FAR_BELOW = 10  # times, for limits that are not round numbers
# What "$000", "1000 €" or "per 100" are read as.
_UNITS = np.r_[0, 10.0 ** np.arange(2, 10)]


def find_headings(
    table: pd.DataFrame, amounts: Sequence[Floats], others: Sequence[Floats], kept: Mask
) -> dict[int, str]:
    """Which of the first and last of the `kept` rows hold limits, units or column numbers."""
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
    rounded = _are_round(np.where(rows > 0, rows, 1)).all(axis=1)
    if not (low | plain | rounded).any():
        return {}
    found = {}
    # Limits may fill several rows, but in a sorted table the next rows are small too.
    far_below = (rows < ordered[0] / _FAR_BELOW).all(axis=1)
    measured = np.vstack([rest, rows[~(low & (rounded | far_below))]])
    for i in np.flatnonzero(low | plain | rounded).tolist():
        row, on_top = int(outer[i]), i < reach
        beside = [each[row] for each in others]
        if low[i] and (
            _is_called_limit(table, row) or _are_limits(rows[i, seen], measured[:, seen])
        ):
            found[row] = "detection limits"
        elif plain[i] and on_top and _are_units(rows[i], rest, beside):
            found[row] = "units"
        elif on_top and _are_column_numbers(table, row):
            found[row] = "column numbers"
        elif (
            _are_too_round(rows[i], rest)
            and (rows[i] != 100).any()  # the base of an index
            and ((rows[i] > rest.max(axis=0)).all() or _is_called_limit(table, row))
        ):
            found[row] = "limits"
    return found


def _is_called_limit(table: pd.DataFrame, row: int) -> bool:
    return bool(Labels(table.iloc[[row]]).limits[0])


def _are_column_numbers(table: pd.DataFrame, row: int) -> bool:
    """1, 2, 3, … across the table, as under a yearbook's headings, in columns of larger numbers."""
    columns = np.array([column[: row + _ENDS] for column in numeric_columns(table)])
    if len(columns) < 4 or not (np.diff(columns[:, row]) == 1).all():
        return False
    return bool((columns[:, row + 1 :] > columns[-1, row]).mean() > 0.5)


def _leading_place(values: Floats) -> Floats:
    return 10.0 ** np.floor(np.log10(values) + 1e-9)


def _are_round(values: Floats) -> Mask:
    """Like 0.02, 5 or 250."""
    halves = 2 * values / _leading_place(values)
    return np.abs(halves - np.rint(halves)) < 1e-6


def _steps(rest: Floats) -> Floats:
    return np.sort(rounding_steps(rest), axis=0)[len(rest) // 4]


def _are_limits(row: Floats, rest: Floats) -> bool:
    """Numbers below all the rest: far below, or rounder than measurements ever are."""
    positive = np.where(rest > 0, rest, np.nan)
    smallest = np.nanmin(positive, axis=0)
    if not (row <= smallest).all() or (row == _steps(rest)).all():
        return False
    logs = np.log(positive)
    distance = np.log(smallest / row) / np.maximum(np.nanstd(logs, axis=0), 0.1)
    far, times = (3, 4) if _are_round(row).all() else (5, _FAR_BELOW)
    if np.median(distance) > far + 20 / len(rest) and np.median(smallest / row) > times:
        return True
    return _are_too_round(row, rest)


def _are_too_round(row: Floats, rest: Floats) -> bool:
    """Round numbers throughout, where measurements hardly ever are."""
    if not (row > 0).all() or not _are_round(row).all():
        return False
    by_rounding = np.minimum(2 * _steps(rest) / _leading_place(row), 1)
    seen = _are_round(np.where(rest > 0, rest, np.nan)).mean(axis=0)
    return bool(np.maximum(by_rounding, seen).prod() < _BY_LUCK)


def _are_units(row: Floats, rest: Floats, others: list[float]) -> bool:
    """Powers of ten, or one number all the way across, such as no other row has."""
    same = bool(others) and all(value == row[0] for value in (*row, *others))
    if same and row[0] == 0 and rest.all():
        return True
    across = same and row[0].is_integer() and row[0] > 100
    if (rest == row).any() or not (across or np.isin(row, _UNITS).all()):
        return False
    if (row == 100).all() and (np.abs(rest[0] / 100 - 1) < 0.25).all():
        return False  # the base of an index
    room = np.maximum(np.abs(row), np.abs(rest).min(axis=0))
    chances = np.minimum(_steps(rest) / np.maximum(room, 1e-300), 1)
    chances = np.maximum(chances, _are_round(np.where(rest > 0, rest, 1)).mean(axis=0))
    return bool(chances.prod() < _BY_LUCK * (100 if across else 1))
