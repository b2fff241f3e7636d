"""What outlasts the kernel: the last results and call in the notebook, and a draft in the tab."""

import os
from contextlib import suppress
from typing import Any, Protocol

from ...errors import CodaError
from ...export.escaping import python_literal
from ...interpret.summary import Summary
from ...state.analysis import AnalysisState
from ...state.saving.copied_call import copied_call
from .notebook import Debounced, LastResults, notebook_names, variable_holding, variable_id


class _Explorer(Protocol):
    data_code: str

    @property
    def model_id(self) -> str: ...

    def set_trait(self, name: str, value: Any) -> None: ...

    def reopening_call(self) -> str | None: ...


class Keeper:
    """Follows the journal, and once changes pause brings the notebook and the tab up to date."""

    def __init__(self, app: _Explorer, analysis: AnalysisState) -> None:
        self._app, self._analysis = app, analysis
        self._results = LastResults(app.model_id)
        self._is_shown = False
        self._data_id: int | None = None
        self._publishing = Debounced(self._publish)
        self.flush = self._publishing.flush
        analysis.journal.on_record = self._publishing.request
        if cell := analysis.journal.cell_id:
            app.set_trait("_tab_keys", [f"coda_widgets:{name}:{cell}" for name in notebook_names()])

    def note_source(self, data: Any) -> None:
        """Remember how the user would write the data: their path, their variable, or `data`."""
        self._data_id = id(data)
        if isinstance(data, str | os.PathLike):
            self._app.data_code = python_literal(os.fspath(data))
        else:
            self._app.data_code = variable_holding(data) or "data"

    def call(self) -> str:
        analysis, code = self._analysis, self._app.data_code
        is_unnamed = code.isidentifier() and variable_id(code) != self._data_id
        table, holdout = analysis.whole_table, analysis.holdout.share
        return copied_call(analysis.kind, analysis.spec, table, code, is_unnamed, holdout)

    def recall(self, draft: dict[str, Any]) -> None:
        """The browser tab remembers a cell's work when the kernel does not."""
        with suppress(CodaError):  # a newer release may have left it
            self._analysis.journal.cell.recall(draft)

    def summary(self) -> Summary:
        now = self._analysis.now
        if now.result is None:
            return Summary.of("No results", [str(now.error)])
        return now.result.summary()

    def show_results(self) -> None:
        """Add the output that stands in for the explorer once its kernel is gone."""
        shown = self._results.show(self.summary(), self._app.reopening_call())
        self._app.set_trait("_last_results", shown)
        self._is_shown = True

    def _publish(self) -> None:
        app, journal = self._app, self._analysis.journal
        if self._is_shown:
            app.set_trait(
                "_last_results", self._results.update(self.summary(), app.reopening_call())
            )
        if journal.cell_id:
            app.set_trait("_draft", journal.cell.draft())
