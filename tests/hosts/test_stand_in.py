"""What the notebook keeps of a widget's charts."""

import pytest

import coda_widgets as cw
from coda_widgets.page import outlasting
from tests.widgets.page import Page

PICTURE = 'data:image/svg+xml;base64,AAAA"><script>'


@pytest.fixture
def outputs(monkeypatch):
    """The HTML of each output, and of each update."""
    shown = []
    for name in ("display", "update_display"):
        monkeypatch.setattr(
            outlasting, name, lambda formats, **_: shown.append(formats.get("text/html"))
        )
    return shown


def test_a_chart_without_a_picture_leaves_its_table(outputs):
    name = "<b>water"
    table = cw.datasets.load("concrete").rename(columns={"water": name})
    result = cw.fit(table, ["binder", name], "strength")
    result.plot_coefficients()._ipython_display_()
    assert "binder / &lt;b&gt;water" in outputs[-1]
    assert f"<td>{result.coefficients.estimate['t']:.2f}</td>" in outputs[-1]


def test_a_picture_is_kept_only_while_it_shows_the_results(outputs):
    app = cw.explore(cw.datasets.load("concrete"), ["binder", "water"], "strength")
    app._ipython_display_()
    page = Page(app)
    chart = next(id for id, block in app._drawn.items() if block.kind == "chart")

    def has_picture():
        app.update_stand_in()
        return "<img" in outputs[-1]

    def send(edition):
        return page.send("keep_picture", block=chart, edition=edition, source=PICTURE)["value"]

    assert not has_picture()
    assert not send(app._redraws - 1)
    assert send(app._redraws)
    assert has_picture()
    assert "<script>" not in outputs[-1]
    app.total = "sum"
    assert not has_picture()
    app.undo()
    assert has_picture()
    app.family = "poisson"
    assert app.stale
    assert not has_picture()
