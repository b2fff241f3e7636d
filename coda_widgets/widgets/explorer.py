"""The builder, the total selector and the model panel on one screen."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any
from uuid import uuid4

import traitlets

from ..api.result import Result
from ..errors import CodaError
from ..spec import OF_EACH_COMPOSITION, CompositionSpec, Spec
from ..state import regrouping
from ..state.finder import Finder
from . import blocks
from .blocks import Block, Blocks
from .builder import SBPBuilder
from .composition_tabs import CompositionTabs, Editor, edit_menu, possible_parts
from .context import Context
from .model_panel import ModelPanel
from .total_selector import TotalSelector
from .views.finding import find_parts, offer_to_find

# Up to this many cells, fitting the totals that were not chosen costs nothing that a user notices.
_CELLS_TO_TRY_ALL_TOTALS = 50_000


class Explorer(ModelPanel):
    """A `ModelPanel` that keeps its work, beside a builder and a total for each composition."""

    keeps_work = True
    fallbacks = [offer_to_find, *ModelPanel.fallbacks]  # noqa: RUF012
    _settings = ModelPanel._settings | {"state", "expect"}
    _tabs: CompositionTabs

    def __init__(self, *args: Any, lookup: Any = None, **arguments: Any) -> None:
        self._lookup = lookup
        self._tabs = CompositionTabs(self)
        super().__init__(*args, _group=uuid4().hex, **arguments)

    @property
    def tab_labels(self) -> dict[str, str]:
        return {name: name for name in self.spec.parts} if self.spec.is_named else {}

    def new_editor(self, name: str) -> Editor:
        builder = SBPBuilder(history=self.history, lookup=self._lookup, _group=self._group)
        builder.on_another, builder.on_find = self.add_composition, self._open_finder
        return Editor(name, builder, TotalSelector(compact=True, _group=self._group))

    def edit_composition(self, editor: Editor, setting: str, value: Any) -> None:
        changes = {setting: value}
        if setting == "sbp" and value is None:
            changes = {"parts": ()}
        elif setting == "sbp" and isinstance(editor.total_selector.total, tuple):
            subset = editor.total_selector.subset_among(value.parts)
            changes |= {"total": subset} if subset else {}
        self.update(**self.spec.for_composition(editor.name, changes))

    def add_composition(self) -> None:
        """Add an empty composition, and open its tab."""
        self.update(**regrouping.with_another(self.spec))
        self.editing = list(self.spec.parts)[-1]

    def move_parts(self, parts: Sequence[str], source: str, target: str) -> None:
        """Move parts from one composition to another, as one step to undo."""
        members = regrouping.members_after_move(self.spec.compositions, parts, source, target)
        self.update(parts={**self.spec.parts, **members})

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self.analysis)

    def _open_finder(self) -> None:
        self._finder.open()
        self.redraw()

    @traitlets.observe("view")
    def _leave_finder(self, _change: object) -> None:
        self._finder.close()

    def in_place_of_results(self, ui: Context) -> Blocks:
        return find_parts(ui, self._finder)

    def sidebar(self, ui: Context) -> Blocks:
        if self.data is None:
            return []
        bar = self._tab_bar() if self.spec.is_named else None
        # Only a model has a total, and only its rows tell whether the parts are closed.
        total = None if self.spec.response is None else blocks.widget(self.total_selector)
        return [bar, blocks.widget(self.builder), total]

    def _tab_bar(self) -> Block:
        name = self.edited
        return self._tabs.bar(
            blocks.button("Add another composition", self.add_composition, icon="plus"),
            edit_menu(
                name,
                lambda new: self.update(**regrouping.renamed(self.spec, name, new)),
                lambda: self.update(**regrouping.without(self.spec, name)),
            ),
        )

    def fill_editor(self, editor: Editor, composition: CompositionSpec) -> None:
        spec, builder, selector = self.spec, editor.builder, editor.total_selector
        builder.data = self.data
        builder.columns = possible_parts(spec, composition, self.column_kinds())
        builder.spec = _alone(spec, composition)
        builder.result = result = self._result_of(editor.name)
        builder.stale, builder.scheffe = self.stale, self.scheffe
        builder.offers_another = not spec.is_named
        builder.offers_finding = self.analysis.supervisor is None
        if result is None or self.stale:
            selector.sizeless, selector.aic = None, {}
            if composition.total == "auto" and (total := self._finder.total_searched(editor.name)):
                selector.automatic = total.kind
            return
        selector.sizeless = result.composition.sizeless if result.composition.closed else None
        if composition.total == "auto":
            selector.automatic = result.total.kind
        if editor.name == self.edited:
            selector.aic = self._page.cached(
                f"AIC of {editor.name}", result.nested, lambda: _aic(result)
            )


def _alone(spec: Spec, composition: CompositionSpec) -> Spec:
    """The analysis with only this composition."""
    if not spec.is_named:
        return spec
    return spec.replace(**{name: getattr(composition, name) for name in OF_EACH_COMPOSITION})


def _aic(result: Result) -> dict[str, float]:
    """The AIC under each kind of total, where it is known or quickly found."""
    models = result.nested.comparison
    aic: dict[str, float] = {result.total.kind: models[result.nested.main_name]["aic"]}
    if len(result.partitions) == 1:
        known = {"none": "composition_only", "geometric": "classical"}
        aic = {kind: models[name]["aic"] for kind, name in known.items() if name in models} | aic
    is_small = result.n * len(result.spec.all_parts) <= _CELLS_TO_TRY_ALL_TOTALS
    if is_small and not result.composition.sizeless:
        for kind in {"geometric", "sum", "none"} - aic.keys():
            with suppress(CodaError):
                other = result.refit_composition(total=kind).nested
                aic[kind] = other.comparison[other.main_name]["aic"]
    if "geometric" in aic:
        aic["subset"] = aic["geometric"]
    return {kind: value for kind, value in aic.items() if not math.isnan(value)}


def explore(
    data: Any = None, parts: Any = None, response: Any = None, **arguments: Any
) -> Explorer:
    """Build a partition, pick a total, and see the model refitted at once.

    It takes the arguments of `fit`; whatever is missing can be chosen on screen. Each argument is a
    trait of the `Explorer`, whose `result` is the current fit. `lookup` is a table of the parts'
    groups, from which the builder can suggest a partition. `state` is the path of a file that
    restores the analysis, and then keeps every change.

    >>> data = cw.datasets.load("concrete")
    >>> app = cw.explore(data, ["binder", "water", "fine_aggregate"], "strength")
    >>> app.total = "sum"
    """
    return Explorer(data, parts, response, **arguments)
