"""The CSV file that an exported script reads: a clean copy of the columns, or the user's own."""

import io
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from ..data.frames import unique_names
from ..errors import CodaError
from ..text import listing
from .escaping import one_line, spreadsheet_text


class ScriptData:
    """Columns as the fit read them (floats or Categoricals), over all the rows of the table.

    A script reads them from `path`. Unless that is the user's `own` file, `content` fills it.
    """

    def __init__(self, columns: Mapping[str, Any], path: str, own: bool) -> None:
        self.path = path
        self._columns = columns
        self._own = own
        safe = [spreadsheet_text(one_line(name)) or "unnamed" for name in columns]
        self._names = dict(zip(columns, columns if own else unique_names(safe), strict=True))
        if own and Path(path).is_file():
            self._require_same()

    @property
    def columns(self) -> list[str]:
        return list(self._names.values())

    def name(self, column: str) -> str:
        """What the file calls a column."""
        return self._names.get(column, column)

    def names(self, columns: Sequence[str]) -> list[str]:
        return [self.name(column) for column in columns]

    def levels(self, column: str, levels: Sequence[Any]) -> list[Any]:
        """Levels of a column as the file spells them."""
        if self.name(column) not in self.text_columns:
            return list(levels)
        return [str(level) if self._own else spreadsheet_text(str(level)) for level in levels]

    @cached_property
    def text_columns(self) -> list[str]:
        """The columns to read as text, whatever their cells look like."""
        return [
            self.name(name)
            for name, values in self._columns.items()
            if isinstance(values, pd.Categorical) and values.categories.dtype.kind not in "fiu"
        ]

    @cached_property
    def na_is_a_level(self) -> bool:
        """Whether a category has a name, such as NA or None, that readers take for a gap."""
        gaps = {"na", "n/a", "#n/a", "#na", "#n/a n/a", "<na>", "nan", "-nan", "null", "none"}
        return any(
            str(level).lower() in gaps
            for values in self._columns.values()
            if isinstance(values, pd.Categorical)
            for level in values.categories
        )

    @cached_property
    def incomplete(self) -> bool:
        return any(pd.isna(values).any() for values in self._columns.values())

    def content(self) -> bytes:
        """The clean copy, with every digit. Arrow writes it ten times as fast as pandas."""
        file = io.BytesIO()
        csv.write_csv(self._table(), file)
        return file.getvalue()

    def _table(self) -> pa.Table:
        return pa.table({self.name(name): self._spelled(name) for name in self._columns})

    def _spelled(self, name: str) -> pa.Array:
        values = self._columns[name]
        if not isinstance(values, pd.Categorical):
            return pa.array(values, from_pandas=True)
        levels = pa.array(self.levels(name, values.categories.tolist()))
        return levels.take(pa.array(values.codes, mask=values.codes < 0))

    def _require_same(self) -> None:
        """Refuse a file from which a plain CSV reader would get other values than the fit did."""
        strict: dict[str, Any] = {"keep_default_na": False, "na_values": [""]}
        try:
            found = pd.read_csv(
                self.path,
                dtype=dict.fromkeys(self.text_columns, str),
                **(strict if self.na_is_a_level else {}),
            )
        except (OSError, ValueError):
            found = pd.DataFrame()
        wanted = self._table().to_pandas(use_threads=False)
        if differing := [name for name in wanted if not _same(found.get(name), wanted[name])]:
            raise CodaError(
                f"Read as a plain CSV file, '{self.path}' does not give the values of "
                f"{listing(differing)} that the fit used. Leave out data=, and a clean copy of "
                "the columns is written beside the script."
            )


def _same(found: pd.Series | None, wanted: pd.Series) -> bool:
    if found is None or len(found) != len(wanted):
        return False
    if found.dtype.kind in "fiub":
        return np.allclose(found, wanted.astype(float), rtol=1e-12, atol=0, equal_nan=True)
    return bool((found.astype(object).fillna("") == wanted.astype(object).fillna("")).all())
