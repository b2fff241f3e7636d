import pytest
from playwright.sync_api import expect

from .builder_page import TREE, Builder
from .gestures import centre, finger_drag

START = (("a", "b"), ("c", ("d", "e")))


@pytest.fixture
def builder(lab):
    return Builder(lab)


def test_drag_to_a_side_at_any_depth_or_onto_a_part(lab, builder):
    lab.drag(builder.part("c"), builder.beside("y1", "numerator"))
    assert builder.shows(((("a", "b"), "c"), ("d", "e")))
    expect(builder.line("y3")).to_contain_text("provisional")
    lab.drag(builder.part("e"), builder.rail("y4", "denominator"))
    assert builder.shows(((("a", ("e", "b")), "c"), "d"))
    lab.drag(builder.part("a"), builder.part("d"))
    assert builder.shows(((("e", "b"), "c"), ("a", "d")))


def test_the_outcome_shows_before_release_and_escape_cancels(lab, builder):
    lab.drag(builder.part("a"), builder.beside("y2", "denominator"), release=False)
    expect(builder.outcome).to_have_text("Into the denominator of y2" + "c" + "a, d, e")
    expect(builder.outcome).to_be_in_viewport()
    expect(builder.root.locator(".cw-area[data-target]")).to_be_visible()
    builder.press("Escape")
    expect(builder.outcome).to_have_count(0)
    lab.page.mouse.up()
    lab.drag(builder.part("a"), (700, 20))
    assert builder.shows(START)
    expect(builder.root.locator("[data-picked]")).to_have_count(0)


def test_drag_a_selection_and_a_group(lab, builder):
    builder.part("a").click()
    builder.part("e").click()
    lab.drag(builder.part("e"), builder.badge("y1"))
    assert builder.shows((("a", "e"), ("b", ("c", "d"))))
    lab.drag(builder.badge("y4"), builder.part("a"))
    assert builder.shows((((("c", "d"), "a"), "e"), "b"))


def test_move_a_selection_by_clicks_alone(builder):
    builder.part("c").click()
    builder.part("d").click(modifiers=["Shift"])
    builder.badge("y3").click()
    builder.button("Below the line").click()
    assert builder.shows((("a", (("c", "d"), "b")), "e"))


def test_flip_rename_collapse_reset_undo_and_redo(lab, builder):
    builder.line("y4").locator(".cw-rule").dblclick()
    lab.page.keyboard.type("<i>dry / wet\n")
    builder.button("Flip y4").click()
    flipped = (("a", "b"), ("c", ("e", "d")))
    assert builder.shows(flipped)
    assert lab.eval("b.sbp.labels[3]") == "wet / <i>dry"
    expect(builder.line("y4")).to_contain_text("wet / <i>dry")
    builder.button("Collapse y2").click()
    assert builder.drawn() == "a y3 b y1 y2"
    builder.root.locator(".cw-bundle").click()
    builder.button("Reset the partition").click()
    assert lab.eval("b.sbp == cw.SBP.default(list('abcde'))")
    expect(builder.root.locator(".cw-row[data-provisional]")).to_have_count(4)
    builder.button("Undo").click()
    assert builder.shows(flipped)
    builder.button("Redo").click()
    assert builder.shows(((("a", "b"), "c"), ("d", "e")))


def test_drag_through_the_tray(lab, builder):
    lab.drag(builder.part("x"), builder.part("c"))
    lab.drag(builder.badge("y3"), builder.tray)
    assert builder.shows((("x", "c"), ("d", "e")))
    expect(builder.tray.locator("[data-part]")).to_have_text(["a", "b", "y"])


def test_choose_the_first_parts(lab):
    builder = Builder(lab, "columns=list('abc')")
    for part in "ac":
        lab.drag(builder.part(part), builder.root.locator(".cw-start"))
    assert builder.shows(("a", "c"))
    lab.drag(builder.part("a"), builder.tray)
    expect(builder.root).to_contain_text("needs at least two parts")
    assert builder.shows(("a", "c"))


def test_touch(lab, builder):
    builder.part("c").tap()
    builder.part("d").tap()
    with finger_drag(lab.page, builder.part("d"), builder.beside("y1", "numerator")):
        expect(builder.outcome).to_contain_text("Into the numerator of y1")
    expect(builder.outcome).to_have_count(0)
    assert builder.shows(((("a", "b"), ("c", "d")), "e"))


def test_drops_made_while_the_kernel_cannot_answer_apply_in_order(lab):
    builder = Builder(lab, TREE)
    above_the_line = builder.beside("y1", "numerator")
    with lab.busy():
        for part in "cd":
            lab.drag(builder.part(part), above_the_line, release=False)
            lab.page.mouse.up()
        expect(builder.root.locator("[data-waiting]")).to_have_count(2)
    assert builder.shows((((("a", "b"), "c"), "d"), "e"))


def test_search_and_scroll_while_dragging_in_a_pivot_199_deep(lab):
    builder = Builder(lab, "cw.SBP.pivot(f'p{i}' for i in range(200))")
    expect(builder.root.locator(".cw-bundle")).to_have_text("p7+ 192")
    builder.root.get_by_label("Find a part").fill("P170")
    expect(builder.part("p170")).to_be_in_viewport()
    box = builder.tree.bounding_box()
    assert builder.part("p170").bounding_box()["x"] < box["x"] + 60
    assert builder.tree.get_by_role("row").count() < 40
    lab.drag(builder.part("p170"), (box["x"] + 300, box["y"] - 60), release=False)
    expect(builder.part("p0")).to_be_in_viewport(ratio=1)
    lab.page.wait_for_function("document.querySelector('.cw-tree').scrollTop === 0")
    lab.page.mouse.move(*centre(builder.part("p0")), steps=3)
    lab.page.mouse.up()
    assert lab.eval("b.sbp.nested[0]") == ["p170", "p0"]
    assert builder.drawn().startswith("p170 y3 p0 y1 p1")
