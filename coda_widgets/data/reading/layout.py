"""Where the table lies among the rows of a file: its header, its first and its last row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from ...arrays import Mask
from ...errors import CodaError, Remedy
from ...text import counted
from ..columns import tidy
from ..numerals import MISSING, read_numerals
from ..stray_totals import is_total_label
from ..tables import unique_names

Rows = Sequence[Sequence[Any]]

HEAD_ROWS = 120


@dataclass(frozen=True)
class Layout:
    """The column names, empty where there is none; their row; and the first row of data."""

    names: list[str]
    top: int
    start: int

    def names_for(self, width: int) -> list[str]:
        """A distinct name for each of `width` columns."""
        names = (self.names + [""] * width)[:width]
        return unique_names(name or f"column {i + 1}" for i, name in enumerate(names))


def find_layout(head: Rows, header: int | None, notes: list[str]) -> Layout:
    """The layout of a file, from its first rows. `header` counts from 1, as spreadsheets do."""
    if header == 0:
        return Layout([], 0, 0)
    if header is not None and not (isinstance(header, int) and 0 < header <= len(head)):
        raise CodaError(f"header must be a row from 1 to {len(head)}, or 0 for none.")
    texts = as_texts(head)
    filled = texts != ""
    if not filled.any():
        raise CodaError("It is empty. Save or export it again.")
    numeric = numeric_cells(texts)
    words = ~numeric & ~np.isin(np.strings.lower(texts), list(MISSING))
    wide = filled.sum(axis=1) > np.median(filled.sum(axis=1)[filled.any(axis=1)]) / 2
    measures = numeric[wide].sum(axis=0) >= np.maximum(words[wide].sum(axis=0), 1)
    data_like = wide & (2 * numeric[:, measures].sum(axis=1) > measures.sum())

    if header is None:
        # Titles are narrow, and group names and units repeat: column names do neither.
        candidates = range(1 + int(data_like.argmax() if data_like.any() else wide.argmax()))
        top = max(candidates, key=lambda i: (wide[i], len(set(texts[i][words[i]]))))
        _require_names(texts[top], words[top], top)
    else:
        top = header - 1
    if above := int(filled[:top].any(axis=1).sum()):
        notes.append(f"Skipped {counted(above, 'row')} above the column names.")
    names = texts[top]
    if top and wide[top - 1]:
        names = np.where(filled[top], names, texts[top - 1])
    start = top + 1
    if start < len(head) and _holds_units(words[start], numeric[start], measures):
        notes.append(f"Skipped row {start + 1} of the file, which holds words such as units.")
        start += 1
    return Layout(names.tolist(), top, start)


def find_end(tail: Rows, is_unique: Callable[[str], bool], notes: list[str]) -> int:
    """How many of a table's last rows are not data: footnotes, and totals."""
    texts = as_texts(tail)
    filled, numeric = texts != "", numeric_cells(texts)
    narrow = filled.sum(axis=1).max(initial=0) < 2 or not numeric.any()
    for dropped in range(len(texts)):
        row, is_number = texts[-1 - dropped], numeric[-1 - dropped]
        labels = row[filled[-1 - dropped] & ~is_number].tolist()
        if not labels or narrow:
            return dropped
        if is_total_label(labels[0]) and len(labels) == 1 and is_unique(labels[0]):
            notes.append(f"Left out the closing '{labels[0]}' row of the file.")
        elif len(labels) == 1 and not is_number.any() and row[filled.any(axis=0).argmax()]:
            notes.append(f"Skipped the line '{labels[0][:40]}' below the table.")
        else:
            return dropped
    return 0


def as_texts(rows: Rows) -> np.ndarray:
    """Ragged rows of any cells as a rectangle of tidy text."""
    columns = [list(map(_text, column)) for column in zip_longest(*rows)]
    return np.array(columns, dtype=object).reshape(len(columns), len(rows)).T.astype("T")


def numeric_cells(texts: np.ndarray) -> Mask:
    """Which cells are numbers under either decimal mark."""
    digits = np.strings.replace(np.strings.replace(texts, ",", ""), ".", "")
    numeric = np.strings.isdecimal(np.strings.lstrip(digits, "-"))
    for column in range(texts.shape[1]):
        rest = ~numeric[:, column] & (texts[:, column] != "")
        if rest.any():
            read = read_numerals(texts[rest, column].tolist())
            numeric[rest, column] = ~np.isnan(read.values) | read.below
    return numeric


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else tidy(cell)


def _holds_units(words: Mask, numeric: Mask, measures: Mask) -> bool:
    return not numeric[measures].any() and bool(words[measures].any())


def _require_names(cells: np.ndarray, words: Mask, top: int) -> None:
    if not words.any() and any("." in cell or "," in cell for cell in cells):
        raise CodaError(
            f"Row {top + 1} holds numbers where the column names should be. Pass header=0 if the "
            f"file has no names, or header={top + 1} if these are the names.",
            [
                Remedy("The file has no column names", {"header": 0}),
                Remedy("These numbers are the names", {"header": top + 1}),
            ],
        )
