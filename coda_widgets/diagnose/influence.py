"""How far each row pulls the fit: leverage, Cook's distance, and the change of each estimate.

With frequencies, the measures are those of one of a row's cases, as in the expanded table.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, inverse_root, row_blocks
from ..estimators.fitted import Fitted
from ..inference.units import ALONE
from ..models.covariance import leverages_and_scores


@dataclass(frozen=True, eq=False)
class Influence:
    """R's `hatvalues` and `cooks.distance`. The distance is NaN where the leverage is 1."""

    leverage: Floats
    cooks_distance: Floats

    @classmethod
    def of(cls, fit: Fitted) -> Self:
        rows = len(fit.sample)
        leverage, squared = np.empty(rows), np.empty(rows)
        for block, hat, pull in _pulls(fit):
            leverage[block], squared[block] = hat, np.einsum("ij,ij->i", pull, pull)
        if not fit.has_intercept:
            leverage = _design_leverages(fit)
        return cls(leverage, squared / (fit.n_coefficients * fit.dispersion))


def changes(fit: Fitted, weights: Floats) -> Floats:
    """Rows × combinations of features: each estimate less what it would be without the row.

    It is one Newton step, which is exact for the gaussian family.
    """
    root = fit.over_features(fit.information_root).combine(weights).root
    return np.vstack([pull @ root.T for _, _, pull in _pulls(fit)])


def _pulls(fit: Fitted) -> Iterator[tuple[slice, Floats, Floats]]:
    """Leverages, and the step that leaving out a row takes where the information is the identity.

    An ordinal model has no hat matrix, so its step is not corrected for leverage.
    """
    frequencies = fit.sample.frequencies
    for rows, leverages, scores in leverages_and_scores(fit):
        hat = leverages if fit.has_intercept else np.zeros(len(scores))
        rest = np.where(hat < ALONE, 1 - hat, np.nan)
        divisor = rest if frequencies is None else rest * frequencies[rows]
        yield rows, hat, scores @ fit.information_root / divisor[:, None]


def _design_leverages(fit: Fitted) -> Floats:
    """The hat values of least squares on an ordinal model's predictors."""
    columns, sample = fit.columns, fit.sample
    roots = np.ones(len(columns)) if sample.weights is None else np.sqrt(sample.weights)
    blocks = list(row_blocks(len(columns), columns.width))
    gram = sum(part.T @ part for part in (columns.scaled(roots[rows], rows) for rows in blocks))
    whiten = inverse_root(np.asarray(gram))
    hat = [((columns.scaled(roots[rows], rows) @ whiten) ** 2).sum(axis=1) for rows in blocks]
    return np.concatenate(hat) / (1 if sample.frequencies is None else sample.frequencies)
