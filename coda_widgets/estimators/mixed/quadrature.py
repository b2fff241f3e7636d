"""The likelihood of events or counts, with each group's intercept integrated out.

An intercept is σz, with z standard normal. So σ is one more coefficient, of either sign, and zero
is no edge. The integral is adaptive Gauss–Hermite quadrature, as in lme4's `glmer`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from ...arrays import Floats, Ints, row_blocks
from ...data.repeated import Grouping
from ..links import LOGISTIC
from ..newton import Point, Problem

POINTS = 25
_NODES, _WEIGHTS = special.roots_hermitenorm(POINTS)
_LOG_WEIGHTS = np.log(_WEIGHTS / _WEIGHTS.sum()) + _NODES**2 / 2
_MOST_MODE_STEPS = 200
_ROUGH, _STEP = 1e-5, 1e-6


class Cumulant(NamedTuple):
    """A family whose log-likelihood is yη − b(η)."""

    terms: Callable[[Floats], tuple[Floats, Floats, Floats]]  # b, the mean and the variance
    skew: Callable[[Floats], Floats]  # from the mean: the slope of the log of the variance


def _of_events(eta: Floats) -> tuple[Floats, Floats, Floats]:
    log_of_none, mean, variance = LOGISTIC.log_cdf_terms(-eta)
    return -log_of_none, mean, variance


def _of_counts(eta: Floats) -> tuple[Floats, Floats, Floats]:
    mean = np.exp(np.minimum(eta, 300))  # so that a far node's weight is 0, and never NaN
    return mean, mean, mean


def _skew_of_events(mean: Floats) -> Floats:
    return 1 - 2 * mean


EVENTS, COUNTS = Cumulant(_of_events, _skew_of_events), Cumulant(_of_counts, np.ones_like)


class Integrated(NamedTuple):
    """Some whole groups, with their rows in turn."""

    kernel: float
    curvature: Floats  # of the coefficients and σ
    row_scores: Floats  # ∂/∂η
    row_weights: Floats  # the variance of each row's response, given its group's rows
    sigma_scores: Floats  # by group
    modes: Floats  # of z
    roughness: float  # summed over groups: how much the sum depends on the spacing of its nodes


@dataclass(frozen=True, eq=False)
class _Block:
    """Some whole groups. `owners` numbers each row's group from 0."""

    cumulant: Cumulant
    matrix: Floats
    eta: Floats
    y: Floats
    trials: Floats
    owners: Ints
    starts: Ints

    def sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def modes(self, sigma: float) -> Floats:
        """The likeliest z of each group. No step moves η by more than 1, so none overshoots."""
        modes, longest = np.zeros(len(self.starts)), 1 / max(abs(sigma), 1e-9)
        for _ in range(_MOST_MODE_STEPS):
            _, mean, variance = self.cumulant.terms(self.eta + sigma * modes[self.owners])
            slope = sigma * self.sums(self.trials * (self.y - mean)) - modes
            step = slope / (1 + sigma**2 * self.sums(self.trials * variance))
            modes += np.clip(step, -longest, longest)
            if not np.abs(step).max() > 1e-8:
                break
        return modes

    def integrated(self, sigma: float) -> Integrated:
        owners, trials, y = self.owners, self.trials[:, None], self.y[:, None]
        modes = self.modes(sigma)
        _, mean, variance = self.cumulant.terms(self.eta + sigma * modes[owners])
        at_mode = self.trials * variance
        sharpness = 1 + sigma**2 * self.sums(at_mode)
        away = np.outer(sharpness**-0.5, _NODES)
        z = modes[:, None] + away

        eta = self.eta[:, None] + (sigma * z)[owners]
        cumulants, means, variances = self.cumulant.terms(eta)
        logs = self.sums(trials * (y * eta - cumulants)) - z**2 / 2 + _LOG_WEIGHTS
        highest = logs.max(axis=1)
        chances = np.exp(logs - highest[:, None])
        areas = chances.sum(axis=1)
        chances /= areas[:, None]
        kernel = float((highest + np.log(areas) - np.log(sharpness) / 2).sum())

        residuals, by_row = trials * (y - means), chances[owners]
        totals, weights = self.sums(residuals), trials * variances * by_row
        row_scores = np.einsum("ik,ik->i", residuals, by_row)
        sigma_scores = np.einsum("gk,gk->g", totals * z, chances)
        deviations = residuals - row_scores[:, None], totals * z - sigma_scores[:, None]
        curvature = self._expected_curvature(weights, z) - self._variance(*deviations, chances)

        # The nodes follow the parameters. That changes an exact integral by nothing, but where σ
        # is large it changes this sum, and the search needs the slope of what it climbs.
        slopes = (sigma * totals - z) * chances
        by_spacing = 1 + (slopes * away).sum(axis=1)
        by_sharpness = -by_spacing / (2 * sharpness)
        skews = at_mode * self.cumulant.skew(mean)
        skew, weight = self.sums(skews), self.sums(at_mode)
        total = self.sums(self.trials * (self.y - mean))
        by_mode = (slopes.sum(axis=1) + by_sharpness * sigma**3 * skew) / sharpness
        row_scores += sigma * (sigma * by_sharpness[owners] * skews - by_mode[owners] * at_mode)
        sigma_scores += by_mode * (total - sigma * modes * weight)
        sigma_scores += by_sharpness * sigma * (2 * weight + sigma * modes * skew)
        by_row_and_group = row_scores, weights.sum(axis=1), sigma_scores, modes
        return Integrated(kernel, curvature, *by_row_and_group, float(np.abs(by_spacing).sum()))

    def _expected_curvature(self, weights: Floats, z: Floats) -> Floats:
        """What the curvature would be if z were seen, on average over the nodes."""
        cross = self.matrix.T @ np.einsum("ik,ik->i", weights, z[self.owners])
        own = (self.matrix.T * weights.sum(axis=1)) @ self.matrix
        return np.block([[own, cross[:, None]], [cross, (self.sums(weights) * z**2).sum()]])

    def _variance(self, of_rows: Floats, of_sigma: Floats, chances: Floats) -> Floats:
        """Of the groups' scores over the nodes: the curvature that is lost (Louis 1982)."""
        (rows, width), groups = self.matrix.shape, len(self.starts)
        places = self.owners[:, None] + groups * np.arange(width)
        adding = sparse.csc_array(
            (self.matrix.ravel(), places.ravel(), np.arange(0, rows * width + 1, width)),
            shape=(groups * width, rows),
        )
        scores = np.vstack([adding @ of_rows, of_sigma]).reshape(width + 1, -1)
        scores *= np.sqrt(chances).ravel()
        return scores @ scores.T


@dataclass(frozen=True, eq=False)
class Marginal(Problem):
    """Its parameters are the coefficients of the columns, and then σ."""

    grouping: Grouping = field(kw_only=True)
    cumulant: Cumulant = field(kw_only=True)

    def integrated(self, parameters: Floats) -> Iterator[tuple[Ints, Integrated]]:
        """A few whole groups at a time, in their order, with the positions of their rows."""
        grouping, trials = self.grouping, self.likelihood.sample.trials
        codes, starts = grouping.codes, grouping.starts
        cuts = [rows.start for rows in row_blocks(len(codes), POINTS * len(parameters))]
        firsts = np.unique(codes[grouping.order[cuts]])
        for first, last in pairwise([*firsts.tolist(), len(grouping)]):
            rows = grouping.order[starts[first] : starts[last]]
            block = _Block(
                self.cumulant,
                self.columns.matrix(rows),
                self.predictor(parameters, rows),
                self.likelihood.y[rows],
                np.ones(len(rows)) if trials is None else trials[rows],
                codes[rows] - first,
                starts[first:last] - starts[first],
            )
            yield rows, block.integrated(float(parameters[-1]))

    def evaluate(self, parameters: Floats, *, expected: bool = False) -> Point:
        with np.errstate(all="ignore"):  # a step too far gives NaN, and is then halved
            point, roughness = self.summed(parameters)
            if roughness > _ROUGH:  # then the sum's curvature is not the integral's
                steps = _STEP * np.eye(len(parameters))
                changes = point.gradient - [self.summed(parameters + x)[0].gradient for x in steps]
                point = replace(point, curvature=(changes + changes.T) / (2 * _STEP))
            if np.isfinite(point.curvature).all():
                _make_concave(float(parameters[-1]), point.gradient, point.curvature)
        return point

    def summed(self, parameters: Floats) -> tuple[Point, float]:
        """With the integral's curvature, and the groups' mean roughness."""
        kernel, roughness, gradient = 0.0, 0.0, np.zeros(len(parameters))
        curvature = np.zeros((len(parameters), len(parameters)))
        for rows, found in self.integrated(parameters):
            kernel += found.kernel
            roughness += found.roughness / len(self.grouping)
            gradient[:-1] += self.columns.project(found.row_scores, rows)
            gradient[-1] += found.sigma_scores.sum()
            curvature += found.curvature
        return Point(parameters, kernel, gradient, curvature), roughness


def _make_concave(sigma: float, gradient: Floats, curvature: Floats) -> None:
    """Where σ has no peak in sight, give it the curvature that makes a step halve or double it."""
    following = np.linalg.lstsq(curvature[:-1, :-1], curvature[:-1, -1], rcond=None)[0]
    shared = following @ curvature[:-1, -1]
    if curvature[-1, -1] <= shared:
        slope = gradient[-1] - following @ gradient[:-1]
        step = abs(sigma) / 2 if slope * sigma < 0 else max(abs(sigma), 0.1)
        curvature[-1, -1] = shared + max(abs(slope) / step, 1e-6)
