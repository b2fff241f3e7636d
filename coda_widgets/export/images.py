"""Charts as pictures, drawn without a browser or a network."""

import json
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from ..charts.plot import Plot
from .escaping import xml_text


def specification(plot: Plot, width: int = 720) -> dict[str, Any]:
    """A chart as Vega-Lite, with its data. Unless it has a width of its own, it gets this one."""
    spec = plot.chart().to_dict(validate=False, context={"pre_transform": False})
    if ("mark" in spec or "layer" in spec) and "width" not in json.loads(plot.template.json):
        spec |= {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    return spec


def image_of(plot: Plot, notes: Sequence[str], png: bool) -> bytes:
    """A PNG or SVG file, with the notes under the chart."""
    import vl_convert

    footnote = {"orient": "bottom", "fontWeight": "normal", "fontSize": 10, "offset": 10}
    lines = fill(" ".join(notes), 120).splitlines()
    spec = specification(plot) | {"title": {"text": lines, **footnote}}
    if png:
        return png_of(spec, 3)
    return vl_convert.vegalite_to_svg(json.dumps(_drawable(spec)), allowed_base_urls=[]).encode()


def png_of(spec: dict[str, Any], scale: float) -> bytes:
    import vl_convert

    text = json.dumps(_drawable(spec))
    return vl_convert.vegalite_to_png(text, scale=scale, allowed_base_urls=[])


def _drawable(node: Any) -> Any:
    """Either kind of picture is made as SVG first, and so is XML."""
    if isinstance(node, dict):
        return {name: _drawable(value) for name, value in node.items()}
    if isinstance(node, list):
        return list(map(_drawable, node))
    return xml_text(node) if isinstance(node, str) else node
