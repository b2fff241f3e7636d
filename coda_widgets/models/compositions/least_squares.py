"""A weighted least-squares fit in the form that `inference` reads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class LeastSquaresScores:
    """`orthonormal` gives some rows of the columns. They and the `residuals` are weighted."""

    orthonormal: Callable[[Any], Floats]
    residuals: Floats  # rows × responses
    clusters: Ints | None
    survey_weights: Floats | None
    frequencies = None

    def __len__(self) -> int:
        return len(self.residuals)

    @property
    def root(self) -> Floats:
        return np.eye(self.columns(slice(1)).shape[1])

    def columns(self, which: Any) -> Floats:
        return self.orthonormal(which)

    def rows(self, which: Any) -> tuple[Floats, Floats]:
        """The scores run through the responses within each column."""
        columns = self.columns(which)
        scores = columns[:, :, None] * self.residuals[which][:, None, :]
        return columns, scores.reshape(len(columns), -1)

    def kurtosis(self, which: Any) -> Floats:
        return np.zeros(len(self.residuals[which]))
