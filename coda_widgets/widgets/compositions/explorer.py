"""A builder and a total selector for each composition, beside the fit that they describe."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any
from uuid import uuid4

from ...api.compositions import CompositionsResult
from ...errors import CodaError
from ...models.compositions.pairing import scalar_obstacle
from ...models.compositions.spec import CompositionsSpec
from ...spec import CompositionSpec
from ...state.kinds import CompositionsKind
from ...state.regrouping import members_after_move
from .. import blocks
from ..analysis_widget import AnalysisWidget
from ..blocks import Blocks, Bound
from ..builder import SBPBuilder
from ..composition_tabs import CompositionTabs, Editor, edit_menu, possible_parts
from ..context import CompositionsContext
from ..total_selector import TotalSelector
from ..views.model_line import model_line
from ..views.opening import corrected_file, start_compositions, upload_question
from ..views.zeros import zero_pattern
from . import controls
from .views import MENUS, VIEWS

_SCALAR_HINT = (
    "In the scalar model, a partition changes no coefficient: the response's shows which "
    "balances are fitted well. The matrix model has a coefficient for each pair of balances."
)
_RESPONSE_TOTALS = {
    "geometric": "Also explains size, giving every part the same weight.",
    "sum": "Also explains the sum of the parts, which must share a unit.",
    "subset": "Also explains the size of these parts.",
    "none": "Explains the shares alone. A total would leave their coefficients as they are.",
}


class CompositionsExplorer(AnalysisWidget[CompositionsSpec, CompositionsResult]):
    """Every argument of `fit_compositions` is a trait: set one and the page follows.

    `result` is the current fit, or None with the reason in `error`. `editing` is the predictor
    whose `builder` and `total_selector` are in view, or None for the response.
    """

    _spec_type = CompositionsSpec
    views, menus, banners = VIEWS, MENUS, (upload_question,)
    fallbacks = (start_compositions, controls.offer_groups, zero_pattern, corrected_file)
    _tabs: CompositionTabs

    def __init__(
        self, data: Any = None, response: Any = None, predictors: Any = None, **arguments: Any
    ) -> None:
        arguments |= {} if response is None else {"response": response}
        arguments |= {} if predictors is None else {"predictors": predictors}
        self._tabs = CompositionTabs(self)
        super().__init__(CompositionsKind(), data, arguments, _group=uuid4().hex)

    def _called_for(self, arguments: Mapping[str, Any]) -> CompositionsSpec:
        spec = CompositionsSpec().replace(**arguments)
        needs_matrix = "model" not in arguments and scalar_obstacle(spec) and spec.response
        return spec.replace(model="matrix") if needs_matrix else spec

    @property
    def tab_labels(self) -> dict[str, str]:
        return {name: name or "Response" for name in self.spec.compositions}

    def new_editor(self, name: str) -> Editor:
        builder = SBPBuilder(history=self.history, guidable=False, _group=self._group)
        hints = {} if name else _RESPONSE_TOTALS
        return Editor(name, builder, TotalSelector(compact=True, hints=hints, _group=self._group))

    def fill_editor(self, editor: Editor, composition: CompositionSpec) -> None:
        editor.builder.data = self.data
        editor.builder.columns = possible_parts(self.spec, composition, self.column_kinds())
        selector, result = editor.total_selector, self.drawn_result()
        selector.sizeless = None
        if result is None or (fitted := result.compositions.get(editor.name)) is None:
            return
        if set(fitted.parts) == set(composition.parts) and (fitted.closed or fitted.nearly_closed):
            selector.sizeless = fitted.sizeless
        if composition.total == "auto" and not self.stale:
            selector.automatic = result.totals[editor.name].kind

    def edit_composition(self, editor: Editor, setting: str, value: Any) -> None:
        changes = self.spec.for_composition(editor.name, {setting: value})
        if setting == "sbp" and value and set(value.parts) != set(editor.total_selector.parts):
            changes |= self._with_members({editor.name: value.parts})
        self.update(**changes)

    def set_members(self, name: str | None, parts: tuple[str, ...]) -> None:
        """Give a predictor, or with None the response, these parts. The others keep their pairs."""
        self.update(**self._with_members({name or "": parts}))

    def move_parts(self, parts: Sequence[str], source: str, target: str) -> None:
        """Move parts from one composition to another, as one step to undo."""
        members = members_after_move(self.spec.compositions, parts, source, target)
        self.update(**self._with_members(members))

    def _with_members(self, members: Mapping[str, tuple[str, ...]]) -> dict[str, Any]:
        """A part that comes back gets its mate again, and its place in a subset total."""
        spec = self.spec
        changes = self.analysis.kind.mates.changes(spec, members)
        for editor in self._tabs:
            if spec.model == "matrix" and len(members) == 1 and editor.name in members:
                subset = editor.total_selector.subset_among(members[editor.name])
                changes |= spec.for_composition(editor.name, {"total": subset}) if subset else {}
        return changes

    def _rename(self, old: str, new: str) -> None:
        spec = self.spec
        if not new or (new != old and new in (*spec.predictors, *spec.covariates)):
            raise CodaError("A predictor needs a name that no other predictor or covariate has.")
        changes = {}
        for setting in ("predictors", "sbps", "totals", "size"):
            if isinstance(values := getattr(spec, setting), Mapping):
                changes[setting] = {new if name == old else name: x for name, x in values.items()}
        self.update(**changes)

    def is_complete(self) -> bool:
        return super().is_complete() and bool(self.spec.predictors or self.spec.covariates)

    def toolbar(self, ui: CompositionsContext) -> Blocks:
        return [] if self.data is None else controls.toolbar(ui)

    def subtitle(self, ui: CompositionsContext) -> Blocks:
        return model_line(ui)

    def sidebar(self, ui: CompositionsContext) -> Blocks:
        if self.data is None:
            return []
        name, spec = self.edited, self.spec
        composition = spec.compositions[name]
        parts = Bound(composition.parts, partial(self.set_members, name))
        rest = {other: each for other, each in spec.predictors.items() if other != name}
        edit = edit_menu(name, partial(self._rename, name), partial(self.update, predictors=rest))
        is_matrix = spec.model == "matrix"
        return [
            self._tabs.bar(edit if name else None),
            blocks.multi_select("Parts", parts, ui.names.choices(self.builder.columns)),
            blocks.widget(self.builder),
            blocks.widget(self.total_selector) if is_matrix else blocks.text(_SCALAR_HINT, "muted"),
        ]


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
