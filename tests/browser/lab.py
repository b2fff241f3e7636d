"""A notebook open in JupyterLab, driven as a user would."""

import ast
import json
import secrets
import time
from contextlib import contextmanager
from textwrap import dedent

from . import gestures
from .hosts import LAPTOP, TIMEOUT_MS, offline_page, serve_jupyter, write_notebook

_PANEL = "window.jupyterapp.shell.currentWidget"
_KERNEL = f"{_PANEL}.sessionContext.session.kernel"

_RUN_CELL = f"""async (source) => {{
    const notebook = {_PANEL}.content;
    const index = notebook.widgets.length;
    notebook.model.sharedModel.insertCell(
        index, {{cell_type: "code", source, metadata: {{trusted: true}}}});
    notebook.activeCellIndex = index;
    const cell = notebook.widgets[index];
    await cell.ready;
    cell.node.dataset.cell = index;
    window.cellDone = window.jupyterapp.commands.execute("notebook:run-cell").then(
        () => cell.model.outputs.toJSON().filter((output) => output.output_type === "error"));
    return index;
}}"""

_EXECUTE = f"""async ([code, user_expressions]) =>
    (await {_KERNEL}.requestExecute({{code, user_expressions, store_history: false}}).done).content
"""

_FRESH_NAMESPACE = """
import ipywidgets
registry = getattr(ipywidgets.widgets.widget, "_instances", None)  # not in ipywidgets 7
for widget in list((registry or {}).values()):
    if type(widget).__name__ not in ("Assets", "Layout"):
        widget.close()
get_ipython().run_line_magic("reset", "-f")
import ipywidgets, numpy as np, pandas as pd, coda_widgets as cw
"""

_BUSY = """
import os, time
from coda_widgets.scheduling import STATE_LOCK
with STATE_LOCK:
    print("working", flush=True)
    while not os.path.exists("finish"):
        time.sleep(0.02)
"""


def _traceback(error):
    return "\n".join(error["traceback"])


class Lab:
    """`cw`, `np`, `pd` and `ipywidgets` are imported in its kernel, which runs in `folder`."""

    def __init__(self, page, problems, folder):
        self.page, self.problems, self.folder = page, problems, folder

    def run(self, code, wait=True):
        """Runs a new cell and returns its output area. With `wait=False`, leaves it running."""
        index = self.page.evaluate(_RUN_CELL, dedent(code).strip())
        if wait:
            for error in self.page.evaluate("window.cellDone"):
                raise AssertionError(_traceback(error))
        return self.page.locator(f"[data-cell='{index}'] .jp-OutputArea").first

    def show(self, code):
        """Runs a cell that ends in a widget, and returns that widget once it is drawn."""
        widget = self.run(code).locator(".cw").first
        widget.wait_for()
        self.settle()
        widget.evaluate("(element) => element.scrollIntoView({block: 'nearest'})")
        return widget

    @contextmanager
    def busy(self):
        """Keeps a cell running that edits must wait for, even if they come on another thread."""
        finish = self.folder / "finish"
        cell = self.run(_BUSY, wait=False)
        try:
            cell.get_by_text("working").wait_for()
            yield
        finally:
            finish.touch()
            self.page.evaluate("window.cellDone")
            finish.unlink()

    def execute(self, code, **expressions):
        """Runs statements in the kernel, without a cell."""
        reply = self.page.evaluate(_EXECUTE, [dedent(code), expressions])
        assert reply["status"] == "ok", _traceback(reply)
        return reply["user_expressions"]

    def eval(self, expression):
        """The value of a Python expression, by way of JSON (so tuples come back as lists)."""
        plain = "lambda x: x.tolist() if hasattr(x, 'tolist') else repr(x)"
        self.settle()
        code = f"__import__('json').dumps(({expression}), default={plain})"
        value = self.execute("", value=code)["value"]
        assert value["status"] == "ok", _traceback(value)
        return json.loads(ast.literal_eval(value["data"]["text/plain"]))

    def wait_for(self, expression):
        """Waits until a Python expression is true."""
        deadline = time.monotonic() + TIMEOUT_MS / 3000
        while not self.eval(f"bool({expression})"):
            assert time.monotonic() < deadline, f"never true: {expression}"

    def settle(self):
        gestures.settle(self.page)

    def drag(self, source, target, **options):
        gestures.drag(self.page, source, target, **options)

    def serious_violations(self):
        return gestures.serious_violations(self.page)

    def command(self, name, **arguments):
        """Runs a JupyterLab command."""
        script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def cell_count(self):
        return self.page.evaluate(f"{_PANEL}.content.widgets.length")

    def kernel(self, method):
        """Calls `interrupt`, `restart` or `shutdown` on the kernel."""
        self.page.evaluate(f"async () => {{ await {_KERNEL}.{method}() }}")

    def set_theme(self, theme):
        """`"light"` or `"dark"`."""
        name = f"JupyterLab {theme.title()}"
        if self.page.evaluate("document.body.dataset.jpThemeName") != name:
            self.command("apputils:change-theme", theme=name)
            self.page.locator(f"body[data-jp-theme-name='{name}']").wait_for(state="attached")
            self.page.locator("#jupyterlab-splash").wait_for(state="detached")
            self.settle()

    def set_viewport(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def screenshot(self, path, target=None):
        """The window, or one element."""
        self.settle()
        (target or self.page).screenshot(path=path)

    def reload(self):
        """Saves the notebook and loads the page again, keeping the kernel."""
        self.page.evaluate(f"{_PANEL}.context.save()")
        self.page.reload()
        self.wait_until_ready()

    def wait_until_ready(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status === 'idle'", polling=100)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def reset(self):
        """An empty notebook and namespace, in the light theme on a laptop's screen."""
        self.page.mouse.up()
        self.page.evaluate(
            f"""() => {{
                const cells = {_PANEL}.content.model.sharedModel;
                cells.deleteCellRange(1, cells.cells.length);
            }}"""
        )
        self.execute(_FRESH_NAMESPACE)
        self.set_viewport(**LAPTOP)
        self.set_theme("light")
        self.problems.clear()


@contextmanager
def open_lab(browser, folder, module="jupyterlab", **page_options):
    """An empty notebook in JupyterLab, or in Notebook 7 with `module="notebook"`."""
    write_notebook(folder / "analysis.ipynb", "")
    token = secrets.token_hex()
    route = "lab/tree" if module == "jupyterlab" else "notebooks"
    with serve_jupyter(folder, module, token) as address:
        page, problems = offline_page(browser, **page_options)
        try:
            page.goto(f"{address}/{route}/analysis.ipynb?token={token}")
            lab = Lab(page, problems, folder)
            lab.wait_until_ready()
            if module == "jupyterlab":
                page.evaluate("window.jupyterapp.shell.collapseLeft()")
            lab.reset()
            yield lab
        finally:
            page.context.close()
