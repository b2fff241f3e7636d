"""The compositions of the rows used: their centre, variation, balances and principal axes."""

from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats, Ints, row_blocks
from ..data.composition import Composition
from ..data.sample import Sample
from ..errors import CodaError
from ..geometry.logs import centred, log_covariance
from ..geometry.sbp import SBP
from ..geometry.simplex import variation_of
from ..models.described import DescribedSample
from ..models.sample_fits import SampleFits
from ..names import Names
from .thinning import largest, sampled, thinned

QUANTILES = {"q05": 0.05, "q25": 0.25, "median": 0.5, "q75": 0.75, "q95": 0.95}
ROWS_FOR_QUANTILES = 2_000


class Description:
    """Summaries that weight each row as the model does, and that no partition changes."""

    def __init__(self, sample: Sample, composition: Composition) -> None:
        self.sample, self.parts, self.log_parts = sample, composition.parts, composition.log_parts
        self.weights = sample.case_weights_or_ones
        self._weighted = sample.frequencies is not None or sample.survey_weights is not None

    @classmethod
    def of(cls, described: DescribedSample) -> "Description":
        """Of the composition in focus, shared by every description and fit of these rows."""
        known = _DESCRIPTIONS.setdefault(described.sample_fits, {})
        if described.focus not in known:
            known[described.focus] = cls(described.sample, described.composition)
        return known[described.focus]

    @cached_property
    def mean_logs(self) -> Floats:
        return self.weights @ self.log_parts / self.weights.sum()

    @cached_property
    def covariance(self) -> Floats:
        """Of the clr coordinates, with the divisor n − 1."""
        if not self._weighted:
            return log_covariance(self.log_parts)
        products = np.zeros((len(self.parts), len(self.parts)))
        for rows in row_blocks(*self.log_parts.shape):
            deviations = centred(self.log_parts[rows] - self.mean_logs)
            products += (deviations.T * self.weights[rows]) @ deviations
        return products / (self.sample.observations - 1)

    def varying(self) -> Self:
        """Itself, for a chart of how the shares vary, unless they do not."""
        if self.sample.observations < 2 or self.covariance.trace() < 1e-24:
            raise CodaError(
                "The shares are the same in every row used, so there is nothing to draw."
            )
        return self

    @cached_property
    def variation(self) -> Floats:
        return variation_of(self.covariance)

    def balances(self, sbp: SBP, names: Names) -> dict[str, Any]:
        """Each balance's mean, variance, share of the total variance, and quantiles."""
        contrasts = sbp.contrasts(self.parts)
        variance = np.einsum("pb,pb->b", contrasts, self.covariance @ contrasts)
        logs, weights = self._for_quantiles
        weighting: dict[str, Any] = {"weights": weights, "method": "inverted_cdf"}
        quantiles = np.quantile(
            contrasts.T @ logs.T,
            list(QUANTILES.values()),
            axis=1,
            **(weighting if self._weighted else {}),
        )
        return {
            "label": [balance.shown(names).label for balance in sbp.balances],
            "mean": self.mean_logs @ contrasts,
            "variance": variance,
            "share": variance / np.trace(self.covariance),
            **dict(zip(QUANTILES, quantiles, strict=True)),
        }

    @cached_property
    def _for_quantiles(self) -> tuple[Floats, Floats]:
        rows = sampled(self.sample, ROWS_FOR_QUANTILES)
        return self.log_parts[rows], self.weights[rows]

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        variances, axes = np.linalg.eigh(self.covariance)
        variances, axes = np.maximum(variances[:-3:-1], 0), axes[:, :-3:-1]
        # An axis has no direction of its own: point it at its strongest part, so that it is stable.
        return variances, axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])

    @property
    def explained(self) -> Floats:
        """The share of the total variance along each of the first two principal axes."""
        return self._axes[0] / np.trace(self.covariance)

    @property
    def rays(self) -> Floats:
        """Parts × 2. The distance between two tips approximates the log-ratio's spread."""
        variances, axes = self._axes
        return axes * np.sqrt(variances)

    @cached_property
    def scores(self) -> Floats:
        """Rows × 2, each with variance 1."""
        variances, axes = self._axes
        flat = variances < 1e-12 * variances[0]
        weights = centred(axes.T).T / np.sqrt(np.where(flat, np.inf, variances))
        return self.log_parts @ weights - self.mean_logs @ weights

    def shown(self, *remarkable: Ints) -> Ints:
        """The rows to draw: any `remarkable` ones, the most unusual, and a sample of others."""
        unusual = np.einsum("ij,ij->i", self.scores, self.scores)
        return thinned(self.sample, [*remarkable, largest(unusual, 20)])


_DESCRIPTIONS: WeakKeyDictionary[SampleFits, dict[str, Description]] = WeakKeyDictionary()
