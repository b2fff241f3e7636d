"""The regression of a response on a composition, with its controls and charts."""

from collections.abc import Collection, Mapping
from typing import Any

import traitlets

from ..api.fitting import Fitter
from ..api.result import Result
from ..data.tables import as_table
from ..errors import CodaError
from ..estimators.families import FAMILIES
from ..geometry.edits import with_parts
from ..spec import Spec, column_names
from . import blocks
from .analysis import StateTrait
from .blocks import Blocks
from .brushing import Brushing
from .context import Context
from .progress import Progress
from .search import Search
from .views import BANNERS, FALLBACKS, MENUS, VIEWS


class ModelPanel(Brushing, spec=Spec):
    """Chooses the response, family and covariates, and shows the fitted model.

    It takes the arguments of `fit`, and each is a trait: set one and the page follows. `result` is
    the current `Result`, or None with the reason in `error`. `explored` comes to list every part
    that was tried, once some are taken out, and `scheffe` is whether it is set. `pinned` is a
    result to compare with.
    """

    views, menus, fallbacks, banners = VIEWS, MENUS, FALLBACKS, BANNERS
    # What the constructor takes besides the arguments of `fit`.
    _settings = frozenset({"view", "pinned", "layout", "_group"})

    scheffe = StateTrait()
    pinned = traitlets.Instance(Result, allow_none=True)

    def __init__(
        self, data: Any = None, parts: Any = None, response: Any = None, **arguments: Any
    ) -> None:
        traits = {name: arguments.pop(name) for name in self._settings & arguments.keys()}
        arguments |= {} if parts is None else {"parts": parts}
        arguments |= {} if response is None else {"response": response}
        spec = self._changed(Spec(), arguments)
        given = ["explored" if name == "scheffe" else name for name in arguments]
        super().__init__(**traits)
        self.observe(lambda change: self.redraw(), "pinned")
        try:
            self._add_children()
            self._start(data, spec, given)
        except BaseException:
            self.close()
            raise

    def _add_children(self) -> None:
        pass

    def _new_fitter(self, data: Any, spec: Spec, progress: Progress) -> Fitter:
        return Fitter(as_table(data, spec.columns), progress)

    def _first_search(self, spec: Spec, stated: Collection[str]) -> Search:
        carried_over = spec.explored == self.explored and "explored" not in stated
        return Search(self.search.declared if self.search and carried_over else spec.explored)

    def _changed(self, spec: Spec, changes: Mapping[str, Any]) -> Spec:
        if "scheffe" in changes:
            changes = _with_explored(spec, **changes)
        new = spec.replace(**changes) if changes else spec
        entailed: dict[str, Any] = {}
        if new.sbp is not None and "sbp" in changes:
            # Where the parts are the same they keep their order, and so the fit that is cached.
            if "parts" not in changes and set(new.sbp.parts) != set(new.parts):
                entailed["parts"] = new.sbp.parts
        elif new.sbp is None or "parts" in changes:
            parts = new.parts if column_names(changes.get("parts", new.parts)) else ()
            entailed = {"parts": parts, "sbp": with_parts(new.sbp, parts) if parts[1:] else None}
        parts = entailed.get("parts", new.parts)
        if isinstance(new.total, tuple) and "total" not in changes and parts != spec.parts:
            entailed["total"] = tuple(part for part in new.total if part in parts) or new.total
        if new.response != spec.response and spec.response is not None:
            entailed |= {name: None for name in ("levels", "event") if name not in changes}
        return new.replace(**entailed) if entailed else new

    def is_complete(self) -> bool:
        return self.data is not None and self.response is not None and len(self.parts) > 1

    def _toolbar(self, ui: Context) -> Blocks:
        if self.data is None:
            return []
        parts = set(self.parts)
        free = [c for c, kind in self.column_kinds().items() if kind != "other" and c not in parts]
        families = {name: family.label for name, family in FAMILIES.items()}
        chosen = self.result and self.family == "auto" and families[self.result.family]
        automatic = {"auto": f"{chosen} (auto)" if chosen else "Automatic"}
        covariates = [name for name in free if name != self.response]
        return [
            blocks.select("Response", ui.argument("response"), free),
            blocks.select("Family", ui.argument("family"), automatic | families),
            blocks.multi_select("Covariates", ui.argument("covariates"), covariates),
        ]

    def close(self) -> None:
        """Remove the panel from the page, and let go of its table and fits."""
        super().close()
        self.pinned = None


def _with_explored(spec: Spec, /, scheffe: Any, **changes: Any) -> dict[str, Any]:
    """`changes`, with `scheffe` said as `explored`."""
    if scheffe not in (True, False):
        raise CodaError(f"scheffe={scheffe!r:.60} is not valid: give True or False.")
    if not scheffe and changes.get("explored"):
        raise CodaError("scheffe=False contradicts explored=. Leave one of them out.")
    listed = changes.get("explored", spec.explored)
    return changes | {"explored": (listed or True) if scheffe else False}
