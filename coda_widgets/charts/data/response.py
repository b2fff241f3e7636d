"""Colouring rows, and a fitted surface, by the response."""

from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...models.diagnostics.surface import observed_response
from ...models.result import Result
from .. import theme

_LEVEL = "length(levels) ? levels[datum.{0} - first_level] : {1}"
TIP = "shade_title + ': ' + (" + _LEVEL.format("shade", "format(datum.shade, ',.4~r')") + ")"


def shade(channel: str = "color") -> dict[str, Any]:
    """The encoding of the field `shade`, set up by the parameters of `shade_params`."""
    import altair as alt

    ends = [alt.ExprRef(f"shade_range[{end}]") for end in (0, 1)]
    legend = alt.Legend(
        title=alt.ExprRef("shade_title"),
        titleLimit=96,
        labelLimit=76,
        labelExpr=f"({_LEVEL.format('value', 'datum.label')}) || ''",
        gradientLength=130,
        gradientThickness=10,
        offset=8,
    )
    scale = alt.Scale(domain=ends, range=theme.RESPONSE, clamp=True, nice=False)
    return {channel: {"field": "shade", "type": "quantitative", "scale": scale, "legend": legend}}


def shade_params(result: Result, shades: Floats) -> dict[str, Any]:
    """The title, range and any level names of a colour scale that suits these values."""
    response, kind = result.nested.response, result.nested.family.kind
    levels = [str(level) for level in response.levels or ()]
    first = int(kind == "ordinal")
    if levels:
        ends: list[float] = [first, first + len(levels) - 1]
    else:
        # A few extreme rows would leave all the others one colour.
        low, high = np.quantile(shades, [0.02, 0.98]).tolist()
        ends = [low, high] if low < high else [float(shades.min()), float(shades.max())]
    per = result.spec.exposure or result.spec.trials
    title = f"{response.name} / {per}" if per else response.name
    return {"shade_title": title, "shade_range": ends, "levels": levels, "first_level": first}


def shown_rows(result: Result) -> tuple[Ints, Floats]:
    """The rows to draw in a picture of the data, and the response of each."""
    diagnosis = result.diagnosis
    influence = diagnosis.influence.cooks_distance
    rows = diagnosis.remember("described", lambda: result.description.shown(influence))
    return rows, observed_response(result.nested, rows)
