"""Where the table lies among the rows of a file. Rows with numbers are for the fit to judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints, Mask
from ...errors import CodaError, Remedy
from ...text import counted, listing
from ..limits import require_rows
from ..numerals import is_missing, is_numeral
from ..spellings import tidy
from .options import Options

_HEAD_ROWS, _TAIL_ROWS, _HEADING_ROWS = 120, 30, 6
_YEAR = re.compile(r"(19|20)\d\d")
_LIMITS = re.compile(r"(?i)lo[dq]|mdl|(lower )?detection limits?|limits? of detection")
_CAPTION = re.compile(r"\W*[^\W\d][\w ]{0,30}:(\s|$)|[#*©†]")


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


class Rows:
    """Some rows of a file, with what each cell and each row looks like."""

    def __init__(self, columns: Sequence[pa.ChunkedArray], positions: Ints) -> None:
        self.texts = texts_at(columns, positions)
        self.filled = self.texts != ""
        self.numeric = numeric_cells(self.texts)
        self.words = ~self.numeric
        self.words[self.words] = [not is_missing(cell) for cell in self.texts[self.words]]
        widths = self.filled.sum(axis=1)
        self.wide = widths > np.median(widths[widths > 0] if widths.any() else 0) / 2

    def measures(self) -> Mask:
        """The columns that mostly hold numbers."""
        words = self.words[self.wide].sum(axis=0)
        return self.numeric[self.wide].sum(axis=0) >= np.maximum(words, 1)

    def names_limits(self, row: int) -> bool:
        """Whether the row's label plainly says that its numbers are detection limits."""
        return any(map(_LIMITS.fullmatch, self.texts[row][self.words[row]][:1]))

    def data_like(self, measures: Mask) -> Mask:
        return self.wide & (2 * self.numeric[:, measures].sum(axis=1) > measures.sum())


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
        top = int(filled.searchsorted(header - 1)) if header else _header(head, filled, notes)
        if top:
            notes.append(f"Skipped {counted(top, 'row')} above the column names.")
        above = head.texts[top - 1] if top and head.wide[top - 1] else ""
        names = np.where(head.filled[top], head.texts[top], above).tolist()
        # In a table that is to be turned, a row of words is a variable.
        skipped = [] if options.parts_in_rows else _headings(head, top, measures)
    if skipped:
        lines = listing(filled[skipped] + 1, quote=False)
        rows = f"row {lines} of the file, which holds"
        if len(skipped) > 1:
            rows = f"rows {lines} of the file, which hold"
        notes.append(f"Skipped {rows} units, methods or limits.")
    kept = np.delete(filled, skipped)[top + 1 :]
    kept = kept[: len(kept) - _footnotes(columns, kept, measures, notes)]
    if not len(kept):
        raise CodaError("It has column names but no rows of data.")
    unbroken = kept[-1] - kept[0] == len(kept) - 1
    cells = [each.slice(kept[0], len(kept)) if unbroken else each.take(kept) for each in columns]
    return Body(names, cells, kept + 1, int(filled[top]) + 1 if top >= 0 else 0)


def texts_at(columns: Sequence[pa.ChunkedArray], positions: Ints) -> np.ndarray:
    """A few rows, in rising order, as a rectangle of tidy text."""
    start, length = positions[0], positions[-1] - positions[0] + 1
    chunks = [chunk for each in columns for chunk in each.slice(start, length).chunks]
    encoded = pa.concat_arrays(chunks).fill_null("").dictionary_encode()
    distinct = np.array([tidy(cell) for cell in encoded.dictionary.to_pylist()], object)
    codes = np.asarray(encoded.indices).reshape(len(columns), length)
    return distinct[codes.T[positions - start]]


def numeric_cells(texts: np.ndarray) -> Mask:
    """Which cells are numbers under either decimal mark."""
    numerals = {cell: is_numeral(cell) for cell in set(texts.flat)}
    return np.array([numerals[cell] for cell in texts.flat], bool).reshape(texts.shape)


def _filled_rows(columns: Sequence[pa.ChunkedArray]) -> Ints:
    empty = np.ones(len(columns[0]) if columns else 0, bool)
    for cells in columns:
        if not empty.any():
            break
        rest = cells if empty.all() else cells.take(np.flatnonzero(empty))
        empty[empty] = pc.binary_length(pc.ascii_ltrim(rest, " \t-")).fill_null(0).to_numpy() == 0
    return np.flatnonzero(~empty)


def _header(head: Rows, lines: Ints, notes: list[str]) -> int:
    """The row of names. It lies above the first row that looks like data, or is that row."""
    texts, words, measures = head.texts, head.words, head.measures()
    data_like = head.data_like(measures)
    first = int(data_like.argmax() if data_like.any() else head.wide.argmax())
    named = [len(set(texts[row][measures & words[row]])) for row in range(first)]
    all_named = measures.any() and measures.sum() in named
    numbers = texts[first][measures & head.numeric[first]].tolist()
    if not all_named and _are_years(numbers):
        return first
    # Titles are narrow, and group names and units repeat: column names do neither.
    top = max(
        range(first if all_named else first + 1),
        key=lambda row: (
            head.wide[row],
            len(set(texts[row][words[row]])),
            words[row, measures].any(),
        ),
    )
    if top < first or not data_like.any():
        return top
    line, are_labels = int(lines[top]) + 1, words[top].any() and _are_steps(numbers)
    if top and named[top - 1] > 1:
        if are_labels:
            raise _nameless(line, int(lines[top - 1]) + 1)
        return top - 1
    if not are_labels and any("." in cell or "," in cell for cell in numbers):
        raise _nameless(line, 0)
    notes.append(f"Took the numbers in row {line} of the file as column names.")
    return top


def _are_years(cells: list[str]) -> bool:
    return len(cells) > 1 and all(map(_YEAR.fullmatch, cells)) and _are_steps(cells, fewest=2)


def _are_steps(cells: list[str], fewest: int = 3) -> bool:
    """Whether numbers only rise or only fall, as the names of sieve sizes or depths do."""
    try:
        steps = np.diff([float(cell.replace(",", ".")) for cell in cells])
    except ValueError:
        return False
    return len(cells) >= fewest and bool((steps > 0).all() or (steps < 0).all())


def _nameless(line: int, other: int) -> CodaError:
    """The names are either the numbers on this line, or on the `other`, which is 0 for none."""
    otherwise = f"The names are in row {other}" if other else "The file has no column names"
    return CodaError(
        f"Row {line} holds numbers where the column names should be. Pass header={other} if "
        f"{otherwise.lower()}, or header={line} if these are the names.",
        [
            Remedy(otherwise, {"header": other}),
            Remedy("These numbers are the names", {"header": line}),
        ],
    )


def _headings(head: Rows, top: int, measures: Mask) -> list[int]:
    """The rows just below the names that have words, such as units, where numbers belong."""
    found: list[int] = []
    remarks = np.array([cell.startswith("#") for cell in head.texts[:, 0]])
    for row in range(top + 1, min(top + 1 + _HEADING_ROWS, len(head.texts))):
        words = head.words[row]
        if row > top + 1 + len(found):
            # Below a row of numbers, it takes plain words in every column.
            fewest = max(measures.sum(), 2)
            words = words & [not re.match(r"\W*\d", cell) for cell in head.texts[row]]
        else:
            # One word beside a row's label is a spoiled cell, which must be reported.
            fewest = 2 if words[~measures].any() else 1
        remark = remarks[row] and remarks[top + 1 :].mean() <= 0.5
        worded = remark or words[measures].sum() >= fewest
        if (worded and not head.numeric[row, measures].any()) or head.names_limits(row):
            found.append(row)
    return found


def _shape(label: str) -> str:
    """`a0` for `S12`, and `a a` for `New York`."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", label))


def _footnotes(
    columns: Sequence[pa.ChunkedArray], kept: Ints, measures: Mask, notes: list[str]
) -> int:
    """How many of the last rows are remarks on the table."""
    last = kept[-_TAIL_ROWS:]
    if len(last) < 2 or len(columns) < 2:
        return 0
    tail = Rows(columns, last)
    data_like, opening = tail.data_like(measures), int(tail.filled.any(axis=0).argmax())
    labels = tail.texts[:, opening]
    usual = labels[data_like] if data_like.any() else labels[:1]
    captions_are_rare = not any(map(_CAPTION.match, usual))
    after_gap = np.cumsum(np.diff(last, prepend=last[0]) > 1) > 0

    def is_remark(row: int) -> bool:
        if tail.names_limits(row):
            return True
        if data_like[row] or not tail.words[row, opening]:
            return False
        label, cells = labels[row], tail.filled[row].sum()
        if captions_are_rare and _CAPTION.match(label) and tail.numeric[row].sum() < 2:
            return True
        if tail.numeric[row].any() or cells > max(len(columns) // 2, 2):
            return False
        sentence = " " in label and len(label) > max(map(len, usual))
        rule = not any(map(str.isalnum, label))
        alone = cells == 1 and (sentence or rule or after_gap[row])
        # A label like the others, beside one word, is a row with a spoiled cell.
        unlike = _shape(label) not in map(_shape, usual)
        misplaced = tail.texts[row, measures & tail.words[row]]
        return bool(alone or any(unlike or " " in cell for cell in misplaced))

    count = 0
    while count < len(last) - 1 and is_remark(len(last) - 1 - count):
        count += 1
    for label in labels[len(last) - count :]:
        notes.append(f"Skipped the line '{label[:40]}' below the table.")
    return count
