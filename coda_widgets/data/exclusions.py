"""Rows that the user leaves out, whose cells then need not be readable."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..errors import CodaError, Remedy
from ..spec import RowSpec, Spec
from ..text import counted
from .columns import CellError
from .recoding import recoded


def position_mask(rows: int, spec: RowSpec, argument: str) -> Mask:
    """The rows whose positions an argument lists."""
    positions = getattr(spec, argument)
    if positions and not 0 <= positions[0] <= positions[-1] < rows:
        label = "Put all rows back" if argument == "exclude" else "Forget those rows"
        raise CodaError(
            f"{argument}= takes row positions from 0 to {rows - 1:,}, but runs from "
            f"{positions[0]:,} to {positions[-1]:,}.",
            [Remedy(label, {argument: ()})],
        )
    listed = np.zeros(rows, dtype=bool)
    listed[list(positions)] = True
    return listed


def without_excluded_text(table: pd.DataFrame, spec: RowSpec) -> pd.DataFrame:
    """The table, `recoded`, and with the excluded rows of the analysis's text columns emptied."""
    table = recoded(table, spec)
    if not spec.exclude:
        return table
    excluded, emptied = position_mask(len(table), spec, "exclude"), table.copy(deep=False)
    # An excluded row keeps its place in a survey's design.
    design = {spec.cluster, spec.strata} if isinstance(spec, Spec) and spec.is_survey else set()
    for name in spec.columns:
        if name in table and name not in design and table[name].dtype.kind in "OU":
            emptied[name] = table[name].mask(excluded).array
    return emptied


@contextmanager
def excusing_excluded(table: pd.DataFrame, spec: RowSpec) -> Iterator[pd.DataFrame]:
    """The table to read. The refusal of a spoiled cell offers to leave out its row."""
    try:
        yield without_excluded_text(table, spec)
    except CellError as error:
        rows = {"exclude": (*spec.exclude, *error.positions.tolist())}
        error.remedies = (Remedy(f"Leave out {counted(len(error.positions), 'row')}", rows),)
        raise
