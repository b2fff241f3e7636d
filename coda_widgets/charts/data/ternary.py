"""A ternary diagram of three parts or groups: the rows, upon any fitted surface."""

from typing import Any

import numpy as np

from ...arrays import Floats
from ...diagnose.description import Description
from ...diagnose.surface import Corners, fitted_surface
from ...interpret.survival import Horizon
from ...models.described import DescribedSample
from ...models.regression import Regression
from ...page import theme
from .. import points, ternary_frame
from ..names import abbreviated, in_group
from ..plot import Plot, Rows, source, template
from ..points import Scatter
from ..ternary_frame import SIDE, Frame
from . import colouring
from .colouring import Colouring, Palette

_HEIGHT = 290
_CELLS = 30  # along a side
_NEAR_EDGE = 0.1  # as a share of the triangle's height
_TITLE = "Ternary diagram"
_SHARES = ("top", "left", "right")


@template
def _ternary(by_row: bool, fitted: bool, palette: Palette = None) -> Any:
    import altair as alt

    place = ternary_frame.position()
    shares = " + '\\n' + ".join(
        f"corners[{k}] + ': ' + format(datum.{name}, '.3~p')" for k, name in enumerate(_SHARES)
    )
    # Vega centres a triangle on its bounding box, a sixth of its height from its middle.
    cells = source("surface").transform_calculate(
        y=f"datum.y + (datum.up ? 1 : -1) * {3**0.5 / 12 / _CELLS:.8f}",
        tip="'Fitted ' + fitted_title + ': ' + format(datum.shade, ',.3~r')",
    )
    surface = cells.mark_point(
        filled=True,
        opacity=1,
        shape=alt.ExprRef("datum.up ? 'triangle-up' : 'triangle-down'"),
        size=alt.ExprRef(f"pow({SIDE} / {_CELLS} + 1.2, 2)"),
    )
    edged = {"opacity": 1, "stroke": theme.INK, "strokeWidth": 0.6, "strokeOpacity": 0.7}
    tip = f"{colouring.TIP} + '\\n' + {shares}"
    shaded = place | colouring.shade(palette)
    ground = [ternary_frame.grid()]
    if fitted:
        lines = ternary_frame.grid(color=theme.PAPER, opacity=0.35)
        ground = [surface.encode(**shaded, tooltip="tip:N"), lines]
    style = edged if fitted else {"opacity": 0.8, "invalid": None}
    return alt.layer(
        *ground,
        *ternary_frame.outline(),
        colouring.legend_title(),
        *(points.points(shaded, tip=tip, **style) if by_row else []),
    ).properties(height=_HEIGHT)


def needs_centring(described: DescribedSample, corners: Corners) -> bool:
    """Whether the rows would lie along one edge, even of the smallest triangle that holds them."""
    floor = Frame.around(_shown_shares(described, corners)).floor
    return bool((_centre(described, corners) - floor).min() < _NEAR_EDGE * (1 - floor.sum()))


def ternary_scatter(
    described: DescribedSample, corners: Corners, centred: bool, column: str | None = None
) -> Scatter:
    """The rows, coloured by a column. Without one, a fit's rows lie over its surface."""
    logs, positions = Description.of(described).log_parts, described.sample.positions
    colours, shares = Colouring.of(described, column), _shown_shares(described, corners)
    rows, labels = colours.rows, corners.labels(described.names)
    frame = Frame(centre=_centre(described, corners)) if centred else Frame.around(shares)
    drawn = points.point_rows(described, rows, *frame.project(shares).round(5)) | colours.fields
    drawn |= dict(zip(_SHARES, shares.T.round(6), strict=True))
    params = colours.params | {"corners": labels} | points.crowding(described)
    title, extra = _TITLE, _outline(described, corners, frame)
    if column is None and isinstance(described, Regression):
        title = in_group(_TITLE, described.group_label)
        extra["surface"] = _surface(described, corners, frame)[1]
        params["fitted_title"] = _fitted_title(described, params)
    headings = {"name": "Row", **dict(zip(_SHARES, labels, strict=True)), **colours.heading}
    template = _ternary(True, "surface" in extra, colours.palette)

    def locate() -> points.Places:
        x, y = frame.project(corners.shares(logs, described.parts))
        return positions, x, y

    return Scatter(Plot(template, drawn, title, headings, params, extra), positions[rows], locate)


def surface_plot(result: Regression, corners: Corners, centred: bool) -> Plot:
    """The fitted surface alone, around the bulk of the data. It shows no row."""
    bulk = np.quantile(_shown_shares(result, corners), [0.05], axis=0)
    frame = Frame(centre=_centre(result, corners)) if centred else Frame.around(bulk)
    middles, surface = _surface(result, corners, frame)
    labels = corners.labels(result.names)
    params = colouring.response_params(result, surface["shade"])
    params |= {"corners": labels, "fitted_title": _fitted_title(result, params)}
    rows = dict(zip(_SHARES, middles.T, strict=True)) | {"shade": surface["shade"]}
    columns = dict(zip(_SHARES, labels, strict=True)) | {"shade": f"Fitted {params['shade_title']}"}
    extra = {"surface": surface, **_outline(result, corners, frame)}
    title = in_group(_TITLE, result.group_label, result.scope)
    return Plot(_ternary(False, True), rows, title, columns, params, extra)


def _outline(described: DescribedSample, corners: Corners, frame: Frame) -> dict[str, Rows]:
    names = described.names
    return frame.tables(abbreviated(corners.labels(names), names.each(described.parts)))


def _shown_shares(described: DescribedSample, corners: Corners) -> Floats:
    rows = colouring.shown_rows(described)
    return corners.shares(Description.of(described).log_parts[rows], described.parts)


def _centre(described: DescribedSample, corners: Corners) -> Floats:
    return corners.shares(Description.of(described).mean_logs[None], described.parts)[0]


def _surface(result: Regression, corners: Corners, frame: Frame) -> tuple[Floats, dict[str, Any]]:
    shares, points_up = frame.cells(_CELLS)
    x, y = frame.project(shares).round(5)
    fitted = fitted_surface(result, corners, shares)
    return shares, {"x": x, "y": y, "up": points_up.astype(int), "shade": fitted}


def _fitted_title(result: Regression, shade: dict[str, Any]) -> str:
    family, fitted = result.nested.family, shade["shade_title"]
    if family.scale.is_probability and not family.scale.is_proportion:
        fitted = "mean rank" if family.has_thresholds else "probability"
    elif result.sample.survival is not None:
        fitted = f"risk {Horizon.of(result).words}"
    return str(fitted)
