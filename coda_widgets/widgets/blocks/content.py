"""Blocks that show something, and blocks that arrange others."""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Any, Literal

from ...charts.plot import Plot, plain
from ...page.block import Block, Blocks, group
from ...table import AS_GIVEN, Table

Tone = Literal["info", "good", "caution", "error"]


def text(
    content: str,
    style: Literal["plain", "muted", "strong", "equation"] = "plain",
    key: str | None = None,
) -> Block:
    """A paragraph. With a balance's `key`, it lights up together with that balance."""
    return Block("text", {"text": content, "style": style, "link": key})


def heading(content: str) -> Block:
    """The title of a section."""
    return Block("heading", {"text": content})


def code(content: str) -> Block:
    """Text in a fixed-width box."""
    return Block("code", {"text": content})


def note(content: str, *actions: Block | None, tone: Tone = "info") -> Block:
    """A message that stands out, with any buttons that act on it."""
    return Block("note", {"text": content, "tone": tone}, actions)


def table(content: Table, keys: Sequence[str] | None = None) -> Block:
    """Its caption names it for screen readers. `keys` link the rows."""
    page = content.for_page()
    columns = page.columns
    cells = [plain(each.values) if each.style is AS_GIVEN else each.texts for each in columns]
    props = {
        "label": content.caption,
        "header": page.header,
        "notes": list(content.notes),
        "rows": [list(row) for row in zip(*cells, strict=True)],
        "links": keys,
        "textColumns": len(list(takewhile(lambda column: column.style is None, columns))),
    }
    return Block("table", props, content=content)


def printed(content: Table) -> list[Block]:
    """A table under its caption and over its notes."""
    return [text(content.caption, "strong"), table(content), text(" ".join(content.notes), "muted")]


def chart(
    plot: Plot,
    *,
    on_click: Callable[[str], object] | None = None,
    on_brush: Callable[[Mapping[str, list[Any]]], object] | None = None,
    selected: str | None = None,
    max_height: int | None = None,
) -> Block:
    """A chart under its title, with a table view and buttons to save it.

    `on_click` gets the `key` of the row clicked. `on_brush` gets the range of each field in the
    selection named "brush", when a drag ends. Past `max_height` pixels the chart scrolls.
    """
    handlers = {name: call for name, call in [("click", on_click), ("brush", on_brush)] if call}
    props = {
        "title": plot.title,
        "tables": plot.tables,
        "params": {**plot.params, "selected": selected or ""},
        "columns": list(plot.columns.items()),
        "maxHeight": max_height,
    }
    return Block("chart", props, handlers=handlers, constant=plot.template.json, content=plot)


def row(*children: Block | None, fill: bool = False) -> Block:
    """Side by side, wrapping when narrow. With `fill`, in equal columns, as charts need."""
    return group("columns" if fill else "flow", children)


def stack(*children: Block | None, key: str | None = None) -> Block:
    """One under another. With a balance's `key`, they light up together with that balance."""
    return group("stack", children, link=key)


def details(label: str, children: Blocks, *, open: bool = False) -> Block:
    """A section that folds away."""
    return Block("details", {"label": label, "open": open}, children)


def widget(child: Any) -> Block:
    """Another anywidget. Whoever made it closes it."""
    return Block("widget", {"label": child.model_id})
