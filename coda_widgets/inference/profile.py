"""Intervals from the profile likelihood, for a fit whose likelihood is far from a parabola."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ..arrays import Floats
from .estimates import Estimates
from .methods import Assessment, Overfitted

_MOST_STEPS = 60
_MOST_REMEMBERED = 2_000


class Shape(Protocol):
    """A log-likelihood at some parameters."""

    @property
    def parameters(self) -> Floats: ...

    @property
    def kernel(self) -> float: ...

    @property
    def gradient(self) -> Floats: ...

    @property
    def curvature(self) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Profile:
    """`to_constraints` turns the root of an estimate into its weights on the parameters."""

    evaluate: Callable[[Floats], Shape]
    peak: Shape
    to_constraints: Floats
    overfitted: Overfitted
    # Whether the profile along a constraint is so near a parabola that it need not be traced.
    is_parabola: Callable[[Floats], bool] = lambda constraint: False
    name = "profile likelihood"
    # An edit of the partition leaves most balances as they were.
    _known: dict[tuple[bytes, str, float], float] = field(default_factory=dict)

    def assess(self, estimates: Estimates, confidence: float, dimensions: int = 0) -> Assessment:
        reference, statistic = self.overfitted.reference, self.signed_roots(estimates)
        statistic /= np.sqrt(self.overfitted.inflation)
        if dimensions:
            p_value = reference.joint_p_value(statistic**2, dimensions)
            critical = reference.scheffe(confidence, dimensions)
        else:
            p_value, critical = reference.p_value(statistic), reference.critical(confidence)
        reach = float(critical * np.sqrt(self.overfitted.inflation))
        low, high = (
            self._each(estimates, side, "reach", np.full(len(p_value), reach)) for side in (-1, 1)
        )
        values, errors = estimates.values, estimates.std_error
        found = Assessment(p_value, values - low * errors, values + high * errors)
        return self.overfitted.drawn_in(found)

    def signed_roots(self, estimates: Estimates) -> Floats:
        """The root of the likelihood ratio for each estimate being zero, with its sign."""
        sign = np.sign(estimates.values)
        distances = np.abs(estimates.values) / np.maximum(estimates.std_error, 1e-300)
        return sign * self._each(estimates, -sign[:, None], "root", distances)

    def margin(self, estimates: Estimates, confidence: float) -> Floats:
        return self.overfitted.margin(estimates, confidence)

    def _each(self, estimates: Estimates, side: Floats | int, wanted: str, given: Floats) -> Floats:
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        unsigned = estimates.root / np.maximum(estimates.std_error, 1e-300)[:, None]
        directions, find = side * unsigned, self._reach if wanted == "reach" else self._root
        found = np.zeros(len(given))
        for row in np.flatnonzero(directions.any(axis=1)):
            key = _as_key(directions[row]), wanted, round(given[row], 9)
            if self._is_parabola(unsigned[row]):
                self._known[key] = given[row]
            elif key not in self._known:
                self._known[key] = find(directions[row] @ self.to_constraints, given[row])
            found[row] = self._known[key]
        return found

    def _is_parabola(self, direction: Floats) -> bool:
        if (key := (_as_key(direction), "parabola", 0.0)) not in self._known:
            self._known[key] = self.is_parabola(direction @ self.to_constraints)
        return bool(self._known[key])

    def _root(self, constraint: Floats, distance: float) -> float:
        """The likelihood ratio's root, this many standard errors from the peak."""
        return self._root_at(self._best(self.peak, constraint, distance)[0])

    def _reach(self, constraint: Floats, root: float) -> float:
        """How many standard errors from the peak the likelihood ratio has this root."""
        point, near, far, distance = self.peak, 0.0, np.inf, 0.7 * root
        for _ in range(_MOST_STEPS):
            point, slope = self._best(point, constraint, distance)
            here = self._root_at(point)
            near, far = (distance, far) if here < root else (near, distance)
            guess = distance + (root - here) * here / max(-slope, 1e-300)
            if abs(here - root) < 1e-4:
                if (higher := self._higher(point, constraint, distance)) is None:
                    return guess
                point, near, far = higher, distance, np.inf
                continue
            is_inside = near < guess < min(far, 3 * distance)
            distance = guess if is_inside else min((near + far) / 2, 3 * distance)
        return far

    def _higher(self, point: Shape, constraint: Floats, distance: float) -> Shape | None:
        """A better maximum at this distance. A concave likelihood has only one."""
        return None

    def _root_at(self, point: Shape) -> float:
        return float(np.sqrt(2 * max(self.peak.kernel - point.kernel, 0)))

    def _best(self, point: Shape, constraint: Floats, distance: float) -> tuple[Shape, float]:
        """The maximum at this distance from the peak, and the profile's slope there."""
        target, pull = constraint @ self.peak.parameters + distance, 0.0
        for _ in range(_MOST_STEPS):
            sides = np.column_stack([point.gradient, constraint])
            ridge = 1e-12 * np.trace(point.curvature) * np.eye(len(constraint))
            uphill, along = np.linalg.solve(point.curvature + ridge, sides).T
            gap = target - constraint @ point.parameters
            pull = (gap - constraint @ uphill) / (constraint @ along)
            step = uphill + pull * along
            rise, bend = step @ point.gradient, step @ point.curvature @ step / 2
            if bend < 1e-9:
                break
            point = self._advance(point, step, rise, bend)
        return point, -pull

    def _advance(self, point: Shape, step: Floats, rise: float, bend: float) -> Shape:
        """As much of the step as does nearly what the parabola promises."""
        for share in 0.5 ** np.arange(40):
            trial = self.evaluate(point.parameters + share * step)
            promised = share * rise - share**2 * bend
            if trial.kernel - point.kernel >= promised - 0.75 * abs(promised) - 1e-9:
                return trial
        return point


def _as_key(direction: Floats) -> bytes:
    return (direction.round(9) + 0).tobytes()
