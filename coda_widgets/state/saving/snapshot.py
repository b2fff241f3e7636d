"""An analysis, with just enough about its table to tell whether another table suits it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...errors import CodaError
from ...text import counted, listing
from ..kinds import ModelSpec
from .fingerprints import rows_fingerprint

Fingerprint = Callable[[tuple[int, ...], tuple[str, ...]], str | None]


@dataclass(frozen=True)
class Snapshot:
    """`columns` are those of the analysis that its table had, so a mistyped name is not among them.

    `spec` knows rows only by position, so the fingerprints say what those rows held.
    """

    spec: ModelSpec
    columns: tuple[str, ...] = ()
    excluded_rows_fingerprint: str | None = None
    real_rows_fingerprint: str | None = None

    @classmethod
    def of(cls, spec: ModelSpec, table: Any, fingerprint: Fingerprint | None = None) -> "Snapshot":
        """`fingerprint` may be a cached `rows_fingerprint` of this table."""
        fingerprint = fingerprint or partial(rows_fingerprint, table)
        columns = () if table is None else tuple(c for c in spec.columns if c in table.columns)
        excluded, real = fingerprint(spec.exclude, columns), fingerprint(spec.real_rows, columns)
        return cls(spec, columns, excluded, real)

    def moved_rows(self, table: Any) -> dict[str, tuple[()]]:
        """The changes that clear each argument whose positions hold other rows in `table`."""
        saved = {"exclude": self.excluded_rows_fingerprint, "real_rows": self.real_rows_fingerprint}
        return {
            name: ()
            for name, digest in saved.items()
            if digest and digest != rows_fingerprint(table, getattr(self.spec, name), self.columns)
        }

    def has_same_rows(self, table: Any) -> bool:
        """Whether the excluded positions of `table` hold the rows that were excluded."""
        return "exclude" not in self.moved_rows(table)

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

    def spec_for(self, table: Any) -> ModelSpec:
        """The specification, unless it would be another analysis of this table.

        Rows that were confirmed as data and have moved are simply asked about again.
        """
        self.require_columns(table, self.columns)
        self.require_rows(table)
        return self.spec.replace(**self.moved_rows(table))
