"""The `coda-widgets` command, started as a user would."""

import re
import time
from contextlib import contextmanager

from .hosts import TIMEOUT_MS, offline_page, serve
from .lab import Lab


def _printed_address(log):
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while not (found := re.search(r"http://127\.0\.0\.1:\S+token=\w+\s", log.read_text())):
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.05)
    return found[0].strip()


@contextmanager
def run_command(browser, folder, *arguments):
    """Runs it in `folder`, and follows the address that it prints.

    Yields a `Lab` and the explorer's locator, once that is drawn. Python calls it `app`.
    """
    options = ["--no-browser", "--allow-root", "--expose-app-in-browser"]
    with serve(folder, "coda_widgets", *arguments, *options, "--ServerApp.port_retries=0"):
        page, problems = offline_page(browser)
        try:
            page.goto(_printed_address(folder / ".coda_widgets.log"))
            lab, explorer = Lab(page, problems, folder), page.locator(".cw").first
            explorer.wait_for(timeout=3 * TIMEOUT_MS)
            lab.settle()
            yield lab, explorer
            assert not problems, "\n".join(problems)
        finally:
            page.context.close()
