"""The main round outside JupyterLab."""

from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

import coda_widgets as cw
from tests.browser.explorer_page import CONCRETE, Explorer, fitted
from tests.browser.hosts import serve, write_notebook
from tests.browser.lab import open_lab

from .test_room import fills

MARIMO = f"""
import marimo

app = marimo.App(width="full")

@app.cell
def _():
    import coda_widgets as cw
    cw.explore({CONCRETE})
    return
"""


def needs(module):
    return pytest.mark.skipif(find_spec(module) is None, reason=f"{module} is not installed")


def play_the_main_round(page):
    data, suggested = cw.datasets.load("concrete"), cw.datasets.info("concrete").suggested
    app = Explorer(page.locator(".cw").first)
    assert app.estimates() == fitted(cw.fit(data, **suggested))
    app.drag("fine_aggregate", app.part("water"))
    app.choose_total("Sum")
    sbp = (("binder", ("fine_aggregate", "water")), "coarse_aggregate")
    assert app.estimates() == fitted(cw.fit(data, **suggested, sbp=sbp, total="sum"))
    app.line("y2").hover()
    assert app.lit() == [1]
    expect(app.root.locator(".cw-body")).to_have_css("display", "grid")
    app.button("Fill the window").click()
    assert fills(app)
    page.keyboard.press("Escape")
    expect(app.button("Fill the window")).to_be_visible()


@needs("notebook")
def test_notebook_7(browser, tmp_path):
    with open_lab(browser, tmp_path, "notebook") as notebook:
        Explorer.show(notebook)
        play_the_main_round(notebook.page)
        assert notebook.problems == []


@needs("voila")
def test_voila(page, tmp_path):
    write_notebook(tmp_path / "app.ipynb", f"import coda_widgets as cw\ncw.explore({CONCRETE})")
    with serve(tmp_path, "voila", "app.ipynb", "--no-browser", "--Voila.ip=127.0.0.1") as address:
        # Voilà's own template asks for an icon font.
        page.route("**/@fortawesome/**", lambda route: route.abort())
        page.goto(address)
        play_the_main_round(page)
        page.goto("about:blank")


@needs("marimo")
def test_marimo(page, tmp_path):
    (tmp_path / "app.py").write_text(MARIMO)
    with serve(tmp_path, "marimo", "run", "app.py", "--headless") as address:
        page.goto(address)
        play_the_main_round(page)
        page.goto("about:blank")
