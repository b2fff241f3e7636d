"""Adding the columns of a second table, by the identifiers that both have."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Ints
from ...errors import CodaError
from ...text import counted, listing
from ..frames import READING_NOTES, carry_names
from ..row_names import row_names

_LEADING_COLUMNS = 3


class _Match(NamedTuple):
    """How well two columns pair the rows. The better match is the greater."""

    identifies: bool  # the second table has each value once
    is_text: bool  # numbers also agree by chance, as two files' row numbers do
    rows: int
    same_name: bool
    own: str
    other: str


def joined(table: pd.DataFrame, other: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    """Every row of `table`, in its order, with the columns of its row in `other`."""
    if other.index.dtype.kind not in "iu":
        other = other.reset_index()
    match = _best_match(table, other, name)
    own, keys = _paired_keys(table[match.own], other[match.other])
    keys = keys[keys.isin(own)]
    if not match.identifies:
        raise CodaError(
            f"Cannot join '{name}': its column '{match.other}' has "
            f"{listing(keys[keys.duplicated()].unique())} more than once. Keep one row for each."
        )
    positions: Ints = np.append(keys.index, -1)[pd.Index(keys).get_indexer(pd.Index(own))]
    added = other.drop(columns=match.other).reset_index(drop=True)
    if (positions < 0).any():
        # Gaps would turn long whole numbers into rounded floats.
        long = [n for n, cells in added.items() if cells.dtype.kind == "i" and cells.max() > 2**53]
        added = added.astype(dict.fromkeys(long, "Int64"))
    added = added.reindex(positions).set_axis(table.index)
    twins = [column for column in added if column in table]
    added = added.drop(columns=[column for column in twins if added[column].equals(table[column])])
    renamed = {str(column): f"{column} ({name})" for column in twins}
    added = added.rename(columns=renamed)

    notes += [f"In '{name}': {note}" for note in other.attrs.get(READING_NOTES, ())]
    notes.append(f"Joined '{name}', matching its '{match.other}' with '{match.own}'.")
    if (positions < 0).any():
        notes.append(f"'{name}' has nothing for {row_names(table, positions < 0)}.")
    if unused := len(other) - len(keys):
        notes.append(f"Left out {counted(unused, 'row')} of '{name}' that matched none.")
    whole = pd.concat([table, added], axis=1)
    whole.attrs = table.attrs
    carry_names(other, whole, renamed)
    return whole


def _best_match(table: pd.DataFrame, other: pd.DataFrame, name: str) -> _Match:
    shared = [(column, column) for column in other.columns if column in table.columns]
    leading = product(table.columns[:_LEADING_COLUMNS], other.columns[:_LEADING_COLUMNS])
    firsts, matches = (table.columns[0], other.columns[0]), []
    for own, its in dict.fromkeys([*shared, *leading]):
        is_text = "O" in (table[own].dtype.kind, other[its].dtype.kind)
        if not (is_text or own == its or (own, its) == firsts):
            continue
        mine, theirs = _paired_keys(table[own], other[its])
        if rows := int(mine.isin(theirs).sum()):
            once = theirs[theirs.isin(mine)].is_unique
            matches.append(_Match(once, is_text, rows, own == its, own, its))
    if not matches:
        raise CodaError(
            f"Cannot join '{name}': the two tables share no identifiers. One has "
            f"{listing(table.iloc[:3, 0])} in its first column, and the other "
            f"{listing(other.iloc[:3, 0])}. Spell them alike, or turn a table whose samples are "
            "its columns."
        )
    # A column that pairs a few rows by chance must not hide the repeats in the real key.
    most = max(match.rows for match in matches)
    return max(match for match in matches if 2 * match.rows > most)


def _paired_keys(own: pd.Series, other: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Both tables' identifiers. One file's `10317.0020` may have been read as a number."""
    keys = [_keys(own), _keys(other)]
    if {own.dtype.kind, other.dtype.kind} == {"f", "O"}:
        text = int(other.dtype.kind == "O")
        as_numbers = _keys(pd.to_numeric(keys[text], errors="coerce").astype(float))
        if as_numbers.nunique() == keys[text].nunique():
            keys[text] = as_numbers
    return keys[0], keys[1].dropna()


def _keys(column: pd.Series) -> pd.Series:
    """Identifiers as text, by position, so that 7, 7.0 and "7" agree."""
    column = column.reset_index(drop=True)
    texts = column.astype(str).str.strip()
    return (texts.str.removesuffix(".0") if column.dtype.kind == "f" else texts).where(
        column.notna()
    )
