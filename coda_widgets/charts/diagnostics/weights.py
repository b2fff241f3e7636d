"""The weight that a resistant fit gives to each row."""

from typing import Any

from ...diagnose.diagnosis import Diagnosis
from ...diagnose.outliers import DOWN_WEIGHTED, robustness_weights
from ...models.regression import Regression
from ...page import theme
from .. import points
from ..plot import Plot, template
from ..points import Scatter

_HEIGHT = 230


@template
def _weights() -> Any:
    import altair as alt

    rows = points.points(points.position(), points.readings(x="Row number"))
    return alt.layer(points.line("limit", color=theme.CONTRAST), *rows).properties(height=_HEIGHT)


def weight_scatter(result: Regression) -> Scatter:
    """The weight of each row in turn."""
    weights, positions = robustness_weights(result.nested), result.sample.positions
    rows, ranks = Diagnosis.of(result).shown_rows, (positions + 1).astype(float)
    plot = Plot(
        _weights(),
        points.point_rows(result, rows, ranks[rows], weights[rows]),
        "Row weights",
        {"name": "Row", "y": "Weight"},
        points.scatter_params(result, "Rows, in the table's order", "Weight in the fit"),
        {"limit": {"x": points.span(ranks), "y": [DOWN_WEIGHTED] * 2}},
    )
    return Scatter(plot, positions[rows], lambda: (positions, ranks, weights))
