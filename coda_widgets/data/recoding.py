"""Numbers that stand for something else: a missing value, or one below a detection limit."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..spec import RowSpec
from .numerals import read_numerals


def recoded(table: pd.DataFrame, spec: RowSpec) -> pd.DataFrame:
    """The table with its `missing_codes` emptied, and with 0 for −0.5 where the limit is 0.5."""
    if not (spec.missing_codes or spec.detection_limits):
        return table
    changed = table.copy(deep=False)
    for name in set(spec.columns).intersection(table.columns):
        if codes := spec.missing_codes.get(name):
            changed[name] = table[name].mask(np.isin(_plain_numbers(table[name]), codes)).array
        if (limit := spec.detection_limits.get(name)) and name in spec.sources:
            values = _plain_numbers(column := changed[name])
            if (below := (values < 0) & (values >= -limit)).any():
                zero = 0 if column.dtype.kind in "fi" else "0"
                changed[name] = column.mask(below, zero).array
    return changed


def _plain_numbers(column: pd.Series) -> Floats:
    if column.dtype.kind in "fiub":
        return column.to_numpy(np.float64, na_value=np.nan)
    codes, distinct = pd.factorize(column)
    values = read_numerals(list(map(str, distinct.tolist())))
    return np.append(np.where(values.below, np.nan, values.values), np.nan)[codes]
