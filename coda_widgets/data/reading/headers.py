"""The row of column names, and the rows of units or limits below it."""

import re

import numpy as np

from ...arrays import Ints, Mask
from ...errors import CodaError, Remedy
from .rows import Rows, label_shape

_HEADING_ROWS = 6
_YEAR = re.compile(r"(19|20)\d\d")


def find_header(head: Rows, lines: Ints, notes: list[str]) -> int:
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
    if top and named[top - 1] > 1 and not are_labels:
        return top - 1
    if top and named[top - 1]:
        raise _nameless(line, int(lines[top - 1]) + 1)
    has_decimals = any("." in cell or "," in cell for cell in numbers)
    if (has_decimals and not are_labels) or _is_like_next(head, top):
        raise _nameless(line, 0)
    notes.append(f"Took the numbers in row {line} of the file as column names.")
    return top


def _is_like_next(head: Rows, row: int) -> bool:
    """Whether a row starts as the next one does, with a number or an identifier such as `S1`."""
    shapes = [label_shape(label) for label in head.texts[row : row + 2, 0]]
    return len(shapes) == 2 and shapes[0] == shapes[1] and "0" in shapes[0]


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
        f"Row {line} holds numbers where the column names should be.",
        [
            Remedy(otherwise, {"header": other}),
            Remedy("These numbers are the names", {"header": line}),
        ],
        f"Pass header={other} if {otherwise.lower()}, or header={line} if these are the names.",
    )


def find_headings(head: Rows, top: int, measures: Mask) -> list[int]:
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
