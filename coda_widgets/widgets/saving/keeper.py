"""What outlasts the kernel: the last results and call in the notebook, and a draft in the tab."""

import os
from contextlib import suppress
from datetime import datetime
from html import escape
from typing import Any, Protocol

from ...errors import CodaError
from ...export.escaping import python_literal
from ...interpret.summary import Summary
from ...state.analysis import AnalysisState
from ...state.saving.copied_call import copied_call
from .notebook import Debounced, notebook_names, variable_holding, variable_id


class _Explorer(Protocol):
    data_code: str

    def update_stand_in(self) -> None: ...

    def set_trait(self, name: str, value: Any) -> None: ...

    def reopening_call(self) -> str | None: ...


class Keeper:
    """Follows the journal, and once changes pause brings the notebook and the tab up to date."""

    def __init__(self, app: _Explorer, analysis: AnalysisState) -> None:
        self._app, self._analysis = app, analysis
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

    def last_results(self, pictures: str) -> tuple[str, str]:
        """What stands in for the explorer once its kernel is gone, as HTML and as text."""
        when = (
            f"The explorer's results as of {datetime.now().astimezone():%Y-%m-%d %H:%M %Z}. "
            "Run the cell to use it again."
        )
        summary = self.summary()
        html, text = f"<p><i>{escape(when)}</i></p>{summary.html}{pictures}", f"{when}\n\n{summary}"
        if call := self._app.reopening_call():
            invitation = "This call opens the analysis as it was:"
            html += f'<p><i>{invitation}</i></p><pre style="white-space:pre-wrap">'
            html += f"{escape(call)}</pre>"
            text += f"\n\n{invitation}\n{call}"
        return html, text

    def _publish(self) -> None:
        app, journal = self._app, self._analysis.journal
        app.update_stand_in()
        if journal.cell_id:
            app.set_trait("_draft", journal.cell.draft())
