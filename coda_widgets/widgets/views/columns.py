"""Choosing the parts and the response of a table that has just been opened."""

from functools import partial

import pandas as pd

from ...data.tables import READING_NOTES
from ...text import counted
from .. import blocks
from ..blocks import Block, Blocks, Bound
from ..context import Context

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 30


def choose_columns(ui: Context) -> Blocks:
    """Shown until there are parts and a response. Ticks wait for the button, or two would fit."""
    app = ui.app
    if app.data is None or (app.response is not None and len(app.parts) > 1):
        return []
    kinds = app.column_kinds()
    taken = set(app.spec.columns) - set(app.parts)
    numeric = [name for name, kind in kinds.items() if kind == "number" and name not in taken]
    draft = ui.cached("parts", app.parts, lambda: list(app.parts))
    parts = tuple(name for name in draft if name not in taken)
    tick = partial(draft.__setitem__, slice(None))
    outcomes = [name for name, kind in kinds.items() if kind != "other" and name not in parts]

    def respond(name: str) -> None:
        app.update(response=name, **({"parts": parts} if len(parts) > 1 else {}))

    ready = len(parts) > 1 and app.response is not None
    everything = len(parts) >= len(numeric)
    return [
        blocks.heading("1. The parts: amounts or shares of one whole"),
        blocks.multi_select("Parts", Bound(parts, tick), numeric, inline=True),
        blocks.button(
            "Tick none" if everything else "Tick all", lambda: tick([] if everything else numeric)
        ),
        blocks.heading("2. The response: what they should explain"),
        blocks.row(
            blocks.select("Explain", Bound(app.response, respond), outcomes),
            blocks.button(
                "Fit the model", partial(app.update, parts=parts) if ready else None, primary=True
            ),
        ),
        blocks.heading(f"{counted(len(app.data), 'row')}, {counted(len(kinds), 'column')}"),
        _preview(app.data),
        *(blocks.text(note, "muted") for note in app.data.attrs.get(READING_NOTES, ())),
    ]


def free_columns(ui: Context, current: str | None, *kinds: str) -> dict[str | None, str]:
    """Choices for a role: none, or a column of one of these kinds that is not yet a variable."""
    spec = ui.app.spec
    taken = {*spec.sources, spec.response} - {current}
    free = [name for name, kind in ui.app.column_kinds().items() if kind in kinds]
    return {None: "None"} | {name: name for name in free if name not in taken}


def _preview(table: pd.DataFrame) -> Block:
    corner = table.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS].astype(object)
    cells = [[_cell_text(cell) for cell in row] for row in corner.itertuples(index=False)]
    return blocks.table("The first rows", corner.columns.tolist(), cells, text_columns=0)


def _cell_text(cell: object) -> str:
    if pd.isna(cell) is True:  # type: ignore[call-overload]
        return ""
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell)[:30]
