"""Whether a column of numerals can become numbers without losing what was written."""

from string import digits

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ..cell_bytes import CellBytes

EXACT_INTEGERS = 2**53
_EXACT_DECIMALS = 15
_FEW = 1000


def keeps_apart(text: pa.StringArray, values: np.ndarray) -> bool:
    """Whether no cell is padded like `007`, is rounded, or equals another as `1.10` does `1.1`."""
    if _has_leading_zero(text, values):
        return False
    if values.dtype.kind == "i":
        return True
    return not (_is_rounded(text, values) or _has_twins_or_codes(text, values))


def _has_leading_zero(text: pa.StringArray, values: np.ndarray) -> bool:
    cells = CellBytes(text)
    negative = values < 0
    firsts = cells.starts + negative if negative.any() else cells.starts
    rows = np.flatnonzero(cells.is_at(firsts, "0"))
    seconds = firsts[rows] + 1
    return bool(cells.is_at(seconds[seconds < cells.ends[rows]], digits).any())


def _is_rounded(text: pa.StringArray, values: np.ndarray) -> bool:
    rows = np.flatnonzero((values >= EXACT_INTEGERS) | (values <= -EXACT_INTEGERS))
    return len(rows) > 0 and _any_matches(text.take(rows), r"^-?\d+$")


def _has_twins_or_codes(text: pa.StringArray, values: np.ndarray) -> bool:
    rows = np.arange(len(values)) if len(values) <= _FEW else _possible_twins(text, values)
    rows = rows[np.abs(values[rows]) > 0]  # `0`, `0.00` and `-0.0` are all just zero
    spellings = text.take(rows).unique()
    # Programs write `1E+02` or `1.0E2`, whereas `1E2` is a well on a plate.
    has_codes = CellBytes(spellings).has("E") and _any_matches(spellings, r"^\d+E\d+$")
    return has_codes or len(spellings) > len(np.unique(values[rows]))


def _possible_twins(text: pa.StringArray, values: np.ndarray) -> Ints:
    """Twins are whole, as `1E2` and `100` are, or one has a needless last zero, as `1.10` has.

    Either way they are rounder than most of a long column, which then need not be compared.
    """
    only_digits = not any(map(CellBytes(text).has, ".eE+"))
    seems_fixed = _has_fixed_decimals(text[:_FEW], values[:_FEW])
    if only_digits or (seems_fixed and _has_fixed_decimals(text, values)):
        return np.empty(0, np.intp)
    decimals = min(max(_padded_decimals(text) - 1, 0), _EXACT_DECIMALS)
    with np.errstate(over="ignore"):
        return np.flatnonzero(values.round(decimals) == values)


def _has_fixed_decimals(text: pa.StringArray, values: np.ndarray) -> bool:
    """Whether the decimal point is equally far from the end of every cell."""
    cells, absent = CellBytes(text), np.isnan(values)
    first = text[int(absent.argmin())].as_py() or ""
    points = cells.ends - (len(first) - first.find("."))
    return bool(np.all(absent | (cells.is_at(points, ".") & (points >= cells.starts))))


def _padded_decimals(text: pa.StringArray) -> int:
    """The most decimals that any cell ending in a zero has."""
    cells = CellBytes(text)
    padded = text.take(np.flatnonzero(cells.is_at(cells.ends - 1, "0")))
    fractions = pc.ascii_ltrim(padded, "+-0123456789")
    return (pc.max(pc.binary_length(fractions)).as_py() or 1) - 1


def _any_matches(text: pa.StringArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(text, pattern)).as_py())
