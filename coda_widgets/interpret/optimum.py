"""The best composition within the data, and those that the data cannot tell from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from ..arrays import Floats, Mask, row_blocks, scattered
from ..errors import CodaError
from ..geometry.totals import log_sum
from ..inference import Estimates
from ..inference.profile import Profile
from ..inference.verdicts import Inference
from ..models.regression import Regression
from .moves import effects_of_moves
from .outcome import Outcome
from .start import Start
from .substitutions import searched_moves
from .trimmed import TrimmedRegion, gradient

GOALS = {"min": "lowest", "max": "highest"}
SHARE = 0.05
MOST_ROWS = 10_000
_FEWEST_ROWS = 3  # in a mean, however small the table
_STARTS = 4
_DRAWS = 100
_TESTED_AT_ONCE = 128
_MOST_CHALLENGERS = 300
_HALVINGS = 8
_FIRST_STEP = 1e-4  # of the way to the best composition


@dataclass(frozen=True, eq=False)
class OptimumSearch:
    """For the composition in focus, with all else held as in `start`. Points are log parts."""

    outcome: Outcome
    start: Start
    goal: str
    share: float

    @classmethod
    def of(
        cls, result: Regression, goal: Any, share: Any = SHARE, start: Any = None, level: Any = None
    ) -> "OptimumSearch":
        if not isinstance(goal, str) or goal not in GOALS:
            raise CodaError(f"There is no goal {goal!r:.40}. Use 'min' or 'max'.")
        if not isinstance(share, Real) or not 0 < float(share) < 1:
            raise CodaError(
                f"share={share!r:.40} is not valid. Give a number between 0 and 1, such as 0.05."
            )
        result = result.of(result.focus)
        return cls(Outcome.of(result, level), Start.of(result, start), goal, float(share))

    @property
    def result(self) -> Regression:
        return self.outcome.result

    @cached_property
    def domain(self) -> TrimmedRegion:
        """Of the rows used or, with a moderating category, of those in the start's group."""
        sample, moderator = self.result.sample, self.result.moderator
        weights = sample.case_weights_or_ones
        counts = weights > 0
        if moderator and moderator.coding.levels:
            own = self.start.inputs.covariates[moderator.name].values[0]
            counts &= moderator.coding.values == own
        rows = np.flatnonzero(counts)
        rows = rows[scattered(len(rows), MOST_ROWS)]
        log_parts = self.sized(self.start.like_rows(rows))
        cases = len(rows) if sample.frequencies is None else sample.frequencies[rows].sum()
        share = min(max(self.share, _FEWEST_ROWS / cases), 1)
        return TrimmedRegion.of(log_parts, weights[rows], share)

    def sized(self, points: Floats) -> Floats:
        """A model without a total sees only shares, which are given at the start's size."""
        if self.result.total.kind != "none":
            return points
        return points + (log_sum(self.start.log_parts[None]) - log_sum(points))[:, None]

    def _columns(self, points: Floats) -> Floats:
        return self.start.matrix(self.sized(points))[1:]

    @cached_property
    def _costs(self) -> Floats:
        """The coefficients, turned so that less is better. Every link is increasing."""
        values = self.result.main.estimates.values[: self.result.design.width]
        return values if self.goal == "min" else -values

    def cost(self, points: Floats) -> Floats:
        blocks = row_blocks(len(points), self.result.design.width)
        return np.concatenate([self._columns(points[rows]) @ self._costs for rows in blocks])

    @cached_property
    def _corners(self) -> Floats:
        """Points all round the domain's edge: each part's extremes, and those of random ratios."""
        random = np.random.default_rng(0).standard_normal((_DRAWS, self._whitening.shape[1]))
        directions = np.vstack([self._part_directions, random @ self._whitening.T])
        return self.domain.furthest(directions)

    @property
    def _whitening(self) -> Floats:
        return self.start.extent.whitening

    @cached_property
    def _part_directions(self) -> Floats:
        """Those in which each part's amount rises, and then those in which it falls."""
        rising = np.eye(len(self.result.parts))
        if self.result.total.kind == "none":
            rising -= self.start.amounts / self.start.amounts.sum()
        return np.vstack([rising, -rising])

    @cached_property
    def centre(self) -> Floats:
        return self.sized(np.average(self.domain.rows, 0, self.domain.caps)[None])[0]

    @cached_property
    def best(self) -> Floats:
        costs, corners = self.cost(self.domain.rows), self._corners
        scale = float(np.ptp(costs)) or 1.0
        # A curved surface can have several dips along the edge.
        starts = [self.centre, self.domain.mean_of_least(costs)]
        starts += list(corners[np.argsort(self.cost(corners))[:_STARTS]])
        dips = [self.domain.minimum(self.cost, start, scale) for start in starts]
        found = self._drawn_within(np.vstack([dips, corners]))
        return found[np.argmin(self.cost(found))]

    def _drawn_within(self, points: Floats) -> Floats:
        """Closing a mean of logs can lift a steady part past its range. Such a point gives way."""
        extent, rows = self.start.extent, self.domain.rows
        points = self.sized(points)
        if (beyond := extent.outside(points)).any():
            distances = np.linalg.norm((rows - self.centre) @ self._whitening, axis=1)
            inner = rows[distances.argmin()]
            rays = points[beyond] - inner
            reached = np.zeros((len(rays), 1))
            for step in 0.5 ** np.arange(1, _HALVINGS + 1):
                reached[~extent.outside(self.sized(inner + (reached + step) * rays))] += step
            points[beyond] = self.sized(inner + reached * rays)
        return points

    @cached_property
    def is_at_edge(self) -> bool:
        """Whether the fitted surface goes on improving beyond the best composition."""
        further = self.best + 1e-2 * (self.best - self.centre)
        here, beyond = self.cost(np.vstack([self.best, further]))
        return bool(beyond < here)

    # Which compositions are as good.

    @cached_property
    def _dimensions(self) -> tuple[int, int]:
        """Of the space of all differences between points, and of that of the slopes at one."""
        result = self.result
        free = len(result.factors) - 2 + len(result.parts) + result.nested.dropped_parts
        # A covariate made from the parts adds dimensions, which only the columns show.
        changes = self._columns(self._corners) - self._columns(self.centre[None])
        moving = np.ptp(changes, axis=0) > 1e-9
        rank = np.linalg.matrix_rank(changes[:, moving] / np.ptp(changes[:, moving], axis=0), 1e-7)
        return max(searched_moves(result), int(rank)), free

    @cached_property
    def _inference(self) -> Inference:
        """Profiling each of thousands of points would take minutes."""
        nested = self.result.nested
        inference = nested.calibration(nested.main_name).inference
        if isinstance(inference.method, Profile):
            return replace(inference, method=inference.method.overfitted)
        return inference

    def _is_clear_fall(self, changes: Floats, dimensions: int, level: float) -> Mask:
        """Whether the cost falls with each change of the columns, had it been picked from all."""
        main = self.result.main
        estimates = main.estimates.combine(changes)
        # No correction makes a fall clear that is not even one standard error deep.
        falls = changes @ self._costs < -estimates.std_error
        if falls.any():
            found = self._inference.columns(estimates[falls], main.confidence, dimensions)
            is_doubted = (found["p_robust_scheffe"] >= level) & self.result.nested.errors.calibrated
            falls[falls] = (found["p_scheffe"] < level) & ~is_doubted
        return falls

    def is_as_good(self, points: Floats) -> Mask:
        """Whether no composition within the data is found to be clearly better than each point.

        From the true optimum no change is an improvement, so Scheffé's bound keeps it in. On a
        curved surface a first step is the sharper test nearby, and the two share the error rate.
        """
        found = np.empty(len(points), dtype=bool)
        for first in range(0, len(points), _TESTED_AT_ONCE):
            block = slice(first, first + _TESTED_AT_ONCE)
            found[block] = ~self._is_beaten(points[block]) | self._is_best(points[block])
        return found

    def _is_beaten(self, points: Floats) -> Mask:
        differences, slopes = self._dimensions
        level = 1 - self.result.spec.confidence
        columns = self._columns(points)
        rivals = self._strongest_challengers(columns)
        changes = self._columns(rivals) - columns
        if differences == slopes:
            return self._is_clear_fall(changes, differences, level)
        is_beaten = self._is_clear_fall(changes, differences, level / 2)
        for goal in (rivals, self.best):
            steps = self._columns(points + _FIRST_STEP * (goal - points)) - columns
            is_open = ~is_beaten
            is_beaten[is_open] = self._is_clear_fall(
                steps[is_open] / _FIRST_STEP, slopes, level / 2
            )
        return is_beaten

    def _is_best(self, points: Floats) -> Mask:
        return np.abs(points - self.best).max(axis=1) < 1e-6

    @cached_property
    def _ends(self) -> Floats:
        return self._drawn_within(np.unique(np.vstack([self._corners, self._rivals()]), axis=0))

    @cached_property
    def _challengers(self) -> Floats:
        ends = self._ends[scattered(len(self._ends), _MOST_CHALLENGERS)]
        return np.vstack([self.best, self.centre, ends, (ends + self.best) / 2])

    @cached_property
    def _of_challengers(self) -> Estimates:
        return self._against_best(self._columns(self._challengers))

    def _against_best(self, columns: Floats) -> Estimates:
        changes = columns - self._columns(self.best[None])
        return Estimates(changes @ self._costs, self.result.main.estimates.combine(changes).root)

    def _strongest_challengers(self, columns: Floats) -> Floats:
        """For each point, the challenger that beats it by the most standard errors."""
        own, theirs = self._against_best(columns), self._of_challengers
        apart = own.std_error[:, None] ** 2 + theirs.std_error**2
        variances = np.maximum(apart - 2 * own.root @ theirs.root.T, 1e-10 * apart + 1e-300)
        leads = (own.values[:, None] - theirs.values) / np.sqrt(variances)
        return self._challengers[leads.argmax(axis=1)]

    @cached_property
    def as_good(self) -> Floats:
        """Points that trace the region's outline, with the best one first."""
        is_good = self.is_as_good(self._ends)
        found, rays = [self.best[None], self._ends[is_good]], self._ends[~is_good] - self.best
        reached, step = np.zeros((len(rays), 1)), 1.0
        for _ in range(_HALVINGS):
            # Only a ray that could still widen some part's range is followed further.
            known, limits = np.vstack(found), self.sized(self.best + (reached + step) * rays)
            is_open = ((limits < known.min(axis=0)) | (limits > known.max(axis=0))).any(axis=1)
            rays, reached, step = rays[is_open], reached[is_open], step / 2
            trials = self.sized(self.best + (reached + step) * rays)
            is_good = self.is_as_good(trials)
            reached[is_good] += step
            found.append(trials[is_good])
        points = np.vstack(found)
        is_kept = ~self.start.extent.outside(points) & ~self._is_best(points)
        return np.vstack([self.best, points[is_kept]])

    def _rivals(self) -> Floats:
        """The corners that would be best, were the slopes off by a little or by a lot."""
        steps = 1e-4 * np.eye(len(self.best))
        slopes = (self._columns(self.best + steps) - self._columns(self.best - steps)) / 2e-4
        root = self.result.main.estimates.combine(slopes).root
        random = np.random.default_rng(0).standard_normal((_DRAWS, root.shape[1])) @ root.T
        # The errors that move each part furthest: the rows' covariance turns slopes into amounts.
        pulls = self._part_directions @ self.start.extent.covariance @ root
        pulls /= np.maximum(np.linalg.norm(pulls, axis=1, keepdims=True), 1e-300)
        errors = np.vstack([random, np.sqrt(len(self.best)) * pulls @ root.T])
        downhill = -gradient(self.cost, self.best)
        sizes = np.geomspace(1, 16, 5)[:, None, None]
        return self.domain.furthest((downhill + sizes * errors).reshape(-1, len(downhill)))

    @cached_property
    def gain(self) -> Floats:
        """The effect of going from the start to the best. Its interval counts the search."""
        searched = [self._dimensions[0]]
        found = effects_of_moves(self.outcome, self.start, self.best[None], searched, ["contrast"])
        return np.array([found[name][0] for name in ("estimate", "scheffe_low", "scheffe_high")])
