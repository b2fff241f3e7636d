"""A table in which some rows are emptied, so that nothing made from it can depend on them.

Every row keeps its position, and so `exclude=` means the same on either side of a holdout.
"""

from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Mask
from .row_names import identifier_column

_KEY = "withheld"


class Withheld(str):
    """Why `rows` are empty, to follow their count, and what every fit to the others must say.

    It travels in `DataFrame.attrs`, which pandas copies at every step and writes as JSON.
    """

    rows: Mask
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()

    def __deepcopy__(self, memo: object) -> Self:
        return self


def withholding(
    table: pd.DataFrame, rows: Mask, reason: str, notes: list[str], cautions: list[str]
) -> pd.DataFrame:
    """A table that has only the names of these rows."""
    rest = _emptied(table, rows) if rows.any() else table.copy(deep=False)
    withheld = Withheld(reason)
    withheld.rows, withheld.notes, withheld.cautions = rows, tuple(notes), tuple(cautions)
    rest.attrs = {**table.attrs, _KEY: withheld}
    return rest


def withheld_from(table: pd.DataFrame) -> Withheld | None:
    """None also for a table that was made from such a one by filtering or sorting."""
    found = table.attrs.get(_KEY)
    if not isinstance(found, Withheld) or len(found.rows) != len(table):
        return None
    return found if table.iloc[:, -1].isna().to_numpy()[found.rows].all() else None


def _emptied(table: pd.DataFrame, rows: Mask) -> pd.DataFrame:
    kept = table.reset_index(drop=True)[~rows]
    changed: dict[str, Any] = {}
    for name, dtype in kept.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype):
            changed[str(name)] = kept[name].cat.remove_unused_categories()
        elif dtype == np.bool_:
            changed[str(name)] = kept[name].astype("boolean")
    # Beside a gap, whole numbers become floats, which round long identifiers.
    largest = kept.select_dtypes([np.int64, np.uint64], exclude="timedelta").abs().max()
    changed |= {str(name): kept[name].convert_dtypes() for name in largest.index[largest > 2**53]}
    rest = kept.assign(**changed).reindex(range(len(table))).set_axis(table.index)
    if (identifier := identifier_column(table)) not in (None, table.columns[-1]):
        rest[identifier] = table[identifier]
    return rest
