"""The covariance biplot of the clr coordinates (Aitchison and Greenacre 2002)."""

from typing import Any

import numpy as np

from ...arrays import Floats
from ...diagnose.description import Description
from ...diagnose.thinning import largest
from ...errors import CodaError
from ...models.described import DescribedSample
from ...page import theme
from .. import points
from ..names import abbreviated
from ..plot import IS_LIT, IS_SELECTED, Plot, source, template
from ..points import Scatter
from . import colouring
from .colouring import Colouring, Palette

_HEIGHT = 310
_MOST_NAMED = 14
_MOST_RAISED = 1.5  # lines
_LINE = 13  # pixels
_TITLE = "clr biplot"
# Units per pixel, the same on both axes so that lengths and angles can be read.
_UNIT = "max(2 * reach[0] / max(width - 40, 40), 2 * reach[1] / (height - 24))"


@template
def _biplot(by_row: bool, palette: Palette = None) -> Any:
    import altair as alt

    place = points.position()
    for axis, (name, size) in enumerate({"x": "width", "y": "height"}.items()):
        ends = [alt.ExprRef(f"middle[{axis}] {sign} {size} / 2 * {_UNIT}") for sign in "-+"]
        place[name] = place[name].copy()
        place[name]["scale"] = alt.Scale(domain=ends, nice=False, zero=False)
    rays = source("rays").encode(**place, tooltip="part:N")
    links = source("links").transform_filter(f"{IS_LIT} || {IS_SELECTED}").encode(x="x:Q", y="y:Q")
    colour = alt.ExprRef(f"{theme.CATEGORIES}[datum.colour]")
    on_right = "(datum.x >= 0)"
    names = {
        "align": alt.ExprRef(f"{on_right} ? 'left' : 'right'"),
        "dx": alt.ExprRef(f"{on_right} ? 5 : -5"),
        "dy": alt.ExprRef(f"-{_LINE} * datum.raised"),
        "limit": alt.ExprRef(
            f"max({on_right} ? width - scale('x', datum.x) : scale('x', datum.x), 30) - 5"
        ),
        "fontSize": 12,
        "fontWeight": 600,
    }
    named = rays.transform_filter("datum.named").encode(text="name:N")
    shaded = place | colouring.shade(palette)
    rows = points.points(shaded, tip=colouring.TIP, opacity=0.8, invalid=None) if by_row else []
    return alt.layer(
        *rows,
        *[colouring.legend_title()] * by_row,
        rays.mark_rule(color=theme.INK, opacity=0.6).encode(x2=alt.datum(0), y2=alt.datum(0)),
        links.mark_rule(color=theme.PAPER, strokeWidth=7).encode(x2="x2", y2="y2"),
        links.mark_rule(color=colour, strokeWidth=3.5).encode(x2="x2", y2="y2"),
        links.mark_circle(color=colour, size=110, opacity=1, stroke=theme.PAPER),
        rays.mark_circle(color=theme.INK, size=22, opacity=1),
        named.mark_text(
            stroke=theme.PAPER, strokeWidth=3, strokeJoin="round", opacity=0.8, **names
        ),
        named.mark_text(**names),
    ).properties(height=_HEIGHT)


def biplot_scatter(described: DescribedSample, column: str | None = None) -> Scatter:
    """The rows, coloured by a column or else by any response, among the parts' rays."""
    scores, positions = _description(described).scores, described.sample.positions
    colours = Colouring.of(described, column)
    rows = colours.rows
    drawn = colours.fields | described.remember(
        ("biplot", described.subject), lambda: points.point_rows(described, rows, *scores[rows].T)
    )
    params, extra = _rays(described, scores[rows])
    headings = points.headings(params) | colours.heading
    plot = Plot(
        _biplot(True, colours.palette), drawn, _TITLE, headings, params | colours.params, extra
    )
    return Scatter(plot, positions[rows], lambda: (positions, scores[:, 0], scores[:, 1]))


def rays_plot(described: DescribedSample) -> Plot:
    """The parts' rays alone, at their true lengths. It shows no row."""
    params, extra = _rays(described, None)
    columns = {"part": "Part", "x": params["x_title"], "y": params["y_title"]}
    return Plot(_biplot(False), extra["rays"], _TITLE, columns, params, extra)


def _description(described: DescribedSample) -> Description:
    if len(described.composition.parts) < 3:
        raise CodaError("A biplot needs three parts: with two, the rows lie along one line.")
    return Description.of(described).varying()


def _rays(
    described: DescribedSample, scores: Floats | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rays, stretched to suit any `scores`, and each balance's link between its two groups."""
    description, sbp = _description(described), described.sbp
    rays = description.rays
    if scores is not None:
        rays = rays * 2.5 / np.linalg.norm(rays, axis=1).max()
    # Names stand beyond the tips of the rays.
    every = np.vstack([rays * [1.6, 1], rays if scores is None else scores])
    low, high = every.min(axis=0), every.max(axis=0)
    first, second = (
        f"Axis {k + 1} ({share:.0%} of the variance)"
        for k, share in enumerate(description.explained)
    )
    params = {
        **points.scatter_params(described, first, second),
        "middle": ((low + high) / 2).tolist(),
        "reach": ((high - low) / 2).tolist(),
    }
    contrasts = sbp.contrasts(description.parts)
    above, below = ((side.T @ rays).T / side.sum(axis=0) for side in (contrasts > 0, contrasts < 0))
    keys = [balance.key for balance in sbp.balances]
    links = {"key": keys, "colour": list(map(theme.colour_index, keys))}
    names = described.names.each(description.parts)
    tips = {"part": names, "name": abbreviated(names, names), "x": rays[:, 0], "y": rays[:, 1]}
    return params, {
        "rays": tips | _name_places(rays, float((high - low)[1])),
        "links": links | dict(zip(("x", "y", "x2", "y2"), (*above, *below), strict=True)),
    }


def _name_places(rays: Floats, height: float) -> dict[str, Any]:
    """Which rays are named, the longest first, and by how many lines each name is raised.

    A name that would cover another moves a little up or down, and failing that is left out.
    """
    lengths, named = np.linalg.norm(rays, axis=1), np.zeros(len(rays), dtype=bool)
    longest, raised = largest(lengths, _MOST_NAMED), np.zeros(len(rays))
    line = _LINE * height / _HEIGHT
    across, up = rays[:, 0], rays[:, 1] / line
    for ray in longest[np.argsort(-lengths[longest])]:
        near = named & (across * across[ray] > 0) & (np.abs(across - across[ray]) < 7 * line)
        taken = (up + raised)[near]
        # Just clear of a name that is there, so that it stays as near its own tip as it can.
        shifts = sorted([0, *(taken + 1 - up[ray]), *(taken - 1 - up[ray])], key=abs)
        for shift in shifts:
            if abs(shift) <= _MOST_RAISED and (np.abs(taken - up[ray] - shift) > 0.99).all():
                named[ray], raised[ray] = True, shift
                break
    return {"named": named, "raised": raised}
