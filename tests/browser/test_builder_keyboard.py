import pytest
from playwright.sync_api import expect

from .builder_page import Builder

START = (("a", "b"), ("c", ("d", "e")))
UP = "ArrowUp"


@pytest.fixture
def builder(lab):
    return Builder(lab)


def test_carry_a_part_to_a_side_or_onto_a_part(builder):
    builder.go_to("c")
    builder.press("Space", UP, UP, UP)
    expect(builder.said()).to_contain_text("Into the numerator of y1: c, a, b over d, e.")
    expect(builder.outcome).to_be_in_viewport()
    builder.press("Space")
    assert builder.shows(((("a", "b"), "c"), ("d", "e")))
    expect(builder.said()).to_contain_text("Moved c to the numerator.")
    builder.press("Enter", "Home", "Enter")
    assert builder.shows(((("c", "a"), "b"), ("d", "e")))


def test_escape_or_leaving_cancels(builder):
    builder.go_to("e")
    for key in ["Escape", "Tab"]:
        builder.press("Space", "Home")
        expect(builder.outcome).to_contain_text("New balance")
        builder.press(key)
        expect(builder.outcome).to_have_count(0)
    assert builder.shows(START)


def test_carry_a_selection_and_a_group(builder):
    builder.go_to("b")
    builder.press("Shift+ArrowDown")
    expect(builder.root.locator("[data-picked]")).to_have_text(["b", "c"])
    builder.press("Space", "End", UP, "Space")
    assert builder.shows(("a", ("d", (("b", "c"), "e"))))
    builder.go_to("y3")
    builder.press("Space", "Home", "Space")
    assert builder.shows((((("b", "c"), "e"), "a"), "d"))


def test_flip_rename_collapse_reset_undo_and_redo(lab, builder):
    builder.go_to("y2")
    builder.press("f", "F2")
    lab.page.keyboard.type("dd mm\n")
    flipped = (("a", "b"), (("d", "e"), "c"))
    assert builder.shows(flipped)
    expect(builder.line("y2")).to_contain_text("dd mm")
    builder.press("r", "x", "Escape", "ArrowLeft")
    assert lab.eval("b.sbp.labels[1]") == "dd mm"
    assert builder.drawn() == "a y3 b y1 y2"
    builder.press("ArrowRight", "Enter")
    expect(builder.root.locator(".cw-formula")).to_have_text("y2 = √2·1/3 · ln(d × e)1/2c")
    lab.wait_for("b.selected == b.sbp.balances[1].key")
    builder.button("Reset the partition").press("Enter")
    builder.go_to("y1")
    builder.press("k")
    assert lab.eval("[s.provisional for s in b.sbp.balances]") == [False, True, True, True]
    builder.press(*["Control+z"] * 4)
    assert builder.shows(START)
    builder.press("Control+y", "Control+Shift+z")
    assert builder.shows(flipped)


def test_carry_through_the_tray(builder):
    builder.go_to("a")
    builder.press("Delete")
    builder.press("Tab", "ArrowRight", "Space", "Home", "Space")
    assert builder.shows((("x", "b"), ("c", ("d", "e"))))
    builder.press("s", "End", "s", "Space", "End", "Space")
    assert builder.shows(("b", ("c", "d")))


def test_no_key_reaches_the_notebook(lab, builder):
    cells = lab.cell_count()
    builder.go_to("a")
    builder.press("Delete", *"ddabxm", "Escape", *"ddab")
    builder.part("x").focus()
    builder.press("Enter", *"ddab")
    builder.button("Add").press("Enter")
    builder.press(*"ddab")
    assert lab.cell_count() == cells
    assert builder.shows((("b", ("c", ("d", "e"))), "x"))
