"""What stays in the kernel and in the page after many edits, and after closing explorers."""

from collections.abc import Callable

from tests.browser.lab import Lab

from .jupyter import EXPLORE, jupyterlab, start_with
from .measuring import Rows, verdict

_EDITS = """async (root) => {
    const frame = () => new Promise((resume) => setTimeout(resume));
    for (let edit = 0; edit < 1000; edit++) {
        root.querySelectorAll("[aria-label^='Flip y']")[edit % 4].click();
        do await frame(); while (root.querySelector("[data-pending], [data-drawing]"));
    }
}"""
# Less than one explorer's table and charts: growth below it is JupyterLab's own bookkeeping.
_MOST_KB = 1_000


def _held(lab: Lab) -> tuple[float, float]:
    """kB in the kernel's Python objects and arrays, and in the page's heap."""
    page = lab.page.context.new_cdp_session(lab.page)
    lab.settle()
    for _ in range(3):
        lab.page.request_gc()
    heap = page.send("Runtime.getHeapUsage")["usedSize"]
    page.detach()
    return lab.eval("(gc.collect(), tracemalloc.get_traced_memory()[0])[1]") / 1e3, heap / 1e3


def _growth(lab: Lab, what: str, repeat: Callable[[], object]) -> list[str]:
    """The first time fills caches and the history; what the second adds would go on growing."""
    repeat()
    before = _held(lab)
    repeat()
    kernel, page = (now - then for now, then in zip(_held(lab), before, strict=True))
    return [what, f"{kernel:+,.0f} kB", f"{page:+,.0f} kB", verdict(max(kernel, page) < _MOST_KB)]


def rows() -> Rows:
    yield ["repeated a second time", "kernel", "page", f"under {_MOST_KB:,} kB"]
    with jupyterlab() as lab:
        start_with(lab, "simulated(50_000, 5)")
        root = lab.show(EXPLORE)
        lab.execute("import gc, tracemalloc; tracemalloc.start()")
        yield _growth(lab, "1,000 edits", lambda: root.evaluate(_EDITS))

        # One cell, run again and again: the notebook would remember every cell that was deleted.
        def open_and_close() -> None:
            for _ in range(20):
                lab.execute("app.close(); del app; get_ipython().displayhook.flush()")
                root.wait_for(state="detached")
                lab.command("notebook:run-cell")
                root.locator("svg.marks").first.wait_for()
                lab.settle()

        yield _growth(lab, "20 explorers opened and closed", open_and_close)
