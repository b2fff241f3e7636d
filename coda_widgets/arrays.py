"""Array types, and the small pieces of array work that many layers share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

ROWS_TO_GLANCE_AT = 300
_BLOCK_CELLS = 150_000
# The allocator hands larger temporaries back to the system each time, which doubles a fit's time.
_MOST_BLOCK_ROWS = 4096


def row_blocks(rows: int, columns: int = 1) -> Iterator[slice]:
    """Slices over the rows, small enough that the temporaries of one stay in the CPU's cache."""
    step = min(max(_BLOCK_CELLS // max(columns, 1), 1024), _MOST_BLOCK_ROWS)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def spread_out(rows: int, most: int = ROWS_TO_GLANCE_AT) -> Ints:
    """Positions from all over a table, at irregular steps so that no cycle in it is missed."""
    if rows <= most:
        return np.arange(rows)
    golden = (np.sqrt(5) - 1) / 2
    return (np.arange(most) * golden % 1 * rows).astype(np.intp)


def scattered(rows: int, most: int) -> Ints:
    """The positions of `spread_out` in order, each once."""
    if rows <= most:
        return np.arange(rows)
    positions = np.sort(spread_out(rows, most))
    return positions[np.diff(positions, prepend=-1) > 0]  # ten times as fast as `np.unique`


def weighted_products(columns: Floats, weights: Floats) -> Floats:
    """The weighted sum of the rows' outer products."""
    total = np.zeros((columns.shape[1], columns.shape[1]))
    for rows in row_blocks(*columns.shape):
        total += (columns[rows].T * weights[rows]) @ columns[rows]
    return total


def numbers_in(value: Any) -> Floats:
    """A user's number or numbers as a flat array, which is empty if they are not numbers."""
    try:
        return np.asarray(value, dtype=float).ravel()
    except (TypeError, ValueError):
        return np.empty(0)


def inverse_root(information: Floats) -> Floats:
    """The upper triangular root of the inverse."""
    return np.linalg.inv(np.linalg.cholesky(information)).T.astype(float, copy=False)
