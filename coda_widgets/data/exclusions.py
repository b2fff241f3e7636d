"""Rows that the user leaves out, whose cells then need not be readable."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..errors import CodaError, Remedy
from ..text import counted
from .columns import CellError


def excluded_rows(rows: int, spec: Any) -> Mask:
    if spec.exclude and not 0 <= spec.exclude[0] <= spec.exclude[-1] < rows:
        raise CodaError(
            f"exclude= takes row positions from 0 to {rows - 1:,}, but runs from "
            f"{spec.exclude[0]:,} to {spec.exclude[-1]:,}.",
            [Remedy("Put all rows back", {"exclude": ()})],
        )
    excluded = np.zeros(rows, dtype=bool)
    excluded[list(spec.exclude)] = True
    return excluded


def without_excluded_text(table: pd.DataFrame, spec: Any) -> pd.DataFrame:
    """The table, with the excluded rows of the analysis's text columns emptied."""
    if not spec.exclude:
        return table
    excluded, emptied = excluded_rows(len(table), spec), table.copy(deep=False)
    for name in spec.columns:
        if name in table and table[name].dtype.kind in "OU":
            emptied[name] = table[name].mask(excluded).array
    return emptied


@contextmanager
def excusing_excluded(table: pd.DataFrame, spec: Any) -> Iterator[pd.DataFrame]:
    """The table to read. The refusal of a spoiled cell offers to leave out its row."""
    try:
        yield without_excluded_text(table, spec)
    except CellError as error:
        rows = {"exclude": (*spec.exclude, *error.positions.tolist())}
        error.remedies = (Remedy(f"Leave out {counted(len(error.positions), 'row')}", rows),)
        raise
