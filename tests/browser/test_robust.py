"""The remedies for outliers and for separation, from the button to the new fit."""

from playwright.sync_api import expect

from tests.browser import gestures
from tests.browser.explorer_page import Explorer

ABALONE = "cw.datasets.load('abalone')"
PARTS = "['shucked', 'viscera', 'shell']"


_CROSSES = """plot => {
    const count = node => (node.items ?? []).reduce((sum, each) => sum + count(each), 0)
        + (node.shape?.startsWith("M") ? 1 : 0);
    return count(plot.vegaView.scenegraph().root);
}"""


def crosses(app, title):
    app.plot(title).locator("svg, canvas").wait_for(state="attached")
    gestures.settle(app.page)
    return app.plot(title).evaluate(_CROSSES)


def test_outliers_lead_to_mm_regression_and_its_crossed_rows(lab):
    app = Explorer.show(lab, f"{ABALONE}.iloc[:400], {PARTS}, 'rings'")
    app.root.get_by_role("tab", name="Diagnostics").click()
    app.button("Use MM regression").click()
    expect(app.root).to_contain_text("A cross marks a row")
    assert lab.eval("app.estimator") == "mm"
    few = lab.eval("(app.result.robustness_weights() < 0.25).to_numpy().nonzero()[0].tolist()")
    assert few

    app.root.get_by_role("radio", name="Row weights").click()
    app.button("Select the crossed rows").click()
    expect(app.root).to_contain_text(f"{len(few)} rows selected")
    assert lab.eval("app.brushed_rows.index.tolist()") == few
    assert crosses(app, "Row weights") == len(few)

    app.button("Undo").click()
    expect(app.root.get_by_role("radio", name="Row weights")).to_have_count(0)
    assert lab.eval("app.estimator") == "ml"


def test_separation_leads_to_firths_logit(lab):
    data = f"{ABALONE}.iloc[:40].eval('heavy = whole > 0.8')"
    app = Explorer.show(lab, f"{data}, {PARTS}, 'heavy'")
    expect(app.root).to_contain_text("Separation")
    app.button("Use Firth's logit").click()
    expect(app.root).to_contain_text("penalised likelihood")
    assert lab.eval("app.estimator") == "firth"
    total = lab.eval("app.result.coefficients['estimate']['t']")
    assert app.estimates()["t"] == f"{total:.3f}"
