"""Where the data lie. It is measured once, so that no scenario has to look at the rows again."""

from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, Mask, row_blocks
from ..data.sample import Sample
from ..design.group_means import WITHIN
from ..design.inputs import Inputs
from ..design.terms import any_contrasts
from ..geometry.totals import log_sum
from ..models.regression import Regression
from ..names import Names
from ..text import listing

_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Observed:
    """The centre and extent of a sample. A model without a total sees only shares, as does this."""

    parts: tuple[str, ...]
    sized: bool
    centre: Floats  # the log of each part's geometric mean
    covariance: Floats  # of the log parts
    low: Floats  # each part's least log amount, or log share
    high: Floats
    whitening: Floats  # turns centred log parts into uncorrelated scores of variance 1
    reach: float  # the greatest Mahalanobis distance of a row from the centre
    scope: str = ""  # if these are the groups' means, or the rows around them

    def shifted(self, by: Floats) -> "Observed":
        """The same extent, with this added to the log parts."""
        before, after = _as_seen(np.array([self.centre, self.centre + by]), self.sized)
        low, high = self.low + after - before, self.high + after - before
        return replace(self, centre=self.centre + by, low=low, high=high)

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

    def why_outside(self, log_parts: Floats, names: Names) -> str:
        """For one composition, a sentence on how it leaves the data; or nothing."""
        row = log_parts[None]
        if not self.outside(row)[0]:
            return ""
        beyond = [names(self.parts[j]) for j in np.flatnonzero(self.beyond_range(row)[0])]
        what = "such a combination of parts"
        if beyond:
            measure = "an amount" if self.sized else "a share"
            what = f"such {measure} of {listing(beyond, most=3, quote=False, last='or')}"
        if self.scope == WITHIN:
            about = f", as to {listing(beyond, most=3, quote=False)}" if beyond else ""
            return f"No row lies so far from its group's mean{about}, so this is an extrapolation."
        who = "No group has on average" if self.scope else "No row of the data has"
        return f"{who} {what}, so this is an extrapolation."


@dataclass(frozen=True)
class Typical:
    """Each covariate's mean or commonest level, and the mean log exposure."""

    covariates: dict[str, Any]
    offset: float


_measured: WeakKeyDictionary[Sample, dict[tuple[str, bool, str], Observed]] = WeakKeyDictionary()
_typical: WeakKeyDictionary[Sample, Typical] = WeakKeyDictionary()


def observed(result: Regression) -> Observed:
    """The extent of the composition in focus, shared by all results on those rows."""
    sample, sized = result.sample, result.total.kind != "none"
    known, key = _measured.setdefault(sample, {}), (result.focus, sized, result.scope)
    if key not in known:
        known[key] = _measure(result, _shares_of_rows(sample), sized)
    return known[key]


def typical(sample: Sample) -> Typical:
    if sample not in _typical:
        weights = _shares_of_rows(sample)
        covariates = {
            covariate.name: float(weights @ covariate.values)
            if covariate.levels is None
            else covariate.levels[int(np.bincount(covariate.values, weights).argmax())]
            for covariate in sample.covariates
        }
        offset = 0.0 if sample.offset is None else float(weights @ sample.offset)
        _typical[sample] = Typical(covariates, offset)
    return _typical[sample]


def _shares_of_rows(sample: Sample) -> Floats:
    weights = sample.case_weights_or_ones
    return weights / weights.sum()


def _as_seen(log_parts: Floats, sized: bool) -> Floats:
    return log_parts if sized else log_parts - log_sum(log_parts)[:, None]


def _measure(result: Regression, weights: Floats, sized: bool) -> Observed:
    composition, scope = result.composition, result.scope
    centre = weights @ composition.log_parts
    log_parts = Inputs.of(result.sample).scoped_log_parts(result.focus, scope)
    if scope == WITHIN:
        log_parts = log_parts + centre
    rows, parts = log_parts.shape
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
    if composition.closed:
        # Geometric means add up to less than the rows do.
        centre += np.median(log_sum(composition.log_parts)) - log_sum(centre[None])
    return Observed(
        composition.parts, sized, centre, covariance, low, high, whitening, reach, scope
    )
