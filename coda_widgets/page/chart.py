"""Displays a finished Altair chart with the bundled Vega."""

import json
from html import escape
from typing import Any

import pandas as pd

from ..text import number
from .block import Block, Blocks
from .block_widget import BlockWidget

_MOST_TABLE_ROWS = 60


class ChartDisplay(BlockWidget):
    """Draws a Vega-Lite specification that holds its own data."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self._spec = spec
        super().__init__()
        self.redraw()

    def __repr__(self) -> str:
        return f"Chart: {self._title}. Run the cell again to draw it."

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """With the chart's table, which stands in for it in a converted notebook."""
        formats, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        tables = self._spec.get("datasets", {}).values()
        rows: list[Any] = next((t for t in tables if t and self._columns.keys() <= t[0].keys()), [])
        if self._columns and 0 < len(rows) <= _MOST_TABLE_ROWS:
            table = pd.DataFrame(rows)[list(self._columns)].rename(columns=self._columns)
            html = table.to_html(index=False, na_rep="", border=0, float_format=number)
            formats["text/html"] = (
                f'<div class="tex2jax_ignore mathjax_ignore"><p><i>{escape(repr(self))}</i></p>'
                f"{html}</div>"
            )
        return formats, metadata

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
