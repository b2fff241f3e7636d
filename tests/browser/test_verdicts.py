"""What the first screen says about a search, a doubt and a failed check."""

from playwright.sync_api import expect

from tests.browser.explorer_page import Explorer
from tests.reference import FOLDER, needs_reference

# Simulated: the last row alone makes size look as if it mattered.
DATA = """
rng = np.random.default_rng(0)
data = pd.DataFrame(rng.lognormal(size=(40, 4)), columns=list("abcd")).assign(y=rng.normal(size=40))
data.loc[39] = [2810.4, 3122.7, 2954.1, 3307.9, 12.3]
"""
ARGUMENTS = "data, list('abcd'), 'y'"


def test_a_part_dragged_out_is_counted_until_one_click(lab):
    lab.execute(DATA)
    app = Explorer.show(lab, ARGUMENTS)
    forget = app.button("I chose these beforehand")
    expect(forget).to_have_count(0)

    app.drag("d", app.root.locator(".cw-tray"))
    expect(app.root).to_contain_text("allow for all 4 parts tried")
    assert lab.eval("[sorted(app.parts), sorted(app.explored)]") == [list("abc"), list("abcd")]
    counted = lab.eval("app.result.tests.p_value['composition']")

    forget.click()
    expect(forget).to_have_count(0)
    assert lab.eval("app.explored") is False
    assert lab.eval("app.result.tests.p_value['composition']") < counted

    app.button("Undo").click()
    expect(forget).to_be_visible()
    assert lab.eval("app.result.tests.p_value['composition']") == counted


def test_the_first_screen_shows_a_doubt_and_counts_failed_checks(lab):
    lab.execute(DATA)
    app = Explorer.show(lab, ARGUMENTS)
    size = next(row["texts"] for row in app.rows("Tests") if "size matter" in row["texts"][0])
    assert "Unclear" in " ".join(size)
    failed = lab.eval("int(app.result.diagnostics().concern.sum())")
    assert failed > 0
    expect_failed_checks(app, failed)


@needs_reference
def test_the_waste_data_fail_four_checks_in_plain_sight(lab):
    lab.execute(f"waste = pd.read_csv({str(FOLDER / 'data/waste.csv')!r})")
    app = Explorer.show(lab, "waste, list(waste)[2:7], 'floating_population'")
    expect_failed_checks(app, 4)


def expect_failed_checks(app, count):
    tab = app.root.get_by_role("tab", name="Diagnostics")
    expect(tab).to_have_attribute("aria-description", f"failed checks: {count}")
