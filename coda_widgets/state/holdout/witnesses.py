"""Digests of a few rows, by which their table is known again after it is sorted or filtered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...arrays import Ints, Mask, spread_out
from ...spec import Spec

_ROWS = 24
_COLUMNS = 12
_ENOUGH = 2


@dataclass(frozen=True)
class Witnesses:
    """The `digests` of some rows in some `columns`, joined as text."""

    columns: tuple[str, ...]
    digests: str

    @classmethod
    def of(cls, table: pd.DataFrame, rows: Ints, columns: Sequence[str]) -> Self:
        found = np.unique(digests(table[list(columns)].iloc[rows]))
        return cls(tuple(columns), found.astype(">u4").tobytes().hex())

    def places(self, rows: Ints) -> list[Ints]:
        """Where each stands, with any twins, among the digests of a table that has some of them."""
        wanted = np.frombuffer(bytes.fromhex(self.digests), ">u4")
        found = np.flatnonzero(np.isin(rows, wanted))
        places = [found[rows[found] == digest] for digest in np.unique(rows[found])]
        return places if len(places) >= min(_ENOUGH, len(wanted)) else []


def witnesses(table: pd.DataFrame, seen: Mask | None, spec: Spec) -> tuple[Witnesses, ...]:
    """One set by the parts and one by the other columns, since either may be computed anew."""
    rows = np.arange(len(table)) if seen is None else np.flatnonzero(seen)
    rows = rows[spread_out(len(rows))]
    rows = rows[:: max(len(rows) // _ROWS, 1)][:_ROWS]
    parts, others = (
        [name for name in names if name in table.columns][:_COLUMNS]
        for names in (spec.sources, spec.other_columns)
    )
    telling = [
        names for names in (parts, others) if _are_telling(table[names].iloc[rows], len(table))
    ]
    return tuple(Witnesses.of(table, rows, names) for names in telling or [[*parts, *others]])


def _are_telling(cells: pd.DataFrame, table_rows: int) -> bool:
    """Whether such rows would hardly turn up in other data, as an age with a sex would."""
    values = cells.select_dtypes("number", exclude="timedelta").to_numpy(float, na_value=np.nan)
    values = np.nan_to_num(values, posinf=0, neginf=0)
    decimals = sum((np.round(values, places) != values).any(axis=0) for places in range(7))
    kinds = np.log10(1 + np.minimum(values.std(axis=0) * 10.0**decimals, 1e7)).sum()
    return bool(kinds > np.log10(table_rows) + 3)


def digests(cells: pd.DataFrame) -> Ints:
    """One for each row: alike for whole numbers, floats and categories."""
    found = np.zeros(len(cells), np.uint64)
    for _, column in cells.items():
        try:
            values = column.to_numpy(np.float32, na_value=np.nan) + np.float32(0)
        except (TypeError, ValueError):
            values = column.astype(str).where(column.notna(), "").to_numpy(object)
        found = pd.util.hash_array(found ^ pd.util.hash_array(values))
    return (found >> np.uint64(32)).astype(np.uint32)
