"""Whether hazard ratios drift with time: the score test of Grambsch and Therneau (1994)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Floats
from .events import survival_of
from .fit import CoxFit
from .risk_sets import RiskSets
from .scores import schoenfeld_residuals, score_residuals

_SINGULAR = 1e-9


@dataclass(frozen=True, eq=False)
class Drift:
    """The score for each of a fit's columns times a function of time, and its variance."""

    score: Floats
    variance: Floats
    noise: float  # a variance no larger than this is rounding

    @classmethod
    def of(cls, fit: CoxFit, variance_of: Callable[[Floats], Floats] | None = None) -> Self:
        """`variance_of` the sum of the rows' scores stands in for the model's own variance."""
        hazards, matrix, clock = fit.hazards, fit.problem.matrix, _clock(fit)
        mixed = hazards.information(matrix, clock)
        absorbed = np.linalg.solve(fit.information, mixed)
        scores = score_residuals(hazards, matrix, hazards.compensators(matrix, clock), clock)
        score, noise = scores.sum(axis=0), _SINGULAR * hazards.likelihood.failures.sum()
        if variance_of is not None:
            return cls(score, variance_of(scores - fit.scores.residuals @ absorbed), noise)
        return cls(score, hazards.information(matrix, clock**2) - mixed @ absorbed, noise)

    def chi_square(self, directions: Floats) -> float:
        """For the drift of some combinations of the columns. NaN if the events cannot show it."""
        basis = np.linalg.qr(directions)[0]
        spreads, axes = np.linalg.eigh(basis.T @ self.variance @ basis)
        if spreads[0] <= self.noise:
            return np.nan
        return float((self.score @ basis @ axes) ** 2 @ (1 / spreads))


def scaled_residuals(fit: CoxFit, weights: Floats) -> Floats:
    """For each event, the coefficient that `weights` reads as that event alone would have it."""
    hazards, root = fit.hazards, fit.information_root
    direction = root @ (weights @ root) * hazards.likelihood.failures.sum()
    column = fit.problem.columns.times(direction)[:, None]
    return weights @ fit.parameters + schoenfeld_residuals(hazards, column)[:, 0]


def _clock(fit: CoxFit) -> Floats:
    """For each set, the Kaplan–Meier share of all rows that has failed before it, centred."""
    survival, sets, counts = survival_of(fit.sample), fit.hazards.sets, fit.sample.frequencies
    counts = np.ones(len(fit.sample)) if counts is None else counts
    pooled = sets
    if survival.strata is not None:
        pooled = RiskSets.of(survival.time, fit.hazards.likelihood.observed > 0, survival.entry)
    lasting = np.cumprod(1 - pooled.event_totals(counts[sets.events]) / pooled.totals(counts))
    by_event = 1 - np.append(1, lasting)[pooled.of_events]
    clock = np.empty(len(sets))
    clock[sets.of_events] = by_event - np.average(by_event, weights=counts[sets.events])
    return clock
