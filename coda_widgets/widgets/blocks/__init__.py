"""The pieces that views, menus and toolbars are made of. js/src/blocks/ draws them.

A view is a function that returns blocks. It runs again after every change, and the page gets only
the blocks that differ. `None` among blocks is skipped. Text is always shown as text.
"""

from ...page.block import Block, Blocks, Bound
from .actions import button, chip, copy, download, menu, upload
from .content import chart, code, details, heading, note, printed, row, stack, table, text, widget
from .controls import Choice, entry, multi_select, number, radios, select, slider, toggle

__all__ = [
    "Block",
    "Blocks",
    "Bound",
    "Choice",
    "button",
    "chart",
    "chip",
    "code",
    "copy",
    "details",
    "download",
    "entry",
    "heading",
    "menu",
    "multi_select",
    "note",
    "number",
    "printed",
    "radios",
    "row",
    "select",
    "slider",
    "stack",
    "table",
    "text",
    "toggle",
    "upload",
    "widget",
]
