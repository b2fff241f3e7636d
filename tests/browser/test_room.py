import pytest
from playwright.sync_api import expect

from .explorer_page import Explorer
from .gestures import centre

RETURN = "Return to the notebook (Escape)"
REGIONS = "cw.datasets.load('regions'), **cw.datasets.info('regions').suggested_compositions"


def fills(app):
    expect(app.button(RETURN)).to_be_visible()
    box, window = app.root.bounding_box(), app.page.viewport_size
    return box == pytest.approx({"x": 0, "y": 0, **window}, abs=1)


def test_filling_the_window_enlarges_it_and_every_gesture_still_lands(lab):
    lab.set_viewport(1920, 1080)
    app = Explorer.show(lab)
    before, chip = app.root.bounding_box(), app.part("water").bounding_box()
    app.button("Fill the window").click()
    assert fills(app)
    assert lab.eval("app.fill_window")
    assert app.part("water").bounding_box()["height"] > 1.25 * chip["height"]
    app.button("Larger text").click()
    assert fills(app)
    assert app.part("water").bounding_box()["height"] > 1.45 * chip["height"]
    expect(app.root.locator(".cw-footer")).to_be_in_viewport(ratio=0.95)

    x, y = centre(app.line("y2").locator(".cw-rule"))
    lab.drag(app.part("binder"), (x, y + 12), release=False)
    ghost = app.root.locator(".cw-ghost > .cw-chip")
    expect(app.root.locator(".cw-outcome")).to_contain_text("Into the denominator of y2")
    assert ghost.bounding_box()["x"] == pytest.approx(x, abs=30)
    lab.page.mouse.up()
    assert "binder" in lab.eval("app.sbp.balances[1].denominator")

    app.button("Design").click()
    menu, button = app.root.get_by_role("dialog", name="Design"), app.button("Design")
    lab.settle()
    expect(menu).to_be_in_viewport(ratio=0.99)
    assert 0 < menu.bounding_box()["y"] - button.bounding_box()["y"] < 60
    lab.page.keyboard.press("Escape")
    expect(menu).to_be_hidden()
    assert fills(app)
    assert lab.serious_violations() == []

    app.part("water").click()
    cells = lab.cell_count()
    for key in ("Escape", "d", "d", "Escape"):  # the first lets go of the part
        assert fills(app)
        lab.page.keyboard.press(key)
    expect(app.button("Fill the window")).to_be_visible()
    lab.wait_for("not app.fill_window")
    assert lab.cell_count() == cells
    assert app.root.bounding_box()["width"] == before["width"]


def test_python_fills_the_window_and_nothing_is_left_behind_it(lab):
    app = Explorer(lab.show(f"app = cw.explore_compositions({REGIONS}, fill_window=True); app"))
    assert fills(app)
    lab.execute("app.fill_window = False")
    app.button("Fill the window").click()
    assert fills(app)

    lab.page.evaluate("void window.jupyterapp.commands.execute('notebook:restart-kernel')")
    lab.page.locator(".jp-Dialog").get_by_role("button", name="Cancel").click()
    app.button("Fill the window").click()
    assert fills(app)
    lab.execute("app.close()")
    expect(lab.page.locator(":modal")).to_have_count(0)


def test_it_returns_to_its_cell_when_the_kernel_is_gone(lab):
    app = Explorer.show(lab)
    app.button("Fill the window").click()
    lab.wait_for("app.fill_window")
    lab.kernel("restart")
    app.root.get_by_text("Run the cell again").filter(visible=True).wait_for()
    expect(lab.page.locator(":modal")).to_have_count(0)


def test_the_height_and_the_divider_are_dragged_in_a_cell(lab):
    lab.set_viewport(1366, 1200)
    lab.execute("data = cw.simulate(1, parts=30).data")
    app = Explorer.show(lab, "data, list(data.columns.drop('response')), 'response'")
    watched = [app.root.locator(f".cw-{x}").first for x in ("sidebar", "tree", "plot-box")]

    def sizes():
        lab.settle()
        sidebar, tree, chart = (each.bounding_box() for each in watched)
        return sidebar["width"], sidebar["height"], tree["height"], chart["height"]

    width, height, tree, chart = usual = sizes()
    divider, edge = (app.root.get_by_role("separator", name=x) for x in ("Width", "Height"))
    x, y = centre(edge)
    lab.drag((x, y), (x, y + 200))
    expect(edge).to_have_attribute("aria-valuenow", f"{height + 200:.0f}")
    x, y = centre(divider)
    lab.drag((x, y), (x + 120, y))
    now = sizes()
    assert now[:2] == pytest.approx((width + 120, height + 200), abs=2)
    assert now[2] > tree
    assert now[3] > chart + 150
    divider.press("ArrowLeft")
    expect(divider).to_have_attribute("aria-valuenow", f"{now[0] - 24:.0f}")
    divider.press("Enter")
    edge.dblclick()
    expect(edge).to_have_attribute("aria-valuenow", f"{height:.0f}")
    assert sizes() == pytest.approx(usual, abs=1)
