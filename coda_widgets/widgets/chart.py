"""Displays a finished Altair chart with the bundled Vega."""

import json
from typing import Any

from .blocks import Block, Blocks
from .surface import Surface


class ChartDisplay(Surface):
    """Draws a Vega-Lite specification that holds its own data."""

    def __init__(self, spec: dict[str, Any]) -> None:
        super().__init__()
        self._spec = spec
        self.redraw()

    def _blocks(self) -> Blocks:
        columns = self._spec.get("usermeta", {}).get("columns", {})
        title = self._spec.get("description", "Chart")
        props = {"title": title, "tables": {}, "params": {}, "columns": list(columns.items())}
        chart = Block("chart", props, constant=json.dumps(self._spec))
        return [Block("group", {"style": "padded"}, [chart])]
