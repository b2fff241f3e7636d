"""Rows picked out in the charts, and leaving them out of the fit."""

from typing import Any

import numpy as np
import pandas as pd
import traitlets

from ..arrays import Ints
from ..errors import CodaError
from ..spec import Spec
from .screen import Screen


class Brushing(Screen):
    """A screen whose charts can pick out rows. `brushed` holds their positions in the table."""

    brushed = traitlets.Any(())

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.observe(lambda change: self.redraw(), "brushed")

    @traitlets.validate("brushed")
    def _in_the_table(self, proposal: Any) -> tuple[int, ...]:
        return self._positions(proposal.value)

    def _positions(self, rows: Any) -> tuple[int, ...]:
        try:
            positions = Spec(exclude=rows).exclude
        except CodaError:
            raise CodaError(f"Give row positions, counted from 0, not {rows!r:.60}.") from None
        count = 0 if self.data is None else len(self.data)
        if positions and not 0 <= positions[0] <= positions[-1] < count:
            raise CodaError(
                f"Row positions run from 0 to {count - 1:,}, but these run from "
                f"{positions[0]:,} to {positions[-1]:,}."
            )
        return positions

    @property
    def brushed_positions(self) -> Ints:
        """`brushed` as an array."""
        return self._context("brushed").cached(
            "positions", self.brushed, lambda: np.array(self.brushed, dtype=np.intp)
        )

    @property
    def brushed_rows(self) -> pd.DataFrame:
        """The brushed rows of the table, with all their columns."""
        return pd.DataFrame() if self.data is None else self.data.iloc[self.brushed_positions]

    def leave_out(self, rows: Any = None) -> None:
        """Refit without the rows at these positions; by default, without the brushed rows."""
        positions = self.brushed if rows is None else self._positions(rows)
        self.update(exclude=self.spec.exclude + positions)
        if rows is None and self.result is not None:
            self.brushed = ()

    def put_back(self, rows: Any = None) -> None:
        """Refit with the rows at these positions again; by default, with all that were left out."""
        back = self.spec.exclude if rows is None else self._positions(rows)
        self.update(exclude=set(self.spec.exclude).difference(back))

    def load(self, data: Any, spec: Any = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        self.brushed = ()
        super().load(data, spec, **arguments)
