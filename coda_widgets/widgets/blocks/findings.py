"""Blocks that state a result: a sentence about a term, and a row of headline figures."""

from collections.abc import Callable, Iterable, Sequence

from ...page.block import Block


def finding(
    title: str,
    pieces: Sequence[str],
    *,
    key: str,
    term: str = "",
    colour: str | None = None,
    tag: str = "",
    selected: bool = False,
    on_click: Callable[[], object] | None = None,
) -> Block:
    """A card with a title and a sentence in three pieces, of which the middle one is stressed."""
    props = {"label": key, "title": title, "pieces": list(pieces), "term": term, "colour": colour}
    handlers = {"click": on_click} if on_click else {}
    return Block("finding", props | {"tag": tag, "selected": selected}, handlers=handlers)


def figures(label: str, tiles: Iterable[Sequence[str]], caption: str, warn: bool = False) -> Block:
    """Tiles of (name, value, interval) over a caption whose height does not change."""
    props = {"label": label, "tiles": [list(tile) for tile in tiles], "caption": caption}
    return Block("figures", props | {"warn": warn})
