"""A builder and a total selector for each composition, beside the fit that they describe."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import uuid4

import traitlets

from ...api.compositions import CompositionsFitter
from ...data.given import as_table
from ...errors import CodaError
from ...geometry.edits import in_order
from ...models.compositions.pairing import scalar_obstacle
from ...models.compositions.spec import CompositionsSpec
from ...state.mates import Mates
from ...state.progress import Progress
from ..blocks import Blocks
from ..builder import SBPBuilder
from ..context import Context
from ..saving import SavingScreen
from ..total_selector import TotalSelector
from ..views.opening import corrected_file, start_compositions, upload_question
from ..views.zeros import zero_pattern
from . import controls
from .views import MENUS, VIEWS

_SETTINGS = {"view", "editing", "layout", "state", "expect"}
_MATRIX_ONLY = {"covariates", "totals", "response_total"}
_RESPONSE_TOTALS = {
    "geometric": "Also explains size, giving every part the same weight.",
    "sum": "Also explains the sum of the parts, which must share a unit.",
    "subset": "Also explains the size of these parts.",
    "none": "Explains the shares alone. A total would leave their coefficients as they are.",
}


class CompositionsExplorer(SavingScreen, spec=CompositionsSpec):
    """Every argument of `fit_compositions` is a trait: set one and the page follows.

    `result` is the current fit, or None with the reason in `error`. `editing` is the predictor
    whose `builder` and `total_selector` are in view, or None for the response.
    """

    views, menus, banners = VIEWS, MENUS, (upload_question,)
    fallbacks = (start_compositions, controls.offer_groups, zero_pattern, corrected_file)
    opened_by, always_stated = "explore_compositions", ("model",)

    editing = traitlets.Unicode(None, allow_none=True)

    def __init__(
        self, data: Any = None, response: Any = None, predictors: Any = None, **arguments: Any
    ) -> None:
        traits = {name: arguments.pop(name) for name in _SETTINGS & arguments.keys()}
        arguments |= {} if response is None else {"response": response}
        arguments |= {} if predictors is None else {"predictors": predictors}
        spec = CompositionsSpec().replace(**arguments)
        if "model" not in arguments and scalar_obstacle(spec) and spec.response:
            spec = spec.replace(model="matrix")
        # One pair for each composition, so that a late gesture still reaches the one it was for.
        self._editors: dict[str | None, tuple[SBPBuilder, TotalSelector]] = {}
        self._updating_editors = False
        self._mates = Mates()
        super().__init__(_group=uuid4().hex, **traits)
        self.observe(lambda change: self._show(), "editing")
        try:
            self._start(data, spec, arguments)
        except BaseException:
            self.close()
            raise

    @property
    def edited(self) -> str | None:
        """`editing`, or None while there is no such predictor."""
        return self.editing if self.editing in self.predictors else None

    @property
    def builder(self) -> SBPBuilder:
        """The builder in view."""
        return self._editors[self.edited][0]

    @property
    def total_selector(self) -> TotalSelector:
        """The total selector of the composition in view."""
        return self._editors[self.edited][1]

    def _new_fitter(
        self, data: Any, spec: CompositionsSpec, progress: Progress
    ) -> CompositionsFitter:
        return CompositionsFitter(as_table(data, spec.columns), progress)

    def _changed(self, spec: CompositionsSpec, changes: Mapping[str, Any]) -> CompositionsSpec:
        new = spec.amend(**changes)
        # A partition with other parts brings them, as one dragged from the tray does.
        brought: dict[str | None, Any] = {}
        if "sbp" in changes and "response" not in changes:
            brought[None] = new.sbp
        if "sbps" in changes and "predictors" not in changes:
            brought.update(new.sbps.items())
        members = {
            name: sbp.parts
            for name, sbp in brought.items()
            if sbp and set(sbp.parts) != set(new.side(name).parts)
        }
        if members:
            new = new.amend(**self._with_members(new, members))
        if "model" not in changes and any(getattr(new, x) for x in _MATRIX_ONLY & changes.keys()):
            new = new.replace(model="matrix")
        return new

    def set_members(self, name: str | None, parts: tuple[str, ...]) -> None:
        """Give a predictor, or with None the response, these parts. The others keep their pairs."""
        self.update(**self._with_members(self.spec, {name: parts}))

    def _with_members(
        self, spec: CompositionsSpec, members: Mapping[str | None, tuple[str, ...]]
    ) -> dict[str, Any]:
        changes = self._mates.changes(spec, members)
        for name in members.keys() & self._editors.keys() if spec.model == "matrix" else ():
            subset = self._editors[name][1].subset_among(members[name])
            if subset and spec.side(name).total == self.spec.side(name).total:
                totals = {**changes.get("totals", spec.totals), name: subset}
                changes |= {"response_total": subset} if name is None else {"totals": totals}
        return changes

    def _pairs(self) -> Mapping[str, str | None]:
        return self._mates.remembered()

    def _recall_pairs(self, pairs: Mapping[str, str | None]) -> None:
        self._mates.recall(pairs)

    def is_complete(self) -> bool:
        compositions = (self.response, *self.predictors.values())
        chosen = all(len(parts) > 1 for parts in compositions)
        return self.data is not None and chosen and bool(self.predictors or self.covariates)

    def _toolbar(self, ui: Context) -> Blocks:
        return [] if self.data is None else controls.toolbar(ui)

    def _sidebar(self, ui: Context) -> Blocks:
        return [] if self.data is None else controls.sidebar(ui)

    def _show(self) -> None:
        if self.comm is None:
            return
        was_updating, self._updating_editors = self._updating_editors, True
        try:
            self._update_editors()
        finally:
            self._updating_editors = was_updating
        super()._show()
        for name in self._editors.keys() - {None, *self.predictors}:
            for widget in self._editors.pop(name):
                widget.close()

    def _update_editors(self) -> None:
        name = self.edited
        if name not in self._editors:
            builder = SBPBuilder(history=self.history, guidable=False, _group=self._group)
            hints = _RESPONSE_TOTALS if name is None else {}
            selector = TotalSelector(compact=True, hints=hints, _group=self._group)
            builder.observe(partial(self._follow_editor, name), ["sbp", "selected"])
            selector.observe(partial(self._follow_editor, name), "total")
            self._editors[name] = builder, selector
        for name, (builder, selector) in self._editors.items():
            if name is not None and name not in self.predictors:
                continue
            side = self.spec.side(name)
            with builder.hold_sync():
                builder.data = self.data
                builder.columns = controls.possible_parts(self, name)
                try:
                    builder.sbp = in_order(side.partition(), side.parts)
                except CodaError:  # the panel says what is wrong with the parts
                    builder.sbp = None
                builder.selected = self.selected
            selector.parts = side.parts
            with suppress(CodaError):
                selector.total = side.total
            selector.sizeless = self._why_no_total(name)
            if side.total == "auto" and self.result:
                selector.automatic = self.result.totals[name or ""].kind

    def _why_no_total(self, name: str | None) -> str | None:
        """Whether the composition, as last fitted, is shares of a whole."""
        result = self._state.last_result
        if result is None or (name is not None and name not in result.compositions):
            return None
        composition = result.compositions[name or ""]
        is_current = set(composition.parts) == set(self.spec.side(name).parts)
        are_shares = composition.closed or composition.nearly_closed
        return composition.sizeless if is_current and are_shares else None

    def _follow_editor(self, name: str | None, change: Any) -> None:
        if self._updating_editors:
            return
        if change.name == "selected":
            self.selected = change.new
        elif name is None:
            self.update(**{"sbp" if change.name == "sbp" else "response_total": change.new})
        else:
            setting = f"{change.name}s"
            self.update(**{setting: {**getattr(self, setting), name: change.new}})

    def close(self) -> None:
        """Remove the explorer from the page, and let go of its table and fits."""
        super().close()
        for editors in self._editors.values():
            for widget in editors:
                widget.close()


def explore_compositions(
    data: Any = None, response: Any = None, predictors: Any = None, **arguments: Any
) -> CompositionsExplorer:
    """Explain the shares of one composition by others, and see the fit follow every change.

    It takes the arguments of `fit_compositions`; whatever is missing can be chosen on screen. The
    model is the scalar one where that applies, and else the matrix model. `state` is the path of a
    file that restores the analysis, and then keeps every change.

    >>> regions = cw.datasets.info("regions")
    >>> app = cw.explore_compositions(cw.datasets.load("regions"), **regions.suggested_compositions)
    >>> app.model = "matrix"
    """
    return CompositionsExplorer(data, response, predictors, **arguments)
