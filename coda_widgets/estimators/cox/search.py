"""Finding the maximum of a partial likelihood, or why it has none."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Mask, scattered
from ...data.sample import Sample
from ...design.columns import Columns
from ...errors import CodaError
from ...text import counted
from ..newton import NotConvergedError, Point, maximise
from .events import survival_of
from .fit import CoxFit, CoxProblem, count_events
from .partial_likelihood import PartialLikelihood
from .risk_sets import RiskSets

_MANY_ROWS, _ROUGH_ROWS = 200_000, 40_000
_LEAST_ROUGH_INFORMATION = 400
_NO_INFORMATION = 1e-10  # for each event, along a column whose mean square is 1
_LEAST_RELATIVE_RISK = 1e-200  # a search that gains by going beyond this is on its way to zero
_LAST_STEP = 2e-4  # in any row's linear predictor: it leaves an error of about its square
_MONOTONE = (
    "Monotone likelihood: in some or all rows, the order of the events in '{response}' follows "
    "perfectly from {culprits}, so a hazard ratio would be zero or infinite. A category without "
    "events does this. Merge rare categories, use fewer parts or covariates, or add rows."
)
_FLAT = (
    "Rows that are at risk together never differ in {culprits}, so there is no hazard ratio to "
    "estimate. The hazard strata may already account for it: leave out one or the other."
)


@dataclass(eq=False)
class _Search:
    """What Newton's method climbs. It holds the columns as one matrix for that long."""

    likelihood: PartialLikelihood
    columns: Columns
    matrix: Floats
    starting_loglik: float = np.inf

    def evaluate(self, parameters: Floats) -> Point:
        with np.errstate(all="ignore"):  # a step too far gives NaN, and is then halved
            hazards = self.likelihood.at(self.matrix.dot(parameters))
            is_extreme = hazards.at_risk.min() < _LEAST_RELATIVE_RISK * hazards.at_risk.max()
            if is_extreme and self.starting_loglik < hazards.loglik < np.inf:
                raise NotConvergedError(self.columns.to_features @ parameters)
            gradient = hazards.gradient.dot(self.matrix)
            return Point(parameters, hazards.loglik, gradient, hazards.information(self.matrix))


def partial_likelihood(
    sample: Sample, happened: Mask, rows: Any = slice(None)
) -> PartialLikelihood:
    """Of all rows, or of some."""
    survival, weights = survival_of(sample), sample.weights
    entry = None if survival.entry is None else survival.entry[rows]
    strata = None if survival.strata is None else survival.strata.codes[rows].astype(np.intp)
    sets = RiskSets.of(survival.time[rows], happened[rows], entry, strata)
    are_counts = sample.frequencies is not None
    return PartialLikelihood(sets, None if weights is None else weights[rows], are_counts)


def fit_cox(
    likelihood: PartialLikelihood,
    sample: Sample,
    columns: Columns,
    inner: CoxFit | None,
    tick: Callable[[], None],
) -> CoxFit:
    """Fit a model, starting from `inner`, the fit of its leading columns."""
    problem = CoxProblem(likelihood, columns.without_constant())
    if not problem.columns.width:
        return CoxFit(sample, problem, np.zeros(0), likelihood.at(np.zeros(len(sample))).loglik)
    if (events := count_events(likelihood, sample)) <= problem.columns.width:
        raise CodaError(
            f"Too few events: a Cox model needs more events than parameters, and "
            f"'{sample.response_name}' has {counted(events, 'event')}. Merge parts, use fewer "
            "covariates, or add rows."
        )
    start = np.zeros(problem.columns.width)
    if inner is not None:
        start[: inner.n_coefficients] = inner.parameters
    if len(sample) >= _MANY_ROWS:
        start = _rough_maximum(problem, sample, start)
    matrix = problem.matrix
    search = _Search(likelihood, problem.columns, matrix)
    first = search.evaluate(start)
    search.starting_loglik = first.kernel
    spreads, axes = np.linalg.eigh(first.curvature)
    if (spreads < _NO_INFORMATION * likelihood.failures.sum()).any():
        raise NotConvergedError(problem.columns.to_features @ axes[:, 0], _FLAT)
    tolerance = _LAST_STEP / max(matrix.max(), -matrix.min())
    try:
        peak = maximise(search, first, tick, tolerance)
    except NotConvergedError as failure:
        raise NotConvergedError(failure.direction, _MONOTONE) from None
    last_gain = peak.gradient @ np.linalg.lstsq(peak.curvature, peak.gradient)[0] / 2
    return CoxFit(sample, problem, peak.parameters, float(peak.kernel + last_gain))


def _rough_maximum(problem: CoxProblem, sample: Sample, start: Floats) -> Floats:
    """The maximum on a sample of the rows, if that is precise enough to save passes over all."""
    rows, happened = scattered(len(sample), _ROUGH_ROWS), problem.likelihood.observed > 0
    if happened[rows].sum() < _LEAST_ROUGH_INFORMATION:
        return start
    columns = problem.columns.of_rows(rows)
    search = _Search(partial_likelihood(sample, happened, rows), columns, columns.matrix())
    first = search.evaluate(start)
    if np.linalg.eigvalsh(first.curvature)[0] < _LEAST_ROUGH_INFORMATION:
        return start
    search.starting_loglik = first.kernel
    try:
        return maximise(search, first, lambda: None, tolerance=1e-2).parameters
    except NotConvergedError:  # the sample may lack a rare level's events
        return start
