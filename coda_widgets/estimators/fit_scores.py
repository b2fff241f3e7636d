"""A maximised likelihood, row by row, in the form that inference reads."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, inverse_root, scattered
from .likelihoods import Derivatives
from .newton import Point, Problem

_ROWS_FOR_AVERAGES = 200  # for each parameter
_MOST_ROWS_FOR_AVERAGES = 5_000


class Averages(NamedTuple):
    curvature: float  # of a row
    leverage: float  # weighted by the rows' curvature


@dataclass(frozen=True, eq=False)
class FitScores:
    """The `Scores` of a fit's first `size` parameters, under its expected or observed curvature."""

    problem: Problem
    point: Point
    size: int
    expected: bool

    def __len__(self) -> int:
        return len(self.problem.columns)

    @cached_property
    def root(self) -> Floats:
        point = self.point
        if self.expected and not self.problem.likelihood.canonical:
            point = self.problem.evaluate(point.parameters, expected=True)
        return inverse_root(point.curvature[: self.size, : self.size])

    @property
    def clusters(self) -> Ints | None:
        return self.problem.likelihood.sample.clusters

    @property
    def frequencies(self) -> Floats | None:
        return self.problem.likelihood.sample.frequencies

    @property
    def survey_weights(self) -> Floats | None:
        return self.problem.likelihood.sample.survey_weights

    def columns(self, which: Any) -> Floats:
        if self.problem.has_unit_curvature:
            return self.problem.columns.matrix(which)
        return self._columns(which, self._terms(which))

    def rows(self, which: Any) -> tuple[Floats, Floats]:
        terms = self._terms(which)
        scores = self.problem.columns.scaled(terms.score, which)
        if self._has_thresholds:
            scores = np.hstack([scores, np.asarray(terms.extra_score)])
        return self._columns(which, terms), scores

    def kurtosis(self, which: Any) -> Floats:
        likelihood = self.problem.likelihood
        if likelihood.has_dispersion:
            return np.zeros(len(likelihood.y[which]))
        eta = self.problem.predictor(self.point.parameters, which)
        return np.maximum(1 / np.maximum(likelihood.count_variance(which, eta), 1e-30) - 6, 0)

    @cached_property
    def averages(self) -> Averages:
        which: Any = slice(None)
        enough = min(_ROWS_FOR_AVERAGES * (self.size + 2), _MOST_ROWS_FOR_AVERAGES)
        if len(self) > max(4 * enough, 2 * _MOST_ROWS_FOR_AVERAGES):
            which = scattered(len(self), enough)
        terms = self._terms(which)
        leverage = np.square(self._columns(which, terms) @ self.root).sum(axis=1)
        if self.frequencies is not None:
            leverage /= self.frequencies[which]
        weights = terms.curvature + 1e-300
        return Averages(float(weights.mean()), float(np.average(leverage, weights=weights)))

    def _terms(self, which: Any) -> Derivatives:
        return self.problem.terms(self.point.parameters, which, expected=self.expected)

    @property
    def _has_thresholds(self) -> bool:
        return self.size > self.problem.columns.width

    def _columns(self, which: Any, terms: Derivatives) -> Floats:
        root = np.sqrt(terms.curvature)
        columns = self.problem.columns.scaled(root, which)
        if not self._has_thresholds:
            return columns
        # Of a row's curvature in the thresholds, the share that moves with its linear predictor.
        return np.hstack([columns, terms.cross / np.maximum(root, 1e-6)[:, None]])
