"""The cells below a header, as typed columns under the file's one decimal mark."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import CodaError, Remedy
from ..columns import mostly_numbers
from ..limits import require_rows
from ..numerals import MISSING, read_numerals
from .layout import Layout, find_end

# Arrow text from a text file, or a spreadsheet's mix of numbers, dates and text.
Cells: TypeAlias = pa.ChunkedArray | Sequence[Any]

_TAIL_ROWS = 12
_SAMPLED_CELLS = 20_000
_NO_VALUE = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"]


def typed_table(
    columns: Sequence[Cells],
    layout: Layout,
    decimal: str | None,
    notes: list[str],
    *,
    doubt_points: bool = False,
) -> pd.DataFrame:
    """A table without empty rows, nameless empty columns, footnotes or a closing total.

    `doubt_points` says that `1.234` may well be a thousand and more in this kind of file.
    """
    names = layout.names_for(len(columns))
    texts = [_written(cells) for cells in columns]
    if decimal is None:
        decimal = _find_decimal(dict(zip(names, texts, strict=True)), doubt_points)
    texts = [
        text if isinstance(cells, pa.ChunkedArray) else _all_written(cells, decimal)
        for cells, text in zip(columns, texts, strict=True)
    ]
    rows = _data_rows(texts, notes)
    table = {}
    for i, (name, cells, text) in enumerate(zip(names, columns, texts, strict=True)):
        column = _native(cells, rows)
        if column is None:
            column = _typed(text if rows.all() else text.filter(rows), decimal)
        if any(layout.names[i : i + 1]) or column.notna().any():
            table[name] = column
    return pd.DataFrame(table, copy=False)


def _written(cells: Cells) -> pa.ChunkedArray:
    """The cells that are text, trimmed."""
    if not isinstance(cells, pa.ChunkedArray):
        written = [cell if isinstance(cell, str) else "" for cell in cells]
        cells = pa.chunked_array([written], pa.string())
    return pc.utf8_trim_whitespace(cells)


def _all_written(cells: Sequence[Any], decimal: str | None) -> pa.ChunkedArray:
    def write(cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", decimal or ".")
        return str(cell)

    return _written([write(cell) for cell in cells])


def _native(cells: Cells, rows: np.ndarray) -> pd.Series | None:
    """A spreadsheet's column of dates or of truth values."""
    if isinstance(cells, pa.ChunkedArray):
        return None
    kept = [None if cell == "" else cell for cell, keep in zip(cells, rows, strict=True) if keep]
    held = pd.api.types.infer_dtype(kept)
    if held in ("date", "datetime"):
        return pd.to_datetime(pd.Series(kept))
    return pd.Series(kept, dtype="boolean") if held == "boolean" else None


def _data_rows(texts: Sequence[pa.ChunkedArray], notes: list[str]) -> np.ndarray:
    rows = np.zeros(len(texts[0]) if texts else 0, bool)
    for text in texts:
        if not rows.all():
            rows |= np.asarray(pc.invert(pc.is_in(text, pa.array(["", "-"]))))
    last = np.flatnonzero(rows)[-_TAIL_ROWS:]
    tail = [[text[row].as_py() for text in texts] for row in last]

    def is_unique(label: str) -> bool:
        return sum(pc.sum(pc.equal(text, label)).as_py() for text in texts) == 1

    rows[last[len(last) - find_end(tail, is_unique, notes) :]] = False
    if not rows.any():
        raise CodaError("It has column names but no rows of data.")
    require_rows(int(rows.sum()))
    return rows


def _find_decimal(texts: dict[str, pa.ChunkedArray], doubt_points: bool) -> str | None:
    """The mark that the file's numbers prove. Without proof, no number may depend on it."""
    proofs, unproven = set(), {}
    per_column = max(_SAMPLED_CELLS // max(len(texts), 1), 40)
    for name, text in texts.items():
        sample = text.slice(0, per_column).to_pylist()
        read = read_numerals(sample)
        if not mostly_numbers(read, np.arange(len(sample))):
            continue
        if read.decimal:
            proofs.add(read.decimal)
        else:
            unproven[name] = text
    if len(proofs) == 1:
        return proofs.pop()
    for name, text in unproven.items():
        marked = pc.unique(text.filter(pc.match_substring_regex(text, "[.,]"))).to_pylist()
        by_point, by_comma = read_numerals(marked, "."), read_numerals(marked, ",")
        if by_point.decimal and not proofs:
            return by_point.decimal
        doubted = ".," if doubt_points or proofs or _may_be_grouped(text, marked) else ","
        for i in np.flatnonzero(np.abs(by_point.values - by_comma.values) > 0):
            if any(mark in doubted for mark in marked[i]):
                raise _ambiguity(name, marked[i], by_point.values[i], by_comma.values[i])
    return None


def _may_be_grouped(text: pa.ChunkedArray, marked: list[str]) -> bool:
    """Whoever writes twelve and a half as `12.500` writes `950.000`, and not `950`."""
    padded = any(cell.endswith("0") for cell in marked)
    return padded and pc.any(pc.match_substring_regex(text, "^[1-9][0-9]*$")).as_py()


def _ambiguity(name: str, cell: str, by_point: float, by_comma: float) -> CodaError:
    return CodaError(
        f"'{cell}' in column '{name}' is {by_point:g} if the decimal mark is a point and "
        f"{by_comma:g} if it is a comma. Pass decimal='.' or decimal=','.",
        [
            Remedy(f"It is {by_point:g}", {"decimal": "."}),
            Remedy(f"It is {by_comma:g}", {"decimal": ","}),
        ],
    )


def _typed(text: pa.ChunkedArray, decimal: str | None) -> pd.Series:
    if _are_long_codes(text):
        return _without(text, _NO_VALUE).to_pandas()
    plain = _without(text, _NO_VALUE)
    if decimal == ",":
        pointed = pc.any(pc.match_substring(plain, ".")).as_py()
        plain = None if pointed else pc.replace_substring(plain, ",", ".")
    if plain is not None:
        for kind in (pa.int64(), pa.float64()):
            with suppress(pa.ArrowInvalid):
                plain.slice(0, 100).cast(kind)  # most wrong types fail here, cheaply
                return plain.cast(kind).to_pandas()

    encoded = text.combine_chunks().dictionary_encode()
    codes, distinct = np.asarray(encoded.indices), encoded.dictionary.to_pylist()
    read = read_numerals(distinct, decimal)
    if not (read.spoiled | read.below).any():
        whole = np.all((read.values == np.round(read.values)) & (np.abs(read.values) < 2**53))
        return pd.Series(read.values.astype(np.int64 if whole else np.float64)[codes])
    if not mostly_numbers(read, codes):
        # Among two-letter codes, NA is Namibia or North America.
        coded = all(len(cell) == 2 and cell.isupper() for cell in distinct if cell)
        return _without(text, [""] if coded else _NO_VALUE).to_pandas()
    # The column stays text, so its numbers are respelt to need no knowledge of this file.
    respelt = [
        (None if cell.lower() in MISSING else cell) if value != value else _plain(value, below)
        for cell, value, below in zip(
            distinct, read.values.tolist(), read.below.tolist(), strict=True
        )
    ]
    return pa.array(respelt, pa.string()).take(codes).to_pandas()


def _are_long_codes(text: pa.ChunkedArray) -> bool:
    """Identifiers too long for an integer, which as floats would run together."""
    cells = [cell for cell in text.slice(0, 20).to_pylist() if cell]
    return bool(cells) and all(cell.isdecimal() and len(cell) > 18 for cell in cells)


def _plain(value: float, below: bool) -> str:
    return "<" * below + repr(value).removesuffix(".0")


def _without(text: pa.ChunkedArray, markers: list[str]) -> pa.ChunkedArray:
    absent = pc.is_in(text, pa.array(markers))
    return pc.if_else(absent, None, text) if pc.any(absent).as_py() else text
