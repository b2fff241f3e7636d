import pytest
from hypothesis import settings

from coda_widgets.page.base import _open_widgets
from coda_widgets.state.holdout.ledger import KERNEL_LEDGER
from coda_widgets.state.saving.cells import cells

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _close_widgets():
    yield
    for widget in list(_open_widgets):
        widget.close()
    cells.clear()
    KERNEL_LEDGER.__init__()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """With -n, a file stays on one worker, and all browser tests share one and its JupyterLab."""
    for item in items:
        file = item.path.relative_to(config.rootpath)
        group = "browser" if "browser" in file.parts else "-".join(file.with_suffix("").parts[1:])
        item.add_marker(pytest.mark.xdist_group(group))
