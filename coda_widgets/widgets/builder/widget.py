"""The builder's intents. Each names parts and balance keys, so it holds however late it comes."""

from collections.abc import Collection
from typing import Any, NamedTuple

from ...errors import CodaError
from ...geometry import edits
from ...geometry.sbp import SBP, Balance
from ...geometry.sign_writing import format_signs
from ...page.base import intent
from ...text import listing
from . import drawing
from .state import BuilderState
from .suggestions import DESCRIPTIONS, read_lookup

Report = dict[str, str]


class _Edit(NamedTuple):
    after: SBP
    said: str
    moved: Collection[str]


class SBPBuilder(BuilderState):
    """Build a sequential binary partition by dragging parts. The trait `sbp` holds it.

    Start from `parts`, from `sbp=`, or from `data=` alone and choose the parts in the page.
    `data` fills the tray and enables suggestions; `lookup` is a table of the parts' groups;
    `result` is a fit, whose estimates are drawn beside the balances and follow every edit.
    With `history=`, undo and redo are left to the widget that owns that history.
    """

    def undo(self) -> None:
        """Go back one edit, if there is one."""
        self._history.undo()

    def redo(self) -> None:
        """Take back an undo, if there was one."""
        self._history.redo()

    @intent
    def _undo(self) -> Report:
        said = "Undone." if self._history.can_undo else "Nothing to undo."
        self.undo()
        return {"said": said}

    @intent
    def _redo(self) -> Report:
        said = "Redone." if self._history.can_redo else "Nothing to redo."
        self.redo()
        return {"said": said}

    @intent
    def _move(self, **where: Any) -> Report:
        return self._apply(*self._moving(**where))

    @intent
    def _pair(self, **where: Any) -> Report:
        return self._apply(*self._pairing(**where))

    @intent
    def _preview(self, edit: str, **where: Any) -> dict[str, Any] | None:
        """What a "move" or a "pair" would draw: `Outlook` in foresight.ts. It changes nothing."""
        after, _, moved = (self._moving if edit == "move" else self._pairing)(**where)
        is_allowed = self.locked != "partition" and set(after.parts) == set(self._used)
        if self.on_preview is None or not is_allowed or after == self.sbp:
            return None
        lineage, after = self._lineage.copy(), edits.in_order(after, self._used)
        lineage.record(self._partition, after, moved)
        after = edits.with_names(after, self._names_that_return(after))
        if (sketch := self.on_preview(after)) is None:
            return None
        estimates = drawing.estimates(after, self.result, self.scheffe)
        tree = drawing.tree(after, lineage, self._names_in_force)
        return sketch | {"tree": tree, "estimates": estimates}

    def _moving(
        self, parts: list[str], key: str, side: edits.Side, beside: str | None = None
    ) -> _Edit:
        """`beside` is a part that the page showed on that side, in case of a flip since."""
        target = self._balance(key)
        if beside in target.parts:
            side = "numerator" if beside in target.numerator else "denominator"
        after = edits.move(self._partition, self._known(parts), target.key, side)
        arriving = set(parts).difference(getattr(target, side))
        return _Edit(after, f"Moved {self._spoken(parts)} to the {side}.", arriving)

    def _pairing(
        self, parts: list[str], partner: str | None = None, key: str | None = None
    ) -> _Edit:
        """Set parts against the part `partner`, or else against the group that `key` splits."""
        group = self._balance(key).parts if key else (str(partner),)
        after = edits.pair(self._partition, self._known(parts), group)
        rest = [part for part in group if part not in parts]
        return _Edit(after, f"New balance: {self._spoken(parts)} over {self._spoken(rest)}.", parts)

    @intent
    def _add(self, parts: list[str]) -> Report:
        after = edits.with_parts(self.sbp, dict.fromkeys([*self._used, *self._known(parts)]))
        return self._apply(after, f"Added {self._spoken(parts)}.", parts)

    @intent
    def _remove(self, parts: list[str]) -> Report:
        after = edits.remove(self._partition, parts)
        return self._apply(after, f"Took {self._spoken(parts)} out of the composition.", parts)

    @intent
    def _hand_over(self, parts: list[str], to: str) -> Report:
        """Move parts to the composition on another tab."""
        if self.on_send is None or self.locked:
            raise CodaError("These parts cannot go to another composition.")
        before = self.sbp.balances if self.sbp else ()
        self.on_send(self._known(parts), to)
        kept = {balance.key for balance in self.sbp.balances} if self.sbp else set()
        self._loss = drawing.loss([each for each in before if each.name and each.key not in kept])
        return {"said": f"Moved {self._spoken(parts)} to {to or 'the response'}."}

    @intent
    def _another(self) -> Report:
        if self.on_another is None:
            raise CodaError("No composition can be added here.")
        self.on_another()
        return {"said": "Added a composition."}

    @intent
    def _find(self) -> Report:
        if self.on_find is None or not self.offers_finding:
            raise CodaError("The parts cannot be searched here.")
        self.on_find()
        return {"said": "Searching for a few parts, in the place of the results."}

    @intent
    def _flip(self, key: str) -> Report:
        key = self._balance(key).key
        after = edits.flip(self._partition, key)
        return self._apply(after, f"Flipped to {self._label(edits.find(after, key))}.")

    @intent
    def _rename(self, key: str, name: str) -> Report:
        key = self._balance(key).key
        after = edits.rename(self._partition, key, name)
        return self._apply(after, f"Now called {self._label(edits.find(after, key))}.")

    @intent
    def _keep(self, key: str) -> Report:
        balance = self._balance(key)
        return self._apply(
            edits.settle(self._partition, balance.key), f"Kept {self._label(balance)}."
        )

    @intent
    def _unsplit(self, key: str) -> Report:
        after = edits.unsplit(self._partition, self._balance(key).key)
        return self._apply(after, "This group's splits are now provisional.")

    @intent
    def _reset(self) -> Report:
        return self._apply(edits.reset(self._partition), "Reset: every split is provisional.")

    @intent
    def _suggest(
        self,
        method: str,
        fill: bool = False,
        first: str | None = None,
        filename: str = "",
        buffers: list[memoryview] | None = None,
    ) -> Report:
        lookup = read_lookup(filename, buffers[0]) if buffers else self.lookup
        if buffers and isinstance(lookup, str):
            method = "tree"
        after = self._at_hand(lookup).suggest(method, self._partition, fill=fill, first=first)
        said = f"{DESCRIPTIONS[method]} applied{' to the provisional groups' if fill else ''}."
        if method != "tree":
            self.lookup = lookup
        with self._history.one_step():
            if method == "guided" and self.locked != "partition":
                self._declare_explored()
                said += " Intervals are now Scheffé's, which allow for the search."
            return self._apply(edits.with_names_of(after, self._partition), said)

    def _declare_explored(self) -> None:
        """Observers hear of this even if `scheffe` was set already, for another reason."""
        if self.scheffe:
            self._notify_trait("scheffe", True, True)
        self.scheffe = True

    @intent
    def _write_signs(self, style: str, parts_in_rows: bool) -> str:
        return format_signs(self._partition, style, parts_in_rows)

    @intent
    def _read_signs(self, text: str) -> Report:
        after = edits.with_names_of(SBP.from_signs(text, self._used), self._partition)
        return self._apply(after, "Sign matrix applied.")

    @property
    def _partition(self) -> SBP:
        if self.sbp is None:
            raise CodaError("Choose the parts first.")
        return self.sbp

    def _spoken(self, parts: list[str]) -> str:
        return self._names_in_force.listing(parts, most=4)

    def _label(self, balance: Balance) -> str:
        return balance.shown(self._names_in_force).label

    def _balance(self, key: str) -> Balance:
        return self._lineage.find(self._partition, key)

    def _known(self, parts: list[str]) -> list[str]:
        allowed = {*self._candidates(), *self._used}
        if unknown := [part for part in parts if part not in allowed]:
            raise CodaError(f"{listing(unknown)} can no longer be a part, so nothing was moved.")
        return parts

    def _apply(self, after: SBP, said: str, moved: Collection[str] = ()) -> Report:
        before = self.sbp
        if self.locked == "partition":
            raise CodaError("The partition is locked.")
        if self.locked == "parts" and set(after.parts) != set(self._used):
            raise CodaError("The parts are locked: none can be added or taken out.")
        if before and moved:
            self._lineage.record(before, after, moved)
        self._places.note(self._used)
        after = edits.in_order(after, self._places.arranged(after.parts))
        old = {balance.key: balance for balance in before.balances} if before else {}
        new = {balance.key for balance in after.balances}
        back = self._names_that_return(after)
        for balance in back:
            del self._lost_names[balance.key]
        lost = [balance for key, balance in old.items() if balance.name and key not in new]
        if moved:
            self._lost_names |= {balance.key: balance for balance in lost}
        self.sbp = edits.with_names(after, back)
        self._loss = drawing.loss(lost)
        return {"said": said}

    def _names_that_return(self, after: SBP) -> list[Balance]:
        """A balance that is put together again is called what it was."""
        old = {balance.key for balance in self.sbp.balances} if self.sbp else set()
        new = (balance.key for balance in after.balances if balance.key not in old)
        return [self._lost_names[key] for key in new if key in self._lost_names]
