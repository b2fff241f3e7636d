"""Traits whose values live in a widget's `AnalysisState`."""

from typing import Any, Protocol

import traitlets

from ..api.result import Result
from ..errors import CodaError
from ..state.analysis import AnalysisState
from ..state.kinds import ModelSpec, ResultT, SpecT
from ..state.pins import checked_pins, next_name
from ..state.status import Status

# Those that are no argument of the specification, in the order in which observers hear of them.
_OF_STATUS = ("holdout", "scheffe", "spec", "error", "stale", "result", "pins", "pinned")
_COMPARED_BY_IDENTITY = ("data", "result", "pins", "pinned")


class _Holder(Protocol):
    analysis: AnalysisState

    def load(self, data: Any, spec: ModelSpec) -> None: ...


def _read(status: Status[SpecT, ResultT], name: str) -> Any:
    return getattr(status if name == "data" or name in _OF_STATUS else status.spec, name)


class StateTrait(traitlets.TraitType):
    def get(self, obj: _Holder, cls: type | None = None) -> Any:  # type: ignore[override]
        return _read(obj.analysis.now, str(self.name))

    def set(self, obj: _Holder, value: Any) -> None:  # type: ignore[override]
        analysis = obj.analysis
        # Under a list of tried parts `scheffe` is True already, yet saying so is news.
        if value is self.get(obj) and self.name != "scheffe":
            return
        if self.name == "data":
            obj.load(value, analysis.spec)
        elif self.name == "spec":
            analysis.go_over_to(value)
        elif self.name == "pins":
            analysis.set_pins(checked_pins(value))
        elif self.name != "pinned":
            analysis.update(**{str(self.name): value})
        elif isinstance(value, Result | None):
            analysis.set_pins({} if value is None else {next_name({}): value})
        else:
            raise CodaError(f"pinned must be a Result or None, not {value!r:.60}.")


def notify(
    widget: traitlets.HasTraits,
    analysis: AnalysisState[SpecT, ResultT],
    before: Status[SpecT, ResultT],
) -> None:
    """Tell the observers of each trait that has changed."""
    for name in ("data", *vars(before.spec), *_OF_STATUS):
        # An observer may have changed the state again: tell the later ones the latest.
        old, new = _read(before, name), _read(analysis.now, name)
        if old is not new and (name in _COMPARED_BY_IDENTITY or old != new):
            change = traitlets.Bunch(name=name, old=old, new=new, owner=widget, type="change")
            widget.notify_change(change)
