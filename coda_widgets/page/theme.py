"""Colours. Charts are written with the light ones; a dark page swaps each for its partner."""

from typing import Any
from zlib import crc32

DARK: dict[str, str] = {}


def _colour(light: str, dark: str) -> str:
    DARK[light] = dark
    return light


PAPER = _colour("#ffffff", "#212121")
INK = _colour("#1f2630", "#e6e9ee")
MUTED = _colour("#59636f", "#aab2bd")
FAINT = _colour("#aeb6c0", "#69717b")
GRID = _colour("#e9ecf0", "#363a40")
LIT = _colour("#fff1c2", "#453b1a")
ACCENT = _colour("#1f66c1", "#79b2f7")
CONTRAST = _colour("#b0500f", "#f2a468")
CATEGORIES = [
    ACCENT,
    CONTRAST,
    _colour("#12807a", "#55c9c0"),
    _colour("#8347b8", "#c39af0"),
    _colour("#bb356d", "#f48fb8"),
    _colour("#4f7d1c", "#a0cf66"),
    _colour("#8f6d00", "#e0c04f"),
    _colour("#0d7ba3", "#66cbee"),
    _colour("#5553c9", "#a5a4fa"),
    _colour("#bf3a30", "#f7928a"),
]
DIVERGING = [CONTRAST, _colour("#f4f4f2", "#34363a"), ACCENT]
# For a response: several hues, so that a point's colour can be told from the surface under it.
RESPONSE = [
    _colour("#f2dd8c", "#33437c"),
    _colour("#56b09a", "#3f9e90"),
    _colour("#23458a", "#f3e38e"),
]
SEQUENTIAL = [_colour("#dfebf9", "#263547"), _colour("#123f7a", "#b4d5fd")]


def colour_index(key: str) -> int:
    """A balance's place in `CATEGORIES`. It lasts as long as the balance's key does."""
    return crc32(key.encode()) % len(CATEGORIES)


def css_colour(key: str) -> str:
    """A balance's colour as a CSS value that follows the theme."""
    light = CATEGORIES[colour_index(key)]
    return f"light-dark({light}, {DARK[light]})"


_GUIDE = {
    "labelColor": MUTED,
    "labelFontSize": 11,
    "titleColor": MUTED,
    "titleFontSize": 11,
    "titleFontWeight": "normal",
}

CONFIG: dict[str, Any] = {
    # Labelling each mark is slow and puts titles into expressions; the table view does better.
    "aria": False,
    "font": "system-ui, sans-serif",
    "background": PAPER,
    "view": {"stroke": None},
    "axis": _GUIDE | {"domainColor": FAINT, "tickColor": FAINT, "gridColor": GRID},
    "legend": _GUIDE,
    "header": _GUIDE | {"labelColor": INK, "labelFontSize": 12},
    "title": {"color": INK, "subtitleColor": MUTED, "fontSize": 12, "anchor": "start"},
    "mark": {"color": ACCENT},
    "rule": {"color": MUTED},
    "text": {"color": INK},
    "range": {
        "category": CATEGORIES,
        "diverging": DIVERGING,
        "heatmap": SEQUENTIAL,
        "ramp": SEQUENTIAL,
    },
}
