"""The state of an analysis: a table, a frozen specification, and what fitting them gave."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic

import pandas as pd

from ..api.result import Result
from ..data.columns import column_kind
from ..data.given import as_table
from ..errors import CodaError, Remedy
from ..export.files import PathLike
from ..models.idle import without_idle
from ..scheduling import STATE_LOCK, after_reply
from ..spec import Spec
from .failures import refuse_idle_arguments, unexpected
from .history import History
from .holdout.confirming import Confirming
from .holdout.holdout import Holdout
from .holdout.ledger import Ledger
from .holdout.split import checked_share
from .kinds import Kind, ModelSpec, ResultT, SpecT
from .progress import Progress
from .saving.cells import CellRun
from .saving.copied_call import require_expected
from .saving.journal import Journal
from .saving.snapshot import Snapshot
from .saving.work import Work
from .search import Search
from .status import Status
from .step import Step
from .supervisor import Supervisor

# The arguments by which a user says whether they explored.
_DECLARATIONS = frozenset({"explored", "scheffe"})


class AnalysisState(Generic[SpecT, ResultT]):
    """Keeps a specification fitted to a table, and a `journal` of the work. Begin with `open`.

    With a `path`, that file follows every change. With a `run`, the work that earlier runs of the
    notebook's cell left is offered back. `expect` describes the first table's rows. A `ledger`
    knows which rows other analyses have shown.
    """

    def __init__(
        self,
        kind: Kind[SpecT, ResultT],
        path: PathLike | None = None,
        run: CellRun | None = None,
        expect: str | None = None,
        ledger: Ledger | None = None,
    ) -> None:
        self.kind, self._expect = kind, expect
        self.now: Status[SpecT, ResultT] = Status(kind.spec_type())
        self.history = History(Step(self.spec), self._go_to)
        self.supervisor: Supervisor | None = None
        self.progress = Progress()
        self.holdout = Holdout(ledger or Ledger())
        self.confirming = Confirming(self.holdout, self.progress)
        self.journal = Journal(self, path, run)
        self._subscribers: list[Callable[[Status[SpecT, ResultT]], object]] = []
        self._column_kinds: dict[str, str] | None = None

    @property
    def spec(self) -> SpecT:
        return self.now.spec

    @property
    def data(self) -> pd.DataFrame | None:
        """The table that may be shown: rows that are set aside are empty."""
        return self.now.data

    @property
    def whole_table(self) -> pd.DataFrame | None:
        """With every row, to tell it from other tables. Nothing is to be shown of it."""
        return self.holdout.table

    @property
    def search(self) -> Search | None:
        """The parts tried so far on this table, where the analysis counts them."""
        return self.now.search

    @property
    def pins(self) -> Mapping[str, ResultT]:
        return self.now.pins

    def column_kinds(self) -> dict[str, str]:
        """Whether each column of the table is a "number", a "category" or "other"."""
        if (table := self.data) is None:
            return {}
        if self._column_kinds is None:
            self._column_kinds = {name: column_kind(table, name) for name in table.columns}
        return self._column_kinds

    def subscribe(self, callback: Callable[[Status[SpecT, ResultT]], object]) -> None:
        """After every change, `callback` gets the status that `now` has replaced."""
        self._subscribers.append(callback)

    def amended(self, spec: ModelSpec, changes: Mapping[str, Any]) -> SpecT:
        """`spec` with these changes, and any others that they entail."""
        return self.kind.amended(self._own(spec), changes)

    def _own(self, spec: object) -> SpecT:
        if not isinstance(spec, self.kind.spec_type):
            raise CodaError(f"spec must be a {self.kind.spec_type.__name__}, not {spec!r:.60}.")
        return spec

    # Tables.

    def open(self, data: Any, spec: SpecT, given: Iterable[str] = ()) -> None:
        """Start from the `spec` of a call that named the arguments `given`, and any saved work."""
        with STATE_LOCK:
            self.journal.open(data, spec, given)

    def load(self, data: Any, spec: ModelSpec | None = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        with STATE_LOCK:
            data = self.whole_table if data is self.data else data
            if "holdout" in arguments:
                self.holdout.choose(self._share(arguments.pop("holdout")))
            if spec and (spec.exclude or spec.real_rows) and self.data is not None:
                data = None if data is None else as_table(data, spec.columns)
                arguments = self._moved_rows(spec, data, arguments) | arguments
            spec = self.amended(spec or self.kind.spec_type(), arguments)
            if self._expect is not None and data is not None:
                data = as_table(data, spec.columns)
                require_expected(data, spec.columns, self._expect)
                self._expect = None
            self.journal.change_table(data, Step(spec, self._first_search(spec, arguments)))

    def _moved_rows(
        self, spec: ModelSpec, table: pd.DataFrame | None, stated: Collection[str]
    ) -> dict[str, Any]:
        moved = Snapshot.of(self.spec, self.whole_table).moved_rows(table)
        carried = [name for name in moved if getattr(spec, name) == getattr(self.spec, name)]
        if "exclude" in carried and "exclude" not in stated:
            raise CodaError(
                "Rows are excluded by position, and the new table has other values there. "
                "Set app.exclude = [] first."
            )
        return dict.fromkeys(carried, ())

    def _first_search(self, spec: ModelSpec, stated: Collection[str]) -> Search | None:
        before: ModelSpec = self.spec
        if not (isinstance(spec, Spec) and isinstance(before, Spec)):
            return None
        carried_over = spec.explored == before.explored and "explored" not in stated
        return Search(self.search.declared if self.search and carried_over else spec.explored)

    def begin(self, data: Any, step: Step) -> None:
        """The journal's part of `load`: fit the first step on a table, with nothing to undo."""
        fitter = None
        if data is not None:
            fitter = self.kind.fitter(as_table(data, step.spec.columns), self.progress)
        self.holdout.open(None if fitter is None else fitter.table)
        step = step.counted()
        self.history.reset(step)
        self._fit(Status(self._own(step.spec), step.search, fitter, pins=self.pins))

    # Changes.

    def update(self, **changes: Any) -> None:
        """Change several arguments at once, with one fit and one step to undo.

        `holdout` is no part of that step: to take it back would show the rows set aside.
        """
        with STATE_LOCK:
            moves_rows, share = "holdout" in changes, changes.pop("holdout", None)
            spec = self.amended(self.spec, changes)
            self._refuse_newly_idle(spec, changes)
            if moves_rows:
                self.holdout.choose(self._share(share), spec if isinstance(spec, Spec) else None)
            declares = not _DECLARATIONS.isdisjoint(changes)
            if spec != self.spec or not changes or declares or moves_rows:
                self.take(Step(self.spec, self.search).followed_by(spec, declares))

    def _refuse_newly_idle(self, spec: SpecT, stated: Collection[str]) -> None:
        for name in stated:
            try:
                refuse_idle_arguments(spec, self.data, [name])
            except CodaError:
                # An entry that an earlier edit left idle is sent again with the rest of its dict.
                if getattr(without_idle(self.spec, self.data), name) == getattr(self.spec, name):
                    raise

    def go_over_to(self, spec: ModelSpec) -> None:
        """Change the whole specification, as one step to undo."""
        with STATE_LOCK:
            self.take(Step(self.spec, self.search).followed_by(self.amended(spec, {}), False))

    def take(self, step: Step) -> None:
        """Fit this step, which undo can take back."""
        if self.supervisor:
            self.supervisor.approve(self.spec, step.spec)
        step = step.counted()
        if step.spec != self.spec:
            self.history.record(step)
        self._go_to(step)

    @contextmanager
    def imagining(self, **changes: Any) -> Iterator[None]:
        """Within this, `now` has these changes. Nobody is told, and nothing is kept."""
        with STATE_LOCK:
            real, spec = self.now, self.amended(self.spec, changes)
            if self.supervisor:
                self.supervisor.approve(self.spec, spec)
            self.now = self._fitted(replace(real, spec=spec))
            try:
                yield
            finally:
                self.now = real

    def undo(self) -> None:
        """Go back to the analysis before the last change."""
        with STATE_LOCK:
            self.history.undo()

    def redo(self) -> None:
        """Take back an undo."""
        with STATE_LOCK:
            self.history.redo()

    def set_pins(self, pins: Mapping[str, ResultT]) -> None:
        """Keep these results to compare with, in place of any others."""
        with STATE_LOCK:
            self._commit(replace(self.now, pins=MappingProxyType(dict(pins))))

    def fit_of(self, spec: ModelSpec) -> ResultT:
        """Another analysis of this table."""
        if self.now.fitter is None:
            raise CodaError("There are no data yet.")
        return self.now.fitter.fit(self._own(spec))

    def _go_to(self, step: Step) -> None:
        with STATE_LOCK:
            step = step.counted()
            self.history.amend(step)
            spec = self._own(step.spec)
            # Without a response there is no model, and so no fit to show as out of date.
            last = None if spec.response is None else self.now.last_result
            status = replace(self.now, result=None, failure=None, last_result=last)
            self._fit(replace(status, spec=spec, search=step.search))

    def _fit(self, status: Status[SpecT, ResultT]) -> None:
        """Whatever the fit does, the user's choices are kept."""
        with self.progress:
            try:
                status = replace(status, holdout=self.holdout.share)
                status = self._on_rows_to_show(status)
                status = self._fitted(status)
            except CodaError as error:
                # A traceback would keep the failed fit's arrays alive.
                error.__context__ = error.__cause__ = None
                status = replace(status, failure=error.with_traceback(None))
            except KeyboardInterrupt:
                failure = CodaError("The fit was interrupted.", [Remedy("Fit again", {})])
                self._commit(replace(status, failure=failure))
                raise
            except Exception as error:
                status = replace(status, failure=unexpected(error, "fit the model"))
            self._commit(status)

    def _on_rows_to_show(self, status: Status[SpecT, ResultT]) -> Status[SpecT, ResultT]:
        """No fit outlasts a change of those rows."""
        if status.fitter is None or not isinstance(status.spec, Spec):
            return status
        if (table := self.holdout.exploring(status.spec)) is status.data:
            return status
        fitter, pins = self.kind.fitter(table, self.progress), {}
        for name, pin in status.pins.items():
            with suppress(CodaError):
                is_own = pin.fitter is status.fitter
                pins[name] = fitter.fit(self._own(pin.spec)) if is_own else pin
        status = replace(status, fitter=fitter, last_result=None, pins=MappingProxyType(pins))
        return replace(status, standing=self.holdout.standing())

    def _fitted(self, status: Status[SpecT, ResultT]) -> Status[SpecT, ResultT]:
        if self.supervisor and (withheld := self.supervisor.reason_to_withhold()):
            raise withheld
        if status.fitter is None:
            raise CodaError("There are no data yet.")
        if status.scheffe:  # a search needs no fit
            self.note_look(status.spec)
        result = status.fitter.fit(status.spec)
        self.note_look(status.spec)
        if status.search is not None and isinstance(status.spec, Spec):
            status.search.note(status.spec.response, status.spec.all_parts)
        return replace(status, result=result, last_result=result)

    def _commit(self, status: Status[SpecT, ResultT]) -> None:
        before, self.now = self.now, status
        if status.fitter is not before.fitter:
            self._column_kinds = None
        try:
            for callback in self._subscribers:
                callback(before)
        finally:
            after_reply(self.journal.record)

    # Rows set aside.

    def call_for_holdout(self, share: Any) -> None:
        """Before `open`, if the call names `holdout=`."""
        self.holdout.call_for(self._share(share))

    def _share(self, share: Any) -> float | None:
        if not isinstance(self.spec, Spec):
            raise CodaError("holdout= is for cw.explore, where the response is one column.")
        return checked_share(share)

    def note_look(self, spec: ModelSpec) -> None:
        """The rows of `data` have been shown against this analysis's response."""
        if isinstance(spec, Spec) and spec.response and spec.all_parts:
            self.holdout.note_look(spec)

    def confirm(self) -> Result:
        """Fit the analysis to the rows set aside, and record that this was done."""
        with STATE_LOCK:
            if self.holdout.share is None:
                advice = "Open the explorer with holdout=0.3, before exploring."
                raise CodaError("No rows are set aside.", in_python=advice)
            if not isinstance(explored := self.now.result, Result):
                raise CodaError(f"There is no fitted analysis to confirm. {self.now.error}")
            with self.progress:
                self.confirming.confirm(explored)
            self.update()  # so that its notes tell of this
            confirmed = self.confirmation()
            assert confirmed is not None
            return confirmed

    def confirmation(self) -> Result | None:
        """The fit to the rows set aside, if the present analysis has been confirmed on them."""
        explored = self.now.result
        with STATE_LOCK, self.progress:
            return self.confirming.shown(explored) if isinstance(explored, Result) else None

    # Files.

    def approve_work(self, work: Work) -> None:
        """Refuse saved work that this analysis in particular cannot use."""
        if self.supervisor:
            self.supervisor.approve_work(work)

    def save(self, path: PathLike | None = None, *, overwrite: bool = False) -> Path:
        """Write the analysis, without its data, to `path` or else to the file that it follows."""
        with STATE_LOCK:
            return self.journal.save(path, overwrite)

    def close(self) -> None:
        """Let go of the table and the fits."""
        self.journal.close()
        self._subscribers.clear()
        self.holdout.open(None)
        self.confirming = Confirming(self.holdout, self.progress)
        self.now = Status(self.spec)
        self.history.reset(Step(self.spec))
