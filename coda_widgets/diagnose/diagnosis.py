"""The residuals and influence of one fit, each computed when first asked for and then kept."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from scipy import special

from ..arrays import Floats, Ints, row_blocks
from ..cache import LruCache
from ..estimators.distribution import Distribution
from ..models.nested import NestedModels
from ..models.regression import Regression
from ..models.sample_fits import SampleFits
from .distributions import distribution
from .groups import Groups, plotting_positions
from .influence import ALONE, Influence
from .proportional_odds import Splits
from .thinning import MOST_POINTS, largest, thinned, uniforms

Value = TypeVar("Value")

_MOST_EXTRA_CASES = 20_000
_EXTRA_CASES_STREAM = 2
_LEAST_WEIGHT = 1e-12  # so that a group of outliers alone still has a mean


@dataclass(frozen=True, eq=False)
class Cases:
    """The residuals that charts show: one for each row in turn, then any further ones.

    A discrete row with a frequency has several, since each of its cases draws its own.
    """

    rows: Ints
    residual: Floats
    weight: Floats
    count: Floats | None  # the frequency that each stands for


class Diagnosis:
    """What the rows say about a fit, whatever the partition."""

    def __init__(self, nested: NestedModels, seed: int = 0) -> None:
        self.nested, self.seed = nested, seed
        self.fit = nested.main
        self.sample = nested.sample
        self._kept: LruCache[Any] = LruCache(32)

    @classmethod
    def of(cls, result: Regression) -> "Diagnosis":
        """The one that every partition of this fit shares."""
        recent = _DIAGNOSES.setdefault(result.sample_fits, LruCache(2))
        return recent.get(result.nested, lambda: cls(result.nested))

    def remember(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """A small summary of this fit, made at most once."""
        return self._kept.get(key, make)

    def knows(self, key: Hashable) -> bool:
        return key in self._kept

    @cached_property
    def eta(self) -> Floats:
        return self.nested.main.linear_predictor()

    def by_row(self, measure: Callable[[Distribution], Floats]) -> Floats:
        """A measure of every row's fitted distribution."""
        blocks = row_blocks(len(self.sample), len(self.nested.response.levels or ()))
        return np.concatenate([measure(distribution(self.nested, self.eta, b)) for b in blocks])

    @cached_property
    def discrete(self) -> bool:
        return distribution(self.nested, self.eta, slice(0)).discrete

    @property
    def has_quantiles(self) -> bool:
        return distribution(self.nested, self.eta, slice(0)).has_quantiles

    def _trusted(self, weights: Floats) -> Floats:
        """Weights for means of residuals, in which rows count as much as they do in the fit."""
        own = self.fit.robustness_weights
        return weights if own is None else weights * np.maximum(own, _LEAST_WEIGHT)

    @cached_property
    def influence(self) -> Influence:
        return Influence.of(self.fit)

    @cached_property
    def fitted(self) -> Floats:
        """What residuals are drawn against: the mean, or an ordinal model's linear predictor."""
        family = self.nested.family
        return self.eta if family.has_thresholds else family.scale.mean(self.eta)

    @cached_property
    def groups(self) -> Groups:
        """The rows in tenths of the fitted value."""
        return Groups(
            self.eta, self._trusted(self.sample.case_weights_or_ones), self.sample.frequencies
        )

    @cached_property
    def splits(self) -> Splits:
        return Splits(self.nested)

    @cached_property
    def working(self) -> tuple[Floats, Floats]:
        """The working residuals and weights of iteratively reweighted least squares."""
        blocks = row_blocks(len(self.sample), self.fit.n_coefficients)
        score, weight = np.hstack([self.fit.derivatives(rows) for rows in blocks])
        weight = np.maximum(weight, 1e-300)
        return score / weight, weight

    def quantile_residuals(self) -> Floats:
        uniform = uniforms(self.sample, self.seed)
        return self.by_row(lambda block: block.quantile_residuals(uniform[block.rows]))

    @cached_property
    def cases(self) -> Cases:
        """Quantile residuals. Gaussian ones are also corrected for leverage, as R's `rstandard`."""
        rows, residual = np.arange(len(self.sample)), self.quantile_residuals()
        weight, frequencies = self.sample.case_weights_or_ones, self.sample.frequencies
        if self.fit.is_least_squares:
            leverage = self.influence.leverage
            residual /= np.sqrt(np.where(leverage < ALONE, 1 - leverage, np.inf))
        if frequencies is None or not self.discrete:
            return Cases(rows, residual, weight, frequencies)
        scale = min(1, _MOST_EXTRA_CASES / self.sample.observations)
        copies = np.maximum(np.round(frequencies * scale), 1).astype(np.intp)
        extra = np.repeat(rows, copies - 1)
        uniform = np.random.default_rng([self.seed, _EXTRA_CASES_STREAM]).random(len(extra))
        drawn = distribution(self.nested, self.eta, extra).quantile_residuals(uniform)
        rows = np.append(rows, extra)
        shares = (weight / copies)[rows], (frequencies / copies)[rows]
        return Cases(rows, np.append(residual, drawn), *shares)

    @cached_property
    def trusted_cases(self) -> Cases:
        """For the checks of the mean."""
        return replace(self.cases, weight=self._trusted(self.cases.weight))

    @cached_property
    def normal_quantiles(self) -> Floats:
        """Where each case's residual would be if the model were right."""
        order = np.argsort(self.cases.residual)
        quantiles = np.empty(len(order))
        quantiles[order] = special.ndtri(plotting_positions(self.cases.weight[order]))
        return quantiles

    @cached_property
    def shown(self) -> Ints:
        """The cases to draw: the most influential and most extreme rows, and a sample of others."""
        rows = len(self.sample)
        residual = self.cases.residual[:rows]
        remarkable = [
            largest(self.influence.cooks_distance, 100),
            largest(self.influence.leverage, 30),
            *(largest(sign * residual, 40) for sign in (-1, 1)),
            *(largest(sign * self.eta, 5) for sign in (-1, 1)),
        ]
        chosen = thinned(self.sample, remarkable)
        extra = len(self.cases.rows) - rows
        spread = np.linspace(0, extra, min(extra, MOST_POINTS - len(chosen)), endpoint=False)
        return np.append(chosen, rows + spread.astype(np.intp))

    @cached_property
    def shown_rows(self) -> Ints:
        """The rows among the `shown` cases, each once."""
        return self.shown[self.shown < len(self.sample)]


# A diagnosis holds several columns as long as the table, so a sample keeps only its latest two.
_DIAGNOSES: WeakKeyDictionary[SampleFits, LruCache[Diagnosis]] = WeakKeyDictionary()
