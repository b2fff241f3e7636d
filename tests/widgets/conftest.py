import pytest

from coda_widgets.widgets.base import _open_widgets
from coda_widgets.widgets.saving import memory


@pytest.fixture(autouse=True)
def _close_widgets():
    yield
    for widget in list(_open_widgets):
        widget.close()
    memory._edited.clear()
