"""The builder's traits, and the drawing that follows from them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import traitlets

from ...api.result import Result
from ...data.columns import column_kind, require_columns
from ...data.frames import is_table
from ...data.given import as_table
from ...data.limits import check_size
from ...geometry.edits import in_order, with_parts
from ...geometry.sbp import SBP, Balance
from ...geometry.tree import part_names
from ...names import Names
from ...page.base import Widget
from ...spec import Spec
from ...state.history import History
from ...state.places import Places
from . import drawing
from .lineage import Lineage
from .suggestions import Sources


class _TableTrait(traitlets.TraitType):
    """Changed when it holds another object. traitlets would compare two tables cell by cell."""

    allow_none, default_value = True, None

    def set(self, obj: Any, value: Any) -> None:
        old, new = self.get(obj), self._validate(obj, value)
        obj._trait_values[self.name] = new
        if new is not old:
            obj._notify_trait(self.name, old, new)


class BuilderState(Widget):
    """See `SBPBuilder`, which adds the edits."""

    sbp = traitlets.Any(None, help="The partition, or None until there are parts.")
    parts = traitlets.Any((), help="The parts of `sbp`. Setting them keeps the rest of the tree.")
    columns = traitlets.Any((), help="Every column that may be a part. The rest fill the tray.")
    data = _TableTrait(help="The table that suggestions are made from.")
    response = traitlets.Unicode(None, allow_none=True, help="Guides a suggestion without a fit.")
    lookup = _TableTrait(help="A table of the parts' groups, for the hierarchy.")
    result = traitlets.Instance(Result, allow_none=True, help="The fit whose estimates are drawn.")
    spec = traitlets.Instance(Spec, allow_none=True, help="How to read `data` without a fit.")
    names = traitlets.Instance(Names, allow_none=True, help="By default, those of the fit or data.")
    stale = traitlets.Bool(False, help="Marks the estimates as out of date.").tag(sync=True)
    scheffe = traitlets.Bool(False, help="Draw Scheffé's intervals.").tag(sync=True)
    selected = traitlets.Unicode(None, allow_none=True, help="A `Balance.key`.").tag(sync=True)
    title = traitlets.Unicode("Partition").tag(sync=True)
    locked = traitlets.Enum(
        ["parts", "partition"], None, allow_none=True, help="What the page may not change."
    ).tag(sync=True)

    guidable = traitlets.Bool(True, help="Whether there can be one response to guide a suggestion.")

    # For an explorer's tabs.
    neighbours = traitlets.List(traitlets.List(), help="Other compositions' names and labels.").tag(
        sync=True
    )
    first_part = traitlets.Unicode(None, allow_none=True, help="It awaits a second.").tag(sync=True)
    offers_another = traitlets.Bool(False, help="Shows a button for `on_another`.").tag(sync=True)
    offers_finding = traitlets.Bool(False, help="Shows a suggestion for `on_find`.").tag(sync=True)
    on_find: Callable[[], None] | None = None
    on_another: Callable[[], None] | None = None
    on_preview: Callable[[SBP], dict[str, Any] | None] | None = None
    on_send: Callable[[list[str], str], None] | None = None

    _component = traitlets.Unicode("SBPBuilder").tag(sync=True)
    _tree = traitlets.Dict().tag(sync=True)
    _spare = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _estimates = traitlets.Any(None).tag(sync=True)
    _sources = traitlets.Dict().tag(sync=True)
    _can = traitlets.Any(None).tag(sync=True)
    # The order in which an unlabelled sign matrix is read, and what the last edit cost.
    _order = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _loss = traitlets.Unicode().tag(sync=True)
    _ready = False
    _held = False

    def __init__(
        self,
        parts: Iterable[object] | None = None,
        *,
        sbp: Any = None,
        data: Any = None,
        history: History | None = None,
        **traits: Any,
    ) -> None:
        result = traits.get("result")
        sbp = _first_partition(parts, sbp, result)
        if data is not None:
            data = as_table(data, sbp.parts if sbp else ())
            require_columns(data, sbp.parts if sbp else (), "part")
            if "columns" not in traits:
                response = result.spec.response if result else traits.get("response")
                others = (name for name in data if name != response)
                traits["columns"] = [c for c in others if column_kind(data, c) == "number"]
        self._lineage = Lineage()
        # Parts taken out stay in the tray, even if no list of columns names them.
        self._taken_out: dict[str, None] = {}
        self._places = Places()
        self._lost_names: dict[str, Balance] = {}
        self._alone = history is None
        if self._alone:
            traits.setdefault("layout", {"max_width": "720px"})
        super().__init__(sbp=sbp, data=data, **traits)
        self._history = history or History(sbp, lambda earlier: self.set_trait("sbp", earlier))
        self._ready = True
        self._draw()

    @property
    def _used(self) -> tuple[str, ...]:
        return self.sbp.parts if self.sbp else ()

    @property
    def _names_in_force(self) -> Names:
        return self.names or (self.result.names if self.result else Names.of(self.data))

    @contextmanager
    def hold_sync(self) -> Iterator[None]:
        """Draw once, at the end, however many traits are set within."""
        with super().hold_sync():
            was_held, self._held = self._held, True
            try:
                yield
            finally:
                self._held = was_held
                self._draw()

    @traitlets.validate("sbp")
    def _as_partition(self, proposal: Any) -> SBP | None:
        value = proposal.value
        sbp = value if value is None or isinstance(value, SBP) else SBP(value)
        if sbp is not None and self._alone:  # an explorer shows the refusal in its panel
            check_size(0, len(sbp.parts))
        return sbp

    @traitlets.validate("columns", "parts")
    def _as_names(self, proposal: Any) -> tuple[str, ...]:
        names = [proposal.value] if isinstance(proposal.value, str) else proposal.value
        names = tuple(dict.fromkeys(map(str, names)))
        return part_names(names) if names and proposal.trait.name == "parts" else names

    @traitlets.validate("data")
    def _as_table(self, proposal: Any) -> Any:
        data = proposal.value
        return data if data is None or is_table(data) else as_table(data)

    @traitlets.observe("sbp")
    def _follow_partition(self, change: Any) -> None:
        before, after = change.old, change.new
        if not self._ready:
            return
        self._places.note(before.parts if before else ())
        if self._alone:
            self._history.record(after)
            self._taken_out.update(dict.fromkeys(before.parts if before else ()))
        if before and any(balance.key == self.selected for balance in before.balances):
            heir = self._lineage.heir(after, str(self.selected)) if after else None
            self.selected = heir.key if heir else None
        self._draw()

    # Observers of all traits run last, so whatever is linked to `sbp` hears of an edit first.
    @traitlets.observe(traitlets.All)
    def _match_parts(self, change: Any) -> None:
        if change.name == "sbp":
            self.parts = self._used
        elif change.name == "parts" and set(change.new) != set(self._used):
            self.sbp = with_parts(self.sbp, change.new) if change.new else None

    @traitlets.observe("sbp", "spec")
    def _forget_loss(self, _change: object) -> None:
        self._loss = ""

    @traitlets.observe(
        "columns", "data", "response", "lookup", "result", "spec", "names", "stale", "scheffe"
    )
    def _draw(self, _change: object = None) -> None:
        if self._held or not self._ready:
            return
        used = set(self._used)
        with super().hold_sync():
            self._tree = drawing.tree(self.sbp, self._lineage, self._names_in_force)
            self._order = list(self._used)
            self._spare = [name for name in self._candidates() if name not in used]
            self._estimates = drawing.estimates(self.sbp, self.result, self.scheffe)
            self._sources = self._at_hand(self.lookup).offer() | {"guidable": self.guidable}
            if self._alone:
                self._can = {"undo": self._history.can_undo, "redo": self._history.can_redo}

    def _candidates(self) -> dict[str, None]:
        return dict.fromkeys(self.columns) | self._taken_out

    def _at_hand(self, lookup: Any) -> Sources:
        result = self.result
        if self.stale or (result and set(result.parts) != set(self._used)):
            result = None
        spec = self.spec or (self.result.spec if self.result else None)
        response = self.response or (spec.response if spec else None)
        return Sources(result, self.data, response, lookup, spec)


def _first_partition(parts: Iterable[object] | None, sbp: Any, result: Result | None) -> SBP | None:
    if isinstance(parts, SBP):
        parts, sbp = None, parts
    if sbp is None:
        return SBP.default(parts) if parts is not None else result.sbp if result else None
    sbp = sbp if isinstance(sbp, SBP) else SBP(sbp)
    if parts is None:
        return sbp
    names = part_names(parts)
    sbp.contrasts(names)  # refuses other parts, naming them
    return in_order(sbp, names)
