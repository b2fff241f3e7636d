import re

import pytest
from playwright.sync_api import expect

from .builder_page import TREE, Builder

FITTED = """
logs = np.random.default_rng(1).normal(size=(60, 7))
data = pd.DataFrame(np.exp(logs), columns=list("abcdexw"))
data["w"] = 3 * (logs[:, 0] - logs[:, 4]) + logs[:, 6]
result = cw.fit(data, parts=list("abcde"), response="w")
"""


@pytest.fixture
def builder(lab):
    return Builder(lab, "data=data, result=result", before=FITTED)


def suggest(builder, name):
    builder.button("Suggest").click()
    builder.button(name).click()
    builder.lab.settle()


def test_suggestions(lab, builder):
    suggest(builder, "Principal balances")
    assert lab.eval("b.sbp == cw.SBP.principal(data[list('abcde')])")
    builder.button("Suggest").press("Enter")
    builder.root.get_by_label("First part of the pivot").select_option("d")
    builder.button("Pivot").press("Enter")
    assert builder.shows(("d", ("a", ("b", ("c", "e")))))

    builder.button("Reset the partition").click()
    lab.drag(builder.part("a"), builder.beside("y1", "denominator"))
    suggest(builder, "Ward clusters")
    assert lab.eval("b.sbp.balances[0] == cw.Balance(['b', 'c'], ['a', 'd', 'e'])")
    expect(builder.root.locator(".cw-row[data-provisional]")).to_have_count(0)


def test_the_guided_suggestion_shows_scheffe_intervals_and_says_why(lab, builder):
    def drawn_bounds():
        text = builder.line("y1").locator(".cw-estimate small").inner_text()
        return [float(bound) for bound in text.replace("−", "-").split(" to ")]

    first = "result.with_sbp(b.sbp).coefficients.loc['y1']"
    suggest(builder, "Guided by the response")
    expect(builder.root).to_contain_text("Scheffé intervals hold for all balances at once")
    scheffe = lab.eval(f"{first}[['scheffe_low', 'scheffe_high']]")
    assert drawn_bounds() == pytest.approx(scheffe, abs=0.005)
    builder.button("Show ordinary intervals").click()
    expect(builder.root).to_contain_text("95% interval")
    assert drawn_bounds() == pytest.approx(lab.eval(f"{first}[['ci_low', 'ci_high']]"), abs=0.005)


def test_in_an_explorer_the_tray_refits_and_the_history_and_intervals_are_shared(lab):
    app = lab.show(f"{FITTED}\napp = cw.explore(data, parts=list('abc'), response='w'); app")
    lab.drag(app.locator("[data-part=e]"), app.locator("[data-part=a]"))
    expect(app.locator(".cw-tree .cw-estimate")).to_have_count(3)
    assert lab.eval("sorted(app.result.parts)") == list("abce")
    lab.page.keyboard.press("Control+z")
    expect(app.locator(".cw-tray [data-part]")).to_have_text(["d", "e", "x"])
    assert lab.eval("app.result.parts") == list("abc")
    app.get_by_role("button", name="Suggest").click()
    app.get_by_role("button", name="Guided by the response").click()
    expect(app.locator(".cw-builder")).to_contain_text("95% Scheffé")
    assert lab.eval("app.scheffe")
    # A part was tried and left out, which the banner says, so there is no way back in the builder.
    expect(app).to_contain_text("allow for all 4 parts tried, including e")
    expect(app.get_by_role("button", name="Show ordinary intervals")).to_have_count(0)


def test_a_hierarchy_from_pasted_text_or_a_file(lab, builder):
    suggest(builder, "Hierarchy from a table")
    lab.page.keyboard.insert_text("part\tgroup\na\twet\nb\tdry")
    builder.button("Use table").click()
    expect(builder.root.get_by_role("alert")).to_contain_text("'c'")
    path = lab.folder / "groups.csv"
    path.write_text("part;group\na;wet\nb;dry\nc;dry\nd;dry\ne;wet\n")
    builder.root.get_by_label("Lookup file").set_input_files(path)
    expect(builder.line("y1")).to_contain_text("wet / dry")
    assert lab.eval("b.sbp.balances[0].numerator") == ["a", "e"]


def test_copy_and_paste_the_sign_matrix(lab):
    builder = Builder(lab, TREE)
    text = builder.root.get_by_label("Sign matrix text")

    def paste(matrix):
        lab.page.evaluate("(text) => navigator.clipboard.writeText(text)", matrix)
        text.focus()
        builder.press("Control+a", "Control+v")
        builder.button("Apply").click()

    builder.button("Sign matrix").click()
    builder.root.get_by_label("Parts in rows").uncheck()
    expect(text).to_have_value(re.compile(r"^\s+a\s+b"))
    builder.button("Copy").click()
    expect(builder.button("Copied")).to_be_visible()
    copied = lab.page.evaluate("navigator.clipboard.readText()").splitlines()
    assert copied[:2] == ["\ta\tb\tc\td\te", "y1\t1\t1\t-1\t-1\t-1"]
    paste(text.input_value().replace("y4", "fine"))
    expect(builder.line("y4")).to_contain_text("fine")
    builder.button("Undo").click()
    builder.button("Sign matrix").click()
    lab.settle()
    paste("1 -1 -1 -1 -1\n0 1 -1 -1 -1\n0 0 1 1 1\n0 0 0 1 -1")
    expect(builder.root.get_by_role("alert")).to_contain_text("Step 3")
    assert lab.eval(f"b.sbp == {TREE}")
    paste("rbind(c(1,-1,-1,-1,-1), c(0,1,-1,-1,-1), c(0,0,1,1,-1), c(0,0,1,-1,0))")
    assert builder.shows(("a", ("b", (("c", "d"), "e"))))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(lab, builder, theme):
    lab.set_theme(theme)
    lab.execute("b.sbp = b.sbp.rename({'y1': 'named'}); b.scheffe = True")
    builder.button("Collapse y2").click()
    builder.badge("y3").click()
    builder.part("a").click()
    assert lab.serious_violations() == []
    for menu in ["Suggest", "Sign matrix", "Help and keys"]:
        builder.button(menu).click()
        lab.settle()
        assert lab.serious_violations() == []
        builder.press("Escape")
