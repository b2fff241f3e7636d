"""Choosing the parts and the response of a table that has just been opened."""

from datetime import datetime
from typing import Any

import pandas as pd

from ...data.frames import READING_NOTES
from ...table import Table
from ...text import counted
from .. import blocks
from ..blocks import Block, Blocks
from ..context import Context
from .confirming import holdout_choice
from .opening import file_tools
from .taxa import use_taxa

_PARTS_TO_SEARCH = 10  # with fewer, the Design menu's offer of a holdout is enough
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 10, 30


def choose_columns(ui: Context) -> Blocks:
    """Shown until there are parts, which the builder asks for, and a response."""
    app = ui.app
    if app.data is None or (app.response is not None and len(app.spec.all_parts) > 1):
        return []
    if (looking := app.looking()) and looking.is_open:
        return []
    outcomes = [name for name in free_columns(ui, app.response, "number", "category") if name]
    shape = f"{counted(len(app.data), 'row')}, {counted(app.data.shape[1], 'column')}"
    return [
        blocks.row(offer) if (offer := use_taxa(ui)) else None,
        *(holdout_choice(ui) if len(app.spec.all_parts) >= _PARTS_TO_SEARCH else ()),
        blocks.select(
            "What should the parts explain?", ui.argument("response"), ui.names.choices(outcomes)
        ),
        blocks.heading(shape),
        blocks.row(*tools) if (tools := file_tools(ui)) else None,
        _preview(app.data),
        *(blocks.text(note, "muted") for note in app.data.attrs.get(READING_NOTES, ())),
    ]


def free_columns(ui: Context, current: str | None, *kinds: str) -> dict[str | None, str]:
    """Choices for a role: none, or a column of one of these kinds that is not yet a variable."""
    spec = ui.app.spec
    taken = {*spec.sources, spec.response} - {current}
    free = [name for name, kind in ui.app.column_kinds().items() if kind in kinds]
    return {None: "None"} | ui.names.choices(name for name in free if name not in taken)


def _preview(table: pd.DataFrame) -> Block:
    corner = table.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS].astype(object)
    cells = [[_cell_text(cell) for cell in row] for row in corner.itertuples(index=False)]
    return blocks.table(
        Table.of_rows("The first rows", list(corner.columns), cells, text_columns=0)
    )


def _cell_text(cell: Any) -> str:
    if pd.isna(cell) is True:
        return ""
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell)[:30]
