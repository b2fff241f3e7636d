"""A tab with a builder and a total selector for each composition. Both explorers hold one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

import traitlets

from ..errors import CodaError
from ..geometry.edits import in_order
from ..geometry.sbp import SBP
from ..names import Names
from ..page.block import group
from ..spec import CompositionSpec
from ..state.kinds import ModelSpec
from . import blocks
from .blocks import Block, Blocks, Bound
from .builder import SBPBuilder
from .total_selector import TotalSelector


class Editor:
    """The two widgets of one composition. It keeps them when it is renamed."""

    def __init__(self, name: str, builder: SBPBuilder, total_selector: TotalSelector) -> None:
        self.name, self.builder, self.total_selector = name, builder, total_selector
        self.links: list[traitlets.link] = []

    def close(self) -> None:
        for link in self.links:
            link.unlink()
        self.builder.close()
        self.total_selector.close()
        self.builder.result = self.builder.data = None


class Owner(Protocol):
    """What the tabs need of an explorer. A lone composition's name, or a response's, is empty."""

    @property
    def names(self) -> Names: ...

    @property
    def tab_labels(self) -> Mapping[str, str]: ...

    @property
    def edited(self) -> str: ...

    def set_trait(self, name: str, value: Any) -> None: ...

    def new_editor(self, name: str) -> Editor: ...

    def fill_editor(self, editor: Editor, composition: CompositionSpec) -> None:
        """Give the widgets whatever they show besides the partition and the total."""

    def edit_composition(self, editor: Editor, setting: str, value: Any) -> None:
        """Take over an `sbp` or `total` from the page."""

    def move_parts(self, parts: Sequence[str], source: str, target: str) -> None: ...

    def preview(self, composition: str, sbp: SBP) -> dict[str, Any] | None: ...


class CompositionTabs:
    """Each composition has widgets of its own, so a late gesture reaches the one it was for."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._editors: dict[str, Editor] = {}
        self._retired: list[Editor] = []
        self._filling = False

    def __iter__(self) -> Iterator[Editor]:
        return iter(list(self._editors.values()))

    def __getitem__(self, name: str) -> Editor:
        """Its widgets are made when they are first needed."""
        if name not in self._editors:
            editor = self._editors[name] = self._owner.new_editor(name)
            editor.links.append(
                traitlets.link((self._owner, "selected"), (editor.builder, "selected"))
            )
            editor.builder.observe(partial(self._follow, editor), ["sbp", "scheffe"])
            editor.total_selector.observe(partial(self._follow, editor), "total")
            editor.builder.on_preview = lambda sbp: self._owner.preview(editor.name, sbp)
            editor.builder.on_send = lambda parts, to: self._owner.move_parts(
                parts, editor.name, to
            )
        return self._editors[name]

    def follow_names(self, compositions: Mapping[str, CompositionSpec]) -> dict[str, str]:
        """Retire the tabs of compositions that are gone. Returns the new names of those renamed."""
        renamed = {}
        for old in self._editors.keys() - compositions.keys():
            editor = self._editors.pop(old)
            for name in compositions.keys() - self._editors.keys():
                if set(compositions[name].parts) == set(editor.total_selector.parts):
                    self._editors[name] = editor
                    renamed[old] = editor.name = name
                    break
            else:
                self._retired.append(editor)
        return renamed

    def fill(self, compositions: Mapping[str, CompositionSpec], in_view: str) -> None:
        """Bring the widgets up to date, without hearing that as edits."""
        was_filling, self._filling = self._filling, True
        try:
            for name in dict.fromkeys([in_view, *self._editors]):
                self._fill(self[name], compositions[name])
        finally:
            self._filling = was_filling

    def _fill(self, editor: Editor, composition: CompositionSpec) -> None:
        builder, selector = editor.builder, editor.total_selector
        selector.parts, selector.names = composition.parts, self._owner.names
        with suppress(CodaError):  # the panel reports a total that does not exist
            selector.total = composition.total
        with builder.hold_sync():
            builder.names = self._owner.names
            builder.sbp = _as_listed(composition)
            builder.first_part = composition.parts[0] if len(composition.parts) == 1 else None
            labels = self._owner.tab_labels.items()
            builder.neighbours = [[name, label] for name, label in labels if name != editor.name]
            self._owner.fill_editor(editor, composition)

    def _follow(self, editor: Editor, change: traitlets.Bunch) -> None:
        if not self._filling and editor in self._editors.values():
            self._owner.edit_composition(editor, change.name, change.new)

    def bar(self, *tools: Block | None) -> Block:
        """The row of tabs, on which parts can be dropped."""
        owner = self._owner
        in_view = Bound(owner.edited, lambda name: owner.set_trait("editing", name or None))
        tabs = blocks.radios("Composition", in_view, owner.tab_labels, style="tabs")
        return group("compositions", [tabs, *tools])

    def close_retired(self) -> None:
        """To be called once the page no longer shows them."""
        while self._retired:
            self._retired.pop().close()

    def close(self) -> None:
        self.close_retired()
        for editor in self:
            editor.close()


def edit_menu(name: str, rename: Callable[[str], None], remove: Callable[[], None]) -> Block:
    """Renames or removes the composition in view."""

    def content() -> Blocks:
        return [
            blocks.entry("Name", Bound(name, lambda typed: rename(typed.strip()))),
            blocks.button(f"Remove {name}", remove),
        ]

    return blocks.menu("Edit", content, closes=True)


def possible_parts(
    spec: ModelSpec, composition: CompositionSpec, column_kinds: Mapping[str, str]
) -> list[str]:
    """A composition's parts, and the numeric columns and merged parts that have no other role."""
    taken = {*spec.columns, *spec.all_parts}.difference(composition.parts)
    numeric = [name for name, kind in column_kinds.items() if kind == "number"]
    return [name for name in [*numeric, *spec.merge] if name not in taken]


def composition_with(compositions: Mapping[str, CompositionSpec], key: str | None) -> str | None:
    """The name of the composition that has the balance with this key."""
    for name, composition in compositions.items():
        sbp = composition.sbp or _as_listed(composition)
        if sbp and any(balance.key == key for balance in sbp.balances):
            return name
    return None


def _as_listed(composition: CompositionSpec) -> SBP | None:
    """The partition, with its parts in the order of the composition's own."""
    try:
        return in_order(composition.partition(), composition.parts)
    except CodaError:  # the panel says what is wrong with the parts
        return composition.sbp
