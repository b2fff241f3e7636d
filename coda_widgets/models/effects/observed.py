"""Where the data lie. It is measured once, so that no scenario has to look at the rows again."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from ...arrays import Floats, Mask, row_blocks
from ...data.sample import Sample
from ...geometry.totals import log_sum
from ...text import listing
from ..features import any_contrasts

if TYPE_CHECKING:
    from ..result import Result

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Observed:
    """The centre and extent of a sample. A model without a total sees only shares, as does this."""

    parts: tuple[str, ...]
    sized: bool
    centre: Floats  # the log of each part's geometric mean
    covariance: Floats  # of the log parts
    typical: dict[str, Any]  # each covariate's mean, or its commonest level
    offset: float  # the mean log exposure
    low: Floats  # each part's least log amount, or log share
    high: Floats
    whitening: Floats  # turns centred log parts into uncorrelated scores of variance 1
    reach: float  # the greatest Mahalanobis distance of a row from the centre

    def spread(self, weights: Floats) -> float:
        """The standard deviation of a combination of the log parts."""
        return float(np.sqrt(max(float(weights @ self.covariance @ weights), 0)))

    def beyond_range(self, log_parts: Floats) -> Mask:
        """Rows × parts: whether the part is larger or smaller than in any row of the data."""
        seen = _as_seen(log_parts, self.sized)
        return (seen < self.low - _ROUNDING) | (seen > self.high + _ROUNDING)

    def outside(self, log_parts: Floats) -> Mask:
        """Whether each row has a part out of range, or lies further out than all of the data."""
        distance = np.linalg.norm((log_parts - self.centre) @ self.whitening, axis=1)
        return self.beyond_range(log_parts).any(axis=1) | (distance > self.reach * (1 + 1e-6))

    def why_outside(self, log_parts: Floats) -> str:
        """For one composition, a sentence on how it leaves the data; or nothing."""
        row = log_parts[None]
        if not self.outside(row)[0]:
            return ""
        beyond = [self.parts[j] for j in np.flatnonzero(self.beyond_range(row)[0])]
        what = "such a combination of parts"
        if beyond:
            measure = "an amount" if self.sized else "a share"
            what = f"such {measure} of {listing(beyond, most=3, quote=False, last='or')}"
        return f"No row of the data has {what}, so this is an extrapolation."


_measured: "WeakKeyDictionary[Sample, dict[bool, Observed]]" = WeakKeyDictionary()


def observed(result: "Result") -> Observed:
    """The extent of a result's rows, shared by all results on those rows."""
    sized = result.total.kind != "none"
    known = _measured.setdefault(result.sample, {})
    if sized not in known:
        known[sized] = _measure(result.sample, sized)
    return known[sized]


def _as_seen(log_parts: Floats, sized: bool) -> Floats:
    return log_parts if sized else log_parts - log_sum(log_parts)[:, None]


def _measure(sample: Sample, sized: bool) -> Observed:
    log_parts = sample.composition.log_parts
    rows, parts = log_parts.shape
    weights = np.ones(rows)
    for given in (sample.frequencies, sample.survey_weights):
        weights *= 1 if given is None else given
    weights /= weights.sum()
    centre = weights @ log_parts
    covariance = np.zeros((parts, parts))
    low, high = np.full(parts, np.inf), np.full(parts, -np.inf)
    for block in row_blocks(rows, parts):
        centred, seen = log_parts[block] - centre, _as_seen(log_parts[block], sized)
        covariance += centred.T @ (centred * weights[block, None])
        low, high = np.minimum(low, seen.min(axis=0)), np.maximum(high, seen.max(axis=0))
    basis = np.eye(parts) if sized else any_contrasts(parts)
    variances, axes = np.linalg.eigh(basis.T @ covariance @ basis)
    whitening = basis @ axes / np.sqrt(np.maximum(variances, variances.max() * 1e-14))
    reach = max(
        np.linalg.norm((log_parts[block] - centre) @ whitening, axis=1).max()
        for block in row_blocks(rows, parts)
    )
    if sample.composition.closed:
        # Geometric means add up to less than the rows do.
        centre += np.median(log_sum(log_parts)) - log_sum(centre[None])
    typical = {
        covariate.name: float(weights @ covariate.values)
        if covariate.levels is None
        else covariate.levels[int(np.bincount(covariate.values, weights).argmax())]
        for covariate in sample.covariates
    }
    offset = 0.0 if sample.offset is None else float(weights @ sample.offset)
    names = sample.composition.parts
    return Observed(names, sized, centre, covariance, typical, offset, low, high, whitening, reach)
