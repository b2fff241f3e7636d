"""What a Cox model says about each row: the events expected in its time at risk."""

from typing import Any

import numpy as np
from scipy import special

from ...arrays import Floats
from ..distribution import Distribution
from ..scales import HAZARD
from .fit import CoxFit


class EventCount(Distribution):
    """Observed less mean is the martingale residual."""

    def __init__(self, fit: CoxFit, rows: Any) -> None:
        hazards, weights = fit.hazards, fit.sample.weights
        super().__init__(fit, HAZARD, hazards.eta, rows)
        self._expected = hazards.expected[rows] / (1 if weights is None else weights[rows])
        # The hazard that a row which fails meets at its own time.
        last = np.minimum(hazards.sets.last[rows], len(hazards.sets) - 1)
        risks = np.exp(self.eta - hazards.shift) * self.observed
        self._final = risks * hazards.increments[last]
        self._spared = risks * hazards.spared_by_set[last]

    @property
    def mean(self) -> Floats:
        return np.maximum(self._expected, 0)

    @property
    def variance(self) -> Floats:
        return self.mean

    @property
    def deviance(self) -> Floats:
        return 2 * special.kl_div(self.observed, self.mean)

    def normal_scores(self, uniform: Floats) -> Floats:
        """Of the chance of lasting longer, so high for an early event (Li, Wu and Feng 2021).

        An event is placed at random within its step of the curve, and a censored row beyond it.
        """
        before = np.maximum(self.mean + self._spared - self._final, 0)
        step = np.where(self.observed > 0, -np.expm1(-self._final), 1)
        return special.ndtri_exp(np.log1p(-uniform * step) - before)
