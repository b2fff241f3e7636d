"""What `Result.optimum` returns."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..charts.optimum import optimum_plot
from ..interpret.optimum import OptimumSearch
from ..interpret.scenarios import COLUMNS

if TYPE_CHECKING:
    from altair import TopLevelMixin as Chart

    from ..export.printed import PrintedTable


class Optimum:
    """The best composition within the data, and the region that is as good."""

    def __init__(self, search: OptimumSearch) -> None:
        self._search = search
        self._parts = pd.Index(search.result.parts, name="part")

    @property
    def best(self) -> pd.Series:
        """The amount of each part."""
        return pd.Series(np.exp(self._search.best), self._parts, name="best")

    @property
    def estimate(self) -> float:
        """The outcome that the model expects there."""
        return float(self._expected(self._search.best[None])[0])

    @property
    def gain(self) -> pd.Series:
        """The effect of going there from the start, with an interval that counts the search."""
        return pd.Series(self._search.gain, COLUMNS, name=self._search.outcome.measure, copy=True)

    @property
    def at_edge(self) -> bool:
        """Whether the fit goes on improving beyond the data, so that this is no turning point."""
        return self._search.is_at_edge

    @property
    def region(self) -> pd.DataFrame:
        """Compositions that outline the region that is as good, the best one first."""
        return pd.DataFrame(np.exp(self._search.as_good), columns=self._parts)

    @property
    def ranges(self) -> pd.DataFrame:
        """Each part's `best` amount, and its `low` and `high` ends in the region."""
        region = self.region
        return pd.DataFrame({"best": self.best, "low": region.min(), "high": region.max()})

    def is_as_good(self, rows: Any) -> pd.Series:
        """For a table of compositions, or one as a dict: whether each is not clearly worse.

        One that is an extrapolation, or has a missing part, never counts as good.
        """
        from ..data.given import as_new_rows
        from ..data.recoding import recoded

        search = self._search
        spec = search.result.spec
        table = recoded(as_new_rows(rows, spec.columns), spec)
        points = search.sized(search.result.composition.recipe.log_parts(table))
        found = np.isfinite(points).all(axis=1) & ~search.start.extent.outside(points)
        found[found] = search.is_as_good(points[found])
        return pd.Series(found, table.index, name="as_good")

    @property
    def table(self) -> "PrintedTable":
        """All this as a paper prints it."""
        from ..export.printed import PrintedTable
        from ..export.regression.optimum_table import optimum_table

        return PrintedTable.of(optimum_table(self._search), self._search.result)

    def plot(self) -> "Chart":
        """Each part's best amount and its range in the region, against the start."""
        return optimum_plot(self._search).chart()

    def _expected(self, points: Floats) -> Floats:
        outcome = self._search.outcome
        return outcome.mean(outcome.link(self._search.start, points)[1:]).values

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table._repr_html_()
