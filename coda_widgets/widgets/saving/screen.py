"""What an explorer offers its user and its page for keeping work. Its `Journal` does the rest."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import traitlets
from IPython.display import display

from ...data.given import as_table
from ...errors import CodaError
from ...export.files import PathLike
from ...interpret.summary import Summary
from ...models.idle import without_idle
from ...page.base import STATE_LOCK, after_reply, intent
from ...state.saving.copied_call import call_text, data_expression, expectation, require_expected
from ...state.saving.journal import Journal
from ...state.saving.snapshot import Snapshot
from ...state.saving.work import Work
from ..analysis import Step
from ..blocks import Blocks
from ..context import Context
from ..screen import Screen
from . import controls
from .notebook import Debounced, LastResults, notebook_names, variable_id


class SavingScreen(Screen):
    """With `state=`, the file follows every change. Constructors end with `_start`, not `load`."""

    opened_by: ClassVar[str]
    # Arguments that a call states even at their defaults, because the explorer chooses otherwise.
    always_stated: ClassVar[tuple[str, ...]] = ()

    # For js/src/blocks/keeping.tsx.
    _last_results = traitlets.Dict().tag(sync=True)
    _tab_keys = traitlets.List[str]().tag(sync=True)
    _draft = traitlets.Dict().tag(sync=True)

    def __init__(self, state: PathLike | None = None, expect: Any = None, **traits: Any) -> None:
        self.banners = [*self.banners, controls.banners]
        self.journal = Journal(self, state)
        self._expect = expect
        self._publishing = Debounced(self._publish)
        super().__init__(**traits)
        self._results = LastResults(self.model_id)
        if cell := self.journal.cell_id:
            self._tab_keys = [f"coda_widgets:{name}:{cell}" for name in notebook_names()]

    @property
    def state(self) -> Path | None:
        """The file that is kept saved, if there is one."""
        return self.journal.file.path if self.journal.file else None

    @property
    def save_error(self) -> CodaError | None:
        """Why changes are not reaching the `state` file."""
        return self.journal.error

    def save(self, path: PathLike | None = None, *, overwrite: bool = False) -> Path:
        """Write the analysis, without its data, as JSON that `state=` restores.

        `path` is by default the `state` file. An analysis of the same table that the file holds is
        kept among its earlier ones. Any other content is refused, unless `overwrite` is set.
        """
        if path is None and self.state is None:
            raise CodaError("Say where to save: app.save('analysis.json').")
        with STATE_LOCK:
            return self.journal.save(path or self.state or "", overwrite)

    def reload(self) -> None:
        """Take over the analysis that the `state` file holds now."""
        with STATE_LOCK:
            self.journal.reload()

    def call(self) -> str:
        """The code that opens this analysis again."""
        spec, code = without_idle(self.spec, self.data), self.data_code
        stated = {*spec.arguments(), *self.always_stated}
        arguments = {name: value for name, value in vars(spec).items() if name in stated}
        unnamed = code.isidentifier() and variable_id(code) != self._data_id
        columns = Snapshot.of(spec, self.data).columns
        if columns and (unnamed or spec.exclude or spec.real_rows):
            arguments["expect"] = expectation(self.data, columns)
        return call_text(self.opened_by, code, arguments)

    def load(self, data: Any, spec: Any = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        with STATE_LOCK:
            table = data
            if spec and (spec.exclude or spec.real_rows) and self.data is not None:
                table = None if data is None else as_table(data, spec.columns)
                arguments = self._moved_rows(spec, table, arguments) | arguments
            super().load(table, spec, **arguments)
            self.data_code, self._data_id = data_expression(data), id(data)

    def _moved_rows(self, spec: Any, table: Any, stated: Iterable[str]) -> dict[str, Any]:
        moved = Snapshot.of(self.spec, self.data).moved_rows(table)
        carried = [name for name in moved if getattr(spec, name) == getattr(self.spec, name)]
        if "exclude" in carried and "exclude" not in stated:
            raise CodaError(
                "Rows are excluded by position, and the new table has other values there. "
                "Set app.exclude = [] first."
            )
        return dict.fromkeys(carried, ())

    def _start(self, data: Any, spec: Any, given: Iterable[str]) -> None:
        with STATE_LOCK:
            self.journal.open(data, spec, given)
        followed = [name for name in ("data", "spec", "pinned") if self.has_trait(name)]
        self.observe(lambda change: after_reply(self._note_change), followed)

    def _begin(self, data: Any, step: Step) -> None:
        if self._expect is not None and data is not None:
            data = as_table(data, step.spec.columns)
            require_expected(data, step.spec.columns, self._expect)
            self._expect = None
        self.journal.change_table(data, step)

    def _show_table(self, data: Any, step: Step) -> None:
        super()._begin(data, step)

    def _take(self, step: Step) -> None:
        declared = self.search and self.search.declared
        super()._take(step)
        if self.search and self.search.declared != declared:
            after_reply(self._note_change)  # `spec` may not show it

    def _require_own(self, work: Work) -> None:
        """Refuse work that this explorer in particular cannot use."""

    def _pairs(self) -> Mapping[str, str | None]:
        """The parts that have been in a composition, each with the one it was paired with."""
        return {}

    def _recall_pairs(self, pairs: Mapping[str, str | None]) -> None:
        """Take over the `_pairs` of work that comes back."""

    def _download_name(self) -> str:
        response = self.response if isinstance(self.response, str) else "compositions"
        return f"{response} analysis"

    def _note_change(self) -> None:
        if self.comm is not None:
            self._publishing.request()
            self.journal.record()

    @intent
    def _recall(self, draft: dict[str, Any]) -> None:
        """The browser tab remembers a cell's work when the kernel does not."""
        with suppress(CodaError):  # a newer release may have left it
            self.journal.cell.recall(draft)

    def _tools(self, ui: Context) -> Blocks:
        return controls.tools(ui)

    def _ipython_display_(self) -> None:
        formats, metadata = self._repr_mimebundle_() or ({}, {})
        formats["text/plain"] = "The interactive explorer needs a running notebook."
        display(formats, metadata=metadata, raw=True)
        self._last_results = self._results.show(self._summary(), self._reopening_call())

    def _reopening_call(self) -> str | None:
        return None if self.data is None else self.call()

    def _summary(self) -> Summary:
        if self.result is None:
            return Summary.of("No results", [str(self.error)])
        return self.result.summary()

    def _publish(self) -> None:
        if self._last_results:
            self._last_results = self._results.update(self._summary(), self._reopening_call())
        if self._tab_keys:
            self._draft = self.journal.cell.draft()

    def close(self) -> None:
        """Remove the widget from the page, and let go of its table and fits."""
        if self.comm is not None:
            self._publishing.flush()
        super().close()
