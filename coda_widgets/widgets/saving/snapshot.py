"""An analysis, with just enough about its table to tell whether another table suits it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd

from ...errors import CodaError
from ...text import counted, listing

_WORDS = {
    "sbp": "partition",
    "sbps": "predictors' partitions",
    "cov_type": "standard errors",
    "exclude": "excluded rows",
    "confidence": "confidence level",
}


@dataclass(frozen=True)
class Snapshot:
    """`columns` are those of the analysis that its table had, so a mistyped name is not among them.

    `fingerprint` is one digest of all excluded rows in those columns, since `spec` knows these
    rows only by position.
    """

    spec: Any
    columns: tuple[str, ...] = ()
    fingerprint: str | None = None

    @classmethod
    def of(cls, spec: Any, table: Any, earlier: "Snapshot | None" = None) -> "Snapshot":
        """`earlier` is one of the same table, whose fingerprint may still hold."""
        columns = () if table is None else tuple(c for c in spec.columns if c in table.columns)
        if earlier and earlier.spec.exclude is spec.exclude and earlier.columns == columns:
            return replace(earlier, spec=spec)
        return cls(spec, columns, _fingerprint(table, spec.exclude, columns))

    def has_same_rows(self, table: Any) -> bool:
        """Whether the excluded positions of `table` hold the rows that were excluded."""
        return self.fingerprint in (None, _fingerprint(table, self.spec.exclude, self.columns))

    def require_columns(self, table: Any, needed: Collection[str]) -> None:
        """A few columns may be gone if they are no longer `needed`; if most are, it is a mix-up."""
        if self.columns and table is None:
            raise CodaError("It holds an analysis, but no data. Give the table as well.")
        missing = [name for name in self.columns if name not in table.columns]
        if set(missing) & set(needed) or 2 * len(missing) > len(self.columns):
            raise CodaError(
                f"It uses {listing(missing)}, which this table lacks. Give the table that it was "
                "made with, or keep this table's analysis in another file."
            )

    def require_rows(self, table: Any) -> None:
        if not self.has_same_rows(table):
            rows = self.spec.exclude
            raise CodaError(
                f"It excludes {counted(len(rows), 'row')} by position "
                f"({listing(rows, quote=False)}), and this table has other values there. Give "
                "exclude=[] to use all rows, or exclude= with the positions that they have now."
            )

    def require(self, table: Any) -> None:
        """Refuse a table with which this would be another analysis."""
        self.require_columns(table, self.columns)
        self.require_rows(table)


def differences(old: Any, new: Any) -> str:
    """The arguments in which two specifications differ: `partition and total`."""
    names = [name for name, value in vars(old).items() if value != getattr(new, name)]
    return listing([_WORDS.get(name, name.replace("_", " ")) for name in names], quote=False)


def _fingerprint(table: Any, positions: Sequence[int], columns: Sequence[str]) -> str | None:
    """Part of the file format: the same cells must give the same digest in every release."""
    if table is None or not positions or not 0 <= positions[0] <= positions[-1] < len(table):
        return None
    digest, rows = sha256(), np.array(positions)
    for name in columns:
        if name not in table.columns:
            return None
        digest.update(_cells(table[name].iloc[rows]))
    return digest.hexdigest()[:16]


def _cells(column: pd.Series) -> bytes:
    """Alike for whole numbers, floats and categories, and after a trip through a text file."""
    missing = column.isna().to_numpy()
    cells = column[~missing]
    try:
        with np.errstate(over="ignore"):
            content = (np.asarray(cells, dtype=float) + 0.0).astype("<f4").tobytes()
    except (TypeError, ValueError):
        content = "\0".join(str(cell).strip() for cell in cells).encode(errors="replace")
    return missing.tobytes() + content
