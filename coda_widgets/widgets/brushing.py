"""Rows picked out in the charts, and leaving them out of the fit."""

from typing import Any

import numpy as np

from ..arrays import Ints
from ..errors import CodaError
from ..spec import Spec
from ..state.analysis import AnalysisState


class Brush:
    """Rows are given by their positions in the analysis's table."""

    def __init__(self, analysis: AnalysisState) -> None:
        self._analysis = analysis
        self._last: tuple[tuple[int, ...], Ints] = (), np.array((), dtype=np.intp)

    def positions(self, rows: Any) -> tuple[int, ...]:
        """Sorted and distinct. Anything that is no position in the table is refused."""
        try:
            positions = Spec(exclude=rows).exclude
        except CodaError:
            raise CodaError(f"Give row positions, counted from 0, not {rows!r:.60}.") from None
        table = self._analysis.data
        count = 0 if table is None else len(table)
        if positions and not 0 <= positions[0] <= positions[-1] < count:
            raise CodaError(
                f"Row positions run from 0 to {count - 1:,}, but these run from "
                f"{positions[0]:,} to {positions[-1]:,}."
            )
        return positions

    def as_array(self, positions: tuple[int, ...]) -> Ints:
        """Every chart asks for it, and a brush can hold a million rows."""
        if positions is not self._last[0]:
            self._last = positions, np.array(positions, dtype=np.intp)
        return self._last[1]

    def leave_out(self, rows: Any) -> None:
        self._analysis.update(exclude=self._analysis.spec.exclude + self.positions(rows))

    def put_back(self, rows: Any) -> None:
        excluded = set(self._analysis.spec.exclude)
        self._analysis.update(exclude=excluded.difference(self.positions(rows)))
