"""Which rows pull on the fit: Cook's distances, and the leverage and residual behind them."""

from typing import Any

import numpy as np

from ...diagnose.diagnosis import Diagnosis
from ...diagnose.findings import influential_distance
from ...diagnose.thinning import largest
from ...models.regression import Regression
from ...page import theme
from .. import points
from ..plot import Plot, source, template
from ..points import Scatter
from .residuals import residual_name

_COOK = "Cook's distance"
_NAMED = 3


@template
def _distances() -> Any:
    import altair as alt

    place = points.position()
    stems = source().mark_rule(color=theme.ACCENT, opacity=0.35)
    on_left = "scale('x', datum.x) < width / 2"
    names = source("named").mark_text(
        align=alt.ExprRef(f"{on_left} ? 'left' : 'right'"),
        dx=alt.ExprRef(f"{on_left} ? 7 : -7"),
        fontSize=11,
        limit=alt.ExprRef("width / 2 - 8"),
    )
    layers = [
        stems.encode(x="x:Q", y="y:Q", y2=alt.datum(0)),
        points.line("limit", color=theme.CONTRAST),
        *points.points(place, points.readings(y=_COOK)),
        names.encode(x="x:Q", y="y:Q", text="name:N"),
    ]
    return alt.layer(*layers).properties(height=points.HEIGHT)


@template
def _leverages() -> Any:
    import altair as alt

    areas = alt.Scale(domain=[0, alt.ExprRef("largest")], range=[12, 260])
    size = alt.Size("cook:Q", scale=areas, legend=None)
    tip = points.readings(x="Leverage", y="Residual", cook=_COOK)
    layers = [points.line("zero"), *points.points(points.position() | {"size": size}, tip)]
    return alt.layer(*layers).properties(height=points.HEIGHT)


def distance_scatter(result: Regression) -> Scatter:
    """Cook's distance of each row in turn. The largest are named."""
    diagnosis, positions = Diagnosis.of(result), result.sample.positions
    rows, distance = diagnosis.shown_rows, np.nan_to_num(diagnosis.influence.cooks_distance)
    ranks = (positions + 1).astype(float)
    x, y = ranks[rows], distance[rows]
    named, limit = _far_apart(y), influential_distance(diagnosis)
    limits = [limit, limit] if y.max() > limit / 2 else []
    params = points.scatter_params(result, "Rows, in the table's order", _COOK)
    extra = {
        "named": points.point_rows(result, rows[named], x[named], y[named]),
        "limit": {"x": points.span(x)[: len(limits)], "y": limits},
    }
    drawn = points.point_rows(result, rows, x, y)
    plot = Plot(_distances(), drawn, _COOK, {"name": "Row", "y": _COOK}, params, extra)
    return Scatter(plot, positions[rows], lambda: (positions, ranks, distance))


def _far_apart(values: Any) -> Any:
    """The largest few values, as long as their labels have room."""
    top = largest(values, _NAMED + 1)
    top = top[np.argsort(-values[top])]
    has_room = np.append(True, -np.diff(values[top]) > 0.06 * values.max())
    stands_out = values[top] > values.max() / 4
    return top[np.logical_and.accumulate(has_room) & stands_out][:_NAMED]


def leverage_scatter(result: Regression) -> Scatter:
    """Residual against leverage. A point's area shows its Cook's distance."""
    diagnosis, positions = Diagnosis.of(result), result.sample.positions
    rows, measures = diagnosis.shown_rows, diagnosis.influence
    residual = diagnosis.cases.residual[: result.n]
    x, distance = measures.leverage[rows], np.nan_to_num(measures.cooks_distance[rows])
    params = points.scatter_params(result, "Leverage", residual_name(result))
    # Where no row is influential, no point is large.
    params["largest"] = max(float(distance.max()), influential_distance(diagnosis))
    plot = Plot(
        _leverages(),
        points.point_rows(result, rows, x, residual[rows]) | {"cook": distance},
        "Residuals against leverage",
        points.headings(params) | {"cook": _COOK},
        params,
        {"zero": {"x": points.span(x), "y": [0, 0]}},
    )
    return Scatter(plot, positions[rows], lambda: (positions, measures.leverage, residual))
