"""Digests by which a table is recognised, though none of its cells is saved.

They are part of the file format: the same cells must give the same digest in every release.
"""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

_ROWS_IN_A_GLIMPSE = 100


def checksum(column: pd.Series) -> str:
    """A digest of a whole column, in its order."""
    return f"{crc32(_cells(column)):08x}"


def glimpse(table: pd.DataFrame | None, columns: Sequence[str]) -> str:
    """A table's length and a digest of its top, which cost nothing however long it is."""
    if table is None:
        return ""
    top = range(min(len(table), _ROWS_IN_A_GLIMPSE))
    return f"{len(table)} {rows_fingerprint(table, top, columns)}"


def same_data(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    """Whether two tables' checksums agree in every column that both have."""
    return all(one[name] == other[name] for name in one.keys() & other.keys())


def rows_fingerprint(table: Any, positions: Sequence[int], columns: Sequence[str]) -> str | None:
    """One digest of some rows in some columns. None if there are no such cells."""
    if table is None or not positions or not 0 <= positions[0] <= positions[-1] < len(table):
        return None
    digest, rows = sha256(), np.array(positions)
    for name in columns:
        if name not in table.columns:
            return None
        digest.update(_cells(table[name].iloc[rows]))
    return digest.hexdigest()[:16]


def _cells(column: pd.Series) -> bytes:
    """Alike for whole numbers, floats and categories, and after a trip through a text file."""
    missing = column.isna().to_numpy()
    cells = column[~missing]
    try:
        with np.errstate(over="ignore"):
            content = (np.asarray(cells, dtype=float) + 0.0).astype("<f4").tobytes()
    except (TypeError, ValueError):
        content = "\0".join(str(cell).strip() for cell in cells).encode(errors="replace")
    return missing.tobytes() + content
