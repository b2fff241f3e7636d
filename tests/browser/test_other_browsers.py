"""The main round, Copy call and a download in Firefox and WebKit."""

import secrets

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import coda_widgets as cw

from . import webdriver
from .explorer_page import fitted
from .hosts import TIMEOUT_MS, serve_jupyter, write_notebook

DATA, SUGGESTED = cw.datasets.load("concrete"), cw.datasets.info("concrete").suggested
CELL = """import coda_widgets as cw
data = cw.datasets.load('concrete')
cw.explore(data, **cw.datasets.info('concrete').suggested)"""

_IS_READY = """
return window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle"
    && !document.getElementById("jupyterlab-splash")"""
_RUN = """
window.problems = [];
addEventListener("error", (event) => event.error && problems.push(String(event.error.stack)));
addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
document.body.addEventListener("click", ({target}) => { window.heard ??= target.download; });
jupyterapp.shell.collapseLeft();
jupyterapp.commands.execute("notebook:run-all-cells")"""
_CHART_TEXTS = """
const texts = document.querySelectorAll("figure[aria-label=Coefficients] .cw-plot text");
return document.querySelector(".cw[data-pending]") ? [] : [...texts].map((x) => x.textContent)"""
# A menu is placed again in the frame after its items arrive.
_IS_STILL = """
const [element, done] = arguments;
const place = () => JSON.stringify(element.getBoundingClientRect());
const before = place();
const afterFrames = (left) =>
    left ? requestAnimationFrame(() => afterFrames(left - 1)) : done(place() === before);
afterFrames(3)"""
_PASTE_BOX = """
const box = document.body.appendChild(document.createElement("textarea"));
box.style = "position: fixed; top: 0; z-index: 9999";
return box"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    with serve_jupyter(folder, "jupyterlab", token) as address:
        yield folder, f"{address}/doc/tree/{{}}?token={token}"


class Page:
    def __init__(self, driver):
        self.driver, self.script = driver, driver.execute_script

    def wait(self, condition):
        ignored = [StaleElementReferenceException]
        wait = WebDriverWait(self.driver, 2 * TIMEOUT_MS / 1000, 0.1, ignored)
        return wait.until(lambda _: condition())

    def find(self, css):
        return self.wait(lambda: self.driver.find_element(By.CSS_SELECTOR, f".cw {css}"))

    def press(self, label):
        path = f"//*[@class='cw']//*[self::button or @class='cw-choice'][text()='{label}']"
        button = self.wait(lambda: self.driver.find_element(By.XPATH, path))
        self.wait(lambda: self.driver.execute_async_script(_IS_STILL, button))
        self.act().click(button).perform()

    def act(self):
        return ActionChains(self.driver, duration=50)

    def shows(self, **arguments):
        estimates = set(fitted(cw.fit(DATA, **SUGGESTED, **arguments)).values())
        self.wait(lambda: estimates <= set(self.script(_CHART_TEXTS)))

    def pasted(self):
        box = self.script(_PASTE_BOX)
        self.act().click(box).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
        return self.wait(lambda: box.get_property("value"))


# Selenium's WebKitGTK driver passes itself this argument, and offers no way not to.
@pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning:selenium")
@pytest.mark.parametrize("launch", [webdriver.firefox, webdriver.webkit])
def test_the_main_round_copying_and_a_download(launch, server, tmp_path):
    folder, address = server
    write_notebook(folder / f"{launch.__name__}.ipynb", CELL)
    with launch(tmp_path) as (driver, confirm_saving):
        page = Page(driver)
        driver.get(address.format(f"{launch.__name__}.ipynb"))
        page.wait(lambda: page.script(_IS_READY))
        page.script(_RUN)
        page.shows()

        drag = page.act().click_and_hold(page.find("[data-part=fine_aggregate]"))
        drag.move_by_offset(7, 7).move_to_element(page.find("figure h3")).perform()
        page.find(".cw-ghost")
        assert page.script("return getSelection().toString()") == ""
        page.act().move_to_element(page.find("[data-part=water]")).release().perform()
        sbp = (("binder", ("fine_aggregate", "water")), "coarse_aggregate")
        page.shows(sbp=sbp)
        page.press("Sum")
        page.shows(sbp=sbp, total="sum")

        page.press("Copy call")
        page.wait(lambda: "Copied" in page.find(".cw-screen").text)
        copied = eval(page.pasted(), {"cw": cw, "data": DATA})
        assert (copied.sbp.nested, copied.total) == (sbp, "sum")

        page.press("Save")
        page.press("Download the analysis")

        def downloaded():
            confirm_saving()
            return [file for file in tmp_path.glob("**/*analysis.json") if file.stat().st_size]

        (file,) = page.wait(downloaded)
        assert cw.explore(DATA, state=file).spec == copied.spec
        assert page.script("return window.heard") == file.name, "where VS Code listens for it"
        assert page.script("return problems") == []
