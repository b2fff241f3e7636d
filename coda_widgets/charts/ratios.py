"""A chart of log-scale coefficients gives their ratios too, in its table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..interpret.ratios import ratio_fields
from ..models.regression import Regression
from .plot import Plot


def with_ratios(
    plot: Plot, result: Regression, bounds: Sequence[str] = ("estimate", "ci_low", "ci_high")
) -> Plot:
    """`bounds` are the plot's fields for an estimate and its interval."""
    if not (fields := ratio_fields(result, *(np.asarray(plot.rows[name]) for name in bounds))):
        return plot
    names = [f"{name}_ratio" for name in bounds]
    return replace(
        plot,
        rows={**plot.rows, **dict(zip(names, fields.values(), strict=True))},
        columns={**plot.columns, **dict(zip(names, fields, strict=True))},
    )
