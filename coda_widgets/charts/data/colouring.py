"""Colouring rows by any column, and a fit's rows and surface by its response."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints
from ...diagnose.description import Description
from ...diagnose.diagnosis import Diagnosis
from ...diagnose.marker import Marker
from ...diagnose.surface import observed_response
from ...diagnose.thinning import largest
from ...models.described import DescribedSample
from ...models.regression import Regression
from ...page import theme
from ..plot import source
from ..rows import at

# A colour for each level, or None for a gradient.
Palette = tuple[str, ...] | None

_LEVEL = "length(levels) ? levels[datum.{0} - first_level] : {1}"
_READING = _LEVEL.format("shade", "format(datum.shade, ',.4~r')")
TIP = f"(shade_title ? shade_title + ': ' + (datum.level || ({_READING})) : '')"
_MISSING = "Missing"


@dataclass(frozen=True, eq=False)
class Colouring:
    """The `rows` to draw, their `fields`, and the `params` that `shade` and `TIP` read."""

    rows: Ints
    fields: dict[str, Any]
    params: dict[str, Any]
    palette: Palette = None

    @classmethod
    def of(cls, described: DescribedSample, column: str | None) -> Self:
        """Without a column, a fit is coloured by its response."""
        rows = shown_rows(described)
        if column is None and isinstance(described, Regression):
            shades = observed_response(described.nested, rows)
            return cls(rows, {"shade": shades}, response_params(described, shades))
        if column is None:
            return cls(rows, {"shade": np.zeros(len(rows), int)}, _params(""), (theme.ACCENT,))
        marker = Marker.of(described, column)
        if not marker.is_number:
            return cls.by_level(marker.groups, rows, described.names(column))
        shades = np.asarray(marker.values)[rows]
        missing = np.isnan(shades)
        title = described.names.titled(column)
        params = _params(title, _stops(shades[~missing] if not missing.all() else np.zeros(1)))
        params["shade_note"] = " (grey: missing)" if missing.any() else ""
        return cls(rows, {"shade": shades, "level": np.where(missing, _MISSING, "")}, params)

    @classmethod
    def by_level(cls, values: pd.Categorical, rows: Ints, title: str) -> Self:
        """Of more levels than colours, the commonest keep theirs."""
        levels = np.array([*map(str, values.categories), _MISSING], dtype=object)
        counts = np.bincount(values.codes + 1, minlength=len(levels))[1:]
        most = len(theme.CATEGORIES) - (len(counts) > len(theme.CATEGORIES))
        own = np.sort(np.argsort(-counts, kind="stable")[:most])
        names, palette = levels[own].tolist(), theme.CATEGORIES[: len(own)]
        shades = np.full(len(levels), len(own))
        shades[own] = range(len(own))
        if others := len(counts) - len(own):
            names, palette = [*names, f"{others:,} others"], [*palette, theme.MUTED]
        if counts.sum() < len(values):
            shades[-1] = len(names)
            names, palette = [*names, _MISSING], [*palette, theme.FAINT]
        codes = values.codes[rows]
        fields = {"shade": shades[codes], "level": levels[codes]}
        return cls(rows, fields, _params(title, levels=names), tuple(palette))

    @classmethod
    def of_groups(cls, values: pd.Categorical, title: str) -> Self:
        """With an entry in its `fields` for each level."""
        values = values[values.codes >= 0]
        return cls.by_level(values, np.unique(values.codes, return_index=True)[1], title)

    @property
    def heading(self) -> dict[str, str]:
        """Its column in a chart's table view."""
        title = self.params["shade_title"]
        return {"level" if self.palette else "shade": title} if title else {}


def shade(palette: Palette = None) -> dict[str, Any]:
    """The encoding of the field `shade` as colour."""
    import altair as alt

    legend = alt.Legend(
        title=None, labelLimit=76, labelExpr=f"({_LEVEL.format('value', 'datum.label')}) || ''"
    )
    legend.offset = 8
    if palette:
        legend.labelLimit, legend.symbolOpacity, legend.symbolStrokeWidth = 110, 1, 0
        scale = alt.Scale(domain=list(range(len(palette))), range=list(palette))
        shown = legend if palette != (theme.ACCENT,) else None
        return {"color": {"field": "shade", "type": "nominal", "scale": scale, "legend": shown}}
    legend.tickCount = alt.ExprRef("length(levels) ? min(length(levels) - 1, 8) : 5")
    legend.gradientLength, legend.gradientThickness = 150, 10
    stops = [alt.ExprRef(f"shade_range[{stop}]") for stop in range(len(theme.RESPONSE))]
    scale = alt.Scale(domain=stops, range=theme.RESPONSE, clamp=True, nice=False)
    gradient = {"field": "shade", "type": "quantitative", "scale": scale, "legend": legend}
    grey = {"test": "!isValid(datum.shade)", "value": theme.FAINT}
    return {"color": gradient | {"condition": grey}}


def legend_title() -> Any:
    """The layer that names the legend: Vega-Lite cannot take a legend's title from a parameter."""
    import altair as alt

    style = {"align": "right", "baseline": "bottom", "fontSize": 11, "color": theme.MUTED}
    once = source().transform_aggregate(rows="count()")
    words = "shade_title ? 'Colour: ' + shade_title + shade_note : ''"
    return once.mark_text(limit=alt.ExprRef("width * 0.9"), **style).encode(
        x=at("width + 30"), y=at(-6), text=alt.value({"expr": words})
    )


def response_params(result: Regression, shades: Floats) -> dict[str, Any]:
    """The title, range and any level names of a gradient that suits these values."""
    response, names = result.nested.response, result.names
    levels = [str(level) for level in response.levels or ()]
    first = int(result.nested.family.has_thresholds)
    stops = np.linspace(first, first + len(levels) - 1, 3) if levels else _stops(shades)
    per = result.spec.exposure or result.spec.trials
    title = f"{names(response.name)} / {names(per)}" if per else names.titled(response.name)
    return _params(title, stops, levels) | {"first_level": first}


def _params(title: str, stops: Any = (), levels: Any = ()) -> dict[str, Any]:
    scale = {"shade_range": list(map(float, stops)), "levels": list(levels), "first_level": 0}
    return {"shade_title": title, "shade_note": "", **scale}


def _stops(shades: Floats) -> Floats:
    """A few extreme rows, or a skewed column, would leave most rows one colour."""
    low, high = np.quantile(shades, [0.02, 0.98])
    low, high = (low, high) if low < high else (shades.min(), shades.max())
    margin = (high - low) / 4
    return np.array([low, np.clip(np.median(shades), low + margin, high - margin), high])


def shown_rows(described: DescribedSample) -> Ints:
    """The rows to draw in a picture of the data. Those of a fit include its most influential."""
    description = Description.of(described)
    if not isinstance(described, Regression):
        return described.remember(("shown", described.focus), description.shown)
    diagnosis = Diagnosis.of(described)
    return diagnosis.remember(
        ("described", described.focus),
        lambda: description.shown(largest(diagnosis.influence.cooks_distance, 60)),
    )
