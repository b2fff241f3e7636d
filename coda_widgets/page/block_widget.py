"""A widget made of blocks. Each is an entry of the synced state, and is sent only if it changed."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any

import traitlets

from ..errors import CodaError
from ..names import Names
from ..scheduling import STATE_LOCK
from .base import Widget, intent
from .block import Block, Blocks
from .theme import DARK

_encode = json.JSONEncoder(
    separators=(",", ":"), allow_nan=False, default=lambda value: value.tolist()
).encode


# The props that may hold a message.
_WORDS = frozenset({"text", "label", "title", "hint", "reason", "disabled", "pieces", "choices"})


def _worded(value: Any, names: Names) -> Any:
    if isinstance(value, Mapping):
        return {key: _worded(x, names) if key in _WORDS else x for key, x in value.items()}
    if isinstance(value, list | tuple):
        return [_worded(each, names) for each in value]
    return names.in_message(value) if isinstance(value, str) else value


class BlockWidget(Widget):
    """Subclasses say what to draw in `_blocks`, and call `redraw` when that may have changed."""

    _component = traitlets.Unicode("Blocks").tag(sync=True)
    _dark_colours = traitlets.Dict(DARK).tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        self._entries: dict[str, str] = {}
        self._drawn: dict[str, Block] = {}
        self._opened: set[str] = set()
        self._uploading: dict[str, bytearray] = {}
        self._redraws = 0
        super().__init__(**traits)

    @property
    def names(self) -> Names:
        """The labels of the columns that the blocks' messages quote."""
        return Names()

    def _refusal(self, error: CodaError) -> str:
        return self.names.in_message(error.on_screen)

    def _blocks(self) -> Blocks:
        raise NotImplementedError

    def redraw(self) -> None:
        """Work out the blocks again, and send those that changed in one message."""
        with STATE_LOCK:
            if self.comm is None:
                return
            drawn, entries = self._laid_out(self._blocks())
            changed = self._changed(entries)
            gone = self._entries.keys() - entries.keys()
            self._drawn, self._entries = drawn, entries
            self._redraws += 1
            self.send_state([*changed, *gone, "block-edition"])

    def sketch(self, blocks: Blocks) -> dict[str, Any]:
        """What the page would be sent, were these its blocks: `Sketch` in preview.ts."""
        return {"edition": self._redraws, "entries": self._changed(self._laid_out(blocks)[1])}

    def _laid_out(self, blocks: Blocks) -> tuple[dict[str, Block], dict[str, str]]:
        drawn: dict[str, Block] = {}
        entries: dict[str, str] = {}
        entries["block-root"] = _encode(self._place(blocks, "", drawn, entries))
        return drawn, entries

    def _changed(self, entries: dict[str, str]) -> dict[str, str]:
        return {name: entry for name, entry in entries.items() if self._entries.get(name) != entry}

    def _place(
        self, blocks: Blocks, parent: str, drawn: dict[str, Block], entries: dict[str, str]
    ) -> list[str]:
        """Give each block an id that lasts while its place does, and write its entry."""
        ids, names = [], self.names
        seen: Counter[str] = Counter()
        for block in filter(None, blocks):
            name = ascii((block.kind, block.props.get("label") or block.props.get("style")))
            seen[name] += 1
            path = f"{parent}{name}{seen[name]}".encode()
            id = f"block-{blake2b(path, digest_size=5).hexdigest()}"
            children = block.children
            if callable(children):
                children = children() if id in self._opened else ()
            inner = self._place(children, id, drawn, entries)
            rest = inner, list(block.handlers)
            entries[id] = _encode([block.kind, block.props, *rest])
            if names.labels and "'" in entries[id]:  # it may quote a column
                entries[id] = _encode([block.kind, _worded(block.props, names), *rest])
            if block.constant is not None:
                entries[f"{id}-constant"] = block.constant
            drawn[id] = block
            ids.append(id)
        return ids

    def get_state(self, key: str | Iterable[str] | None = None, **options: Any) -> dict[str, Any]:
        """The synced traits, and the blocks' entries."""
        known = self._entries | {"block-edition": self._redraws}
        if key is None:
            return super().get_state(**options) | known
        keys = [key] if isinstance(key, str) else list(key)
        entries = {name: known.get(name) for name in keys if name.startswith("block-")}
        return super().get_state([k for k in keys if k not in entries], **options) | entries

    @intent
    def _act(self, block: str, event: str, args: Iterable[Any] = ()) -> Any:
        drawn = self._drawn.get(block)
        if drawn is None or event not in drawn.handlers:
            return None  # pressed just before it went away
        redraws = self._redraws
        outcome = drawn.handlers[event](*args)
        if event == "fetch":
            return outcome
        if redraws == self._redraws:
            self.redraw()
        return None

    @intent
    def _unfold(self, block: str, open: bool) -> None:
        (self._opened.add if open else self._opened.discard)(block)
        self.redraw()

    @intent
    def _upload(self, block: str, name: str, start: int, size: int, buffers: list[Any]) -> None:
        """Take one piece of a file: a Jupyter server refuses messages over 10 MB."""
        received = self._uploading.pop(block, bytearray())
        if start == 0:
            received.clear()
        if start != len(received):
            raise CodaError(f"Part of '{name}' was lost on the way. Upload it again.")
        received += buffers[0]
        if len(received) < size:
            self._uploading[block] = received
        else:
            self._act(block, "file", [name, bytes(received)])

    def close(self) -> None:
        """Remove the widget from the page and let go of what it holds."""
        # JupyterLab never frees a closed widget's model, which holds its last two states.
        self._entries, names = {}, list(self._entries)
        for _ in range(2 if names and self.comm is not None else 0):
            self.send_state(names)
        super().close()
        self._drawn, self._uploading = {}, {}
