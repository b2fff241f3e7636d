"""How the rows were drawn, and what R's sandwich and survey make of that."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...inference import Reference
from ...inference.sandwich import suits_cr2
from ...inference.units import Units


@dataclass(frozen=True, eq=False)
class Sampling:
    """The `weights` have a mean of 1."""

    rows: int
    clusters: Ints | None
    weights: Floats | None

    @property
    def is_simple(self) -> bool:
        return self.clusters is None and self.weights is None

    @property
    def unit(self) -> str:
        """What is independent."""
        return "row" if self.clusters is None else "cluster"

    @cached_property
    def units(self) -> int:
        return self.rows if self.clusters is None else int(self.clusters.max()) + 1

    @property
    def unit_of_rows(self) -> Ints:
        return np.arange(self.rows) if self.clusters is None else self.clusters

    @property
    def has_cr2(self) -> bool:
        """Whether calibrated inference reports CR2's errors. A survey keeps R's."""
        return self.clusters is not None and self.weights is None

    def calibration(self, units: Units) -> str:
        """The name of the calibrated method. All but "CR2" rest on the guarded sandwich."""
        if not self.has_cr2:
            return "Satterthwaite"
        return "CR2" if suits_cr2(np.bincount(self.unit_of_rows), units) else "cluster jackknife"

    def weights_of(self, rows: Any) -> Floats:
        return self._all_weights[rows]

    @cached_property
    def _all_weights(self) -> Floats:
        return np.ones(self.rows) if self.weights is None else self.weights

    def weighted(self, values: Floats, rows: Any = slice(None)) -> Floats:
        """Some rows' values, scaled so that their products are weighted."""
        return values if self.weights is None else values * np.sqrt(self.weights[rows, None])

    def unweighted(self, values: Floats) -> Floats:
        """The inverse of `weighted`."""
        return values if self.weights is None else values / np.sqrt(self.weights[:, None])

    def products(self, values: Floats) -> Floats:
        """The columns' weighted sums of products."""
        scaled = self.weighted(values)
        return scaled.T @ scaled

    def correction(self, observations: int, coefficients: int) -> float:
        """The factor on a sandwich's variance: that of `vcovCL(type = "HC1")`, or of `svyglm`."""
        factor = self.units / (self.units - 1)
        if self.weights is not None:
            return factor
        return factor * (observations - 1) / (observations - coefficients)

    def reference(self, coefficients: int) -> Reference:
        """The textbook's distributions for that sandwich."""
        if self.weights is None:
            return Reference(self.units - 1, hotelling=True)
        return Reference(self.units - coefficients if self.units > coefficients else np.nan)
