"""Chooses how the size of a composition is measured."""

from collections.abc import Iterable
from typing import Any

import traitlets

from ..charts.nested import criterion_text
from ..errors import CodaError
from ..geometry.totals import Total, TotalKind
from ..names import Names
from ..page.block import group
from ..page.block_widget import BlockWidget
from ..spec import Spec
from ..standard import column_names
from . import blocks
from .blocks import Blocks, Bound, Choice

_KINDS: tuple[TotalKind, ...] = ("geometric", "sum", "subset", "none")
_MOST_INLINE_PARTS = 8


class TotalSelector(BlockWidget):
    """Geometric, sum, a subset of the parts, or none, each with its formula and consequence.

    `total` takes the values of `fit`'s argument. `automatic` is the kind that "auto" stands for,
    and `aic` gives the AIC of any kinds. `compact` explains only the chosen total, and `hints`
    replaces the sentences of any kinds. `sizeless` is why only "none" can be chosen, if so.
    """

    parts = traitlets.Any(())
    total = traitlets.Any("auto")
    automatic = traitlets.Enum(_KINDS, "geometric")
    aic = traitlets.Dict()
    hints = traitlets.Dict()
    compact = traitlets.Bool(False)
    sizeless = traitlets.Unicode(None, allow_none=True)
    names = traitlets.Instance(Names, ())

    def __init__(self, parts: Iterable[Any] = (), total: Any = "auto", **traits: Any) -> None:
        self._last_subset: tuple[str, ...] = ()
        self._subset_with_absent: tuple[str, ...] = ()
        super().__init__(parts=column_names(parts), total=self._checked(total), **traits)
        drawn = ["parts", "total", "automatic", "aic", "hints", "compact", "sizeless", "names"]
        self.observe(lambda change: self.redraw(), drawn)
        self.redraw()

    @staticmethod
    def _checked(total: Any) -> Any:
        total = Spec(total=total).total
        if isinstance(total, str) and total != "auto":
            Total.of(total, ())
        return total

    @traitlets.validate("parts", "total")
    def _normalise(self, proposal: Any) -> Any:
        read = column_names if proposal.trait.name == "parts" else self._checked
        return read(proposal.value)

    @property
    def kind(self) -> str:
        """ "geometric", "sum", "subset" or "none"."""
        if isinstance(self.total, tuple):
            return "subset"
        return self.automatic if self.total == "auto" else self.total or "none"

    def _subset(self) -> tuple[str, ...]:
        """The subset in use, or else the one that choosing it would bring."""
        if isinstance(self.total, tuple):
            self._last_subset = self.total
            return self.total
        return _among(self._last_subset, self.parts) or self.parts[:1]

    def subset_among(self, parts: Iterable[str]) -> tuple[str, ...]:
        """The subset total once these are the parts. A part that comes back rejoins it."""
        subset = self.total if isinstance(self.total, tuple) else ()
        remembered = _among(self._subset_with_absent, self.parts)
        if isinstance(self.total, str) or _among(subset, self.parts) != remembered:
            self._subset_with_absent = subset
        return _among(self._subset_with_absent or subset, parts)

    def _choose(self, kind: str) -> None:
        self.total = self._subset() if kind == "subset" else kind

    def _choose_subset(self, subset: tuple[str, ...]) -> None:
        if not subset:
            raise CodaError("A subset total needs at least one part. Tick another first.")
        self.total = subset

    def _choice(self, kind: TotalKind) -> Choice:
        total = Total(kind, self._subset() if kind == "subset" else self.parts)
        no_size = self.sizeless and kind != "none" and _no_size(self.sizeless)
        return Choice(
            kind,
            kind.title(),
            badge=f"AIC {criterion_text(self.aic[kind])}" if kind in self.aic else "",
            formula=total.shown(self.names).formula if total.parts else "",
            hint=self.hints.get(kind, total.consequence),
            disabled=no_size or (kind == "subset" and not self.parts),
        )

    def _blocks(self) -> Blocks:
        choices: dict[str, Choice] = {kind: self._choice(kind) for kind in _KINDS}
        kind = Bound(self.kind, self._choose)
        content = [
            blocks.heading("Total"),
            blocks.radios("Total", kind, choices.values(), "segments" if self.compact else "list"),
        ]
        if self.kind == "subset":
            subset = Bound(self.total, self._choose_subset)
            inline = len(self.parts) <= _MOST_INLINE_PARTS and not self.compact
            content.append(
                blocks.multi_select(
                    "Parts in the total", subset, self.names.choices(self.parts), inline=inline
                )
            )
        if self.compact:
            chosen = choices[self.kind]
            hint = _no_size(self.sizeless) if self.sizeless else chosen.hint
            content += [blocks.text(chosen.formula, "equation"), blocks.text(hint, "muted")]
        return [group("total", content)]


def _among(subset: tuple[str, ...], parts: Iterable[str]) -> tuple[str, ...]:
    present = set(parts)
    return tuple(part for part in subset if part in present)


def _no_size(reason: str) -> str:
    return f"There is no size to put in a total, because {reason}."
