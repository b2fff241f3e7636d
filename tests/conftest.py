import pytest
from hypothesis import settings

from coda_widgets.page.base import _open_widgets
from coda_widgets.state.saving.cells import cells

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _close_widgets():
    yield
    for widget in list(_open_widgets):
        widget.close()
    cells.clear()
