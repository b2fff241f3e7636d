"""JupyterLab in Chromium, as the browser tests start it."""

from collections.abc import Iterator
from compileall import compile_dir
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.browser.hosts import ROOT, launch_chromium
from tests.browser.lab import Lab, open_lab

EXPLORE = "app = cw.explore(*case[:3], family=case[3]); app"


@contextmanager
def jupyterlab() -> Iterator[Lab]:
    compile_dir(ROOT / "coda_widgets", quiet=1)  # as installing does for any package
    with (
        sync_playwright() as playwright,
        TemporaryDirectory() as folder,
        open_lab(launch_chromium(playwright), Path(folder)) as lab,
    ):
        lab.page.set_default_timeout(120_000)
        yield lab


def start_with(lab: Lab, case: str) -> None:
    """An empty notebook in which `case` is what this call of `tables` gives."""
    lab.reset()
    lab.execute(f"from benchmarks import notebook, tables; case = tables.{case}")
