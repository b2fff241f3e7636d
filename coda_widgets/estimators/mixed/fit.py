"""What linear and generalised mixed models have in common."""

from abc import abstractmethod
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...data.sample import Sample
from ...design.columns import Columns
from ...inference import Estimates
from ...inference.methods import Method
from ...inference.units import Units
from ..fit import Fit
from ..fitted import Fitted
from ..newton import Problem
from .few_groups import FewGroups
from .working import GroupScores

_GROUPS_PER_COEFFICIENT = 16


class MixedFit(Fitted):
    """Its linear predictor is that of a typical group, whose intercept is zero."""

    problem: Problem

    @property
    @abstractmethod
    def coefficients(self) -> Floats:
        """Of the `columns`."""

    @property
    @abstractmethod
    def scores(self) -> GroupScores: ...

    @property
    @abstractmethod
    def intercepts(self) -> Floats:
        """The likeliest of each group."""

    @property
    @abstractmethod
    def few_groups(self) -> FewGroups:
        """What holds the stated level, if the model is right."""

    @property
    @abstractmethod
    def textbook(self) -> Method:
        """What R gives."""

    @property
    def sample(self) -> Sample:
        return self.problem.likelihood.sample

    @property
    def columns(self) -> Columns:
        return self.problem.columns

    @property
    def y(self) -> Floats:
        return self.problem.likelihood.y

    @property
    def n_coefficients(self) -> int:
        return self.columns.width

    @property
    def clusters(self) -> Ints:
        """The independent units."""
        sample = self.sample
        return sample.grouping.codes if sample.clusters is None else sample.clusters

    @property
    def group_sd(self) -> float:
        return float(np.sqrt(self.scores.ratio * self.dispersion))

    @property
    def intercept_errors(self) -> Floats:
        """Their standard deviations given the rows, as if the other estimates were exact."""
        return self.group_sd * np.sqrt(1 - self.scores.shrinkage)

    @cached_property
    def given_intercepts(self) -> Fit:
        return self.given(self.intercepts)

    def given(self, intercepts: Floats) -> Fit:
        """The plain model with these coefficients, and each group's intercept in its offset."""
        offset, likelihood = intercepts[self.sample.grouping.codes], copy(self.problem.likelihood)
        if self.sample.offset is not None:
            offset += self.sample.offset
        likelihood.sample = replace(self.sample, offset=offset)
        problem = Problem(likelihood, self.columns)
        return Fit(problem, problem.evaluate(self.coefficients))

    @cached_property
    def _units(self) -> Units:
        """Of very many groups for each coefficient, a sample tells the leverages well enough."""
        most = _GROUPS_PER_COEFFICIENT * max(self.n_coefficients, 5)
        are_many = len(self.tally.weight) > 4 * most
        return Units.of(self.scores, self.tally, most if are_many else None)

    def own_method(self, calibrated: bool) -> Method:
        if not calibrated:
            return self.textbook
        return self.textbook if self.few_groups.agrees_with(self.textbook) else self.few_groups

    def linear_predictor(self) -> Floats:
        eta, offset = self.columns.times(self.coefficients), self.sample.offset
        return eta if offset is None else eta + offset

    def derivatives(self, rows: Any) -> tuple[Floats, Floats]:
        return self.given_intercepts.derivatives(rows)

    def deletions(self, rows: Any) -> tuple[Floats, Floats]:
        return self.scores.deletions(rows)

    def over_features(self, root: Floats) -> Estimates:
        return Estimates(self.coefficients, root).combine(self.columns.to_features)

    def tested(self, weights: Floats) -> Estimates:
        """What `weights` reads off the design, for a dispersion of 1."""
        return self.over_features(self.information_root).combine(weights)
