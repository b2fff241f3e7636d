"""An analysis that is saved to a file, and restored from one."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from ...data.tables import as_table
from ...errors import CodaError
from ...export.files import PathLike, write_whole
from ..base import STATE_LOCK, after_reply
from ..screen import Screen
from .document import Document, plain
from .file import StateFile, naming
from .snapshot import Snapshot, differences


class Stored(Screen):
    """With `state=`, the file follows every change. `save_error` says why it could not.

    Constructors end with `_start`, and not `load`. `notice` is a sentence about what opening
    changed, with the analysis to go back to, if there is one.
    """

    opened_by: ClassVar[str]

    def __init__(self, state: PathLike | None = None, **traits: Any) -> None:
        self._file = None if state is None else StateFile(state)
        self._given: dict[str, Any] = {}
        self._document = Document(self.opened_by, Snapshot(self._spec_type()))
        self._described: tuple[Any, Any] = (None, None)  # the table and the pinned result
        self._started = False
        self.save_error: CodaError | None = None
        self.notice: tuple[str, Snapshot | None] | None = None
        super().__init__(**traits)

    @property
    def state(self) -> Path | None:
        """The file that is kept saved, if there is one."""
        return self._file.path if self._file else None

    def save(self, path: PathLike | None = None, *, overwrite: bool = False) -> Path:
        """Write the analysis, without its data, as JSON that `state=` restores.

        `path` is by default the `state` file. An analysis of the same table that the file holds is
        kept among its replaced ones. Any other content is refused, unless `overwrite` is set.
        """
        if path is None and self._file is None:
            raise CodaError("Say where to save: app.save('analysis.json').")
        with STATE_LOCK:
            file = StateFile(path or self.state or "")
            is_own = self.state is not None and file.path.resolve() == self.state.resolve()
            document = self.document
            if overwrite:
                write_whole(file.path, document.text())
            with file.reading("save to") as content:
                if content:
                    found = self.parse(content)
                    found.analysis.require_columns(self.data, needed=())
                    document = document.replacing(found)
            file.write(document.text())
            if is_own:
                self._file, self._document, self.save_error = file, document, None
                self.redraw()
            return file.path

    def load(self, data: Any, spec: Any = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        if self._started and spec is self.spec and spec.exclude and "exclude" not in arguments:
            data = None if data is None else as_table(data, spec.columns)
            if not self.document.analysis.has_same_rows(data):
                raise CodaError(
                    "Rows are excluded by position, and the new table has other values there. "
                    "Set app.exclude = [] first."
                )
        super().load(data, spec, **arguments)

    def _start(self, data: Any, spec: Any, given: Iterable[str]) -> None:
        self._given |= {name: getattr(spec, name) for name in given}
        self._document = replace(self._document, called_with=plain(self._given))
        saved = None
        if self._file is not None:
            with self._file.reading("open") as content:
                saved = self.parse(content) if content else None
        if saved is None:
            self.load(data, spec)
        else:
            self._resume(data, spec, saved)
        document = self.document
        if self._file is not None and document != saved:
            self._file.write(document.text())
        self._started = True
        followed = [name for name in ("data", "spec", "pinned") if self.has_trait(name)]
        self.observe(lambda change: after_reply(self._keep), followed)

    def _resume(self, data: Any, spec: Any, saved: Document) -> None:
        name = self.state.name if self.state else ""
        wanted = (*saved.analysis.columns, *spec.columns)
        table = None if data is None else as_table(data, wanted)
        with naming("open", name):
            analysis = self._reconcile(saved, table)
        called_with = {**saved.called_with, **self._document.called_with}
        self._document = replace(saved, called_with=called_with)
        if changed := differences(saved.analysis.spec, analysis.spec):
            self._document = self._document.keeping(saved.analysis)
            self.notice = f"This call changes the {changed} saved in '{name}'.", saved.analysis
        self.load(table, analysis.spec)
        self._restore_settings(analysis, saved.pinned)
        if self.notice:
            self.redraw()

    def _reconcile(self, saved: Document, table: Any) -> Snapshot:
        """The saved analysis, but for the arguments that have changed since it was saved."""
        analysis = saved.analysis
        changes = {
            name: value
            for name, value in self._given.items()
            if name not in saved.called_with or plain(value) != saved.called_with[name]
        }
        if "exclude" in self._given and not analysis.has_same_rows(table):
            changes["exclude"] = self._given["exclude"]
        spec = self._changed(analysis.spec, changes)
        analysis.require_columns(table, spec.columns)
        if "exclude" not in changes:
            analysis.require_rows(table)
        return Snapshot.of(spec, table)

    def restore(self, analysis: Snapshot, pinned: Snapshot | None = None) -> None:
        """Go over to a saved analysis of this table, as one step to undo."""
        with STATE_LOCK:
            try:
                analysis.require(self.data)
            except CodaError as error:
                raise CodaError(f"That analysis does not suit this table. {error}") from error
            self.notice = None
            self._document = self.document.keeping(self.document.analysis)
            self.spec = analysis.spec
            self._restore_settings(analysis, pinned)
            after_reply(self._keep)

    def _restore_settings(self, analysis: Snapshot, pinned: Snapshot | None) -> None:
        if pinned is not None and self.has_trait("pinned"):
            try:
                pinned.require(self.data)
                self.set_trait("pinned", self._state.fitter.fit(pinned.spec))
            except CodaError as error:
                self._document = self._document.keeping(pinned)
                self.notice = f"The pinned analysis could not be fitted again. {error}", None

    def parse(self, content: str | bytes) -> Document:
        """A saved file's content, if it is one for this kind of explorer."""
        saved = Document.parse(content, self.opened_by, self._spec_type())
        self._check(saved)
        return saved

    def _check(self, saved: Document) -> None:
        """Refuse content that this explorer in particular cannot use."""

    @property
    def document(self) -> Document:
        """What saving would write now."""
        document, (table, pinned) = self._document, self._described
        same_table = table is self.data
        analysis = Snapshot.of(self.spec, self.data, document.analysis if same_table else None)
        if self._started and not same_table and document.analysis.spec != self.spec:
            document = document.keeping(document.analysis)
        now = getattr(self, "pinned", None)
        if now is not None and now.fitter.table is not self.data:
            now = None  # refitted on this table, it would give other numbers
        if now is None or now is not pinned:
            document = replace(document, pinned=now and Snapshot.of(now.spec, now.fitter.table))
        self._described = self.data, now
        self._document = replace(document, analysis=analysis)
        return self._document

    def _keep(self) -> None:
        if self.comm is None:
            return
        document, before = self.document, self.save_error
        if self._file is None:
            return
        try:
            self._file.write(document.text())
            self.save_error = None
        except CodaError as error:
            self.save_error = error.with_traceback(None)
        if str(before) != str(self.save_error):
            self.redraw()
            if self.save_error:
                warnings.warn(f"Changes are not being saved. {self.save_error}", stacklevel=1)

    def reload(self) -> None:
        """Take over the analysis that the `state` file holds now."""
        if self._file is None:
            raise CodaError("There is no file to load: open the explorer with state=.")
        with STATE_LOCK:
            file = StateFile(self._file.path)
            with file.reading("open") as content:
                saved = self.parse(content)
                saved.analysis.require(self.data)
            self._file = file
            self.adopt(saved)

    def adopt(self, saved: Document) -> None:
        """Go over to a file's analysis, and take in its earlier ones and its answers."""
        answers = {**self._document.answers, **saved.answers}
        self._document = replace(self.document.keeping(*saved.replaced), answers=answers)
        self.restore(saved.analysis, saved.pinned)

    def close(self) -> None:
        """Remove the widget from the page, and let go of its table and fits."""
        super().close()
        self._described = (None, None)
