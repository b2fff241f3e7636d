"""Displays a finished Altair chart with the bundled Vega."""

import json
from typing import Any

from .blocks import Block, Blocks
from .surface import Surface


class ChartDisplay(Surface):
    """Draws a Vega-Lite specification that holds its own data."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self._spec = spec
        super().__init__()
        self.redraw()

    def __repr__(self) -> str:
        return f"Chart: {self._title}. Run the cell again to draw it."

    @property
    def _title(self) -> str:
        return self._spec.get("description", "Chart")

    def _blocks(self) -> Blocks:
        columns = self._spec.get("usermeta", {}).get("columns", {})
        props = {"title": self._title, "tables": {}, "params": {}, "columns": list(columns.items())}
        chart = Block("chart", props, constant=json.dumps(self._spec))
        return [Block("group", {"style": "padded"}, [chart])]
