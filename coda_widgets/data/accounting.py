"""Which rows a fit used, which it left out and why, and which cells were imputed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints, Mask
from ..text import counted, listing
from .row_names import RowNames, row_names


@dataclass(frozen=True, eq=False)
class Omission:
    """Rows left out for one reason, by position in the table. A row counts under its first."""

    reason: str
    rows: Ints


@dataclass(frozen=True, eq=False)
class Accounting:
    """The fate of every row of the table. `str()` tells it in a sentence."""

    total: int
    omissions: tuple[Omission, ...] = ()
    imputed: Mapping[str, int] = field(default_factory=dict)
    imputation: str | None = None

    @property
    def left_out(self) -> int:
        return sum(len(omission.rows) for omission in self.omissions)

    @property
    def used(self) -> int:
        return self.total - self.left_out

    @property
    def reasons(self) -> str:
        """`3 with a missing value in 'age', 1 excluded by you`."""
        return ", ".join(f"{len(each.rows):,} {each.reason}" for each in self.omissions)

    def __str__(self) -> str:
        rows = counted(self.total, "row")
        clauses = (
            [f"{self.used:,} of {rows} used", f"left out: {self.reasons}"]
            if self.omissions
            else [f"All {rows} used"]
        )
        if cells := sum(self.imputed.values()):
            few = len(self.imputed) <= 3
            where = listing(self.imputed) if few else f"{len(self.imputed)} parts"
            clauses.append(f"{counted(cells, 'zero')} in {where} imputed ({self.imputation})")
        return "; ".join(clauses) + "."

    def __repr__(self) -> str:
        return f"<Accounting: {self}>"


class RowFilter:
    """Collects the rows to leave out, so that every column and every model loses the same ones."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._table = table
        self.all_names = row_names(table)
        self.kept: Mask = np.ones(len(table), dtype=bool)
        self.omissions: list[Omission] = []

    def leave_out(self, rows: Mask, reason: str) -> None:
        """`reason` follows a count, as in "3 with a zero weight"."""
        positions = np.flatnonzero(rows & self.kept)
        if len(positions):
            self.kept[positions] = False
            self.omissions.append(Omission(reason, positions))

    def leave_out_missing(self, columns: Mapping[str, Any]) -> None:
        """Leave out rows in which any of these float arrays or Categoricals has no value."""
        incomplete = np.zeros_like(self.kept)
        culprits = []
        for name, values in columns.items():
            missing = values.isna() if isinstance(values, pd.Categorical) else np.isnan(values)
            if missing.any() and (missing & self.kept).any():
                incomplete |= missing
                culprits.append(name)
        if culprits:
            where = listing(culprits, most=4, last="or")
            self.leave_out(incomplete, f"with a missing value in {where}")

    def take(self, values: Any) -> Any:
        """The kept rows of a column: the column itself, not a copy, if none was left out."""
        return values[self.kept] if self.omissions else values

    @property
    def positions(self) -> Ints:
        """Where the kept rows stand in the table."""
        return np.flatnonzero(self.kept)

    @property
    def index(self) -> pd.Index:
        """The labels of the kept rows."""
        return self.take(self._table.index)

    @property
    def names(self) -> RowNames:
        """What messages call the kept rows."""
        return row_names(self._table, self.kept) if self.omissions else self.all_names
