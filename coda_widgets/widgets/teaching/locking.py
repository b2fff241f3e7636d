"""An explorer with some of its controls switched off."""

from dataclasses import replace
from typing import Any

from ...errors import CodaError
from ...teaching.exercise import control_of
from ...text import listing
from .. import blocks
from ..analysis import Step
from ..blocks import Blocks, Bound
from ..context import Context
from ..explorer import Explorer

_DESIGN_MENUS = ("Prepare", "Design")


class _LockedContext(Context):
    def argument(self, name: str) -> Bound:
        app: Any = self.app
        bound = super().argument(name)
        return replace(bound, set=None) if control_of(name) in app.locked else bound


class LockedExplorer(Explorer):
    """`locked` names the controls that neither the page nor Python can change."""

    locked: frozenset[str] = frozenset()

    def _lock(self, controls: frozenset[str]) -> None:
        self.locked = controls
        self.builder.locked = next((c for c in ("partition", "parts") if c in self.locked), None)
        if "design" in self.locked:
            self.menus = {k: draw for k, draw in self.menus.items() if k not in _DESIGN_MENUS}

    def _context(self, owner: Any) -> Context:
        return _LockedContext(**vars(super()._context(owner)))

    def _take(self, step: Step) -> None:
        new = vars(step.spec)
        changed = {control_of(name) for name, old in vars(self.spec).items() if new[name] != old}
        if refused := sorted(self.locked.intersection(changed)):
            self._show()  # the builder or the selector may already hold the refused value
            raise CodaError(f"This exercise locks the {listing(refused, quote=False)}.")
        super()._take(step)

    def _sidebar(self, ui: Context) -> Blocks:
        if "total" not in self.locked:
            return super()._sidebar(ui)
        selector = self.total_selector
        chosen = f"{selector.kind.title()} (locked)"
        if isinstance(self.total, tuple):
            chosen += f": {listing(self.total, quote=False)}"
        total = blocks.stack(blocks.heading("Total"), blocks.text(chosen))
        return [blocks.widget(self.builder), total]
