"""What was observed beside what the model expects, in groups of rows: means, and variances."""

from typing import Any

import numpy as np

from ...diagnose import check_data
from ...diagnose.diagnosis import Diagnosis
from ...models.regression import Regression
from ...page import theme
from .. import points
from ..plot import Plot, source, template
from .residuals import fitted_name, fitted_scale


@template
def _calibration(scale: str, by_outcome: bool, height: int) -> Any:
    import altair as alt

    place = points.position(scale, scale)
    tip = points.readings(x="Predicted", y="Observed", n="Rows")
    groups = source().transform_calculate(tip=f"datum.outcome + '\\n' + {tip}")
    if by_outcome:
        legend = alt.Legend(title=None, symbolLimit=12, labelLimit=130, rowPadding=0)
        order = alt.EncodingSortField("cut", op="min")
        palette = alt.Scale(range=theme.CATEGORIES)
        groups = groups.encode(alt.Color("outcome:N", sort=order, scale=palette, legend=legend))
    colour = {} if by_outcome else {"color": theme.ACCENT}
    return alt.layer(
        points.line("diagonal"),
        groups.mark_rule(strokeWidth=1.5, opacity=0.6, **colour).encode(
            x="x:Q", y="low:Q", y2="high"
        ),
        groups.mark_circle(size=30 if by_outcome else 55, opacity=1).encode(
            tooltip="tip:N", **place
        ),
    ).properties(height=height)


def calibration_plot(result: Regression, height: int = points.HEIGHT) -> Plot:
    """The mean observed against the mean predicted, in tenths of the prediction."""
    critical = result.main.reference.critical(result.spec.confidence)
    table = check_data.calibration(Diagnosis.of(result), critical, result.names)
    x, outcomes = table["predicted"], table["outcome"]
    family = result.nested.family
    if family.has_thresholds:
        params = points.axes("Predicted probability", "Observed share")
    elif family.scale.is_relative:
        params = points.axes("Events expected per row", "Events observed per row")
    else:
        params = points.axes(
            fitted_name(result), f"Observed {'share' if family.scale.is_probability else 'mean'}"
        )
    rows = {"outcome": outcomes, "x": x, "y": table["observed"], "n": table["n"]}
    rows |= {"low": table["ci_low"], "high": table["ci_high"]}
    rows["cut"] = np.cumsum(np.append(False, outcomes[1:] != outcomes[:-1]))
    columns = {"outcome": "Outcome", "x": "Predicted", "y": "Observed", "low": "Low"}
    columns |= {"high": "High", "n": "Rows"}
    scale = fitted_scale(result, x) if table["ci_low"].min() > 0 else "linear"
    diagonal = {"x": points.span(x), "y": points.span(x)}
    chart = _calibration(scale, family.has_thresholds, height)
    return Plot(chart, rows, "Calibration", columns, params, {"diagonal": diagonal})


@template
def _dispersion(x_scale: str, y_scale: str, height: int) -> Any:
    import altair as alt

    place = points.position(x_scale, y_scale)
    expected = source().mark_line(color=theme.MUTED, strokeWidth=1, strokeDash=[4, 3])
    tip = points.readings(y="Variance seen", expected="Expected")
    seen = source().transform_calculate(tip=tip).mark_circle(size=55, opacity=1)
    layers = [expected.encode(x="x:Q", y="expected:Q"), seen.encode(tooltip="tip:N", **place)]
    return alt.layer(*layers).properties(height=height)


def dispersion_plot(result: Regression, height: int = points.HEIGHT) -> Plot:
    """The variance seen (points) and expected (line), in tenths of the fitted value."""
    table = check_data.spread(Diagnosis.of(result))
    x, seen, expected = table["fitted"], table["observed"], table["expected"]
    low, high = points.span(seen, expected)
    y_scale = "log" if high > 20 * low > 0 else "linear"
    params = points.axes(fitted_name(result), "Variance about the fit")
    return Plot(
        _dispersion(fitted_scale(result, x), y_scale, height),
        {"x": x, "y": seen, "expected": expected},
        "Variance seen and expected",
        {"x": params["x_title"], "y": "Seen", "expected": "Expected"},
        params,
    )
