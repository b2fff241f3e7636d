"""The Data tab: pictures of the compositions, which follow the partition and its selection."""

from collections.abc import Callable
from functools import partial
from typing import cast

from ...charts.data.biplot import biplot_scatter
from ...charts.data.dendrogram import dendrogram_plot
from ...charts.data.ternary import needs_centring, ternary_scatter
from ...charts.data.variation import variation_plot
from ...charts.names import abbreviated
from ...diagnose.description import Description
from ...diagnose.surface import Corners
from ...diagnose.zeros import had_zeros
from ...errors import CodaError
from ...models.described import DescribedSample
from ...models.regression import Regression
from ...page.block import group
from ...text import number
from .. import blocks
from ..blocks import Blocks, Bound
from ..context import Context, DataContext, Draw, View
from ..looking import DATA_TAB
from .groups import in_chosen_setting
from .rows import picked, scatter
from .table_one import centres, zeros

_CORNERS = ("Top", "Left", "Right")
_CENTRED = " The middle of the triangle has the shares that the corners give."


def dendrogram(ui: DataContext, by: str | None) -> Blocks:
    plot = dendrogram_plot(ui.result, by)
    total = number(float(Description.of(ui.result).covariance.trace()))
    dots = " A dot is a group's mean." if by else ""
    return [
        blocks.chart(plot, on_click=ui.select, selected=ui.app.selected, max_height=400),
        blocks.text(
            f"A bar's length is its balance's variance; together they make {total}. The box shows "
            "where the balance lies: the higher above the tick, the more its upper group outweighs "
            f"the lower.{dots}",
            "muted",
        ),
    ]


def variation(ui: DataContext) -> Blocks:
    return [
        blocks.chart(variation_plot(ui.result), on_click=ui.select, selected=ui.app.selected),
        blocks.text(
            "The variance of each pair's log-ratio: near zero, the two parts keep in proportion. "
            "Each block holds the pairs that one balance splits.",
            "muted",
        ),
    ]


def biplot(ui: DataContext, column: str | None) -> Blocks:
    described = ui.result
    state = (described.subject, described.sbp, column)
    drawn = ui.cached("scatter", state, lambda: biplot_scatter(described, column))
    return [
        scatter(ui, drawn),
        *picked(ui),
        blocks.text(
            "The further apart two rays' tips, the more those parts' ratio varies. A selected "
            "balance is drawn as a link, with the dot at its numerator.",
            "muted",
        ),
    ]


def ternary(ui: DataContext, column: str | None) -> Blocks:
    groups, legend = None, ""
    if column is None and isinstance(ui.result, Regression):
        held = "the total and all else" if ui.result.total.kind != "none" else "all else"
        legend = (
            f"Points: observed. Background: fitted, with {held} as at the centre of the data. "
            "Far from the points it is extrapolation."
        )
        ui, groups = in_chosen_setting(cast(Context, ui))
    result = ui.result
    corners, is_own = _corners(ui)
    state = (result.subject, corners)
    on_edge = ui.cached("on edge", state, lambda: needs_centring(result, corners))
    centred = ui.option("centred", on_edge)
    drawn = ui.cached(
        "scatter",
        (state, centred.value, column),
        lambda: ternary_scatter(result, corners, centred.value, column),
    )
    labels = ui.names.each(result.parts)
    names = dict(zip(result.parts, abbreviated(labels, labels), strict=True))
    pickers = [
        blocks.multi_select(name, Bound(parts, partial(_move, ui, corners, place)), names)
        for place, (name, parts) in enumerate(zip(_CORNERS, corners.groups, strict=True))
    ]
    follow = blocks.button("Follow the partition", partial(ui.options.pop, "corners"))
    legend = legend or "The nearer a point is to a corner, the larger that corner's share."
    return [
        group("corners", pickers),
        scatter(ui, drawn),
        blocks.row(groups, blocks.toggle("Centred", centred), follow if is_own else None),
        *picked(ui),
        blocks.text(legend + _CENTRED if centred.value else legend, "muted"),
    ]


def _corners(ui: DataContext) -> tuple[Corners, bool]:
    """The corners that the user chose, while they are among the parts; else the selection's."""
    own = ui.options.get("corners")
    if own and {part for parts in own.groups for part in parts} <= set(ui.result.parts):
        return own, True
    return Corners.around(ui.result.sbp, ui.app.selected), False


def _move(ui: DataContext, corners: Corners, place: int, parts: tuple[str, ...]) -> None:
    """Give a corner these parts. A corner that loses its only part gets the old ones in return."""
    if not parts:
        raise CodaError("A corner needs a part. Tick another before you untick this one.")
    groups = [tuple(part for part in held if part not in parts) for held in corners.groups]
    groups[place] = parts
    if () in groups:
        old = corners.groups[place]
        groups[groups.index(())], groups[place] = old, tuple(p for p in parts if p not in old)
    ui.options["corners"] = Corners(tuple(groups))


def _has_three_parts(described: DescribedSample) -> bool:
    return len(described.parts) > 2


def _by_column(
    draw: Callable[[DataContext, str | None], Blocks], label: str, *, by_response: bool = False
) -> Draw:
    """A view under the choice of a column. If `by_response`, a fit's needs none."""

    def view(ui: DataContext) -> Blocks:
        chosen, response = ui.argument("colour"), ui.result.spec.response if by_response else None
        columns = ui.names.choices(name for name in ui.app.column_kinds() if name != response)
        column = None if chosen.value == response else chosen.value
        choices = {None: "The response" if response else "Nothing"} | columns
        control = blocks.row(blocks.select(label, Bound(column, chosen.set), choices))
        try:
            content = draw(ui, column)
        except CodaError as error:
            return [control, blocks.note(error.on_screen, *ui.remedies(error.remedies))]
        ui.app.note_look(column)
        return [control, *content]

    return view


DATA: list[View] = [
    View(DATA_TAB, "Dendrogram", _by_column(dendrogram, "Colour by")),
    View(DATA_TAB, "Variation", variation),
    View(DATA_TAB, "Biplot", _by_column(biplot, "Colour by", by_response=True), _has_three_parts),
    View(DATA_TAB, "Ternary", _by_column(ternary, "Colour by", by_response=True), _has_three_parts),
    View(DATA_TAB, "Zero pattern", _by_column(zeros, "Group by"), had_zeros),
    View(DATA_TAB, "Table 1", _by_column(centres, "Group by")),
]
