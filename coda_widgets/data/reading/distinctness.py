"""Whether a column of numerals can become numbers without losing what was written."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Mask
from ..numerals import cell_bytes, has_characters

EXACT_INTEGERS = 2**53
_COMPARED_CELLS = 20_000


def keeps_apart(text: pa.ChunkedArray, values: np.ndarray) -> bool:
    """Whether no cell is padded like `007`, is rounded, or equals another as `1.10` does `1.1`."""
    if text.null_count:
        text, values = text.drop_null(), values[np.asarray(text.is_valid())]
    if not len(text):
        return True
    if any(map(_has_leading_zero, filter(len, text.chunks))):
        return False
    rounded = values.dtype.kind == "f" and values.max() >= EXACT_INTEGERS
    if rounded and pc.any(pc.ascii_is_decimal(text.filter(values >= EXACT_INTEGERS))).as_py():
        return False
    is_long = len(values) > _COMPARED_CELLS
    rows = np.flatnonzero(_may_have_twins(text, values)) if is_long else np.arange(len(values))
    rows = rows[values[rows] != 0]  # `0`, `0.00` and `-0.0` are all just zero
    return len(pc.unique(text.take(rows))) == len(np.unique(values[rows]))


def _has_leading_zero(chunk: pa.StringArray) -> bool:
    written, bounds = cell_bytes(chunk)
    cells = np.flatnonzero(written.take(bounds[:-1]) == ord("0"))
    second = bounds[cells] + 1
    following = written[second[second < bounds[cells + 1]]]
    return bool(((following >= ord("0")) & (following <= ord("9"))).any())


def _has_fixed_decimals(text: pa.ChunkedArray) -> bool:
    first = text[0].as_py()
    from_end = len(first) - first.find(".")
    for chunk in filter(len, text.chunks):
        written, bounds = cell_bytes(chunk)
        at = bounds[1:] - from_end
        if (at < bounds[:-1]).any() or (written.take(at) != ord(".")).any():
            return False
    return True


def _may_have_twins(text: pa.ChunkedArray, values: np.ndarray) -> Mask:
    """Of two spellings of a number, one has a needless last zero, or more than digits."""
    twins, start, decimals = np.zeros(len(values), bool), 0, 0
    has_others = has_characters(text, ":", "\xff") or has_characters(text, " ", "+")
    if not has_others and (values.dtype.kind == "i" or _has_fixed_decimals(text)):
        return twins
    for chunk in filter(len, text.chunks):
        written, bounds = cell_bytes(chunk)
        if has_others:
            others = np.flatnonzero((written > ord("9")) | (written < ord(",")))
            twins[start + bounds.searchsorted(others, side="right") - 1] = True
        if values.dtype.kind == "f":
            padded = chunk.take(np.flatnonzero(written.take(bounds[1:] - 1) == ord("0")))
            fractions = pc.ascii_ltrim(padded, "-0123456789")
            decimals = max(decimals, (pc.max(pc.binary_length(fractions)).as_py() or 0) - 1)
        start += len(chunk)
    if twins.any():
        twins = (values >= values[twins].min()) & (values <= values[twins].max())
    if decimals:
        with np.errstate(over="ignore"):
            twins |= values.round(min(decimals - 1, 15)) == values
    return twins
