"""The compositions that count as within the data: averages of enough of its rows.

This is the zonoid trimmed region of the log parts. It is convex, lies inside the rows' convex hull,
and no single row can stretch it far.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

Objective = Callable[[Floats], Floats]  # a value for each row of log parts

_STEP = 1e-4
_MOST_CORNERS = 60
_SETTLED = 1e-7  # of the objective's range over the rows


@dataclass(frozen=True, eq=False)
class TrimmedRegion:
    """The weighted means of `rows` in which no row's weight is above its entry in `caps`."""

    rows: Floats
    caps: Floats

    @classmethod
    def of(cls, rows: Floats, weights: Floats, share: float) -> "TrimmedRegion":
        """Each mean draws on at least this share of the rows' whole weight."""
        return cls(rows, weights / weights.sum() / share)

    def furthest(self, directions: Floats) -> Floats:
        """For each direction, the mean of the rows that lie furthest along it."""
        found = np.empty(directions.shape)
        needed = 1 + int(np.searchsorted(np.cumsum(np.sort(self.caps)), 1))
        for position, direction in enumerate(directions):
            found[position] = self.mean_of_least(-(self.rows @ direction), needed)
        return found

    def mean_of_least(self, scores: Floats, needed: int | None = None) -> Floats:
        """Of the rows with the least scores. No more than `needed` rows can fill a mean."""
        first = np.arange(len(scores))
        if needed is not None and needed < len(scores):
            first = np.argpartition(scores, needed)[:needed]
        first = first[np.argsort(scores[first], kind="stable")]
        weights = np.diff(np.minimum(np.cumsum(self.caps[first]), 1), prepend=0)
        return weights @ self.rows[first]

    def minimum(self, objective: Objective, start: Floats, scale: float) -> Floats:
        """A local minimum, by simplicial decomposition: the best mixture of ever more corners."""
        corners, weights = start[None], np.ones(1)
        for _ in range(_MOST_CORNERS):
            here = weights @ corners
            slope = gradient(objective, here) / scale
            corner = self.furthest(-slope[None])
            if slope @ (here - corner[0]) <= _SETTLED:
                break
            used = weights > 1e-12
            corners = np.vstack([corners[used], corner])
            weights = _best_mixture(objective, corners, np.append(weights[used], 0), scale)
        return weights @ corners


def gradient(objective: Objective, point: Floats) -> Floats:
    steps = _STEP * np.eye(len(point))
    ahead, behind = np.split(objective(point + np.vstack([steps, -steps])), 2)
    return (ahead - behind) / (2 * _STEP)


def _best_mixture(objective: Objective, corners: Floats, weights: Floats, scale: float) -> Floats:
    from scipy.optimize import LinearConstraint, minimize

    found = minimize(
        lambda mixture: objective((mixture @ corners)[None])[0] / scale,
        weights,
        jac=lambda mixture: (corners - corners[0]) @ gradient(objective, mixture @ corners) / scale,
        method="SLSQP",
        bounds=[(0, 1)] * len(corners),
        constraints=LinearConstraint(np.ones(len(corners)), 1, 1),
        options={"ftol": 1e-14},
    )
    mixture = np.maximum(found.x, 0)
    return mixture / mixture.sum()
