"""Predictions with confidence intervals, for the fitted rows or for new ones."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, row_blocks
from ..data.given import as_new_rows
from ..data.recoding import recoded
from ..data.roles import offset_of
from ..design.inputs import Inputs
from ..errors import CodaError
from ..estimators.links import LOGISTIC
from ..estimators.ordinal import between, padded
from ..inference import Estimates
from ..models.model import Model
from ..models.regression import Regression

_COLUMNS = ["estimate", "ci_low", "ci_high"]


def predict(result: Regression, new_rows: Any, scale: str) -> pd.DataFrame:
    """See `Result.predict`."""
    require_scale(scale)
    model, sample = result.main, result.sample
    inputs, offset, index = Inputs.of(sample), sample.offset, sample.index
    if new_rows is not None:
        inputs, offset, index = read_new_rows(new_rows, result)
    family = model.nested.family
    by_level = family.has_thresholds and scale == "response"
    levels = model.nested.response.levels or ()
    values = np.empty((len(index), 3 * len(levels) if by_level else 3))
    for rows in row_blocks(len(index), model.design.width * (len(levels) if by_level else 1)):
        eta = model.estimates.combine(model.design.matrix(inputs[rows]))
        if by_level:
            values[rows] = np.hstack(probability_intervals(model, eta))
            continue
        centre = eta.values if offset is None else eta.values + offset[rows]
        link = centre[:, None] + np.outer(model.method.margin(eta, model.confidence), [0, -1, 1])
        values[rows] = family.scale.mean(link) if scale == "response" else link
    columns = pd.MultiIndex.from_product([_COLUMNS, levels]) if by_level else pd.Index(_COLUMNS)
    return pd.DataFrame(values, index=index, columns=columns)


def read_new_rows(new_rows: Any, result: Regression) -> tuple[Inputs, Floats | None, pd.Index]:
    """The inputs, offset and labels of a table, or of one row given as a Series or a dict."""
    spec = result.spec
    table = recoded(as_new_rows(new_rows, spec.columns), spec)
    return Inputs.of_new_rows(result.sample, table), offset_of(table, spec), table.index


def level_probabilities(model: Model, eta: Estimates) -> list[Estimates]:
    """For each level of an ordinal response, its probability at each `eta` (delta method)."""
    latent = model.nested.family.scale.unseen
    thresholds = model.cuts
    cuts, roots = padded(thresholds.values), np.pad(thresholds.root, [(1, 1), (0, 0)])

    def slope(cut: int) -> Floats:
        return latent.density(cuts[cut] - eta.values)[:, None] * (roots[cut] - eta.root)

    return [
        Estimates(
            between(latent, cuts[level] - eta.values, cuts[level + 1] - eta.values),
            slope(level + 1) - slope(level),
        )
        for level in range(len(cuts) - 1)
    ]


def probability_intervals(model: Model, eta: Estimates) -> list[Floats]:
    """Built on the logit scale, as R's ordinal package does, so that they stay within 0 to 1."""
    levels = level_probabilities(model, eta)
    probability = np.column_stack([level.values for level in levels])
    inside = np.clip(probability, 1e-300, 1 - 1e-16)
    margins = np.column_stack([model.method.margin(level, model.confidence) for level in levels])
    margin = margins / (inside * (1 - inside))
    logit = LOGISTIC.quantile(inside)
    return [probability, LOGISTIC.cdf(logit - margin), LOGISTIC.cdf(logit + margin)]


def require_scale(scale: Any) -> None:
    if not isinstance(scale, str) or scale not in ("response", "link"):
        raise CodaError(f"There is no scale '{scale}'. Use 'response' or 'link'.")
