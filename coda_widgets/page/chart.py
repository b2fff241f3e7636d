"""Displays a finished Altair chart with the bundled Vega."""

import json
from html import escape
from typing import Any

import pandas as pd

from ..text import number
from .block import Block, Blocks
from .outlasting import OutlastingWidget

_MOST_TABLE_ROWS = 60


class ChartDisplay(OutlastingWidget):
    """Draws a Vega-Lite specification that holds its own data."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self._spec = spec
        super().__init__()
        self.redraw()

    def __repr__(self) -> str:
        return f"Chart: {self._title}. Run the cell again to draw it."

    def _ipython_display_(self) -> None:
        self._show_with_stand_in("The interactive chart needs a running notebook.")

    def _specification(self, chart: Block) -> dict[str, Any]:
        return self._spec

    def _stand_in_content(self) -> tuple[str, str]:
        html = self._pictures_html() or f"<p><i>{escape(repr(self))}</i></p>{self._table_html()}"
        return html, repr(self)

    def _table_html(self) -> str:
        tables = self._spec.get("datasets", {}).values()
        rows: list[Any] = next((t for t in tables if t and self._columns.keys() <= t[0].keys()), [])
        if not self._columns or not 0 < len(rows) <= _MOST_TABLE_ROWS:
            return ""
        table = pd.DataFrame(rows)[list(self._columns)].rename(columns=self._columns)
        return table.to_html(index=False, na_rep="", border=0, float_format=number)

    @property
    def _columns(self) -> dict[str, str]:
        return self._spec.get("usermeta", {}).get("columns", {})

    @property
    def _title(self) -> str:
        return self._spec.get("description", "Chart")

    def _blocks(self) -> Blocks:
        columns = list(self._columns.items())
        props = {"title": self._title, "tables": {}, "params": {}, "columns": columns}
        chart = Block("chart", props, constant=json.dumps(self._spec))
        return [Block("group", {"style": "padded"}, [chart])]
