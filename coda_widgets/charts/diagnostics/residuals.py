"""Residuals against the fitted values, and against the normal distribution."""

from typing import Any

import numpy as np

from ...diagnose import check_data
from ...diagnose.diagnosis import Diagnosis
from ...models.regression import Regression
from ...page import theme
from .. import points
from ..plot import Plot, source, template
from ..points import Scatter

_TITLE = "Residuals against fitted values"
_QQ_TITLE = "Normal Q–Q"
_NORMAL = "If the model is right"
_MEAN_MARGIN = 2  # standard errors


def residual_name(result: Regression) -> str:
    """What the charted residuals are."""
    return result.nested.family.residual_name


def fitted_name(result: Regression) -> str:
    """What `Diagnosis.fitted` is."""
    response, family = result.nested.response, result.nested.family
    if family.has_thresholds:
        return "Linear predictor"
    if family.scale.is_relative:
        return "Relative hazard"
    if family.scale.is_proportion:
        return f"Fitted {result.names(response.name)}, as a share of 1"
    if family.scale.is_probability:
        event = (
            f" of {result.names(response.name)} = {response.levels[1]}" if response.levels else ""
        )
        return f"Fitted probability{event}"
    return f"Fitted {result.names.titled(response.name)}"


def fitted_scale(result: Regression, values: Any) -> str:
    """Logarithmic for means with a log link that span more than a factor of ten."""
    is_wide = result.nested.family.scale.is_log and values.max() > 10 * values.min()
    return "log" if is_wide else "linear"


@template
def _residuals(x_scale: str) -> Any:
    import altair as alt

    rows = points.points(points.position(x_scale), points.readings(x="Fitted", y="Residual"))
    layers = [*rows, points.line("zero"), *points.means("means")]
    return alt.layer(*layers).properties(height=points.HEIGHT)


@template
def _bands(x_scale: str) -> Any:
    import altair as alt

    place = points.position(x_scale)
    band = source().mark_area(opacity=0.18).encode(place["x"], y="below:Q", y2="above")
    mean = source().mark_line(color=theme.INK).encode(**place)
    layers = [band, mean, points.line("zero"), *points.means("rows")]
    return alt.layer(*layers).properties(height=points.HEIGHT)


def residual_scatter(result: Regression) -> Scatter:
    """Each row's residual, under the means of groups of all the rows."""
    diagnosis = Diagnosis.of(result)
    cases, shown = diagnosis.cases, diagnosis.shown
    rows = cases.rows[shown]
    x, bands = diagnosis.fitted[rows], check_data.residual_bands(diagnosis)
    params = points.scatter_params(result, fitted_name(result), residual_name(result))
    plot = Plot(
        _residuals(fitted_scale(result, x)),
        points.point_rows(result, rows, x, cases.residual[shown]),
        _TITLE,
        points.headings(params),
        params,
        {"zero": {"x": points.span(x), "y": [0, 0]}, "means": _means(bands)},
    )
    positions = result.sample.positions
    return Scatter(
        plot,
        positions[rows],
        lambda: (positions[cases.rows], diagnosis.fitted[cases.rows], cases.residual),
    )


def residual_bands_plot(result: Regression) -> Plot:
    """The mean residual in groups, in a band of ± one standard deviation. It shows no row."""
    bands = check_data.residual_bands(Diagnosis.of(result))
    x, mean, spread = bands["fitted"], bands["mean"], bands["spread"]
    rows = {**_means(bands), "spread": spread, "below": mean - spread, "above": mean + spread}
    params = points.axes(fitted_name(result), "Mean residual ± 1 SD")
    columns = {"x": params["x_title"], "y": "Mean residual", "spread": "Standard deviation"}
    zero = {"x": points.span(x), "y": [0, 0]}
    return Plot(_bands(fitted_scale(result, x)), rows, _TITLE, columns, params, {"zero": zero})


def _means(bands: check_data.Columns) -> Any:
    return points.mean_rows(bands["fitted"], bands["mean"], _MEAN_MARGIN * bands["std_error"])


@template
def _qq(by_row: bool) -> Any:
    import altair as alt

    place = points.position()
    band = source("band").mark_area(color=theme.FAINT, opacity=0.3)
    tip = points.readings(x="Expected", y="Residual")
    marks = points.points(place, tip) if by_row else [source().mark_circle(size=20).encode(**place)]
    layers = [band.encode(x="x:Q", y="low:Q", y2="high"), points.line("band"), *marks]
    return alt.layer(*layers).properties(height=points.HEIGHT)


def qq_scatter(result: Regression) -> Scatter:
    """The ordered residuals against normal quantiles, with a pointwise 95% band."""
    diagnosis = Diagnosis.of(result)
    cases, shown, normal = diagnosis.cases, diagnosis.shown, diagnosis.normal_quantiles
    rows, params = cases.rows[shown], points.scatter_params(result, _NORMAL, residual_name(result))
    plot = Plot(
        _qq(True),
        points.point_rows(result, rows, normal[shown], cases.residual[shown]),
        _QQ_TITLE,
        points.headings(params),
        params,
        {"band": _band(result, normal[shown])},
    )
    positions = result.sample.positions
    return Scatter(plot, positions[rows], lambda: (positions[cases.rows], normal, cases.residual))


def qq_percentiles_plot(result: Regression) -> Plot:
    """The residuals' percentiles against a normal distribution's. It shows no row."""
    x, y = check_data.percentiles(Diagnosis.of(result))
    params = points.axes(_NORMAL, residual_name(result))
    columns = {"x": _NORMAL, "y": params["y_title"]}
    return Plot(
        _qq(False), {"x": x, "y": y}, _QQ_TITLE, columns, params, {"band": _band(result, x)}
    )


def _band(result: Regression, normal: Any) -> dict[str, Any]:
    x = np.linspace(normal.min(), normal.max(), 41)
    low, high = check_data.order_band(Diagnosis.of(result), x)
    return {"x": x, "y": x, "low": low, "high": high}
