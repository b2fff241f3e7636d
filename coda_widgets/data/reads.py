"""Whether parts are counts of sequencing reads, whose sum the instrument sets, not the sample."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats, spread_out
from ..errors import CodaError, Remedy
from ..spec import CompositionSpec
from ..text import listing
from .accounting import RowFilter
from .checks import refuse_rows
from .columns import numbers, require_columns
from .parts import Parts
from .taxonomy import taxa_of, taxonomy_of

_FEWEST_TAXA = 20
_LEAST_DEPTH = 1000
_FEW_READS = 3


def are_read_counts(table: pd.DataFrame, sources: Sequence[str]) -> bool:
    """The whole table decides, so that a few taxa taken from it are still known for reads."""
    if taxa := taxa_among(table, sources):
        names, cells = _whole_columns(table[taxa])
        return len(names) == len(taxa) and not _are_loads(cells)
    if table.shape[1] < _FEWEST_TAXA:
        return False
    names, cells = _whole_columns(table)
    return len(names) >= _FEWEST_TAXA and set(sources) <= set(names) and _vary_as_reads(cells)


def taxa_among(table: pd.DataFrame, sources: Sequence[str]) -> list[str]:
    """Those that the table knows for taxa, if most are."""
    known = taxa_of(table)
    taxa = [name for name in sources if name in known]
    return taxa if 2 * len(taxa) > len(sources) else []


def other_reads(table: pd.DataFrame, spec: CompositionSpec) -> tuple[str, ...]:
    """The columns that share in the load, but are no parts."""
    if spec.reads is not None:
        require_columns(table, spec.reads, "column of reads")
        return tuple(name for name in dict.fromkeys(spec.reads) if name not in spec.sources)
    if taxa_among(table, spec.sources):
        return _other_taxa(table, spec)
    # Without a taxonomy, a column of ages or of depths cannot be told from one of reads.
    if are_read_counts(table, spec.sources):
        unused = len(set(_whole_columns(table)[0]) - {*spec.sources, *spec.other_columns})
        if unused > len(spec.sources):
            raise CodaError(
                f"'{spec.size}' is shared out by each part's share of all reads, but the table has "
                f"{unused:,} more columns of counts, and no taxonomy to say which are reads. Keep "
                "them all among the parts, merged into one if you like.",
                [Remedy(f"{spec.size} is of these parts alone", {"reads": ()})],
                "Or pass reads=, the list of all the columns of reads.",
            )
    return ()


def _other_taxa(table: pd.DataFrame, spec: CompositionSpec) -> tuple[str, ...]:
    """Not the rows of a file that only stand among its taxa, such as the load or their sum."""
    ranks = taxonomy_of(table)
    taxa = taxa_of(table) if ranks is None else ranks.index[(ranks != "").any(axis=1)]
    listed = dict.fromkeys([*spec.sources, *taxa])
    names, cells = _whole_columns(table[[x for x in listed if x in table and x != spec.size]])
    is_sum = (2 * cells == cells.sum(axis=1, keepdims=True)).all(axis=0)
    left_out = {*spec.sources, spec.size, *np.array(names, object)[is_sum]}
    return tuple(name for name in taxa if name in table and name not in left_out)


def sum_of_reads(table: pd.DataFrame, columns: Sequence[str], rows: RowFilter) -> Floats:
    """In each of the kept rows."""
    sums = np.zeros(len(rows.positions))
    for name in columns:
        counts = rows.take(numbers(table, name, "column of reads"))
        if not (is_count := np.isfinite(counts) & (counts >= 0)).all():
            advice = "A load is shared among all reads: fill in those cells, or leave out the rows."
            refuse_rows(~is_count, rows.names, f"'{name}' has no count", advice)
        sums += counts
    return sums


def other_reads_of_new_rows(
    table: pd.DataFrame, columns: Sequence[str], parts: Parts, rows: RowFilter
) -> Floats:
    """Rows need those columns too, unless they are shares and not counts, as a typical row is."""
    if absent := [name for name in columns if name not in table.columns]:
        if (np.column_stack(list(parts.amounts.values())) % 1 > 0).any(axis=1).all():
            return np.zeros(len(rows.positions))
        raise CodaError(
            f"The new rows lack {listing(absent)}. The load '{parts.spec.size}' is shared among "
            "all reads, so give those columns too."
        )
    return sum_of_reads(table, columns, rows)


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
