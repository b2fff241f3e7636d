"""Log-ratio EM for values below a detection limit (Palarea-Albaladejo and Martín-Fernández 2008).

The log-ratios are taken as normal. Each unseen value becomes its expectation, given the seen parts
of its row and that it lies below its limit. The conditional law is read from the precision matrix
of the centred log-ratios, which is the same for any divisor, so no part need be free of zeros.

There are two variants. "censored" carries the variance left below the limit, and also learns from
a row's size unless rows are closed. "lrem" gives the numbers of R's zCompositions 1.6, which are
those of a normal law with the mean negated, second moments taken about zero, and the whole
conditional variance carried. Its stand-ins therefore depend on the parts' units, and are too low
for a part far below the rest.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import erfcx

from ...arrays import Floats, Ints, Mask, row_blocks
from ...errors import CodaError
from .pattern import distinct_rows

_TOLERANCE = 1e-10
_MAX_CYCLES = 400
_BATCH_CELLS = 200_000
# Operations per pass, beyond which the passes take many minutes together.
_MAX_WORK = 1e10
_BREAKDOWNS = (np.linalg.LinAlgError, FloatingPointError)


class _Batch(NamedTuple):
    """Rows with the same number k of unseen values."""

    rows: Ints
    logs: Floats  # rows × parts; an unseen value starts at its limit
    patterns: Ints  # distinct sets of unseen columns × k
    pattern_of: Ints
    cells: Ints  # rows × k, as positions in the flattened `logs`
    bounds: Floats  # rows × k


@dataclass(frozen=True, eq=False)
class LogRatioNormal:
    """The mean and precision matrix of the logarithms. A singular one ignores a row's size."""

    mean: Floats
    precision: Floats

    @classmethod
    def fit(
        cls, amounts: Floats, holed: Mask, limits: Floats, *, as_r: bool, closed: bool
    ) -> "LogRatioNormal":
        """Estimate from all rows. `limits` has a row for each `holed` row, one with a zero."""
        count, parts = amounts.shape
        if count <= parts:
            raise CodaError(
                f"Log-ratio EM needs more rows than parts: there are {count} and {parts}."
            )
        unseen = amounts[holed] == 0
        if (unseen.sum(axis=1, dtype=float) ** 3).sum() > _MAX_WORK:
            raise CodaError("Log-ratio EM would take too long with so many zeros in each row.")
        batches = list(_batches(amounts[holed], limits))
        ratios = np.eye(parts)[:-1] - np.eye(parts)[-1] if as_r or closed else np.eye(parts)
        # Sums are taken about a typical row, so that units such as 1e12 cost no precision.
        origin = np.log(amounts.mean(axis=0))
        complete = np.zeros((parts + 1, parts + 1))
        for block in row_blocks(count, parts):
            complete += _moments(np.log(amounts[block][~holed[block]]), origin)

        def summarise(moments: Floats) -> Floats:
            mean = ratios @ moments[-1, :-1] / count
            scatter = ratios @ moments[:-1, :-1] @ ratios.T - count * np.outer(mean, mean)
            return np.vstack([mean, scatter / (count - 1)])

        def law(state: Floats) -> "LogRatioNormal":
            mean, covariance = state[0] + ratios @ origin, state[1:]
            if as_r:
                mean, covariance = -mean, covariance + np.outer(mean, mean)
            whitened = np.linalg.solve(np.linalg.cholesky(covariance), ratios)
            return cls(np.append(mean, 0)[:parts], whitened.T @ whitened)

        def improve(state: Floats) -> Floats:
            current, moments = law(state), complete.copy()
            for batch in batches:
                spreads, narrowing = current._expect(batch)
                moments += _moments(batch.logs, origin)
                if not as_r:
                    spreads *= narrowing[:, :, None] * narrowing[:, None, :]
                columns = batch.patterns[batch.pattern_of]
                pairs = columns[:, :, None] * (parts + 1) + columns[:, None, :]
                sums = np.bincount(pairs.ravel(), spreads.ravel(), moments.size)
                moments += sums.reshape(moments.shape)
            return summarise(moments)

        try:
            start = summarise(complete + sum(_moments(batch.logs, origin) for batch in batches))
            with np.errstate(over="raise", invalid="raise", divide="raise"):
                return law(_fixed_point(improve, start))
        except _BREAKDOWNS as error:
            raise CodaError(
                "Log-ratio EM cannot learn how the parts vary together: some are proportional, or "
                "are seen in too few rows."
            ) from error

    def impute(self, amounts: Floats, limits: Floats) -> Floats:
        """An array like `amounts` that has the stand-in for each of its zeros."""
        imputed = np.empty_like(amounts)
        for batch in _batches(amounts, limits):
            self._expect(batch)
            imputed[batch.rows] = np.exp(batch.logs)
        return np.clip(imputed, np.finfo(float).tiny, np.nextafter(limits, 0))

    def _expect(self, batch: _Batch) -> tuple[Floats, Floats]:
        """Put expectations into `batch.logs`.

        Return each row's conditional covariance, and the factors by which the limits narrow its
        standard deviations.
        """
        batch.logs.put(batch.cells, batch.bounds)  # a failed leap may have left wild values
        blocks = self.precision[batch.patterns[:, :, None], batch.patterns[:, None, :]]
        spreads = np.asarray(np.linalg.inv(blocks), np.float64)[batch.pattern_of]
        pull = ((batch.logs - self.mean) @ self.precision).take(batch.cells)
        centre = batch.logs.take(batch.cells) - np.einsum("rij,rj->ri", spreads, pull)
        deviation = np.sqrt(np.abs(np.diagonal(spreads, axis1=1, axis2=2)))
        z = (batch.bounds - centre) / deviation
        mills = np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))  # φ(z)/Φ(z), far into either tail
        batch.logs.put(batch.cells, centre - deviation * mills)
        return spreads, np.sqrt(np.clip(1 - mills * (z + mills), 0, 1))


def _batches(amounts: Floats, limits: Floats) -> Iterator[_Batch]:
    unseen = amounts == 0
    counts, parts = unseen.sum(axis=1), amounts.shape[1]
    for k in np.unique(counts).tolist():
        alike = np.flatnonzero(counts == k)
        step = max(_BATCH_CELLS // max(k * k, parts), 1)
        for rows in np.split(alike, range(step, len(alike), step)):
            logs = np.log(np.where(unseen[rows], limits[rows], amounts[rows]), order="C")
            cells = np.flatnonzero(unseen[rows]).reshape(len(rows), k)
            first, pattern_of = distinct_rows(unseen[rows])
            yield _Batch(rows, logs, cells[first] % parts, pattern_of, cells, logs.take(cells))


def _moments(logs: Floats, origin: Floats) -> Floats:
    """Cross-products of the rows, extended by a column of ones."""
    extended = np.ones((len(logs), logs.shape[1] + 1))
    np.subtract(logs, origin, out=extended[:, :-1])
    return extended.T @ extended


def _fixed_point(improve: Callable[[Floats], Floats], state: Floats) -> Floats:
    """Iterate to convergence, with the squared extrapolation of Varadhan and Roland (2008)."""
    longest = 2.0
    for _ in range(_MAX_CYCLES):
        once = improve(state)
        twice = improve(once)
        if np.abs(twice - once).max() < _TOLERANCE:
            return twice
        step, bend = once - state, twice - 2 * once + state
        length = np.clip(np.linalg.norm(step) / (np.linalg.norm(bend) or 1), 1, longest)
        try:
            leap = improve(state + 2 * length * step + length**2 * bend)
        except _BREAKDOWNS:
            state, longest = twice, 2.0
        else:
            state, longest = leap, longest * (2 if length == longest else 1)
    raise CodaError("Log-ratio EM did not converge: some parts are seen in too few rows.")
