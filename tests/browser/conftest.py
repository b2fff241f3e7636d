"""One browser, one JupyterLab and one warm kernel serve all browser tests."""

import os

import pytest
from playwright.sync_api import sync_playwright

from .hosts import launch_chromium, offline_page
from .lab import open_lab


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        if chromium is None:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("no Chromium could be found or fetched: install one, or set CODA_CHROMIUM")
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def running_lab(browser, tmp_path_factory):
    with open_lab(browser, tmp_path_factory.mktemp("lab"), has_touch=True) as lab:
        yield lab


@pytest.fixture
def lab(running_lab):
    """An empty notebook. A script error or a request to another host fails the test."""
    running_lab.reset()
    yield running_lab
    assert not running_lab.problems, "\n".join(running_lab.problems)


@pytest.fixture
def page(browser):
    """A blank page under the same rules, for files and other servers."""
    blank, problems = offline_page(browser)
    yield blank
    blank.context.close()
    assert not problems, "\n".join(problems)
