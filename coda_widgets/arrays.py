"""Array types, and the blocks in which long arrays are processed."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

_BLOCK_CELLS = 150_000
# The allocator hands larger temporaries back to the system each time, which doubles a fit's time.
_MOST_BLOCK_ROWS = 4096


def row_blocks(rows: int, columns: int = 1) -> Iterator[slice]:
    """Slices over the rows, small enough that the temporaries of one stay in the CPU's cache."""
    step = min(max(_BLOCK_CELLS // max(columns, 1), 1024), _MOST_BLOCK_ROWS)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def scattered(rows: int, most: int) -> Ints:
    """Positions from all over a table, at irregular steps so that no cycle in it is missed."""
    if rows <= most:
        return np.arange(rows)
    golden = (np.sqrt(5) - 1) / 2
    positions = np.sort((np.modf(np.arange(most) * golden)[0] * rows).astype(np.intp))
    return positions[np.diff(positions, prepend=-1) > 0]  # ten times as fast as `np.unique`
