"""Clicks that must land, labels that must show, and things that must stay in view."""

from playwright.sync_api import expect

from .builder_page import Builder
from .explorer_page import Explorer
from .gestures import centre

SIXTY = """
rng = np.random.default_rng(1)
parts = [f"g_Prevotella_{number}" for number in range(60)]
table = pd.DataFrame(np.exp(rng.normal(size=(200, 60))), columns=parts)
table["w"] = rng.normal(size=200)
"""
REGIONS = "cw.datasets.load('regions'), ['output_farming', 'output_industry', 'output_services']"

_CUT_LABELS = """(plot) => {
    const frame = plot.firstElementChild.getBoundingClientRect();
    return [...plot.querySelectorAll(".role-axis-label text")].filter((label) => {
        const box = label.getBoundingClientRect();
        return box.top < frame.top - 4 || box.left < frame.left - 4;
    }).map((label) => label.textContent);
}"""


def test_the_first_click_after_naming_a_balance_lands(lab):
    app = Explorer.show(lab)
    app.line("y1").locator(".cw-rule").dblclick()
    lab.page.keyboard.type("paste / stone")
    lab.page.keyboard.press("Enter")
    expect(app.root.locator(".cw-builder-keys")).to_be_visible()
    expect(app.line("y1")).to_contain_text("paste / stone")
    total = app.root.get_by_role("radio", name="Sum")
    total.hover()
    place = centre(total)
    lab.page.mouse.down()
    assert centre(total) == place
    lab.page.mouse.up()
    lab.wait_for("app.total == 'sum'")


def test_the_note_of_a_lost_name_goes_with_undo_and_the_matrix_shows_its_order(lab):
    builder = Builder(lab, "cw.SBP((('a', 'b'), ('c', 'd')), names={'y1': 'top'})")
    lab.drag(builder.part("a"), builder.tray)
    note = builder.root.get_by_text("Undo takes this back")
    expect(note).to_be_visible()
    builder.button("Undo").click()
    expect(note).to_be_hidden()
    lab.drag(builder.part("a"), builder.tray)
    lab.drag(builder.part("a"), builder.part("d"))
    builder.button("Sign matrix").click()
    expect(builder.root.locator(".cw-order")).to_contain_text("order: a, b, c, d")


def test_adding_a_predictor_closes_the_menu_and_guided_is_not_offered(lab):
    app = Explorer(lab.show(f"app = cw.explore_compositions({REGIONS}); app"))
    app.button("Add predictor").click()
    menu = app.root.get_by_role("dialog", name="Add predictor")
    menu.get_by_role("button", name="jobs").click()
    expect(menu).to_be_hidden()
    assert lab.eval("list(app.predictors)") == ["jobs"]
    app.button("Suggest").click()
    expect(app.root.get_by_text("Ward clusters")).to_be_visible()
    expect(app.root.get_by_text("Guided by the response")).to_have_count(0)


def test_a_long_chart_keeps_its_axis_and_shows_the_selected_row(lab):
    lab.execute(SIXTY)
    app = Explorer.show(lab, "table, parts, 'w'")
    chart = app.root.get_by_role("figure", name="Coefficients", exact=True)
    row = app.plot("Coefficients").get_by_text("y40", exact=True)
    expect(row).not_to_be_in_viewport()
    lab.execute("app.selected = app.sbp.balances[39].key")
    expect(row).to_be_in_viewport()
    expect(chart.locator(".cw-edge").get_by_text("Change in w")).to_be_in_viewport()
    expect(chart.locator(".cw-edge").get_by_text("estimate")).to_be_in_viewport()


def test_the_labels_of_pairs_are_whole_at_any_width(lab):
    app = Explorer.show(lab)
    lab.execute("app.view = 'Pairs'")
    plot = app.plot("Doubling the ratio of row to column")
    plot.locator("svg").wait_for()
    for width in range(900, 1300, 50):
        lab.set_viewport(width, 768)
        lab.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        lab.settle()
        assert plot.evaluate(_CUT_LABELS) == [], width


def test_an_amount_is_typed_and_outlasts_a_change_of_its_target(lab):
    app = Explorer.show(lab)
    app.root.get_by_role("tab", name="What if").click()
    app.root.get_by_role("radio", name="Move an amount").click()
    amount = app.root.get_by_role("spinbutton", name="Amount, exactly")
    amount.fill("12.34")
    amount.press("Enter")
    app.root.get_by_role("combobox", name="To", exact=True).select_option("fine_aggregate")
    expect(app.root.get_by_text("from binder to fine_aggregate")).to_be_visible()
    expect(amount).to_have_value("12.34")
    (point,) = app.plot("Reallocation curve").evaluate("p => p.vegaView.data('scenario')")
    assert point["x"] == 12.34


def test_a_slow_count_arrives_on_its_tab_unasked(lab):
    app = Explorer(
        lab.show(
            """
            from coda_widgets.widgets.context import View
            class Panel(cw.ModelPanel):
                views = [View("A", "a", lambda ui: [], count=lambda _, wait: 2 if wait else None)]
            Panel(cw.datasets.load("concrete"), ["binder", "water"], "strength")
            """
        )
    )
    expect(app.root.get_by_role("tab", name="A")).to_have_accessible_description("to look at: 2")
    assert lab.serious_violations() == []
