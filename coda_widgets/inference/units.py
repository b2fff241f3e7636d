"""The rows or clusters that a robust variance rests on, and how many degrees of freedom they give.

All of it is in coordinates where the curvature is the identity. Of very many units, the heaviest
are kept and a sample stands for the rest, so that nothing here grows with the table.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Ints, scattered
from .clusters import cluster_shapes
from .scores import MANY_ROWS, Scores, ScoreSums, Tally, add_by_cluster

ALONE = 1 - 1e-7  # the leverage of a unit that has a coefficient to itself
_MOST_UNITS = 5_000
_SAMPLED_UNITS = 600  # of a large table, where leverage hardly matters
_MOST_CELLS = 20_000_000
_EXACT_WORK = 500_000
_SLIGHT_LEVERAGE = 0.005  # below this, what rows share hardly changes the degrees of freedom
# At the 5% level, a sum's squared skewness widens Student's statistic as this much 1/df does:
# 2(z⁴ + 2z² − 3) / 9(z² + 1), from its Edgeworth expansion.
_COST_OF_SKEWNESS = 0.89
_MOST_SKEWNESS = 0.5  # more comes from one unit, for which the kurtosis pays already


class Centring(NamedTuple):
    """The strata of some units, whose scores vary only around their own stratum's mean."""

    stratum: Ints
    sampled: Floats  # units in each stratum
    means: Floats  # strata × coordinates

    @classmethod
    def of(cls, sums: ScoreSums, kept: Ints, root: Floats) -> Self | None:
        if (strata := sums.strata) is None:
            return None
        return cls(strata.of_unit[kept], strata.sampled, sums.stratum_means @ root)

    def sums(self, values: Floats) -> Floats:
        """Strata × columns, from units × columns."""
        sums = np.zeros((len(self.sampled), values.shape[1]))
        add_by_cluster(sums, self.stratum, values)
        return sums


@dataclass(frozen=True, eq=False)
class Units:
    """Each unit's share of the curvature is the sum of the products of its orthogonal `axes`."""

    root: Floats  # from these coordinates to the fit's parameters
    axes: Floats  # units × axes × coordinates
    scores: Floats  # units × coordinates
    counts: Floats  # how many units each stands for
    variances: Floats  # of each score beside its curvature: 1, or the survey weight
    kurtosis: Floats
    meat: Floats  # the sum of the products of all units' scores
    are_clusters: bool
    positions: Ints | None = None  # of the units among all rows or clusters, if known
    centring: Centring | None = None
    are_skewed: bool = False  # if so, the skewness that their scores show costs degrees of freedom

    @classmethod
    def of(cls, scores: Scores, tally: Tally, most: int | None = None) -> Self:
        """No more than `most` are kept: by default, as many as time and memory allow."""
        root, meat = scores.root, scores.root.T @ tally.meat @ scores.root
        most, sums = min(most or _MOST_UNITS, most_units(len(scores), len(root))), tally.sums
        if scores.clusters is None or sums.cluster_scores is None:
            kept, counts = representatives(tally.weight, most)
            columns, own = scores.rows(kept)
            cases = _at(scores.frequencies, kept)[:, None]
            axes = (columns @ root / np.sqrt(cases))[:, None, :]
            moments = _at(scores.survey_weights, kept), scores.kurtosis(kept)
            own = own @ root / cases
            if sums.strata is not None:
                own *= sums.strata.score_factors[kept, None]
            counts, centring = counts * cases[:, 0], Centring.of(sums, kept, root)
            return cls(root, axes, own, counts, *moments, meat, False, kept, centring)
        longest = min(np.bincount(scores.clusters).max(), len(root))
        kept, counts = representatives(tally.weight, min(most, _MOST_CELLS // longest // len(root)))
        axes, variances, kurtosis = cluster_shapes(scores, scores.clusters, kept)
        own = sums.cluster_scores[kept] @ root
        centring = Centring.of(sums, kept, root)
        return cls(root, axes, own, counts, variances, kurtosis, meat, True, kept, centring)

    @cached_property
    def leverages(self) -> Floats:
        """Units × axes."""
        return np.einsum("gap,gap->ga", self.axes, self.axes)

    @cached_property
    def mean_leverage(self) -> float:
        """About the share of the variance that an uncorrected sandwich misses."""
        weights = self.counts[:, None] * self.leverages * (self.leverages < ALONE)
        return float((weights * self.leverages).sum() / max(weights.sum(), 1e-300))

    def stretch(self, power: Floats | float) -> Floats:
        """(1 − leverage)^−power, which undoes a residual's shrinking; 0 where nothing is left."""
        is_alone = self.leverages >= ALONE
        return np.where(is_alone, 0, np.where(is_alone, 1, 1 - self.leverages) ** -power)

    def corrected_scores(self, power: Floats | float) -> Floats:
        """The scores, stretched along each axis: by ½ for CR2 and HC2, by 1 for the jackknife."""
        along = np.einsum("gap,gp->ga", self.axes, self.scores)
        added = along * (self.stretch(power) - 1) / np.maximum(self.leverages, 1e-300)
        return self._centred(self.scores + np.einsum("ga,gap->gp", added, self.axes))

    def _centred(self, scores: Floats) -> Floats:
        if (centring := self.centring) is None:
            return scores
        moved = centring.sums((scores - self.scores) * self.counts[:, None])
        return scores - (centring.means + moved / centring.sampled[:, None])[centring.stratum]

    def corrected_meat(self, corrected: Floats) -> Floats:
        """`meat`, of the `corrected_scores`."""
        both = corrected, self._centred(self.scores)
        after, before = ((each.T * self.counts) @ each for each in both)
        return self.meat + after - before

    def with_seen_kurtosis(self) -> "Units":
        """The same units, with fewer degrees of freedom if a few scores dwarf all the others.

        Rows whose scores are evenly spread get somewhat more, since Satterthwaite's approximation
        is cautious for few of them.
        """
        seen = np.square(self.corrected_scores(0.5)).sum(axis=1)
        expected = self.leverages.sum(axis=1) * self.variances
        seen_peak, expected_peak = (
            self.counts @ each**2 / max((self.counts @ each) ** 2, 1e-300)
            for each in (seen, expected)
        )
        # Half of what exceeds a normal law's 3, and the 1 that chance may add.
        excess = max((seen_peak / expected_peak - 4) / 2, 0 if self.are_clusters else -0.4)
        kurtosis = np.maximum(self.kurtosis, excess) if excess > 0 else self.kurtosis + excess
        return replace(self, kurtosis=kurtosis)

    def _along(self, directions: Floats) -> Floats:
        """Units × axes × directions: what each axis adds to an estimate's error."""
        flat = self.axes.reshape(-1, self.axes.shape[2]) @ directions.T
        return flat.reshape(*self.axes.shape[:2], -1) * np.sqrt(self.variances)[:, None, None]

    def rests_on_one(self, directions: Floats) -> Floats:
        """The share of each direction's variance that comes from a unit with no residual."""
        hidden = np.square(self.axes[self.leverages >= ALONE] @ directions.T).sum(axis=0)
        return hidden / np.maximum(np.square(directions).sum(axis=1), 1e-300)

    def df(self, directions: Floats) -> Floats:
        """Satterthwaite's, for the variance of each direction (Bell and McCaffrey 2002)."""
        along = self._along(directions) * (self.leverages < ALONE)[..., None]
        squares = along**2
        shares = squares.sum(axis=1)
        own = self._fourth_moments @ shares**2 + self._paired(shares)
        if self.are_skewed:
            own += _COST_OF_SKEWNESS * (self._skewness(directions) * (self.counts @ shares)) ** 2
        units, _, size = self.axes.shape
        is_slight = not self.are_clusters and self.mean_leverage < _SLIGHT_LEVERAGE
        if is_slight or units * size**2 > _EXACT_WORK:
            return _ratio((self.counts @ shares) ** 2, own + self._shared(squares))
        stretched = along * (self.stretch(0.5) * np.sqrt(self.counts)[:, None])[..., None]
        pulls = (stretched.transpose(0, 2, 1) @ self.axes).transpose(1, 0, 2).copy()
        every_pair = np.square(pulls.transpose(0, 2, 1) @ pulls).sum(axis=(1, 2))
        with_itself = np.square(pulls).sum(axis=2) ** 2 @ (1 / self.counts)
        return _ratio((self.counts @ shares) ** 2, own + np.maximum(every_pair - with_itself, 0))

    def joint_df(self, space: Floats) -> tuple[float, float]:
        """The df of the covariance in a space (Pustejovsky and Tipton 2018), and of its trace.

        For the trace a cluster counts as one number, as it does if its rows share their error.
        """
        along = self._along(space) * (self.leverages < ALONE)[..., None]
        flat = (along * np.sqrt(self.counts)[:, None, None]).reshape(-1, len(space))
        spreads, axes = np.linalg.eigh(flat.T @ flat)
        seen = spreads > 1e-12 * spreads[-1]
        along = along @ (axes[:, seen] / np.sqrt(spreads[seen]))
        size, squares = int(seen.sum()), np.square(along).sum(axis=2)
        traces = self._fourth_moments @ squares.sum(axis=1) ** 2
        cells = self._fourth_moments @ np.square(along @ along.transpose(0, 2, 1)).sum(axis=(1, 2))
        shared = float(self._shared(squares[..., None])[0])
        paired = float(self._paired(squares.sum(axis=1, keepdims=True))[0])
        traces, cells = traces + paired, cells + paired / size
        of_covariance = _ratio(size * (size + 1), (traces + cells) * (1 + shared / traces))
        return float(of_covariance), float(_ratio(size**2, traces + shared))

    @cached_property
    def _fourth_moments(self) -> Floats:
        return self.counts * (1 + self.kurtosis / 2)

    @cached_property
    def _jackknifed_scores(self) -> Floats:
        return self.corrected_scores(1.0)

    def _skewness(self, directions: Floats) -> Floats:
        """Of the estimate in each direction, without its sign."""
        errors = self._jackknifed_scores @ directions.T
        squares = errors**2
        cubed_spread = np.maximum(self.counts @ squares, 1e-100) ** 1.5
        return np.minimum(np.abs(self.counts @ (squares * errors)) / cubed_spread, _MOST_SKEWNESS)

    def _paired(self, shares: Floats) -> Floats:
        """What centring within strata adds to the variance of a variance with these shares."""
        if (centring := self.centring) is None:
            return np.zeros(shares.shape[1])
        counted = shares * self.counts[:, None]
        products = centring.sums(counted) ** 2 - centring.sums(counted * shares)
        return (centring.sampled - 1) ** -2.0 @ products

    def _shared(self, squares: Floats) -> Floats:
        """Roughly what the correlation between units' residuals adds to a variance's variance."""
        weights = self.counts[:, None] * self.leverages
        room = max(float((weights * (1 - self.leverages)).sum()), 1e-12)
        return np.einsum("ga,gal->l", weights, squares) ** 2 / room


def most_units(rows: int, columns: int) -> int:
    """How many units are kept of a table of this shape."""
    if rows > MANY_ROWS:
        return _SAMPLED_UNITS
    return int(np.clip(_MOST_CELLS // columns**2, _SAMPLED_UNITS, _MOST_UNITS))


def representatives(weight: Floats, most: int) -> tuple[Ints, Floats]:
    """All positions, or the heaviest and a sample of the rest; and how many each stands for."""
    if len(weight) <= most:
        return np.arange(len(weight)), np.ones(len(weight))
    half = max(most // 2, 1)
    heavy = np.argpartition(weight, -half)[-half:]
    heavy.sort()
    spread = scattered(len(weight) - half, half)
    sampled = spread + np.searchsorted(heavy - np.arange(half), spread, side="right")
    counts = np.append(np.ones(half), np.full(len(sampled), (len(weight) - half) / len(sampled)))
    return np.append(heavy, sampled), counts


def _at(values: Floats | None, rows: Ints) -> Floats:
    return np.ones(len(rows)) if values is None else values[rows]


def _ratio(top: Floats | float, bottom: Floats | float) -> Floats:
    """Degrees of freedom: at least 1, and huge in a direction that no kept unit touches."""
    return np.clip((top + 1e-290) / (bottom + 1e-300), 1, 1e10)
