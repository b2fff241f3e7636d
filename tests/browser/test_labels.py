from playwright.sync_api import expect

from .explorer_page import Explorer

QUESTION = "How strong was the cylinder when it broke, by the laboratory's own usual test? " * 3


def test_labels_are_typed_shown_as_text_and_dragged(lab):
    app = Explorer.show(lab)
    app.button("Prepare").click()
    app.root.get_by_text("Labels and units").click()
    app.root.get_by_label("Label of binder").fill("<b>Cement</b>")
    app.root.get_by_label("Label of strength").fill(QUESTION)
    lab.page.keyboard.press("Tab")
    lab.page.keyboard.type("MPa\n")
    lab.page.keyboard.press("Escape")
    assert lab.eval("app.labels") == {"binder": "<b>Cement</b>", "strength": QUESTION.strip()}
    assert lab.eval("app.units") == {"strength": "MPa"}
    expect(app.part("binder")).to_have_text("<b>Cement</b>")
    assert app.rows()[2]["texts"][1] == "<b>Cement</b> / water"
    assert app.root.get_by_label("Response").bounding_box()["width"] < 300
    app.drag("binder", app.part("fine_aggregate"))
    assert ["binder", "fine_aggregate"] in lab.eval("[b.parts for b in app.sbp.balances]")
