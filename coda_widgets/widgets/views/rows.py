"""Charts whose rows can be brushed, and the lists of the rows brushed and left out."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints
from ...charts.points import Scatter, position_of, row_keys, row_names
from ...data.row_names import row_names as table_row_names
from ...diagnose.diagnosis import Diagnosis
from ...diagnose.outliers import CROSSED_OUT, down_weighted
from ...diagnose.thinning import MOST_POINTS, largest
from ...models.described import DescribedSample
from ...models.regression import Regression
from ...table import Table
from ...text import counted, listing, number, shortened
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import App, DataContext

_MOST_ROWS = 50
_MOST_CHOICES = 500
_MOST_COLUMNS = 14


def scatter(ui: DataContext, drawn: Scatter) -> Block:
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


def picked(ui: DataContext) -> Blocks:
    """What is brushed and what is left out, with the buttons that move rows between the two."""
    app = ui.app
    state = (ui.result.subject, app.brushed, app.spec.exclude, app.colour)
    return ui.cached("picked", state, lambda: [*_brushed(ui, app), *_left_out(ui, app)])


def _brushed(ui: DataContext, app: App) -> Blocks:
    positions = app.brushed_positions
    if not len(positions):
        return [blocks.text(_hint(ui.result), "muted")]
    bar = blocks.row(
        blocks.text(f"{counted(len(positions), 'row')} selected", "strong"),
        blocks.button("Leave out", app.leave_out, hint="Go on without these rows"),
        blocks.button("Clear", partial(setattr, app, "brushed", ())),
        blocks.text("In Python: .brushed_rows", "muted"),
    )
    return [bar, *_listed(ui, "Selected rows", positions)]


def _hint(described: DescribedSample) -> str:
    hint, shown, kept = "Drag over points, or click one, to see those rows.", MOST_POINTS, "unusual"
    if isinstance(described, Regression):
        shown, kept = len(Diagnosis.of(described).shown_rows), "influential"
        if len(down_weighted(described.nested)):
            hint = f"{CROSSED_OUT} {hint}"
    if shown < described.n:
        hint += (
            f" {shown:,} of {described.n:,} are drawn, among them the most {kept}; "
            "a drag takes in the others too."
        )
    return hint


def _left_out(ui: DataContext, app: App) -> Blocks:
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


def put_back_controls(ui: DataContext) -> list[Block]:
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


def _listed(ui: DataContext, label: str, positions: Ints) -> Blocks:
    """The rows' own values of the analysis's columns; of a fit, the most influential first."""
    result, spec = ui.result, ui.result.spec
    first = np.arange(min(len(positions), _MOST_ROWS))
    distance = np.full(len(positions), np.nan)
    if isinstance(result, Regression):
        distance = _at(result, Diagnosis.of(result).influence.cooks_distance, positions)
        first = np.sort(largest(distance, _MOST_ROWS))
        first = first[np.argsort(-distance[first], kind="stable")]
    wanted = dict.fromkeys([spec.response, ui.app.colour, *spec.sources, *spec.columns])
    names = [name for name in wanted if name in result.fitter.table][:_MOST_COLUMNS]
    table = result.fitter.table.iloc[positions[first]]
    columns = [list(map(_cell, table[name].tolist())) for name in names]
    header = ["Row", *(ui.names.in_unit_of(shortened(ui.names(name), 24), name) for name in names)]
    cells = [row_names(result, positions[first]), *columns]
    if isinstance(result, Regression) and not np.isnan(distance).all():
        header.insert(1, "Cook's distance")
        cells.insert(1, [number(each, 2) for each in distance[first].tolist()])
        if (weights := result.nested.main.robustness_weights) is not None:
            own = _at(result, weights, positions)[first]
            header.insert(1, "Weight")
            cells.insert(1, [_cell(round(each, 2)) for each in own.tolist()])
    keys = row_keys(positions[first])
    rest = len(positions) - len(first)
    return [
        blocks.table(Table.of_rows(label, header, zip(*cells, strict=True)), keys=keys),
        blocks.text(f"… and {rest:,} more.", "muted") if rest else None,
    ]


def _at(described: DescribedSample, values: Floats, positions: Ints) -> Floats:
    """Values of the rows used, at positions in the table: NaN for a row that is not among them."""
    used = described.sample.positions
    places = np.minimum(np.searchsorted(used, positions), len(used) - 1)
    return np.where(used[places] == positions, values[places], np.nan)


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:.6g}" if isinstance(value, float) else shortened(str(value), 24)
