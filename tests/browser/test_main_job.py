"""Drag a partition, pick a total, see the model."""

import pytest
from playwright.sync_api import expect

import coda_widgets as cw
from tests.browser.explorer_page import Explorer, fitted
from tests.reference import FOLDER, needs_reference

WASTE = ["non_recyclable", "glass", "light_containers", "paper", "biodegradable"]
PAPERS = (("non_recyclable", "glass"), ("light_containers", ("biodegradable", "paper")))
# Coenders, Martín-Fernández and Ferrer-Rosell (2017), Table 2.
TABLE_2 = {"y1": "19.244", "y2": "−8.185", "y3": "6.184", "y4": "1.993", "t": "23.045"}


@needs_reference
def test_drags_build_the_papers_partition_and_the_chart_shows_its_table(lab):
    path = str(FOLDER / "data/waste.csv")
    app = Explorer.show(lab, f"pd.read_csv({path!r}), {WASTE}, 'floating_population'")
    assert app.estimates() != TABLE_2

    app.drag("light_containers", app.rail("y1", "denominator"))
    app.drag("biodegradable", app.part("paper"))
    assert lab.eval("repr(app.sbp.nested)") == repr(PAPERS)
    assert app.estimates() == TABLE_2
    dots = [row["dot"] for row in app.rows()]
    assert dots == pytest.approx([19.244, -8.185, 6.184, 1.993, 23.045], abs=5e-4)
    statistics = [row["texts"][2] for row in app.rows("Tests")]
    assert statistics == ["F(4, 209) = 46.2", "F(1, 209) = 233", "F(5, 209) = 74.1"]

    app.choose_total("Sum")
    assert app.estimates()["y1"] == "1.281"
    assert lab.eval("app.total") == "sum"

    lab.execute(f"app.sbp = cw.SBP.pivot({WASTE[::-1]})")
    expect(app.root.get_by_role("grid").locator("[data-part]")).to_have_text(WASTE[::-1])
    assert app.rows()[3]["texts"][1] == "glass / non_recyclable"


def test_the_same_round_with_an_ordinal_response(lab):
    data, suggested = cw.datasets.load("tourism"), cw.datasets.info("tourism").suggested
    app = Explorer.show(lab, f"cw.datasets.load('tourism'), **{suggested}")
    expect(app.root.get_by_label("Family")).to_contain_text("Ordered logit (auto)")

    app.drag("activities_shopping", app.part("transport"))
    built = (("activities_shopping", "transport"), "accommodation_food")
    assert lab.eval("repr(app.sbp.nested)") == repr(built)
    assert app.estimates() == fitted(cw.fit(data, **suggested, sbp=built))

    app.choose_total("Sum")
    assert app.estimates() == fitted(cw.fit(data, **suggested, sbp=built, total="sum"))
    assert app.rows("Tests")[0]["texts"][0] == "Do shares matter, given the sum?"

    lab.execute("app.sbp = cw.SBP.pivot(app.parts)")
    expect(app.root.get_by_role("grid").locator("[data-part]")).to_have_text(suggested["parts"])


def test_an_error_greys_the_numbers_until_its_remedy_or_undo(lab):
    app = Explorer.show(lab)
    before = app.estimates()
    family = app.root.get_by_label("Family")
    family.select_option(label="Poisson")
    expect(app.root.get_by_role("alert")).to_contain_text("'strength'")
    expect(app.root.locator(".cw-view")).to_have_css("opacity", "0.45")
    assert lab.eval("[app.result, app.family]") == [None, "poisson"]
    assert lab.serious_violations() == []

    app.button("Use the gaussian family").click()
    expect(app.root.locator(".cw-view")).to_have_css("opacity", "1")
    assert app.estimates() == before
    # The button that had the focus is gone, and keys still stay in the widget.
    lab.page.keyboard.type("dd")
    lab.page.keyboard.press("Control+z")
    expect(family).to_have_value("=poisson")
    assert lab.cell_count() == 2


def test_the_three_widgets_linked_by_hand(lab):
    output = lab.run("""
        parts = ["binder", "water", "fine_aggregate"]
        panel = cw.ModelPanel(cw.datasets.load("concrete"), parts, "strength")
        builder, selector = cw.SBPBuilder(parts), cw.TotalSelector(parts)
        ipywidgets.link((builder, "sbp"), (panel, "sbp"))
        ipywidgets.link((selector, "total"), (panel, "total"))
        ipywidgets.VBox([builder, selector, panel])
    """)
    app = Explorer(output)
    app.button("Flip y1").click()
    app.choose_total("Subset")
    output.get_by_role("checkbox", name="water").click()
    sbp = ("fine_aggregate", ("binder", "water"))
    expected = cw.fit(cw.datasets.load("concrete"), None, "strength", sbp=sbp, total=sbp[1])
    assert app.estimates() == fitted(expected)
    app.line("y2").hover()
    assert app.lit() == [1]
    assert lab.serious_violations() == []
