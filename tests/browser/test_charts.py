from pathlib import Path

from playwright.sync_api import expect

from coda_widgets.page import theme
from tests.browser.explorer_page import Explorer

FIT = "Fit of the nested models"


def test_pointing_lights_up_the_builder_and_all_charts_and_a_click_selects(lab):
    app = Explorer.show(lab)
    app.line("y2").hover()
    assert (app.lit(), app.lit("Tests")) == ([1], [0, 2])

    app.point_at("Tests", 1)
    assert (app.lit(), app.lit("Tests"), app.lit(FIT)) == ([3], [1], [0, 1])

    app.point_at("Coefficients", 2)
    expect(app.root.locator("[data-balance][data-lit]")).to_have_attribute("data-balance", "y3")
    expect(app.root.locator(".cw-tooltip:popover-open")).to_contain_text("Scheffé interval")
    lab.page.mouse.down()
    lab.page.mouse.up()
    lab.page.mouse.move(0, 0)
    assert lab.eval("app.selected == app.builder.selected == app.sbp.balances[2].key")
    assert app.lit() == [2]


def test_a_chart_has_a_table_view_and_can_be_saved(lab):
    app = Explorer.show(lab)
    app.button("Coefficients as a table").click()
    app.choose_total("None")
    table = app.root.get_by_role("region", name="Coefficients")
    expect(table.locator("tbody td:first-child")).to_have_text(lab.eval("app.sbp.labels"))
    estimate = lab.eval("app.result.coefficients.estimate['y1']")
    expect(table.get_by_role("cell").nth(1)).to_have_text(f"{estimate:.5g}".replace("-", "−"))
    assert lab.serious_violations() == []

    for name, mark in [("SVG", b">binder / water<"), ("PNG", b"\x89PNG")]:
        app.button("Save Coefficients").click()
        with lab.page.expect_download() as saved:
            app.button(f"Save as {name}").click()
        assert mark in Path(saved.value.path()).read_bytes()


def test_the_screen_follows_the_theme_and_fits_the_window(lab):
    app = Explorer.show(lab)
    assert app.root.bounding_box()["height"] < 645, "the notebook's pane on a 768-pixel screen"
    assert lab.serious_violations() == []
    label = app.plot("Coefficients").get_by_text("binder / water", exact=True)
    expect(label).to_have_attribute("fill", theme.INK)
    lab.set_theme("dark")
    expect(label).to_have_attribute("fill", theme.DARK[theme.INK])
    assert lab.serious_violations() == []

    lab.set_viewport(520, 768)
    lab.page.wait_for_function(
        "(plot) => plot.clientWidth < 450 && "
        "plot.querySelector('svg').clientWidth <= plot.clientWidth",
        arg=app.plot("Coefficients").element_handle(),
    )
    assert app.plot("Coefficients").bounding_box()["y"] > app.line("y1").bounding_box()["y"] + 100
    assert app.root.evaluate("(root) => root.scrollWidth <= root.clientWidth")


def test_a_chart_on_its_own_displays_offline_and_names_stay_text(lab):
    name = "<b>\"a\\'.[0]"
    chart = lab.show(f"""
        from coda_widgets.charts.coefficients import coefficient_plot
        data = cw.datasets.load("concrete").rename(columns={{"water": {name!r}}})
        data[{name!r} * 2] = data.strength
        coefficient_plot(cw.fit(data, ["binder", {name!r}], {name!r} * 2)).chart()
    """)
    expect(chart.locator("svg text", has_text=f"binder / {name}")).to_be_visible()
    expect(chart.locator("svg text", has_text=f"Change in {name * 2}")).to_be_visible()
    chart.get_by_role("button", name="as a table").click()
    expect(chart.get_by_role("cell").first).to_have_text(f"binder / {name}")
