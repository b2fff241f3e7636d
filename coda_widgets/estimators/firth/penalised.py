"""A logit's log-likelihood plus half the log of its information's determinant, and its maximum."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from ...arrays import Floats
from ..likelihoods import NO_EXTRAS
from ..newton import MAX_ITERATIONS, NotConvergedError, Point, Problem

_MOST_HALVINGS = 40
_LONGEST_STEP = 5.0
_SETTLED, _NEARLY = 1e-9, 1e-5  # steps, in standard errors
_SLIGHT_WORK = 1_000_000
_SLIGHT_LEVERAGE = 0.2
_ROUGH_STEPS = 20  # a rough curvature needs no more, unless the outcomes are separated
_SAFE_FOR_CHOLESKY, _SINGULAR = 1e-3, 1e-8  # the least pivot, beside the largest
_FLATTEST = 0.02  # a curvature, beside the information


@dataclass(frozen=True, eq=False)
class Penalised:
    """The penalised likelihood of a logit `problem`."""

    problem: Problem

    def evaluate(self, parameters: Floats, *, exactly: bool = False) -> Point:
        """Its curvature is positive definite, and rough unless the exact one is worth its cost."""
        matrix, likelihood = self._matrix, self.problem.likelihood
        eta = matrix @ parameters
        plain = likelihood.derivatives(slice(None), eta, NO_EXTRAS)
        information = (matrix.T * plain.curvature) @ matrix
        triangle, failed = lapack.dpotrf(information, lower=True)
        pivots = triangle.diagonal()
        if failed or pivots.min() < _SAFE_FOR_CHOLESKY * pivots.max():
            weighted = matrix * np.sqrt(plain.curvature)[:, None]
            triangle = np.transpose(np.linalg.qr(weighted, mode="r"))
            pivots = np.abs(triangle.diagonal())
        # So far out that the rows' weights vanish.
        if not pivots.min() > _SINGULAR * max(pivots.max(), 1e-2):
            return Point(parameters, -np.inf, plain.score @ matrix, information)
        whitened = matrix @ lapack.dtrtri(triangle, lower=True)[0].T
        leverages = plain.curvature * np.einsum("ij,ij->i", whitened, whitened)
        skew = -np.tanh(eta / 2)  # one minus twice the probability
        variance, (rows, size) = (1 - skew * skew) / 4, matrix.shape
        is_quick = rows * size * min(rows, size**2) <= _SLIGHT_WORK
        if exactly or (is_quick and leverages.max() > _SLIGHT_LEVERAGE):
            direct = (whitened.T * (leverages * (1 - 6 * variance))) @ whitened
            bend = np.eye(size) + (_turning(whitened, plain.curvature * skew) - direct) / 2
            spreads, axes = np.linalg.eigh(bend)
            half = triangle @ axes * np.sqrt(np.maximum(np.abs(spreads), _FLATTEST))
            curvature = half @ half.T
        else:
            curvature = information + (matrix.T * (leverages * variance)) @ matrix
        kernel = plain.kernel + float(np.log(pivots).sum())
        return Point(parameters, kernel, (plain.score + leverages * skew / 2) @ matrix, curvature)

    @cached_property
    def _matrix(self) -> Floats:
        return self.problem.columns.matrix()

    def maximum(self, start: Floats, free: Floats, tick: Callable[[], None]) -> Point:
        """The highest point that `start` reaches along the orthonormal columns of `free`."""
        if not np.isfinite((point := self.evaluate(start)).kernel):
            point = self.evaluate(0 * start)
        for count in range(MAX_ITERATIONS):
            tick()
            step = free @ np.linalg.solve(free.T @ point.curvature @ free, point.gradient @ free)
            # If rounding keeps it from settling, less will do.
            if step @ point.gradient < (_SETTLED if count < 2 * _ROUGH_STEPS else _NEARLY) ** 2:
                return point
            point = self._advance(point, step, exactly=count >= _ROUGH_STEPS)
        raise NotConvergedError

    def _advance(self, point: Point, step: Floats, exactly: bool) -> Point:
        longest = max(_LONGEST_STEP, np.abs(point.parameters).max())
        step = step * min(1, longest / np.abs(step).max())
        for _ in range(_MOST_HALVINGS):
            trial = self.evaluate(point.parameters + step, exactly=exactly)
            rise = step @ point.gradient
            # Near the top the gain is lost in rounding, but an overshoot still shows in the slope.
            has_gained = trial.kernel > point.kernel + rise / 4
            if has_gained or (rise < 1e-4 and step @ trial.gradient > -rise / 2):
                return trial
            step = step / 2
        raise NotConvergedError


def _turning(whitened: Floats, slopes: Floats) -> Floats:
    """The inner products of the information's derivatives, given those of the rows' weights."""
    rows, size = whitened.shape
    moving = whitened * slopes[:, None]
    if rows < size**2:
        pairs = (
            (whitened[start : start + size] @ whitened.T) ** 2 for start in range(0, rows, size)
        )
        return moving.T @ np.vstack([block @ moving for block in pairs])
    layers = ((whitened.T * column) @ moving for column in whitened.T)
    return sum((layer.T @ layer for layer in layers), np.zeros((size, size)))
