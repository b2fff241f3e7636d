"""The regression of a response on a composition, with its controls and charts."""

from collections.abc import Collection, Mapping
from typing import Any

import traitlets

from ..api.fitting import Fitter
from ..api.result import Result
from ..data.given import as_table
from ..errors import CodaError
from ..estimators.families import FAMILIES
from ..spec import OF_EACH_COMPOSITION, Spec
from ..state.amending import amended
from ..state.progress import Progress
from ..state.search import Search
from ..text import did_you_mean
from . import blocks
from .analysis import StateTrait
from .blocks import Block, Blocks, Bound
from .brushing import Brushing
from .composition_tabs import composition_with
from .context import Context
from .views import BANNERS, FALLBACKS, MENUS, VIEWS
from .views.model_line import model_line


class ModelPanel(Brushing, spec=Spec):
    """Chooses the response, family and covariates, and shows the fitted model.

    It takes the arguments of `fit`, and each is a trait: set one and the page follows. `result` is
    the current `Result`, or None with the reason in `error`. `explored` comes to list every part
    that was tried, once some are taken out, and `scheffe` is whether it is set. `pinned` is a
    result to compare with, and `editing` the composition in view, where they have names.
    """

    views, menus, fallbacks, banners = VIEWS, MENUS, FALLBACKS, BANNERS
    # What the constructor takes besides the arguments of `fit`.
    _settings = frozenset({"view", "editing", "pinned", "layout", "_group"})

    scheffe = StateTrait()
    editing = traitlets.Unicode(None, allow_none=True)
    pinned = traitlets.Instance(Result, allow_none=True)

    def __init__(
        self, data: Any = None, parts: Any = None, response: Any = None, **arguments: Any
    ) -> None:
        traits = {name: arguments.pop(name) for name in self._settings & arguments.keys()}
        arguments |= {} if parts is None else {"parts": parts}
        arguments |= {} if response is None else {"response": response}
        spec = self._changed(Spec(), arguments)
        given = ["explored" if name == "scheffe" else name for name in arguments]
        self._focused_fit: Result | None = None
        self._focused: dict[str, Result] = {}
        super().__init__(**traits)
        self.observe(lambda change: self._show(), "editing")
        self.observe(self._open_selected, "selected")
        self.observe(lambda change: self.redraw(), "pinned")
        try:
            self._start(data, spec, given)
        except BaseException:
            self.close()
            raise

    def _new_fitter(self, data: Any, spec: Spec, progress: Progress) -> Fitter:
        return Fitter(as_table(data, spec.columns), progress)

    def _first_search(self, spec: Spec, stated: Collection[str]) -> Search:
        carried_over = spec.explored == self.explored and "explored" not in stated
        return Search(self.search.declared if self.search and carried_over else spec.explored)

    def _changed(self, spec: Spec, changes: Mapping[str, Any]) -> Spec:
        return amended(spec, changes)

    @traitlets.validate("editing")
    def _known_composition(self, proposal: Any) -> str | None:
        name, known = proposal.value, self.spec.compositions
        if name and self.data is not None and name not in known:
            raise CodaError(f"There is no composition '{name}'.{did_you_mean(name, known)}")
        return name

    @property
    def edited(self) -> str:
        """The name of the composition in view: `editing`, or else the first."""
        names = list(self.parts) if self.spec.is_named else [""]
        return self.editing if self.editing in names else names[0]

    def bound(self, name: str) -> Bound:
        if name not in OF_EACH_COMPOSITION:
            return super().bound(name)
        edited = self.edited
        return Bound(
            getattr(self.spec.compositions[edited], name),
            lambda value: self.update(**self.spec.for_composition(edited, {name: value})),
        )

    def _drawn_result(self) -> Result | None:
        return self._result_of(self.edited)

    def _result_of(self, name: str) -> Result | None:
        """The last fit, speaking of this composition, or else of the one most like it there."""
        result = self._state.last_result
        if result is None or len(result.partitions) == 1:
            return result
        if self._focused_fit is not result:
            self._focused_fit = result
            self._focused = {each: result.of(each) for each in result.partitions}
        if name in self._focused:
            return self._focused[name]
        parts = set(self.spec.compositions[name].parts)
        return max(self._focused.values(), key=lambda each: len(parts.intersection(each.parts)))

    def _open_selected(self, _change: object) -> None:
        if self.spec.is_named and (name := composition_with(self.spec.compositions, self.selected)):
            self.editing = name

    def _show(self) -> None:
        if self.editing != (self.edited or None):
            self.editing = self.edited or None
        super()._show()

    def is_complete(self) -> bool:
        chosen = all(len(each.parts) > 1 for each in self.spec.compositions.values())
        return self.data is not None and self.response is not None and chosen

    def _subtitle(self, ui: Context) -> Blocks:
        return model_line(ui)

    def _composition_choice(self) -> Block | None:
        if not self.spec.is_named:
            return None
        return blocks.select("Composition", self.bound("editing"), list(self.parts))

    def _toolbar(self, ui: Context) -> Blocks:
        if self.data is None:
            return []
        parts = set(self.spec.all_parts)
        free = [c for c, kind in self.column_kinds().items() if kind != "other" and c not in parts]
        families = {name: family.label for name, family in FAMILIES.items()}
        chosen = self.result and self.family == "auto" and families[self.result.family]
        automatic = {"auto": f"{chosen} (auto)" if chosen else "Automatic"}
        covariates = [name for name in free if name != self.response]
        return [
            blocks.select("Response", ui.argument("response"), free),
            blocks.select("Family", ui.argument("family"), automatic | families),
            blocks.multi_select("Covariates", ui.argument("covariates"), covariates),
            self._composition_choice(),
        ]

    def close(self) -> None:
        """Remove the panel from the page, and let go of its table and fits."""
        super().close()
        self.pinned = self._focused_fit = None
        self._focused = {}
