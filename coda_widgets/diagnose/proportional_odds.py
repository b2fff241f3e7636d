"""Brant's (1990) test that each predictor has the same slope at every cut of an ordinal response.

A binary model is fitted at each cut, and the slopes are compared by a Wald test.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import linalg

from ..arrays import Floats, row_blocks
from ..errors import CodaError
from ..estimators.binomial import Binomial
from ..estimators.fit import Fit
from ..estimators.newton import NotConvergedError, Problem, maximise
from ..models.nested import NestedModels

_MOST_SLOPES = 2_000  # over all cuts: the covariance has the square of this many cells


class Splits:
    """The binary fits of "above this level", and the joint covariance of their coefficients.

    A cut whose model has no maximum, as happens when a level is rare, is among `skipped`.
    """

    def __init__(self, nested: NestedModels) -> None:
        if not nested.family.has_thresholds:
            raise CodaError(
                "Proportional odds are an assumption of the ordered families, not of "
                f"{nested.family.name}."
            )
        self.nested = nested
        self._sample = nested.sample
        self._columns = nested.main.columns
        names = [f"{low}|{high}" for low, high in pairwise(nested.response.levels or ())]
        if len(names) < 2:
            raise CodaError("With two levels there is one cut, so there are no slopes to compare.")
        if (slopes := len(names) * (self._columns.width - 1)) > _MOST_SLOPES:
            raise CodaError(
                f"The check would compare {slopes:,} slopes, and can take {_MOST_SLOPES:,}. "
                "Group the levels, or merge parts."
            )
        fits = {name: self._fit(cut) for cut, name in enumerate(names)}
        self.fits = {name: fit for name, fit in fits.items() if fit}
        self.skipped = [name for name, fit in fits.items() if not fit]
        if len(self.fits) < 2:
            raise CodaError(
                "The slopes cannot be compared, because the predictors separate the levels "
                f"perfectly at {len(self.skipped)} of the {len(names)} cuts. Group rare levels."
            )

    def slopes(self, weights: Floats) -> tuple[Floats, Floats]:
        """Combinations × cuts of the slopes, and each combination's covariance between cuts.

        `weights` reads the combinations off the features.
        """
        reading = weights @ self._columns.to_features
        cuts, width = self._coefficients.shape
        halfway = (self._covariance.reshape(-1, width) @ reading.T).reshape(cuts, width, cuts, -1)
        return reading @ self._coefficients.T, np.einsum("ta,jakt->tjk", reading, halfway)

    def chi_squares(self, weights: Floats) -> Floats:
        """For each combination, the Wald statistic of its slopes being equal."""
        pairs = zip(*self.slopes(weights), strict=True)
        steps = np.diff(np.eye(len(self.fits)), axis=0)
        return np.array([_wald(steps, slopes, covariance) for slopes, covariance in pairs])

    @cached_property
    def overall(self) -> tuple[float, int]:
        """The Wald statistic of all slopes at once, and its degrees of freedom."""
        cuts, width = self._coefficients.shape
        steps = np.kron(np.diff(np.eye(cuts), axis=0), np.eye(width)[1:]).astype(float)
        return _wald(steps, self._coefficients.ravel(), self._covariance), len(steps)

    def _fit(self, cut: int) -> Fit | None:
        ordinal = Fit.of(self.nested.main)
        above = (self.nested.response.values > cut).astype(np.float64)
        problem = Problem(
            Binomial(above, self._sample, self.nested.family.scale.unseen), self._columns
        )
        slopes = ordinal.point.parameters[: self._columns.width - 1]
        intercept = -ordinal.extras[cut] * self._columns.leading[0, 0]  # the constant is 1 or −1
        try:
            point = maximise(problem, np.append(intercept, slopes), lambda: None)
        except NotConvergedError:
            return None
        return Fit(problem, point)

    @cached_property
    def _coefficients(self) -> Floats:
        return np.array([fit.point.parameters for fit in self.fits.values()])

    @cached_property
    def _covariance(self) -> Floats:
        roots = [fit.information_root for fit in self.fits.values()]
        bread = linalg.block_diag(*(root @ root.T for root in roots))
        model_based = self.nested.errors.kind == "model"
        return bread @ (self._expected_meat() if model_based else self._observed_meat()) @ bread

    def _expected_meat(self) -> Floats:
        """The events of cuts j ≤ k have covariance (1 − π_j)·π_k, which factorises."""
        latent, size = self.nested.family.scale.unseen, self._coefficients.size
        weights, meat = self._sample.weights, np.zeros((size, size))
        for rows in row_blocks(len(self._sample), size):
            root = 1.0 if weights is None else np.sqrt(weights[rows])
            etas = [self._columns.times(each, rows) for each in self._coefficients]
            lower, upper = (
                np.hstack(
                    [
                        self._columns.scaled(root * latent.log_cdf_terms(s * e)[1], rows)
                        for e in etas
                    ]
                )
                for s in (1, -1)
            )
            meat += lower.T @ upper
        return np.triu(meat) + np.triu(meat, 1).T

    def _observed_meat(self) -> Floats:
        def scores(rows: slice) -> Floats:
            terms = (
                fit.likelihood.information(rows, self._columns.times(each, rows), fit.extras)
                for fit, each in zip(self.fits.values(), self._coefficients, strict=True)
            )
            return np.hstack([self._columns.scaled(term.score, rows) for term in terms])

        size = self._coefficients.size
        blocks = ((rows, scores(rows)) for rows in row_blocks(len(self._sample), size))
        return self.nested.errors.score_variance(self.nested.main, blocks, size)


def _wald(contrasts: Floats, values: Floats, covariance: Floats) -> float:
    """NaN if the covariance is not positive definite, as too few clusters or rows can leave it."""
    spreads, axes = np.linalg.eigh(contrasts @ covariance @ contrasts.T)
    if spreads[0] <= 1e-12 * spreads[-1]:
        return np.nan
    return float(((contrasts @ values @ axes) ** 2 / spreads).sum())
