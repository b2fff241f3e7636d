"""A ternary diagram of three parts or groups: the fitted surface, and the rows upon it."""

from typing import Any

import numpy as np

from ...arrays import Floats
from ...diagnose.description import Description
from ...diagnose.surface import Corners, fitted_surface
from ...interpret.survival import Horizon
from ...models.regression import Regression
from ...page import theme
from .. import points, ternary_frame
from ..names import abbreviated, in_group
from ..plot import Plot, source, template
from ..points import Scatter
from ..ternary_frame import SIDE, Frame
from . import response

_HEIGHT = 290
_CELLS = 30  # along a side
_NEAR_EDGE = 0.1  # as a share of the triangle's height
_TITLE = "Ternary diagram"
_SHARES = ("top", "left", "right")


@template
def _ternary(by_row: bool) -> Any:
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
    tip = f"{response.TIP} + '\\n' + {shares}"
    return alt.layer(
        surface.encode(**place, **response.shade(), tooltip="tip:N"),
        ternary_frame.grid(color=theme.PAPER, opacity=0.35),
        *ternary_frame.outline(),
        response.legend_title(),
        *(points.points(place | response.shade(), tip=tip, **edged) if by_row else []),
    ).properties(height=_HEIGHT)


def needs_centring(result: Regression, corners: Corners) -> bool:
    """Whether the rows would lie along one edge, even of the smallest triangle that holds them."""
    floor = Frame.around(_shown_shares(result, corners)).floor
    return bool((_centre(result, corners) - floor).min() < _NEAR_EDGE * (1 - floor.sum()))


def ternary_scatter(result: Regression, corners: Corners, centred: bool) -> Scatter:
    """The rows over the fitted surface, both coloured by the response."""
    logs, positions = Description.of(result).log_parts, result.sample.positions
    rows, shades = response.shown_rows(result)
    shares = _shown_shares(result, corners)
    frame = Frame(centre=_centre(result, corners)) if centred else Frame.around(shares)
    drawn = points.point_rows(result, rows, *frame.project(shares).round(5)) | {"shade": shades}
    drawn |= dict(zip(_SHARES, shares.T.round(6), strict=True))
    surface = _surface(result, corners, frame)[1]
    params = response.shade_params(result, shades)
    plot = Plot(
        _ternary(True),
        drawn,
        in_group(_TITLE, result.group_label),
        {"name": "Row", **_headings(corners), "shade": params["shade_title"]},
        params | _names(result, corners, params),
        {"surface": surface, **frame.tables(abbreviated(corners.labels, result.parts))},
    )

    def locate() -> points.Places:
        x, y = frame.project(corners.shares(logs, result.parts))
        return positions, x, y

    return Scatter(plot, positions[rows], locate)


def surface_plot(result: Regression, corners: Corners, centred: bool) -> Plot:
    """The fitted surface alone, around the bulk of the data. It shows no row."""
    bulk = np.quantile(_shown_shares(result, corners), [0.05], axis=0)
    frame = Frame(centre=_centre(result, corners)) if centred else Frame.around(bulk)
    middles, surface = _surface(result, corners, frame)
    params = response.shade_params(result, surface["shade"])
    rows = dict(zip(_SHARES, middles.T, strict=True)) | {"shade": surface["shade"]}
    columns = {**_headings(corners), "shade": f"Fitted {params['shade_title']}"}
    extra = {"surface": surface, **frame.tables(abbreviated(corners.labels, result.parts))}
    return Plot(
        _ternary(False),
        rows,
        in_group(_TITLE, result.group_label),
        columns,
        params | _names(result, corners, params),
        extra,
    )


def _shown_shares(result: Regression, corners: Corners) -> Floats:
    rows = response.shown_rows(result)[0]
    return corners.shares(Description.of(result).log_parts[rows], result.parts)


def _centre(result: Regression, corners: Corners) -> Floats:
    return corners.shares(Description.of(result).mean_logs[None], result.parts)[0]


def _surface(result: Regression, corners: Corners, frame: Frame) -> tuple[Floats, dict[str, Any]]:
    shares, points_up = frame.cells(_CELLS)
    x, y = frame.project(shares).round(5)
    fitted = fitted_surface(result, corners, shares)
    return shares, {"x": x, "y": y, "up": points_up.astype(int), "shade": fitted}


def _headings(corners: Corners) -> dict[str, str]:
    return dict(zip(_SHARES, corners.labels, strict=True))


def _names(result: Regression, corners: Corners, shade: dict[str, Any]) -> dict[str, Any]:
    family, fitted = result.nested.family, shade["shade_title"]
    if family.scale.is_probability and not family.scale.is_proportion:
        fitted = "mean rank" if family.has_thresholds else "probability"
    elif result.sample.survival is not None:
        fitted = f"risk {Horizon.of(result).words}"
    return {
        "corners": corners.labels,
        "fitted_title": fitted,
        **points.crowding(result),
    }
