"""A notebook shows its last results and charts without a kernel, and as HTML."""

import subprocess
import sys
from base64 import b64decode

from playwright.sync_api import expect

import coda_widgets as cw

from .explorer_page import CONCRETE, Explorer, fitted
from .hosts import offline_page, private_environment, write_notebook
from .test_keeping import restart

DATA, SUGGESTED = cw.datasets.load("concrete"), cw.datasets.info("concrete").suggested
OF_GEOMETRIC, OF_SUM = (
    fitted(cw.fit(DATA, **SUGGESTED, total=total))["t"] for total in ("geometric", "sum")
)


def shown_svg(picture):
    expect(picture).to_be_visible()
    assert picture.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 200
    return b64decode(picture.get_attribute("src").partition(",")[2]).decode()


def pictures(page):
    return page.locator(".cw-last-results img[alt='Coefficients']")


def nbconvert(folder, *arguments):
    command = [sys.executable, "-m", "nbconvert", *arguments]
    subprocess.run(command, cwd=folder, env=private_environment(folder), check=True)


def test_a_saved_notebook_keeps_light_pictures_of_the_charts_as_they_last_were(lab):
    lab.set_theme("dark")
    lab.show(f"cw.fit({CONCRETE}).plot_coefficients()")
    app = Explorer.show(lab)
    expect(pictures(lab.page)).to_have_count(2)
    app.choose_total("Sum")
    lab.page.locator(".cw-last-results:has-text('total=\"sum\"') img").first.wait_for(
        state="attached"
    )
    for picture in pictures(lab.page).all():
        expect(picture).to_be_hidden()
    restart(lab)
    lab.reload()
    alone, explored = map(shown_svg, pictures(lab.page).all())
    assert OF_GEOMETRIC in alone
    assert OF_SUM in explored
    assert OF_GEOMETRIC not in explored
    assert 'fill="#ffffff"' in explored


def test_an_executed_notebook_shows_its_charts_offline_and_in_jupyterlab(lab, browser):
    write_notebook(
        lab.folder / "run.ipynb",
        f"import coda_widgets as cw\ncw.fit({CONCRETE}).plot_coefficients()",
        f"app = cw.explore({CONCRETE}); app",
        "app.total = 'sum'",
    )
    nbconvert(lab.folder, "--execute", "--inplace", "run.ipynb")
    nbconvert(lab.folder, "--to", "html", "run.ipynb")
    page, _ = offline_page(browser)  # nbconvert's own template asks for scripts, in vain
    page.goto((lab.folder / "run.html").as_uri())
    alone, explored = map(shown_svg, pictures(page).all())
    assert OF_GEOMETRIC in alone
    assert OF_SUM in explored
    expect(page.get_by_role("cell", name=OF_SUM[:4]).first).to_be_visible()
    page.context.close()

    # The notebook now stores the widgets' state, from which JupyterLab makes dead widgets.
    subprocess.run(
        [sys.executable, "-m", "jupyter", "trust", "run.ipynb"],
        cwd=lab.folder,
        env=private_environment(lab.folder),
        check=True,
    )
    lab.command("docmanager:open", path="run.ipynb")
    try:
        lab.page.wait_for_function("jupyterapp.shell.currentWidget.context.path === 'run.ipynb'")
        lab.wait_until_ready()
        expect(lab.page.locator(".jp-OutputArea-output > .lm-Widget")).to_have_count(2)
        assert OF_SUM in shown_svg(pictures(lab.page).last)
        expect(lab.page.locator(".cw")).to_have_count(0)
    finally:
        lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        lab.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
        lab.command("docmanager:open", path="analysis.ipynb")
