"""What a table remembers of the files that it was read from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Ints

_KEY = "origin"
_files_read: set[Path] = set()
# Keys in `DataFrame.attrs`: the sheets that were not read, and the columns of empty formulas.
OTHER_SHEETS = "other_sheets"
UNCALCULATED = "uncalculated"
ALWAYS_TURNED = "always_turned"  # the format itself says that the parts are in rows


@dataclass(frozen=True)
class Reading:
    """A call of `read_table`, which the screen can change and make again."""

    source: Any
    options: Mapping[str, Any] = field(default_factory=dict)
    join: "Reading | None" = None

    def changed(self, **options: Any) -> Self:
        """With other options. None puts one back to its default."""
        merged = {**self.options, **options}
        return replace(self, options={k: v for k, v in merged.items() if v is not None})


class Origin(str):
    """A table as it was read, and where each of its rows stands in the file.

    It travels in `DataFrame.attrs`, which pandas copies at every step and writes into Parquet
    files as JSON. So it is never copied, and it is stored as a plain word.
    """

    files: tuple[Path, ...]
    table: pd.DataFrame
    lines: Ints | None  # counted from 1, as spreadsheets do
    unit: str  # "row", or "column" if the table was turned
    reading: Reading | None

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)

    # `pd.concat` keeps the attrs that compare equal, and two sheets have different lines.
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__


def remember_origin(
    table: pd.DataFrame,
    files: Iterable[Path],
    lines: Ints | None = None,
    unit: str = "row",
    reading: Reading | None = None,
) -> None:
    """Record on a table that has just been read where it comes from."""
    origin = Origin("file")
    origin.files = tuple(file.resolve() for file in files)
    origin.table, origin.lines, origin.unit = table.copy(deep=False), lines, unit
    origin.table.attrs, origin.reading = {}, reading
    table.attrs[_KEY] = origin
    _files_read.update(origin.files)


def files_read() -> frozenset[Path]:
    """Every file that this process has read as data."""
    return frozenset(_files_read)


def origin_of(table: pd.DataFrame) -> Origin | None:
    """None unless the table, or one that it was made from, came from `read_table`."""
    origin = table.attrs.get(_KEY)
    return origin if isinstance(origin, Origin) else None


def source_files(table: pd.DataFrame) -> tuple[Path, ...]:
    """The resolved paths of the files that a table was read from."""
    origin = origin_of(table)
    return origin.files if origin else ()


def reading_of(table: pd.DataFrame) -> Reading | None:
    """The call that gives this very table, unless it was changed since."""
    origin = origin_of(table)
    if origin is None or origin.reading is None:
        return None
    # `as_table` may have respelt some names.
    read = origin.table
    same = read.shape == table.shape and read.set_axis(table.columns, axis=1).equals(table)
    return origin.reading if same else None


def file_lines(rows: pd.DataFrame, identifier: str | None) -> Ints:
    """The line in the file of each of these rows, or 0 where that cannot be proved.

    The user may have sorted, filtered and renumbered them. So a row must still have its
    identifier, or else its index label and all its cells.
    """
    origin = origin_of(rows)
    unknown = np.zeros(len(rows), np.intp)
    if origin is None or origin.lines is None:
        return unknown
    read = origin.table
    if identifier in read.columns and read[identifier].is_unique:
        compared, found = [identifier], pd.Index(read[identifier]).get_indexer(rows[identifier])
    else:
        compared = [name for name in rows.columns if name in read.columns]
        found = read.index.get_indexer(rows.index.to_flat_index())
    if not compared:
        return unknown
    now, then = _cells(rows[compared]), _cells(read.iloc[found][compared])
    return np.where((found >= 0) & (now == then).all(axis=1), origin.lines[found], 0)


def _cells(table: pd.DataFrame) -> np.ndarray:
    cells = table.to_numpy(object).astype(str)
    return np.where(table.isna(), "", cells)
