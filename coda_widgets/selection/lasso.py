"""The lasso on log parts whose weights add up to zero (Lin, Shi, Feng and Li 2014).

It minimises  loss(η) / rows + penalty × Σ|weight|,  where η = intercept + fixed·γ + logs·weights.
Each penalty starts from the solution of the last, and takes Newton steps on the few parts that are
in the model or close to it. One product with all parts then checks that no other belongs there.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from .losses import Loss
from .quadratic import minimum, multiplier

EXACT = 1e-9  # how far a slope may be from its optimum, as a share of the penalty
_STEPS, _SHORT_STEPS, _SHORT_STEP = 50, 36, 0.04  # the last in powers of ten
_MOST_NEWTON_STEPS = 100
_MOST_HALVINGS = 40
_FEWEST_CANDIDATES = 20
_ROUNDING = 1e-12


class StalledError(ArithmeticError):
    """Newton's method did not reach the minimum."""


@dataclass(frozen=True, eq=False)
class Path:
    """The solutions at falling penalties. `weights` is steps × parts; `fixed` steps × columns."""

    penalties: Floats
    weights: Floats
    fixed: Floats
    intercepts: Floats

    def __len__(self) -> int:
        return len(self.penalties)

    @cached_property
    def sizes(self) -> Ints:
        """The number of parts in each step."""
        return np.count_nonzero(self.weights, axis=1)

    def __getitem__(self, steps: slice) -> "Path":
        return Path(
            self.penalties[steps], self.weights[steps], self.fixed[steps], self.intercepts[steps]
        )

    def linear_predictor(self, logs: Floats, fixed: Floats | None = None) -> Floats:
        """Steps × rows, without any offset."""
        used = self.weights.any(axis=0)
        eta = self.weights[:, used] @ logs[:, used].T + self.intercepts[:, None]
        return eta if fixed is None else eta + self.fixed @ fixed.T


class Lasso:
    """`logs` is rows × parts. The columns of `fixed` are not penalised, and hold no constant."""

    def __init__(self, logs: Floats, loss: Loss, fixed: Floats | None = None) -> None:
        rows, self._parts = logs.shape
        fixed = np.empty((rows, 0)) if fixed is None else fixed
        self._loss, self._rows = loss, rows
        # The solver's columns: a constant, an orthogonal basis of `fixed`, then the parts less
        # all that these explain. That changes no weight, and keeps each system well conditioned.
        self._centre, self._to_basis = fixed.mean(axis=0), _orthogonalising(fixed)
        basis = np.vstack([np.ones(rows), ((fixed - self._centre) @ self._to_basis).T])
        columns = np.empty((len(basis) + self._parts, rows))
        columns[: len(basis)] = basis
        ratios = np.subtract(logs.T, logs.mean(axis=1), out=columns[len(basis) :])
        self._explained = ratios @ basis.T / rows
        ratios -= self._explained @ basis
        self._columns = columns if loss.has_intercept else columns[1:]
        self._free = len(self._columns) - self._parts

        self._values = np.zeros(len(self._columns))
        self._values[0] = loss.intercept()
        self._eta = self._values[0] * self._columns[0]
        self._terms = loss.at(self._eta)
        self._scale = float(np.sqrt(np.mean(self._terms.gradient**2)))
        self._descend(np.arange(self._free), 0.0, 1e-3 * EXACT * self._scale)
        self._slopes = self._columns @ self._terms.gradient / rows
        self._penalty = self.largest_penalty = float(np.ptp(self._slopes[self._free :])) / 2

    def penalties(self) -> Floats:
        """From the smallest at which no part is chosen; closest together where parts are few."""
        if self.largest_penalty <= 10 * EXACT * self._scale:
            return np.array([np.inf])  # nothing is left for the parts to explain
        falls = [0, _SHORT_STEPS * _SHORT_STEP, 2 if self._parts >= self._rows else 3]
        powers = np.interp(range(_STEPS), [0, _SHORT_STEPS, _STEPS - 1], falls)
        return self.largest_penalty / 10**powers

    def path(
        self, penalties: Floats | None = None, most: int | None = None, tolerance: float = EXACT
    ) -> Path:
        """The solutions at falling `penalties`, once for each `Lasso`.

        The path ends early at the first step with more than `most` parts, or before one that has
        no finite solution.
        """
        penalties = self.penalties() if penalties is None else penalties
        values = np.array([*self._solutions(penalties, most or self._parts, tolerance)])
        if not len(values):
            raise StalledError
        weights, on_basis = values[:, self._free :], values[:, : self._free]
        if not self._loss.has_intercept:
            on_basis = np.column_stack([np.zeros(len(values)), on_basis])
        on_basis = on_basis - weights @ self._explained
        fixed = on_basis[:, 1:] @ self._to_basis.T
        return Path(penalties[: len(values)], weights, fixed, on_basis[:, 0] - fixed @ self._centre)

    def _solutions(self, penalties: Floats, most: int, tolerance: float) -> Iterator[Floats]:
        with suppress(StalledError):
            for penalty in penalties.tolist():
                if penalty < self._penalty:
                    self._solve(penalty, tolerance * penalty)
                yield self._values.copy()
                if np.count_nonzero(self._values[self._free :]) > most:
                    return

    def _solve(self, penalty: float, tolerance: float) -> None:
        free, weights = self._free, self._values[self._free :]
        is_working = self._values != 0
        is_working[:free] = True
        # A slope seldom changes faster than the penalty (Tibshirani et al. 2012).
        near = max(2 * penalty - self._penalty, 0.0)
        pull = self._pull(self._penalty)
        while True:
            candidates = ((pull >= near) & ~is_working[free:]).nonzero()[0]
            room = max(int(np.count_nonzero(weights)), _FEWEST_CANDIDATES)
            if len(candidates) > room:
                candidates = candidates[np.argpartition(pull[candidates], -room)[-room:]]
            is_working[free + candidates] = True
            self._descend(is_working.nonzero()[0], penalty, tolerance)
            self._slopes = self._columns @ self._terms.gradient / self._rows
            pull, near = self._pull(penalty), penalty + tolerance
            if pull.max(where=~is_working[free:], initial=0) < near:
                self._penalty = penalty
                return

    def _pull(self, penalty: float) -> Floats:
        """How strongly each part's weight wants to move. At a minimum, none beats the penalty."""
        slopes = self._slopes[self._free :]
        return np.abs(slopes - multiplier(slopes, self._values[self._free :], penalty))

    @np.errstate(all="ignore")  # a step that overflows is halved, or ends in StalledError
    def _descend(self, working: Ints, penalty: float, tolerance: float) -> None:
        """Newton's method on some columns, until their slopes are within `tolerance`."""
        columns, values, free = self._columns.take(working, 0), self._values[working], self._free
        for _ in range(_MOST_NEWTON_STEPS):
            slopes = columns @ self._terms.gradient / self._rows
            if _distance(slopes, values, free, penalty) <= tolerance:
                break
            curvature = self._terms.information(columns.T) / self._rows
            try:
                target = minimum(curvature, slopes, values, free, penalty)
            except np.linalg.LinAlgError:
                raise StalledError from None
            before, values = self._eta, self._step_towards(target, values, columns, penalty)
            if np.abs(self._eta - before).max() <= _ROUNDING * np.abs(before).max():
                break
        else:
            raise StalledError
        self._values[working] = values

    def _step_towards(
        self, target: Floats, values: Floats, columns: Floats, penalty: float
    ) -> Floats:
        """The first of the whole step, half of it, and so on, that does not go uphill."""
        price, free = penalty * self._rows, self._free
        objective = price * np.abs(values[free:]).sum() - self._terms.loglik
        for _ in range(_MOST_HALVINGS):
            eta = target @ columns
            terms = self._loss.at(eta)
            rise = price * np.abs(target[free:]).sum() - terms.loglik - objective
            if rise <= 1e-10 * abs(objective) and np.isfinite(rise):
                self._eta, self._terms = eta, terms
                return target
            target = (target + values) / 2
        raise StalledError


def _distance(slopes: Floats, values: Floats, free: int, penalty: float) -> float:
    """The most by which any condition of a minimum fails."""
    off = np.abs(slopes)
    if len(weights := values[free:]):
        pull = slopes[free:] - multiplier(slopes[free:], weights, penalty)
        off[free:] = np.abs(pull - penalty * np.sign(weights)) - penalty * (weights == 0)
    return float(off.max(initial=0))


def _orthogonalising(fixed: Floats) -> Floats:
    """What turns the centred columns into uncorrelated ones of variance 1, less any idle ones."""
    spread = fixed.std(axis=0)
    spread[spread <= _ROUNDING * np.abs(fixed).max(axis=0)] = np.inf
    scaled = (fixed - fixed.mean(axis=0)) / spread / np.sqrt(len(fixed))
    _, lengths, directions = np.linalg.svd(scaled, full_matrices=False)
    kept = lengths > 1e-7
    return directions[kept].T / lengths[kept] / spread[:, None]
