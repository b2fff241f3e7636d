"""Charts whose rows can be brushed, and the lists of the rows brushed and left out."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Ints
from ...charts.points import Scatter, position_of, row_keys, row_names
from ...data.row_names import row_names as table_row_names
from ...diagnose.diagnosis import Diagnosis
from ...diagnose.outliers import CROSSED_OUT, down_weighted
from ...diagnose.thinning import largest
from ...table import Table
from ...text import counted, listing, number, shortened
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import App, Context

_MOST_ROWS = 50
_MOST_CHOICES = 500
_MOST_COLUMNS = 14


def scatter(ui: Context, drawn: Scatter) -> Block:
    """A chart in which a drag picks out rows, and a click adds or removes one."""
    app = ui.app

    def brush(ranges: Mapping[str, list[Any]]) -> None:
        app.brushed = drawn.within(ranges)

    def click(key: str) -> None:
        if (position := position_of(key)) is not None:
            app.brushed = set(app.brushed) ^ {position}

    plot = ui.cached(
        drawn.plot.title, (drawn, app.brushed), lambda: drawn.marked(app.brushed_positions)
    )
    return blocks.chart(plot, on_brush=brush, on_click=click, selected=app.selected)


def picked(ui: Context) -> Blocks:
    """What is brushed and what is left out, with the buttons that move rows between the two."""
    app = ui.app
    state = (ui.result.nested, app.brushed, app.spec.exclude)
    return ui.cached("picked", state, lambda: [*_brushed(ui, app), *_left_out(ui, app)])


def _brushed(ui: Context, app: App) -> Blocks:
    positions = app.brushed_positions
    if not len(positions):
        shown, rows = len(Diagnosis.of(ui.result).shown_rows), ui.result.n
        hint = "Drag over points, or click one, to see those rows."
        if len(down_weighted(ui.result.nested)):
            hint = f"{CROSSED_OUT} {hint}"
        if shown < rows:
            hint += (
                f" {shown:,} of {rows:,} are drawn, among them the most influential; "
                "a drag takes in the others too."
            )
        return [blocks.text(hint, "muted")]
    bar = blocks.row(
        blocks.text(f"{counted(len(positions), 'row')} selected", "strong"),
        blocks.button("Leave out", app.leave_out, hint="Refit without these rows"),
        blocks.button("Clear", partial(setattr, app, "brushed", ())),
        blocks.text("In Python: .brushed_rows", "muted"),
    )
    return [bar, *_listed(ui, "Selected rows", positions)]


def _left_out(ui: Context, app: App) -> Blocks:
    excluded = app.spec.exclude
    if not excluded:
        return []
    names = row_names(ui.result, np.array(excluded[:4]))
    which = f": {listing(names, quote=False)}" if len(excluded) <= len(names) else ""
    return [
        blocks.note(
            f"{counted(len(excluded), 'row')} left out{which}. Say so when you report the results.",
            *put_back_controls(ui),
        ),
        blocks.details("Rows left out", _listed(ui, "Rows left out", np.array(excluded))),
    ]


def put_back_controls(ui: Context) -> list[Block]:
    """A button that returns the one row left out; for several, a list to pick from as well."""
    app, excluded = ui.app, ui.app.spec.exclude

    def put_back(rows: tuple[int, ...]) -> None:
        app.update(exclude=set(app.spec.exclude).difference(rows))

    if len(excluded) == 1:
        return [blocks.button("Put back", partial(put_back, excluded))]
    listed = excluded[:_MOST_CHOICES]
    names = dict(zip(listed, table_row_names(app.data, listed).tolist(), strict=True))
    choice = blocks.multi_select("Rows to put back", Bound((), put_back), names, inline=True)
    return [
        blocks.details("Put back some", [choice]),
        blocks.button(f"Put back all {len(excluded):,}", partial(put_back, excluded)),
    ]


def _listed(ui: Context, label: str, positions: Ints) -> Blocks:
    """The rows' own values of the model's columns, the most influential first."""
    result, spec = ui.result, ui.result.spec
    used = result.sample.positions
    places = np.minimum(np.searchsorted(used, positions), len(used) - 1)
    distance = np.where(
        used[places] == positions, Diagnosis.of(result).influence.cooks_distance[places], np.nan
    )
    first = np.sort(largest(distance, _MOST_ROWS))
    first = first[np.argsort(-distance[first], kind="stable")]
    names = list(dict.fromkeys([result.sample.response_name, *spec.sources, *spec.columns]))[
        :_MOST_COLUMNS
    ]
    table = result.fitter.table.iloc[positions[first]]
    columns = [list(map(_cell, table[name].tolist())) for name in names]
    header = ["Row", *(ui.names.in_unit_of(shortened(ui.names(name), 24), name) for name in names)]
    cells = [row_names(result, positions[first]), *columns]
    if not np.isnan(distance).all():
        header.insert(1, "Cook's distance")
        cells.insert(1, [number(each, 2) for each in distance[first].tolist()])
        if (weights := result.nested.main.robustness_weights) is not None:
            own = np.where(used[places] == positions, weights[places], np.nan)[first]
            header.insert(1, "Weight")
            cells.insert(1, [_cell(round(each, 2)) for each in own.tolist()])
    keys = row_keys(positions[first])
    rest = len(positions) - len(first)
    return [
        blocks.table(Table.of_rows(label, header, zip(*cells, strict=True)), keys=keys),
        blocks.text(f"… and {rest:,} more.", "muted") if rest else None,
    ]


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:.6g}" if isinstance(value, float) else shortened(str(value), 24)
