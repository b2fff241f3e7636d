"""Parts are merged and split in the Prepare menu, and nothing else changes."""

from playwright.sync_api import expect

from tests.browser.explorer_page import Explorer

PAIRS = ((("cement", "slag"), "fly_ash"), "water"), "fine_aggregate"
TREE = f"cw.SBP({PAIRS}, names={{'y1': 'paste'}})"


def test_neighbours_merge_in_their_place_and_split_again(lab):
    data = "cw.datasets.load('concrete').query('slag > 0 and fly_ash > 0')"
    app = Explorer.show(lab, f"{data}, response='strength', sbp={TREE}")
    before = lab.eval("app.sbp.nested")
    app.button("Prepare").click()
    menu = app.root.get_by_role("dialog", name="Prepare")
    menu.get_by_text("Add some parts together").click()
    for part in ("cement", "slag"):
        menu.get_by_role("checkbox", name=part).click()
    name = menu.get_by_label("Name", exact=True)

    def merge_as(typed):
        name.click()
        lab.page.keyboard.press("ControlOrMeta+a")
        lab.page.keyboard.type(typed)
        app.button("Merge").click()

    merge_as("strength")
    expect(menu.get_by_role("alert")).to_contain_text("already a column or part called 'strength'")
    merge_as("clinker")
    expect(app.part("clinker")).to_be_visible()
    assert lab.eval("app.sbp.nested") == [[["clinker", "fly_ash"], "water"], "fine_aggregate"]
    expect(app.line("y1")).to_contain_text("paste")
    expect(app.part("cement")).to_have_count(0)
    expect(name).to_have_value("")

    menu.get_by_role("button", name="Split clinker").click()
    expect(app.part("cement")).to_be_visible()
    assert lab.eval("app.sbp.nested") == before
