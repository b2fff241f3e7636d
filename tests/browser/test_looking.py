"""Looking at the data before there is a response."""

from playwright.sync_api import expect

from tests.browser.explorer_page import Explorer

_FILLS = """(plot) => {
    const marks = plot.vegaView.scenegraph().root.items[0].items;
    const points = marks.filter((mark) => mark.marktype === "symbol").flatMap((mark) => mark.items);
    return points.filter((each) => each.datum.key?.startsWith("row:")).map((each) => each.fill);
}"""


def test_from_zeros_to_table_one_and_on_to_a_model_and_back(lab):
    lab.execute("""
        from tests.describing.tables import PARTS, simulated
        data = simulated()
        data.loc[[0, 3, 4], "c"] = 0
    """)
    app = Explorer.show(lab, "data, PARTS")
    root = app.root
    expect(root.get_by_label("What should the parts explain?")).to_be_visible()
    root.get_by_role("tab", name="Look at the data").click()
    lab.settle()
    expect(app.plot("Where the zeros are")).to_be_visible()
    root.get_by_role("button", name="Replace").first.click()
    expect(root.get_by_text("3 zeros in 'c' imputed")).to_be_visible()

    app.drag("a", app.part("d"))
    lab.settle()
    sbp = lab.eval("repr(app.sbp)")
    assert lab.eval("{'a', 'd'} in [set(each.parts) for each in app.sbp.balances]")
    expect(app.plot("CoDa-dendrogram").get_by_text("y3")).to_be_visible()

    root.get_by_role("radio", name="Biplot").click()
    lab.settle()
    root.get_by_label("Colour by").select_option(label="group")
    lab.settle()
    fills = app.plot("clr biplot").evaluate(_FILLS)
    assert sorted(map(fills.count, set(fills))) == [30, 60]
    root.get_by_label("Colour by").select_option(label="age")
    lab.settle()
    fills = app.plot("clr biplot").evaluate(_FILLS)
    assert (len(fills), len(set(fills[::10]))) == (90, 1)
    assert lab.eval("app.colour") == "age"

    root.get_by_role("radio", name="Table 1").click()
    root.get_by_label("Group by").select_option(label="group")
    expect(root.get_by_role("columnheader", name="north (n = 30)")).to_be_visible()
    expect(root.get_by_text("differ between the groups? Yes.")).to_be_visible()
    assert lab.serious_violations() == []

    root.get_by_label("Response", exact=True).select_option(label="y")
    expect(root.get_by_role("tab", name="Coefficients")).to_be_visible()
    assert lab.eval("repr(app.result.sbp)") == sbp
    root.get_by_label("Response", exact=True).select_option(label="None")
    expect(root.get_by_role("tab", name="Look at the data")).to_be_visible()
    assert lab.eval("[app.result, repr(app.sbp)]") == [None, sbp]
