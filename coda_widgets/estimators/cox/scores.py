"""A Cox model as a sum over its rows, in the form that inference reads (Lin and Wei 1989)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...data.sample import Sample
from .partial_likelihood import Hazards


def schoenfeld_residuals(hazards: Hazards, columns: Floats) -> Floats:
    """Events × columns: how far each row that fails lies from the mean of those at risk."""
    sets, means = hazards.sets, hazards.set_means(columns)
    return (columns.T.take(sets.events, axis=1) - means.T.take(sets.of_events, axis=1)).T


def score_residuals(
    hazards: Hazards, columns: Floats, compensators: Floats, emphasis: Floats | None = None
) -> Floats:
    """Rows × columns: each row's weighted share of the gradient. `emphasis` weights the sets."""
    sets, weights = hazards.sets, hazards.likelihood.event_weights
    if emphasis is not None:
        weights = weights * emphasis[sets.of_events]
    found = -compensators
    for column, own in zip(found.T, schoenfeld_residuals(hazards, columns).T, strict=True):
        column[sets.events] += weights * own
    return found


@dataclass(frozen=True, eq=False)
class CoxScores:
    """The `Scores` of a fit. Its `columns` leave out how the sets' means move within a row's time.

    `with_level` puts the level of the baseline hazard before the coefficients. It was estimated
    too, which shrinks a large cluster's residual as an intercept would.
    """

    sample: Sample
    hazards: Hazards
    residuals: Floats
    compensators: Floats
    root: Floats
    with_level: bool = False

    def __len__(self) -> int:
        return len(self.sample)

    @property
    def clusters(self) -> Ints | None:
        return self.sample.clusters

    @property
    def frequencies(self) -> Floats | None:
        return self.sample.frequencies

    @property
    def survey_weights(self) -> Floats | None:
        return self.sample.survey_weights

    def columns(self, which: Any) -> Floats:
        root = np.sqrt(np.maximum(self.hazards.expected[which], 1e-300))[:, None]
        columns = self.compensators[which] / root
        return np.hstack([root, columns]) if self.with_level else columns

    def rows(self, which: Any) -> tuple[Floats, Floats]:
        level = [self._martingales[which, None]] if self.with_level else []
        return self.columns(which), np.hstack([*level, self.residuals[which]])

    def kurtosis(self, which: Any) -> Floats:
        weights = self.sample.weights
        expected = self.hazards.expected[which] / (1 if weights is None else weights[which])
        return np.maximum(1 / np.maximum(expected, 1e-30) - 6, 0)

    @cached_property
    def _martingales(self) -> Floats:
        return self.hazards.gradient
