"""Where the table lies among the rows of a file. Rows with numbers are for the fit to judge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...errors import CodaError
from ...text import counted, listing
from ..limits import require_rows
from .footnotes import count_footnotes
from .headers import find_header, find_headings
from .options import Options
from .rows import Rows

_HEAD_ROWS = 120


@dataclass(frozen=True)
class Body:
    """The rows of data in a file, as text. Empty cells are null, and absent names are empty."""

    names: list[str]
    columns: list[pa.ChunkedArray]
    lines: Ints  # of each row, counted from 1
    header: int = 0  # the line of the names, or 0
    stored: np.ndarray | None = None  # the same cells as a workbook holds them, with their types
    doubt_points: bool = False  # whether `1.234` may well be a thousand and more
    na_is_text: bool | None = None  # whether `NA` among words is one of them, if the file tells

    def first(self, count: int) -> "Body":
        """Without the later rows."""
        columns = [cells.slice(0, count) for cells in self.columns]
        stored = None if self.stored is None else self.stored[:count]
        return replace(self, columns=columns, lines=self.lines[:count], stored=stored)


def find_body(columns: list[pa.ChunkedArray], options: Options) -> Body:
    """The names and the rows of data, without titles, units, empty rows and footnotes."""
    filled = _filled_rows(columns)
    if not len(filled):
        raise CodaError("It is empty. Save or export it again.")
    require_rows(len(filled))
    header, notes = options.header, options.notes
    if header and header - 1 not in filled[:header]:
        raise CodaError(f"Row {header} is empty. header counts rows from 1, or is 0 for none.")
    head = Rows(columns, filled[: _HEAD_ROWS + (header or 0)])
    measures = head.measures()
    names, top, skipped = [""] * len(columns), -1, []
    if header != 0:
        top = int(filled.searchsorted(header - 1)) if header else find_header(head, filled, notes)
        if top:
            notes.append(f"Skipped {counted(top, 'row')} above the column names.")
        above = head.texts[top - 1] if top and head.wide[top - 1] else ""
        names = np.where(head.filled[top], head.texts[top], above).tolist()
        # In a table that is to be turned, a row of words is a variable.
        skipped = [] if options.parts_in_rows else find_headings(head, top, measures)
    if skipped:
        lines = listing(filled[skipped] + 1, quote=False)
        rows = f"row {lines} of the file, which holds"
        if len(skipped) > 1:
            rows = f"rows {lines} of the file, which hold"
        notes.append(f"Skipped {rows} units, methods or limits.")
    kept = np.delete(filled, skipped)[top + 1 :]
    kept = kept[: len(kept) - count_footnotes(columns, kept, measures, notes)]
    if not len(kept):
        raise CodaError("It has column names but no rows of data.")
    unbroken = kept[-1] - kept[0] == len(kept) - 1
    cells = [each.slice(kept[0], len(kept)) if unbroken else each.take(kept) for each in columns]
    return Body(names, cells, kept + 1, int(filled[top]) + 1 if top >= 0 else 0)


def _filled_rows(columns: Sequence[pa.ChunkedArray]) -> Ints:
    empty = np.ones(len(columns[0]) if columns else 0, bool)
    for cells in columns:
        if not empty.any():
            break
        rest = cells if empty.all() else cells.take(np.flatnonzero(empty))
        empty[empty] = pc.binary_length(pc.ascii_ltrim(rest, " \t-")).fill_null(0).to_numpy() == 0
    return np.flatnonzero(~empty)
