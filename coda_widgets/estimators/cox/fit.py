"""A partial likelihood at its maximum."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import linalg

from ...arrays import Floats, inverse_root
from ...data.sample import Sample
from ...design.columns import Columns
from ...inference import Estimates
from ...inference.methods import is_accurate
from ...inference.scores import Tally
from ...inference.units import Units
from ..fitted import Fitted
from .concordance import concordance
from .partial_likelihood import Hazards, PartialLikelihood
from .scores import CoxScores, score_residuals

_AMPLE_EVENTS = 200  # for each parameter, beyond which overfitting is too slight to measure
_UNITS_OF_AMPLE_FIT = 600  # enough for its slight correction of a sandwich
_ROUGHNESS = 0.8  # as for a GLM; it matches the mean likelihood ratio in simulations
_NEAR_MONOTONE = 0.25  # the share of the information about its predictor that the fit has left


@dataclass(frozen=True, eq=False)
class CoxProblem:
    """The partial likelihood on a model's columns, which lack the constant."""

    likelihood: PartialLikelihood
    columns: Columns

    @property
    def matrix(self) -> Floats:
        return self.columns.matrix() if self.columns.added.size else self.columns.leading


@dataclass(frozen=True, eq=False)
class CoxFit(Fitted):
    """Its linear predictor is zero at the mean of the rows' columns."""

    rows: Sample
    problem: CoxProblem
    parameters: Floats
    maximum: float

    @property
    def sample(self) -> Sample:
        return self.rows

    @property
    def columns(self) -> Columns:
        return self.problem.columns.with_constant

    @cached_property
    def y(self) -> Floats:
        return (self.problem.likelihood.observed > 0).astype(float)

    @property
    def kernel(self) -> float:
        return self.maximum

    @property
    def loglik(self) -> float:
        return self.maximum

    @property
    def n_coefficients(self) -> int:
        return self.problem.columns.width

    @property
    def has_intercept(self) -> bool:
        return False

    @property
    def has_latent_scale(self) -> bool:
        return True

    @property
    def has_cluster_correction(self) -> bool:
        return False

    @property
    def size_in_bic(self) -> int:
        return self.events

    @property
    def r2_name(self) -> str:
        return "R² per event"

    def r2(self, baseline: Self) -> tuple[float, float]:
        """Cox and Snell's, with events for rows (O'Quigley, Xu and Stare 2005)."""
        gain, events = 2 * (self.loglik - baseline.loglik), self.problem.likelihood.failures.sum()
        return 1 - np.exp(-gain / events), 1 - np.exp((self.n_params - gain) / events)

    @cached_property
    def events(self) -> int:
        return count_events(self.problem.likelihood, self.sample)

    @cached_property
    def hazards(self) -> Hazards:
        return self.problem.likelihood.at(self.linear_predictor())

    @cached_property
    def concordance(self) -> float:
        return concordance(self.hazards.sets, self.hazards.eta, self.sample.weights)

    def linear_predictor(self) -> Floats:
        return self.problem.columns.times(self.parameters)

    def derivatives(self, rows: Any) -> tuple[Floats, Floats]:
        expected = self.hazards.expected[rows]
        return self.problem.likelihood.observed[rows] - expected, expected

    @cached_property
    def information(self) -> Floats:
        return self.hazards.information(self.problem.matrix)

    @cached_property
    def information_root(self) -> Floats:
        return inverse_root(self.information)

    @cached_property
    def scores(self) -> CoxScores:
        matrix, hazards = self.problem.matrix, self.hazards
        compensators = hazards.compensators(matrix)
        residuals = score_residuals(hazards, matrix, compensators)
        return CoxScores(self.sample, hazards, residuals, compensators, self.information_root)

    @cached_property
    def _units(self) -> Units:
        level = self.problem.likelihood.failures.sum() ** -0.5
        root = linalg.block_diag(level, self.information_root)
        scores = replace(self.scores, root=root, with_level=True)
        tally = Tally.of(scores, self.sample.strata)
        is_even = self.sample.weights is None and self.sample.clusters is None
        most = _UNITS_OF_AMPLE_FIT if is_even and self._has_ample_events else None
        return replace(Units.of(scores, tally, most), root=root[1:])

    @property
    def _has_ample_events(self) -> bool:
        return self.events > _AMPLE_EVENTS * self.n_coefficients

    @cached_property
    def inflation(self) -> float:
        if self._has_ample_events:
            return 1.0
        hazards = self.problem.likelihood.at(self.linear_predictor())
        cases = self.sample.frequencies
        rows = hazards.effective_rows(np.ones(len(self.sample)) if cases is None else cases)
        return float(1 - min(self.n_coefficients / max(rows, 1), 0.99)) ** -_ROUGHNESS

    def is_near_separation(self, baseline: Self) -> bool:
        """Whether those at risk of failing together are nearly always alike in the predictor."""
        if is_accurate(self.inflation, 1):
            return False
        left = self.parameters @ self.information @ self.parameters
        at_first = baseline.hazards.information(self.linear_predictor()[:, None]).item()
        return bool(left < _NEAR_MONOTONE * at_first)

    def on(self, columns: Columns) -> Self:
        return replace(self, problem=replace(self.problem, columns=columns.without_constant()))

    def over_features(self, root: Floats) -> Estimates:
        return Estimates(self.parameters, root).combine(self.problem.columns.to_features)


def count_events(likelihood: PartialLikelihood, sample: Sample) -> int:
    events = likelihood.sets.events
    return len(events) if sample.frequencies is None else round(sample.frequencies[events].sum())
