"""Charts as pictures, drawn without a browser or a network."""

import json
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from ..charts.plot import Plot
from ..page.converter import png_of, svg_of


def specification(plot: Plot, width: int = 720) -> dict[str, Any]:
    """A chart as Vega-Lite, with its data. Unless it has a width of its own, it gets this one."""
    spec = plot.chart().to_dict(validate=False, context={"pre_transform": False})
    if ("mark" in spec or "layer" in spec) and "width" not in json.loads(plot.template.json):
        spec |= {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    return spec


def image_of(plot: Plot, notes: Sequence[str], png: bool) -> bytes:
    """A PNG or SVG file, with the notes under the chart."""
    footnote = {"orient": "bottom", "fontWeight": "normal", "fontSize": 10, "offset": 10}
    lines = fill(" ".join(notes), 120).splitlines()
    spec = specification(plot) | {"title": {"text": lines, **footnote}}
    return png_of(spec, 3) if png else svg_of(spec)
