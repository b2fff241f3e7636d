"""A column of words, in which `NA` may be one of them or stand for none."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...text import listing
from ..cell_bytes import CellBytes, emptied
from ..numerals import SPREADSHEET_ERROR

# What programs write for a missing value, whatever the column holds.
_NO_VALUE = "NA|N/A|n/a|NaN|nan|NULL"


def no_value_rows(text: pa.StringArray) -> Ints:
    """Where a column has `NA` or the like."""
    return _matching_rows(text, "Nn", _NO_VALUE)


def trimmed(text: pa.StringArray) -> pa.StringArray:
    """Without spaces around the cells. Cells of nothing else are null."""
    text = pc.utf8_trim_whitespace(text)
    cells = CellBytes(text)
    return emptied(text, np.flatnonzero(cells.starts == cells.ends))


@dataclass(frozen=True)
class NaEvidence:
    """What the rest of a file shows about `NA` among words."""

    is_text: bool | None  # known if the file quotes all its text
    marks_missing_numbers: bool


def read_words(text: pa.StringArray, na: NaEvidence, told: list[str]) -> pd.Series:
    """The column as text, in which errors of a spreadsheet are missing."""
    text = trimmed(text)
    text = emptied(text, _matching_rows(text, "#E", f"(?i){SPREADSHEET_ERROR}"))
    if not len(rows := no_value_rows(text)):
        return text.to_pandas()
    marks, others = text.take(rows).unique().to_pylist(), emptied(text, rows)
    na_is_text = na.is_text
    if na_is_text is None:
        # A column has one way to say that a value is missing.
        na_is_text = text.null_count > 0 or (marks == ["NA"] and _may_include_na(others, na))
    told.append(
        f"kept {listing(marks)} as a value" if na_is_text else f"took {listing(marks)} as missing"
    )
    return (text if na_is_text else others).to_pandas()


def _may_include_na(others: pa.StringArray, na: NaEvidence) -> bool:
    """Among short codes or several names, NA is Namibia or North America, but not among answers."""
    levels = others.unique().drop_null().to_pylist()
    if {"TRUE", "FALSE", "YES"} & set(levels):
        return False
    are_codes = all(level.isupper() and 2 <= len(level) <= 5 for level in levels)
    are_names = len(levels) > 2 and all(level[0].isupper() for level in levels)
    return len(levels) > 0 and (are_codes or (are_names and not na.marks_missing_numbers))


def _matching_rows(text: pa.StringArray, initials: str, pattern: str) -> Ints:
    """The rows that match in full. Only those that start with one of `initials` are tried."""
    cells = CellBytes(text)
    rows = np.flatnonzero(cells.is_at(cells.starts, initials))
    tried = text.take(rows).dictionary_encode()
    matches = pc.match_substring_regex(tried.dictionary, f"^({pattern})$").take(tried.indices)
    return rows[np.asarray(matches.fill_null(False))]
