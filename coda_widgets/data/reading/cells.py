"""Columns of text as numbers, wherever that keeps apart all that was written apart."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...scheduling import has_threads
from ...text import listing
from ..cell_bytes import emptied
from ..columns import has_worded_level, mostly_numbers
from ..frames import unique_names
from ..numerals import Numerals, plain_numbers, read_numerals, swap_marks
from .decimals import find_decimal
from .distinctness import EXACT_INTEGERS, keeps_apart
from .layout import Body
from .words import NaEvidence, no_value_rows, read_words, trimmed

_SAMPLED_CELLS = 200
_MANY_ROWS = 20_000


def column_names(body: Body) -> list[str]:
    """A name of its own for every column."""
    return unique_names(name or f"column {i + 1}" for i, name in enumerate(body.names))


def typed_table(body: Body, decimal: str | None, notes: list[str]) -> pd.DataFrame:
    """The table, without columns that are nameless and empty."""
    names = column_names(body)
    texts = dict(zip(names, body.columns, strict=True))
    stored = {} if body.stored is None else dict(zip(names, body.stored.T, strict=True))
    # A workbook's own numbers are written with a point, and prove nothing about its text.
    written = texts | {name: texts[name].filter(_are_text(cells)) for name, cells in stored.items()}
    decimal = decimal or find_decimal(written, body.doubt_points)

    def at_first_sight(name: str) -> tuple[pa.StringArray, Any]:
        """A column's text, and its values if they need no reading cell by cell."""
        text = texts[name].combine_chunks()
        if name in stored and decimal == ",":
            text = pc.if_else(_are_text(stored[name]), text, swap_marks(text))
        values = _dates_or_truths(stored[name]) if name in stored else None
        return text, _plain(text, decimal) if values is None else values

    table: dict[str, Any] = {}
    others = {}
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow parses without Python's lock
        in_parallel = len(body.lines) > _MANY_ROWS and has_threads()
        columns = (pool.map if in_parallel else map)(at_first_sight, names)
        for name, (text, values) in zip(names, columns, strict=True):
            table[name] = values
            if values is None:
                others[name] = text
    marked = (
        pd.isna(column).sum() > texts[name].null_count
        for name, column in table.items()
        if column is not None
    )
    na, deeds = NaEvidence(body.na_is_text, bool(others) and any(marked)), defaultdict(list)
    for name, text in others.items():
        told: list[str] = []
        table[name] = _mixed(text, decimal, na, told)
        for deed in told:
            deeds[deed].append(name)
    for name, heading in zip(names, body.names, strict=True):
        if not heading and pd.isna(table[name]).all():
            del table[name]
    notes += [f"In {listing(columns, most=4)}, {deed}." for deed, columns in deeds.items()]
    return pd.DataFrame(table, copy=False)


def _are_text(cells: np.ndarray) -> np.ndarray:
    return np.array([isinstance(cell, str) for cell in cells])


def _dates_or_truths(cells: np.ndarray) -> pd.Series | None:
    kept = [None if cell == "" else cell for cell in cells]
    held = pd.api.types.infer_dtype(kept)
    if held in ("date", "datetime"):
        return pd.to_datetime(pd.Series(kept))
    return pd.Series(kept, dtype="boolean") if held == "boolean" else None


def _plain(text: pa.StringArray, decimal: str | None) -> np.ndarray | pd.Series | None:
    """A column of bare numerals, as numbers if nothing is lost and otherwise as text."""
    if decimal == ",":
        text = swap_marks(text)
    values = plain_numbers(text)
    if values is None:
        text = emptied(text, no_value_rows(text))
        values = plain_numbers(text)
    if values is None:
        return None
    return values if keeps_apart(text, values) else text.to_pandas()


def _mixed(
    text: pa.StringArray, decimal: str | None, na: NaEvidence, told: list[str]
) -> np.ndarray | pd.Series:
    """A column of words, or of numbers as people write them, read once for each distinct cell."""
    if not _has_numbers(text, decimal):
        return read_words(text, na, told)
    text = trimmed(text)
    if (column := _plain(text, decimal)) is not None:
        return column
    encoded = text.fill_null("").dictionary_encode()
    codes, distinct = np.asarray(encoded.indices), encoded.dictionary.to_pylist()
    read = read_numerals(distinct, decimal)
    if has_worded_level(distinct, read):
        return read_words(text, na, told)
    spelt = _respelt(distinct, read, read.decimal or decimal)
    if (read.spoiled | read.below).any() or not keeps_apart(spelt, read.values):
        return spelt.take(codes).to_pandas()
    if read.durations:
        told.append("read hours:minutes as minutes")
    whole = np.all((read.values == np.round(read.values)) & (np.abs(read.values) < EXACT_INTEGERS))
    return read.values.astype(np.int64 if whole else np.float64)[codes]


def _has_numbers(text: pa.StringArray, decimal: str | None) -> bool:
    filled = text.drop_null()
    sample = filled.take(np.arange(0, len(filled), len(filled) // _SAMPLED_CELLS + 1))
    encoded = sample.dictionary_encode()
    read = read_numerals(encoded.dictionary.to_pylist(), decimal)
    return mostly_numbers(read, np.asarray(encoded.indices)) or not read.spoiled.any()


def _respelt(distinct: list[str], read: Numerals, decimal: str | None) -> pa.StringArray:
    """Numerals with a decimal point and no grouping, so that they need no knowledge of the file."""
    marks = str.maketrans(",", ".", ".") if decimal == "," else str.maketrans("", "", ",")
    numeric, worded = ~np.isnan(read.values), read.spoiled | read.below
    spelt = [
        cell.translate(marks) if is_number else cell if is_word else None
        for cell, is_number, is_word in zip(distinct, numeric, worded, strict=True)
    ]
    return pa.array(spelt, pa.string())
