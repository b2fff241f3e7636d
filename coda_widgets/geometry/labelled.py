"""Rows of numbers that remember whether they came as an array, a Series or a DataFrame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import CodaError
from ..text import listing, name_rows


@dataclass(frozen=True)
class Labelled:
    """One row (a vector or Series) or many (a matrix or DataFrame), with their labels if any."""

    values: Floats
    columns: pd.Index | None = None
    index: pd.Index | None = None
    name: Any = None

    @classmethod
    def of(cls, data: Any) -> "Labelled":
        """Any numbers, as floats."""
        if hasattr(data, "to_pandas"):
            data = data.to_pandas()
        try:
            if isinstance(data, pd.DataFrame):
                return cls(data.to_numpy(float, na_value=np.nan), data.columns, data.index)
            if isinstance(data, pd.Series):
                return cls(data.to_numpy(float, na_value=np.nan), data.index, name=data.name)
            values = np.asarray(data, dtype=float)
        except (TypeError, ValueError) as error:
            text = data.select_dtypes(exclude="number").columns if hasattr(data, "columns") else ()
            where = f"{listing(text)} holds other values" if len(text) else error
            raise CodaError(f"A composition is made of numbers: {where}.") from error
        if values.ndim not in (1, 2):
            raise CodaError("Give one composition as a vector, or several as the rows of a table.")
        return cls(values)

    @classmethod
    def of_parts(cls, data: Any, *, zeros: bool = False) -> "Labelled":
        """Two or more positive amounts a row. A missing amount makes its row's results missing."""
        rows = cls.of(data)
        if rows.width < 2:
            raise CodaError("A composition needs at least two parts.")
        if not (rows.values.size and rows.values.min() > 0 and rows.values.max() < np.inf):
            rows.refuse(rows.values < 0, "negative", "Parts are amounts or shares.")
            rows.refuse(np.isinf(rows.values), "infinite", "Correct or drop those rows.")
            if not zeros:
                remedy = "Logs need positive parts: merge parts, or use cw.replace_zeros."
                rows.refuse(rows.values == 0, "zero", remedy)
        return rows

    def refuse(self, bad: np.ndarray, what: str, remedy: str) -> None:
        """Raise if any cell is marked, naming the first such part and its rows."""
        if bad.any():
            table = np.atleast_2d(bad)
            column = int(table.any(axis=0).argmax())
            rows = np.flatnonzero(table[:, column])
            labels = rows if self.index is None else self.index[rows]
            where = f" in {name_rows(labels)}" if bad.ndim == 2 else ""
            raise CodaError(f"Part '{self.names[column]}' is {what}{where}. {remedy}")

    @property
    def width(self) -> int:
        return self.values.shape[-1]

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' labels as text, or else their positions."""
        return tuple(map(str, range(self.width) if self.columns is None else self.columns))

    def ordered(self, names: Sequence[str]) -> Floats:
        """The values with their columns in this order, if those are their labels."""
        if set(names) != set(self.names):
            return self.values
        return self.values[..., pd.Index(self.names).get_indexer(pd.Index(names))]

    def matched(self, other: "Labelled") -> tuple["Labelled", Floats]:
        """A frame for the result of combining two, and the other's values aligned with ours.

        Parts pair by label when both have the same labels, and by position when they share none.
        """
        if self.width != other.width:
            raise CodaError(f"The compositions have {self.width} and {other.width} parts.")
        values = other.values
        if self.columns is not None and other.columns is not None:
            values = values[..., _pairing(self.columns, other.columns, "parts")]
        if self.values.ndim == values.ndim == 2:
            if len(values) != len(self.values) and 1 not in (len(values), len(self.values)):
                raise CodaError(f"The tables have {len(self.values)} and {len(values)} rows.")
            if self.index is not None and other.index is not None and len(values) > 1:
                values = values[_pairing(self.index, other.index, "rows")]
        columns = other.columns if self.columns is None else self.columns
        shape = np.broadcast_shapes(self.values.shape, values.shape)
        indexes = [
            x.index for x in (self, other) if x.index is not None and x.values.shape == shape
        ]
        return replace(self, columns=columns, index=indexes[0] if indexes else None), values

    def rows(self, values: Floats, columns: Sequence[Any] | None = None) -> Any:
        """`values` in the form in which the data came, under these or the original columns."""
        if self.columns is None:
            return values
        labels = self.columns if columns is None else pd.Index(columns)
        if values.ndim == 1:
            return pd.Series(values, index=labels, name=self.name)
        return pd.DataFrame(values, index=self.index, columns=labels, copy=False)

    def per_row(self, values: Floats) -> Any:
        """One number a row: a float, an array or a Series."""
        if np.ndim(values) == 0:
            return float(values)
        return values if self.index is None else pd.Series(values, index=self.index)


def _pairing(ours: pd.Index, theirs: pd.Index, what: str) -> Any:
    if len(ours) != len(theirs) or ours.equals(theirs) or not ours.isin(theirs).any():
        return slice(None)
    if not (ours.is_unique and theirs.is_unique and ours.isin(theirs).all()):
        raise CodaError(
            f"The two compositions' {what} match only in part: {listing(ours)} against "
            f"{listing(theirs)}. Give them the same labels, or pass one as an array."
        )
    return theirs.get_indexer(ours)
