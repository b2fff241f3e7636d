"""Survival curves, and a hazard ratio over time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..diagnose.partial import find_term
from ..diagnose.proportional_hazards import Proportionality
from ..interpret.outcome import Outcome
from ..interpret.scenarios import COLUMNS
from ..models.regression import Regression
from ..page import theme
from . import points
from .curves import title_on_top, value_axis
from .diagnostics.terms import colour_index, common_band, common_rows, term_colour
from .names import in_group
from .plot import Plot, plain, source, template

_CASES = ["start", "scenario"]


@template
def _curves(has_scenario: bool, height: int) -> Any:
    import altair as alt

    along = alt.Axis(title=alt.ExprRef("x_title"), grid=False, tickCount=6, format=",~r")
    x = alt.X("time:Q", scale=alt.Scale(zero=False, nice=False), axis=along)
    heights = alt.Scale(domain=alt.ExprRef("span"), zero=False, nice=False)

    def y(field: str) -> Any:
        return alt.Y(f"{field}:Q", scale=heights, axis=value_axis(True, **title_on_top()))

    legend = alt.Legend(title=None, orient="bottom-left", symbolType="stroke", symbolOpacity=1)
    palette = alt.Scale(domain=_CASES, range=[theme.MUTED, theme.ACCENT])
    colour = alt.Color("case:N", scale=palette, legend=legend if has_scenario else None)
    curves = source().encode(x, colour)
    return alt.layer(
        curves.mark_area(opacity=0.13, interpolate="step-after", clip=True).encode(
            y("low"), y2="high"
        ),
        source("horizon").mark_rule(color=theme.FAINT).encode(x),
        curves.mark_line(strokeWidth=2, interpolate="step-after").encode(y("survival")),
        curves.mark_circle(size=120, opacity=0).encode(y("survival"), tooltip="tip:N"),
    ).properties(height=height)


def survival_plot(
    result: Regression,
    times: Floats,
    contrast: Mapping[str, Floats],
    where: Sequence[str],
    horizon: float | None = None,
    height: int = points.HEIGHT,
) -> Plot:
    """The curves of `survival_contrast`. The scenario's is drawn if it differs.

    `where` has the words for the stratum and the moderator's group, which may be empty or alike.
    """
    has_scenario = not np.allclose(contrast["start"], contrast["scenario"], rtol=1e-9, atol=0)
    cases = _CASES if has_scenario else _CASES[:1]
    values = np.vstack([contrast[case] for case in cases])
    rows: dict[str, Any] = dict(zip(("survival", "low", "high"), values.T, strict=True))
    rows |= {"time": np.tile(times, len(cases)), "case": np.repeat(cases, len(times))}
    rows["tip"] = [
        f"{case.capitalize()}, at {time:,.6g}\n{share:.1%} ({low:.1%} to {high:.1%})"
        for case, time, (share, low, high) in zip(rows["case"], rows["time"], values, strict=True)
    ]
    # In steps, so that the axis stays still while a slider moves.
    lowest = min(np.floor(20 * np.nanmin(values)) / 20, 0.99)
    if lowest >= 0.95:
        lowest = min(np.floor(100 * np.nanmin(values)) / 100, 0.99)
    x_title = result.names.titled(result.spec.time)
    y_title = f"Survival (event: {Outcome.of(result).happening})"
    columns = {"case": "Case", "time": x_title, "survival": "Survival", "low": "Low"}
    return Plot(
        _curves(has_scenario, height),
        rows,
        in_group("Survival", " and ".join(dict.fromkeys(filter(None, where)))),
        columns | {"high": "High"},
        {"x_title": x_title, "y_title": y_title, "span": plain([float(lowest), 1.0])},
        {"horizon": {"time": [] if horizon is None else [horizon]}},
    )


def table_plot(result: Regression, table: pd.DataFrame) -> Plot:
    """Of what `Result.survival` returns."""
    curves = {case: table.xs(case)[COLUMNS].to_numpy() for case in _CASES}
    where = [table.attrs["stratum"], *table.get("where", [])[:1]]
    return survival_plot(result, table.xs("start").index.to_numpy(), curves, where)


@template
def _drift() -> Any:
    import altair as alt

    place, colour = points.position(), term_colour()
    tip = points.readings(x="Time", y="Log hazard ratio")
    periods = source().transform_calculate(tip=tip)
    return alt.layer(
        *common_band(),
        periods.mark_rule(color=colour, strokeWidth=2).encode(x="x:Q", y="low:Q", y2="high"),
        periods.mark_circle(color=colour, size=65, opacity=1).encode(tooltip="tip:N", **place),
    ).properties(height=points.HEIGHT)


def term_drift_plot(result: Regression, term: str | None) -> Plot:
    return drift_plot(
        result, find_term(result.main, term, range(len(result.terms["term"])), "term")
    )


def drift_plot(result: Regression, place: int) -> Plot:
    """One term's coefficient in each period of follow-up, against the model's constant one."""
    terms = result.terms
    periods = Proportionality.of(result.nested).by_period(result.main.weights[place])
    margin = result.main.reference.critical(result.spec.confidence) * periods["std_error"]
    x_title = result.names.titled(result.spec.time)
    params = points.axes(x_title, f"Log hazard ratio of {terms['term'][place]}")
    return Plot(
        _drift(),
        points.mean_rows(periods["time"], periods["estimate"], margin),
        "Hazard ratio over time",
        {"x": x_title, "y": "Log hazard ratio", "low": "Low", "high": "High"},
        {**params, "colour": colour_index(terms["kind"][place], terms["key"][place])},
        common_rows(result, place),
    )
