"""The builder, the total selector and the model panel on one screen."""

import math
from contextlib import suppress
from typing import Any
from uuid import uuid4

import traitlets

from ..api.result import Result
from ..errors import CodaError
from ..geometry.edits import in_order
from ..geometry.sbp import SBP
from ..spec import Spec
from . import blocks
from .blocks import Blocks
from .builder import SBPBuilder
from .context import Context
from .model_panel import ModelPanel
from .saving import SavingScreen
from .total_selector import TotalSelector

# Up to this many cells, fitting the totals that were not chosen costs nothing that a user notices.
_CELLS_TO_TRY_ALL_TOTALS = 50_000


class Explorer(ModelPanel, SavingScreen):
    """A `ModelPanel` beside its `builder` and `total_selector`. `explore` makes one."""

    opened_by = "explore"
    _settings = ModelPanel._settings | {"state", "expect"}

    def __init__(self, *args: Any, lookup: Any = None, **arguments: Any) -> None:
        self._lookup = lookup
        self._children: list[Any] = []
        self._updating_children = False
        super().__init__(*args, _group=uuid4().hex, **arguments)

    def _add_children(self) -> None:
        self.builder = SBPBuilder(history=self.history, lookup=self._lookup, _group=self._group)
        self.total_selector = TotalSelector(compact=True, _group=self._group)
        self._children += [self.builder, self.total_selector]
        for name in ("selected", "scheffe"):
            traitlets.link((self, name), (self.builder, name))
        self.builder.observe(self._follow_child, "sbp")
        self.total_selector.observe(self._follow_child, "total")

    def _follow_child(self, change: Any) -> None:
        if self._updating_children:
            return
        if change.name == "sbp" and change.new is None:
            self.parts = ()
        elif change.name == "sbp" and (subset := self._subset_among(change.new.parts)):
            self.update(sbp=change.new, total=subset)
        else:
            setattr(self, change.name, change.new)

    def _subset_among(self, parts: tuple[str, ...]) -> tuple[str, ...]:
        return self.total_selector.subset_among(parts) if isinstance(self.total, tuple) else ()

    def _sidebar(self, ui: Context) -> Blocks:
        return [] if self.data is None else map(blocks.widget, self._children)

    def _show(self) -> None:
        if self.comm is None:
            return
        was_updating, self._updating_children = self._updating_children, True
        try:
            self._update_builder()
            self._update_total_selector()
        finally:
            self._updating_children = was_updating
        super()._show()

    def _update_builder(self) -> None:
        spec, builder = self.spec, self.builder
        taken = {spec.response, *spec.covariates, spec.exposure, spec.trials, spec.size}
        taken |= {spec.cluster, spec.weights, spec.frequencies}
        taken |= set(spec.sources).difference(spec.parts)
        numeric = [name for name, kind in self.column_kinds().items() if kind == "number"]
        columns = dict.fromkeys([*numeric, *spec.merge])
        with builder.hold_sync():
            builder.data = self.data
            builder.columns = tuple(name for name in columns if name not in taken)
            builder.spec = spec
            builder.sbp = _as_listed(spec)
            builder.result = self._state.last_result
            builder.stale = self.stale

    def _update_total_selector(self) -> None:
        selector, result = self.total_selector, self.result
        selector.parts = self.parts
        with suppress(CodaError):  # the panel reports a total that does not exist
            selector.total = self.total
        composition = result and result.composition
        selector.sizeless = composition.sizeless if composition and composition.closed else None
        if result is None:
            selector.aic = {}
            return
        if self.total == "auto":
            selector.automatic = result.total.kind
        selector.aic = self._context("totals").cached("aic", result.nested, lambda: _aic(result))

    def close(self) -> None:
        """Remove the explorer from the page, and let go of its table and fits."""
        super().close()
        for child in self._children:
            child.close()
        if self._children:
            self.builder.result = self.builder.data = None


def _as_listed(spec: Spec) -> SBP | None:
    """The partition, with its parts in the order of the analysis's own."""
    if spec.sbp is None or sorted(spec.sbp.parts) != sorted(spec.parts):
        return spec.sbp
    return in_order(spec.sbp, spec.parts)


def _aic(result: Result) -> dict[str, float]:
    """The AIC under each kind of total, where it is known or quickly found."""
    models = result.nested.comparison
    aic: dict[str, float] = {result.total.kind: models[result.nested.main_name]["aic"]}
    aic["none"] = models["composition_only"]["aic"]
    if result.total.kind != "none":
        aic["geometric"] = models["classical"]["aic"]
    if result.n * len(result.parts) <= _CELLS_TO_TRY_ALL_TOTALS and not result.composition.sizeless:
        for kind in {"geometric", "sum"} - aic.keys():
            with suppress(CodaError):
                aic[kind] = result.refit(total=kind).nested.comparison["full"]["aic"]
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
