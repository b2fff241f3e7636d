"""Where the table lies among the rows of a file: its header, its first and its last row."""

import re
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
from ..stray_totals import is_statistic_label, is_total_label
from ..tables import unique_names

Rows = Sequence[Sequence[Any]]

HEAD_ROWS = 120

_FOOTNOTE = re.compile(r"(?i)\W*(sources?|notes?|notas?|fuentes?|fonte?|quellen?)\s*:")
_LIMITS = re.compile(r"(?i)lod|loq|mdl|(lower )?detection limits?|limits? of detection")
_YEAR = re.compile(r"(19|20)\d\d")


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
        first = int(data_like.argmax() if data_like.any() else wide.argmax())
        top = _find_header(texts[: first + 1], words, wide, measures)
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
    while start < len(head) and any(map(_LIMITS.fullmatch, texts[start][words[start]][:1])):
        notes.append(f"Skipped row {start + 1} of the file, which holds detection limits.")
        start += 1
    return Layout(names.tolist(), top, start)


def _find_header(texts: np.ndarray, words: Mask, wide: Mask, measures: Mask) -> int:
    """The row of names among `texts`, whose last row is the first that looks like data."""
    last = len(texts) - 1

    def names_every_measure(row: int) -> bool:
        return len(set(texts[row][measures & words[row]])) == measures.sum() > 0

    candidates = list(range(last + 1))
    if any(wide[row] and names_every_measure(row) for row in range(last)):
        candidates.remove(last)
    elif _are_years(texts[last][measures].tolist()):
        return last
    # Titles are narrow, and group names and units repeat: column names do neither.
    return max(candidates, key=lambda row: (wide[row], len(set(texts[row][words[row]]))))


def _are_years(cells: list[str]) -> bool:
    return len(cells) > 1 and all(map(_YEAR.fullmatch, cells)) and cells == sorted(set(cells))


def is_footnote(text: str) -> bool:
    """Whether a line or a cell opens as a source or a note does."""
    return _FOOTNOTE.match(text) is not None


def find_end(tail: Rows, is_unique: Callable[[str], bool], notes: list[str]) -> int:
    """How many of a table's last rows are not data: footnotes, totals and other summaries."""
    texts = as_texts(tail)
    filled, numeric = texts != "", numeric_cells(texts)
    narrow = filled.sum(axis=1).max(initial=0) < 2 or not numeric.any()
    # Alone, Max or SD may be a person or a state.
    summarised = any(map(is_total_label, texts[filled & ~numeric].tolist()))
    for dropped in range(len(texts)):
        row, is_number = texts[-1 - dropped], numeric[-1 - dropped]
        labels = row[filled[-1 - dropped] & ~is_number].tolist()
        if not labels or narrow:
            return dropped
        label, alone = labels[0], len(labels) == 1
        summary = is_total_label(label) or (summarised and is_statistic_label(label))
        opens_row = label == row[filled.any(axis=0).argmax()]
        if (summary or _LIMITS.fullmatch(label)) and alone and is_unique(label):
            notes.append(f"Left out the closing '{label}' row of the file.")
        elif opens_row and (is_footnote(label) or (alone and not is_number.any())):
            notes.append(f"Skipped the line '{label[:40]}' below the table.")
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
    # One word beside a row's label is a spoiled cell, which must be reported.
    fewest = 2 if words[~measures].any() else 1
    return not numeric[measures].any() and bool(words[measures].sum() >= fewest)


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
