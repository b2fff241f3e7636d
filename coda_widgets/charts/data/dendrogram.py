"""The CoDa-dendrogram (Thió-Henestrosa et al. 2008), on its side so that names can be read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...arrays import Floats
from ...diagnose.centres import GroupCentres
from ...diagnose.description import QUANTILES, Description
from ...models.described import DescribedSample
from ...page import theme
from ...text import number
from ..names import abbreviated
from ..plot import IS_LIT, IS_SELECTED, Plot, Rows, source, template
from ..rows import at
from . import colouring
from .colouring import Colouring, Palette
from .layout import tree_order

_NAMES_END = "min(name_width, width * 0.35)"
_COLUMNS = {"label": "Balance", "mean": "Mean", "variance": "Variance", "share_text": "Share"}


@template
def _dendrogram(height: int, palette: Palette) -> Any:
    import altair as alt

    span = [alt.ExprRef(f"{_NAMES_END} + 8"), alt.ExprRef("width - 58")]
    axis = alt.Axis(title="Variance of the balances, end to end", grid=False, tickCount=5)
    x_scale = alt.Scale(range=span, nice=False, zero=True)
    y_scale = alt.Scale(reverse=True, nice=False, zero=False, padding=12)
    # Beside groups, the balances' own colours would be taken for theirs.
    colour: Any = theme.MUTED if palette else alt.ExprRef(f"{theme.CATEGORIES}[datum.colour]")
    active = f"({IS_LIT} || {IS_SELECTED})"
    balances = source().encode(x=alt.X("start:Q", scale=x_scale, axis=axis), tooltip="tip:N")

    def y(field: str) -> Any:
        # Vega-Lite fails to merge layers of which only some turn the axis off.
        return alt.Y(f"{field}:Q", scale=y_scale, axis=None)

    def upright(low: str, high: str, width: int, **style: Any) -> Any:
        return balances.mark_rule(strokeWidth=width, **style).encode(y(low), y2=high)

    joins, parts = source("joins"), source("parts")
    halo = alt.ExprRef(f"{IS_LIT} ? '{theme.LIT}' : '{theme.GRID}'")
    glow = {"color": halo, "opacity": alt.ExprRef(f"{active} ? 1 : 0"), "strokeCap": "round"}
    is_long = "scale('x', datum.stop) - scale('x', datum.start) > 44"
    if_room = alt.ExprRef(f"{active} || labelled || {is_long} ? 1 : 0")
    dot: dict[str, Any] = {"size": 60, "opacity": 1, "stroke": theme.PAPER, "strokeWidth": 1}
    # Side by side, so that equal means do not hide each other.
    count = len(palette) if palette else 1
    dot["xOffset"] = alt.ExprRef(f"(datum.shade - {(count - 1) / 2}) * {min(7, 22 / count):.2f}")
    groups = source("groups").mark_circle(**dot).encode(y("y"), x="x:Q", tooltip="tip:N")
    return alt.layer(
        upright("top", "bottom", 18, **glow),
        balances.mark_rule(strokeWidth=18, **glow).encode(y("mean_at"), x2="stop"),
        joins.mark_rule(color=theme.FAINT, strokeDash=[2, 2]).encode(y("y"), x="x:Q", x2="x2"),
        upright("top", "bottom", 1, color=theme.MUTED),
        upright("q05_at", "q95_at", 3, color=colour, opacity=0.7),
        upright("q25_at", "q75_at", 9, color=colour, opacity=0.55),
        balances.mark_tick(orient="horizontal", size=7, thickness=1, color=theme.INK).encode(
            y("zero_at")
        ),
        balances.mark_rule(color=colour, strokeWidth=3).encode(y("mean_at"), x2="stop"),
        balances.mark_text(
            align="left",
            dx=16 if palette else 8,
            dy=-9,
            fontSize=11,
            fontWeight=600,
            color=colour,
            opacity=if_room,
        ).encode(y("mean_at"), text="text:N"),
        parts.mark_text(align="right", fontSize=12, limit=alt.ExprRef(_NAMES_END)).encode(
            y("y"),
            x=at(_NAMES_END),
            text="name:N",
            tooltip="part:N",
        ),
        *([groups.encode(**colouring.shade(palette)), colouring.legend_title()] if palette else []),
    ).properties(height=height)


def dendrogram_plot(described: DescribedSample, by: str | None = None) -> Plot:
    """Each balance as a bar as long as its variance, on an upright that carries its box plot.

    All uprights run between the same two values, with zero in the middle and the numerator above.
    Dots mark the means of the groups of `by`.
    """
    sbp = described.sbp
    summary = Description.of(described).varying().balances(sbp, described.names)
    groups = None if by is None else GroupCentres.of(described, by)
    means = groups.mean_logs @ sbp.contrasts(described.parts) if groups else summary["mean"][None]
    parts, splits = tree_order(sbp)
    drawn = np.vstack([means, *(summary[name] for name in ("mean", *QUANTILES))])
    reach = 1.05 * max(float(np.abs(drawn).max()), 1e-9)
    # Where the line that stands for each group ends, by the group's first and last places.
    ends = {(place, place + 1): (0.0, float(place)) for place in range(len(parts))}
    start, top, bottom = np.empty((3, len(splits)))
    joins: list[tuple[float, float, float]] = []
    for row in np.argsort([split.stop - split.start for split in splits]).tolist():
        split = splits[row]
        above, below = ends[split.start, split.middle], ends[split.middle, split.stop]
        # Without a gap, the uprights of pairs would touch the names.
        start[row] = max(above[0], below[0], summary["variance"].sum() / 80)
        top[row], bottom[row] = above[1], below[1]
        joins += [(x, start[row], y) for x, y in (above, below)]
        mean_at = _along(summary["mean"][row] / reach, top[row], bottom[row])
        ends[split.start, split.stop] = (start[row] + summary["variance"][row], mean_at)

    shares = [f"{share:.0%}" if share >= 0.005 else "<1%" for share in summary["share"]]
    rows = {name: summary[name] for name in ("label", "mean", "variance")}
    rows |= {f"{n}_at": _along(summary[n] / reach, top, bottom) for n in ("mean", *QUANTILES)}
    rows |= {
        "key": [balance.key for balance in sbp.balances],
        "colour": [theme.colour_index(balance.key) for balance in sbp.balances],
        "start": start,
        "stop": start + summary["variance"],
        "top": top,
        "bottom": bottom,
        "zero_at": (top + bottom) / 2,
        "share_text": shares,
        "text": [f"{id} {share}" for id, share in zip(sbp.ids, shares, strict=True)],
        "tip": [_tip(id, summary, row, shares[row]) for row, id in enumerate(sbp.ids)],
    }
    parts = described.names.each(parts)
    names = abbreviated(parts, parts)
    extra: dict[str, Rows] = {
        "parts": {"part": parts, "name": names, "y": range(len(parts))},
        "joins": dict(zip(("x", "x2", "y"), np.array(joins).T, strict=True)),
    }
    params = {"name_width": 7 * max(map(len, names)) + 12, "labelled": len(parts) <= 6}
    height = max(min(64 * len(parts), 320), 18 * len(parts))
    palette = None
    if groups:
        colours = Colouring.of_groups(groups.marker.groups, described.names.titled(by))
        extra["groups"] = _dots(colours, means, start, _along(means / reach, top, bottom), sbp.ids)
        params, palette = params | colours.params, colours.palette
    return Plot(_dendrogram(height, palette), rows, "CoDa-dendrogram", _COLUMNS, params, extra)


def _dots(colours: Colouring, means: Floats, x: Floats, y: Floats, ids: Sequence[str]) -> Rows:
    """`means` and `y` are groups × balances."""
    tips = [
        f"{level}\nMean of {id}: {number(mean)}"
        for level, own in zip(colours.fields["level"], means.tolist(), strict=True)
        for id, mean in zip(ids, own, strict=True)
    ]
    shades = np.repeat(colours.fields["shade"], len(ids))
    return {"x": np.tile(x, len(means)), "y": y.ravel(), "shade": shades, "tip": tips}


def _along(value: Any, top: Any, bottom: Any) -> Any:
    """Where a value from −1 to 1 lies on an upright."""
    return (top + bottom) / 2 - value * (bottom - top) / 2


def _tip(id: str, summary: dict[str, Any], row: int, share: str) -> str:
    mean, variance, low, high = (
        number(summary[n][row]) for n in ("mean", "variance", "q05", "q95")
    )
    return (
        f"{id}  {summary['label'][row]}\nVariance {variance} ({share} of the total)\n"
        f"Mean {mean}; 90% of rows from {low} to {high}"
    )
