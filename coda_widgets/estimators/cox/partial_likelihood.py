"""Cox's partial likelihood as a function of the linear predictor, with Efron's rule for ties.

Of d events at one time, the k-th (from zero) is set against those at risk, less k/d of those who
fail. Each such comparison is a "draw".
"""

from functools import cached_property

import numpy as np

from ...arrays import Floats, Mask, weighted_products
from .risk_sets import RiskSets

_HEADROOM = 300.0  # the largest log risk, which leaves the most room below it


class PartialLikelihood:
    """Prepared once, and then evaluated `at` any linear predictor.

    `weights` are as in R's coxph. If they `are_counts`, a row stands for that many equal rows.
    """

    tolerance = 1e-8
    quadratic = False
    can_be_separated = True

    def __init__(
        self, sets: RiskSets, weights: Floats | None = None, are_counts: bool = False
    ) -> None:
        self.sets, self.weights = sets, weights
        ones = np.ones(len(sets.events))
        self.event_weights = ones if weights is None else weights[sets.events]
        self.observed = np.zeros(len(sets.last))
        self.observed[sets.events] = self.event_weights
        self.failures = sets.event_totals(self.event_weights)
        counts = np.rint(self.failures if are_counts else sets.event_totals(ones)).astype(np.intp)
        self.draw_weights = self.failures / counts

        # Only sets with ties have more than their first draw.
        self.tied = np.flatnonzero(counts > 1)
        later = counts[self.tied] - 1
        self.draw_ties = np.repeat(np.arange(len(later)), later)
        steps = np.arange(1, later.sum() + 1) - (np.cumsum(later) - later)[self.draw_ties]
        self.draw_fractions = steps / (later + 1)[self.draw_ties]
        self.tied_rows = sets.events[counts[sets.of_events] > 1]
        self.row_ties = (np.cumsum(counts > 1) - 1)[sets.last[self.tied_rows]]

    def at(self, eta: Floats) -> "Hazards":
        return Hazards(self, eta)

    def tied_totals(self, values: Floats) -> Floats:
        """For each set with ties, the sum of a value over the rows that fail in it."""
        found = np.bincount(self.row_ties, values.take(self.tied_rows), len(self.tied))
        return found.astype(float, copy=False)

    def later_draws(self, values: Floats) -> Floats:
        """For each set with ties, the weighted sum of a value over its draws after the first."""
        return self.draw_weights[self.tied] * np.bincount(self.draw_ties, values, len(self.tied))


class Hazards:
    """The partial likelihood at one linear predictor η, and the hazards that go with it.

    `loglik` is its value and `gradient` its derivative in each row's η. `expected` is a diagonal
    that bounds its curvature from above, and `information` the exact curvature along some columns.
    """

    def __init__(self, likelihood: PartialLikelihood, eta: Floats) -> None:
        self.likelihood, self.sets, self.eta = likelihood, likelihood.sets, eta
        highest = float(eta.max())
        log_range = highest - float(eta.min())
        self.shift, self._sums = (
            highest - min(log_range / 2, _HEADROOM),
            self.sets.for_range(log_range),
        )
        self.risks = np.exp(eta - self.shift)
        if likelihood.weights is not None:
            self.risks *= likelihood.weights
        self.at_risk = self._sums.totals(self.risks)
        failing = likelihood.tied_totals(self.risks) / self.at_risk[likelihood.tied]
        # What is at risk in the first draw, over what is in each later one.
        self._rises = 1 / (1 - likelihood.draw_fractions * failing[likelihood.draw_ties])

    @cached_property
    def loglik(self) -> float:
        own = self.likelihood
        first = own.observed @ (self.eta - self.shift) - own.failures @ np.log(self.at_risk)
        return float(first + own.later_draws(np.log(self._rises)).sum())

    @cached_property
    def expected(self) -> Floats:
        """Each row's cumulative hazard over its time at risk, times its weight."""
        return self._exposed(self.increments, self._spared)

    @property
    def gradient(self) -> Floats:
        """The weighted martingale residuals."""
        return self.likelihood.observed - self.expected

    @cached_property
    def increments(self) -> Floats:
        """The hazard in each set, of a row whose η is `shift`."""
        return self._over_draws(self._rises) / self.at_risk

    @cached_property
    def spared_by_set(self) -> Floats:
        """The part of `increments` that those who fail in a set do not meet."""
        found = np.zeros(len(self.sets))
        found[self.likelihood.tied] = self._spared
        return found

    @property
    def increment_variances(self) -> Floats:
        """Of `increments` under the model, if η were known."""
        return self._squares[0] / self.at_risk**2

    def effective_rows(self, cases: Floats) -> float:
        """How many equal rows would tell as much, if each row here stands for its `cases`."""
        own = self.risks**2 * self._sums.while_at_risk(self.increment_variances) / cases
        variances = self.expected - own
        has_say = variances > 1e-12 * self.expected  # a row that is alone in its sets has none
        variances, cases = variances[has_say], cases[has_say]
        # Each stratum's baseline uses up a row.
        strata = np.count_nonzero(np.bincount(self.sets.strata[self.sets.last[has_say]]))
        rows = variances.sum() ** 2 / max(variances @ (variances / cases), 1e-300)
        return float(rows * (1 - strata / max(cases.sum(), 1)))

    def information(self, columns: Floats, emphasis: Floats | None = None) -> Floats:
        """The curvature along columns (rows × columns). `emphasis` weights each set's share."""
        tied, (plain, mixed, squared) = self.likelihood.tied, self._squares
        if emphasis is not None:
            plain = plain * emphasis
            mixed, squared = mixed * emphasis[tied], squared * emphasis[tied]
        means, failing = self._means(columns.T)
        found = weighted_products(columns, self._expected(emphasis)) - weighted_products(
            means.T, plain
        )
        if len(tied):
            cross = (means[:, tied] * mixed) @ failing.T
            found += cross + cross.T - (failing * squared) @ failing.T
        return found

    def set_means(self, columns: Floats) -> Floats:
        """Sets × columns: what an event's columns are expected to be, on average over the draws."""
        own, (means, failing) = self.likelihood, self._means(columns.T)
        means *= self._over_draws(self._rises)
        means[:, own.tied] -= failing * own.later_draws(self._rises * own.draw_fractions)
        return (means / own.failures).T

    def hazard_slopes(self, columns: Floats) -> Floats:
        """Sets × columns: how fast `increments` fall as each column's coefficient rises."""
        return self._drifts(columns)[0].T

    def compensators(self, columns: Floats, emphasis: Floats | None = None) -> Floats:
        """Rows × columns: a row's departures from its sets' means, summed as in `expected`."""
        drifts, spared = self._drifts(columns)
        if emphasis is not None:
            drifts *= emphasis
            spared *= emphasis[self.likelihood.tied]
        found = columns.T * self._expected(emphasis)
        for column, drift, own in zip(found, drifts, spared, strict=True):
            column -= self._exposed(drift, own)
        return found.T

    def pulls_on_hazard(self, wanted: Mask) -> Floats:
        """By row: the slope in its log weight of the sum of the `wanted` sets' `increments`."""
        own, (plain, mixed, _), scale = self.likelihood, self._squares, wanted / self.at_risk**2
        by_event = np.append(wanted * self.increments / own.failures, 0).take(self.sets.last)
        return own.observed * by_event - self._exposed(plain * scale, mixed * scale[own.tied])

    def _expected(self, emphasis: Floats | None) -> Floats:
        if emphasis is None:
            return self.expected
        spared = self._spared * emphasis[self.likelihood.tied]
        return self._exposed(self.increments * emphasis, spared)

    def _drifts(self, columns: Floats) -> tuple[Floats, Floats]:
        """Like `increments` and `_spared`, with each draw times the mean of the columns in it."""
        tied, (plain, mixed, squared) = self.likelihood.tied, self._squares
        means, failing = self._means(columns.T)
        spared = (means[:, tied] * mixed - failing * squared) / self.at_risk[tied]
        means *= plain
        means[:, tied] -= failing * mixed
        return means / self.at_risk, spared

    def _means(self, columns: Floats) -> tuple[Floats, Floats]:
        """Columns × sets: the risk-weighted means; and with ties, the part from those who fail."""
        own = self.likelihood
        means, failing = (
            np.empty((len(columns), len(self.sets))),
            np.empty((len(columns), len(own.tied))),
        )
        for place, column in enumerate(columns):
            weighted = column * self.risks
            np.divide(self._sums.totals(weighted), self.at_risk, out=means[place])
            failing[place] = own.tied_totals(weighted)
        return means, failing / self.at_risk[own.tied]

    def _exposed(self, increments: Floats, spared: Floats) -> Floats:
        own, found = self.likelihood, self._sums.while_at_risk(increments)
        found[own.tied_rows] -= spared[own.row_ties]
        found *= self.risks
        return found

    @cached_property
    def _spared(self) -> Floats:
        """The part of a tied set's hazard that those who fail in it do not meet."""
        own = self.likelihood
        return own.later_draws(self._rises * own.draw_fractions) / self.at_risk[own.tied]

    @cached_property
    def _squares(self) -> tuple[Floats, Floats, Floats]:
        """Sums over draws of the squared rise; with ties, also times the fraction and again."""
        own, squares = self.likelihood, self._rises**2
        mixed = squares * own.draw_fractions
        later = own.later_draws
        return self._over_draws(squares), later(mixed), later(mixed * own.draw_fractions)

    def _over_draws(self, later: Floats) -> Floats:
        """For each set, the weighted sum of a value that is 1 in the first draw."""
        found = self.likelihood.draw_weights.copy()
        found[self.likelihood.tied] += self.likelihood.later_draws(later)
        return found
