import pytest

from coda_widgets.widgets.base import _open_widgets


@pytest.fixture(autouse=True)
def _close_widgets():
    yield
    for widget in list(_open_widgets):
        widget.close()
