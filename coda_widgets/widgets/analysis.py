"""The state of an analysis: a table, a frozen specification, and what fitting them gave."""

import dataclasses
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import traitlets

from ..errors import CodaError, Remedy
from ..models.idle import refuse_idle, without_idle
from ..page.base import STATE_LOCK
from ..page.block_widget import BlockWidget
from ..spec import Specification
from ..state.history import History
from ..state.progress import Progress
from ..state.search import Search

# The arguments by which a user says whether they explored.
_DECLARATIONS = frozenset({"explored", "scheffe"})


@dataclass(frozen=True)
class Step:
    """What undo returns to. `search` is None for an analysis that has no `explored`."""

    spec: Any
    search: Search | None = None

    def counted(self) -> "Step":
        """This step, allowing for every part that has been tried by now."""
        return Step(self.search.counted_in(self.spec), self.search) if self.search else self


@dataclass(frozen=True, eq=False)
class _State:
    """Replaced as a whole, so that an observer of one trait finds all the others up to date."""

    spec: Any
    search: Search | None = None
    fitter: Any = None
    result: Any = None
    failure: CodaError | None = None
    last_result: Any = None

    def read(self, name: str) -> Any:
        if name == "data":
            return self.fitter and self.fitter.table
        if name == "error":
            return self.failure and str(self.failure)
        if name == "scheffe":
            return bool(getattr(self.spec, "explored", False))
        if name == "stale":
            return self.result is None and self.last_result is not None
        return getattr(self if name in ("spec", "result") else self.spec, name)


class StateTrait(traitlets.TraitType[Any, Any]):
    """A trait whose value lives in the widget's `_State`."""

    def get(self, obj: Any, cls: Any = None) -> Any:
        return obj._state.read(self.name)

    def set(self, obj: Any, value: Any) -> None:
        # Under a list of tried parts `scheffe` is True already, yet saying so is news.
        if value is self.get(obj) and self.name != "scheffe":
            return
        if self.name == "data":
            obj.load(value, obj.spec)
        elif self.name == "spec":
            obj._apply(value)
        else:
            obj.update(**{str(self.name): value})


def unexpected(error: Exception, doing: str) -> CodaError:
    """A fault of ours as something to show. The warning is for logs and tests."""
    message = f"Could not {doing} ({type(error).__name__}: {error})."
    warnings.warn(message, RuntimeWarning, stacklevel=2)
    return CodaError(message)


def refuse_idle_arguments(spec: Any, table: Any, stated: Collection[str]) -> None:
    """As a fit would, except that detection limits may wait for a replacement to be chosen."""
    if "detection_limits" in stated:
        spec = spec.replace(zeros="censored")
    refuse_idle(spec, table, stated)


class Analysis(BlockWidget):
    """Keeps a specification fitted. `class Mine(Analysis, spec=MySpec)` gets a trait per field.

    `result` is None when there is no fit: `error` then says why, and `stale` whether the page still
    shows an earlier one. `selected` is the key of the selected balance.
    """

    data = StateTrait()
    spec = StateTrait()
    result = StateTrait(read_only=True)
    error = StateTrait(read_only=True)
    stale = StateTrait(read_only=True)
    selected = traitlets.Unicode(None, allow_none=True)
    _progress = traitlets.Unicode().tag(sync=True)

    _spec_type: ClassVar[type[Specification]]

    def __init_subclass__(cls, spec: type[Specification] | None = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if spec is not None:
            cls._spec_type = spec
            for field in dataclasses.fields(spec):
                trait = StateTrait()
                trait.class_init(cls, field.name)
                setattr(cls, field.name, trait)

    def __init__(self, **traits: Any) -> None:
        """Subclasses make their child widgets next, and end by calling `load`."""
        self._state = _State(self._spec_type())
        self._reporter = Progress(self._show_progress)
        self.history = History(Step(self._state.spec), self._go_to)
        super().__init__(**traits)

    def _new_fitter(self, data: Any, spec: Any, progress: Progress) -> Any:
        """An object with `.table` and `.fit(spec)`."""
        raise NotImplementedError

    def _changed(self, spec: Any, changes: Mapping[str, Any]) -> Any:
        """`spec` with these changes, and any others that they entail."""
        return spec.replace(**changes)

    def _first_search(self, spec: Any, stated: Collection[str]) -> Search | None:
        """The search with which a table starts. `stated` names the arguments that were given."""
        return None

    def _show(self) -> None:
        """Bring the page, and any child widgets, up to date."""
        self.redraw()

    @property
    def failure(self) -> CodaError | None:
        """The exception behind `error`, with its remedies."""
        return self._state.failure

    @property
    def search(self) -> Search | None:
        """The parts tried so far on this table, where the analysis counts them."""
        return self._state.search

    def update(self, **changes: Any) -> None:
        """Change several arguments at once, with one fit and one step to undo."""
        with STATE_LOCK:
            spec = self._changed(self.spec, changes)
            self._refuse_newly_idle(spec, changes)
            if spec != self.spec or not changes or changes.keys() & _DECLARATIONS:
                self._apply(spec, changes)

    def _refuse_newly_idle(self, spec: Any, stated: Collection[str]) -> None:
        for name in stated:
            try:
                refuse_idle_arguments(spec, self.data, [name])
            except CodaError:
                # An entry that an earlier edit left idle is sent again with the rest of its dict.
                if getattr(without_idle(self.spec, self.data), name) == getattr(self.spec, name):
                    raise

    def load(self, data: Any, spec: Any = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        with STATE_LOCK:
            spec = self._changed(spec or self._spec_type(), arguments)
            self._begin(data, Step(spec, self._first_search(spec, arguments)))

    def _begin(self, data: Any, step: Step) -> None:
        fitter = None if data is None else self._new_fitter(data, step.spec, self._reporter)
        step = step.counted()
        self.history.reset(step)
        self._fit(_State(step.spec, step.search, fitter))

    def undo(self) -> None:
        """Go back to the analysis before the last change."""
        with STATE_LOCK:
            self.history.undo()

    def redo(self) -> None:
        """Take back an undo."""
        with STATE_LOCK:
            self.history.redo()

    def _apply(self, spec: Any, stated: Collection[str] = ()) -> None:
        if not isinstance(spec, self._spec_type):
            raise CodaError(f"spec must be a {self._spec_type.__name__}, not {spec!r:.60}.")
        with STATE_LOCK:
            spec = self._changed(spec, {})
            search = self.search
            if search is not None:
                search = search.following(self.spec, spec)
                if _DECLARATIONS.intersection(stated):
                    search = search.declaring(spec)
            self._take(Step(spec, search))

    def _take(self, step: Step) -> None:
        step = step.counted()
        if step.spec != self.spec:
            self.history.record(step)
        self._go_to(step)

    def _go_to(self, step: Step) -> None:
        with STATE_LOCK:
            step = step.counted()
            self.history.amend(step)
            fitter, last_result = self._state.fitter, self._state.last_result
            self._fit(_State(step.spec, step.search, fitter, last_result=last_result))

    def _fit(self, state: _State) -> None:
        """Whatever the fit does, the user's choices are kept."""
        with self._reporter:
            try:
                if state.fitter is None:
                    raise CodaError("There are no data yet.")
                result = state.fitter.fit(state.spec)
                state = dataclasses.replace(state, result=result, last_result=result)
                if state.search is not None:
                    state.search.note(state.spec.response, state.spec.all_parts)
            except CodaError as error:
                # A traceback would keep the failed fit's arrays alive.
                error.__context__ = error.__cause__ = None
                state = dataclasses.replace(state, failure=error.with_traceback(None))
            except KeyboardInterrupt:
                failure = CodaError("The fit was interrupted.", [Remedy("Fit again", {})])
                self._commit(dataclasses.replace(state, failure=failure))
                raise
            except Exception as error:
                state = dataclasses.replace(state, failure=unexpected(error, "fit the model"))
            self._commit(state)

    def _commit(self, state: _State) -> None:
        before, self._state = self._state, state
        self._show()
        for name in ("data", *vars(state.spec), "scheffe", "spec", "error", "stale", "result"):
            # An observer may have changed the state again: tell the later ones the latest.
            old, new = before.read(name), self._state.read(name)
            if old is not new and (name in ("data", "result") or old != new):
                change = traitlets.Bunch(name=name, old=old, new=new, owner=self, type="change")
                self.notify_change(change)

    def _show_progress(self, text: str) -> None:
        self._progress = text
        if self._holding_sync:  # an intent holds back changes until it is done
            self.send_state("_progress")

    def __del__(self) -> None:
        if self.comm is not None:  # a constructor that refused its arguments made nothing to close
            self.close()

    def close(self) -> None:
        """Remove the widget from the page, and let go of its table and fits."""
        super().close()
        self._state = _State(self._state.spec)
        self.history.reset(Step(self._state.spec))
