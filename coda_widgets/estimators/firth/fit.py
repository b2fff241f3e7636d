"""A logit at the maximum of Firth's penalised likelihood, with its tests and intervals."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import linalg

from ...arrays import Floats
from ...design.columns import Columns
from ...errors import CodaError
from ...inference import Estimates
from ...inference.methods import Method, Overfitted, Textbook
from ...inference.profile import Profile, Shape
from ..fit import Fit, starting_point
from ..fit_scores import FitScores
from ..likelihoods import Likelihood
from ..newton import NotConvergedError, Point, maximise
from .penalised import Penalised

MOST_PROFILED_PARAMETERS = 50
_MOST_AT_ONCE = 3_000  # estimates × parameters
_SLIGHT_WORK = 1_000_000  # rows × parameters²
# Under these cumulants of the score, Wald's limits are within about 1% of the profile's.
_SLIGHT_SKEWNESS, _SLIGHT_KURTOSIS = 0.03, 0.03
_ORDINARY_ROOT = 2.6  # of a 99% interval. Scheffé's have room to spare, and are slow to restart.
_FAR_FROM_PARABOLA = 1.1  # the reach of a limit, beside Wald's


@dataclass(frozen=True, eq=False)
class FirthFit(Fit):
    """Its `point` has the plain likelihood and information, at the `peak` of the penalised one."""

    peak: Point

    @classmethod
    def found(
        cls, likelihood: Likelihood, columns: Columns, inner: Fit | None, tick: Callable[[], None]
    ) -> Self:
        problem, start, _ = starting_point(likelihood, columns, inner)
        peak = Penalised(problem).maximum(start, np.eye(len(start)), tick)
        return cls(problem, problem.evaluate(peak.parameters), peak)

    def gain(self, inner: Self, tested: Floats) -> float:
        """The smaller model keeps this one's penalty (Heinze and Schemper 2002)."""
        if (key := f"gain {tested.tobytes().hex()}") not in self.cache:
            free = linalg.null_space(tested @ self.columns.to_features).astype(float)
            start = self.columns.project(inner.linear_predictor()) / len(self.columns)
            try:
                best = Penalised(self.problem).maximum(free @ (start @ free), free, lambda: None)
            except NotConvergedError:
                raise CodaError(
                    f"The penalised likelihood of '{self.sample.response_name}' has no clear "
                    "maximum without some of its terms. Merge parts, or use fewer covariates."
                ) from None
            self.cache[key] = 2 * max(self.peak.kernel - best.kernel, 0.0)
        return float(self.cache[key])

    @cached_property
    def scores(self) -> FitScores:
        return _Scores(self.problem, self.point, self.n_coefficients, expected=False)

    @property
    def inflation(self) -> float:
        """The penalty undoes overfitting."""
        return 1.0

    @cached_property
    def is_separated(self) -> bool:
        try:
            maximise(self.problem, self.point.parameters, lambda: None)
        except NotConvergedError:
            return True
        return False

    def is_near_separation(self, baseline: Self) -> bool:
        return Fit(self.problem, self.point).is_near_separation(baseline)

    @property
    def is_profiled(self) -> bool:
        return self.n_coefficients <= MOST_PROFILED_PARAMETERS

    def own_method(self, calibrated: bool) -> Method:
        if not self.is_profiled:
            return Textbook(self.reference)
        to_constraints = np.linalg.inv(self.information_root).astype(float)
        plain = Overfitted(self.reference, 1.0, 1.0)
        evaluate = Penalised(self.problem).evaluate
        return _PenalisedProfile(evaluate, self.peak, to_constraints, plain, self.is_parabola)

    def is_parabola(self, constraint: Floats) -> bool:
        """Whether profiling this combination would cost much and change next to nothing."""
        if len(self.columns) * self.n_coefficients**2 <= _SLIGHT_WORK:
            return False
        root, (weights, skewed) = self.information_root, self._cumulants
        moves = self.columns.times(root @ (constraint @ root))
        squares = moves * moves
        is_even = abs(skewed @ (squares * moves)) < _SLIGHT_SKEWNESS
        return bool(is_even and weights @ (squares * squares) < _SLIGHT_KURTOSIS)

    @cached_property
    def _cumulants(self) -> tuple[Floats, Floats]:
        """The second and third of each row's count of events."""
        weights = self.derivatives(slice(None))[1]
        return weights, -weights * np.tanh(self.linear_predictor() / 2)


@dataclass(frozen=True, eq=False)
class _PenalisedProfile(Profile):
    name = ""  # it is this estimator's textbook

    def _each(self, estimates: Estimates, side: Floats | int, wanted: str, given: Floats) -> Floats:
        """A long list, such as that of all pairs of many parts, gets Wald's."""
        if len(given) * len(self.to_constraints) > _MOST_AT_ONCE:
            return given
        return super()._each(estimates, side, wanted, given)

    def _higher(self, point: Shape, constraint: Floats, distance: float) -> Shape | None:
        """Far out, the penalty can make a second peak, where the whole predictor is steeper."""
        root = self._root_at(point)
        if distance < _FAR_FROM_PARABOLA * root or root > _ORDINARY_ROOT:
            return None
        along = np.linalg.solve(self.to_constraints.T @ self.to_constraints, constraint)
        for steepness in (1, 2, 4):
            steeper = steepness * self.peak.parameters
            start = self.evaluate(steeper + along * (constraint @ (point.parameters - steeper)))
            if np.isfinite(start.kernel):
                other = self._best(start, constraint, distance)[0]
                if other.kernel > point.kernel + 1e-3:
                    return other
        return None


class _Scores(FitScores):
    def kurtosis(self, which: Any) -> Floats:
        """No more than at the overall share of events.

        Otherwise rows that are predicted well would leave a second opinion no degrees of freedom.
        """
        likelihood = self.problem.likelihood
        eta = np.full(len(likelihood.y[which]), likelihood.start()[0])
        return np.clip(1 / likelihood.count_variance(which, eta) - 6, 0, super().kurtosis(which))
