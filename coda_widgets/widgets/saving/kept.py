"""An explorer whose work survives its cell and its kernel, with or without a file."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, ClassVar

import traitlets
from IPython.display import display

from ...errors import CodaError
from ...models.summary import Summary
from ..base import intent
from ..blocks import Blocks
from ..context import Context
from . import controls, memory
from .call import call_text, data_expression
from .document import Document
from .notebook import Afterwards, LastResults, running_cell
from .snapshot import Snapshot
from .stored import Stored


class Kept(Stored):
    """`offer` is the work of an earlier run of this cell: an analysis, and the one pinned to it."""

    # Arguments that a call states even at their defaults, because the explorer chooses otherwise.
    always_stated: ClassVar[tuple[str, ...]] = ()

    # js/src/blocks/keeping.tsx hides the output named `results`, and keeps `draft` under `cell`.
    _keeping = traitlets.Dict().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        self.banners = [*self.banners, controls.banners]
        self.offer: tuple[Snapshot, Snapshot | None] | None = None
        self._origin = memory.Origin(*running_cell())
        self._data_expression = "data"
        self._afterwards = Afterwards(self._record)
        super().__init__(**traits)
        self._results = LastResults(self.model_id)
        self._keeping = {"results": self._results.name, "cell": self._origin.cell, "draft": None}

    def call(self) -> str:
        """The code that opens this analysis again."""
        stated = {*self.spec.arguments(), *self.always_stated}
        arguments = {name: value for name, value in vars(self.spec).items() if name in stated}
        if getattr(self, "scheffe", False):
            arguments["scheffe"] = True
        return call_text(self.opened_by, self._data_expression, arguments)

    def load(self, data: Any, spec: Any = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        super().load(data, spec, **arguments)
        self._data_expression = data_expression(data)

    def _start(self, data: Any, spec: Any, given: Iterable[str]) -> None:
        super()._start(data, spec, given)
        self._data_expression = data_expression(data)
        if self.state is None:
            called_with = self._document.called_with
            self._consider(memory.recall(self._origin, self.opened_by, called_with))

    def _consider(self, documents: Iterable[Document]) -> None:
        """Offer the first that suits the table, and list them all in the menu."""
        found = []
        for document in documents:
            with suppress(CodaError):
                found.append((self._reconcile(document, self.data), document.pinned))
        if found:
            self.offer = found[0]
            self._document = self._document.keeping(*(analysis for analysis, _ in found))
            self.redraw()

    @intent
    def _recall(self, draft: str) -> None:
        """The browser tab remembers a cell's work when the kernel does not."""
        if self.state is None and not self._document.replaced:
            with suppress(CodaError):
                self._consider([self.parse(draft)])

    def _keep(self) -> None:
        if self.comm is not None:
            self._afterwards.request()
            memory.remember(self._origin, self.document)
            super()._keep()

    def _tools(self, ui: Context) -> Blocks:
        return controls.tools(ui)

    def _ipython_display_(self) -> None:
        formats, metadata = self._repr_mimebundle_() or ({}, {})
        formats["text/plain"] = "The interactive explorer needs a running notebook."
        display(formats, metadata=metadata, raw=True)
        self._results.show(self._summary(), self.call())

    def _summary(self) -> Summary:
        if self.result is None:
            return Summary.of("No results", [str(self.error)])
        return self.result.summary()

    def _record(self) -> None:
        if self._results.shown:
            self._results.update(self._summary(), self.call())
        if self._origin.cell and self.state is None:
            now = self.document
            draft = Document(now.opened_by, now.analysis, now.pinned, now.called_with)
            self._keeping = self._keeping | {"draft": draft.text()}

    def close(self) -> None:
        """Remove the widget from the page, and let go of its table and fits."""
        if self.comm is not None:
            self._afterwards.flush()
        super().close()
