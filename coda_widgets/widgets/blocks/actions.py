"""Blocks that do something when pressed. Inside a menu they are drawn as its items."""

from collections.abc import Callable

from ...page.block import Block, Blocks

_UPLOAD_BYTES = 500_000_000


def button(
    label: str,
    on_click: Callable[[], object] | None,
    *,
    primary: bool = False,
    hint: str = "",
    icon: str | None = None,
) -> Block:
    """Without `on_click` it is off. With an `icon` (js/src/core/icons.tsx) the label is hidden."""
    props = {"label": label, "primary": primary, "hint": hint, "icon": icon}
    return Block("button", props, handlers={"click": on_click} if on_click else {})


def chip(label: str, on_remove: Callable[[], object]) -> Block:
    """A choice that is in force, with a cross that takes it back."""
    return Block("chip", {"label": label}, handlers={"click": on_remove})


def download(label: str, filename: str, make: Callable[[], bytes | str], hint: str = "") -> Block:
    """Saves, on the browser's computer, a file that is made on the click."""

    def content() -> bytes:
        made = make()
        return made.encode() if isinstance(made, str) else made

    props = {"label": label, "filename": filename, "hint": hint}
    return Block("download", props, handlers={"fetch": content})


def copy(label: str, make: Callable[[], str], hint: str = "") -> Block:
    """Copies text that is made on the click."""
    return Block("copy", {"label": label, "hint": hint}, handlers={"fetch": make})


def upload(
    label: str, on_file: Callable[[str, bytes], object], accept: str = "", *, primary: bool = False
) -> Block:
    """`on_file` gets the name and content of a file. `accept` lists suffixes: ".csv,.xlsx"."""
    props = {"label": label, "accept": accept, "primary": primary, "limit": _UPLOAD_BYTES}
    return Block("upload", props, handlers={"file": on_file})


def menu(label: str, content: Callable[[], Blocks], *, closes: bool = False) -> Block:
    """A button that opens more blocks. `content` is called only while it is open.

    A menu of commands `closes` when one of its buttons is pressed.
    """
    return Block("menu", {"label": label, "closes": closes}, content)
