"""Whether parts are counts of sequencing reads, whose sum the instrument sets, not the sample."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats
from .closed import spread_out
from .taxonomy import taxa_of

_FEWEST_TAXA = 20
_LEAST_DEPTH = 1000
_FEW_READS = 3


def are_read_counts(table: pd.DataFrame, sources: Sequence[str]) -> bool:
    """The whole table decides, so that a few taxa taken from it are still known for reads."""
    known = taxa_of(table)
    if 2 * len(taxa := [name for name in sources if name in known]) > len(sources):
        names, cells = _whole_columns(table[taxa])
        return len(names) == len(taxa) and not _are_loads(cells)
    if table.shape[1] < _FEWEST_TAXA:
        return False
    names, cells = _whole_columns(table)
    return len(names) >= _FEWEST_TAXA and set(sources) <= set(names) and _vary_as_reads(cells)


def _whole_columns(table: pd.DataFrame) -> tuple[list[str], Floats]:
    """The columns of counts, on some rows from all over the table. A gap counts as none."""
    numeric = table.take(spread_out(len(table))).select_dtypes("number", exclude="timedelta")
    cells = numeric.to_numpy(np.float64, na_value=np.nan)
    cells = np.nan_to_num(cells[~np.isnan(cells).all(axis=1)])
    whole = ((cells == np.round(cells)) & (cells >= 0)).all(axis=0)
    return numeric.columns[whole].tolist(), cells[:, whole]


def _are_loads(cells: Floats) -> bool:
    """Cells per gram are whole numbers too, but no sample is read a billion times."""
    return bool(cells.size and np.median(cells.sum(axis=1)) > 1e9)


def _vary_as_reads(cells: Floats) -> bool:
    """Deep rows, yet many cells of a read or two, and taxa that swing by orders of magnitude.

    Money in whole units lacks the small cells, items bought the depth, and votes the swings.
    """
    if len(cells) < 2 or np.median(cells.sum(axis=1)) < _LEAST_DEPTH:
        return False
    logs = np.log1p(cells)
    relative = logs - logs.mean(axis=1, keepdims=True)
    commoner = np.argsort(-logs.mean(axis=0))[: min(cells.shape[1] // 2, 2 * _FEWEST_TAXA)]
    swing = np.median(relative[:, commoner].std(axis=0))
    return bool(np.mean(cells[cells > 0] <= _FEW_READS) > 0.05 and swing > 1)
