"""An explorer whose work survives its cell and its kernel, with or without a file."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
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
from .stored import Stored


class Kept(Stored):
    """`offer` is the work of an earlier run of this cell, from among the `earlier` ones."""

    # Arguments that a call states even at their defaults, because the explorer chooses otherwise.
    always_stated: ClassVar[tuple[str, ...]] = ()

    # js/src/blocks/keeping.tsx hides the output named `results`, and keeps `draft` under `cell`.
    _keeping = traitlets.Dict().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        self.banners = [*self.banners, controls.banners]
        self.offer: Document | None = None
        self.earlier: list[Document] = []
        self._origin = memory.Origin(*running_cell())
        self._afterwards = Afterwards(self._record)
        super().__init__(**traits)
        self._results = LastResults(self.model_id)
        self._keeping = {"results": self._results.name, "cell": self._origin.cell, "draft": None}

    def call(self) -> str:
        """The code that opens this analysis again."""
        stated = {*self.spec.arguments(), *self.always_stated}
        arguments = {name: value for name, value in vars(self.spec).items() if name in stated}
        return call_text(self.opened_by, self.data_code, arguments)

    def load(self, data: Any, spec: Any = None, **arguments: Any) -> None:
        """Start again on another table, from `spec` or from nothing, changed by `arguments`."""
        super().load(data, spec, **arguments)
        self.data_code = data_expression(data)
        self._consider()  # a table that is opened on screen comes later than the call

    def _start(self, data: Any, spec: Any, given: Iterable[str]) -> None:
        super()._start(data, spec, given)
        self.data_code = data_expression(data)
        if self.state is None:
            called_with = self._document.called_with
            self.earlier = memory.recall(self._origin, self.opened_by, called_with)
            self._consider()

    def _consider(self) -> None:
        """Offer the first earlier run that suits the table, and list all that do in the menu."""
        if not self.earlier:
            return
        found = []
        for document in self.earlier:
            with suppress(CodaError):
                self._check(document)
                analysis = self._reconcile(document, self.data)
                if document.analysis.columns:
                    found.append(replace(document, analysis=analysis, replaced=()))
        if found:
            self.offer, self.earlier = found[0], []
            self._document = self._document.keeping(*(each.analysis for each in found))
        self.redraw()

    @intent
    def _recall(self, draft: str) -> None:
        """The browser tab remembers a cell's work when the kernel does not."""
        if self.state is None and not self._document.replaced and not self.earlier:
            with suppress(CodaError):
                self.earlier = [self.parse(draft)]
                self._consider()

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
        self._results.show(self._summary(), self._reopening_call())

    def _reopening_call(self) -> str | None:
        return None if self.data is None else self.call()

    def _summary(self) -> Summary:
        if self.result is None:
            return Summary.of("No results", [str(self.error)])
        return self.result.summary()

    def _record(self) -> None:
        if self._results.shown:
            self._results.update(self._summary(), self._reopening_call())
        if self._origin.cell and self.state is None:
            draft = replace(self.document, replaced=())
            # Opening a table is no work yet, and must not push out that of the last run.
            if draft.analysis.columns:
                self._keeping = self._keeping | {"draft": draft.text()}

    def close(self) -> None:
        """Remove the widget from the page, and let go of its table and fits."""
        if self.comm is not None:
            self._afterwards.flush()
        super().close()
