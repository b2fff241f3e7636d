"""Each group's intercept with its interval, from the lowest to the highest."""

from typing import Any

import numpy as np

from ...diagnose.intercepts import Intercepts
from ...models.regression import Regression
from ...page import theme
from .. import points
from ..coefficients import coefficient_scale
from ..plot import Plot, source, template

_MOST_GROUPS = 200
_AT_EACH_END = 20  # of many groups, these are always drawn


@template
def _ranked(height: int) -> Any:
    import altair as alt

    tip = points.readings(y="Intercept", n="Rows")
    groups = source().transform_calculate(tip=f"datum.name + '\\n' + {tip}")
    return alt.layer(
        points.line("zero"),
        groups.mark_rule(color=theme.ACCENT, opacity=0.35).encode(x="x:Q", y="low:Q", y2="high"),
        groups.mark_circle(size=24, opacity=1).encode(tooltip="tip:N", **points.position()),
    ).properties(height=height)


def intercepts_plot(result: Regression, height: int = points.HEIGHT) -> Plot:
    """Of many groups, those at both ends and an even spread of the others."""
    table = Intercepts(result.nested).table(result.spec.confidence)
    table, count = table.sort_values("estimate", kind="stable"), len(table)
    ranks = np.arange(count)
    if count > _MOST_GROUPS:
        spread = np.linspace(0, count - 1, _MOST_GROUPS - 2 * _AT_EACH_END).astype(np.intp)
        ranks = np.unique([*ranks[:_AT_EACH_END], *spread, *ranks[-_AT_EACH_END:]])
    table, name = table.iloc[ranks], result.names(result.sample.grouping.name)
    rows = {"name": [f"{name} {label}" for label in table.index], "x": ranks + 1}
    fields = {"y": "estimate", "low": "ci_low", "high": "ci_high", "n": "rows"}
    rows |= {field: table[column].to_numpy() for field, column in fields.items()}
    some = "" if len(ranks) == count else f" ({len(ranks):,} of {count:,})"
    params = points.axes(f"Rank of the {name}{some}", f"Intercept, in {coefficient_scale(result)}")
    columns = {"name": "Group", "y": "Intercept", "low": "Low", "high": "High", "n": "Rows"}
    zero = {"x": [1, count], "y": [0, 0]}
    return Plot(_ranked(height), rows, "Random intercepts", columns, params, {"zero": zero})
