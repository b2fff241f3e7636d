"""The data that a user gives: a table of any kind, the path of a file, or single rows."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from .frames import as_frame


def as_table(data: Any, wanted: Iterable[str] = ()) -> pd.DataFrame:
    """Like `as_frame`, but also takes the path of a file."""
    if isinstance(data, str | os.PathLike):
        from .reading import read_table  # slow to import

        data = read_table(data)
    return as_frame(data, wanted)


def as_new_rows(new_rows: Any, names: Iterable[str] = ()) -> pd.DataFrame:
    """Like `as_table`, but also takes one row as a Series or a dict, or a list of dicts."""
    if isinstance(new_rows, pd.Series):
        new_rows = pd.DataFrame([new_rows.to_dict()], index=[new_rows.name or 0])
    elif isinstance(new_rows, Mapping) and all(map(pd.api.types.is_scalar, new_rows.values())):
        new_rows = [new_rows]
    new_rows = pd.DataFrame(new_rows) if isinstance(new_rows, list) else new_rows
    return as_table(new_rows, names)
