"""The Data tab: pictures of the compositions, which follow the partition and its selection."""

from functools import partial

from ...api.result import Result
from ...charts.data.biplot import biplot_scatter
from ...charts.data.dendrogram import dendrogram_plot
from ...charts.data.ternary import needs_centring, ternary_scatter
from ...charts.data.variation import variation_plot
from ...charts.names import abbreviated
from ...diagnose.description import Description
from ...diagnose.surface import Corners
from ...errors import CodaError
from ...page.block import group
from ...text import number
from .. import blocks
from ..blocks import Blocks, Bound
from ..context import Context, View
from .groups import in_chosen_setting
from .rows import picked, scatter

_CORNERS = ("Top", "Left", "Right")
_CENTRED = " The middle of the triangle has the shares that the corners give."


def dendrogram(ui: Context) -> Blocks:
    plot = dendrogram_plot(ui.result)
    total = number(float(Description.of(ui.result).covariance.trace()))
    return [
        blocks.chart(plot, on_click=ui.select, selected=ui.app.selected, max_height=400),
        blocks.text(
            f"A bar's length is its balance's variance; together they make {total}. The box shows "
            "where the balance lies: the higher above the tick, the more its upper group outweighs "
            "the lower.",
            "muted",
        ),
    ]


def variation(ui: Context) -> Blocks:
    return [
        blocks.chart(variation_plot(ui.result), on_click=ui.select, selected=ui.app.selected),
        blocks.text(
            "The variance of each pair's log-ratio: near zero, the two parts keep in proportion. "
            "Each block holds the pairs that one balance splits.",
            "muted",
        ),
    ]


def biplot(ui: Context) -> Blocks:
    result = ui.result
    drawn = ui.cached("scatter", (result.nested, result.sbp), lambda: biplot_scatter(result))
    return [
        scatter(ui, drawn),
        *picked(ui),
        blocks.text(
            "The further apart two rays' tips, the more those parts' ratio varies. A selected "
            "balance is drawn as a link, with the dot at its numerator.",
            "muted",
        ),
    ]


def ternary(ui: Context) -> Blocks:
    ui, groups = in_chosen_setting(ui)
    result = ui.result
    corners, is_own = _corners(ui)
    state = (result.subject, corners)
    on_edge = ui.cached("on edge", state, lambda: needs_centring(result, corners))
    centred = ui.option("centred", on_edge)
    drawn = ui.cached(
        "scatter",
        (state, centred.value),
        lambda: ternary_scatter(result, corners, centred.value),
    )
    names = dict(zip(result.parts, abbreviated(result.parts, result.parts), strict=True))
    pickers = [
        blocks.multi_select(name, Bound(parts, partial(_move, ui, corners, place)), names)
        for place, (name, parts) in enumerate(zip(_CORNERS, corners.groups, strict=True))
    ]
    follow = blocks.button("Follow the partition", partial(ui.options.pop, "corners"))
    held = "the total and all else" if result.total.kind != "none" else "all else"
    return [
        group("corners", pickers),
        scatter(ui, drawn),
        blocks.row(groups, blocks.toggle("Centred", centred), follow if is_own else None),
        *picked(ui),
        blocks.text(
            f"Points: observed. Background: fitted, with {held} as at the centre of the data. "
            f"Far from the points it is extrapolation.{_CENTRED * centred.value}",
            "muted",
        ),
    ]


def _corners(ui: Context) -> tuple[Corners, bool]:
    """The corners that the user chose, while they are among the parts; else the selection's."""
    own = ui.options.get("corners")
    if own and {part for parts in own.groups for part in parts} <= set(ui.result.parts):
        return own, True
    return Corners.around(ui.result.sbp, ui.app.selected), False


def _move(ui: Context, corners: Corners, place: int, parts: tuple[str, ...]) -> None:
    """Give a corner these parts. A corner that loses its only part gets the old ones in return."""
    if not parts:
        raise CodaError("A corner needs a part. Tick another before you untick this one.")
    groups = [tuple(part for part in held if part not in parts) for held in corners.groups]
    groups[place] = parts
    if () in groups:
        old = corners.groups[place]
        groups[groups.index(())], groups[place] = old, tuple(p for p in parts if p not in old)
    ui.options["corners"] = Corners(tuple(groups))


def _has_three_parts(result: Result) -> bool:
    return len(result.parts) > 2


DATA = [
    View("Data", "Dendrogram", dendrogram),
    View("Data", "Variation", variation),
    View("Data", "Biplot", biplot, _has_three_parts),
    View("Data", "Ternary", ternary, _has_three_parts),
]
