"""Colouring rows, and a fitted surface, by the response."""

from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...diagnose.description import Description
from ...diagnose.diagnosis import Diagnosis
from ...diagnose.surface import observed_response
from ...models.regression import Regression
from ...page import theme
from ..plot import source
from ..rows import at

_LEVEL = "length(levels) ? levels[datum.{0} - first_level] : {1}"
TIP = "shade_title + ': ' + (" + _LEVEL.format("shade", "format(datum.shade, ',.4~r')") + ")"


def shade(channel: str = "color") -> dict[str, Any]:
    """The encoding of the field `shade`, set up by the parameters of `shade_params`."""
    import altair as alt

    stops = [alt.ExprRef(f"shade_range[{stop}]") for stop in range(len(theme.RESPONSE))]
    legend = alt.Legend(
        title=None,
        tickCount=alt.ExprRef("length(levels) ? min(length(levels) - 1, 8) : 5"),
        labelLimit=76,
        labelExpr=f"({_LEVEL.format('value', 'datum.label')}) || ''",
        gradientLength=150,
        gradientThickness=10,
        offset=8,
    )
    scale = alt.Scale(domain=stops, range=theme.RESPONSE, clamp=True, nice=False)
    return {channel: {"field": "shade", "type": "quantitative", "scale": scale, "legend": legend}}


def legend_title() -> Any:
    """The layer that names the legend: Vega-Lite cannot take a legend's title from a parameter."""
    import altair as alt

    style = {"align": "right", "baseline": "bottom", "fontSize": 11, "color": theme.MUTED}
    once = source().transform_aggregate(rows="count()")
    return once.mark_text(limit=alt.ExprRef("width * 0.9"), **style).encode(
        x=at("width + 30"), y=at(-6), text=alt.value({"expr": "'Colour: ' + shade_title"})
    )


def shade_params(result: Regression, shades: Floats) -> dict[str, Any]:
    """The title, range and any level names of a colour scale that suits these values."""
    response = result.nested.response
    levels = [str(level) for level in response.levels or ()]
    first = int(result.nested.family.has_thresholds)
    if levels:
        stops = np.linspace(first, first + len(levels) - 1, 3)
    else:
        # A few extreme rows, or a skewed response, would leave most rows one colour.
        low, high = np.quantile(shades, [0.02, 0.98])
        low, high = (low, high) if low < high else (shades.min(), shades.max())
        margin = (high - low) / 4
        stops = np.array([low, np.clip(np.median(shades), low + margin, high - margin), high])
    per = result.spec.exposure or result.spec.trials
    title = f"{response.name} / {per}" if per else response.name
    scale = {"shade_range": stops.tolist(), "levels": levels, "first_level": first}
    return {"shade_title": title, **scale}


def shown_rows(result: Regression) -> tuple[Ints, Floats]:
    """The rows to draw in a picture of the data, and the response of each."""
    diagnosis = Diagnosis.of(result)
    influence = diagnosis.influence.cooks_distance
    rows = diagnosis.remember(
        ("described", result.focus), lambda: Description.of(result).shown(influence)
    )
    return rows, observed_response(result.nested, rows)
