import pytest
from playwright.sync_api import expect

from coda_widgets.text import number
from tests.browser.explorer_page import Explorer
from tests.browser.gestures import finger_drag

DEFECTS = "cw.datasets.load('defects'), **cw.datasets.info('defects').suggested, family='poisson'"
WINE = (
    "cw.datasets.load('red_wine'), **cw.datasets.info('red_wine').suggested, family='ordered_logit'"
)
RESIDUALS = "Residuals against fitted values"

# Where a chart draws the values x and y, in the window.
_PLACE = """(plot, [x, y]) => {
    const [view, box] = [plot.vegaView, plot.getBoundingClientRect()];
    const [left, top] = view.origin();
    return [box.x + left + view.scale("x")(x), box.y + top + view.scale("y")(y)];
}"""


def open_view(app, tab, view=None):
    app.root.get_by_role("tab", name=tab).click()
    if view:
        app.root.get_by_role("radio", name=view, exact=True).click()


def assert_charts_drawn(lab, root):
    lab.settle()
    assert root.get_by_role("alert").all_inner_texts() == []
    assert root.locator(".cw-plot:not(:has(svg, canvas))").count() == 0


def test_every_view_draws_and_is_accessible(lab):
    app = Explorer.show(lab, WINE)
    lab.execute("app.pinned = app.result.refit(total='sum')")
    for view in lab.eval("[v.title for v in app.views if v.applies(app.result)]"):
        lab.execute(f"app.view = {view!r}")
        assert_charts_drawn(lab, app.root)
        if view in ("Meaning", "What if", "Totals", "Proportional odds", "Ternary"):
            assert lab.serious_violations() == [], view


def test_every_plot_method_displays(lab):
    output = lab.run("""
        from tests.charts.test_result_plots import CALLS, chart
        for call in CALLS:
            display(chart(*call))
    """)
    output.get_by_text("Show more outputs").click()  # JupyterLab stops at 50, and a chart is two
    expect(output.locator(".cw-plot > :is(svg, canvas)")).to_have_count(lab.eval("len(CALLS)"))
    assert_charts_drawn(lab, output)


def test_a_selected_balance_stays_selected_from_view_to_view(lab):
    app = Explorer.show(lab)
    open_view(app, "Meaning")
    app.button("y3 binder / water").click()
    assert lab.eval("app.selected == app.builder.selected == app.sbp.balances[2].key")

    open_view(app, "Diagnostics", "Partial residuals")
    expect(app.root.get_by_label("Term").locator(":checked")).to_have_text("y3: binder / water")
    open_view(app, "Data")
    app.plot("CoDa-dendrogram").get_by_text("y2").click()
    expect(app.line("y2")).to_have_attribute("data-selected", "true")
    assert lab.eval("app.selected == app.sbp.balances[1].key")


@pytest.mark.parametrize("by", ["mouse", "finger"])
def test_brushed_rows_reach_python_and_can_be_left_out(lab, by):
    lab.execute("""
        data = cw.datasets.load("concrete")
        data.loc[[10, 500, 900], "strength"] += 150
    """)
    app = Explorer.show(lab, "data, **cw.datasets.info('concrete').suggested")
    open_view(app, "Diagnostics")
    plot = app.plot(RESIDUALS)
    plot.locator("canvas").wait_for()
    lab.settle()
    (left, right), (_, top) = (
        plot.evaluate(f"p => p.vegaView.scale('{s}').domain()") for s in "xy"
    )
    corners = [(left + 1, 7), (right + 1, top + 1)]
    start, end = (tuple(plot.evaluate(_PLACE, list(corner))) for corner in corners)
    if by == "mouse":
        lab.drag(start, end)
    else:
        with finger_drag(lab.page, start, end):
            lab.settle()
    expect(app.root.get_by_text("3 rows selected")).to_be_visible()
    assert lab.eval("list(app.brushed_rows.index)") == [10, 500, 900]
    marked = "p => p.vegaView.data('rows').filter((row) => row.marked).length"
    assert app.plot("Normal Q–Q").evaluate(marked) == 3
    assert lab.serious_violations() == []

    app.button("Leave out").click()
    assert lab.eval("app.result.n") == 1027
    open_view(app, "Meaning")
    expect(app.root.locator(".cw-footer")).to_contain_text("1,027 of 1,030")
    open_view(app, "Diagnostics")
    app.button("Put back all 3").click()
    expect(app.root.locator(".cw-footer")).not_to_contain_text("1,027")
    assert lab.eval("app.result.n") == 1030


def test_a_slider_moves_the_prediction(lab):
    app = Explorer.show(lab)
    open_view(app, "What if")
    slider = app.root.get_by_role("slider", name="binder")
    box = slider.bounding_box()
    lab.drag(slider, (box["x"] + box["width"] + 5, box["y"] + box["height"] / 2))
    expect(app.root.get_by_text("No row of the data has such an amount of binder")).to_be_visible()
    (point,) = app.plot("Effect curve").evaluate("p => p.vegaView.data('scenario')")
    expected = lab.eval(
        f"app.result.what_if(amounts={{'binder': {point['x']}}}).estimate.to_dict()"
    )
    values = app.root.locator(".cw-figures dt + dd")
    start, scenario, difference = map(number, expected.values())
    expect(values).to_have_text([start, scenario, f"+{difference}"])
    assert slider.bounding_box() == box, "the slider must not move under the pointer"
    app.button("Reset").click()
    expect(values).to_have_text([start, start, "–"])


def test_overdispersion_is_one_click_from_its_remedy(lab):
    app = Explorer.show(lab, DEFECTS)
    open_view(app, "Diagnostics", "Dispersion")
    assert_charts_drawn(lab, app.root)
    caution = app.root.get_by_text("The counts are overdispersed")
    expect(caution).to_be_visible()
    app.button("Use negative binomial").click()
    expect(caution).to_be_hidden()
    assert lab.eval("app.result.family") == "negbin"


def test_eight_parts_leave_the_coefficients_axis_in_view(lab):
    app = Explorer(lab.show("cw.simulate(1, 8).explore()"))
    assert len(app.rows()) == 8
    hidden = "(plot) => plot.parentElement.scrollHeight - plot.parentElement.clientHeight"
    assert app.plot("Coefficients").evaluate(hidden) == 0
