"""An explorer's work, on screen and earlier. Whatever takes work off the screen lands it here."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakMethod

from ...data.given import as_table
from ...data.origin import Reading, origin_of
from ...errors import CodaError
from ...export.files import PathLike, write_whole
from ...scheduling import after_reply
from ..failures import refuse_idle_arguments
from ..holdout.holdout import Holdout
from ..holdout.ledger import HoldoutRecord
from ..kinds import Kind, ModelResult, ModelSpec
from ..search import Search
from ..step import Step
from .call import Call
from .cells import Cell, CellRun, Seat, cell_called
from .document import Document
from .file import StateFile, naming
from .fingerprints import checksum, glimpse, rows_fingerprint
from .snapshot import Snapshot
from .work import AnswerSheet, Cause, Work, latest


class _Analysis(Protocol):
    """What a journal needs of the `AnalysisState` that holds it."""

    @property
    def kind(self) -> Kind: ...

    @property
    def spec(self) -> ModelSpec: ...

    @property
    def data(self) -> Any: ...

    @property
    def whole_table(self) -> Any: ...

    @property
    def holdout(self) -> Holdout: ...

    @property
    def search(self) -> Search | None: ...

    @property
    def pins(self) -> Mapping[str, ModelResult]: ...

    def amended(self, spec: ModelSpec, changes: Mapping[str, Any]) -> ModelSpec: ...

    def load(self, data: Any, spec: ModelSpec) -> None: ...

    def begin(self, data: Any, step: Step) -> None: ...

    def take(self, step: Step) -> None: ...

    def update(self) -> None: ...

    def fit_of(self, spec: ModelSpec) -> ModelResult: ...

    def set_pins(self, pins: Mapping[str, Any]) -> None: ...

    def approve_work(self, work: Work) -> None: ...


class Journal:
    """Records every change with the notebook's `cell`, and in the state `file` if there is one.

    `error` says why the file could not be written, and `notice` what could not be restored.
    `on_news` is called when these or the offers change, and `on_record` with every record.
    """

    def __init__(self, analysis: _Analysis, path: PathLike | None, run: CellRun | None) -> None:
        self._analysis = analysis
        self.file = None if path is None else StateFile(path)
        self.cell_id, self._run = run or CellRun(None, None)
        self.cell = cell_called(self.cell_id) if run else Cell()
        self.on_news: Callable[[], None] = lambda: None
        self.on_record: Callable[[], None] = lambda: None
        self.sheet = AnswerSheet()
        self.colour: str | None = None
        self.earlier: tuple[Work, ...] = ()
        self.error: CodaError | None = None
        self.notice: str | None = None
        self._seat: Seat | None = None
        self._saved: Work | None = None  # the file's work, until there is a table for it
        self.saved_reading: Reading | None = None
        self._inherited: list[Work] = []
        self._forget_table()

    def _forget_table(self) -> None:
        # Both read many cells of a large table, and are asked for after every change.
        self._checksum = cache(lambda name: checksum(self._analysis.whole_table[name]))
        self._fingerprint = lru_cache(8)(
            lambda *where: rows_fingerprint(self._analysis.whole_table, *where)
        )

    def _snapshot(self, spec: ModelSpec) -> Snapshot:
        return Snapshot.of(spec, self._analysis.whole_table, self._fingerprint)

    def open(self, data: Any, spec: ModelSpec, given: Iterable[str]) -> None:
        """Show what the call says, with the file's work on top, and offer what the cell left."""
        self._call = Call(spec, given, self._analysis.amended)
        if self.file is not None:
            with self.file.reading("open") as content:
                if content:
                    saved = self.parse(content)
                    self._saved, self.earlier = saved.work, saved.earlier
                    self.saved_reading = saved.reading
                    self.colour = self.colour or saved.colour
                    self._analysis.holdout.resume(saved.holdout)
        self._file_had_work = self._saved is not None
        self._analysis.load(data, spec)
        if self.file is not None and self._saved is None:
            self.file.write(self.document().text())
        now = self.work()
        self._seat = Seat(
            self._left_behind(now), glimpse(self._analysis.whole_table, now.analysis.columns)
        )
        self._seat.filed, self._seat.inherit = self.file is not None, WeakMethod(self._inherit)
        self.cell.join(self._seat, self._run)

    def work(self) -> Work:
        """What is on screen."""
        analysis = self._analysis
        # Refitted on this table, a pin of another would give other numbers.
        pins = {name: x for name, x in analysis.pins.items() if x.fitter.table is analysis.data}
        return Work(
            self._snapshot(analysis.spec),
            {name: self._snapshot(pin.spec) for name, pin in pins.items()},
            self.sheet,
            analysis.search and analysis.search.copy(),
            self._call.as_json,
            analysis.kind.mates.remembered(),
        )

    def document(self) -> Document:
        """What saving would write now."""
        work = self.work()
        checksums = {name: self._checksum(name) for name in work.analysis.columns}
        origin = (
            None if self._analysis.whole_table is None else origin_of(self._analysis.whole_table)
        )
        reading = origin.reading if origin else None
        opened_by, holdout = self._analysis.kind.opened_by, self._analysis.holdout.record()
        return Document(opened_by, work, self.earlier, checksums, reading, holdout, self.colour)

    def parse(self, content: str | bytes) -> Document:
        """A saved file's content, if it is one for this explorer."""
        saved = Document.parse(content, self._analysis.kind.opened_by)
        self._analysis.approve_work(saved.work)
        return saved

    # Work leaves the screen.

    def _set_aside(self, *works: Work) -> None:
        self.earlier = latest([*works, *self.earlier])

    def _offered_if_edited(self, work: Work, cause: Cause) -> Work:
        edited = work.analysis.spec != self._call.spec or work.pins or work.sheet.tries
        return replace(work, offered_after=cause if edited else None)

    def _left_behind(self, now: Work) -> Document:
        work = self._offered_if_edited(self._saved or now, "rerun")
        holdout = self._analysis.holdout.record()
        return Document(self._analysis.kind.opened_by, work, self.earlier, holdout=holdout)

    def _inherit(self, forerunners: list[Seat]) -> None:
        """Take over what earlier runs left, in place of what was taken over before."""
        self._learn_of_rows(seat.document.holdout for seat in forerunners)
        own = [work for work in self.earlier if work not in self._inherited]
        works: list[Work] = []
        for seat in forerunners:
            if self._may_follow(seat):
                last = seat.document.work
                works += [last] if last.offered_after else []
                works += seat.document.earlier
        self._inherited = [work for work in works if work not in own]
        if works or len(own) < len(self.earlier):
            self.earlier = latest([*works, *own])
            self.record()
            self.on_news()

    def _learn_of_rows(self, records: Iterable[HoldoutRecord | None]) -> None:
        """What was seen and confirmed counts whether or not the work is taken back."""
        holdout = self._analysis.holdout
        before = holdout.standing()
        holdout.learn(entry for record in records if record for entry in record.entries)
        if holdout.standing() != before:
            self._analysis.update()

    def _may_follow(self, seat: Seat) -> bool:
        """One file's work stays out of another. Without cells, only a new file takes any."""
        if self.file is not None and self.cell_id is None:
            return not (seat.filed or self._file_had_work)
        return not (seat.filed and self._file_had_work)

    def change_table(self, data: Any, step: Step) -> None:
        """Start on a table, from the file's work if that waits for one, and else from `step`."""
        analysis, saved, in_the_call = self._analysis, self._saved, self._seat is None
        stated = self._call.changes_since(saved) if saved else self._call.given
        if data is not None and (saved or in_the_call):
            data = as_table(data, (*(saved.analysis.columns if saved else ()), *step.spec.columns))
            if saved:
                try:
                    step = self._resume(saved, data)
                except CodaError:
                    if in_the_call:
                        raise
                    self._set_aside(replace(saved, offered_after="table"))
                    saved = None
                self._saved = None
            if in_the_call:
                refuse_idle_arguments(step.spec, data, stated)
        elif analysis.whole_table is not None:
            self._leave_table(step.spec)
        self._forget_table()
        analysis.begin(data, step)
        if saved and data is not None:
            self._pin(saved.pins)

    def _leave_table(self, following: ModelSpec) -> None:
        last = self.work()
        carried_over = following.replace(exclude=(), real_rows=())
        if carried_over != last.analysis.spec.replace(exclude=(), real_rows=()):
            last = self._offered_if_edited(last, "table")
        if last.pins or last.analysis.spec != following:
            self._set_aside(last)

    def _resume(self, saved: Work, table: Any) -> Step:
        call = self._call
        changed = call.changes_since(saved) or not saved.analysis.has_same_rows(table)
        with naming("open", self.file.path.name if self.file else ""):
            step = call.resume(saved, table)
        self.sheet = self.sheet.after(saved.sheet)
        self._analysis.kind.mates.recall(saved.pairs)
        if changed and step.counted().spec != saved.analysis.spec:
            self._set_aside(replace(saved, called_with=call.as_json, offered_after="call"))
        return step

    # Work comes back.

    def offers(self) -> Iterator[tuple[Work, Work]]:
        """Each work on offer that suits this table, with what taking it back would show."""
        for work in self.earlier:
            if work.offered_after and self._analysis.whole_table is not None:
                with suppress(CodaError):
                    self._analysis.approve_work(work)
                    step = self._call.beneath(work, self._analysis.whole_table)
                    shown = self._snapshot(step.spec)
                    yield work, replace(work, analysis=shown, search=step.search)

    def withdraw(self, works: Iterable[Work]) -> None:
        """Stop offering these. They stay among the earlier ones."""
        if ended := list(works):
            self.earlier = latest(
                replace(work, offered_after=None) if work in ended else work
                for work in self.earlier
            )

    def restore(self, work: Work, offer: Work | None = None) -> None:
        """Go over to other work on this table, as one step to undo. This ends its `offer`."""
        analysis, last = self._analysis, self.work()
        try:
            self._analysis.approve_work(work)
            work.analysis.require_rows(analysis.whole_table)
            step = self._call.step(work, analysis.whole_table, {})
        except CodaError as error:
            raise CodaError(f"That analysis does not suit this table. {error}") from error
        search = analysis.search.resuming(step.search) if analysis.search and step.search else None
        analysis.kind.mates.recall(work.pairs)
        analysis.take(Step(step.spec, search))
        self.notice = None
        self.withdraw([offer or work])
        self._set_aside(last)
        self.answer(self.sheet.after(work.sheet))
        self._pin(work.pins)
        self.on_news()

    def _pin(self, pins: Mapping[str, Snapshot]) -> None:
        """One that cannot be fitted again is kept among the earlier work."""
        analysis, fitted, faults = self._analysis, {}, []
        for name, pin in pins.items():
            try:
                fitted[name] = analysis.fit_of(pin.spec_for(analysis.whole_table))
            except CodaError as error:
                self._set_aside(Work(pin))
                faults.append(f"The pinned analysis '{name}' could not be fitted again. {error}")
        if fitted:
            analysis.set_pins(fitted)
        if faults:
            self.notice = " ".join(faults)
            self.on_news()

    def answer(self, sheet: AnswerSheet) -> None:
        """Go over to these answers."""
        changed, self.sheet = sheet != self.sheet, sheet
        if changed:
            self._analysis.update()  # they may end the wait for a prediction
        after_reply(self.record)

    def adopt(self, saved: Document) -> None:
        """Go over to a file's work, and take in its earlier work."""
        follow = bool(saved.holdout and saved.holdout.share)
        self._analysis.holdout.take_in(saved.holdout, follow=follow)
        self.restore(saved.work)
        self.earlier = latest([*self.earlier, *saved.earlier])
        after_reply(self.record)

    # Work is written down.

    def record(self) -> None:
        """Bring the cell and the file up to date."""
        if self._seat is None:
            return
        self.on_record()
        before, now = self.error, self.work()
        self.withdraw(work for work, shown in self.offers() if not shown.adds_to(now))
        if self.file is not None and self._saved is None:
            try:
                self.file.write(self.document().text())
                self.error = None
            except CodaError as error:
                self.error = error.with_traceback(None)
        self._seat.document = self._left_behind(now)
        self._seat.filed = self.file is not None and self.error is None
        self.cell.touch(self._seat)
        if str(before) != str(self.error):
            self.on_news()
            if self.error:
                warnings.warn(f"Changes are not being saved. {self.error}", stacklevel=1)

    def save(self, path: PathLike | None, overwrite: bool) -> Path:
        """Write to a file, keeping the work that it holds among the earlier."""
        if path is None:
            if self.file is None:
                raise CodaError("Say where to save: app.save('analysis.json').")
            path = self.file.path
        file, document = StateFile(path), self.document()
        if overwrite:
            write_whole(file.path, document.text())
        with file.reading("save to") as content:
            if content:
                found = self.parse(content)
                found.work.analysis.require_columns(self._analysis.whole_table, needed=())
                work = replace(document.work, sheet=self.sheet.after(found.work.sheet))
                others = [found.work] if found.work != work else []
                earlier = latest([*others, *self.earlier, *found.earlier])
                self._learn_of_rows([found.holdout])
                holdout = self._analysis.holdout.record()
                document = replace(document, work=work, earlier=earlier, holdout=holdout)
        file.write(document.text())
        if self.file is not None and file.path.resolve() == self.file.path.resolve():
            self.file, self.earlier, self.error = file, document.earlier, None
            self.answer(document.work.sheet)
            self.on_news()
        return file.path

    def reload(self) -> None:
        """Take over the work that the state file holds now."""
        if self.file is None:
            raise CodaError("There is no file to load: open the explorer with state=.")
        file = StateFile(self.file.path)
        with file.reading("open") as content:
            saved = self.parse(content)
            saved.work.analysis.spec_for(self._analysis.whole_table)
        self.file = file
        self.adopt(saved)

    def close(self) -> None:
        """Record nothing more. What the cell has stays there for its next run."""
        self._seat = None

    def awaited_columns(self) -> tuple[str, ...]:
        """The columns of the table for which some work is waiting."""
        waiting = [self._saved] if self._saved else [w for w in self.earlier if w.offered_after]
        return waiting[0].analysis.columns if waiting else ()
