"""Rows as the user knows them: by their identifier, and by their line in the file."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import CodaError
from ..text import did_you_mean, listing, shortened
from .origin import file_lines, origin_of

_LEADING_COLUMNS = 3
_SCREENED_ROWS = 2000
_MOST_LISTED = 5
_LONGEST_NAME = 40


class RowNames:
    """The names of some rows, worked out only when they are shown.

    A name is `C184 (row 189)`, or as much of that as is known; failing both, `row` and the index
    label. `str()` lists the first few for a message. A mask, slice or positions selects rows.
    """

    def __init__(self, table: pd.DataFrame, positions: Ints | None) -> None:
        self._table, self._positions = table, positions

    def __len__(self) -> int:
        return len(self._table if self._positions is None else self._positions)

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, int | np.integer):
            return self[[rows]].tolist()[0]
        return RowNames(self._table, self.positions[rows])

    def __iter__(self) -> Iterator[str]:
        return iter(self.tolist())

    def __str__(self) -> str:
        identifiers, lines, labels = self[:_MOST_LISTED]._facts()
        noun = "row" if len(self) == 1 else "rows"
        if not any(identifiers) and all(lines):
            return f"{noun} {self._listed(lines)} of the file"
        if not any(identifiers):
            return f"{noun} {self._listed(labels)}"
        return self._listed(self[:_MOST_LISTED].tolist())

    @cached_property
    def positions(self) -> Ints:
        """Where the rows stand in the table."""
        return np.arange(len(self._table)) if self._positions is None else self._positions

    def tolist(self) -> list[str]:
        """Every name."""
        origin = origin_of(self._table)
        unit = origin.unit if origin else "row"

        def name(identifier: str, line: int, label: object) -> str:
            if identifier:
                return f"{identifier} ({unit} {line})" if line else identifier
            return f"{unit} {line} of the file" if line else f"row {label}"

        return list(map(name, *self._facts()))

    def _facts(self) -> tuple[list[str], list[int], list[Any]]:
        rows, column = self._table.iloc[self.positions], identifier_column(self._table)
        identifiers = [""] * len(rows)
        if column is not None:
            # A bare number would be taken for a row's.
            prefix = f"{column} " if rows[column].dtype.kind in "iu" else ""
            identifiers = [
                "" if pd.isna(cell) else prefix + shortened(str(cell), _LONGEST_NAME)
                for cell in rows[column].tolist()
            ]
        return identifiers, file_lines(rows, column).tolist(), rows.index.tolist()

    def _listed(self, first: list[Any]) -> str:
        more = [f"{len(self) - len(first):,} more"] if len(self) > len(first) else []
        return listing([*first, *more], most=_MOST_LISTED + 1, quote=False)


def row_names(table: pd.DataFrame, positions: Any = None) -> RowNames:
    """The names of all rows, or of those at some positions or under a mask."""
    if positions is None:
        return RowNames(table, None)
    chosen = np.asarray(positions)
    return RowNames(table, np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(int))


def find_row(table: pd.DataFrame, name: object) -> int:
    """The position of the one row with this identifier, or with this name in a message."""
    wanted, column = str(name).strip(), identifier_column(table)
    number = wanted.removeprefix("row ").removesuffix(" of the file")
    found = _NO_ROWS
    if column is not None:
        identifiers = table[column].astype(str)
        found = np.flatnonzero(identifiers == wanted)
        if not len(found):
            bare = wanted.rsplit(" (", 1)[0].removeprefix(f"{column} ")
            found = np.flatnonzero(identifiers.str.casefold() == bare.casefold())
    if not len(found) and number.isdecimal():
        found = _on_line(table, int(number), column)
    if not len(found):
        labelled = np.flatnonzero(table.index.astype(str) == number)
        # A row that messages name by its line does not also answer to another number.
        has_line = file_lines(table.iloc[labelled], column) > 0
        found = labelled[~has_line] if number.isdecimal() else labelled
    if len(found) == 1:
        return int(found[0])
    if len(found):
        raise CodaError(f"{len(found):,} rows are called '{wanted}'. Choose another row.")
    known: Any = [] if column is None else table[column].iloc[:_SCREENED_ROWS].dropna().astype(str)
    hint = did_you_mean(wanted, known) or f" The first is {row_names(table, [0])}."
    raise CodaError(f"The table has no row '{wanted}'.{hint}")


_NO_ROWS = np.empty(0, np.intp)


def _on_line(table: pd.DataFrame, line: int, column: str | None) -> Ints:
    origin = origin_of(table)
    if origin is None or origin.lines is None:
        return _NO_ROWS
    read = origin.table[origin.lines == line]
    by_identifier = column in read.columns
    alike = table[column].isin(read[column]) if by_identifier else table.index.isin(read.index)
    candidates = np.flatnonzero(alike)
    return candidates[file_lines(table.iloc[candidates], column) == line]


def identifier_column(table: pd.DataFrame) -> str | None:
    """The column that tells rows apart, if one of the first does and the index does not."""
    if table.index.dtype.kind not in "iu":
        return None
    origin = origin_of(table)
    # Filtering may leave any column without repeats, so the table is judged as it was read.
    judged = (origin.table if origin else table).iloc[:_SCREENED_ROWS, :_LEADING_COLUMNS]
    for position, (name, cells) in enumerate(judged.items()):
        if name in table.columns and (_are_names(cells) or (position == 0 and _are_serial(cells))):
            return str(name)
    return None


def _are_names(cells: pd.Series) -> bool:
    given = cells.dropna().to_numpy(object)
    if pd.api.types.infer_dtype(given) != "string" or len(given) < max(0.8 * len(cells), 3):
        return False
    # A measurement may be text because of one spoiled cell, but is never padded with zeros.
    texts = pd.Series(given).str
    measured = texts.fullmatch(r"[<≤\-−$€£ ]*(0|[1-9][\d ]{0,8})([.,]\d+)*[ %€]*").mean() > 0.5
    return len(set(given)) == len(given) and not measured


def _are_serial(cells: pd.Series) -> bool:
    if cells.dtype.kind not in "iu" or len(cells) < 5 or cells.hasnans or not cells.is_unique:
        return False
    called_id = "id" in str(cells.name).lower().replace("_", " ").split()
    return called_id or int(cells.max()) - int(cells.min()) < 1.2 * len(cells)
