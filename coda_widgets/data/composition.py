"""The parts of a composition, checked and logged."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError
from ..text import counted, listing, name_rows, number
from .accounting import RowFilter
from .checks import refuse_rows, require_finite
from .closed import find_closure
from .columns import numbers, require_columns
from .limits import check_size


@dataclass(frozen=True, eq=False)
class Composition:
    """Positive parts as logs (rows × parts), and whether their size means anything."""

    parts: tuple[str, ...]
    log_parts: Floats
    closed: bool
    sizeless: str | None  # why no total is fitted by default
    notes: tuple[str, ...] = ()


def read_parts(table: pd.DataFrame, parts: Sequence[str]) -> dict[str, Floats]:
    """Each part's column as numbers, over all the rows of the table."""
    if len(parts) < 2:
        chosen = f", and {listing(parts)} is only one" if parts else ""
        raise CodaError(f"Choose the parts: a composition needs at least two columns{chosen}.")
    check_size(len(table), len(parts))
    if repeated := [part for part, count in Counter(parts).items() if count > 1]:
        raise CodaError(f"The parts list {listing(repeated)} more than once. List each part once.")
    require_columns(table, parts, "part")
    return {part: numbers(table, part, "part") for part in parts}


def make_composition(
    columns: Mapping[str, Floats], rows: RowFilter, closed: bool | None = None
) -> Composition:
    """The composition on the kept rows. `closed` overrides what the rows' sums suggest."""
    amounts = _amounts(columns, rows)
    closure = find_closure(list(amounts.T)) if closed is None else None
    sizeless = "the parts were declared closed (closed=True)" if closed else None
    notes = []
    if closure:
        constant = f"{closure.constant:,.6g}"
        sizeless = f"the parts are closed: rows add up to {constant}, up to rounding"
        if len(off := closure.exceptions):
            notes.append(
                f"The parts do not add up to {constant} in {name_rows(rows.index[off])} "
                f"(the first gives {number(amounts[off[0]].sum(), 5)}). Check for typing errors."
            )
    log_parts = np.log(amounts, out=amounts)
    return Composition(tuple(columns), log_parts, sizeless is not None, sizeless, tuple(notes))


def new_log_parts(table: pd.DataFrame, parts: Sequence[str]) -> Floats:
    """The log parts of rows to predict for, NaN where a part is missing."""
    return np.log(_amounts(read_parts(table, parts), RowFilter(table.index)))


def _amounts(columns: Mapping[str, Floats], rows: RowFilter) -> Floats:
    index = rows.index
    amounts = np.empty((len(index), len(columns)), order="F")
    zeros = {}
    for column, (part, values) in zip(amounts.T, columns.items(), strict=True):
        column[:] = rows.take(values)
        if len(column) and not (column.min() > 0 and column.max() < np.inf):
            subject = f"The part '{part}'"
            require_finite(column, index, subject)
            advice = "Parts are positive amounts: correct those cells, or empty them if unknown."
            refuse_rows(column < 0, index, f"{subject} is negative", advice)
            if (column == 0).any():
                zeros[part] = index[column == 0]
    if zeros:
        where = [
            f"'{part}' has {counted(len(labels), 'zero')} ({name_rows(labels)})"
            for part, labels in zeros.items()
        ]
        raise CodaError(
            f"Log-ratios need positive parts, but {listing(where, quote=False)}. "
            "Replace the zeros, merge parts, or leave out those parts or rows."
        )
    return amounts
