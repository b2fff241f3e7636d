"""A notebook without a kernel or a browser: cells, variables, restarts and a tab's storage."""

from types import SimpleNamespace
from unittest.mock import Mock
from uuid import uuid4

from coda_widgets.state.holdout.ledger import KERNEL_LEDGER
from coda_widgets.state.saving import cells
from coda_widgets.widgets.saving import notebook
from tests.widgets.page import Page


class Notebook:
    """`tab` stands for the browser's storage, as js/src/blocks/keeping.tsx uses it."""

    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch
        self.variables, self.tab, self._open = {}, {}, []
        self._shell = SimpleNamespace(user_ns=self.variables, events=Mock(), parent_header={})
        monkeypatch.setattr(notebook, "get_ipython", lambda: self._shell)
        monkeypatch.setenv("JPY_SESSION_NAME", "first.ipynb")

    def run(self, *makers, cell="cell"):
        """Runs a cell that makes an explorer with each function, and returns their pages."""
        self._settle()
        self._shell.parent_header = {"metadata": {"cellId": cell}, "header": {"msg_id": uuid4()}}
        pages = [Page(make()) for make in makers]
        for page in pages:
            self._open.append(page.widget)
            for key in self.tab.keys() & page.state["_tab_keys"]:
                assert "error" not in page.send("recall", draft=self.tab[key])
        return pages if len(pages) > 1 else pages[0]

    def _settle(self):
        for app in self._open:
            app._keeper.flush()
        for app in sorted(self._open, key=lambda app: app._draft.get("number", 0)):
            self.tab |= dict.fromkeys(app._tab_keys if app._draft else (), app._draft)

    def restart(self, name=None):
        """A new kernel, which with a `name` is that of a copy of the notebook."""
        self._settle()
        while self._open:
            self._open.pop().close()
        cells.cells.clear()
        KERNEL_LEDGER.__init__()
        self._monkeypatch.setattr(cells, "_THIS_KERNEL", uuid4().hex)
        if name:
            self._monkeypatch.setenv("JPY_SESSION_NAME", name)
