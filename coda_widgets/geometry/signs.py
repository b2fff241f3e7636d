"""Sign matrices, as arrays or tables, read into balances."""

import re
from collections.abc import Iterable, Sequence, Sized
from typing import Any

import numpy as np
import pandas as pd

from ..errors import CodaError
from ..text import did_you_mean, listing
from .balance import Balance, Group
from .tree import part_names

# What tools call rows and columns that nobody named.
_AUTOMATIC = re.compile(
    r"(|y|z|v|x|b|p|ilr|olr|pb|bal|balance|step|order|part|col|row|unnamed:)[ ._]?\d+|", re.I
)
_MARKS = {"+": 1.0, "-": -1.0, "": 0.0, ".": 0.0, "·": 0.0}
_MINUS = str.maketrans("−–—", "---")


def sign_of(cell: object) -> float | None:
    """The number in a cell, reading `+`, `−` and a blank as 1, −1 and 0; None for other text."""
    if cell is None or cell is pd.NA:
        return 0.0
    text = str(cell).translate(_MINUS).replace(" ", "").strip()
    try:
        value = _MARKS[text] if text in _MARKS else float(text.replace(",", "."))
    except ValueError:
        return None
    return 0.0 if value != value else value


def read_signs(signs: Any, parts: Iterable[object] | None) -> tuple[Group, list[Balance]]:
    """The parts and the steps of a sign matrix in either orientation."""
    names = None if parts is None else part_names(parts)
    cells, steps, columns = _steps_in_rows(*_cells_and_labels(signs), names)
    columns = _name_columns(columns, names, cells.shape[1])
    values = cells
    if cells.dtype.kind not in "if":
        values = np.array([[sign_of(cell) for cell in row] for row in cells], dtype=float)
    elif cells.dtype.kind == "f":
        values = np.where(np.isnan(cells), 0, cells)
    if len(bad := np.argwhere(~np.isin(values, (-1, 0, 1)))):
        step, column = bad[0]
        raise CodaError(
            f"Step {step + 1} has '{cells[step, column]}' for '{columns[column]}'. Use +1 for "
            "the numerator, −1 for the denominator and 0 for a part that the step leaves out."
        )
    labels = np.array(columns, dtype=object)
    return names or columns, [
        Balance(labels[row > 0], labels[row < 0], None if _AUTOMATIC.fullmatch(name) else name)
        for row, name in zip(values, steps or [""] * len(values), strict=True)
    ]


def require_rectangle(lengths: list[int]) -> None:
    """Refuse rows of unequal length, naming the odd one."""
    usual = max(set(lengths), key=lambda length: (lengths.count(length), length))
    for number, length in enumerate(lengths, start=1):
        if length != usual:
            raise CodaError(
                f"Row {number} of the sign matrix has {length} entries, where others have "
                f"{usual}. Write 0 for a part that a step leaves out."
            )


def _cells_and_labels(signs: Any) -> tuple[np.ndarray, Group, Group]:
    labels: tuple[Group, Group] = (), ()
    if isinstance(signs, pd.DataFrame):
        rows, columns = (
            () if axis.equals(pd.RangeIndex(len(axis))) else tuple(map(str, axis))
            for axis in signs.axes
        )
        signs, labels = signs.to_numpy(), (rows, columns)
    try:
        cells = np.atleast_2d(np.asarray(signs))
    except ValueError:
        require_rectangle([len(row) if isinstance(row, Sized) else 1 for row in signs])
        cells = np.empty(0)
    if cells.ndim != 2 or cells.size < 2:
        raise CodaError("A sign matrix is a table of +1, −1 and 0, with one row per step.")
    return cells, *labels


def _steps_in_rows(
    cells: np.ndarray, rows: Group, columns: Group, parts: Group | None
) -> tuple[np.ndarray, Group, Group]:
    height, width = cells.shape
    if parts and set(parts) in (set(rows), set(columns)):
        turn = set(parts) != set(columns)
    elif parts and height != width and abs(height - width) != 1:
        turn = height == len(parts)
    else:
        turn = height > width
    return (cells.T, columns, rows) if turn else (cells, rows, columns)


def _name_columns(labels: Sequence[str], parts: Group | None, count: int) -> Group:
    if parts is None:
        if not labels:
            raise CodaError("The sign matrix does not name its parts. Pass them as `parts`.")
        return part_names(labels)
    # Labels retyped by hand, or mangled by R's make.names, still identify their parts.
    loose = {_loosely(part): part for part in parts}
    if len(loose) == len(parts):
        labels = [x if x in parts else loose.get(_loosely(x), x) for x in labels]
    unknown = [label for label in labels if label not in parts]
    if len(unknown) == len(labels) and all(map(_AUTOMATIC.fullmatch, labels)):
        if count != len(parts):
            raise CodaError(
                f"The sign matrix is for {count} parts, but there are {len(parts)}: "
                f"{listing(parts)}. They need {len(parts) - 1} steps of {len(parts)} signs."
            )
        return parts
    if unknown:
        raise CodaError(
            f"The sign matrix names {listing(unknown)}, but the parts are {listing(parts)}."
            + did_you_mean(unknown[0], parts)
        )
    if missing := [part for part in parts if part not in labels]:
        raise CodaError(f"The sign matrix leaves out {listing(missing)}. It needs every part.")
    return part_names(labels)


def _loosely(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name).strip().casefold()
