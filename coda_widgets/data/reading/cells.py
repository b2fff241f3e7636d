"""Columns of text as numbers, wherever that keeps apart all that was written apart."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...text import listing
from ..columns import has_worded_level, mostly_numbers
from ..numerals import SPREADSHEET_ERROR, Numerals, has_characters, plain_numbers, read_numerals
from ..tables import unique_names
from .decimals import find_decimal
from .distinctness import EXACT_INTEGERS, keeps_apart
from .layout import Body

_SAMPLED_CELLS = 400
# What programs write for a missing value, whatever the column holds.
_NO_VALUE = ["NA", "N/A", "n/a", "NaN", "nan", "NULL"]


def typed_table(body: Body, decimal: str | None, notes: list[str]) -> pd.DataFrame:
    """The table, without columns that are nameless and empty."""
    names = unique_names(name or f"column {i + 1}" for i, name in enumerate(body.names))
    texts = dict(zip(names, body.columns, strict=True))
    stored = {} if body.stored is None else dict(zip(names, body.stored.T, strict=True))
    # A workbook's own numbers are written with a point, and prove nothing about its text.
    typed = {
        name: np.array([not isinstance(c, str) for c in cells]) for name, cells in stored.items()
    }
    written = texts | {name: texts[name].filter(~mask) for name, mask in typed.items()}
    decimal = decimal or find_decimal(written, body.doubt_points)
    table, deeds = {}, defaultdict(list)
    for (name, text), given in zip(texts.items(), body.names, strict=True):
        if not given and text.null_count == len(text):
            continue
        if name in stored and decimal == ",":
            text = pc.if_else(typed[name], pc.replace_substring(text, ".", ","), text)
        column = _dates_or_truths(stored[name]) if name in stored else None
        if column is None:
            column = _plain(text, decimal)
        if column is None:
            told: list[str] = []
            column = _typed(text, decimal, body.na_is_text, told)
            for deed in told:
                deeds[deed].append(name)
        if given or column.notna().any():
            table[name] = column
    notes += [f"In {listing(columns, most=4)}, {deed}." for deed, columns in deeds.items()]
    return pd.DataFrame(table, copy=False)


def _dates_or_truths(cells: np.ndarray) -> pd.Series | None:
    kept = [None if cell == "" else cell for cell in cells]
    held = pd.api.types.infer_dtype(kept)
    if held in ("date", "datetime"):
        return pd.to_datetime(pd.Series(kept))
    return pd.Series(kept, dtype="boolean") if held == "boolean" else None


def _plain(text: pa.ChunkedArray, decimal: str | None) -> pd.Series | None:
    """A column of bare numerals, as numbers if nothing is lost and otherwise as text."""
    if has_characters(text, "\t", " ") or has_characters(text, "N", "n"):
        text = _without(pc.ascii_trim_whitespace(text), ["", *_NO_VALUE])
    numbers = plain_numbers(text, decimal)
    if numbers is None:
        return None
    values = np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in numbers.chunks])
    if keeps_apart(text, values):
        return pd.Series(values, copy=False)
    return (pc.replace_substring(text, ",", ".") if decimal == "," else text).to_pandas()


def _typed(
    text: pa.ChunkedArray, decimal: str | None, na_is_text: bool | None, told: list[str]
) -> pd.Series:
    sample = text.drop_null() if text.null_count else text
    sample = sample.take(np.arange(0, len(sample), len(sample) // _SAMPLED_CELLS + 1)).to_pylist()
    if not _has_numbers(sample, decimal):
        return _words(text, na_is_text, told)

    encoded = pc.utf8_trim_whitespace(text).fill_null("").combine_chunks().dictionary_encode()
    codes, distinct = np.asarray(encoded.indices), encoded.dictionary.to_pylist()
    read = read_numerals(distinct, decimal)
    if has_worded_level(distinct, read):
        return _words(text, na_is_text, told)
    spelt = _respelt(distinct, read, read.decimal or decimal)
    if (read.spoiled | read.below).any() or not keeps_apart(spelt, read.values):
        return spelt.take(codes).to_pandas()
    if read.durations:
        told.append("read hours:minutes as minutes")
    whole = np.all((read.values == np.round(read.values)) & (np.abs(read.values) < EXACT_INTEGERS))
    return pd.Series(read.values.astype(np.int64 if whole else np.float64)[codes])


def _has_numbers(sample: list[str], decimal: str | None) -> bool:
    codes, distinct = pd.factorize(np.array(sample, object))
    read = read_numerals(distinct.tolist(), decimal)
    return mostly_numbers(read, codes) or not read.spoiled.any()


def _respelt(distinct: list[str], read: Numerals, decimal: str | None) -> pa.ChunkedArray:
    """Numerals with a decimal point and no grouping, so that they need no knowledge of the file."""
    marks: dict[int, Any] = {ord(","): None} if decimal != "," else {ord("."): None, ord(","): "."}
    numeric, worded = ~np.isnan(read.values), read.spoiled | read.below
    spelt = [
        cell.translate(marks) if is_number else cell if is_word else None
        for cell, is_number, is_word in zip(distinct, numeric, worded, strict=True)
    ]
    return pa.chunked_array([spelt], pa.string())


def _words(text: pa.ChunkedArray, na_is_text: bool | None, told: list[str]) -> pd.Series:
    if has_characters(text, "\t", " ") or has_characters(text, "\x80", "\xff"):
        text = _without(pc.utf8_trim_whitespace(text), [""])
    if has_characters(text, "#") or has_characters(text, ":"):
        error = pc.match_substring_regex(text, f"^({SPREADSHEET_ERROR})$", ignore_case=True)
        text = _emptied(text, error)
    others = _without(text, _NO_VALUE) if has_characters(text, "N", "n") else text
    if others is text:
        return text.to_pandas()
    if na_is_text is None:
        # Among short codes, NA is Namibia or North America; beside empty cells, it is not one.
        codes = pc.all(pc.match_substring_regex(others, "^[A-Z]{2,5}$")).as_py()
        answers = pc.any(pc.is_in(others, pa.array(["TRUE", "FALSE", "YES"]))).as_py()
        na_is_text = bool(text.null_count or (codes and not answers))
    marks = listing(pc.unique(text.filter(others.is_null()).drop_null()).to_pylist())
    told.append(f"kept {marks} as a value" if na_is_text else f"took {marks} as missing")
    return (text if na_is_text else others).to_pandas()


def _without(text: pa.ChunkedArray, markers: list[str]) -> pa.ChunkedArray:
    return _emptied(text, pc.is_in(text, pa.array(markers)))


def _emptied(text: pa.ChunkedArray, absent: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pc.any(absent).as_py():
        return text
    # Not `pc.if_else`, which garbles sliced text in Arrow 17.
    return text.take(pa.array(np.arange(len(text)), mask=np.asarray(absent.fill_null(False))))
