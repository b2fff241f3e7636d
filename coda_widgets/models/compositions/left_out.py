"""Residuals from the fit without a whole group of rows, with no refitting."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints

# A unit with a leverage this close to 1 cannot be predicted from the others.
INDISPENSABLE = 1e-9
_BLOCK_CELLS = 500_000


def left_out_residuals(
    columns: Callable[[Ints], Floats], residuals: Floats, groups: Ints
) -> Floats:
    """NaN for a group that the fit cannot spare.

    `columns` gives some rows of orthonormal columns. They and the `residuals` are weighted.
    """
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    starts, width = np.cumsum(sizes) - sizes, columns(order[:1]).shape[1]
    found = np.empty_like(residuals)
    for size in np.unique(sizes).tolist():
        alike = starts[sizes == size]
        step = max(_BLOCK_CELLS // (size * width), 1)
        for first in range(0, len(alike), step):
            rows = order[alike[first : first + step, None] + np.arange(size)]
            own = columns(rows.ravel()).reshape(*rows.shape, width)
            turned, errors = own.transpose(0, 2, 1), residuals[rows]
            if size <= width:
                found[rows] = without_share(own @ turned, errors)
            else:
                found[rows] = errors + own @ without_share(turned @ own, turned @ errors)
    return found


def without_share(shares: Floats, values: Floats) -> Floats:
    """(I − share)⁻¹ × values for each unit's share of a fit; NaN where that has no inverse."""
    identity = np.eye(shares.shape[1])
    rest = identity - shares
    suspects = np.flatnonzero(np.trace(shares, axis1=1, axis2=2) > 0.99)
    needed = suspects[np.linalg.eigvalsh(rest[suspects])[:, 0] < INDISPENSABLE]
    rest[needed] = identity
    solved = np.linalg.solve(rest, values).astype(float, copy=False)
    solved[needed] = np.nan
    return solved
