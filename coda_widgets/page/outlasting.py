"""A widget with a stand-in: an ordinary output that the notebook keeps, hidden while it runs.

JupyterLab and nbconvert ignore the other formats of a widget's own output, even when it is gone.
"""

import os
from base64 import b64encode
from contextlib import suppress
from html import escape
from typing import Any

import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display

from ..errors import CodaError
from .base import intent
from .block import Block
from .block_widget import BlockWidget

# In a running JupyterLab the stand-in waits a moment for the widget, which hides it.
_WAIT = (
    "<style>.lm-Widget .cw-last-results{animation:cw-wait 2s}"
    "@keyframes cw-wait{from,to{height:0;overflow:hidden;visibility:hidden}}</style>"
)
# A chart with more marks than fit in this is smaller as a PNG.
_LONGEST_SVG = 200_000


def _runs_without_page() -> bool:
    """nbconvert and its like take no input. Voilà takes none either, but has a page."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    takes_input = request.get("content", {}).get("allow_stdin", True)
    return not takes_input and "VOILA_SERVER_URL" not in os.environ


def _drawn_in_python(spec: dict[str, Any]) -> str:
    from .converter import png_of, svg_of

    kind, image = "svg+xml", svg_of(spec)
    if len(image) > _LONGEST_SVG:
        kind, image = "png", png_of(spec, 1)
    return f"data:image/{kind};base64,{b64encode(image).decode()}"


class OutlastingWidget(BlockWidget):
    """The page draws the pictures of its charts when the user pauses: js/src/chart/picture.ts.

    Only where no page will ever come does Python draw them, which takes a second.
    """

    _stand_in = traitlets.Dict().tag(sync=True)
    _longest_svg = traitlets.Int(0, help="Until it is set, no picture is wanted.").tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        # By block: what it showed, and the data URL of that.
        self._pictures: dict[str, tuple[object, str]] = {}
        self._has_no_page = False
        super().__init__(**traits)

    def _specification(self, chart: Block) -> dict[str, Any]:
        """A chart as Vega-Lite, with its data."""
        raise NotImplementedError

    def _stand_in_content(self) -> tuple[str, str]:
        """As HTML and as text."""
        raise NotImplementedError

    def _show_with_stand_in(self, absence: str, wanted: bool = True) -> None:
        formats, metadata = self._repr_mimebundle_() or ({}, {})
        display(formats | {"text/plain": absence}, metadata=metadata, raw=True)
        if wanted:
            self._has_no_page = _runs_without_page()
            name = f"cw-results-{self.model_id}"
            display(self._stand_in_formats(name), raw=True, display_id=name)
            with self.hold_sync():
                self._stand_in, self._longest_svg = {"name": name}, _LONGEST_SVG

    def update_stand_in(self) -> None:
        """A page that was reloaded ignores the update, and takes the trait's `formats`."""
        if name := self._stand_in.get("name"):
            formats = self._stand_in_formats(name)
            update_display(formats, raw=True, display_id=name)
            self._stand_in = self._stand_in | {"formats": formats}

    def _stand_in_formats(self, name: str) -> dict[str, str]:
        html, text = self._stand_in_content()
        classes = f"cw-last-results {name} tex2jax_ignore mathjax_ignore"
        return {"text/html": f'<div class="{classes}">{_WAIT}{html}</div>', "text/plain": text}

    def _charts(self) -> list[str]:
        return [id for id, block in self._drawn.items() if block.kind == "chart"]

    def _shown_by(self, block: str) -> object:
        return self._entries[block], self._drawn[block].constant

    def _picture(self, block: str) -> str | None:
        shown, source = self._pictures.get(block, (None, None))
        if shown == self._shown_by(block):
            return source
        if self._has_no_page:
            with suppress(CodaError, ValueError):  # the numbers are kept all the same
                source = _drawn_in_python(self._specification(self._drawn[block]))
                self._pictures[block] = self._shown_by(block), source
                return source
        return None

    def _pictures_html(self) -> str:
        """The charts as they are now. One that has changed since its picture is left out."""
        figures = []
        for chart in self._charts():
            if source := self._picture(chart):
                title = escape(self._drawn[chart].props["title"])
                figures.append(
                    f'<p><b>{title}</b><br><img src="{escape(source)}" alt="{title}" '
                    'style="max-width:100%"></p>'
                )
        return "".join(figures)

    @intent
    def _keep_picture(self, block: str, edition: int, source: str) -> bool:
        """False if the page has changed since it drew the picture."""
        if edition != self._redraws or block not in self._drawn:
            return False
        if not source.startswith("data:image/"):
            raise CodaError("That is no picture.")
        self._pictures[block] = self._shown_by(block), source
        if all(map(self._picture, self._charts())):  # once, after the last of them
            self.update_stand_in()
        return True
